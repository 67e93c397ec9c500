"""Decide by content, and never by time, whether a piece of work has to be done again.

A stamp is one digest of what went into the work and of what came out. It holds only while both are
as they were, so a result that is stale, half-written or damaged is never trusted, and a `build/`
that was copied or moved stays good.
"""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from flang_bootstrap.differences import read_files
from flang_bootstrap.steps import step


def digest_files(files: Mapping[str, bytes]) -> str:
    """The digest of what `sha256sum` prints for these files, in the order of their names."""
    lines = (f"{sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return sha256("".join(lines).encode(errors="surrogateescape")).hexdigest()


def digest(path: Path) -> str:
    """Of a file or a directory. It is empty if there is neither."""
    if path.is_dir():
        return digest_files(read_files(path))
    return sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@dataclass(frozen=True, slots=True)
class Stamp:
    """`inputs` are digests and settings: values that their `repr` tells apart."""

    file: Path
    inputs: Sequence[object]
    outputs: Sequence[Path]

    def seal(self) -> bytes:
        facts = ascii([*self.inputs, *map(digest, self.outputs)])
        return sha256(facts.encode()).hexdigest().encode()

    def holds(self) -> bool:
        return self.file.is_file() and self.file.read_bytes() == self.seal()

    def write(self) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_bytes(self.seal())


def refresh(title: str, stamp: Stamp, work: Callable[[], str | None]) -> bool:
    """Do a step unless its stamp holds, and say whether it was done. It may give a remark."""
    if stamp.holds():
        return False
    with step(title) as remarks:
        for output in stamp.outputs:
            remove(output)
            output.parent.mkdir(parents=True, exist_ok=True)
        if remark := work():
            remarks.append(remark)
        stamp.write()
    return True
