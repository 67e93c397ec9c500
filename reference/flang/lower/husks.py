"""Prepare the updates of records that live in cells, so that an unshared cell is written in place.

An update lowers to `refill(record, position, value, …)`. To the passes that follow, such a record
has a few fields and a husk: the fields are those that its updates write, and the husk is the cell
with all the others. So a field can leave the cell and grow in place while the husk waits for it,
and an update costs what it writes, however wide the record is.
"""

from dataclasses import dataclass, replace

from flang.lower.lowered import (
    Assign,
    Branch,
    Each,
    Immediate,
    Leave,
    Operate,
    Part,
    Register,
    Routine,
    Statement,
    Term,
    Use,
    Yield,
    mentioned,
    number_term,
)
from flang.lower.operations import Nature, Operation
from flang.lower.shapes import is_scalar

HUSK = Operation("husk", Nature.REST, "b")  # Of a record, and the positions that it leaves out.
REFILL = Operation("refill", Nature.EFFECT, "o")
MAX_VACATED = 16  # Each update puts them all back. Past this, the unread ones stay in the husk.


@dataclass(slots=True)
class Store:
    position: int
    value: Term


@dataclass(slots=True)
class Reads:
    """For each local, the reads of its fields, and last that of its husk."""

    locals: list[Register]
    by_holder: list[list[Assign]]


def is_operation(term: Term, operation: Operation) -> bool:
    return isinstance(term, Operate) and term.operation is operation


def position_term(position: int) -> Term:
    return number_term(float(position + 1))


def term_position(term: Term) -> int:
    assert isinstance(term, Immediate) and isinstance(term.value, float)
    return int(term.value) - 1


def refill(record: Term, stores: list[Store]) -> Operate:
    pairs = [term for each in stores for term in (position_term(each.position), each.value)]
    return Operate(record.shape, REFILL, [record, *pairs])


def stores_of(operands: list[Term]) -> list[Store]:
    return [
        Store(term_position(operands[at]), operands[at + 1]) for at in range(1, len(operands), 2)
    ]


def note_stores(stores: list[list[Store]], block: list[Statement]) -> None:
    for statement in block:
        match action := statement.action:
            case Assign(term=term) | Leave(term) | Yield(term):
                if isinstance(term, Operate) and term.operation is REFILL:
                    stores[mentioned(term.operands[0])[0]] += stores_of(term.operands)
            case Branch():
                for way in action.ways:
                    note_stores(stores, way.block)
            case Each():
                note_stores(stores, action.block)


def group_reads(routine: Routine) -> Reads:
    reads = Reads(list(routine.locals), [[] for _ in routine.locals])
    for read in routine.reads:
        reads.by_holder[mentioned(read.term)[0]].append(read)
    stores: list[list[Store]] = [[] for _ in routine.locals]
    note_stores(stores, routine.block)
    for record, written in enumerate(stores):
        if written:
            add_husk(reads, record, written)
    return reads


def read_position(read: Assign) -> int:
    assert isinstance(read.term, Part)
    return read.term.position


def add_local(reads: Reads, register: Register) -> int:
    reads.locals.append(register)
    reads.by_holder.append([])
    return len(reads.locals) - 1


def add_husk(reads: Reads, record: int, stores: list[Store]) -> None:
    """The fields that stay in the husk are read from it, and so borrowed while it waits."""
    holder = reads.locals[record]
    husk = add_local(reads, holder)
    written = {
        each.position: each.value.shape for each in stores if not is_scalar(each.value.shape)
    }
    is_few, vacated = len(written) <= MAX_VACATED, []
    for read in reads.by_holder[record]:
        position = read_position(read)
        if written.pop(position, None) is None:
            reads.by_holder[husk].append(
                Assign(read.local, Part(read.term.shape, husk, 0, position))
            )
        else:
            vacated.append(read)
    for position, shape in written.items() if is_few else []:
        local = add_local(reads, replace(holder, name="", shape=shape))
        vacated.append(Assign(local, Part(shape, record, 0, position)))
    operands = [Use(holder.shape, record), *(position_term(read_position(x)) for x in vacated)]
    reads.by_holder[record] = [*vacated, Assign(husk, Operate(holder.shape, HUSK, operands))]


def with_husk(by_holder: list[list[Assign]], term: Term) -> Term:
    """An update as one of the husk, which also takes back the fields that are not written."""
    if not (isinstance(term, Operate) and term.operation is REFILL):
        return term
    *vacated, husk = by_holder[mentioned(term.operands[0])[0]]
    stores = stores_of(term.operands)
    written = {each.position for each in stores}
    kept = [
        Store(read_position(read), Use(read.term.shape, read.local))
        for read in vacated
        if read_position(read) not in written
    ]
    return refill(Use(term.shape, husk.local), stores + kept)
