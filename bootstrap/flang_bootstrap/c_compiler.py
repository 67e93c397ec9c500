"""Build an executable from printed C, and compile only the files that changed since the last time.

The bootstrap's compiler is the `cc` of the `ziglang` package. It is given a whole target and none
of the user's environment, so it asks the machine nothing: the binary names no path, is the same
wherever it is built, and runs on any CPU of its architecture.
"""

import os
import platform
import re
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from flang.root import data_root
from flang_bootstrap.stamps import Stamp, digest, remove
from flang_bootstrap.steps import CORES, run_program
from flang_release.manifest import Build

ZIG_CC = (str(files("ziglang") / "zig"), "cc")
# Without -s the binary would hold the paths of Zig's start-up code.
FLAGS = ("-std=c99", "-O2", "-g0", "-s", "-mcpu=baseline", "-pthread")
# The stages do without these passes, which take time and make the compiler no faster.
QUICK_FLAGS = ("-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops")
# Optimising takes four times as long. These sources, by folder, are over half of the compiler, and
# do little work.
IDLE_SOURCES = {
    "language/library": "tasks",
    "self": "diagnostics messages cli/* facts/* fts/* hints/* native/* repl/* */dump",
    "self/syntax": "ast monads processes",
    "self/check": (
        "answers builtins disk duplicates embed fields groups growth load mentions models plans"
        " precomputed processes rosters runs search show stages supervisions system uncovered"
    ),
    "self/evaluate": (
        "calls constants examples expressions fragments starts steps"
        " union host/failures host/permissions processes/expectations"
    ),
    "self/lower": "dispatch doubts entries loops nests primitives",
    "self/emit": "target [!c]*/* c?*/* c/descriptions c/files c/types",
}
UNOPTIMISED = tuple(
    f"{folder}/{name}.flang" for folder, names in IDLE_SOURCES.items() for name in names.split()
)
# With a frame pointer, the addresses of locals are shorter, and such code a tenth smaller.
UNOPTIMISED_FLAGS = (
    "-O0",
    "-fno-sanitize=undefined",
    "-fno-stack-protector",
    "-fno-omit-frame-pointer",
)
MODULE_NAME = re.compile("(?:^| for the )module («.*»)", re.MULTILINE)
# Files to a process. Zig takes as long to start as to compile a small one.
MAX_BATCH = 8
# The release of 2018. The binary runs on it and on every later one.
GLIBC = "2.28"


@dataclass(frozen=True, slots=True)
class CCompiler:
    """Only Zig has a `cache`, for the start-up code that it builds at its first link."""

    name: str
    program: tuple[str, ...]
    description: Build
    environment: Mapping[str, str]
    cache: Path | None = None

    @property
    def command(self) -> list[str]:
        return [*self.program, *self.description.flags]


