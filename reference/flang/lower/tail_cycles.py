"""Find the cycles of tail calls, each of which becomes one loop.

Only a tail call inside a cycle matters: any other chain of calls is bounded.
"""

from dataclasses import dataclass

from flang.check.precomputed import own_nodes
from flang.check.typed import Binding, Call, Choice, Expr, Function, Selection
from flang.check.types import ERROR
from flang.library.graphs import components
from flang.lower.dispatch import is_dispatcher
from flang.lower.shapes import Case, Place, Shape, Sort, is_ranged
from flang.lower.specialiser import type_shape

NO_CYCLE = -1
MAX_COPIED_NODES = 300


@dataclass(slots=True)
class Seat:
    """Where a function stands: in which cycle of several functions, and as which of its cases."""

    cycle: int
    case: int


@dataclass(slots=True)
class Cycles:
    """A cycle of a host and a guest is among the `pairs`, in that order, and not the `members`.

    The host takes in the guest's body, and so only repeats itself, with no frame.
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
    paired = [pair_of(functions, successors, each) for each in groups]
    pairs = [each for each in paired if each]
    members = [group for group, pair in zip(groups, paired, strict=True) if not pair]
    seats = [Seat(NO_CYCLE, 0)] * len(functions)
    for cycle, group in enumerate(members):
        for case, member in enumerate(group):
            seats[member] = Seat(cycle, case)
    return Cycles(pairs, members, seats)


def pair_of(functions: list[Function], successors: list[list[int]], group: list[int]) -> list[int]:
    """The group as a host and a guest, whichever way copies less; or nothing."""
    best, least = [], MAX_COPIED_NODES
    for host, guest in [group, group[::-1]] if len(group) == 2 else []:
        nodes = successors[host].count(guest) * len(own_nodes([], [functions[guest].body]))
        is_plain = guest not in successors[guest] and not functions[guest].preconditions
        if is_plain and not is_dispatcher(functions[host]) and nodes < least:
            best, least = [host, guest], nodes
    return best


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
