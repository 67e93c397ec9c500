"""Time the native scheduler: turns a second, and the cost of a turn as the processes multiply.

A run ends at 10,000 turns, so it is played on many seeds. Checking the program and setting the run
up are left out, by taking away the time of the same run on one seed.
"""

from pathlib import Path
from statistics import median

from figures import Figure, measure
from flang.evaluate.processes.scheduler import MAX_TURNS

SEEDS = 400
COUNTS = [10, 100, 1_000, 10_000, 100_000]
# Every process is always ready: its one message is its name, which it sends to itself again.
HANDLER = """\
object «Reply»
  «state»: number
  «actions»: list «Action»
total function Z returns number
  0
total function H
  accepts turns: number, recipient: string
  returns «Reply»
  let again equals variant «send» with recipient, message equal to recipient
  record «Reply» with «state» equal to turns plus 1, «actions» equal to [again]
"""


def crowd(count: int, seeds: int) -> str:
    """Its names are short, to keep the largest program under the limit on a file."""
    names = [f"P{number}" for number in range(count)]
    lines = [
        *(
            f"process {n}\n state number\n starts with Z\n accepts string\n handles H"
            for n in names
        ),
        "supervision Top",
        *(f" process {name} strategy «stop»" for name in names),
        f"run Crowd\n seed from 1 to {seeds}\n expected P0 strategy «stop» 0",
        *(f' given {name} accepts "{name}"' for name in names),
    ]
    return HANDLER + "\n".join(lines) + "\n"


def turn_seconds(compiler: Path, scratch: Path, count: int, rounds: int) -> float:
    def seconds(seeds: int) -> float:
        (scratch / "crowd.flang").write_text(crowd(count, seeds), "utf-8")
        return measure([compiler, "test", "crowd.flang"], scratch).seconds

    return median(seconds(SEEDS + 1) - seconds(1) for _ in range(rounds)) / SEEDS / MAX_TURNS


def scheduler_figures(compiler: Path, scratch: Path, rounds: int) -> list[Figure]:
    costs = {count: 1e6 * turn_seconds(compiler, scratch, count, rounds) for count in COUNTS}
    fewest = COUNTS[0]
    return [
        Figure("Turns of the scheduler in a second", 1 / costs[fewest], " million"),
        *(
            Figure(f"A turn among {count:,} processes", cost, " µs", 2 if count == fewest else None)
            for count, cost in costs.items()
        ),
    ]
