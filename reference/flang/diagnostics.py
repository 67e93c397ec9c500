"""Diagnostics: problems once they are worded, placed, sorted and counted (checking 7).

Every failure of every command becomes this one record, which has a text form that editors jump
to and a JSON form (interfaces 3).
"""

import re
from dataclasses import dataclass

from flang.check.linked import Module
from flang.library.json import Json
from flang.messages import Catalogue, Message, message_code, render_message, say
from flang.problem import NO_SPAN, Problem, Span
from flang.syntax.unicode import display_width

MAX_ERRORS = 100
EXCERPT_REACH = 60  # Characters shown on each side of the caret in a long line.
LINE_BREAK = re.compile(r"\r\n|\r|\n")
# Controls that would move the cursor, or reorder the line, in a terminal.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass(slots=True, frozen=True)
class Diagnostic:
    """`place` is the file in JSON and `path` the file in text; `line` is the source line."""

    code: str
    message: str
    is_warning: bool = False
    span: Span = NO_SPAN
    place: str = ""
    path: str = ""
    line: str = ""


@dataclass(slots=True)
class Report:
    diagnostics: list[Diagnostic]
    omitted: int = 0


def source_lines(source: str) -> list[str]:
    return LINE_BREAK.split(source.removeprefix("\ufeff"))


def report_message(catalogue: Catalogue, message: Message) -> Report:
    """The report of one failure that has no place."""
    code = message_code(catalogue, message)
    return Report([Diagnostic(code, render_message(catalogue, message))])


def report_problems(catalogue: Catalogue, modules: list[Module], problems: list[Problem]) -> Report:
    def rank(problem: Problem) -> tuple[int, int, int, str]:
        code = message_code(catalogue, problem.message)
        return problem.module, problem.span.line, problem.span.column, code

    report = Report([])
    seen: set[tuple[tuple[int, int, int, str], str]] = set()
    errors = 0
    lines_of, lines = -1, [""]
    for problem in sorted(problems, key=rank):
        message = render_message(catalogue, problem.message)
        if (rank(problem), message) in seen:
            continue
        seen.add((rank(problem), message))
        errors += not problem.is_warning
        if errors > MAX_ERRORS and not problem.is_warning:
            report.omitted += 1
            continue
        module, span = modules[problem.module], problem.span
        if lines_of != problem.module:
            lines_of, lines = problem.module, source_lines(module.source)
        line = lines[span.line - 1] if 1 <= span.line <= len(lines) else ""
        code = message_code(catalogue, problem.message)
        report.diagnostics.append(
            Diagnostic(code, message, problem.is_warning, span, module.place, module.path, line)
        )
    return report


def severity(diagnostic: Diagnostic) -> str:
    return "warning" if diagnostic.is_warning else "error"


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text.replace("\t", "  "))


def excerpt(line: str, span: Span) -> str:
    """The source line, cut around the place when it is long, over a caret."""
    at = min(span.column - 1, len(line))
    start, end = 0, len(line)
    if len(line) > 2 * EXCERPT_REACH:
        start, end = max(0, at - EXCERPT_REACH), min(len(line), at + EXCERPT_REACH)
    before = ("…" if start > 0 else "") + printable(line[start:at])
    after = printable(line[at:end]) + ("…" if end < len(line) else "")
    number = str(span.line).rjust(5)
    padding = " " * display_width(before)
    return f"{number} | {before}{after}\n{' ' * len(number)} | {padding}^\n"


def diagnostic_text(diagnostic: Diagnostic) -> str:
    heading = f"{severity(diagnostic)}[{diagnostic.code}]: {diagnostic.message}\n"
    span = diagnostic.span
    if span == NO_SPAN:
        return heading
    shown = excerpt(diagnostic.line, span) if diagnostic.line else ""
    return f"{diagnostic.path}:{span.line}:{span.column}: {heading}{shown}"


def report_text(catalogue: Catalogue, report: Report) -> str:
    text = "".join(diagnostic_text(diagnostic) for diagnostic in report.diagnostics)
    if report.omitted:
        text += render_message(catalogue, say("cli-omitted", str(report.omitted))) + "\n"
    return text


def diagnostic_json(diagnostic: Diagnostic) -> Json:
    members: dict[str, Json] = {
        "code": diagnostic.code,
        "message": diagnostic.message,
        "severity": severity(diagnostic),
    }
    if diagnostic.span != NO_SPAN:
        span: dict[str, Json] = {
            "line": diagnostic.span.line,
            "column": diagnostic.span.column,
        }
        if diagnostic.place:
            span["file"] = diagnostic.place
        members["span"] = span
    return members


def report_members(report: Report) -> dict[str, Json]:
    """The last members of a JSON reply: `diagnostics`, then `omitted` if any were."""
    members: dict[str, Json] = {"diagnostics": [diagnostic_json(d) for d in report.diagnostics]}
    if report.omitted:
        members["omitted"] = report.omitted
    return members


def error_members(report: Report) -> dict[str, Json]:
    first = next(diagnostic for diagnostic in report.diagnostics if not diagnostic.is_warning)
    return {"error": first.message, **report_members(report)}
