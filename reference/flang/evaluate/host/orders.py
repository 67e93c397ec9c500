"""Carry out one order. Orders and responses are named here by their English names.

The base directory is the process's own current directory.
"""

import math
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from io import BufferedReader
from math import ceil
from typing import Any

from flang.check.disk import Disk, error_cause
from flang.evaluate.host import files
from flang.evaluate.host.children import Ended, run_attached, run_captured, signal_name
from flang.evaluate.host.draws import WORD
from flang.evaluate.host.editor import read_edited_line
from flang.evaluate.host.failures import OrderError, decode, failing_as, system_path
from flang.evaluate.host.permissions import Permissions
from flang.library.json import quote
from flang.library.numbers import number_text
from flang.messages import say

# The name of a variant, then its fields: Python's strings and lists, and numbers as floats.
Variant = tuple[Any, ...]
MAX_CONTINUATIONS = 3

INPUT = say("subject-input")
STREAMS = {1: say("subject-output"), 2: say("subject-errors")}


@dataclass(slots=True)
class Host:
    arguments: list[str]
    permissions: Permissions
    silence: float
    draws: Iterator[int]


def perform(host: Host, order: Variant) -> Variant:
    """The response to an order that succeeds. `Exit` is the business of the host loop."""
    match order:
        case ("Read arguments",):
            return "Arguments", host.arguments
        case "Read variable", name:
            return read_variable(name)
        case "Read edited line", prompt, history if os.isatty(0) and os.isatty(1):
            with failing_as("io-read", INPUT):
                return "Read", read_edited_line(prompt, history, lambda text: write(1, text))
        case ("Read line" | "Read edited line" | "Read input") as name, *_:
            with failing_as("io-read", INPUT):
                stream = standard_input()
                octets = stream.read() if name == "Read input" else stream.readline()
            return "Read", decode(octets, INPUT)
        case "Read line with limit", limit:
            with failing_as("io-read", INPUT):
                octets = read_line_within(standard_input(), limit)
            return "Read", decode(octets, INPUT)
        case ("Write output" | "Write errors") as name, text:
            write(1 if name == "Write output" else 2, text)
            return "Written", float(len(text))
        case "Stream kind", stream_number:
            if stream_number not in (0, 1, 2):
                raise OrderError("io-bad-stream", number_text(stream_number))
            return "Read", "terminal" if os.isatty(int(stream_number)) else "other"
        case ("Own path",):
            own = os.path.realpath(os.fsencode(sys.argv[0]))
            return "Read", decode(own, say("subject-own-path"))
        case "Limit silence", silence:
            host.silence = silence
            return ("Nothing yet",)
        case ("Current time",):
            return "Timestamp", float(time.time_ns() // 1_000_000)
        case ("Monotonic time",):
            return "Timestamp", time.monotonic() * 1000
        case ("Random number",):
            return "Drawn", next(host.draws) / WORD
        case "Make temporary directory", prefix:
            return "Created", make_temporary_directory(host.permissions, prefix)
        case name, *_ if name.startswith("Run process"):
            return run_process(host, order)
        case _:
            return perform_on_path(host.permissions, order)


@cache
def standard_input() -> BufferedReader:
    return open(0, "rb", closefd=False)


def write(descriptor: int, text: str) -> None:
    unwritten = memoryview(text.encode())
    try:
        while unwritten:
            unwritten = unwritten[os.write(descriptor, unwritten) :]
    except BrokenPipeError:
        raise  # The command ends quietly, by SIGPIPE.
    except OSError as error:
        raise OrderError("io-write", STREAMS[descriptor], error_cause(error)) from error


def read_line_within(stream: BufferedReader, limit: float) -> bytes:
    octets = stream.readline(ceil(min(limit, 2**53)) if limit > 1 else 1)
    for _ in range(MAX_CONTINUATIONS):
        if not octets.endswith(b"\n") and b"\x80" <= stream.peek(1)[:1] <= b"\xbf":
            octets += stream.read(1)
    return octets


def read_variable(name: str) -> Variant:
    if not name or "=" in name or "\0" in name:
        raise OrderError("io-bad-variable", quote(name))
    value = os.environb.get(name.encode())
    if value is None:
        return ("No variable",)
    return "Variable", decode(value, say("subject-variable", quote(name)))


def make_temporary_directory(permissions: Permissions, prefix: str) -> str:
    if "/" in prefix or "\0" in prefix:
        raise OrderError("io-bad-prefix", quote(prefix))
    subject = say("subject-variable", quote("TMPDIR"))
    parent = decode(os.environb.get(b"TMPDIR") or b"/tmp", subject)
    with failing_as("io-temporary", quote(parent)):
        permissions.permit_reading(parent)
        made = files.make_temporary_directory(parent.encode(), prefix.encode())
        permissions.changeable.append(os.path.realpath(made))
    return made.decode()


def run_process(host: Host, order: Variant) -> Variant:
    name, program, arguments, *more = order
    system_path(program)
    host.permissions.permit_running(program)
    if name == "Run process attached":
        return process_response(run_attached(program, arguments), math.inf)
    given = more[0] if name == "Run process with input" else ""
    timeout = more[0] if name == "Run process with limit" else math.inf
    ended = run_captured(program, arguments, given, timeout, host.silence)
    return process_response(ended, timeout)


def process_response(ended: Ended, timeout: float) -> Variant:
    if ended.status is None:
        return "Process cut off", timeout, ended.output, ended.errors
    if ended.status < 0:
        return "Process killed", signal_name(-ended.status), ended.output, ended.errors
    return "Process exited", float(ended.status), ended.output, ended.errors


def perform_on_path(permissions: Permissions, order: Variant) -> Variant:
    path = order[1]
    place, shown = system_path(path), quote(path)
    match order:
        case ("Read file" | "Read octets") as name, _:
            with failing_as("io-read", shown):
                permissions.permit_reading(path)
                octets = files.read_file(place)
            if name == "Read file":
                return "Read", decode(octets, shown)
            return "Octets", [float(octet) for octet in octets]
        case ("Write file" | "Write octets") as name, _, content:
            with failing_as("io-write", shown):
                permissions.permit_writing(path)
                is_text = name == "Write file"
                files.write_file(place, content.encode() if is_text else as_octets(path, content))
            return "Written", float(len(content))
        case "Path kind", _:
            with failing_as("io-read", shown):
                permissions.permit_reading(path)
            return "Read", Disk().kind(path)
        case "File size", _:
            with failing_as("io-read", shown):
                permissions.permit_reading(path)
                return "Measured", float(os.stat(place).st_size)
        case "Full path", _:
            with failing_as("io-read", shown):
                permissions.permit_reading(path)
                os.stat(place)  # Unlike `realpath`, it refuses a file on the way.
                return "Read", decode(os.path.realpath(place), say("subject-full-path", shown))
        case "List directory", _:
            with failing_as("io-list", shown):
                permissions.permit_reading(path)
                return "Listed", files.text_names(place)
        case "Make directory", _:
            with failing_as("io-make-directory", shown):
                permissions.permit_making(path)
                os.makedirs(place, exist_ok=True)
            return "Created", path
        case "Change directory", _:
            with failing_as("io-change-directory", shown):
                permissions.permit_reading(path)
                os.chdir(place)
            return ("Nothing yet",)
        case "Remove file", _:
            with failing_as("io-remove", shown):
                permissions.permit_replacing(path)
                files.remove_file(place)
            return ("Removed",)
        case _:
            return move_or_copy(permissions, *order)


def move_or_copy(permissions: Permissions, name: str, path: str, target: str) -> Variant:
    places, is_move = (system_path(path), system_path(target)), name == "Rename"
    with failing_as("io-rename" if is_move else "io-copy", quote(path), quote(target)):
        (permissions.permit_replacing if is_move else permissions.permit_reading)(path)
        permissions.permit_replacing(target)
        (os.rename if is_move else files.copy_file)(*places)
    return "Created", target


def is_octet(number: float) -> bool:
    return 0 <= number <= 255 and number.is_integer()


def as_octets(path: str, numbers: list[float]) -> bytes:
    for at, number in enumerate(numbers, 1):
        if not is_octet(number):
            raise OrderError("io-bad-octet", quote(path), str(at), number_text(number))
    return bytes(int(number) for number in numbers)
