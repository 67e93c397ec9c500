"""What linking needs to know of the file system. Each question is put to it only once.

The questions are the orders of a plan (io), since the compiler in flang can ask no others.
Paths are UTF-8, whatever the locale.
"""

import codecs
import errno
import os
import stat
from dataclasses import dataclass, field
from typing import BinaryIO

from flang.limits import MAX_FILE_BYTES
from flang.messages import Message, say


@dataclass(slots=True, frozen=True)
class Text:
    text: str


@dataclass(slots=True, frozen=True)
class NotText:
    prefix: str  # What comes before the first byte that is not UTF-8.


@dataclass(slots=True, frozen=True)
class TooLarge:
    pass


@dataclass(slots=True, frozen=True)
class Unreadable:
    path: str
    cause: Message


Content = Text | NotText | TooLarge

CAUSES = {
    errno.ENOENT: "cause-missing",
    errno.EACCES: "cause-denied",
    errno.EISDIR: "cause-directory",
    errno.ENOTDIR: "cause-not-directory",
    errno.ENOSPC: "cause-full",
    errno.EDQUOT: "cause-full",
    errno.EPERM: "cause-denied",
    errno.EEXIST: "cause-exists",
    errno.ENOTEMPTY: "cause-not-empty",
    errno.ELOOP: "cause-loop",
    errno.ENAMETOOLONG: "cause-long-name",
    errno.EROFS: "cause-read-only",
    errno.EXDEV: "cause-other-device",
    errno.ENOEXEC: "cause-not-program",
    errno.ENOSYS: "cause-unsupported",
}


def error_cause(error: OSError) -> Message:
    return say(CAUSES.get(error.errno or 0, "cause-other"))


def read_content(file: BinaryIO) -> Content:
    octets = file.read(MAX_FILE_BYTES + 1)
    is_whole = len(octets) <= MAX_FILE_BYTES
    try:
        text = codecs.utf_8_decode(octets, "strict", is_whole)[0]
        return Text(text) if is_whole else TooLarge()
    except UnicodeDecodeError as error:
        return NotText(octets[: error.start].decode())


def read_input() -> Content | Unreadable:
    """A plan cannot read standard input twice, so it knows only the line of a bad byte."""
    try:
        with open(0, "rb", closefd=False) as file:
            content = read_content(file)
    except OSError as error:
        return Unreadable("-", error_cause(error))
    if isinstance(content, NotText):
        return NotText(content.prefix[: content.prefix.rfind("\n") + 1])
    return content


@dataclass(slots=True)
class Disk:
    kinds: dict[str, str] = field(default_factory=dict)
    listings: dict[str, list[str] | Unreadable] = field(default_factory=dict)
    contents: dict[str, Content | Unreadable] = field(default_factory=dict)
    indexes: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # See check/search.

    def kind(self, path: str) -> str:
        """With links followed: "file", "directory", "other" or "none"."""
        if path not in self.kinds:
            try:
                mode = os.stat(path.encode()).st_mode
                is_file, is_directory = stat.S_ISREG(mode), stat.S_ISDIR(mode)
                self.kinds[path] = "file" if is_file else "directory" if is_directory else "other"
            except (OSError, ValueError):
                self.kinds[path] = "none"
        return self.kinds[path]

    def full_path(self, path: str) -> str | Unreadable:
        try:
            os.stat(path.encode())  # Alone, `realpath` lets a file stand for a directory.
            return os.path.realpath(path.encode()).decode()
        except OSError as error:
            return Unreadable(path, error_cause(error))
        except UnicodeDecodeError:
            return Unreadable(path, say("cause-not-text"))
        except ValueError:
            return Unreadable(path, say("cause-missing"))

    def names(self, path: str) -> list[str] | Unreadable:
        """Sorted, and without those that are not UTF-8, which no program can mention."""
        if path not in self.listings:
            try:
                raw = set(os.listdir(path.encode()))
                names = (name.decode(errors="replace") for name in raw)
                self.listings[path] = sorted({name for name in names if name.encode() in raw})
            except OSError as error:
                self.listings[path] = Unreadable(path, error_cause(error))
        return self.listings[path]

    def content(self, path: str) -> Content | Unreadable:
        if path not in self.contents:
            try:
                with open(path.encode(), "rb") as file:
                    is_too_large = os.fstat(file.fileno()).st_size > MAX_FILE_BYTES
                    self.contents[path] = TooLarge() if is_too_large else read_content(file)
            except OSError as error:
                self.contents[path] = Unreadable(path, error_cause(error))
        return self.contents[path]

    def variable(self, name: str) -> str:
        return os.environb.get(name.encode(), b"").decode(errors="replace")


@dataclass(slots=True, frozen=True)
class Source:
    """A file, by the path that identifies it: absolute, with links resolved."""

    path: str
    content: Content


def open_file(disk: Disk, path: str) -> Source | Unreadable:
    """Only a regular file is read: a pipe or a device might never end."""
    full = disk.full_path(path)
    if isinstance(full, Unreadable):
        return full
    kind = disk.kind(full)
    if kind != "file":
        return Unreadable(path, say("cause-directory" if kind == "directory" else "cause-special"))
    content = disk.content(full)
    return (
        Unreadable(path, content.cause)
        if isinstance(content, Unreadable)
        else Source(full, content)
    )


def walk_name(disk: Disk, directory: str, name: str) -> list[str] | Unreadable:
    path = os.path.join(directory, name)
    if disk.kind(path) == "file":
        return [name]
    if disk.kind(path) != "directory" or disk.full_path(path) != path:
        return []
    inner = walk_files(disk, path)
    return inner if isinstance(inner, Unreadable) else [f"{name}/{file}" for file in inner]


def walk_files(disk: Disk, folder: str) -> list[str] | Unreadable:
    """The relative paths of the visible regular files under a folder, sorted."""
    directory = disk.full_path(folder)
    if isinstance(directory, Unreadable):
        return directory
    names = disk.names(directory)
    if isinstance(names, Unreadable):
        return names
    files = []
    for name in names:
        if not name.startswith(".") and name != "__pycache__":
            found = walk_name(disk, directory, name)
            if isinstance(found, Unreadable):
                return found
            files += found
    return sorted(files)
