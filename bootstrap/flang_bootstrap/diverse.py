"""Diverse double-compiling (Wheeler, 2009): other C compilers build the compiler as well.

If each of those builds prints C₀ again, then no one C compiler has put anything into the printed
C, and the compiler does not lean on what only one of them does.
"""

import os
import shlex
import shutil
from pathlib import Path

from flang_bootstrap.c_compiler import CCompiler
from flang_bootstrap.fixed_point import reproduce
from flang_bootstrap.stages import Stage, digest_sources
from flang_bootstrap.steps import BootstrapError, run_program
from flang_release.manifest import Build

COMPILERS = ("gcc", "clang", "tcc")


def system_compiler(name: str) -> CCompiler:
    found = shutil.which(name)
    if found is None:
        raise BootstrapError(
            f"the C compiler {name} is not on PATH. Install it, or name those to use:"
            ' make diverse COMPILERS="gcc clang"'
        )
    try:
        flags = ("-std=c99", *shlex.split(os.environ.get("CFLAGS", "")), "-pthread")
    except ValueError as error:
        raise BootstrapError(f"CFLAGS cannot be split into words: {error}.") from None
    program = os.path.abspath(found)
    # All three say their version for -v, and TinyCC for nothing else.
    about = os.fsdecode(run_program([program, "-v"], Path.cwd(), os.environ))
    return CCompiler(Path(name).name, (program,), Build(about, flags), os.environ)


def compile_diversely(build: Path, compilers: list[CCompiler]) -> None:
    sources = digest_sources()
    for cc in compilers:
        reproduce(Stage(build, 0), Stage(build, 1, cc.name), sources, cc)
