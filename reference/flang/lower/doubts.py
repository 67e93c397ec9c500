"""Say why a run-time check may fail, or that it cannot.

A check is a list of conditions. The first that the facts do not prove is its doubt, and after the
check all of them are facts.
"""

from dataclasses import dataclass

from flang.lower.bounds import ORDERED, WHOLE, Bounds, declared_bounds
from flang.lower.knowledge import RANGE_TESTS, Below, Knowledge, Lesson, assume, bounds_of, ordering
from flang.lower.lowered import NO_LOCAL, Immediate, Insist, Operate, Term, number_term, pure_term
from flang.lower.shapes import BOOLEAN_SHAPE, NUMBER_SHAPE

LAST_PLAIN_CODE = 55295.0  # The surrogates come next.
UNPROVABLE = Immediate(BOOLEAN_SHAPE, False)  # A test that is never certain and teaches nothing.


@dataclass(slots=True)
class Condition:
    """`doubt` ends the key of the message that says how the test might fail."""

    doubt: str
    test: Term


def condition(doubt: str, name: str, operands: list[Term]) -> Condition:
    return Condition(doubt, pure_term(BOOLEAN_SHAPE, name, operands))


def natural_conditions(value: Term) -> list[Condition]:
    return [
        condition("fraction", "in integer", [value]),
        condition("negative", "in weight", [value]),
    ]


def position_conditions(position: Term, holder: Term) -> list[Condition]:
    """Where a number is compared, a list or a string stands for its length."""
    return [
        condition("fraction", "in integer", [position]),
        condition("low", "gte", [position, number_term(1.0)]),
        condition("high", "lte", [position, holder]),
    ]


def operation_conditions(term: Operate) -> list[Condition]:
    operands = term.operands
    match term.operation.name:
        case "list item" | "char":
            return position_conditions(operands[0], operands[1])
        case "list head" | "list tail" | "charCode" | "split":
            return [condition("empty", "gte", [operands[-1], number_term(1.0)])]
        case "substring":
            text, first, last = operands
            past = pure_term(NUMBER_SHAPE, "add", [last, number_term(1.0)])
            return [
                condition("fraction", "in integer", [first]),
                condition("fraction", "in integer", [last]),
                condition("low", "gte", [first, number_term(1.0)]),
                condition("high", "lte", [last, text]),
                condition("crossed", "lte", [first, past]),
            ]
        case "charFromCode":
            is_low = pure_term(BOOLEAN_SHAPE, "lte", [operands[0], number_term(LAST_PLAIN_CODE)])
            is_code = condition("code", "or", [is_low, UNPROVABLE])
            return [*natural_conditions(operands[0]), is_code]
        case "toNumber" | "data text":
            return [Condition("content", UNPROVABLE)]
        case "count step" | "check depth":
            return [Condition("recursive", UNPROVABLE)]
        case _:
            return []


def insisted_conditions(check: Insist) -> list[Condition]:
    test = check.test
    if check.key == "range-parameter":
        return [Condition("caller", test)]
    if not isinstance(test, Operate):
        return [Condition("open", test)]
    match test.operation.name:
        case "in nat":
            return natural_conditions(test.operands[0])
        case "in integer" | "is whole":
            return [Condition("fraction", test)]
        case "in weight":
            return [Condition("negative", test)]
        case _:
            return [Condition("measure" if check.key.startswith("guard") else "open", test)]


def first_doubt(known: Knowledge, facts: list[Lesson], conditions: list[Condition]) -> str:
    for each in conditions:
        if not is_certain(known, facts, each.test, True):
            return each.doubt
    return ""


def assume_all(known: Knowledge, facts: list[Lesson], conditions: list[Condition]) -> list[Lesson]:
    for each in conditions:
        facts = assume(known, facts, each.test, True)
    return facts


def is_certain(known: Knowledge, facts: list[Lesson], test: Term, outcome: bool) -> bool:
    if not isinstance(test, Operate):
        return isinstance(test, Immediate) and test.value == outcome
    name, operands = test.operation.name, test.operands
    match name:
        case "not":
            return is_certain(known, facts, operands[0], not outcome)
        case "and" | "or":
            first = is_certain(known, facts, operands[0], outcome)
            under = assume(known, facts, operands[0], name == "and")
            second = is_certain(known, under, operands[1], outcome)
            return (first and second) if outcome == (name == "and") else (first or second)
        case "lt" | "lte" | "gt" | "gte":
            return is_in_order(facts, *ordering(known, facts, test, outcome))
        case "empty":
            size = bounds_of(known, facts, operands[0])
            return size.high == 0 if outcome else size.low >= 1
        case "is whole":
            return outcome and bounds_of(known, facts, operands[0]).grade >= WHOLE
    if not outcome or name not in RANGE_TESTS:
        return False
    allowed, tested = declared_bounds(RANGE_TESTS[name]), bounds_of(known, facts, operands[0])
    return tested.grade >= allowed.grade and tested.low >= allowed.low


def is_in_order(facts: list[Lesson], lesser: Bounds, greater: Bounds, is_strict: bool) -> bool:
    if min(lesser.grade, greater.grade) < ORDERED:
        return False
    if lesser.high < greater.low or (lesser.high == greater.low and not is_strict):
        return True
    gap = lesser.offset + is_strict - greater.offset
    return lesser.base != NO_LOCAL and is_below(facts, lesser.base, greater.base, gap)


def is_below(facts: list[Lesson], lesser: int, greater: int, gap: float) -> bool:
    if lesser == greater:
        return gap <= 0
    return any(
        isinstance(fact, Below)
        and fact.lesser == lesser
        and fact.greater == greater
        and gap <= fact.gap
        for fact in facts
    )
