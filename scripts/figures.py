"""What a process costs, and a row of the benchmark's table."""

import sys
from dataclasses import dataclass
from pathlib import Path

from support.costs import run_measured

MEGABYTE = 1_000_000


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
    cost = run_measured(words, directory)
    if cost.status != 0:
        sys.exit(f"{cost.errors}benchmark: {words[0]} ended with status {cost.status}")
    return Cost(cost.wall_seconds, cost.peak_bytes / MEGABYTE)
