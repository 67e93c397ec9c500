"""Build an executable from printed C, with the `cc` of the `ziglang` package.

The flags and the relative file names keep the build machine out of the binary: it names no path,
and runs on any CPU of its architecture.
"""

import os
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from flang_bootstrap.steps import run_program

ZIG_CC = (str(files("ziglang") / "zig"), "cc")
FLAGS = ("-std=c99", "-O2", "-g0", "-mcpu=baseline", "-pthread")


@dataclass(frozen=True, slots=True)
class Caches:
    """Zig keeps its own start-up code in `shared`, and the objects that it compiles in `own`."""

    shared: Path
    own: Path


def run_cc(words: list[str | Path], directory: Path, caches: Caches) -> None:
    places = {"ZIG_GLOBAL_CACHE_DIR": str(caches.shared), "ZIG_LOCAL_CACHE_DIR": str(caches.own)}
    environment = os.environ | places
    # It is meant for the archive. The C holds no date, and Zig refuses an empty value.
    environment.pop("SOURCE_DATE_EPOCH", None)
    run_program([*ZIG_CC, *FLAGS, *words], directory, environment)


def warm_up(cache: Path) -> None:
    """Link an empty program. The first link makes Zig build its start-up code, for some seconds."""
    cache.mkdir()
    (cache / "empty.c").write_text("int main(void) { return 0; }\n")
    run_cc(["empty.c", "-lm", "-o", "empty"], cache, Caches(cache, cache))


def build_executable(sources: Path, executable: Path, caches: Caches) -> None:
    """Zig compiles on every core. The largest files go first, so that none is left for the end."""
    by_size = sorted(sources.glob("*.c"), key=lambda file: (-file.stat().st_size, file.name))
    run_cc([*(file.name for file in by_size), "-lm", "-o", executable], sources, caches)
