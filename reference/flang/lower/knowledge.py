"""Work out the bounds of a term, and what a test says of the numbers and lengths in it.

A local is assigned once, so what its definition says holds wherever it is seen. What a test says
holds only under that test, and is a short list of facts that is handed down.
"""

import math
from dataclasses import dataclass

from flang.check.ranges import MAX_WHOLE
from flang.lower.bounds import (
    ANY,
    ANY_LENGTH,
    EXACT,
    MAX_LENGTH,
    ORDERED,
    UNBOUNDED,
    WHOLE,
    Bounds,
    based_on,
    between,
    declared_bounds,
    difference_bounds,
    exactly,
    floor_bounds,
    is_plain_division,
    moved,
    narrowed,
    product_bounds,
    ratio_bounds,
    remainder_bounds,
    sum_bounds,
    widest,
)
from flang.lower.contents import operands_in
from flang.lower.lowered import NO_LOCAL, Constant, Immediate, Invoke, Operate, Term, Use
from flang.lower.operations import WholeRule
from flang.lower.shapes import NATURAL_SHAPE, NUMBER_SHAPE, WEIGHT_SHAPE, WHOLE_SHAPE

MAX_FACTS = 24  # Older ones are forgotten, so that each question takes bounded time.
MAX_KNOWN_ITEMS = 64
ARITHMETIC = {
    "add": sum_bounds,
    "sub": difference_bounds,
    "mul": product_bounds,
    "mod": remainder_bounds,
    "div": ratio_bounds,
}
RANGE_TESTS = {"in nat": NATURAL_SHAPE, "in integer": WHOLE_SHAPE, "in weight": WEIGHT_SHAPE}
ONE = exactly(1.0)


@dataclass(slots=True)
class Within:
    base: int
    grade: int
    low: float
    high: float


@dataclass(slots=True)
class Below:
    """`lesser` plus `gap` is at most `greater`, unless one of them is NaN."""

    lesser: int
    greater: int
    gap: float


@dataclass(slots=True)
class Divides:
    """The dividend and the divisor of a remainder that is zero."""

    operands: list[Term]


Lesson = Within | Below | Divides


@dataclass(slots=True)
class Note:
    """What a local's definition says. `formula` is that definition, if it is worth a look."""

    bounds: Bounds
    formula: list[Term]
    if_true: list[Lesson]
    if_false: list[Lesson]
    is_int64: bool


@dataclass(slots=True)
class WholeVersion:
    """A routine's copy that takes the parameters `wholes` as integers from 0 to `limit`."""

    position: int
    wholes: list[int]
    limit: float
    outcome: int
    bounds: Bounds


@dataclass(slots=True)
class Summary:
    """Of a routine's result. The base of its bounds, if any, is a parameter."""

    bounds: Bounds
    versions: list[WholeVersion]


@dataclass(slots=True)
class Knowledge:
    """`offered` names the optional operations that the target can print."""

    rules: dict[str, WholeRule]
    offered: set[str]
    summaries: list[Summary]
    constants: list[Term]
    notes: list[Note]


def with_lessons(facts: list[Lesson], lessons: list[Lesson]) -> list[Lesson]:
    return (facts + lessons)[-MAX_FACTS:] if lessons else facts


def bounds_of(known: Knowledge, facts: list[Lesson], term: Term) -> Bounds:
    """Of a number, or of the length of a list or a string."""
    match term:
        case Use():
            bounds = local_bounds(known, facts, term)
        case Immediate(value=str() as text):
            return exactly(float(len(text)))
        case Immediate(value=float() as value):
            return exactly(value)
        case Operate():
            bounds = operation_bounds(known, facts, term)
        case Invoke():
            bounds = result_bounds(known, facts, term)
        case Constant():
            return bounds_of(known, facts, known.constants[term.position])
        case _:
            bounds = UNBOUNDED
    return ANY_LENGTH if bounds.grade == ANY and term.shape != NUMBER_SHAPE else bounds


def local_bounds(known: Knowledge, facts: list[Lesson], use: Use) -> Bounds:
    bounds = known.notes[use.local].bounds
    if bounds.base == NO_LOCAL:
        is_length = bounds.grade == ANY and use.shape != NUMBER_SHAPE
        bounds = based_on(ANY_LENGTH if is_length else bounds, use.local, 0.0)
    for fact in facts:
        if isinstance(fact, Within) and fact.base == bounds.base:
            offset = bounds.offset
            bounds = narrowed(bounds, fact.grade, fact.low + offset, fact.high + offset)
    return bounds


