"""Keep built files under the user's cache directory, by a digest of all that went into them.

A file is named after its own digest, so one that is cut short or damaged is never taken. The cache
only saves time: when it cannot be read or written, nothing fails.
"""

import os
import platform
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from flang.root import data_root

KEPT_SECONDS = 30 * 24 * 60 * 60


def cache_directory() -> Path | None:
    """None when the user has no home."""
    for base in os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache"):
        if os.path.isabs(base):
            return Path(base, "flang")
    return None


@cache
def toolchain_key() -> str:
    """A digest of this compiler, its data and the kind of machine, since homes can be shared."""
    digest = sha256(repr((sys.platform, platform.machine(), platform.libc_ver())).encode())
    code = Path(__file__).parents[1].rglob("*.py")
    data = [path for name in ("language", "targets/c") for path in (data_root() / name).rglob("*")]
    for path in sorted([*code, *data], key=str):
        if path.is_file():
            digest.update(sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def entry_directory(key: str) -> Path | None:
    directory = cache_directory()
    return directory and directory / "python" / key


def find_cached(key: str, suffix: str) -> Path | None:
    directory = entry_directory(key)
    with suppress(OSError):
        for path in directory.glob(f"*{suffix}") if directory else []:
            if sha256(path.read_bytes()).hexdigest() == path.stem:
                with suppress(OSError):
                    os.utime(path.parent)
                return path
    return None


def prune(entries: Path) -> None:
    """Remove the entries that were neither made nor found for a long time."""
    for entry in entries.iterdir():
        with suppress(OSError):
            if entry.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(entry)


def keep_cached(key: str, built: Path) -> None:
    """The file appears whole, by a rename, so that processes need no lock."""
    if directory := entry_directory(key):
        with suppress(OSError):
            content = built.read_bytes()
            directory.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=directory) as scratch:
                draft = Path(scratch, sha256(content).hexdigest() + built.suffix)
                draft.write_bytes(content)
                draft.replace(directory / draft.name)
            prune(directory.parent)
