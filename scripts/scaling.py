"""Print what ten times the program costs each compiler, as a table in Markdown: `make scaling`.

A cell has the ratios of CPU time and of peak memory, after taking off what an empty program costs.
Where the smaller program is lost in the noise of that, the ratio is a lower bound, marked ≥.
The status is 1 if a ratio is past its budget.
"""

import argparse
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from support.costs import REFERENCE, Cost, run_capped
from support.large_programs import FAULTY, GROWING, write_program

GROWTH, BUDGET = 10, 15
COMMANDS = ["check", "emit"]
# Start-up varies by about this share of itself, and leaves as much memory to be used again.
NOISE = 0.2


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    compiler: list[str]
    command: str
    start_up: Cost


def least_cost(
    compiler: list[str], command: str, path: Path, options: argparse.Namespace, runs: int
) -> Cost:
    """Other work on the machine can only add to a time."""
    costs = []
    for _ in range(runs):
        shutil.rmtree(path.parent / "out", ignore_errors=True)
        costs.append(run_capped(compiler, command, path, options.seconds))
    return min(costs, key=lambda cost: cost.seconds)


def ratio(start_up: float, small: float, large: float) -> tuple[float, str]:
    """The ratio and its text."""
    least = NOISE * start_up
    value = (large - start_up) / max(small - start_up, least)
    return value, f"{'≥' if small - start_up < least else ''}{value:.1f}"


def cell(column: Column, paths: list[Path], status: int, options: argparse.Namespace) -> str:
    costs = []
    for path, runs in zip(paths, [3 * options.runs, options.runs], strict=True):
        costs.append(least_cost(column.compiler, column.command, path, options, runs))
        if costs[-1].status != status or "FLANG_MEMORY" in costs[-1].errors:
            return f"**stopped** at {path.parent.name}"
    start_up, (small, large) = column.start_up, costs
    time, time_text = ratio(start_up.seconds, small.seconds, large.seconds)
    memory, memory_text = ratio(start_up.peak_bytes, small.peak_bytes, large.peak_bytes)
    text = f"{time_text} / {memory_text}"
    return f"**{text}**" if max(time, memory) > BUDGET else text


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the programs to measure; by default, all")
    parser.add_argument("--flang", type=Path, default=Path("build/flang"))
    parser.add_argument("--size", type=int, default=900, help="of the smaller program")
    parser.add_argument("--runs", type=int, default=2, help="of the larger program")
    parser.add_argument("--seconds", type=int, default=30, help="the cap on one run")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in GROWING | FAULTY]:
        parser.error(f"no program {unknown[0]}; there are: {', '.join(GROWING | FAULTY)}")
    if not options.flang.is_file():
        parser.error(f"no compiler at {options.flang}; run `make bootstrap`, or give --flang")
    return options


def print_table(directory: Path, options: argparse.Namespace) -> bool:
    """Whether every ratio is within the budget."""
    compilers = {"flang0": REFERENCE, "flang": [str(options.flang.resolve())]}
    empty = write_program(directory / "empty", GROWING["functions"](0))
    columns = [
        Column(f"{name} {command}", words, command, least_cost(words, command, empty, options, 5))
        for command in COMMANDS
        for name, words in compilers.items()
    ]
    sizes = [options.size, GROWTH * options.size]
    print(f"| {sizes[0]} to {sizes[1]}: time / memory |", *(f"{c.title} |" for c in columns))
    print("|---" * (1 + len(columns)) + "|")
    programs, is_within = GROWING | FAULTY, True
    for name in options.names or programs:
        paths = [write_program(directory / name / str(n), programs[name](n)) for n in sizes]
        cells = [cell(column, paths, int(name in FAULTY), options) for column in columns]
        print(f"| {name} |", *(f"{each} |" for each in cells), flush=True)
        is_within &= not any(each.startswith("**") for each in cells)
        shutil.rmtree(directory / name)
    return is_within


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if print_table(Path(scratch), read_options()) else 1)
