"""Print what an item costs in each library function, at two sizes: `make library-growth`.

Each row of ways_in/library_calls.tsv becomes a function that makes its input once and evaluates its
expression some rounds. Both sizes get as many items in all, and a run of no rounds is subtracted.
"""

import argparse
import csv
import json
import math
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from figures import measure
from support.costs import run_measured

FOLDER = Path(__file__).with_name("ways_in")
SMALL = 1000
CAP_SECONDS = 120
# Sorting doubles its work for an item, and the larger input no longer fits the caches.
MAX_RATIO = 15
LEAST_NANOSECONDS = 10


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    input: str
    expression: str

    def __str__(self) -> str:
        return f"""
function «Measure {self.function}» accepts size: number, rounds: number returns number
  let given equals «{self.input}» of size
  length (fold «Numbers from» of 1 and rounds starting with [] as kept and round → [
    ({self.expression})])
"""


def read_calls() -> list[Call]:
    with (FOLDER / "library_calls.tsv").open(encoding="utf-8") as table:
        return [
            Call(**row) for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def write_program(calls: list[Call], directory: Path) -> Path:
    path = Path(shutil.copy(FOLDER / "library_inputs.flang", directory))
    with path.open("a", encoding="utf-8") as file:
        file.writelines(map(str, calls))
    return path


def nanoseconds(
    server: list[str | Path], call: Call, size: int, items: int, scratch: Path
) -> float:
    """Of CPU time for an item. It is infinite if the call fails, or meets the cap on time."""
    spent = []
    for rounds in 0, items // size:
        arguments = [{"n": str(size)}, {"n": str(rounds)}]
        request = {"fn": f"Measure {call.function}", "args": arguments, "steps": "0", "depth": "0"}
        (scratch / "request").write_text(json.dumps(request), "utf-8")
        cost = run_measured(server, scratch, CAP_SECONDS, scratch / "request", scratch / "reply")
        if cost.status != 0 or not json.loads((scratch / "reply").read_bytes())["ok"]:
            return math.inf
        spent.append(cost.seconds)
    return max(spent[1] - spent[0], 0) * 1e9 / items


def growth_cells(small: float, large: float) -> str:
    is_met = large < MAX_RATIO * max(small, LEAST_NANOSECONDS)
    return f"{small:,.0f} ns | {large:,.0f} ns{'' if is_met else ', **missed**'}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("functions", nargs="*", help="measure only these")
    parser.add_argument("--compiler", type=Path, default=Path("build/flang"))
    parser.add_argument("--size", type=int, default=1_000_000, help="the larger size")
    options = parser.parse_args()
    compiler, large = options.compiler.resolve(), options.size
    calls = read_calls()
    if unknown := set(options.functions) - {call.function for call in calls}:
        parser.error(f"not in the library: {', '.join(sorted(unknown))}")
    if large < SMALL:
        parser.error(f"--size must be at least {SMALL}")
    calls = [call for call in calls if call.function in options.functions or not options.functions]
    print(f"| Function | Compiled, {SMALL:,} | {large:,} | Evaluated, {SMALL:,} | {large:,} |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="flang-growth-") as name:
        scratch = Path(name)
        program = write_program(calls, scratch)
        measure([compiler, "build", program, "-o", "driver"], scratch)
        servers: list[list[str | Path]] = [[scratch / "driver"], [compiler, "serve", program]]
        for call in calls:
            cells = [
                growth_cells(
                    *(nanoseconds(server, call, n, large, scratch) for n in (SMALL, large))
                )
                for server in servers
            ]
            print(f"| «{call.function}» | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
