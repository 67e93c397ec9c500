"""The command `check`: the diagnostics of each file, and then its verdict."""

from flang.check.disk import Disk
from flang.check.linked import Module
from flang.check.load import STANDARD_INPUT
from flang.cli.invocation import Invocation, wants_json
from flang.cli.output import (
    FINE,
    WRONG_PROGRAM,
    CommandError,
    write_errors,
    write_json,
    write_output,
)
from flang.cli.sources import CheckError, check_file, source_paths
from flang.diagnostics import Report, error_members, report_members, report_text
from flang.library.json import Json
from flang.messages import Message, render_message, say
from flang.syntax.tree import FileSyntax


def user_files(modules: list[Module]) -> list[FileSyntax]:
    return [module.syntax for module in modules if not module.is_library]


def check_members(modules: list[Module], report: Report, is_valid: bool) -> dict[str, Json]:
    files = user_files(modules)
    return {
        "valid": is_valid,
        "module": files[-1].name,
        "functions": [
            {"name": f.name, "total": f.is_total} for file in files for f in file.functions
        ],
        "types": [declaration.name for file in files for declaration in file.types],
        **report_members(report),
    }


def verdict(modules: list[Module], report: Report, is_valid: bool) -> Message:
    functions = [function for file in user_files(modules) for function in file.functions]
    counts = say("cli-counts", str(len(functions)), str(sum(f.is_total for f in functions)))
    if skipped := sum(d.code == "FLANG_NOT_CHECKED" for d in report.diagnostics):
        counts = say("cli-skipped", counts, str(skipped))
    return say("cli-verified" if is_valid else "cli-not-verified", modules[-1].path, counts)


def check_one(invocation: Invocation, disk: Disk, path: str, is_one_of_many: bool) -> int:
    shown = STANDARD_INPUT if path == "-" else path
    last_words: Message | None
    try:
        checked = check_file(invocation, path, disk)
        catalogue, status, errors = checked.catalogue, FINE, ""
        members = check_members(checked.modules, checked.report, True)
        last_words = verdict(checked.modules, checked.report, True)
    except CommandError as error:
        catalogue, status = error.catalogue, error.status
        errors = report_text(catalogue, error.report)
        if isinstance(error, CheckError):
            members = check_members(error.modules, error.report, False)
            last_words = verdict(error.modules, error.report, False)
        else:
            members = error_members(error.report)
            last_words = say("cli-not-linked", shown) if status == WRONG_PROGRAM else None
    if wants_json(invocation):
        write_json(
            invocation,
            members | ({"file": shown} if is_one_of_many else {}),
            status == FINE,
        )
    else:
        write_errors(errors)
        if last_words is not None:
            write_output(render_message(catalogue, last_words) + "\n")
    return status


def check_command(invocation: Invocation) -> int:
    disk = Disk()
    paths = source_paths(invocation, disk)
    return max(check_one(invocation, disk, path, len(paths) > 1) for path in paths)
