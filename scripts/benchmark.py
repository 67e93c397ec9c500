"""Measure the bootstrap and both compilers side by side, and print a table in Markdown.

The yardstick is the time that `gcc -O0` takes on the printed compiler, in the same run, so that the
ratios mean something on any machine. Run it on a quiet one: `make benchmark`.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from bootstrap_figures import loop_figures, release_figures
from command_figures import command_figures
from figures import Cost, Figure, measure
from flang.check.stages import check_path
from flang.root import data_root
from flang_bootstrap.stages import EMIT_COMPILER, Stage
from fts_figures import fts_figures
from scheduler_figures import scheduler_figures


def measure_round(scratch: Path) -> dict[str, Cost]:
    """Each command once, so that a slow spell of the machine falls on all of them alike."""
    reference, native = Stage(scratch / "build", 0), Stage(scratch / "build", 2)
    costs = {}
    with tempfile.TemporaryDirectory(dir=scratch) as output:
        costs["gcc"] = measure(["gcc", "-O0", "-c", *sorted(native.c.glob("*.c"))], Path(output))
        for name, stage in ("flang", native), ("flang0", reference):
            emit: list[str | Path] = [*EMIT_COMPILER, "--out", Path(output, name)]
            costs[f"{name} emit"] = measure([*stage.command, *emit], data_root())
            check = [*stage.command, "check", "self/main.flang"]
            costs[f"{name} check"] = measure(check, data_root())
    return costs


def count_lines(paths: list[Path]) -> int:
    return sum(path.read_bytes().count(b"\n") for path in paths)


def source_lines() -> int:
    """The compiler's own modules, and those of the library that it uses."""
    program = check_path(str(data_root() / "self/main.flang"))
    used = tuple(f"\nmodule «{each.name}»\n" for each in program.origins if each.is_library)
    library = [
        path
        for path in data_root().glob("language/library/*.flang")
        if any(line in path.read_text("utf-8") for line in used)
    ]
    return count_lines([*data_root().glob("self/**/*.flang"), *library])


def measure_all(scratch: Path, count: int) -> list[Figure]:
    bootstrap = measure([sys.executable, "-m", "flang_bootstrap"], scratch)
    rounds = [measure_round(scratch) for _ in range(count)]
    seconds = {name: median(costs[name].seconds for costs in rounds) for name in rounds[0]}
    megabytes = {name: max(costs[name].megabytes for costs in rounds) for name in rounds[0]}
    c_lines, flang_lines = count_lines(list(scratch.glob("build/stage2/c/*.[ch]"))), source_lines()
    return [
        Figure("The bootstrap, from an empty `build/`", bootstrap.seconds, " s", 45),
        *loop_figures(scratch),
        Figure("`gcc -O0 -c` on the printed compiler", seconds["gcc"], " s"),
        Figure("`flang emit`", seconds["flang emit"], " s", 0.5),
        Figure("`flang check`", seconds["flang check"], " s"),
        Figure("`flang check`, per line", seconds["flang check"] / flang_lines * 1e6, " µs", 5),
        *(Figure(f"`{name}`", seconds[name], " s") for name in ("flang0 emit", "flang0 check")),
        Figure("`flang emit`, against `gcc`", seconds["flang emit"] / seconds["gcc"], "×", 0.2),
        Figure("`flang0 emit`, against `gcc`", seconds["flang0 emit"] / seconds["gcc"], "×", 3),
        Figure("`flang emit`, peak memory", megabytes["flang emit"], " MB", 200),
        Figure("`flang0 emit`, peak memory", megabytes["flang0 emit"], " MB"),
        Figure(
            f"Lines of C ({c_lines:,}) per line of flang ({flang_lines:,})",
            c_lines / flang_lines,
            "",
            4,
        ),
        *release_figures(scratch),
        *command_figures(scratch / "build/flang", scratch, count),
        *fts_figures(scratch / "build/flang", scratch, count),
        *scheduler_figures(scratch / "build/flang", scratch, count),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="runs of each command (default: 3)")
    count = parser.parse_args().rounds
    if count < 1:
        parser.error("--rounds must be at least 1")
    if shutil.which("gcc") is None:
        sys.exit("benchmark: gcc is the yardstick, and it is not on PATH")
    gcc = subprocess.check_output(["gcc", "--version"], text=True).splitlines()[0]
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores;", end=" ")
    print(f"load {os.getloadavg()[0]:.1f}; Python {platform.python_version()}; {gcc}\n", flush=True)
    with tempfile.TemporaryDirectory(prefix="flang-benchmark-") as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        figures = measure_all(Path(scratch), count)
    print("| Figure | Measured | At most |\n|---|---|---|", *figures, sep="\n")


if __name__ == "__main__":
    main()
