"""What a command costs, for the tests and the benchmarks."""

import os
import subprocess
import sys
from collections.abc import Sequence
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
    wall_seconds: float = 0


def command_words(command: str, path: Path) -> list[str]:
    """To be run in the program's directory. `emit` writes to `out` there."""
    return [command, path.name, *(["--target", "c", "--out", "out"] if command == "emit" else [])]


def run_measured(
    words: Sequence[str | Path],
    directory: Path,
    seconds: int = 0,
    feed: str | Path = os.devnull,
    output: str | Path = os.devnull,
) -> Cost:
    """`feed` and `output` are the standard streams. With 0 seconds, nothing is capped."""
    with open(feed, "rb") as stream:
        done = subprocess.run(
            [*LAUNCHER, str(seconds), str(MAX_GIGABYTES), output, *words],
            cwd=directory,
            stdin=stream,
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
    status, spent, peak, waited = done.stdout.split()
    return Cost(int(status), done.stderr, float(spent), int(peak), float(waited))


def run_capped(compiler: list[str], command: str, path: Path, seconds: int) -> Cost:
    return run_measured([*compiler, *command_words(command, path)], path.parent, seconds)