def operation_bounds(known: Knowledge, facts: list[Lesson], term: Operate) -> Bounds:
    name, operands = term.operation.name, term.operands
    if division := whole_division(known, facts, term):
        dividend, divisor = (bounds_of(known, facts, each) for each in division)
        return floor_bounds(ratio_bounds(dividend, divisor), dividend.grade)
    if name in ARITHMETIC:
        return ARITHMETIC[name](*(bounds_of(known, facts, each) for each in operands))
    match name:
        case "length" | "Lists.Replace item" | "Lists.Positions":
            return bounds_of(known, facts, operands[0])
        case "list append" | "list prepend":
            return sum_bounds(bounds_of(known, facts, operands[1]), ONE)
        case "list rest" | "list tail" | "text rest":
            shorter = difference_bounds(bounds_of(known, facts, operands[0]), ONE)
            return narrowed(shorter, EXACT, 0.0, MAX_LENGTH)
        case "count on":
            return counted_on(*(bounds_of(known, facts, each) for each in operands))
        case "list item" | "list head" | "list front":
            return item_bounds(known, facts, operands[-1])
        case "list of":
            return exactly(float(len(operands)))
        case "char" | "text front" | "charFromCode":
            return ONE
        case "split":
            return between(EXACT, 1.0, MAX_LENGTH)
        case "Numbers.Floor":
            return floor_bounds(bounds_of(known, facts, operands[0]), WHOLE)
        case "choose":
            taken = bounds_of(known, assume(known, facts, operands[0], True), operands[1])
            otherwise = bounds_of(known, assume(known, facts, operands[0], False), operands[2])
            return widest([taken, otherwise])
    rule = known.rules.get(name)
    return between(EXACT, *rule.ends) if rule and rule.ends else UNBOUNDED


def counted_on(first: Bounds, steps: Bounds) -> Bounds:
    """Adding 1 so many times is one addition only while the numbers are exact."""
    reached = sum_bounds(first, steps)
    return reached if first.grade == reached.grade == EXACT else UNBOUNDED


def item_bounds(known: Knowledge, facts: list[Lesson], items: Term) -> Bounds:
    """Of any item of a short constant list, or of one that counts up."""
    items = formula_of(known, items)
    if isinstance(items, Constant):
        listed = operands_of(known, known.constants[items.position], "list of")
        is_known = 0 < len(listed) <= MAX_KNOWN_ITEMS and listed[0].shape == NUMBER_SHAPE
        return widest([bounds_of(known, facts, each) for each in listed if is_known])
    ends = operands_of(known, items, "Lists.Numbers from")
    return counted_on(bounds_of(known, facts, ends[0]), ANY_LENGTH) if ends else UNBOUNDED


def result_bounds(known: Knowledge, facts: list[Lesson], call: Invoke) -> Bounds:
    versions = fitting_versions(known, facts, call)
    result = versions[0].bounds if versions else known.summaries[call.callee].bounds
    if result.base == NO_LOCAL:
        return result
    argument = bounds_of(known, facts, call.operands[result.base])
    low, high = argument.low + result.offset, argument.high + result.offset
    bounds = narrowed(based_on(result, NO_LOCAL, 0.0), min(argument.grade, WHOLE), low, high)
    return moved(bounds, argument, result.offset)


def fitting_versions(known: Knowledge, facts: list[Lesson], call: Invoke) -> list[WholeVersion]:
    """The callee's whole version, if the arguments are sure to suit it."""
    return [
        version
        for version in known.summaries[call.callee].versions
        if all(suits(version, bounds_of(known, facts, call.operands[x])) for x in version.wholes)
    ]


def suits(version: WholeVersion, bounds: Bounds) -> bool:
    return bounds.grade == EXACT and bounds.low >= 0 and bounds.high <= version.limit


def formula_of(known: Knowledge, term: Term) -> Term:
    """The term, or the noted definition of the local that it is."""
    formula = known.notes[term.local].formula if isinstance(term, Use) else []
    return formula[0] if formula else term


def operands_of(known: Knowledge, term: Term, name: str) -> list[Term]:
    """The operands, if the term is this operation or a local that is noted to hold it."""
    return operands_in(formula_of(known, term), name)


def whole_division(known: Knowledge, facts: list[Lesson], term: Operate) -> list[Term]:
    """The dividend and the divisor, if the term is what dividing them as integers gives."""
    division = []
    if term.operation.name == "Numbers.Floor":
        division = operands_of(known, term.operands[0], "div")
    elif term.operation.name == "div":
        division = even_division(known, facts, term.operands)
    if not division:
        return []
    dividend, divisor = (bounds_of(known, facts, each) for each in division)
    # Beyond this, a ratio just under a whole number may round up to it.
    is_safe = dividend.high + divisor.high <= MAX_WHOLE
    return division if is_safe and is_plain_division(dividend, divisor) else []


