"""From a path to printed C, in two steps: linking alone tells whether the cache has the program."""

from contextlib import nullcontext
from dataclasses import dataclass
from hashlib import sha256

from flang.binding.cache import toolchain_key
from flang.binding.errors import CheckError
from flang.check.disk import Disk, Unreadable
from flang.check.linked import Module, TextFile
from flang.check.load import open_entry
from flang.check.search import open_library
from flang.check.stages import Linking, check_stages, has_errors, link_program
from flang.diagnostics import Report, report_message, report_problems, report_text
from flang.library.json import quote
from flang.limits import DEFAULT_MAX_DEPTH, DEFAULT_MAX_STEPS
from flang.messages import load_catalogue, say
from flang.problem import Problem, RefusalError
from flang.syntax.tree import Surface


@dataclass(slots=True)
class Sources:
    """`key` is a digest of all that decides the compiled code. No path is part of it."""

    linking: Linking
    language: str
    key: str


def check_error(language: str, report: Report) -> CheckError:
    code = next(each.code for each in report.diagnostics if not each.is_warning)
    return CheckError(code, report_text(load_catalogue(language), report).rstrip("\n"))


def unreadable(language: str, fault: Unreadable) -> CheckError:
    message = say("cli-unreadable", quote(fault.path), fault.cause)
    return check_error(language, report_message(load_catalogue(language), message))


def refusal(language: str, modules: list[Module], problems: list[Problem]) -> CheckError:
    return check_error(language, report_problems(load_catalogue(language), modules, problems))


def link_sources(path: str, language: str | None) -> Sources:
    disk = Disk()
    entry, library = open_entry(disk, path, None), open_library(disk, None)
    if isinstance(entry, Unreadable):
        raise unreadable(language or "en", entry)
    if isinstance(library, Unreadable):
        raise unreadable(language or "en", library)
    linking = link_program(disk, library, entry)
    modules = linking.modules
    language = language or ("ru" if modules[-1].syntax.surface is Surface.RUSSIAN else "en")
    if linking.problems:
        raise refusal(language, modules, linking.problems)
    parts = [
        (each.is_library, each.source, each.imports, each.embedded_files, each.embedded_folders)
        for each in modules
    ]
    key = sha256(repr((toolchain_key(), language, parts)).encode()).hexdigest()
    return Sources(linking, language, key)


def emit_sources(sources: Sources) -> list[TextFile]:
    from flang.emit.target import EmitOptions, emit_c

    program, problems = check_stages(sources.linking, nullcontext)
    if not has_errors(problems):
        options = EmitOptions(sources.language, False, DEFAULT_MAX_STEPS, DEFAULT_MAX_DEPTH)
        try:
            return emit_c(program, options)
        except RefusalError as error:
            problems = [error.problem]
    raise refusal(sources.language, sources.linking.modules, problems)
