"""Time the native scheduler: turns a second, and the cost of a turn as the processes multiply.

A run ends at 10,000 turns, so each program is played on many seeds. Setting up is left out by
timing a twin run, which spawns as many processes and then escalates before any of them has a turn.
"""

from pathlib import Path
from statistics import median

from figures import Figure, measure

TURNS = 10_000
SEEDS = 100
COUNTS = [10, 100, 1_000, 10_000, 100_000]
# Every process is always ready, since each sends its message to itself again.
PROGRAM = """\
module «Crowd»
  uses «Lists»
object «Tally»
  turns: number
object «Token»
  name: string
object «Crowd»
  size: number
  gives_up: boolean
object «Reply»
  «state»: «Tally»
  «actions»: list «Action»
process «Founder»
  state «Tally»
  starts with «Zero»
  accepts «Crowd»
  handles «Found»
process «Member»
  state «Tally»
  starts with «Zero»
  accepts «Token»
  handles «Pass»
supervision «Top»
  process «Founder» strategy «escalate»
  process «Member» strategy «escalate»
total function «Zero» returns «Tally»
  record «Tally» with turns equal to 0
total function «Found»
  accepts tally: «Tally», crowd: «Crowd»
  returns «Reply»
  let births equals map «Numbers from» of 3 and crowd.size as each
    let name equals to text each
    variant «spawn» with kind equal to "Member", name, message equal to (record «Token» with name)
  let end equals variant «stop» with reason equal to (if crowd.gives_up then "set up" else "normal")
  record «Reply» with «state» equal to tally, «actions» equal to add end to births
total function «Pass»
  accepts tally: «Tally», message: «Token»
  returns «Reply»
  let tally equals record «Tally» with turns equal to tally.turns plus 1
  let again equals variant «send» with recipient equal to message.name, message
  record «Reply» with «state» equal to tally, «actions» equal to [again]
"""
RUN = """\
run «{name}»
  seed from 1 to {seeds}
  given «Founder» accepts (record «Crowd» with size equal to {count}, gives_up equal to {gives_up})
  expected «Founder» equals (record «Tally» with turns equal to 0)
"""


def turn_seconds(compiler: Path, scratch: Path, count: int, rounds: int) -> float:
    """The time of the whole run less that of its twin, for each turn."""
    seeds = SEEDS // 4 if count > TURNS else SEEDS
    source = scratch / "crowd.flang"
    twins = {"whole": "false", "set-up": "true"}
    runs = [RUN.format(name=n, seeds=seeds, count=count, gives_up=g) for n, g in twins.items()]
    source.write_text(PROGRAM + "".join(runs), "utf-8")

    def seconds(name: str) -> float:
        return measure([compiler, "test", source, "--filter", name], scratch).seconds

    return median(seconds("whole") - seconds("set-up") for _ in range(rounds)) / seeds / (TURNS - 1)


def scheduler_figures(compiler: Path, scratch: Path, rounds: int) -> list[Figure]:
    costs = {count: turn_seconds(compiler, scratch, count, rounds) for count in COUNTS}
    return [
        Figure("Turns of the scheduler in a second", 1e-6 / costs[COUNTS[0]], " million"),
        *(
            Figure(
                f"A turn among {count:,} processes", cost * 1e6, " µs", 2 if count == 10 else None
            )
            for count, cost in costs.items()
        ),
    ]
