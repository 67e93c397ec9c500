"""Infer which parameters a routine only borrows (Ullrich and de Moura 2019).

A parameter is owned when it, or a field or slice of it, is stored, returned, grown or passed to
an owned parameter; or when the routine repeats with an owned value in its place. A loop that
walks down cells may borrow them and still return what it finds, or use up their strings.
The value of a branch is like a parameter that its ways pass values to. Each routine states its
conditions once, and a search over them finds the owned parameters of all.
"""

from dataclasses import dataclass

from flang.lower.contents import all_actions
from flang.lower.layout import Layout, Storage
from flang.lower.lowered import (
    NO_LOCAL,
    Again,
    Assign,
    Branch,
    Constant,
    Each,
    Immediate,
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
    mentioned,
)
from flang.lower.operations import Nature, consumes
from flang.lower.shapes import STRING_SHAPE, is_scalar

# Locals are numbered through the program from 1; this number stands for what is always owned.
ALWAYS_OWNED = 0


@dataclass(slots=True)
class Conditions:
    """If a parameter is owned, so are its `followers`.

    For each local, `keepers` is the parameter that keeps it alive, and `donors` the one that
    could hand it over; either may be ALWAYS_OWNED. `walked` are the parameters in cells that the
    routine's loop replaces.
    """

    firsts: list[int]
    layouts: list[Layout]
    followers: list[list[int]]
    first: int
    walked: list[int]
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


def infer_owned(routines: list[Routine], layouts: list[Layout]) -> list[list[bool]]:
    """By routine and local. It says nothing of those that are no parameter or value of a branch."""
    firsts, total = [], 1
    for routine in routines:
        firsts.append(total)
        total += len(routine.locals)
    conditions = Conditions(firsts, layouts, [[] for _ in range(total)], 0, [], [], [])
    for routine, first in zip(routines, firsts, strict=True):
        others = [ALWAYS_OWNED] * (len(routine.locals) - routine.arity)
        conditions.first = first
        conditions.walked = [first + each for each in walked_cells(layouts, routine)]
        conditions.keepers = [*range(first, first + routine.arity), *others]
        conditions.donors = list(conditions.keepers)
        note_block(conditions, ALWAYS_OWNED, routine.block)
    is_owned = [False] * total
    queue = [ALWAYS_OWNED]
    for parameter in queue:
        if not is_owned[parameter]:
            is_owned[parameter] = True
            queue.extend(conditions.followers[parameter])
    return [
        is_owned[first : first + len(routine.locals)]
        for routine, first in zip(routines, firsts, strict=True)
    ]


def walked_cells(layouts: list[Layout], routine: Routine) -> list[int]:
    return [
        parameter
        for action in (all_actions(routine.block) if routine.repeats else [])
        if isinstance(action, Again)
        for parameter, operand in enumerate(action.operands)
        if layouts[operand.shape].storage is Storage.CELL and mentioned(operand) != [parameter]
    ]


def note_block(conditions: Conditions, taker: int, block: list[Statement]) -> None:
    """`taker` is what the block yields to."""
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
            case Leave(term):
                note_returned(conditions, term)
            case Yield(term):
                note_passed(conditions, taker, term)
            case Branch():
                note_branch(conditions, taker, action)
            case Each():
                note_block(conditions, ALWAYS_OWNED, action.block)
            case Again(operands):
                for parameter, operand in enumerate(operands, conditions.first):
                    note_passed(conditions, parameter, operand)


def note_returned(conditions: Conditions, term: Term) -> None:
    if isinstance(term, Make) and conditions.layouts[term.shape].storage is Storage.STRUCT:
        for operand in term.operands:
            note_returned(conditions, operand)
    elif not (isinstance(term, Use) and conditions.donors[term.local] in conditions.walked):
        note_term(conditions, term)


def note_branch(conditions: Conditions, taker: int, branch: Branch) -> None:
    if branch.target != NO_LOCAL:
        taker = conditions.first + branch.target
        conditions.keepers[branch.target] = conditions.donors[branch.target] = taker
    for way in branch.ways:
        note_block(conditions, taker, way.block)


def note_passed(conditions: Conditions, parameter: int, term: Term) -> None:
    """A parameter can borrow only what outlives the routine."""
    if isinstance(term, Use):
        note_consumed(conditions, parameter, term)
        conditions.followers[conditions.keepers[term.local]].append(parameter)
    elif not isinstance(term, (Constant, Immediate)):
        note_term(conditions, term)
        conditions.followers[ALWAYS_OWNED].append(parameter)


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
    if isinstance(operand, Use) and conditions.layouts[operand.shape].tests:
        donor = conditions.donors[operand.local]
        is_passing = operand.shape == STRING_SHAPE and donor in conditions.walked
        if donor != ALWAYS_OWNED and not is_passing:
            conditions.followers[parameter].append(donor)