def even_division(known: Knowledge, facts: list[Lesson], operands: list[Term]) -> list[Term]:
    """A ratio leaves no remainder if a test said so, or if the remainder was taken off first."""
    dividend, divisor = operands
    parts = operands_of(known, dividend, "sub")
    if isinstance(divisor, Operate):
        return []
    if isinstance(dividend, Use) and Divides(operands) in facts:
        return operands
    if not parts or not isinstance(parts[0], Use):
        return []
    division = operands_of(known, parts[1], "mod")
    return division if division == [parts[0], divisor] else []


def assume(known: Knowledge, facts: list[Lesson], test: Term, outcome: bool) -> list[Lesson]:
    return with_lessons(facts, lessons_of(known, facts, test, outcome))


def lessons_of(known: Knowledge, facts: list[Lesson], test: Term, outcome: bool) -> list[Lesson]:
    if isinstance(test, Use):
        return known.notes[test.local].if_true if outcome else known.notes[test.local].if_false
    if not isinstance(test, Operate):
        return []
    name, operands = test.operation.name, test.operands
    match name:
        case "not":
            return lessons_of(known, facts, operands[0], not outcome)
        case "and" | "or" if outcome == (name == "and"):
            first = lessons_of(known, facts, operands[0], outcome)
            second = lessons_of(known, with_lessons(facts, first), operands[1], outcome)
            return with_lessons(first, second)
        case "lt" | "lte" | "gt" | "gte":
            lesser, greater, is_strict = ordering(known, facts, test, outcome)
            return order_lessons(lesser, greater, is_strict, ORDERED if outcome else ANY)
        case "equal" if operands[0].shape == NUMBER_SHAPE:
            return equality_lessons(known, facts, operands, outcome)
        case "empty":
            size = bounds_of(known, facts, operands[0])
            return within(size, ANY, 0.0, 0.0) if outcome else within(size, ANY, 1.0, math.inf)
    if outcome and name in RANGE_TESTS:
        allowed, tested = declared_bounds(RANGE_TESTS[name]), bounds_of(known, facts, operands[0])
        return within(tested, allowed.grade, allowed.low, allowed.high)
    return []


def ordering(
    known: Knowledge, facts: list[Lesson], test: Operate, outcome: bool
) -> tuple[Bounds, Bounds, bool]:
    """The lesser side of a comparison, the greater, and whether they must differ; NaN aside."""
    name = test.operation.name
    left, right = (bounds_of(known, facts, each) for each in test.operands)
    is_strict = outcome == (name in ("lt", "gt"))
    is_rising = outcome == (name in ("lt", "lte"))
    return (left, right, is_strict) if is_rising else (right, left, is_strict)


def within(bounds: Bounds, grade: int, low: float, high: float) -> list[Lesson]:
    is_known = grade <= bounds.grade and low <= bounds.low and bounds.high <= high
    if bounds.base == NO_LOCAL or is_known:
        return []
    return [Within(bounds.base, grade, low - bounds.offset, high - bounds.offset)]


def order_lessons(lesser: Bounds, greater: Bounds, is_strict: bool, grade: int) -> list[Lesson]:
    """`grade` is ANY if NaN on either side would have had the same outcome."""
    gap = 1.0 if is_strict and min(lesser.grade, greater.grade) >= WHOLE else 0.0
    lessons = []
    if max(grade, greater.grade) >= ORDERED:
        lessons += within(lesser, grade, -math.inf, greater.high - gap)
    if max(grade, lesser.grade) >= ORDERED:
        lessons += within(greater, grade, lesser.low + gap, math.inf)
    if NO_LOCAL not in (lesser.base, greater.base):
        lessons.append(Below(lesser.base, greater.base, lesser.offset + gap - greater.offset))
    return lessons


def equality_lessons(
    known: Knowledge, facts: list[Lesson], operands: list[Term], outcome: bool
) -> list[Lesson]:
    left, right = (bounds_of(known, facts, each) for each in operands)
    settled = right if outcome else without_end(left, right)
    if outcome:
        lessons = order_lessons(left, right, False, ANY) + order_lessons(right, left, False, ANY)
    else:
        lessons = within(left, ANY, settled.low, settled.high)
    division = operands_of(known, operands[0], "mod")
    is_zero = settled.grade >= WHOLE and settled.low == settled.high == 0
    return [*lessons, Divides(division)] if division and is_zero else lessons


def without_end(bounds: Bounds, other: Bounds) -> Bounds:
    """A whole number that differs from one end of its interval lies within the rest."""
    low, high = bounds.low, bounds.high
    if min(bounds.grade, other.grade) < EXACT:
        return bounds
    if other.low == other.high == low:
        return narrowed(bounds, ANY, low + 1, high)
    return narrowed(bounds, ANY, low, high - 1) if other.low == other.high == high else bounds
