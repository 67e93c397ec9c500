"""Split a routine that recurses twice, so that its base cases need no call.

Half the calls of such a recursion are to leaves. The routine keeps its checks and those cases, and
is then short enough to inline. For the others it calls a copy that has only them.
"""

from dataclasses import replace

from flang.lower.builder import truth
from flang.lower.contents import all_actions, callees_in, is_limit
from flang.lower.last_uses import can_fail
from flang.lower.lowered import (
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


def split_base_cases(routines: list[Routine]) -> list[Routine]:
    """The copies follow the routines."""
    split = list(routines)
    for position, routine in enumerate(routines if is_small_program(routines) else []):
        if routine.repeats or self_calls(position, routine.block) < 2:
            continue
        arguments = parameter_uses(routine)
        call = Statement(Leave(Invoke(routine.outcome, len(split), False, arguments)), [])
        front = front_of(routine.block, call)
        if front != [call]:
            split[position] = replace(routine, block=front, guards_stack=False)
            rest = rest_of(routine.block, call)
            split.append(replace(routine, block=rest, labels=[*routine.labels, DEEPER]))
    return split


def self_calls(position: int, block: list[Statement]) -> int:
    """The most that any way through the block makes."""
    count = 0
    for statement in block:
        if isinstance(action := statement.action, Branch):
            count += max(self_calls(position, way.block) for way in action.ways)
        else:
            count += callees_in(action).count(position)
    return count


def is_base(way: Way) -> bool:
    actions = all_actions(way.block)
    return len(actions) <= MAX_BASE_ACTIONS and not any(callees_in(each) for each in actions)


def is_check(statement: Statement) -> bool:
    return is_limit(statement) or isinstance(statement.action, Insist)


def is_repeatable(statement: Statement) -> bool:
    if not isinstance(action := statement.action, Assign):
        return False
    return not can_fail(action.term) and not isinstance(action.term, Make)


def front_of(block: list[Statement], call: Statement) -> list[Statement]:
    """The block with `call` for each way that is no base case; only that, if it has none."""
    *lead, last = block
    branch = last.action
    if not isinstance(branch, Branch) or not all(is_check(x) or is_repeatable(x) for x in lead):
        return [call]
    if all(is_base(way) for way in branch.ways):
        return [call]
    ways = [x if is_base(x) else replace(x, block=front_of(x.block, call)) for x in branch.ways]
    if all(way.block == [call] for way in ways):
        return [call]
    return [*lead, Statement(replace(branch, ways=ways), [])]


def rest_of(block: list[Statement], call: Statement) -> list[Statement]:
    """The block without what its front has done."""
    *lead, last = block
    if front_of(block, call) == [call] or not isinstance(branch := last.action, Branch):
        return block
    *ways, final = [
        replace(way, block=rest_of(way.block, call)) for way in branch.ways if not is_base(way)
    ]
    last = Statement(replace(branch, ways=[*ways, replace(final, test=truth(True))]), [])
    return [*filter(is_repeatable, lead), last]
