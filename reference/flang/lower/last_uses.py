"""Mark where each local is last used, by walking a routine backwards.

The fields that a routine reads from a record are read where the record is defined. The record
then ends at its last use as a whole, and one field can be updated in place while others wait.
A pure assignment that nothing reads is dropped.
"""

from dataclasses import dataclass, replace

from flang.lower.husks import group_reads, with_husk
from flang.lower.lowered import (
    NO_LOCAL,
    Action,
    Again,
    Assign,
    Branch,
    Each,
    Insist,
    Invoke,
    Leave,
    Operate,
    Perform,
    Register,
    Routine,
    Statement,
    Term,
    Unused,
    Way,
    Yield,
    mentioned,
    without,
)
from flang.lower.operations import RANGES, Nature


@dataclass(slots=True)
class Liveness:
    """`woken` became live in this block. `held` became live in a loop, but belong outside it."""

    locals: list[Register]
    reads: list[list[Assign]]
    is_live: list[bool]
    woken: list[int]
    held: list[int]
    level: int
    backwards: list[Statement]


def mark_last_uses(routine: Routine) -> Routine:
    reads = group_reads(routine)
    liveness = Liveness(reads.locals, reads.by_holder, [False] * len(reads.locals), [], [], 0, [])
    block = mark_block(liveness, routine.block, list(range(routine.arity)))
    return replace(routine, locals=reads.locals, reads=[], block=block)


def mark_block(liveness: Liveness, block: list[Statement], given: list[int]) -> list[Statement]:
    """`given` are the locals that the block starts with."""
    outer, liveness.backwards = liveness.backwards, []
    for statement in reversed(block):
        mark_action(liveness, statement.action)
    for local in reversed(given):
        define(liveness, local)
    marked, liveness.backwards = liveness.backwards[::-1], outer
    return marked


def wake(liveness: Liveness, locals_: list[int]) -> list[int]:
    """Note uses, and give those that are the last."""
    ending = []
    for local in locals_:
        if not liveness.is_live[local]:
            liveness.is_live[local] = True
            if liveness.locals[local].level < liveness.level:
                liveness.held.append(local)
            else:
                liveness.woken.append(local)
                ending.append(local)
    return ending


def keep(liveness: Liveness, action: Action, terms: list[Term]) -> None:
    ending = wake(liveness, [local for term in terms for local in mentioned(term)])
    liveness.backwards.append(Statement(action, ending))


def read_fields(liveness: Liveness, local: int) -> None:
    for read in reversed(liveness.reads[local]):
        mark_action(liveness, read)


def define(liveness: Liveness, local: int) -> None:
    read_fields(liveness, local)
    retire(liveness, local)


def retire(liveness: Liveness, local: int) -> None:
    if not liveness.is_live[local]:
        liveness.backwards.append(Statement(Unused(local), [local]))
    liveness.is_live[local] = False


def can_fail(term: Term) -> bool:
    if isinstance(term, Operate):
        is_sure = term.operation.name in RANGES
        return not is_sure and term.operation.nature in (Nature.EFFECT, Nature.VIEW, Nature.SLICE)
    return isinstance(term, Invoke)


def mark_action(liveness: Liveness, action: Action) -> None:
    match action:
        case Assign(local, term):
            read_fields(liveness, local)
            if liveness.is_live[local] or can_fail(term):
                retire(liveness, local)
                term = with_husk(liveness.reads, term)
                keep(liveness, Assign(local, term), [term])
        case Leave(term) | Yield(term):
            term = with_husk(liveness.reads, term)
            keep(liveness, type(action)(term), [term])
        case Perform(term):
            keep(liveness, action, [term])
        case Branch():
            mark_branch(liveness, action)
        case Each():
            mark_loop(liveness, action)
        case Again(operands):
            keep(liveness, action, operands)
        case Insist(test, _, holes):
            keep(liveness, action, [test, *holes])


def mark_branch(liveness: Liveness, branch: Branch) -> None:
    if branch.target != NO_LOCAL:
        define(liveness, branch.target)
    outer, marked = liveness.woken, []
    for way in branch.ways:
        liveness.woken = []
        block = mark_block(liveness, way.block, [])
        needed = [local for local in liveness.woken if liveness.is_live[local]]
        for local in needed:
            liveness.is_live[local] = False
        marked.append(Way(way.test, needed, block))
    liveness.woken = outer
    ending = wake(liveness, [local for way in marked for local in way.ending + mentioned(way.test)])
    ways = [Way(way.test, without(ending, way.ending), way.block) for way in marked]
    liveness.backwards.append(Statement(replace(branch, ways=ways), ending))


def mark_loop(liveness: Liveness, loop: Each) -> None:
    """Whatever the body reads from outside stays live until the loop ends."""
    define(liveness, loop.target)
    outer, liveness.held = liveness.held, []
    liveness.level += 1
    block = mark_block(liveness, loop.block, [loop.accumulator, loop.element])
    liveness.level -= 1
    held, liveness.held = liveness.held, outer
    for local in held:
        liveness.is_live[local] = False
    ending = wake(liveness, [*held, loop.over])
    liveness.backwards.append(Statement(replace(loop, block=block), ending))
    liveness.is_live[loop.accumulator] = True
