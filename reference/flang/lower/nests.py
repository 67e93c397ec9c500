"""Make a loop of a recursion that only wraps its own result in a cell (tail calls modulo cons).

The cell is built first, with the field left open, and hung where the result belongs. That field is
then where the next result belongs. Each turn still counts as a call one deeper.
"""

from dataclasses import replace

from flang.lower.contents import operands_in
from flang.lower.layout import Layout, Storage
from flang.lower.lowered import (
    Action,
    Again,
    Assign,
    Branch,
    Invoke,
    Leave,
    Make,
    Part,
    Perform,
    Routine,
    Statement,
    Term,
    Unused,
    Use,
    mentioned,
    pure_term,
)
from flang.lower.shapes import NULL_SHAPE


def build_nests(layouts: list[Layout], position: int, routine: Routine) -> Routine:
    if layouts[routine.outcome].storage is not Storage.CELL or position not in routine.callees:
        return routine
    block = nest_block(position, routine.block)
    if block == routine.block:
        return routine
    return replace(routine, block=block, repeats=True, builds_nest=True)


def nest_block(position: int, block: list[Statement]) -> list[Statement]:
    last = block[-1].action
    if isinstance(last, Branch) and last.is_final:
        ways = [replace(way, block=nest_block(position, way.block)) for way in last.ways]
        return [*block[:-1], Statement(replace(last, ways=ways), [])]
    at = len(block) - 2
    while at >= 0 and is_filling(block[at].action):
        at -= 1
    match block[at].action, last:
        case Assign(inner, Invoke() as call), Leave(outer) if call.callee == position:
            fillings = [each.action for each in block[at + 1 : -1]]
            if actions := hung_cell(Use(call.shape, inner), call.operands, fillings, outer):
                actions.append(Again(call.operands))
                return block[:at] + [Statement(each, []) for each in actions]
    return block


def store_of(action: Action) -> list[Term]:
    """The field and the value, if the action writes one into a reused cell."""
    return operands_in(action.term, "store") if isinstance(action, Perform) else []


def is_filling(action: Action) -> bool:
    return isinstance(action, Unused) or bool(store_of(action))


def hung_cell(
    inner: Use, arguments: list[Term], fillings: list[Action], outer: Term
) -> list[Action]:
    """Build `outer` but for the one field that takes `inner`. Nothing, if that cannot be done."""
    stores = [store_of(each) for each in fillings if store_of(each)]
    if isinstance(outer, Make) and not stores and is_held_once(inner, outer.operands):
        at, left_open = outer.operands.index(inner), pure_term(inner.shape, "left open", [])
        made = replace(outer, operands=[*outer.operands[:at], left_open, *outer.operands[at + 1 :]])
        field: Term = Part(inner.shape, inner.local, outer.case, at)
        return [*fillings, Assign(inner.local, made), hang(inner, field)]
    values = [value for _, value in stores]
    if not isinstance(outer, Use) or not is_held_once(inner, values):
        return []
    field, _ = store = stores[values.index(inner)]
    is_read = any(outer.local in mentioned(each) for each in arguments)
    if is_read or mentioned(field) != [outer.local]:
        return []
    return [*(each for each in fillings if store_of(each) != store), hang(outer, field)]


def is_held_once(inner: Use, values: list[Term]) -> bool:
    return inner in values and sum(mentioned(each).count(inner.local) for each in values) == 1


def hang(cell: Term, field: Term) -> Action:
    return Perform(pure_term(NULL_SHAPE, "hang", [cell, field]))
