"""What the C release holds: the compiler as C, the files that build it, and its flang sources."""

import shlex
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from flang.check.disk import Disk, Unreadable, walk_files
from flang.cli.table import load_usages
from flang.messages import fill_holes
from flang.root import data_root, data_text, version
from flang_release.completions import bash_completion, fish_completion, zsh_completion
from flang_release.manual import manual_page

# All that the compiler is printed from: its modules, and the files that they embed.
SOURCE_FOLDERS = ("language", "self", "targets")
ROOT_MARK = ".flang-root"


def tarball_files(c: Path, emit_words: Sequence[str]) -> dict[PurePosixPath, bytes]:
    """`emit_words` are the words with which the C in the directory `c` was printed."""
    root = data_root()
    files = {f"c/{path.name}": path.read_bytes() for path in sorted(c.glob("*.[ch]"))}
    objects = listed([name[:-1] + "o" for name in files if name.endswith(".c")])
    headers = listed([name for name in files if name.endswith(".h")])
    holes = [version(), shlex.join(emit_words), objects, headers]
    for name in "Makefile", "README.md":
        files[name] = fill_holes(data_text(f"release/tarball/{name}.in"), holes).encode()
    files |= shared_files()
    files["LICENSE"] = (root / "LICENSE").read_bytes()
    for source in source_paths(root):
        files[f"source/{source}"] = (root / source).read_bytes()
    return {PurePosixPath(f"flang-{version()}", name): content for name, content in files.items()}


def shared_files() -> dict[str, bytes]:
    """The manual page and the completions, at their places under a prefix."""
    makers = {
        "share/man/man1/flang.1": manual_page,
        "share/bash-completion/completions/flang": bash_completion,
        "share/zsh/site-functions/_flang": zsh_completion,
        "share/fish/vendor_completions.d/flang.fish": fish_completion,
    }
    return {path: make(load_usages()).encode() for path, make in makers.items()}


def installed_files(binary: bytes, name: str = "flang") -> dict[PurePosixPath, bytes]:
    """All that `make install` puts under the prefix."""
    files = {f"bin/{name}": binary} | shared_files()
    return {PurePosixPath(path): content for path, content in files.items()}


def listed(names: list[str]) -> str:
    return "".join(f" \\\n\t{name}" for name in names)


def source_paths(root: Path) -> list[str]:
    """The files that an embedded folder would hold, so that `source/` prints the same C."""
    paths = [ROOT_MARK]
    for folder in SOURCE_FOLDERS:
        found = walk_files(Disk(), str(root / folder))
        if isinstance(found, Unreadable):
            raise OSError(f"cannot list the files under {root / folder}")
        paths += [f"{folder}/{path}" for path in found]
    return paths
