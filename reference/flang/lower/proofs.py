"""Walk a routine forwards, gathering facts: drop the checks that they prove, and use integers."""

from dataclasses import dataclass, replace

from flang.lower.bounds import (
    EXACT,
    MAX_LENGTH,
    UNBOUNDED,
    Bounds,
    based_on,
    between,
    declared_bounds,
    widest,
)
from flang.lower.builder import has_effect, text_term, truth
from flang.lower.contents import all_actions
from flang.lower.doubts import (
    Condition,
    assume_all,
    first_doubt,
    insisted_conditions,
    operation_conditions,
    position_conditions,
)
from flang.lower.knowledge import (
    Knowledge,
    Lesson,
    Note,
    WholeVersion,
    assume,
    bounds_of,
    item_bounds,
    lessons_of,
    operands_of,
    suits,
)
from flang.lower.lowered import (
    NO_LOCAL,
    Action,
    Again,
    Assign,
    Branch,
    Constant,
    Each,
    Immediate,
    Insist,
    Invoke,
    Leave,
    Operate,
    Part,
    Perform,
    Register,
    Routine,
    Statement,
    Term,
    Use,
    Way,
    Yield,
    number_term,
    pure_term,
    remark,
)
from flang.lower.shapes import BOOLEAN_SHAPE, INT64_SHAPE, NUMBER_SHAPE, Shape, Sort, is_ranged
from flang.lower.wholes import (
    as_double,
    as_int64,
    convert_operands,
    plain_terms,
    proved_operation,
    whole_term,
)

MAX_RETRIED_LOCALS = 200  # So that a routine with many loops takes linear time.
BLANK = Note(UNBOUNDED, [], [], [], False)


@dataclass(slots=True)
class Prover:
    """`versions` holds the one being written, if any; the general copy is the routine after it.

    `place` is the operands of the last remark in this block. `yields` belongs to the nearest
    branch or loop that takes a value, and so does whether it takes an integer.
    """

    shapes: list[Shape]
    versions: list[WholeVersion]
    outcome: int
    known: Knowledge
    locals: list[Register]
    facts: list[Lesson]
    block: list[Statement]
    place: list[Term]
    yields: list[Bounds]
    yields_whole: bool
    results: list[Bounds]
    level: int
    labels: int
    falls_back: bool


@dataclass(slots=True)
class Proved:
    routine: Routine
    bounds: Bounds


def prove_routine(
    shapes: list[Shape], known: Knowledge, versions: list[WholeVersion], routine: Routine
) -> Proved:
    known = replace(known, constants=routine.constants, notes=[BLANK] * len(routine.locals))
    outcome = versions[0].outcome if versions else routine.outcome
    locals_ = list(routine.locals)
    prover = Prover(
        shapes, versions, outcome, known, locals_, [], [], [], [], False, [], 0, 0, False
    )
    for version in versions:
        for local in version.wholes:
            note_local(prover, local, Note(between(EXACT, 0.0, version.limit), [], [], [], True))
    for read in routine.reads:
        note_local(prover, read.local, note_of(prover, read.term, False))
    block = prove_block(prover, [], routine.block)
    result = UNBOUNDED if prover.falls_back else widest(prover.results)
    if routine.repeats or result.base >= routine.arity:
        result = based_on(result, NO_LOCAL, 0.0)
    stays_apart = routine.stays_apart or prover.falls_back
    proved = replace(
        routine, outcome=outcome, locals=prover.locals, block=block, stays_apart=stays_apart
    )
    return Proved(proved, result)


def note_local(prover: Prover, local: int, note: Note) -> None:
    prover.known.notes[local] = note
    if note.is_int64:
        prover.locals[local] = replace(prover.locals[local], shape=INT64_SHAPE)


def note_of(prover: Prover, term: Term, is_int64: bool) -> Note:
    known, facts = prover.known, prover.facts
    if term.shape == BOOLEAN_SHAPE:
        lessons = [lessons_of(known, facts, term, outcome) for outcome in (True, False)]
        return Note(UNBOUNDED, [], lessons[0], lessons[1], False)
    if isinstance(term, Part):
        # A captured argument is tested only when its function is called.
        holder = prover.shapes[prover.locals[term.local].shape]
        declared = holder.cases[term.case].places[term.position].shape
        if holder.sort is Sort.FUNCTION or not is_ranged(declared):
            return BLANK
        return replace(BLANK, bounds=declared_bounds(declared))
    if prover.shapes[term.shape].sort not in (Sort.NUMBER, Sort.STRING, Sort.LIST):
        return BLANK
    return Note(bounds_of(known, facts, term), [term] if is_formula(term) else [], [], [], is_int64)


