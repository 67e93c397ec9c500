"""Print what ten times the program costs each compiler, as a table in Markdown: `make scaling`.

A cell has the ratios of CPU time and of peak memory, without the cost of starting. Where the
smaller program is lost in the noise of that, the ratio is a lower bound, marked ≥. A ratio near the
budget is the median of several rounds. The status is 1 if one is past the budget.
"""

import argparse
import gc
import multiprocessing
import os
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median

from flang.cli.main import run_command_line
from support.capped import RESIDENT_UNIT, apply_caps
from support.costs import MAX_GIGABYTES, Cost, command_words, run_capped
from support.large_programs import FAULTY, GROWING, SPELT_OUT, SYSTEMS, write_program

PROGRAMS = GROWING | SYSTEMS | FAULTY
GROWTH, BUDGET = 10, 15
GNU_TIME = shutil.which("gtime") or shutil.which("time") or ""
COMMANDS = ["check", "emit"]
# A ratio past this is measured again, until there are so many rounds.
DOUBTFUL, ROUNDS = 12.5, 5
# Smaller costs cannot be told from those of starting, which also leaves memory to be used again.
LEAST_SECONDS, LEAST_BYTES = 0.002, 2**20

# Measures a command on the empty, the smaller and the larger program, under a cap in seconds.
Meter = Callable[[str, list[Path], int], list[Cost]]


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    meter: Meter
    command: str
    size: int


@dataclass(frozen=True, slots=True, order=True)
class Ratio:
    value: float
    is_bound: bool

    def __str__(self) -> str:
        return f"{'≥' if self.is_bound else ''}{self.value:.1f}"


def typical_cost(run: Callable[[Path], Cost], path: Path, count: int) -> Cost:
    """The first run, with the median of the times."""
    costs = []
    for _ in range(count):
        shutil.rmtree(path.parent / "out", ignore_errors=True)
        costs.append(run(path))
    first = costs[0]
    return Cost(first.status, first.errors, median(c.seconds for c in costs), first.peak_bytes)


def native_costs(flang: Path, command: str, paths: list[Path], seconds: int) -> list[Cost]:
    """A process's peak is never below that of the one that forked it. GNU time is small enough."""

    def run(path: Path) -> Cost:
        cost = run_capped([GNU_TIME, "-f", "%M", str(flang)], command, path, seconds)
        if cost.status < 0:
            return cost
        return replace(cost, peak_bytes=int(cost.errors.split()[-1]) * 1024)

    return [typical_cost(run, path, count) for path, count in zip(paths, [3, 3, 1], strict=True)]


def run_here(command: str, path: Path) -> Cost:
    os.chdir(path.parent)
    start = time.process_time()
    status = run_command_line(command_words(command, path))
    spent = time.process_time() - start
    return Cost(
        status, "", spent, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RESIDENT_UNIT
    )


def costs_here(command: str, paths: list[Path], seconds: int) -> list[Cost]:
    apply_caps(seconds, MAX_GIGABYTES)
    gc.disable()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(1, 2)
    run = partial(run_here, command)
    run(paths[0])
    return [typical_cost(run, path, count) for path, count in zip(paths, [1, 3, 1], strict=True)]


def reference_costs(command: str, paths: list[Path], seconds: int) -> list[Cost]:
    """Starting Python varies by more than the smaller program costs, so one process runs all."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["__main__", "flang.cli.emit", "flang.check.program"])
    with ProcessPoolExecutor(1, context) as process:
        try:
            return process.submit(costs_here, command, paths, seconds).result()
        except BrokenProcessPool:
            return [Cost(-1, "", 0, 0)] * len(paths)


def ratio(least: float, empty: float, small: float, large: float) -> Ratio:
    return Ratio((large - empty) / max(small - empty, least), small - empty < least)


def cell(column: Column, paths: list[Path], status: int, seconds: int) -> str:
    times: list[Ratio] = []
    while not times or (len(times) < ROUNDS and times[len(times) // 2].value > DOUBTFUL):
        costs = column.meter(column.command, paths, seconds)
        if any(cost.status != status or "FLANG_MEMORY" in cost.errors for cost in costs[1:]):
            return "**stopped**"
        times = sorted([*times, ratio(LEAST_SECONDS, *(cost.seconds for cost in costs))])
    spent, memory = times[len(times) // 2], ratio(LEAST_BYTES, *(cost.peak_bytes for cost in costs))
    text = f"{spent} / {memory}"
    return f"**{text}**" if max(spent, memory).value > BUDGET else text


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the programs to measure; by default, all")
    parser.add_argument("--flang", type=Path, default=Path("build/flang"))
    parser.add_argument("--size", type=int, default=900, help="of the smaller program for flang")
    parser.add_argument("--size0", type=int, default=250, help="the same for flang0")
    parser.add_argument("--seconds", type=int, default=30, help="the cap on one run")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in PROGRAMS]:
        parser.error(f"no program {unknown[0]}; there are: {', '.join(PROGRAMS)}")
    if not options.flang.is_file():
        parser.error(f"no compiler at {options.flang}; run `make bootstrap`, or give --flang")
    if not GNU_TIME:
        parser.error("GNU time is not installed")
    return options


def row(directory: Path, columns: list[Column], name: str, seconds: int) -> list[str]:
    cells = []
    for column in columns:
        # A refused program never reaches `emit`, and C takes no processes.
        if column.command == "emit" and (name not in GROWING or name in SPELT_OUT):
            cells.append("")
            continue
        paths = [write_program(directory / "empty", GROWING["functions"](0))]
        for size in [column.size, GROWTH * column.size]:
            paths.append(write_program(directory / name / str(size), PROGRAMS[name](size)))
        cells.append(cell(column, paths, int(name in FAULTY), seconds))
    shutil.rmtree(directory / name)
    return cells


def print_table(directory: Path, options: argparse.Namespace) -> bool:
    """Whether every ratio is within the budget."""
    native = partial(native_costs, options.flang.resolve())
    compilers: list[tuple[str, Meter, int]] = [
        ("flang0", reference_costs, options.size0),
        ("flang", native, options.size),
    ]
    columns = [
        Column(f"{name} {command} from {size}", meter, command, size)
        for command in COMMANDS
        for name, meter, size in compilers
    ]
    print("| Time / memory |", *(f"{column.title} |" for column in columns))
    print("|---" * (1 + len(columns)) + "|")
    is_within = True
    for name in options.names or PROGRAMS:
        cells = row(directory, columns, name, options.seconds)
        print(f"| {name} |", *(f"{each} |" for each in cells), flush=True)
        is_within &= not any(each.startswith("**") for each in cells)
    return is_within


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if print_table(Path(scratch), read_options()) else 1)
