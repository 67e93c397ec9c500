"""Read the files and folders that a module embeds (compile-time).

Nothing outside the project's root is read, so that checking a stranger's module cannot copy the
user's other files into its output.
"""

from os.path import dirname, join

from flang.check.disk import (
    Disk,
    NotText,
    Text,
    TooLarge,
    Unreadable,
    open_file,
    walk_files,
)
from flang.check.linked import TextFile
from flang.library.json import quote
from flang.limits import MAX_FILE_BYTES
from flang.messages import Message, say


def project_root(disk: Disk, entry_directory: str) -> str:
    directory = entry_directory
    while disk.kind(join(directory, ".flang-root")) != "file":
        if directory == "/":
            return entry_directory
        directory = dirname(directory)
    return directory


def cannot_embed(written: str, cause: Message) -> Message:
    return say("embed-unreadable", quote(written), cause)


def too_large(written: str) -> Message:
    return say("embed-too-large", quote(written), str(MAX_FILE_BYTES))


def place_fault(disk: Disk, root: str, directory: str, written: str) -> Message | None:
    full = disk.full_path(join(directory, written))
    if isinstance(full, Unreadable):
        return cannot_embed(written, full.cause)
    is_inside = join(full, "").startswith(join(root, ""))
    return None if is_inside else cannot_embed(written, say("embed-outside"))


def embed_file(disk: Disk, root: str, directory: str, written: str) -> Text | Message:
    if fault := place_fault(disk, root, directory, written):
        return fault
    source = open_file(disk, join(directory, written))
    if isinstance(source, Unreadable):
        return cannot_embed(written, source.cause)
    match source.content:
        case NotText():
            return cannot_embed(written, say("cause-not-text"))
        case TooLarge():
            return too_large(written)
        case Text():
            return source.content


def embed_folder(disk: Disk, root: str, directory: str, written: str) -> list[TextFile] | Message:
    if fault := place_fault(disk, root, directory, written):
        return fault
    paths = walk_files(disk, join(directory, written))
    if isinstance(paths, Unreadable):
        return cannot_embed(written, paths.cause)
    files = []
    size = 0
    for path in paths:
        content = embed_file(disk, root, directory, join(written, path))
        if not isinstance(content, Text):
            return content
        size += len(content.text.encode())
        if size > MAX_FILE_BYTES:
            return too_large(written)
        files.append(TextFile(path, content.text))
    return files
