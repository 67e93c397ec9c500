"""What a process costs, and a row of the benchmark's table."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

MEGABYTE = 1_000_000
# macOS counts resident memory in bytes, and Linux in KiB.
RESIDENT_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True, slots=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True, slots=True)
class Figure:
    """`most` is the budget, if the figure has one."""

    name: str
    value: float
    unit: str
    most: float | None = None

    def __str__(self) -> str:
        budget = ""
        if self.most is not None:
            budget = f"{self.most:g}{self.unit}" + (
                ", **missed**" if self.value > self.most else ""
            )
        return f"| {self.name} | {self.value:,.2f}{self.unit} | {budget} |"


def measure(words: list[str | Path], directory: Path) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(words, cwd=directory, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if child.returncode != 0:
        sys.exit(f"benchmark: {words[0]} ended with status {child.returncode}")
    return Cost(seconds, usage.ru_maxrss * RESIDENT_UNIT / MEGABYTE)
