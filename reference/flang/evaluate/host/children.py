"""Run a child process: feed it, gather what it writes, and kill it when its time is up."""

import codecs
import math
import os
import selectors
import signal
import time
from dataclasses import dataclass
from subprocess import PIPE, Popen, TimeoutExpired
from typing import Any

from flang.evaluate.host.failures import OrderError, decode, failing_as, system_path
from flang.library.json import quote
from flang.library.numbers import number_text
from flang.messages import say

CHUNK_BYTES = 65536
LONGEST_WAIT = 3600.0  # In seconds. The system refuses a wait that is very long.


@dataclass(slots=True)
class Ended:
    """`status` is None when the child was cut off, and minus its number after a signal."""

    status: int | None
    output: str = ""
    errors: str = ""


def signal_name(number: int) -> str:
    names = {each.value: each.name for each in signal.Signals if not each.name.startswith("SIGRT")}
    return names.get(number, f"SIG{number}")


def start(program: str, arguments: list[str], streams: int | None) -> Popen[bytes]:
    for at, argument in enumerate(arguments, 1):
        if "\0" in argument:
            raise OrderError("io-bad-argument", quote(program), str(at))
    words = [system_path(program), *(argument.encode() for argument in arguments)]
    with failing_as("io-spawn", quote(program)):
        return Popen(words, bufsize=0, stdin=streams, stdout=streams, stderr=streams)


def run_attached(program: str, arguments: list[str]) -> Ended:
    return Ended(start(program, arguments, None).wait())


def run_captured(
    program: str, arguments: list[str], given: str, timeout: float, silence: float
) -> Ended:
    """Both limits are in milliseconds. A `silence` that is not above 0 is no limit."""
    with start(program, arguments, PIPE) as child:
        deadline = time.monotonic() + (timeout / 1000 if timeout > 0 else 0)
        watch = Watch(deadline, silence / 1000 if silence > 0 else math.inf, time.monotonic())
        written = exchange(child, given.encode(), watch)
        status = wait(child, watch)
    if status is None and time.monotonic() < deadline:
        raise OrderError("io-silence", quote(program), number_text(silence))
    subject = say("subject-child-output", quote(program))
    texts = [decode(whole_characters(w) if status is None else w, subject) for w in written]
    return Ended(status, *texts)


@dataclass(slots=True)
class Watch:
    """In seconds, on the monotonic clock."""

    deadline: float
    silence: float
    last_heard: float

    def time_left(self) -> float:
        end = min(self.deadline, self.last_heard + self.silence)
        return min(end - time.monotonic(), LONGEST_WAIT)


def exchange(child: Popen[bytes], given: bytes, watch: Watch) -> list[bytes]:
    """What the child wrote to its two streams, until it closed them or its time ran out."""
    assert child.stdin and child.stdout and child.stderr
    output, errors, unsent = bytearray(), bytearray(), memoryview(given)
    os.set_blocking(child.stdin.fileno(), False)
    with selectors.DefaultSelector() as selector:
        selector.register(child.stdin, selectors.EVENT_WRITE)
        selector.register(child.stdout, selectors.EVENT_READ, output)
        selector.register(child.stderr, selectors.EVENT_READ, errors)
        while selector.get_map() and (left := watch.time_left()) > 0:
            for key, _ in selector.select(left):
                if key.data is None:
                    unsent = send(key.fd, unsent)
                    is_open = bool(unsent)
                else:
                    chunk = os.read(key.fd, CHUNK_BYTES)
                    key.data.extend(chunk)
                    is_open, watch.last_heard = bool(chunk), time.monotonic()
                if not is_open:
                    stream: Any = selector.unregister(key.fileobj).fileobj
                    stream.close()
    return [bytes(output), bytes(errors)]


def send(descriptor: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(descriptor, unsent[:CHUNK_BYTES]) :]
    except BrokenPipeError:
        return unsent[:0]  # A child need not read its input.


def wait(child: Popen[bytes], watch: Watch) -> int | None:
    while (left := watch.time_left()) > 0:
        try:
            return child.wait(left)
        except TimeoutExpired:
            continue
    child.kill()
    return None


def whole_characters(octets: bytes) -> bytes:
    """Without the last character, if the child was killed in the middle of it."""
    return octets[: codecs.utf_8_decode(octets, "ignore", False)[1]]
