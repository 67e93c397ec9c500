"""Open the shared library of a program, building it only if the cache does not have it."""

import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from cffi import FFI

from flang.binding.cache import find_cached, keep_cached
from flang.binding.errors import BuildError
from flang.binding.sources import Sources, emit_sources
from flang.root import data_text
from flang.stack import on_large_stack

Library = Any  # cffi makes its members from flang_binding.h.

# cffi never closes a library, so each program is opened once.
opened: dict[str, Library] = {}


@cache
def interface() -> Any:
    ffi = FFI()
    ffi.cdef("typedef struct fl_context fl_context;")
    ffi.cdef(data_text("targets/c/binding/flang_binding.h"))
    return ffi


def open_cached(sources: Sources) -> Library | None:
    if path := find_cached(sources.key, ".so"):
        with suppress(OSError):  # The cache may be on a disk that allows no programs.
            return interface().dlopen(str(path))
    return None


def open_built(sources: Sources) -> Library:
    from flang.binding.build import build_library

    emitted = on_large_stack(lambda: emit_sources(sources))
    try:
        with tempfile.TemporaryDirectory(prefix=f"flang-{sources.key[:16]}-") as scratch:
            built = build_library(emitted, Path(scratch).absolute())
            keep_cached(sources.key, built)
            return open_cached(sources) or interface().dlopen(str(built))
    except OSError as error:
        raise BuildError(f"the module could not be compiled and loaded: {error}") from error


def open_library(sources: Sources) -> Library:
    if sources.key not in opened:
        opened[sources.key] = open_cached(sources) or open_built(sources)
    return opened[sources.key]
