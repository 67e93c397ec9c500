"""Rewrite a term so that whole numbers are computed as integers.

An operation takes its whole form only where bounds show that it gives the very same number, so
nothing is tested at run time. Whatever is stored or handed to ordinary code is a double again.
"""

from flang.lower.bounds import EXACT, WHOLE
from flang.lower.knowledge import (
    Knowledge,
    Lesson,
    assume,
    bounds_of,
    fitting_versions,
    operands_of,
    whole_division,
)
from flang.lower.lowered import Immediate, Invoke, Make, Operate, Term, Use, pure_term, without
from flang.lower.operations import Nature, Operation, Urge, WholeRule
from flang.lower.shapes import INT64_SHAPE, NUMBER_SHAPE

UNCHECKED = {"list head": "list front", "list tail": "list rest"}
UNFAILING = {Nature.VIEW: Nature.PART, Nature.SLICE: Nature.REST, Nature.EFFECT: Nature.PURE}


def as_int64(term: Term) -> Term:
    if term.shape != NUMBER_SHAPE:
        return term
    if isinstance(term, Immediate):
        return Immediate(INT64_SHAPE, term.value)
    return pure_term(INT64_SHAPE, "to whole", [term])


def as_double(term: Term) -> Term:
    if term.shape != INT64_SHAPE:
        return term
    if isinstance(term, Operate) and term.operation.name == "whole length":
        return pure_term(NUMBER_SHAPE, "length", term.operands)
    return pure_term(NUMBER_SHAPE, "to double", [term])


def plain_terms(known: Knowledge, facts: list[Lesson], terms: list[Term]) -> list[Term]:
    return [as_double(whole_term(known, facts, term)) for term in terms]


def whole_term(known: Knowledge, facts: list[Lesson], term: Term) -> Term:
    """The term with the same value, perhaps as an integer."""
    match term:
        case Use():
            return Use(INT64_SHAPE, term.local) if known.notes[term.local].is_int64 else term
        case Operate():
            return whole_operation(known, facts, term)
        case Invoke():
            return whole_call(known, facts, term)
        case Make():
            return Make(term.shape, term.case, plain_terms(known, facts, term.operands))
        case _:
            return term


def whole_call(known: Knowledge, facts: list[Lesson], call: Invoke) -> Term:
    operands = [whole_term(known, facts, each) for each in call.operands]
    for version in fitting_versions(known, facts, call):
        operands = convert_operands(operands, version.wholes)
        return Invoke(version.outcome, version.position, call.is_deeper, operands)
    return Invoke(call.shape, call.callee, call.is_deeper, convert_operands(operands, []))


def convert_operands(operands: list[Term], wholes: list[int]) -> list[Term]:
    return [as_int64(each) if at in wholes else as_double(each) for at, each in enumerate(operands)]


def whole_operands(known: Knowledge, facts: list[Lesson], term: Operate) -> list[Term]:
    """The later operands of a conditional are evaluated only under its test."""
    name = term.operation.name
    if name not in ("and", "or", "choose"):
        return [whole_term(known, facts, each) for each in term.operands]
    test, *branches = term.operands
    return [whole_term(known, facts, test)] + [
        whole_term(known, assume(known, facts, test, name != "or" and at == 0), each)
        for at, each in enumerate(branches)
    ]


def whole_operation(known: Knowledge, facts: list[Lesson], term: Operate) -> Term:
    division = whole_division(known, facts, term)
    if division and "whole div" in known.offered and has_grade(known, facts, division[0], EXACT):
        integers = [as_int64(whole_term(known, facts, each)) for each in division]
        return pure_term(INT64_SHAPE, "whole div", integers)
    name = term.operation.name
    ratio = operands_of(known, term.operands[0], "div") if name == "Numbers.Floor" else []
    if ratio and "floor ratio" in known.offered:
        return pure_term(NUMBER_SHAPE, "floor ratio", plain_terms(known, facts, ratio))
    operands = whole_operands(known, facts, term)
    rule = known.rules.get(name)
    if not (rule and rule.name in known.offered and is_wanted(known, rule, operands)):
        return Operate(term.shape, term.operation, convert_operands(operands, []))
    # An exact result shows that -0 in an operand does no harm.
    is_computed = term.shape == NUMBER_SHAPE and term.operation.nature is Nature.PURE
    least = WHOLE if is_computed else EXACT
    unsure = [at for at in rule.wholes if not has_grade(known, facts, term.operands[at], least)]
    if without(unsure, rule.words) or (is_computed and not has_grade(known, facts, term, EXACT)):
        return Operate(term.shape, term.operation, convert_operands(operands, []))
    for at in rule.wholes:
        word = pure_term(INT64_SHAPE, "to word", [as_double(operands[at])])
        operands[at] = word if at in unsure else truncated(known, facts, operands[at])
    operation = Operation(rule.name, term.operation.nature, term.operation.modes)
    shape = INT64_SHAPE if is_computed else term.shape
    return Operate(shape, operation, convert_operands(operands, rule.wholes))


def truncated(known: Knowledge, facts: list[Lesson], term: Term) -> Term:
    """A local that holds a floor need not be read, if converting its operand gives the same."""
    floored = floored_by(known, term)
    is_plain = floored and bounds_of(known, facts, floored[0]).low >= 0
    return whole_term(known, facts, floored[0]) if is_plain else term


def floored_by(known: Knowledge, term: Term) -> list[Term]:
    is_double = isinstance(term, Use) and term.shape == NUMBER_SHAPE
    return operands_of(known, term, "Numbers.Floor") if is_double else []


def is_wanted(known: Knowledge, rule: WholeRule, operands: list[Term]) -> bool:
    if rule.urge is Urge.FOLLOWS:
        return any(each.shape == INT64_SHAPE or floored_by(known, each) for each in operands)
    return rule.urge is not Urge.NEVER


def has_grade(known: Knowledge, facts: list[Lesson], term: Term, grade: int) -> bool:
    return term.shape == NUMBER_SHAPE and bounds_of(known, facts, term).grade >= grade


def proved_operation(known: Knowledge, facts: list[Lesson], term: Operate) -> Term:
    """An operation that cannot fail here, without its check if the target has such a form."""
    operation = term.operation
    name = UNCHECKED.get(operation.name, f"proved {operation.name}")
    if name.startswith("proved ") and name not in known.offered:
        return whole_operation(known, facts, term)
    shape = INT64_SHAPE if operation.name == "charCode" else term.shape
    operands = [as_int64(whole_term(known, facts, each)) for each in term.operands]
    return Operate(shape, Operation(name, UNFAILING[operation.nature], operation.modes), operands)
