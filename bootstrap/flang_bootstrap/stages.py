"""The stages of the bootstrap. Stage n holds Cₙ, and flangₙ, which is built from the C before it.

flang0 prints C₀   →   flang₁ prints C₁   →   flang₂ prints C₂
"""

import os
import sys
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from flang.root import data_root, data_text
from flang_bootstrap.c_compiler import CCompiler, build_executable, unoptimised_modules
from flang_bootstrap.stamps import Stamp, digest, digest_files, refresh
from flang_bootstrap.steps import BootstrapError, run_program
from flang_release.tarball import source_paths

# The words that make a compiler print the compiler, from the root of its sources.
EMIT_COMPILER = tuple(data_text("self/main.args").split())
SUBSCRIPTS = "₀₁₂"


@dataclass(frozen=True, slots=True)
class Stage:
    """A `variant` is a stage that another C compiler builds, and is that compiler's name."""

    build: Path
    number: int
    variant: str = ""

    @property
    def directory(self) -> Path:
        if self.variant:
            return self.build / "diverse" / self.variant
        return self.build / f"stage{self.number}"

    @property
    def c(self) -> Path:
        return self.directory / "c"

    @property
    def objects(self) -> Path:
        """Each stage has its own. With one directory, equal C would not be compiled again."""
        return self.directory / "objects"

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


def digest_sources() -> str:
    """It is also the digest of `source/` in the tarball."""
    root = data_root()
    return digest_files({path: (root / path).read_bytes() for path in source_paths(root)})


def digest_package(name: str) -> str:
    """Of the code of a Python package."""
    spec = find_spec(name)
    assert spec and spec.origin
    folder = Path(spec.origin).parent
    code = (path for path in folder.rglob("[!.]*.py"))
    return digest_files({str(path.relative_to(folder)): path.read_bytes() for path in code})


def require_same_sources(sources: str) -> None:
    if digest_sources() != sources:
        raise BootstrapError("the sources were edited during the run. Run it again.")


def refresh_c(stage: Stage, sources: str) -> bool:
    def print_c() -> None:
        # A module of the user's must not stand in for one of the library's.
        environment = {key: text for key, text in os.environ.items() if key != "FLANG_MODULE_DIR"}
        run_program([*stage.command, *EMIT_COMPILER, "--out", stage.c], data_root(), environment)
        require_same_sources(sources)

    compiler = digest(stage.executable) if stage.number else digest_package("flang")
    stamp = Stamp(stage.directory / "c.stamp", [compiler, sources], [stage.c])
    return refresh(f"{stage.compiler_name} prints {stage.c_name}", stamp, print_c)


def refresh_compiler(stage: Stage, earlier: Stage, cc: CCompiler) -> bool:
    inputs = [cc.description, unoptimised_modules(cc), digest(earlier.c)]
    return refresh(
        f"{cc.name} builds {stage.compiler_name} from {earlier.c_name}",
        Stamp(stage.directory / "flang.stamp", inputs, [stage.executable]),
        partial(build_executable, cc, earlier.c, stage.objects, stage.executable),
    )
