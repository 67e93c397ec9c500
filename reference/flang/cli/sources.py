"""From the paths on a command line to checked programs."""

from dataclasses import dataclass
from functools import partial
from os.path import join
from time import perf_counter

from flang.check.disk import Disk, Unreadable, read_input, walk_files
from flang.check.linked import Module
from flang.check.load import Entry, is_model_path, open_entry
from flang.check.search import open_library
from flang.check.stages import Linking, check_stages, has_errors, link_program
from flang.check.typed import Program
from flang.cli.invocation import Invocation, flag_count, wants_json
from flang.cli.output import (
    WRONG_PROGRAM,
    CommandError,
    show_time,
    timed,
    write_errors,
    wrong_call,
)
from flang.diagnostics import Report, report_problems, report_text
from flang.library.json import quote
from flang.limits import DEFAULT_MAX_DEPTH, DEFAULT_MAX_STEPS
from flang.messages import Catalogue, load_catalogue, say
from flang.problem import Problem
from flang.syntax.tree import Surface


@dataclass(slots=True)
class Checked:
    """A program that passed every static check. `report` holds its warnings."""

    program: Program
    modules: list[Module]
    language: str
    catalogue: Catalogue
    report: Report


class CheckError(CommandError):
    """The program is linked, but a later stage refused it."""

    def __init__(self, catalogue: Catalogue, report: Report, modules: list[Module]) -> None:
        super().__init__(catalogue, report, WRONG_PROGRAM)
        self.modules = modules


def is_source_path(path: str) -> bool:
    return path.endswith(".flang") or is_model_path(path)


def source_paths(invocation: Invocation, disk: Disk) -> list[str]:
    """The paths of the command line, with each directory replaced by the sources under it."""
    paths = []
    for path in invocation.paths:
        if path == "-" or disk.kind(path) != "directory":
            paths.append(path)
            continue
        found = walk_files(disk, path)
        if isinstance(found, Unreadable):
            raise unreadable(invocation, found)
        sources = [join(path, name) for name in found if is_source_path(name)]
        if not sources:
            raise wrong_call(invocation, say("cli-no-sources", quote(path)))
        paths += sources
    return paths


def unreadable(invocation: Invocation, fault: Unreadable) -> CommandError:
    return wrong_call(invocation, say("cli-unreadable", quote(fault.path), fault.cause))


def read_entry(invocation: Invocation, disk: Disk, path: str) -> Entry:
    entry = open_entry(disk, path, read_input() if path == "-" else None)
    if isinstance(entry, Unreadable):
        raise unreadable(invocation, entry)
    return entry


def message_language(invocation: Invocation, modules: list[Module]) -> str:
    is_russian = modules[-1].syntax.surface is Surface.RUSSIAN
    return invocation.flags.get("--lang", "ru" if is_russian else "en")


def refusal(invocation: Invocation, modules: list[Module], problems: list[Problem]) -> CommandError:
    catalogue = load_catalogue(message_language(invocation, modules))
    return CommandError(catalogue, report_problems(catalogue, modules, problems), WRONG_PROGRAM)


def link_file(invocation: Invocation, disk: Disk, path: str) -> Linking:
    start = perf_counter()
    entry = read_entry(invocation, disk, path)
    library = open_library(disk, invocation.flags.get("--library"))
    if isinstance(library, Unreadable):
        raise unreadable(invocation, library)
    linking = link_program(disk, library, entry)
    show_time(invocation, "syntax", linking.syntax_time)
    show_time(invocation, "link", perf_counter() - start - linking.syntax_time)
    if linking.problems:
        raise refusal(invocation, linking.modules, linking.problems)
    return linking


def check_file(invocation: Invocation, path: str, disk: Disk | None = None) -> Checked:
    """Run every static check, and print the warnings unless the output is JSON.

    Several files of one command share a `disk`, so that each directory is read once.
    """
    linking = link_file(invocation, disk or Disk(), path)
    steps = flag_count(invocation, "--max-steps", DEFAULT_MAX_STEPS)
    depth = flag_count(invocation, "--max-depth", DEFAULT_MAX_DEPTH)
    program, problems = check_stages(linking, partial(timed, invocation), steps, depth)
    language = message_language(invocation, linking.modules)
    catalogue = load_catalogue(language)
    report = report_problems(catalogue, linking.modules, problems)
    if has_errors(problems):
        raise CheckError(catalogue, report, linking.modules)
    if not wants_json(invocation):
        write_errors(report_text(catalogue, report))
    return Checked(program, linking.modules, language, catalogue, report)
