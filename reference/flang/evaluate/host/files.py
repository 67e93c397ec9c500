"""The orders on files and directories. Each raises OSError when the system refuses."""

import os
import secrets
import shutil
import stat
import string
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO


def random_name(prefix: bytes) -> bytes:
    letters = string.ascii_letters + string.digits
    return prefix + "".join(secrets.choice(letters) for _ in range(6)).encode()


@contextmanager
def replacement(path: bytes, mode: int | None) -> Iterator[BinaryIO]:
    """A sibling of `path` that takes its place once written, so that no one sees half a file."""
    sibling = os.path.join(os.path.dirname(path), random_name(b".flang-"))
    with open(sibling, "xb") as file:
        try:
            if mode is not None:
                os.fchmod(file.fileno(), stat.S_IMODE(mode))
            yield file
            file.flush()
            os.rename(sibling, path)
        except OSError:
            os.unlink(sibling)
            raise


def read_file(path: bytes) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def write_file(path: bytes, octets: bytes) -> None:
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is None or stat.S_ISREG(mode):
        with replacement(os.path.realpath(path) if os.path.islink(path) else path, mode) as file:
            file.write(octets)
    else:
        with open(path, "wb") as device:
            device.write(octets)


def copy_file(path: bytes, target: bytes) -> None:
    with open(path, "rb") as source, replacement(target, os.fstat(source.fileno()).st_mode) as copy:
        shutil.copyfileobj(source, copy)


def remove_file(path: bytes) -> None:
    if stat.S_ISDIR(os.lstat(path).st_mode):
        os.rmdir(path)
    else:
        os.unlink(path)


def make_temporary_directory(parent: bytes, prefix: bytes) -> bytes:
    while True:
        path = os.path.join(parent, random_name(prefix))
        with suppress(FileExistsError):
            os.mkdir(path, 0o700)
            return path


def text_names(directory: bytes) -> list[str]:
    """Sorted, and without those that are not UTF-8, which no program can mention."""
    names = []
    for name in os.listdir(directory):
        with suppress(UnicodeDecodeError):
            names.append(name.decode())
    return sorted(names)
