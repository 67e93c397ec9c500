"""Gather the processes, supervisions and runs of all modules, and judge each line on its own.

A message finds its process by a string, so these names belong to the whole program, whatever a
module exports or imports. A declaration that repeats a name is reported and left out.
"""

from dataclasses import dataclass

from flang.check.linked import Module
from flang.check.ranges import is_in_range
from flang.check.typed import Strategy
from flang.check.types import Range
from flang.library.numbers import number_text
from flang.messages import Message, say
from flang.problem import Problem
from flang.syntax.tree import SystemDeclaration, SystemLine

STRATEGIES = {
    "restart": Strategy.RESTART,
    "перезапустить": Strategy.RESTART,
    "stop": Strategy.STOP,
    "остановить": Strategy.STOP,
    "escalate": Strategy.ESCALATE,
    "передать выше": Strategy.ESCALATE,
}


@dataclass(slots=True)
class Enrolled:
    module: int
    declaration: SystemDeclaration


@dataclass(slots=True)
class Roster:
    """The declarations of one kind, in program order."""

    members: list[Enrolled]
    positions: dict[str, int]


def gather_roster(modules: list[Module], kind: str, problems: list[Problem]) -> Roster:
    roster = Roster([], {})
    for module, linked in enumerate(modules):
        for each in linked.syntax.system:
            if each.kind == kind and each.name in roster.positions:
                problems.append(Problem(module, each.span, say(f"{kind}-repeated", each.name)))
            elif each.kind == kind:
                roster.positions[each.name] = len(roster.members)
                roster.members.append(Enrolled(module, each))
    return roster


def line_fault(owner: Enrolled, line: SystemLine, key: str, *parts: Message) -> Problem:
    """The first hole of the message names the declaration."""
    place = say(f"in-{owner.declaration.kind}", owner.declaration.name)
    return Problem(owner.module, line.span, say(key, place, *parts))


def line_of_kind(owner: Enrolled, kind: str) -> SystemLine:
    """The parser has made sure that there is one."""
    return next(line for line in owner.declaration.lines if line.kind == kind)


def line_strategy(line: SystemLine) -> Strategy:
    return STRATEGIES.get(line.strategy, Strategy.STOP)


def line_faults(owner: Enrolled, line: SystemLine) -> list[Problem]:
    """What is wrong with the numbers and the strategy of a line."""
    least = 0 if owner.declaration.kind == "run" else 1
    key = "number-not-positive" if least else "number-not-natural"
    faults = [
        line_fault(owner, line, key, say(f"number-in-{line.kind}"), number_text(each))
        for each in line.numbers
        if each < least or not is_in_range(each, Range.NATURAL)
    ]
    if line.verb == "strategy" and line.strategy not in STRATEGIES:
        faults.append(line_fault(owner, line, "unknown-strategy", line.strategy))
    return faults
