"""What a command prints, and how it fails. All output is UTF-8, and none is buffered."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from flang.check.disk import error_cause
from flang.cli.invocation import Invocation, wants_json
from flang.diagnostics import Report, error_members, report_message, report_text
from flang.library.json import Json, print_json
from flang.messages import Catalogue, Message, load_catalogue, say

FINE, WRONG_PROGRAM, WRONG_CALL = 0, 1, 2


class CommandError(Exception):
    """Ends a command: `main` prints the report, as text or as JSON, and exits with the status."""

    def __init__(self, catalogue: Catalogue, report: Report, status: int) -> None:
        super().__init__(report)
        self.catalogue = catalogue
        self.report = report
        self.status = status


class OutputError(Exception):
    """Standard output cannot be written."""

    def __init__(self, cause: Message) -> None:
        super().__init__(cause)
        self.message = say("cli-unwritable-output", cause)


def plain_catalogue(invocation: Invocation) -> Catalogue:
    """The catalogue for what is said before any file has been read."""
    return load_catalogue(invocation.flags.get("--lang", "en"))


def failure(catalogue: Catalogue, message: Message, status: int) -> CommandError:
    return CommandError(catalogue, report_message(catalogue, message), status)


def wrong_call(invocation: Invocation, message: Message) -> CommandError:
    return failure(plain_catalogue(invocation), message, WRONG_CALL)


def write_all(descriptor: int, text: str) -> None:
    rest = memoryview(text.encode())
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def write_output(text: str) -> None:
    try:
        write_all(1, text)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(error_cause(error)) from error


def write_errors(text: str) -> None:
    try:
        write_all(2, text)
    except BrokenPipeError:
        raise
    except OSError:
        pass  # There is nowhere left to say so.


def write_json(invocation: Invocation, reply: Json, is_success: bool) -> None:
    text = print_json(reply, "--pretty" in invocation.flags) + "\n"
    (write_output if is_success else write_errors)(text)


def write_failure(invocation: Invocation, error: CommandError) -> None:
    if wants_json(invocation):
        write_json(invocation, error_members(error.report), False)
    else:
        write_errors(report_text(error.catalogue, error.report))


@contextmanager
def timed(invocation: Invocation, stage: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    show_time(invocation, stage, time.perf_counter() - start)


def show_time(invocation: Invocation, stage: str, seconds: float) -> None:
    if "--timings" in invocation.flags:
        write_errors(f"{stage:<10}{seconds * 1000:9.1f} ms\n")
