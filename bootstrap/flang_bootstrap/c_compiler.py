"""Build an executable from printed C, with the `cc` of the `ziglang` package.

The flags and the relative file names keep the build machine out of the binary: it names no path,
and runs on any CPU of its architecture.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from flang_bootstrap.steps import run_program

ZIG_CC = (str(files("ziglang") / "zig"), "cc")
FLAGS = ("-std=c99", "-O2", "-g0", "-mcpu=baseline", "-pthread")
# Inlining every fast path is a quarter of the build. Only the evaluator's loop gains much by it.
LITTLE_INLINING = ("-mllvm", "-inline-threshold=25", "-mllvm", "-inlinehint-threshold=25")
MUCH_INLINING = ("-mllvm", "-inline-threshold=1000")
EVALUATOR_LOOP = "machine.c"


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


def build_executable(sources: Path, objects: Path, executable: Path, caches: Caches) -> None:
    def compile_file(source: Path) -> str:
        name = f"{source.stem}.o"
        inlining = MUCH_INLINING if source.name == EVALUATOR_LOOP else LITTLE_INLINING
        run_cc([*inlining, "-c", source.name, "-o", objects / name], sources, caches)
        return name

    objects.mkdir()
    # The largest go first, so that no core is left alone with one at the end.
    by_size = sorted(sources.glob("*.c"), key=lambda file: file.stat().st_size, reverse=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        names = sorted(pool.map(compile_file, by_size))
    run_cc([*names, "-lm", "-o", executable.name], objects, caches)
    (objects / executable.name).replace(executable)
