"""Keep `dist/` together with its manifest, which says what each file is and what it came from.

Every file is written through here, so the manifest and the checksums always describe the folder.
Nothing in them depends on where or when the release was made.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

MANIFEST, CHECKSUMS = "manifest.json", "SHA256SUMS"
ARCHIVES = (".tar.gz", ".zip")
# Files of a release that are known by their names, even when the manifest is lost.
PATTERNS = (CHECKSUMS, "flang.rb", "flang-*-c.tar.gz")
LOCAL_URL = re.compile(rb'^  url "file:.*\n', re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Build:
    """`unoptimised` are patterns for the sources whose C is compiled with `-O0` instead."""

    compiler: str
    flags: tuple[str, ...]
    unoptimised: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Provenance:
    """`sources` is a digest, and `stages` has one for each result, by its path under `build/`."""

    version: str
    sources: str
    c_compiler: Build
    stages: dict[str, str]


@dataclass(frozen=True, slots=True)
class Artefact:
    """A formula's local URL says where `dist/` is, so that line is left out of its digest."""

    sha256: str
    without_url_line: bool = False
    c_compiler: Build | None = None


@dataclass(frozen=True, slots=True)
class Manifest:
    provenance: Provenance
    artefacts: dict[str, Artefact]


def describe_artefact(name: str, content: bytes, build: Build | None) -> Artefact:
    counted = LOCAL_URL.sub(b"", content) if name.endswith(".rb") else content
    return Artefact(sha256(counted).hexdigest(), counted != content, build)


def read_manifest(dist: Path) -> Manifest | None:
    """None if it is missing or damaged."""

    def typed(members: dict[str, object]) -> object:
        match members:
            case {"compiler": str(compiler), "flags": list(flags), "unoptimised": list(sources)}:
                return Build(compiler, tuple(flags), tuple(sources))
        return members

    try:
        members = json.loads((dist / MANIFEST).read_bytes(), object_hook=typed)
        artefacts = {name: Artefact(**each) for name, each in members.pop("artefacts").items()}
        return Manifest(Provenance(**members), artefacts)
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return None


def write_manifest(dist: Path, manifest: Manifest) -> None:
    artefacts = {
        name: {key: value for key, value in asdict(manifest.artefacts[name]).items() if value}
        for name in sorted(manifest.artefacts)
    }
    text = json.dumps(asdict(manifest.provenance) | {"artefacts": artefacts}, indent=2)
    write_whole(dist / MANIFEST, f"{text}\n".encode())


def write_whole(path: Path, content: bytes) -> None:
    """Renamed when whole, so that an interrupted run leaves no file that looks finished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(".unfinished")
    unfinished.write_bytes(content)
    unfinished.replace(path)


def start_release(dist: Path, provenance: Provenance) -> None:
    remove_release(dist)
    write_manifest(dist, Manifest(provenance, {}))


def add_to_release(
    dist: Path, files: Mapping[str, bytes], builds: Mapping[str, Build] | None = None
) -> None:
    """`builds` says how each of the files that hold a binary was compiled."""
    manifest = read_manifest(dist)
    if manifest is None:
        raise OSError(f"{dist / MANIFEST} is missing or damaged")
    artefacts = manifest.artefacts | {
        name: describe_artefact(name, content, (builds or {}).get(name))
        for name, content in files.items()
    }
    archives = sorted(name for name in artefacts if name.endswith(ARCHIVES))
    checksums = "".join(f"{artefacts[name].sha256}  {name}\n" for name in archives).encode()
    artefacts[CHECKSUMS] = describe_artefact(CHECKSUMS, checksums, None)
    # The manifest goes first, so that an interrupted run leaves no file that it does not know.
    write_manifest(dist, Manifest(manifest.provenance, artefacts))
    for name, content in [*files.items(), (CHECKSUMS, checksums)]:
        write_whole(dist / name, content)


def is_whole(dist: Path, provenance: Provenance) -> bool:
    """Whether `dist/` is the release of this build, with every file as the manifest describes."""
    manifest = read_manifest(dist)
    return (
        manifest is not None
        and manifest.provenance == provenance
        and all(
            (dist / name).is_file()
            and describe_artefact(name, (dist / name).read_bytes(), each.c_compiler) == each
            for name, each in manifest.artefacts.items()
        )
    )


def remove_release(dist: Path) -> None:
    """Files that the user put in `dist/` stay."""
    manifest = read_manifest(dist)
    listed = {dist / name for name in manifest.artefacts} if manifest else set()
    known = {path for pattern in PATTERNS for path in dist.glob(pattern)}
    for path in known | listed.intersection(dist.rglob("*")):
        path.unlink()
        with suppress(OSError):
            for folder in path.relative_to(dist).parents[:-1]:
                (dist / folder).rmdir()
    (dist / MANIFEST).unlink(missing_ok=True)
