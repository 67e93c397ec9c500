"""Infer which parameters a routine only borrows (Ullrich and de Moura 2019).

A parameter is owned when it, or a field or slice of it, is stored, returned, grown or passed to
an owned parameter; or when the routine repeats with an owned value in its place. Each routine
states its conditions once, and a search over them finds the owned parameters of all.
"""

from dataclasses import dataclass

from flang.lower.lowered import (
    NO_LOCAL,
    Again,
    Assign,
    Branch,
    Each,
    Invoke,
    Leave,
    Make,
    Operate,
    Part,
    Routine,
    Statement,
    Term,
    Use,
    Yield,
)
from flang.lower.operations import Nature, consumes
from flang.lower.shapes import is_scalar

# Parameters are numbered through the program from 1; this one stands for what is always owned.
ALWAYS_OWNED = 0


@dataclass(slots=True)
class Conditions:
    """If a parameter is owned, so are its `followers`.

    For each local, `keepers` is the parameter that keeps it alive, and `donors` the one that
    could hand it over; either may be ALWAYS_OWNED.
    """

    firsts: list[int]
    is_counted: list[bool]
    followers: list[list[int]]
    first: int
    keepers: list[int]
    donors: list[int]


def lender_of(term: Term) -> int:
    """The local that a term's value is borrowed from, if any."""
    if isinstance(term, Part):
        return term.local
    if isinstance(term, Operate) and term.operation.nature not in (Nature.PURE, Nature.EFFECT):
        for operand in term.operands:
            if isinstance(operand, Use) and not is_scalar(operand.shape):
                return operand.local
    return NO_LOCAL


def is_slice(term: Term) -> bool:
    return isinstance(term, Operate) and term.operation.nature in (Nature.SLICE, Nature.REST)


def infer_owned(routines: list[Routine], is_counted: list[bool]) -> list[list[bool]]:
    firsts, total = [], 1
    for routine in routines:
        firsts.append(total)
        total += routine.arity
    conditions = Conditions(firsts, is_counted, [[] for _ in range(total)], 0, [], [])
    for routine, first in zip(routines, firsts, strict=True):
        others = [ALWAYS_OWNED] * (len(routine.locals) - routine.arity)
        conditions.first = first
        conditions.keepers = [*range(first, first + routine.arity), *others]
        conditions.donors = list(conditions.keepers)
        note_block(conditions, routine.block)
    is_owned = [False] * total
    queue = [ALWAYS_OWNED]
    for parameter in queue:
        if not is_owned[parameter]:
            is_owned[parameter] = True
            queue.extend(conditions.followers[parameter])
    return [
        is_owned[first : first + routine.arity]
        for routine, first in zip(routines, firsts, strict=True)
    ]


def note_block(conditions: Conditions, block: list[Statement]) -> None:
    for statement in block:
        match action := statement.action:
            case Assign(local, term):
                lender = lender_of(term)
                if lender == NO_LOCAL:
                    note_term(conditions, term)
                else:
                    conditions.keepers[local] = conditions.keepers[lender]
                    if isinstance(term, Part) or is_slice(term):
                        conditions.donors[local] = conditions.donors[lender]
            case Leave(term) | Yield(term):
                note_term(conditions, term)
            case Branch():
                for way in action.ways:
                    note_block(conditions, way.block)
            case Each():
                note_block(conditions, action.block)
            case Again(operands):
                for parameter, operand in enumerate(operands, conditions.first):
                    note_consumed(conditions, parameter, operand)
                    if isinstance(operand, Use):
                        conditions.followers[conditions.keepers[operand.local]].append(parameter)


def note_term(conditions: Conditions, term: Term) -> None:
    match term:
        case Use():
            note_consumed(conditions, ALWAYS_OWNED, term)
        case Invoke():
            for parameter, operand in enumerate(term.operands, conditions.firsts[term.callee]):
                note_consumed(conditions, parameter, operand)
        case Make():
            for operand in term.operands:
                note_consumed(conditions, ALWAYS_OWNED, operand)
        case Operate():
            for position, operand in enumerate(term.operands):
                if consumes(term.operation, position):
                    note_consumed(conditions, ALWAYS_OWNED, operand)


def note_consumed(conditions: Conditions, parameter: int, operand: Term) -> None:
    """The operand is consumed if `parameter` is owned."""
    if isinstance(operand, Use) and conditions.is_counted[operand.shape]:
        donor = conditions.donors[operand.local]
        if donor != ALWAYS_OWNED:
            conditions.followers[parameter].append(donor)
