"""Prove the routines, callees first, and give a whole version to those that gain by one.

Nothing says that a `number` parameter is whole. So a small routine that takes a remainder of one,
or loops over it as a position, becomes three: a copy for whole arguments up to a limit, the
general copy, and a test that chooses between them. A caller that knows enough skips the test.
"""

from dataclasses import dataclass, replace

from flang.library.graphs import components
from flang.lower.bounds import EXACT, UNBOUNDED, declared_bounds, narrowed
from flang.lower.builder import World
from flang.lower.contents import all_actions, operands_in, own_terms, term_operands
from flang.lower.knowledge import Knowledge, Summary, WholeVersion
from flang.lower.lowered import (
    NO_LOCAL,
    Action,
    Again,
    Assign,
    Branch,
    Each,
    Invoke,
    Leave,
    Operate,
    Register,
    Routine,
    Statement,
    Term,
    Use,
    parameter_uses,
)
from flang.lower.operations import Nature, Urge, load_whole_rules
from flang.lower.proofs import Proved, prove_routine, suiting_ways
from flang.lower.shapes import INT64_SHAPE, NUMBER_SHAPE
from flang.lower.specialiser import type_shape
from flang.lower.wholes import as_double, convert_operands

MAX_VERSIONED_LOCALS = 60
# A lower limit lets a product stay exact. The highest that loses nothing is taken.
LIMITS = (2.0**48, 2.0**32, 2.0**26)


@dataclass(slots=True)
class WholeCopy:
    version: WholeVersion
    routine: Routine


def prove_routines(world: World, routines: list[Routine]) -> list[Routine]:
    """The copies follow the routines, each whole one before its general one."""
    declared = [declared_bounds(type_shape(each.outcome)) for each in world.functions]
    declared += [UNBOUNDED] * len(world.cycles.members)
    summaries = [Summary(each, []) for each in declared]
    known = Knowledge(load_whole_rules(), world.offered, summaries, [], [])
    proved = list(routines)
    for component in components([routine.callees for routine in routines]):
        for position in component:
            routine, allowed = routines[position], declared[position]
            general = prove_routine(world.shapes, known, [], routine)
            result = narrowed(general.bounds, allowed.grade, allowed.low, allowed.high)
            summaries[position] = Summary(result, [])
            proved[position] = general.routine
            for whole in best_version(
                world, known, position, len(proved), routine, general.routine
            ):
                summaries[position] = Summary(result, [whole.version])
                proved[position] = chooser(routine, whole.version)
                proved += [labelled(whole.routine, "whole"), labelled(general.routine, "general")]
    return proved


def labelled(routine: Routine, label: str) -> Routine:
    return replace(routine, labels=[*routine.labels, label])


def best_version(
    world: World, known: Knowledge, position: int, free: int, routine: Routine, general: Routine
) -> list[WholeCopy]:
    """The whole version that leaves the fewest doubles where integers are better, if any gains."""
    has_numbers = any(each.shape == NUMBER_SHAPE for each in routine.locals[: routine.arity])
    if len(routine.locals) > MAX_VERSIONED_LOCALS or "fits" not in known.offered:
        return []
    slow = slow_operands(known, general) if has_numbers else []
    wholes = feeding_parameters(general, slow)
    best, fewest = [], len(slow)
    for limit in LIMITS if wholes else ():
        version = WholeVersion(
            free, wholes, limit, routine.outcome, known.summaries[position].bounds
        )
        proved = prove_routine(world.shapes, known, [version], routine)
        left = len(slow_operands(known, proved.routine))
        if left < fewest:
            best, fewest = [(version, proved)], left
    result = known.summaries[position].bounds
    if not best and result.grade == EXACT and converts_result(general):
        best = [(WholeVersion(free, [], 0.0, routine.outcome, result), Proved(general, result))]
    return [finish_version(world, known, position, routine, *each) for each in best]


def converts_result(routine: Routine) -> bool:
    """Whether it makes a double of an integer only to return it."""
    return any(
        isinstance(each, Leave) and operands_in(each.term, "to double")
        for each in all_actions(routine.block)
    )