def is_formula(term: Term) -> bool:
    """Whether a definition is one that others look into. It must be cheap to evaluate again."""
    if not isinstance(term, Operate):
        return isinstance(term, Constant)
    if term.operation.name in ("div", "mod", "sub", "Lists.Numbers from"):
        return all(is_arithmetic(each) for each in term.operands)
    if term.operation.name == "Numbers.Floor":
        return isinstance(term.operands[0], Use)
    return term.operation.name == "Lists.Positions"


def is_arithmetic(term: Term) -> bool:
    if not isinstance(term, Operate):
        return isinstance(term, (Use, Immediate))
    is_plain = term.operation.name in ("add", "sub", "mul", "mod")
    return is_plain and all(is_arithmetic(each) for each in term.operands)


def put_action(prover: Prover, action: Action) -> None:
    prover.block.append(Statement(action, []))


def prove_block(prover: Prover, facts: list[Lesson], block: list[Statement]) -> list[Statement]:
    outer_facts, outer, outer_place = prover.facts, prover.block, prover.place
    prover.facts, prover.block, prover.place = facts, [], []
    for statement in block:
        prove_action(prover, statement.action)
    proved = prover.block
    prover.facts, prover.block, prover.place = outer_facts, outer, outer_place
    return proved


def prove_action(prover: Prover, action: Action) -> None:
    match action:
        case Assign(local, term):
            proved = prove_term(prover, term)
            if prover.locals[local].level > prover.level:
                proved = converted(prover, proved, term.shape)  # The start of an accumulator.
            else:
                note_local(prover, local, note_of(prover, term, proved.shape == INT64_SHAPE))
            put_action(prover, Assign(local, proved))
        case Leave(term):
            proved = converted(prover, prove_term(prover, term), prover.outcome)
            prover.results.append(number_bounds(prover, term))
            put_action(prover, Leave(proved))
        case Yield(term):
            shape = INT64_SHAPE if prover.yields_whole else term.shape
            proved = converted(prover, prove_term(prover, term), shape)
            prover.yields.append(number_bounds(prover, term))
            put_action(prover, Yield(proved))
        case Branch():
            prove_branch(prover, action)
        case Each():
            prove_loop(prover, action)
        case Perform(Operate(operation=operation, operands=place)) if operation.name == "remark":
            prover.place = place
        case Perform(term):
            put_action(prover, Perform(prove_term(prover, term)))
        case Insist(test, key, holes):
            test, *holes = plain_terms(prover.known, prover.facts, [test, *holes])
            if not settle_check(prover, key, insisted_conditions(action)):
                put_action(prover, Insist(test, key, holes))
        case Again(operands):
            prove_again(prover, operands)
        case _:
            put_action(prover, action)


def number_bounds(prover: Prover, term: Term) -> Bounds:
    is_number = term.shape == NUMBER_SHAPE
    return bounds_of(prover.known, prover.facts, term) if is_number else UNBOUNDED


def temporary(prover: Prover, term: Term) -> Term:
    prover.locals.append(Register("", term.shape, prover.level))
    put_action(prover, Assign(len(prover.locals) - 1, term))
    return Use(term.shape, len(prover.locals) - 1)


def converted(prover: Prover, term: Term, shape: int) -> Term:
    if term.shape == shape:
        return term
    operand = temporary(prover, term) if has_effect(term) else term
    return as_int64(operand) if shape == INT64_SHAPE else as_double(operand)


def settle_check(prover: Prover, check: str, conditions: list[Condition]) -> bool:
    """Whether a check is needless. Past one that stays, its conditions are facts."""
    doubt = first_doubt(prover.known, prover.facts, conditions)
    if doubt:
        prover.facts = assume_all(prover.known, prover.facts, conditions)
        if prover.place:
            put_action(prover, Perform(remark([*prover.place, text_term(check), text_term(doubt)])))
    return not doubt


def prove_term(prover: Prover, term: Term) -> Term:
    known, facts = prover.known, prover.facts
    if isinstance(term, Operate):
        conditions = operation_conditions(term)
        if conditions and settle_check(prover, term.operation.name, conditions):
            return proved_operation(known, facts, term)
    return whole_term(known, facts, term)


def put_branch(prover: Prover, target: int, is_final: bool, ways: list[Way]) -> None:
    prover.labels += 1
    put_action(prover, Branch(prover.labels, target, is_final, ways))


def prove_branch(prover: Prover, branch: Branch) -> None:
    known, facts, outer = prover.known, prover.facts, (prover.yields, prover.yields_whole)
    if branch.target != NO_LOCAL:
        prover.yields, prover.yields_whole = [], False
    ways = []
    for way in branch.ways:
        block = prove_block(prover, assume(known, facts, way.test, True), way.block)
        ways.append(Way(whole_term(known, facts, way.test), [], block))
        facts = assume(known, facts, way.test, False)
    if branch.target != NO_LOCAL:
        note_local(prover, branch.target, replace(BLANK, bounds=widest(prover.yields)))
        prover.yields, prover.yields_whole = outer
    put_branch(prover, branch.target, branch.is_final, ways)