@contextmanager
def host_compiler(caches: Path) -> Iterator[CCompiler]:
    machine = platform.machine().replace("arm64", "aarch64")
    flags = [*FLAGS, *QUICK_FLAGS]
    if sys.platform == "darwin":
        target = f"{machine}-macos"
    elif platform.libc_ver()[0] == "glibc":
        target = f"{machine}-linux-gnu.{GLIBC}"
        # Zig would spend five seconds on a library of arithmetic that the compiler never calls.
        flags.append("-rtlib=none")
        # Nothing walks the stack.
        flags += ["-fomit-frame-pointer", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables"]
    else:
        target = f"{machine}-linux-musl"
    with zig_compiler(target, flags, caches) as cc:
        yield replace(cc, description=replace(cc.description, unoptimised=UNOPTIMISED))


@contextmanager
def zig_compiler(target: str, flags: Sequence[str], caches: Path) -> Iterator[CCompiler]:
    """Zig trusts its cache blindly, so one that is not as the last good run left it is removed."""
    cache = caches / target
    stamp = Stamp(caches / f"{target}.stamp", [], [cache])
    if not stamp.holds():
        remove(cache)
    description = Build(f"zig cc {version('ziglang')}", ("-target", target, *flags))
    places = {"ZIG_GLOBAL_CACHE_DIR": str(cache), "ZIG_LOCAL_CACHE_DIR": str(cache)}
    yield CCompiler("zig cc", ZIG_CC, description, places, cache)
    if not stamp.holds():
        stamp.write()


def warm_up(cc: CCompiler) -> None:
    """Link an empty program, so that Zig has its start-up code by the time that it is needed."""
    if cc.cache and not cc.cache.exists():
        cc.cache.mkdir(parents=True)
        (cc.cache / "empty.c").write_text("int main(void) { return 0; }\n")
        run_program([*cc.command, "empty.c", "-lm", "-o", "empty"], cc.cache, cc.environment)


def module_name(path: Path) -> str | None:
    """That of a source of the compiler, or of the one that a C file was printed from."""
    found = MODULE_NAME.search(path.read_text("utf-8"))
    return found[1] if found else None


def unoptimised_modules(cc: CCompiler) -> list[str]:
    """Hidden files, such as an editor's locks, are no sources."""
    paths = [path for each in cc.description.unoptimised for path in data_root().glob(each)]
    return sorted(filter(None, (module_name(path) for path in paths if path.match("[!.]*.flang"))))


def extra_flags(cc: CCompiler, c: Path) -> dict[Path, tuple[str, ...]]:
    """Every C file, with the flags that it takes beyond the compiler's own."""
    names = unoptimised_modules(cc)
    return {
        source: UNOPTIMISED_FLAGS if module_name(source) in names else ()
        for source in sorted(c.glob("*.c"))
    }


def compile_command(cc: CCompiler, flags: Sequence[str], sample: Path) -> list[str]:
    """The words before the names of sources like `sample`, that compile each to an object there.

    `zig cc` starts a second process for each file, and hashes and copies what that reads and
    writes: a fifth of the whole build. So it is asked once for that process's command.
    """
    words = [*cc.command, *flags, "-c"]
    if cc.program != ZIG_CC:
        return words
    shown = os.fsdecode(run_program([*words, sample.name, "-###"], sample.parent, cc.environment))
    quoted = re.findall(r'"((?:\\.|[^"\\])*)"', shown[shown.index('\n "') :])
    words = [re.sub(r"\\(.)", r"\1", word) for word in quoted]
    for option in ("-o", "-main-file-name"):
        del words[words.index(option) : words.index(option) + 2]
    return [word for word in words if word != sample.name]


def build_executable(cc: CCompiler, c: Path, objects: Path, executable: Path) -> str:
    """Gives a remark on how much was compiled."""
    headers = [(header.name, digest(header)) for header in sorted(c.glob("*.h"))]
    flags = extra_flags(cc, c)
    stamps = {
        source: Stamp(
            objects / f"{source.stem}.stamp",
            [cc.description, flags[source], headers, digest(source)],
            [objects / f"{source.stem}.o"],
        )
        for source in flags
    }
    objects.mkdir(parents=True, exist_ok=True)
    for leftover in objects.iterdir():
        if c / f"{leftover.stem}.c" not in stamps:
            remove(leftover)
    stale = {source: stamp for source, stamp in stamps.items() if not stamp.holds()}
    if stale:
        compile_files(cc, flags, stale, objects / ".work")
    names = [stamp.outputs[0].name for stamp in stamps.values()]
    # macOS and Windows record the name of the output, so it has its own from the start.
    run_program([*cc.command, *names, "-lm", "-o", executable.name], objects, cc.environment)
    (objects / executable.name).replace(executable)
    return f"{len(stale)} of {len(stamps)} files compiled"


def compile_files(
    cc: CCompiler, flags: Mapping[Path, tuple[str, ...]], stamps: Mapping[Path, Stamp], work: Path
) -> None:
    """Copies are compiled, in `work`, since an object is written beside its source."""
    # The slowest go first, so that no core is left alone with one at the end.
    ordered = sorted(stamps, key=lambda source: (flags[source], -source.stat().st_size))
    work.mkdir()
    for path in [*ordered, *ordered[0].parent.glob("*.h")]:
        shutil.copyfile(path, work / path.name)
    size = min(MAX_BATCH, len(ordered) // (8 * CORES) + 1) if cc.program == ZIG_CC else 1
    commands, batches = {}, []
    for extra, group in groupby(ordered, key=flags.__getitem__):
        sources = list(group)
        commands[extra] = compile_command(cc, extra, work / sources[0].name)
        batches += [sources[at : at + size] for at in range(0, len(sources), size)]

    def compile_batch(batch: list[Path]) -> None:
        names = [source.name for source in batch]
        run_program([*commands[flags[batch[0]]], *names], work, cc.environment)
        for source in batch:
            (work / f"{source.stem}.o").replace(stamps[source].outputs[0])
            stamps[source].write()

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(compile_batch, batches))
    remove(work)
