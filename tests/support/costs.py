"""What it costs a compiler to check or to emit a program, under caps."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

REFERENCE = [sys.executable, "-m", "flang"]
LAUNCHER = [sys.executable, "-I", "-S", str(Path(__file__).with_name("capped.py"))]
# Of address space. Each compiler reserves one for its stack, and touches little of it.
MAX_GIGABYTES = 4


@dataclass(frozen=True, slots=True)
class Cost:
    """The status is negative if a signal ended the run, as it does at the cap on time."""

    status: int
    errors: str
    seconds: float
    peak_bytes: int


def command_words(command: str, path: Path) -> list[str]:
    """To be run in the program's directory. `emit` writes to `out` there."""
    return [command, path.name, *(["--target", "c", "--out", "out"] if command == "emit" else [])]


def run_capped(compiler: list[str], command: str, path: Path, seconds: int) -> Cost:
    words = [*compiler, *command_words(command, path)]
    done = subprocess.run(
        [*LAUNCHER, str(seconds), str(MAX_GIGABYTES), *words],
        cwd=path.parent,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    status, spent, peak = done.stdout.split()
    return Cost(int(status), done.stderr, float(spent), int(peak))