def finish_version(
    world: World,
    known: Knowledge,
    position: int,
    routine: Routine,
    version: WholeVersion,
    proved: Proved,
) -> WholeCopy:
    """A result that turns out to be whole is returned as an integer. A recursion skips the test."""
    if proved.bounds.grade == EXACT:
        version = replace(version, outcome=INT64_SHAPE, bounds=proved.bounds)
    if position in routine.callees:
        known.summaries[position] = replace(known.summaries[position], versions=[version])
        routine = replace(routine, callees=[*routine.callees, version.position])
    elif version.outcome == routine.outcome:
        return WholeCopy(version, proved.routine)
    return WholeCopy(version, prove_routine(world.shapes, known, [version], routine).routine)


def slow_operands(known: Knowledge, routine: Routine) -> list[Term]:
    """Under a fold, only a position that is computed is worth a copy of the routine.

    A routine that calls nothing is taken to be the body of a loop.
    """
    slow, is_hot = [], routine.repeats or not routine.callees
    for action in all_actions(routine.block):
        slow += slow_within(known, is_hot, own_terms(action))
        if isinstance(action, Each):
            terms = [term for each in all_actions(action.block) for term in own_terms(each)]
            slow += [each for each in slow_within(known, True, terms) if isinstance(each, Operate)]
    return slow


def slow_within(known: Knowledge, is_loop: bool, terms: list[Term]) -> list[Term]:
    slow = []
    for term in terms:
        if operands := term_operands(term):
            slow += [operands[at] for at in urgent_positions(known, is_loop, term)]
            slow += slow_within(known, is_loop, operands)
    return slow


def urgent_positions(known: Knowledge, is_loop: bool, term: Term) -> list[int]:
    if isinstance(term, Invoke) and is_loop and term.callee < len(known.summaries):
        return [at for each in known.summaries[term.callee].versions for at in each.wholes]
    rule = known.rules.get(term.operation.name) if isinstance(term, Operate) else None
    if rule and (rule.urge is Urge.ALWAYS or (is_loop and rule.urge is Urge.IN_LOOPS)):
        return rule.wholes
    return []


def feeding_parameters(routine: Routine, slow: list[Term]) -> list[int]:
    """The number parameters that arithmetic leads from to these terms, round the loop too."""
    is_feeding = [False] * len(routine.locals)
    for term in slow:
        mark_feeding(is_feeding, term)
    backwards = all_actions(routine.block)[::-1] if slow else []
    for action in backwards + backwards:
        if isinstance(action, Assign) and is_feeding[action.local]:
            mark_feeding(is_feeding, action.term)
        elif isinstance(action, Again):
            for parameter, operand in enumerate(action.operands):
                if is_feeding[parameter]:
                    mark_feeding(is_feeding, operand)
    return [at for at in range(routine.arity) if is_feeding[at]]


def mark_feeding(is_feeding: list[bool], term: Term) -> None:
    if term.shape != NUMBER_SHAPE:
        return
    if isinstance(term, Use):
        is_feeding[term.local] = True
    elif isinstance(term, Operate) and term.operation.nature is Nature.PURE:
        for operand in term.operands:
            mark_feeding(is_feeding, operand)


def chooser(routine: Routine, version: WholeVersion) -> Routine:
    parameters = routine.locals[: routine.arity]
    arguments = parameter_uses(routine)
    whole = Invoke(
        version.outcome, version.position, False, convert_operands(arguments, version.wholes)
    )
    taken: list[Action] = [Leave(whole)]
    if version.outcome == INT64_SHAPE:
        taken = [Assign(routine.arity, whole), Leave(as_double(Use(INT64_SHAPE, routine.arity)))]
    if version.wholes:
        ways = suiting_ways(version, routine.outcome, arguments, version.wholes, taken)
        taken = [Branch(1, NO_LOCAL, True, ways)]
    return replace(
        routine,
        locals=[*parameters, Register("", INT64_SHAPE, 0)],
        constants=[],
        reads=[],
        block=[Statement(each, []) for each in taken],
        repeats=False,
        stays_apart=False,
        guards_stack=False,
    )
