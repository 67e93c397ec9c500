"""Build a variant in the cell that was just taken apart (reuse, as in Perceus).

When every way on from a `Dismantle` builds the same case, the cell is kept, or copied if it is
shared. Building then writes only the fields that change.
"""

from dataclasses import dataclass, replace

from flang.lower.layout import Layout, Storage
from flang.lower.lowered import (
    Assign,
    Branch,
    Count,
    Dismantle,
    Each,
    Leave,
    Make,
    Part,
    Perform,
    Recount,
    Routine,
    Statement,
    Term,
    Unused,
    Use,
    Yield,
    pure_term,
)
from flang.lower.shapes import NULL_SHAPE

MAX_REACH = 12  # Statements, forwards and back, so that each search takes bounded time.


@dataclass(slots=True)
class Spare:
    """A cell that waits to be built in, and the latest reads of fields before it."""

    cell: Use
    case: int
    reads: list[Assign]


def reuse_cells(layouts: list[Layout], routine: Routine) -> Routine:
    if not has_spare(layouts, routine, routine.block):
        return routine
    return replace(routine, block=reuse_in(layouts, routine, [], routine.block))


def is_spare(layouts: list[Layout], routine: Routine, count: Count) -> bool:
    storage = layouts[routine.locals[count.local].shape].storage
    return isinstance(count, Dismantle) and storage is Storage.CELL


def has_spare(layouts: list[Layout], routine: Routine, block: list[Statement]) -> bool:
    for statement in block:
        match action := statement.action:
            case Recount() if any(is_spare(layouts, routine, each) for each in action.counts):
                return True
            case Branch() if any(has_spare(layouts, routine, way.block) for way in action.ways):
                return True
            case Each() if has_spare(layouts, routine, action.block):
                return True
    return False


def reuse_in(
    layouts: list[Layout], routine: Routine, reads: list[Assign], block: list[Statement]
) -> list[Statement]:
    done, waiting = [], block[::-1]
    while waiting:
        match action := waiting.pop().action:
            case Assign(term=Part()):
                reads = [*reads, action][-MAX_REACH:]
            case Branch():
                ways = [
                    replace(way, block=reuse_in(layouts, routine, reads, way.block))
                    for way in action.ways
                ]
                action = replace(action, ways=ways)
            case Each():
                action = replace(action, block=reuse_in(layouts, routine, reads, action.block))
            case Recount():
                counts = []
                for count in action.counts:
                    if isinstance(count, Dismantle) and is_spare(layouts, routine, count):
                        cell = Use(routine.locals[count.local].shape, count.local)
                        ahead = waiting[: -MAX_REACH - 1 : -1]
                        for built in built_in(Spare(cell, count.case, reads), ahead, MAX_REACH):
                            waiting[len(waiting) - len(ahead) :] = built[::-1]
                            count = replace(count, is_reused=True)
                    counts.append(count)
                action = Recount(counts)
        done.append(Statement(action, []))
    return done


def built_in(spare: Spare, block: list[Statement], reach: int) -> list[list[Statement]]:
    """The block with the spare cell put to use on every way through it, if that can be done."""
    for at, statement in enumerate(block[:reach]):
        match action := statement.action:
            case Assign(term=term) | Leave(term) | Yield(term) if fits_spare(spare, term):
                last = Statement(replace(action, term=spare.cell), [])
                return [[*block[:at], *stores_into(spare, term), last, *block[at + 1 :]]]
            case Branch():
                found = [built_in(spare, way.block, reach - at - 1) for way in action.ways]
                if all(found):
                    ways = [
                        replace(way, block=x[0]) for way, x in zip(action.ways, found, strict=True)
                    ]
                    return [
                        [*block[:at], Statement(replace(action, ways=ways), []), *block[at + 1 :]]
                    ]
    return []


def fits_spare(spare: Spare, term: Term) -> bool:
    return isinstance(term, Make) and term.shape == spare.cell.shape and term.case == spare.case


def stores_into(spare: Spare, made: Term) -> list[Statement]:
    assert isinstance(made, Make)
    stores = []
    for position, value in enumerate(made.operands):
        field = Part(value.shape, spare.cell.local, spare.case, position)
        if isinstance(value, Use) and Assign(value.local, field) in spare.reads:
            stores.append(Statement(Unused(value.local), []))
        else:
            stores.append(Statement(Perform(pure_term(NULL_SHAPE, "store", [field, value])), []))
    return stores