def prove_loop(prover: Prover, loop: Each) -> None:
    known, facts = prover.known, prover.facts
    over = Use(prover.locals[loop.over].shape, loop.over)
    is_count = over.shape in (NUMBER_SHAPE, INT64_SHAPE)
    if is_count:
        over = Use(NUMBER_SHAPE, loop.over)
    bounds = between(EXACT, 1.0, MAX_LENGTH) if is_count else item_bounds(known, facts, over)
    note_local(prover, loop.element, Note(bounds, [], [], [], is_count))
    if is_count or operands_of(known, over, "Lists.Positions"):
        position = Use(NUMBER_SHAPE, loop.element)
        facts = assume_all(known, facts, position_conditions(position, over))
    if not prove_whole_loop(prover, facts, loop):
        put_action(prover, prove_turn(prover, facts, loop, False)[0])


def prove_turn(
    prover: Prover, facts: list[Lesson], loop: Each, is_whole: bool
) -> tuple[Each, list[Bounds]]:
    """The loop, and what it yields."""
    outer = prover.yields, prover.yields_whole
    prover.yields, prover.yields_whole, prover.level = [], is_whole, prover.level + 1
    block, yields = prove_block(prover, facts, loop.block), prover.yields
    (prover.yields, prover.yields_whole), prover.level = outer, prover.level - 1
    return replace(loop, block=block), yields


def prove_whole_loop(prover: Prover, facts: list[Lesson], loop: Each) -> bool:
    """Suppose that the accumulator stays a small whole number, and keep the proof if it does."""
    start = prover.block[-1].action
    assert isinstance(start, Assign)
    is_tried = "fits" in prover.known.offered and len(prover.locals) <= MAX_RETRIED_LOCALS
    if not (is_tried and is_small_whole(number_bounds(prover, start.term))):
        return False
    if any(isinstance(each, Each) for each in all_actions(loop.block)):
        return False
    locals_, labels = list(prover.locals), prover.labels
    note = Note(between(EXACT, 0.0, 2 * MAX_LENGTH), [], [], [], True)
    note_local(prover, loop.accumulator, note)
    proved, yields = prove_turn(prover, facts, loop, True)
    if not all(is_small_whole(each) or counts_up(each, loop.accumulator) for each in yields):
        prover.locals, prover.labels, prover.known.notes[loop.accumulator] = locals_, labels, BLANK
        return False
    prover.block.pop()
    put_action(prover, Assign(loop.accumulator, as_int64(start.term)))
    put_action(prover, proved)
    note_local(prover, loop.target, note)
    return True


def is_small_whole(bounds: Bounds) -> bool:
    return bounds.grade == EXACT and bounds.low >= 0 and bounds.high <= MAX_LENGTH


def counts_up(bounds: Bounds, accumulator: int) -> bool:
    """By at most 1, which no loop has turns enough to take past twice the longest list."""
    return bounds.grade == EXACT and bounds.base == accumulator and 0 <= bounds.offset <= 1


def prove_again(prover: Prover, operands: list[Term]) -> None:
    """A whole version goes on in the general one as soon as an argument does not suit it."""
    known, facts = prover.known, prover.facts
    if not prover.versions:
        put_action(prover, Again(plain_terms(known, facts, operands)))
        return
    version = prover.versions[0]
    unsure = [
        at for at in version.wholes if not suits(version, number_bounds(prover, operands[at]))
    ]
    arguments = [whole_term(known, facts, each) for each in operands]
    for position in unsure:
        if not isinstance(arguments[position], Use):
            arguments[position] = temporary(prover, arguments[position])
    again = Again(convert_operands(arguments, version.wholes))
    if not unsure:
        put_action(prover, again)
        return
    prover.falls_back = True
    ways = suiting_ways(version, prover.outcome, arguments, unsure, [again])
    put_branch(prover, NO_LOCAL, True, ways)


def suiting_ways(
    version: WholeVersion,
    outcome: int,
    arguments: list[Term],
    unsure: list[int],
    taken: list[Action],
) -> list[Way]:
    """Go on with `taken` if the `unsure` arguments suit the version, else in the general copy."""
    limit = as_int64(number_term(version.limit))
    test, *others = [
        pure_term(BOOLEAN_SHAPE, "whole fits" if x.shape == INT64_SHAPE else "fits", [x, limit])
        for x in (arguments[position] for position in unsure)
    ]
    for later in others:
        test = pure_term(BOOLEAN_SHAPE, "and", [test, later])
    general = Invoke(outcome, version.position + 1, False, convert_operands(arguments, []))
    return [
        Way(test, [], [Statement(each, []) for each in taken]),
        Way(truth(True), [], [Statement(Leave(general), [])]),
    ]
