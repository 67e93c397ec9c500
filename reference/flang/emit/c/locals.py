"""Name the locals of a routine.

A field needs no variable while its holder cannot change: it is then spelt as the path to it.
"""

from dataclasses import dataclass

from flang.emit.c.printer import Printer, unreserved
from flang.emit.c.values import field_of, storage_of
from flang.emit.identifiers import Claims, claim, snake_case
from flang.lower.layout import Storage
from flang.lower.lowered import NO_LOCAL, Assign, Branch, Each, Part, Routine, Statement

MAX_PATH = 4  # Fields in one path; compilers limit nesting.


@dataclass(slots=True)
class Spelling:
    """`variable` is the local whose C variable the text reads, through `steps` fields."""

    text: str
    variable: int
    steps: int


@dataclass(slots=True)
class Scope:
    """A routine that `holds_steps` counts them in a variable, and stores that as it leaves.

    `latest` are the lists whose last number the open loops keep in a variable.
    """

    position: int
    routine: Routine
    spellings: list[Spelling]
    claims: Claims
    holds_steps: bool
    latest: list[int]


def name_locals(printer: Printer, position: int) -> Scope:
    routine = printer.routines[position]
    unnamed = [Spelling("", NO_LOCAL, 0)] * len(routine.locals)
    scope = Scope(position, routine, unnamed, {}, False, [])
    for local in range(routine.arity):
        name_variable(printer, scope, local)
    name_block(printer, scope, routine.block)
    return scope


def name_variable(printer: Printer, scope: Scope, local: int) -> None:
    name = scope.routine.locals[local].name
    text = f"_{local + 1}"
    if name and not name.endswith("\0"):
        text = claim(scope.claims, unreserved(printer.reserved, snake_case(name)))
    scope.spellings[local] = Spelling(text, local, 0)


def name_block(printer: Printer, scope: Scope, block: list[Statement]) -> None:
    for statement in block:
        match action := statement.action:
            case Assign(local, Part() as part) if is_steady(printer, scope, part.local):
                holder, shape = scope.spellings[part.local], scope.routine.locals[part.local].shape
                path = field_of(printer, shape, part.case, part.position, holder.text)
                scope.spellings[local] = Spelling(path, holder.variable, holder.steps + 1)
            case Assign(local):
                name_variable(printer, scope, local)
            case Branch():
                if action.target != NO_LOCAL:
                    name_variable(printer, scope, action.target)
                for way in action.ways:
                    name_block(printer, scope, way.block)
            case Each():
                scope.spellings[action.target] = scope.spellings[action.accumulator]
                name_variable(printer, scope, action.element)
                name_block(printer, scope, action.block)


def is_steady(printer: Printer, scope: Scope, holder: int) -> bool:
    """Whether the holder's fields can still be read when its reference is gone, or never goes."""
    routine = scope.routine
    is_copy = storage_of(printer, routine.locals[holder].shape) is Storage.STRUCT
    return scope.spellings[holder].steps < MAX_PATH and (is_copy or routine.is_lent[holder])
