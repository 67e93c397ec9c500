"""Split a routine that recurses twice, so that its base cases need no call.

Half the calls of such a recursion are to leaves. The routine keeps those cases, and is then short
enough to inline. For the others it calls a copy. That has only them, unless it repeats: it is then
the whole routine, and so counts its own step and depth.
"""

from dataclasses import dataclass, replace

from flang.lower.builder import truth
from flang.lower.contents import all_actions, callees_in, is_limit, opening_limits
from flang.lower.last_uses import can_fail
from flang.lower.lowered import (
    Action,
    Again,
    Assign,
    Branch,
    Insist,
    Invoke,
    Leave,
    Make,
    Routine,
    Statement,
    Way,
    is_small_program,
    parameter_uses,
)

DEEPER = "deeper"  # The label of the copy.
MAX_BASE_ACTIONS = 3


@dataclass(slots=True)
class Parting:
    """`call` goes to the copy. If that `repeats`, each base case starts with the `limits`."""

    routines: list[Routine]
    call: Statement
    repeats: bool
    limits: list[Statement]


def split_base_cases(routines: list[Routine]) -> list[Routine]:
    """The copies follow the routines."""
    done = list(routines)
    for position, routine in enumerate(routines if is_small_program(routines) else []):
        if self_calls(position, routine.block) < 2:
            continue
        arguments = parameter_uses(routine)
        call = Statement(Leave(Invoke(routine.outcome, len(done), False, arguments)), [])
        limits = opening_limits(routine.block) if routine.repeats else []
        parting = Parting(routines, call, routine.repeats, limits)
        front = front_of(parting, routine.block[len(limits) :])
        if front != [call]:
            done[position] = replace(
                routine, block=front, repeats=False, callees=[len(done)], guards_stack=False
            )
            rest = routine.block if routine.repeats else rest_of(parting, routine.block)
            done.append(replace(routine, block=rest, labels=[*routine.labels, DEEPER]))
    return done


def is_front(routines: list[Routine], routine: Routine) -> bool:
    return any(DEEPER in routines[each].labels for each in routine.callees[:1])


def self_calls(position: int, block: list[Statement]) -> int:
    """The most that any way through the block makes."""
    count = 0
    for statement in block:
        if isinstance(action := statement.action, Branch):
            count += max(self_calls(position, way.block) for way in action.ways)
        else:
            count += callees_in(action).count(position)
    return count


def is_base(parting: Parting, way: Way) -> bool:
    actions = all_actions(way.block)
    return len(actions) <= MAX_BASE_ACTIONS and all(is_shallow(parting, each) for each in actions)


def is_shallow(parting: Parting, action: Action) -> bool:
    """Whether it calls nothing that calls again."""
    is_deep = any(parting.routines[each].callees for each in callees_in(action))
    return not is_deep and not isinstance(action, Again)


def is_check(statement: Statement) -> bool:
    return is_limit(statement) or isinstance(statement.action, Insist)


def is_repeatable(statement: Statement) -> bool:
    if not isinstance(action := statement.action, Assign):
        return False
    return not can_fail(action.term) and not isinstance(action.term, Make)


def front_of(parting: Parting, block: list[Statement]) -> list[Statement]:
    """The block with the call for each way that is no base case; only that, if it has none."""
    *lead, last = block
    branch, call = last.action, parting.call
    may_lead = all(is_repeatable(x) or (is_check(x) and not parting.repeats) for x in lead)
    if not isinstance(branch, Branch) or not may_lead:
        return [call]
    if all(is_base(parting, way) for way in branch.ways):
        return [call]
    ways = [replace(way, block=front_way(parting, way)) for way in branch.ways]
    if all(way.block == [call] for way in ways):
        return [call]
    return [*lead, Statement(replace(branch, ways=ways), [])]


def front_way(parting: Parting, way: Way) -> list[Statement]:
    return parting.limits + way.block if is_base(parting, way) else front_of(parting, way.block)


def rest_of(parting: Parting, block: list[Statement]) -> list[Statement]:
    """The block without what its front has done."""
    *lead, last = block
    if front_of(parting, block) == [parting.call] or not isinstance(branch := last.action, Branch):
        return block
    deep = [way for way in branch.ways if not is_base(parting, way)]
    *ways, final = [replace(way, block=rest_of(parting, way.block)) for way in deep]
    last = Statement(replace(branch, ways=[*ways, replace(final, test=truth(True))]), [])
    return [*filter(is_repeatable, lead), last]
