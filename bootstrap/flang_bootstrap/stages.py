"""The stages of the bootstrap. Stage n holds Cₙ, and flangₙ, which is built from the C before it.

flang0 prints C₀   →   flang₁ prints C₁   →   flang₂ prints C₂
"""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from flang.root import data_root
from flang_bootstrap.c_compiler import Caches, build_executable
from flang_bootstrap.steps import run_program

# The words that make a compiler print the compiler, from the root of its sources.
EMIT_COMPILER = (
    *("emit", "self/main.flang", "--target", "c"),
    *("--no-cli", "--max-steps", "0", "--max-depth", "0"),
)
SUBSCRIPTS = "₀₁₂"


@dataclass(frozen=True, slots=True)
class Stage:
    build: Path
    number: int

    @property
    def directory(self) -> Path:
        return self.build / f"stage{self.number}"

    @property
    def c(self) -> Path:
        return self.directory / "c"

    @property
    def executable(self) -> Path:
        return self.directory / "flang"

    @property
    def command(self) -> list[str | Path]:
        return [self.executable] if self.number else [sys.executable, "-P", "-m", "flang"]

    @property
    def c_name(self) -> str:
        return "C" + SUBSCRIPTS[self.number]

    @property
    def compiler_name(self) -> str:
        return "flang" + SUBSCRIPTS[self.number] if self.number else "flang0"


def print_c(stage: Stage) -> None:
    # A module of the user's must not stand in for one of the library's.
    environment = {name: value for name, value in os.environ.items() if name != "FLANG_MODULE_DIR"}
    run_program([*stage.command, *EMIT_COMPILER, "--out", stage.c], data_root(), environment)


def build_compiler(stage: Stage, earlier: Stage, shared_cache: Path) -> None:
    """Each stage has its own cache of objects. With one, equal C would not be compiled again."""
    stage.directory.mkdir()
    caches = Caches(shared_cache, stage.directory / "cache")
    build_executable(earlier.c, stage.directory / "objects", stage.executable, caches)
