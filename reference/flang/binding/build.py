"""Compile printed C to a shared library, with the `cc` of the `ziglang` package.

The runtime and the glue are the same for every program, so they are compiled once, to one object.
"""

import os
import subprocess
from importlib.resources import files
from pathlib import Path

from flang.binding.cache import cache_directory, find_cached, keep_cached, toolchain_key
from flang.binding.errors import BuildError
from flang.check.linked import TextFile
from flang.root import data_root

TARGET = data_root() / "targets/c"
FLAGS = ("-std=c99", "-O2", "-g0", "-mcpu=baseline", "-pthread", "-fPIC", "-fvisibility=hidden")


def zig_caches(scratch: Path) -> list[str]:
    """Where Zig may keep its start-up code. It fails on a cache that it cannot use."""
    directory = cache_directory()
    lasting = os.environ.get("ZIG_GLOBAL_CACHE_DIR") or (directory and directory / "zig")
    return [os.path.abspath(path) for path in (lasting, scratch / "zig") if path]


def run_cc(words: list[str | Path], scratch: Path) -> None:
    command = [str(files("ziglang") / "zig"), "cc", *FLAGS, "-I", TARGET / "runtime", *words]
    for cache in zig_caches(scratch):
        places = {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": str(scratch / "zig")}
        done = subprocess.run(
            command,
            cwd=scratch,
            env=os.environ | places,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if done.returncode == 0:
            return
    said = done.stderr.decode(errors="replace")
    raise BuildError(f"zig cc ended with status {done.returncode}:\n{said}")


def runtime_object(scratch: Path) -> Path:
    if cached := find_cached(toolchain_key(), ".o"):
        return cached
    built = scratch / "flang_runtime.o"
    sources = [*TARGET.glob("runtime/flang_*.c"), *TARGET.glob("binding/flang_*.c")]
    run_cc(["-r", *sorted(sources), "-o", built], scratch)
    keep_cached(toolchain_key(), built)
    return built


def build_library(emitted: list[TextFile], scratch: Path) -> Path:
    supplied = {path.name for name in ("runtime", "host") for path in (TARGET / name).iterdir()}
    own = [file for file in emitted if file.path not in supplied]
    for file in own:
        (scratch / file.path).write_bytes(file.text.encode())
    (stem,) = [file.path.removesuffix(".h") for file in own if file.path.endswith(".h")]
    sources = [file.path for file in own if file.path.endswith(".c")]
    renaming = f"-D{stem}__program=fl_bound_program"
    built = scratch / "library.so"
    run_cc(["-shared", renaming, *sources, runtime_object(scratch), "-lm", "-o", built], scratch)
    return built
