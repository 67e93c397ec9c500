"""Check someone else's tarball against these sources.

What it should hold is worked out with the reference alone. Nothing in the tarball is unpacked or
run, so a compiler that carries a planted change from stage to stage has no say in the result.
"""

import gzip
import io
import tarfile
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from flang.root import version
from flang_bootstrap.differences import describe_files, differing_names
from flang_bootstrap.stages import EMIT_COMPILER, Stage, digest_sources, refresh_c
from flang_bootstrap.steps import BootstrapError
from flang_release.archive import make_archive
from flang_release.tarball import tarball_files

# Far above any release, and low enough for an archive that unpacks without end.
MOST_BYTES = 200_000_000
DAMAGE = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, OverflowError)


@dataclass(frozen=True, slots=True)
class Archive:
    packed: bytes
    time: int
    members: list[tarfile.TarInfo]
    files: dict[str, bytes]


def open_archive(packed: bytes) -> Archive:
    with gzip.open(io.BytesIO(packed)) as compressed:
        plain = compressed.read(MOST_BYTES + 1)
    if len(plain) > MOST_BYTES:
        raise tarfile.ReadError(f"it unpacks to more than {MOST_BYTES:,} bytes")
    # Some unpackers go on after the blocks that end an archive, so this does too.
    with tarfile.open(fileobj=io.BytesIO(plain), mode="r:", ignore_zeros=True) as archive:
        members = archive.getmembers()
    if not members:
        raise tarfile.ReadError("it holds no files")
    files = {m.name: plain[m.offset_data : m.offset_data + m.size] for m in members if m.isreg()}
    return Archive(packed, int(members[0].mtime), members, files)


def read_tarball(path: Path) -> Archive:
    packed = path.read_bytes()
    try:
        return open_archive(packed)
    except DAMAGE as error:
        raise BootstrapError(f"{path} cannot be read as a .tar.gz: {error}") from None


def verify_release(build: Path, theirs: Archive) -> str:
    """Gives the verdict on a good tarball."""
    reference = Stage(build, 0)
    refresh_c(reference, digest_sources())
    return compare_release(tarball_files(reference.c, EMIT_COMPILER), theirs)


def compare_release(wanted: dict[PurePosixPath, bytes], theirs: Archive) -> str:
    ours = open_archive(make_archive(wanted, theirs.time))
    if fault := find_fault(ours, theirs):
        raise BootstrapError(f"not verified: {fault}")
    verdict = f"verified: all {len(ours.files)} files are what these sources give"
    if ours.packed == theirs.packed:
        return f"{verdict}, and the tarball is the same byte for byte"
    return f"{verdict}, but they are packed in another way"


def find_fault(ours: Archive, theirs: Archive) -> str | None:
    known = {member.name: member for member in ours.members}
    if not any(member.name in known for member in theirs.members):
        return f"the tarball begins with {theirs.members[0].name!r}, and this is flang {version()}."
    counts = Counter(member.name for member in theirs.members)
    for member in theirs.members:
        if counts[member.name] > 1:
            return f"{member.name!r} is in the tarball {counts[member.name]} times."
        if member.name in known and member.type != known[member.name].type:
            return f"{member.name} is not a {'file' if member.name in ours.files else 'directory'}."
    # Other sources explain other C, so they come first.
    names = sorted(differing_names(ours.files, theirs.files), key=lambda n: "/source/" not in n)
    if names:
        labels = ("this checkout", "the tarball")
        head = f"the tarball differs from this checkout in {len(names)} of {len(ours.files)} files."
        return "\n".join([head, *describe_files(names, ours.files, theirs.files, labels)])
    for member in theirs.members:
        if member.name not in known:
            return f"{member.name!r} is only in the tarball."
        if member.mode != known[member.name].mode:
            return f"{member.name} has the mode {member.mode:o}, not {known[member.name].mode:o}."
    return None
