"""Write a set of files to a directory: all of them or none.

Each changed file is first written as a draft beside its place, and the drafts are renamed only
when all are complete. A failure removes the drafts, and the directories that were made for them.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os.path import basename, dirname, join

from flang.check.disk import Disk, Text, error_cause
from flang.check.linked import TextFile
from flang.library.json import quote
from flang.messages import Message, say


class SaveError(Exception):
    def __init__(self, path: str, cause: Message) -> None:
        super().__init__(path)
        self.message = say("cli-unwritable", quote(path), cause)


@contextmanager
def writing(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SaveError(path, error_cause(error)) from error


def draft_path(path: str) -> str:
    return join(dirname(path), f".{basename(path)}.draft")


def missing_directories(disk: Disk, directory: str) -> list[str]:
    """Those of a directory and its parents that do not exist, outermost first."""
    if directory in ("", dirname(directory)) or disk.kind(directory) == "directory":
        return []
    if disk.kind(directory) != "none":
        raise SaveError(directory, say("cause-not-directory"))
    return [*missing_directories(disk, dirname(directory)), directory]


def is_changed(disk: Disk, file: TextFile) -> bool:
    kind = disk.kind(file.path)
    if kind == "directory":
        raise SaveError(file.path, say("cause-directory"))
    return kind != "file" or disk.content(file.path) != Text(file.text)


def save_files(directory: str, files: list[TextFile]) -> int:
    """The number of files whose content has changed."""
    disk = Disk()
    placed = [TextFile(join(directory, file.path), file.text) for file in files]
    needed = (missing_directories(disk, dirname(file.path)) for file in placed)
    missing = list(dict.fromkeys(path for paths in needed for path in paths))
    changed = [file for file in placed if is_changed(disk, file)]
    try:
        for path in missing:
            with writing(path):
                os.makedirs(path.encode(), exist_ok=True)
        for file in changed:
            with (
                writing(file.path),
                open(draft_path(file.path).encode(), "wb") as draft,
            ):
                draft.write(file.text.encode())
        for file in changed:
            with writing(file.path):
                os.replace(draft_path(file.path).encode(), file.path.encode())
    except SaveError:
        for file in changed:
            with suppress(OSError):
                os.remove(draft_path(file.path).encode())
        for path in reversed(missing):
            with suppress(OSError):
                os.rmdir(path.encode())
        raise
    return len(changed)
