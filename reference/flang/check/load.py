"""Load the entry and all that it imports, depth first (checking 1.1).

A module gets its number only when it has finished loading, so its faults wait until then.
"""

from dataclasses import dataclass, field
from os.path import basename, dirname, join, relpath
from time import perf_counter

from flang.check.disk import (
    Content,
    Disk,
    NotText,
    Source,
    Text,
    TooLarge,
    Unreadable,
    open_file,
)
from flang.check.embed import cannot_embed, embed_file, embed_folder, project_root
from flang.check.linked import Import, Module
from flang.check.search import Library, is_library_path, readable_text, search_module
from flang.diagnostics import source_lines
from flang.library.json import quote
from flang.limits import MAX_FILE_BYTES
from flang.messages import Message, Series, say
from flang.problem import Problem, Span
from flang.syntax.keywords import load_lexicon
from flang.syntax.parser import ParseError, module_line, parse_file, text_surface
from flang.syntax.tree import FileSyntax, ImportDeclaration, Surface

STANDARD_INPUT = "<stdin>"


@dataclass(slots=True)
class Entry:
    """Other files are shown relative to `base`, or by their full paths if it is empty."""

    source: Source
    shown: str
    base: str


@dataclass(slots=True)
class Fault:
    span: Span
    message: Message


@dataclass(slots=True)
class Loaded:
    """Lexing and parsing took `syntax_time`, in seconds."""

    modules: list[Module]
    problems: list[Problem]
    syntax_time: float


@dataclass(slots=True)
class Loader:
    disk: Disk
    library: Library
    entry: Entry
    modules: list[Module] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    loaded: dict[str, int] = field(default_factory=dict)
    loading: dict[str, int] = field(default_factory=dict)  # Each path, with its depth.
    syntax_time: float = 0


def open_entry(disk: Disk, path: str, piped: Content | Unreadable | None) -> Entry | Unreadable:
    base = "" if path.startswith("/") else disk.full_path(".")
    if isinstance(base, Unreadable):
        return base
    if isinstance(piped, Unreadable):
        return piped
    if piped is not None:
        return Entry(Source(join(base, STANDARD_INPUT), piped), STANDARD_INPUT, base)
    source = open_file(disk, path) if path else Unreadable(path, say("cause-missing"))
    return source if isinstance(source, Unreadable) else Entry(source, path, base)


def content_fault(content: Content) -> Fault | None:
    match content:
        case NotText(prefix):
            lines = source_lines(prefix)
            return Fault(Span(len(lines), len(lines[-1]) + 1), say("source-not-text"))
        case TooLarge():
            return Fault(Span(1, 1), say("source-too-large", str(MAX_FILE_BYTES)))
        case Text():
            return None


def blank_syntax(text: str, surface: Surface | None = None) -> FileSyntax:
    """What a file that cannot be parsed declares: nothing."""
    surface = surface or text_surface(load_lexicon(), text)
    return FileSyntax("", surface, [], None, [], [], [], [], [], [], [], [])


def is_model_path(path: str) -> bool:
    return path.endswith(".fts")


def parse_source(source: Source) -> tuple[FileSyntax, list[Fault]]:
    text = readable_text(source.content)
    if fault := content_fault(source.content):
        return blank_syntax(text), [fault]
    if is_model_path(source.path):
        return blank_syntax(text), [Fault(Span(1, 1), say("model-needs-flang"))]
    try:
        return parse_file(load_lexicon(), 0, text), []
    except ParseError as error:
        return blank_syntax(text, error.surface), [Fault(error.problem.span, error.problem.message)]


def parse_module(loader: Loader, source: Source) -> tuple[FileSyntax, list[Fault]]:
    """A module is parsed between two readings of the clock, which `--timings` reports."""
    before = perf_counter()
    parsed = parse_source(source)
    loader.syntax_time += perf_counter() - before
    return parsed


def file_place(entry: Entry, path: str) -> str:
    """A file or directory as messages name it, whatever the working directory."""
    return path if is_library_path(path) else relpath(path, dirname(entry.source.path))


