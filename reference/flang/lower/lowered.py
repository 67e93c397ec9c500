"""The lowered program: structured statements over single-assignment locals.

Only the outermost term of a statement may fail, allocate or call; whatever nests in it is pure.
Steps, depth, guards, ranges and contracts are explicit. Ownership adds `Shared` and `Recount`.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from flang.lower.operations import Nature, Operation
from flang.lower.shapes import NULL_SHAPE, NUMBER_SHAPE
from flang.syntax.tree import Scalar

NO_LOCAL = -1
MAX_SMALL_PROGRAM = 300  # Routines.


@dataclass(slots=True)
class Use:
    shape: int
    local: int


@dataclass(slots=True)
class Shared:
    """A use that takes a reference of its own."""

    shape: int
    local: int


@dataclass(slots=True)
class Immediate:
    shape: int
    value: Scalar


@dataclass(slots=True)
class Constant:
    """One of the routine's `constants`."""

    shape: int
    position: int


@dataclass(slots=True)
class Part:
    shape: int
    local: int
    case: int
    position: int


@dataclass(slots=True)
class HasCase:
    shape: int
    subject: Term
    case: int


@dataclass(slots=True)
class Make:
    shape: int
    case: int
    operands: list[Term]


@dataclass(slots=True)
class Operate:
    shape: int
    operation: Operation
    operands: list[Term]


@dataclass(slots=True)
class Invoke:
    """`is_deeper` when the caller is recursive and stays active during the call."""

    shape: int
    callee: int
    is_deeper: bool
    operands: list[Term]


Term = Use | Shared | Immediate | Constant | Part | HasCase | Make | Operate | Invoke


@dataclass(slots=True)
class Assign:
    local: int
    term: Term


@dataclass(slots=True)
class Perform:
    term: Term


@dataclass(slots=True)
class Insist:
    """Fail with the message `key` unless the test holds. A hole is a string or a number."""

    test: Term
    key: str
    holes: list[Term]


@dataclass(slots=True)
class Way:
    """`ending` lists the locals that other ways use and this one does not."""

    test: Term
    ending: list[int]
    block: list[Statement]


@dataclass(slots=True)
class Branch:
    """Take the first way whose test holds; the last one's is true.

    The ways leave the routine if `is_final`. Otherwise they yield `target`, or with none, yield
    for the block around them.
    """

    label: int
    target: int
    is_final: bool
    ways: list[Way]


@dataclass(slots=True)
class Each:
    """Run the block on each item. It yields the next `accumulator`, and the last is `target`.

    The items of a string are its characters, or the pieces between each `separator` if it has one.
    """

    target: int
    accumulator: int
    over: int
    separator: str
    element: int
    stops_at_false: bool
    block: list[Statement]


@dataclass(slots=True)
class Yield:
    term: Term


@dataclass(slots=True)
class Leave:
    term: Term


@dataclass(slots=True)
class Again:
    """Start the routine over with these arguments."""

    operands: list[Term]


@dataclass(slots=True)
class Unused:
    """Stands after a local that nothing reads."""

    local: int


@dataclass(slots=True)
class Retain:
    local: int


@dataclass(slots=True)
class Release:
    local: int


@dataclass(slots=True)
class Dismantle:
    """Release a value, handing its references to the `kept` fields over to their locals.

    If it `is_reused`, the local is left with a cell of its own, whose fields hold no references.
    """

    local: int
    case: int
    kept: list[int]
    is_reused: bool


@dataclass(slots=True)
class Unshare:
    """Give the local a cell of its own, by copying it if it is shared."""

    local: int


@dataclass(slots=True)
class Vacate:
    """Leave blanks for these fields of an unshared cell. Their locals take over the `kept` ones."""

    local: int
    positions: list[int]
    kept: list[int]


Count = Retain | Release | Dismantle | Unshare | Vacate


@dataclass(slots=True)
class Recount:
    counts: list[Count]


Action = Assign | Perform | Insist | Branch | Each | Yield | Leave | Again | Unused | Recount


@dataclass(slots=True)
class Statement:
    """`ending` lists the locals whose last use is here or, for a branch, anywhere in it."""

    action: Action
    ending: list[int]


@dataclass(slots=True)
class Register:
    """A local. A temporary has no name. `level` is the number of loops around it."""

    name: str
    shape: int
    level: int


@dataclass(slots=True)
class Routine:
    """The first `arity` locals are the parameters.

    A constant is a `Make` or a list of constants and immediates, or a long string.
    `reads` are the fields of records that the block uses; marking last uses puts them in it.
    Ownership fills `is_lent`: whether a local lives on a reference that someone else holds.
    A routine that `stays_apart` is not printed inline. One that `builds_nest` hangs its results
    in the cells that its earlier turns left open.
    """

    name: str
    labels: list[str]
    module: int
    line: int
    arity: int
    outcome: int
    locals: list[Register]
    constants: list[Term]
    reads: list[Assign]
    block: list[Statement]
    repeats: bool
    stays_apart: bool
    callees: list[int]
    guards_stack: bool
    builds_nest: bool
    is_lent: list[bool]


def is_small_program(routines: list[Routine]) -> bool:
    """Whether it compiles so quickly that more code for more speed is always worth it."""
    return len(routines) <= MAX_SMALL_PROGRAM


def parameter_uses(routine: Routine) -> list[Term]:
    return [Use(routine.locals[local].shape, local) for local in range(routine.arity)]


def pure_term(shape: int, name: str, operands: list[Term]) -> Term:
    return Operate(shape, Operation(name, Nature.PURE, "b"), operands)


def number_term(value: float) -> Term:
    return Immediate(NUMBER_SHAPE, value)


def remark(operands: list[Term]) -> Term:
    """A module, a line and a column; after proofs, also the check that stays there and why."""
    return Operate(NULL_SHAPE, Operation("remark", Nature.EFFECT, "b"), operands)


def mentioned(term: Term) -> list[int]:
    return add_mentioned([], term)


def add_mentioned(locals_: list[int], term: Term) -> list[int]:
    if isinstance(term, (Use, Part, Shared)):
        locals_.append(term.local)
    elif isinstance(term, (Invoke, Operate, Make)):
        for operand in term.operands:
            add_mentioned(locals_, operand)
    elif isinstance(term, HasCase):
        add_mentioned(locals_, term.subject)
    return locals_


def without(numbers: Iterable[int], excluded: list[int]) -> list[int]:
    lookup = set(excluded)
    return [each for each in numbers if each not in lookup]
