"""Check that the supervisions form a forest over the processes (processes.md)."""

from dataclasses import dataclass

from flang.check.call_graph import cyclic_components
from flang.check.rosters import Enrolled, Roster, line_fault, line_faults, line_strategy
from flang.check.typed import Child, Oversight, Supervision, Threshold
from flang.messages import say
from flang.problem import Problem


@dataclass(slots=True)
class Forest:
    """`oversights` is by the kind and name of a child, as in "process Shelf"."""

    supervisions: list[Supervision]
    oversights: dict[str, Oversight]


def check_supervisions(processes: Roster, roster: Roster, problems: list[Problem]) -> Forest:
    forest = Forest([], {})
    for owner in roster.members:
        add_supervision(processes, roster, forest, owner, problems)
    for each in forest.supervisions:
        each.oversight = forest.oversights.get(f"supervision {each.name}")
    problems += supervision_cycles(forest.supervisions)
    return forest


def add_supervision(
    processes: Roster, roster: Roster, forest: Forest, owner: Enrolled, problems: list[Problem]
) -> None:
    children, threshold = [], None
    for line in owner.declaration.lines:
        problems += line_faults(owner, line)
        is_process, strategy = line.kind == "process", line_strategy(line)
        key = f"{line.kind} {line.name}"
        position = (processes if is_process else roster).positions.get(line.name)
        if line.kind == "failureThreshold":
            threshold = Threshold(line.numbers[0], line.numbers[1], strategy)
        elif position is None:
            problems.append(line_fault(owner, line, f"unknown-{line.kind}", line.name))
        elif earlier := forest.oversights.get(key):
            name = roster.members[earlier.supervision].declaration.name
            problems.append(line_fault(owner, line, "child-repeated", line.name, name))
        else:
            forest.oversights[key] = Oversight(len(forest.supervisions), strategy)
            children.append(Child(is_process, position, strategy))
    span, name = owner.declaration.span, owner.declaration.name
    forest.supervisions.append(Supervision(owner.module, span, name, children, threshold, None))


def supervision_cycles(supervisions: list[Supervision]) -> list[Problem]:
    successors = [
        [child.position for child in each.children if not child.is_process] for each in supervisions
    ]
    problems = []
    for cycle in cyclic_components(successors):
        first = supervisions[cycle[0]]
        names = ", ".join(f"«{supervisions[each].name}»" for each in cycle)
        message = say("supervision-cycle", say("in-supervision", first.name), names)
        problems.append(Problem(first.module, first.span, message))
    return problems
