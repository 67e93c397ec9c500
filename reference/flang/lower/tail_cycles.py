"""Find the cycles of tail calls, each of which becomes one loop.

Only a tail call inside a cycle matters: any other chain of calls is bounded.
"""

from dataclasses import dataclass

from flang.check.typed import Binding, Call, Choice, Expr, Function, Selection
from flang.check.types import ERROR
from flang.library.graphs import components
from flang.lower.dispatch import is_dispatcher
from flang.lower.shapes import Case, Place, Shape, Sort, is_ranged
from flang.lower.specialiser import type_shape

NO_CYCLE = -1
MAX_COPIED_CASES = 64


@dataclass(slots=True)
class Seat:
    """Where a function stands: in which cycle of several functions, and as which of its cases."""

    cycle: int
    case: int


@dataclass(slots=True)
class Cycles:
    """A cycle of one function and a dispatcher is among the `pairs`, and not the `members`.

    The function takes in the dispatcher's cases, and so only repeats itself, with no frame.
    """

    pairs: list[list[int]]
    members: list[list[int]]
    seats: list[Seat]


def find_tail_cycles(functions: list[Function]) -> Cycles:
    successors = [
        [
            callee
            for callee in tail_callees(function.body)
            if is_tail_call(function, functions[callee])
        ]
        for function in functions
    ]
    groups = [each for each in components(successors) if len(each) > 1]
    pairs = [each for each in groups if is_pair(functions, successors, each)]
    members = [each for each in groups if not is_pair(functions, successors, each)]
    seats = [Seat(NO_CYCLE, 0)] * len(functions)
    for cycle, group in enumerate(members):
        for case, member in enumerate(group):
            seats[member] = Seat(cycle, case)
    return Cycles(pairs, members, seats)


def is_pair(functions: list[Function], successors: list[list[int]], group: list[int]) -> bool:
    dispatchers = [each for each in group if is_dispatcher(functions[each])]
    return (
        len(group) == 2
        and len(dispatchers) == 1
        and not is_ranged(type_shape(functions[group[0]].outcome))
        and len(successors[group[0]]) * len(successors[group[1]]) <= MAX_COPIED_CASES
    )


def tail_callees(body: Expr) -> list[int]:
    while isinstance(body, Binding):
        body = body.body
    match body:
        case Call(callee=callee):
            return [callee]
        case Choice(taken=taken, otherwise=otherwise):
            return tail_callees(taken) + tail_callees(otherwise)
        case Selection(arms=arms):
            return [callee for arm in arms for callee in tail_callees(arm.body)]
        case _:
            return []


def is_tail_call(caller: Function, callee: Function) -> bool:
    """Whether a call in tail position leaves the caller nothing to test."""
    if caller.postconditions:
        return False
    return not is_ranged(type_shape(caller.outcome)) or caller.outcome == callee.outcome


def frame_shape(known: list[Shape], functions: list[Function], members: list[int]) -> Shape:
    """The next shape: a case for each member, holding its arguments."""
    cases = []
    for member in members:
        places = [
            Place(each.binder.name, each.binder.name, known[type_shape(each.type)].plain)
            for each in functions[member].parameters
        ]
        cases.append(Case(functions[member].name, functions[member].name, places))
    leader = functions[members[0]]
    return Shape(Sort.FRAME, ERROR, [leader.name, "frame"], leader.module, 1, len(known), [], cases)
