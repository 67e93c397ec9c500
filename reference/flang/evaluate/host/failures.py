"""How an order fails. A failed order never stops the plan: the host answers `Failure`."""

from collections.abc import Iterator
from contextlib import contextmanager

from flang.check.disk import error_cause
from flang.library.json import quote
from flang.messages import Message, say


class OrderError(Exception):
    def __init__(self, key: str, *parts: Message) -> None:
        super().__init__(key)
        self.message = say(key, *parts)


@contextmanager
def failing_as(key: str, *subjects: Message) -> Iterator[None]:
    """Word a refusal of the system as the message `key`, with its cause in the last hole."""
    try:
        yield
    except OSError as error:
        raise OrderError(key, *subjects, error_cause(error)) from error


def decode(octets: bytes, subject: Message) -> str:
    try:
        return octets.decode()
    except UnicodeDecodeError as error:
        raise OrderError("io-not-text", subject, str(error.start + 1)) from error


def system_path(path: str) -> bytes:
    """A path is UTF-8, whatever the locale."""
    if not path or "\0" in path:
        raise OrderError("io-bad-path", quote(path))
    return path.encode()
