"""Find a module by its name (checking 1.1).

A directory is searched through its index, from module names to files, which is built once.
"""

from dataclasses import dataclass
from os.path import dirname, join

from flang.check.disk import Content, Disk, NotText, Source, Text, Unreadable, open_file
from flang.root import data_root
from flang.syntax.keywords import load_lexicon
from flang.syntax.parser import module_line

Index = dict[str, list[str]]


@dataclass(slots=True)
class Search:
    """The files that match in the first place with any, and the directories that were tried."""

    matches: list[Source]
    tried: list[str]


def readable_text(content: Content) -> str:
    match content:
        case Text(text) | NotText(text):
            return text
        case _:
            return ""


def source_files(disk: Disk, directory: str) -> list[str]:
    names = disk.names(directory)
    if isinstance(names, Unreadable):
        return []
    paths = [join(directory, name) for name in names if name.endswith(".flang")]
    return [path for path in paths if disk.kind(path) == "file"]


def directory_index(disk: Disk, directory: str) -> Index:
    """Empty only when there is no source file: those that name no module stand under ""."""
    if directory not in disk.indexes:
        index: Index = {}
        for path in source_files(disk, directory):
            content = disk.content(path)
            text = "" if isinstance(content, Unreadable) else readable_text(content)
            name = module_line(load_lexicon(), text)
            index.setdefault("" if name is None else f"«{name}»", []).append(path)
        disk.indexes[directory] = index
    return disk.indexes[directory]


def matches_in(disk: Disk, directory: str, name: str, importer: str) -> list[Source]:
    """Several links to one file are one match."""
    found = [
        open_file(disk, path) for path in directory_index(disk, directory).get(f"«{name}»", [])
    ]
    distinct = {source.path: source for source in found if isinstance(source, Source)}
    return [distinct[path] for path in sorted(distinct) if path != importer]


def search_directories(disk: Disk, importer: str, name: str) -> Search:
    tried = [dirname(importer)]
    while not (matches := matches_in(disk, tried[-1], name, importer)):
        parent = dirname(tried[-1])
        if parent == tried[-1] or not directory_index(disk, parent):
            break
        tried.append(parent)
    if matches:
        return Search(matches, tried)
    for written in disk.variable("FLANG_MODULE_DIR").split(":"):
        directory = disk.full_path(written) if written else None
        if isinstance(directory, str):
            tried.append(directory)
            if matches := matches_in(disk, directory, name, importer):
                break
    return Search(matches, tried)


@dataclass(slots=True)
class Library:
    """Its files are identified as `library:` and their name, so that no path can mean one."""

    files: dict[str, Source]
    index: dict[str, list[Source]]


def open_library(disk: Disk, directory: str | None) -> Library | Unreadable:
    directory = directory or str(data_root() / "language/library")
    names = disk.names(directory)
    if isinstance(names, Unreadable):
        return names
    library = Library({}, {})
    for path in source_files(disk, directory):
        content = disk.content(path)
        if isinstance(content, Unreadable):
            return content
        file_name = path.rpartition("/")[2]
        library.files[file_name] = source = Source(f"library:{file_name}", content)
        name = module_line(load_lexicon(), readable_text(content))
        if name is not None:
            library.index.setdefault(name, []).append(source)
    return library


def is_library_path(path: str) -> bool:
    return path.startswith("library:")


def search_module(disk: Disk, library: Library, importer: str, name: str) -> Search:
    search = (
        Search([], []) if is_library_path(importer) else search_directories(disk, importer, name)
    )
    if search.matches:
        return search
    matches = [source for source in library.index.get(name, []) if source.path != importer]
    return Search(matches, search.tried)
