"""The command `serve`: answer the driver protocol with the evaluator, a line at a time."""

from collections.abc import Iterator
from typing import BinaryIO

from flang.check.disk import error_cause
from flang.cli.evaluating import call_limits, collect_cycles
from flang.cli.invocation import Invocation
from flang.cli.output import FINE, WRONG_PROGRAM, write_errors, write_output, wrong_call
from flang.cli.sources import check_file
from flang.evaluate.driver import MAX_REQUEST_BYTES, answer, failure_reply
from flang.evaluate.entry import Entry
from flang.library.json import quote
from flang.messages import message_code, render_message, say

CHUNK_BYTES = 1024 * 1024


def request_lines(stream: BinaryIO) -> Iterator[bytes | None]:
    """The lines without their line feeds, and None for each that is too large to keep."""
    while line := stream.readline(MAX_REQUEST_BYTES + 1):
        if line.endswith(b"\n") or len(line) <= MAX_REQUEST_BYTES:
            yield line.removesuffix(b"\n")
            continue
        while line and not line.endswith(b"\n"):
            line = stream.readline(CHUNK_BYTES)
        yield None


def standard_lines(invocation: Invocation) -> Iterator[bytes | None]:
    try:
        with open(0, "rb", closefd=False) as stream:
            yield from request_lines(stream)
    except OSError as error:
        message = say("cli-unreadable", quote("-"), error_cause(error))
        raise wrong_call(invocation, message) from error


def serve_command(invocation: Invocation) -> int:
    checked = check_file(invocation, invocation.paths[0])
    entry, catalogue = Entry(checked.program, checked.language == "ru"), checked.catalogue
    limits = call_limits(invocation)
    collect_cycles()
    for number, octets in enumerate(standard_lines(invocation), 1):
        if octets is None:
            write_output(failure_reply(catalogue, say("driver-too-large")) + "\n")
            continue
        try:
            line = octets.decode().removeprefix("\ufeff" if number == 1 else "")
        except UnicodeDecodeError as error:
            message = say("driver-not-text", str(number), str(error.start + 1))
            code, text = message_code(catalogue, message), render_message(catalogue, message)
            write_errors(f"{code}: {text}\n")
            return WRONG_PROGRAM
        if line.strip(" \t\r"):
            write_output(answer(entry, catalogue, limits, line) + "\n")
    return FINE