def new_module(entry: Entry, source: Source, syntax: FileSyntax) -> Module:
    text = readable_text(source.content)
    is_library = is_library_path(source.path)
    if is_library:
        name = module_line(load_lexicon(), text)
        place = path = source.path if name is None else f"library:{name}"
    elif source.path == entry.source.path:
        place, path = "", entry.shown
    else:
        place = file_place(entry, source.path)
        path = relpath(source.path, entry.base) if entry.base else source.path
    return Module(place, is_library, text, syntax, [], {}, {}, path)


def module_file(module: Module) -> str:
    return module.place or basename(module.path)


def find_import(loader: Loader, importer: str, line: ImportDeclaration) -> Source | Message:
    if line.path is not None:
        found: Source | Unreadable
        if is_library_path(importer):
            found = loader.library.files.get(line.path, Unreadable(line.path, say("cause-missing")))
        else:
            found = open_file(loader.disk, join(dirname(importer), line.path))
        if isinstance(found, Unreadable):
            return say("import-unreadable", line.name, quote(line.path), found.cause)
        return found
    search = search_module(loader.disk, loader.library, importer, line.name)
    if len(search.matches) == 1:
        return search.matches[0]
    if search.matches:
        places = sorted(file_place(loader.entry, source.path) for source in search.matches)
        return say("import-ambiguous", line.name, ", ".join(map(quote, places)))
    tried = [quote(file_place(loader.entry, directory)) for directory in search.tried]
    return say("import-not-found", line.name, Series((*tried, say("import-library")), ", "))


def name_fault(entry: Entry, path: str, name: str, line: ImportDeclaration) -> Message | None:
    if name in ("", line.name):
        return None
    return say("import-name", quote(file_place(entry, path)), name, line.name)


def load_import(loader: Loader, importer: str, line: ImportDeclaration) -> Import | Message:
    source = find_import(loader, importer, line)
    if not isinstance(source, Source):
        return source
    if source.path in loader.loading:
        cycle = [*list(loader.loading)[loader.loading[source.path] :], source.path]
        return say("import-cycle", " → ".join(file_place(loader.entry, path) for path in cycle))
    if source.path in loader.loaded:
        name = loader.modules[loader.loaded[source.path]].syntax.name
        if fault := name_fault(loader.entry, source.path, name, line):
            return fault
    else:
        syntax, faults = parse_module(loader, source)
        if fault := name_fault(loader.entry, source.path, syntax.name, line):
            return fault
        load_module(loader, source, syntax, faults)
    return Import(loader.loaded[source.path], line.admitted)


def load_embeds(loader: Loader, module: Module, path: str) -> list[Fault]:
    forms = module.syntax.embeds
    if module.is_library or not forms:
        return [
            Fault(form.span, cannot_embed(form.path, say("embed-in-library"))) for form in forms
        ]
    root = project_root(loader.disk, dirname(loader.entry.source.path))
    faults = []
    for form in forms:
        embed = embed_folder if form.is_folder else embed_file
        match embed(loader.disk, root, dirname(path), form.path):
            case Text(text):
                module.embedded_files[form.path] = text
            case list() as files:
                module.embedded_folders[form.path] = files
            case message:
                faults.append(Fault(form.span, message))
    return faults


def load_module(loader: Loader, source: Source, syntax: FileSyntax, faults: list[Fault]) -> None:
    module = new_module(loader.entry, source, syntax)
    loader.loading[source.path] = len(loader.loading)
    for line in syntax.imports:
        outcome = load_import(loader, source.path, line)
        if isinstance(outcome, Import):
            module.imports.append(outcome)
        else:
            faults.append(Fault(line.span, outcome))
    faults += load_embeds(loader, module, source.path)
    del loader.loading[source.path]
    loader.loaded[source.path] = number = len(loader.modules)
    loader.modules.append(module)
    loader.problems += [Problem(number, fault.span, fault.message) for fault in faults]


def load_program(disk: Disk, library: Library, entry: Entry) -> Loaded:
    loader = Loader(disk, library, entry)
    load_module(loader, entry.source, *parse_module(loader, entry.source))
    return Loaded(loader.modules, loader.problems, loader.syntax_time)
