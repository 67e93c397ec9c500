"""The routine that lowering is writing, and the small steps that add to it."""

from dataclasses import dataclass

from flang.check.typed import Function, Origin
from flang.lower.layout import Layout
from flang.lower.lowered import (
    NO_LOCAL,
    Action,
    Assign,
    Branch,
    Constant,
    Each,
    HasCase,
    Immediate,
    Insist,
    Invoke,
    Make,
    Operate,
    Part,
    Perform,
    Register,
    Statement,
    Term,
    Use,
    Way,
    mentioned,
    number_term,
    remark,
)
from flang.lower.operations import Nature, Operations
from flang.lower.shapes import (
    BOOLEAN_SHAPE,
    NULL_SHAPE,
    STRING_SHAPE,
    Shape,
    is_scalar,
)
from flang.lower.tail_cycles import Cycles
from flang.problem import Span

LONG_TEXT = 100  # A longer literal is a constant, so that it is printed once and on its own.


@dataclass(slots=True)
class World:
    """What lowering reads. The routines and frames of cycles follow the functions and shapes.

    There are `layouts` only for a target that updates cells in place.
    """

    origins: list[Origin]
    shapes: list[Shape]
    functions: list[Function]
    cycles: Cycles
    operations: Operations
    is_counting: bool
    layouts: list[Layout]
    is_explaining: bool
    skippers: set[int]
    offered: set[str]
    is_quiet: list[bool]


@dataclass(slots=True)
class Feed:
    """What a loop runs over. `first` holds where its numbers start, if not at 1.

    `zipped` holds a pair of two lists, if the numbers stand for the pairs of their items.
    """

    over: Use
    first: list[Term]
    separator: str
    zipped: list[Term]


@dataclass(slots=True)
class TableProbe:
    table: Term
    key: Term
    slot: Use


@dataclass(slots=True)
class Builder:
    """`slots` holds the term that each local of the `current` function stands for.

    That function is the `host`, or a guest in it.
    The `quiet` slots were bound after the last statement that may grow something in place.
    `lookups` are the reads of items so far. `feeds` can stand for the locals that hold ranges.
    `probes` are the searches of tables whose results are in scope.
    """

    host: int
    current: int
    slots: list[Term]
    quiet: list[int]
    block: list[Statement]
    locals: list[Register]
    constants: list[Term]
    reads: list[Assign]
    read_locals: dict[tuple[int, int], int]
    lookups: list[Assign]
    feeds: dict[int, Feed]
    probes: list[TableProbe]
    level: int
    labels: int
    repeats: bool
    callees: list[int]
    guards_stack: bool


def start_builder() -> Builder:
    return Builder(0, 0, [], [], [], [], [], [], {}, [], {}, [], 0, 0, False, [], False)


def truth(value: bool) -> Term:
    return Immediate(BOOLEAN_SHAPE, value)


def text_term(text: str) -> Term:
    return Immediate(STRING_SHAPE, text)


def operate(world: World, shape: int, name: str, operands: list[Term]) -> Term:
    return Operate(shape, world.operations[name], operands)


def test_term(world: World, name: str, operands: list[Term]) -> Term:
    return operate(world, BOOLEAN_SHAPE, name, operands)


def may_grow(action: Action) -> bool:
    if isinstance(action, Assign):
        term = action.term
        return (
            "o" in term.operation.modes if isinstance(term, Operate) else isinstance(term, Invoke)
        )
    return isinstance(action, (Branch, Each))


def write(builder: Builder, action: Action) -> None:
    if builder.quiet and may_grow(action):
        builder.quiet = []
    builder.block.append(Statement(action, []))


def write_effect(world: World, builder: Builder, name: str, operand: Term) -> None:
    write(builder, Perform(operate(world, NULL_SHAPE, name, [operand])))


def locate(world: World, builder: Builder, span: Span) -> None:
    """Say where the next check of this block stands in the source."""
    if world.is_explaining:
        place = [world.functions[builder.current].module + 1, span.line, span.column]
        write(builder, Perform(remark([number_term(float(each)) for each in place])))


def insist(builder: Builder, test: Term, key: str, holes: list[Term]) -> None:
    write(builder, Insist(test, key, holes))


def new_local(builder: Builder, name: str, shape: int) -> int:
    builder.locals.append(Register(name, shape, builder.level))
    return len(builder.locals) - 1


def assign(builder: Builder, name: str, term: Term) -> int:
    local = new_local(builder, name, term.shape)
    write(builder, Assign(local, term))
    return local


def as_local(builder: Builder, term: Term) -> int:
    return term.local if isinstance(term, Use) else assign(builder, "", term)


def as_atom(builder: Builder, name: str, term: Term) -> Term:
    """A term that costs nothing to repeat. A temporary takes the name, if there is one."""
    match term:
        case Use(local=local):
            if name and not builder.locals[local].name:
                builder.locals[local].name = name
            return term
        case Immediate() | Constant():
            return term
        case _:
            return Use(term.shape, assign(builder, name, term))


def as_pure(builder: Builder, term: Term) -> Term:
    """A term that may nest in another."""
    return as_atom(builder, "", term) if has_effect(term) else term


def as_operand(builder: Builder, term: Term) -> Term:
    """A term that can wait: put off, a read of a list or a record would keep it shared."""
    if isinstance(term, Use):
        return term
    if has_effect(term) or not all(is_scalar(builder.locals[x].shape) for x in mentioned(term)):
        return as_atom(builder, "", term)
    return term


def has_effect(term: Term) -> bool:
    if isinstance(term, Operate):
        return term.operation.nature is not Nature.PURE
    return not isinstance(term, (Use, Immediate, Constant, HasCase))


def new_constant(builder: Builder, term: Term) -> Term:
    builder.constants.append(term)
    return Constant(term.shape, len(builder.constants) - 1)


def constant_if_known(builder: Builder, term: Term, operands: list[Term]) -> Term:
    is_known = all(isinstance(each, (Immediate, Constant)) for each in operands)
    return new_constant(builder, term) if is_known else term


def make(builder: Builder, shape: int, case: int, operands: list[Term]) -> Term:
    return constant_if_known(builder, Make(shape, case, operands), operands)


def read_field(world: World, builder: Builder, record: int, position: int) -> Term:
    """The one local that holds this field. It is read where the record is defined."""
    holder = builder.locals[record]
    place = world.shapes[holder.shape].cases[0].places[position]
    shape = world.shapes[place.shape].plain
    local = builder.read_locals.get((record, position))
    if local is None:
        local = builder.read_locals[record, position] = len(builder.locals)
        builder.locals.append(Register(place.alias, shape, holder.level))
        builder.reads.append(Assign(local, Part(shape, record, 0, position)))
    return Use(shape, local)


def swap_block(builder: Builder, block: list[Statement]) -> list[Statement]:
    """Go on writing `block`, and give the one that was being written."""
    earlier, builder.block = builder.block, block
    return earlier


def write_branch(builder: Builder, target: int, is_final: bool, ways: list[Way]) -> None:
    builder.labels += 1
    write(builder, Branch(builder.labels, target, is_final, ways))


def write_unless(builder: Builder, test: Term, block: list[Statement]) -> None:
    write_branch(builder, NO_LOCAL, False, [Way(test, [], []), Way(truth(True), [], block)])


def branch_value(builder: Builder, shape: int, ways: list[Way]) -> Term:
    """Write a branch whose ways all yield a value of this shape, and give that value."""
    target = new_local(builder, "", shape)
    write_branch(builder, target, False, ways)
    return Use(shape, target)
