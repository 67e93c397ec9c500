"""What a plan that is run by `flang io` may do. Among the flags, a denial always wins.

A path is judged by where it leads, with links resolved. An order that acts on a link itself, and
not on what the link names, resolves only the directory that holds it.
"""

import os
from collections.abc import Container
from dataclasses import dataclass

from flang.evaluate.host.failures import OrderError, system_path
from flang.library.json import quote

DENIALS = {
    "--no-read": (
        "Read file", "Read octets", "Copy file", "Path kind", "File size", "Full path",
        "List directory",
    ),
    "--no-write": (
        "Write file", "Write octets", "Make directory", "Make temporary directory", "Rename",
        "Copy file", "Remove file",
    ),
    "--no-env": ("Read variable",),
    "--no-clock": ("Current time", "Monotonic time"),
    "--no-random": ("Random number",),
}  # fmt: skip


@dataclass(slots=True)
class Permissions:
    """`home` holds the directory of the program's file. All directories here are resolved."""

    flags: Container[str]
    home: list[bytes]
    changeable: list[bytes]

    def denying_flag(self, order: str) -> str | None:
        denying = (flag for flag, orders in DENIALS.items() if order in orders)
        return next((flag for flag in denying if flag in self.flags), None)

    def allows(self, flag: str) -> bool:
        return flag in self.flags or "--allow-all" in self.flags

    def permit_reading(self, path: str) -> None:
        self.permit_place(path, os.path.realpath(system_path(path)))

    def permit_writing(self, path: str) -> None:
        self.permit_change(path, os.path.realpath(system_path(path)))

    def permit_replacing(self, path: str) -> None:
        directory, name = os.path.split(system_path(path))
        if name in (b"", b".", b".."):
            self.permit_writing(path)
        else:
            self.permit_change(path, os.path.join(os.path.realpath(directory), name))

    def permit_making(self, path: str) -> None:
        """Every missing directory on the way is made too, even one that `..` then leaves."""
        self.permit_writing(path)
        parent = os.path.dirname(system_path(path))
        while parent and not os.path.exists(parent):
            if not os.path.exists(os.path.realpath(parent)):
                self.permit_change(path, os.path.realpath(parent))
            parent = os.path.dirname(parent)

    def permit_running(self, program: str) -> None:
        if not self.allows("--allow-spawn"):
            raise OrderError("io-denied-spawn", quote(program))

    def permit_place(self, path: str, place: bytes) -> None:
        if "--in-dir" in self.flags and not is_under(self.home, place):
            raise OrderError("io-denied-outside", quote(path))

    def permit_change(self, path: str, place: bytes) -> None:
        self.permit_place(path, place)
        if not is_under(self.changeable, place) and not self.allows("--allow-write"):
            raise OrderError("io-denied-write", quote(path))


def plan_permissions(flags: Container[str], file: str) -> Permissions:
    try:
        current = [os.getcwdb()]
    except FileNotFoundError:
        current = []  # It has been removed.
    if file == "-":
        return Permissions(flags, current, current.copy())
    home = os.path.dirname(os.path.realpath(file.encode()))
    return Permissions(flags, [home], [home, *current])


def is_under(directories: list[bytes], place: bytes) -> bool:
    return any(os.path.commonpath([directory, place]) == directory for directory in directories)
