"""{{banner}}

The driver: answer requests, one to a line, until the input ends.
"""

import errno
import gc
import os
import signal
import sys
from collections.abc import Iterator
from typing import NoReturn

from .calls import call, failure, render
from .entry import Program
from .requests import answer, refusal

MAX_REQUEST_BYTES = 256 * 2**20
# Values seldom form cycles, and looking for them often is slow.
OBJECTS_PER_COLLECTION = 1_000_000
# CPython maps and unmaps a chunk of frames whenever a call crosses its edge, which is slow in a
# loop. A frame of this many words gets a chunk of twice the size, and leaves half to the next.
ROOMY_FRAME_WORDS = 2**21
CAUSES: dict[int | None, str] = {
    errno.EACCES: "denied",
    errno.EISDIR: "directory",
    errno.ENOSPC: "full",
    errno.EDQUOT: "full",
}


def give_up(key: str, subject: str, error: OSError) -> NoReturn:
    cause = render(f"cause-{CAUSES.get(error.errno, 'other')}")
    sys.exit(str(failure(key, render(subject), cause)))


def read_lines() -> Iterator[bytes | None]:
    """None stands for a line that is too long."""
    try:
        with open(0, "rb", closefd=False) as stream:
            while line := stream.readline(MAX_REQUEST_BYTES + 1):
                is_long = len(line) > MAX_REQUEST_BYTES and not line.endswith(b"\n")
                while is_long and line and not line.endswith(b"\n"):
                    line = stream.readline(2**20)
                yield None if is_long else line.removesuffix(b"\n")
    except OSError as error:
        give_up("io-read", "subject-input", error)


def write_line(text: str) -> None:
    rest = memoryview(f"{text}\n".encode())
    try:
        while rest:
            rest = rest[os.write(1, rest) :]
    except OSError as error:
        give_up("io-write", "subject-output", error)


def serve(program: Program) -> None:
    for number, octets in enumerate(read_lines(), 1):
        if octets is None:
            write_line(refusal(failure("driver-too-large")))
            continue
        try:
            line = octets.decode().removeprefix("\ufeff" if number == 1 else "")
        except UnicodeDecodeError as error:
            sys.exit(str(failure("driver-not-text", number, error.start + 1)))
        if line.strip(" \t\r"):
            write_line(answer(program, line))


def main(program: Program) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    serve.__code__ = serve.__code__.replace(co_stacksize=ROOMY_FRAME_WORDS)
    call.messages = program.messages
    serve(program)
