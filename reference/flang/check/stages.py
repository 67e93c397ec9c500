"""The static stages in their order: each runs only if those before it found no error."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from flang.check.disk import Disk, Unreadable
from flang.check.duplicates import find_duplicates
from flang.check.linked import Module
from flang.check.load import Entry, load_program, open_entry
from flang.check.scope import Scopes, build_scopes
from flang.check.search import Library, open_library
from flang.check.typed import Program
from flang.diagnostics import report_problems, report_text
from flang.limits import DEFAULT_MAX_DEPTH, DEFAULT_MAX_STEPS
from flang.messages import load_catalogue, render_message
from flang.problem import Problem
from flang.stack import on_large_stack

Timer = Callable[[str], AbstractContextManager[object]]


@dataclass(slots=True)
class Linking:
    modules: list[Module]
    scopes: Scopes
    problems: list[Problem]
    syntax_time: float


def has_errors(problems: list[Problem]) -> bool:
    return any(not problem.is_warning for problem in problems)


def link_program(disk: Disk, library: Library, entry: Entry) -> Linking:
    loaded = load_program(disk, library, entry)
    scopes = build_scopes(loaded.modules)
    problems = loaded.problems + find_duplicates(scopes)
    return Linking(loaded.modules, scopes, problems, loaded.syntax_time)


def check_stages(
    linking: Linking, timed: Timer, steps: int = DEFAULT_MAX_STEPS, depth: int = DEFAULT_MAX_DEPTH
) -> tuple[Program, list[Problem]]:
    """The stages after linking. Each is imported only if it runs, which keeps start-up quick."""
    with timed("types"):
        from flang.check.growth import check_growth
        from flang.check.program import type_program

        program, problems = type_program(linking.modules, linking.scopes)
        problems += check_growth(program)
    if has_errors(problems):
        return program, problems
    with timed("totality"):
        from flang.check.totality import check_totality

        program, more = check_totality(program)
        problems += more
    if has_errors(problems):
        return program, problems
    with timed("limits"):
        from flang.lower.budget import check_specialisations, function_bulk

        bulks = [function_bulk(function) for function in program.functions]
        problems += check_specialisations(program, bulks)
    if has_errors(problems):
        return program, problems
    with timed("constants"):
        if any(function.forms for function in program.functions):
            from flang.evaluate.constants import compute_constants

            program, more = compute_constants(program, steps, depth)
            # The constants are new nodes, so the limits apply again.
            bulks = [
                function_bulk(function) if function.forms else bulk
                for function, bulk in zip(program.functions, bulks, strict=True)
            ]
            problems += more or check_specialisations(program, bulks)
        if program.system.processes and not has_errors(problems):
            from flang.check.uncovered import uncovered_failures
            from flang.evaluate.starts import failed_starts

            problems += failed_starts(program, steps, depth) + uncovered_failures(program)
    return program, problems


def check_path(path: str, library: str | None = None) -> Program:
    """The checked program in a file. Otherwise a ValueError holds its diagnostics, in English."""

    def check() -> Program:
        disk, catalogue = Disk(), load_catalogue("en")
        entry, opened = open_entry(disk, path, None), open_library(disk, library)
        if isinstance(entry, Unreadable):
            raise OSError(f"{entry.path}: {render_message(catalogue, entry.cause)}")
        if isinstance(opened, Unreadable):
            raise OSError(f"{opened.path}: {render_message(catalogue, opened.cause)}")
        linking = link_program(disk, opened, entry)
        problems = linking.problems
        if not problems:
            program, problems = check_stages(linking, nullcontext)
            if not has_errors(problems):
                return program
        report = report_problems(catalogue, linking.modules, problems)
        raise ValueError(report_text(catalogue, report))

    return on_large_stack(check)
