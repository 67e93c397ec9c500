"""Relate the arguments of each call to the parameters of the calling function.

One walk gives each expression at most one fact, and carries down what the enclosing conditions
say of the parameters. Each argument then gets a descent: how it compares with a parameter, or why
it is not known to be smaller.
"""

from dataclasses import dataclass
from enum import Enum

from flang.check.typed import (
    AnyPattern,
    Application,
    Binding,
    Call,
    Choice,
    ConsPattern,
    Expr,
    Function,
    Literal,
    Local,
    Pattern,
    Primitive,
    Projection,
    Reduction,
    Requirement,
    Selection,
    Traversal,
    VariantPattern,
    subexpressions,
)
from flang.check.types import STRING, OptionalType, Range, range_of
from flang.syntax.tree import Operator

NO_PARAMETER = -1


class Relation(Enum):
    UNRELATED = "unrelated"
    SAME = "same"
    WITHIN = "within"
    PART = "part"
    SHIFT = "shift"


@dataclass(slots=True, frozen=True)
class Fact:
    """A shift is `parameter + constant - step`, where `step` is another parameter or none."""

    relation: Relation
    parameter: int
    constant: float = 0.0
    step: int = NO_PARAMETER


NO_FACT = Fact(Relation.UNRELATED, NO_PARAMETER)
STRUCTURAL = (Relation.SAME, Relation.WITHIN, Relation.PART)
ORDERINGS = (Operator.GREATER, Operator.AT_LEAST, Operator.LESS, Operator.AT_MOST)


class Trend(Enum):
    """How an argument compares with a parameter. Each value is the key of its message."""

    UNCHANGED = "argument-unchanged"
    NOT_LARGER = "argument-not-larger"
    SMALLER = "argument-smaller"
    FALLING = "argument-falling"  # Needs a test at run time.
    COUNTING_DOWN = "argument-counting-down"  # The same, but the test cannot fail.
    UNTRACED = "argument-untraced"
    CAPTURED = "argument-captured"
    NOT_FALLING = "argument-not-falling"
    UNBOUNDED = "argument-unbounded"
    STEP_NOT_POSITIVE = "argument-step-not-positive"
    STEP_NOT_KEPT = "argument-step-not-kept"
    APPLIED = "argument-applied"


@dataclass(slots=True)
class Descent:
    trend: Trend
    parameter: int
    step: int


@dataclass(slots=True)
class Bounds:
    """The parameters that are known to be bounded below, and those known to be positive."""

    bounded: frozenset[int]
    positive: frozenset[int]


@dataclass(slots=True)
class Findings:
    """`facts` is by slot, and `descents` by site."""

    naturals: frozenset[int]
    facts: list[Fact]
    descents: dict[int, list[Descent]]


def find_descents(function: Function) -> dict[int, list[Descent]]:
    """The descents of the arguments at each site of the body and the measure."""
    parameters = list(enumerate(function.parameters))
    naturals = frozenset(at for at, each in parameters if range_of(each.type) is Range.NATURAL)
    findings = Findings(naturals, [NO_FACT] * function.slot_count, {})
    for position, parameter in parameters:
        findings.facts[parameter.binder.slot] = Fact(Relation.SAME, position)
    bounds = Bounds(naturals, frozenset())
    find_fact(findings, bounds, function.body)
    if function.measure is not None:
        find_fact(findings, bounds, function.measure)
    return findings.descents


def find_facts(findings: Findings, bounds: Bounds, exprs: list[Expr]) -> list[Fact]:
    return [find_fact(findings, bounds, expr) for expr in exprs]


def find_fact(findings: Findings, bounds: Bounds, expr: Expr) -> Fact:
    match expr:
        case Local():
            return findings.facts[expr.slot]
        case Literal():
            pass
        case Projection():
            return part_of(find_fact(findings, bounds, expr.target))
        case Call():
            note_descents(findings, bounds, expr)
        case Primitive():
            return primitive_fact(expr, find_facts(findings, bounds, expr.operands))
        case Binding():
            findings.facts[expr.binder.slot] = find_fact(findings, bounds, expr.value)
            return find_fact(findings, bounds, expr.body)
        case Choice():
            if_true, if_false = split_bounds(findings, bounds, expr.test)
            taken = find_fact(findings, if_true, expr.taken)
            return either_fact(taken, find_fact(findings, if_false, expr.otherwise))
        case Selection():
            return selection_fact(findings, bounds, expr)
        case Traversal():
            findings.facts[expr.element.slot] = part_of(find_fact(findings, bounds, expr.over))
            find_fact(findings, bounds, expr.body)
        case Reduction():
            over, _ = find_facts(findings, bounds, [expr.over, expr.start])
            findings.facts[expr.accumulator.slot] = NO_FACT
            findings.facts[expr.element.slot] = part_of(over)
            find_fact(findings, bounds, expr.body)
        case Application():
            find_fact(findings, bounds, expr.target)
            note_descents(findings, bounds, expr)
        case Requirement():
            return find_fact(findings, bounds, expr.value)
        case _:
            find_facts(findings, bounds, subexpressions(expr))
    return NO_FACT


def part_of(whole: Fact) -> Fact:
    return Fact(Relation.PART, whole.parameter) if whole.relation in STRUCTURAL else NO_FACT


def is_shift(fact: Fact) -> bool:
    return fact.relation is Relation.SAME or fact.relation is Relation.SHIFT


def shift_by(fact: Fact, amount: float) -> Fact:
    constant = fact.constant + amount
    if not is_shift(fact) or (fact.step != NO_PARAMETER and constant > 0):
        return NO_FACT
    return Fact(Relation.SHIFT, fact.parameter, constant, fact.step)


def number_literal(expr: Expr) -> float | None:
    return expr.value if isinstance(expr, Literal) and isinstance(expr.value, float) else None


def primitive_fact(expr: Primitive, facts: list[Fact]) -> Fact:
    match expr.operator:
        case Operator.HEAD | Operator.TAIL | Operator.ITEM:
            return part_of(facts[-1])
        case Operator.ADD:
            if (amount := number_literal(expr.operands[1])) is not None:
                return shift_by(facts[0], amount)
            if (amount := number_literal(expr.operands[0])) is not None:
                return shift_by(facts[1], amount)
        case Operator.SUBTRACT:
            left, right = facts
            if (amount := number_literal(expr.operands[1])) is not None:
                return shift_by(left, -amount)
            if is_shift(left) and left.step == NO_PARAMETER and right.relation is Relation.SAME:
                stepped = Fact(Relation.SHIFT, left.parameter, left.constant, right.parameter)
                return shift_by(stepped, 0.0)
    return NO_FACT


def either_fact(one: Fact, other: Fact) -> Fact:
    """The fact of a value that comes from either of two branches."""
    if one == other:
        return one
    if one.parameter != other.parameter:
        return NO_FACT
    if one.relation in STRUCTURAL and other.relation in STRUCTURAL:
        return Fact(Relation.WITHIN, one.parameter)
    if is_shift(one) and is_shift(other) and one.step == other.step:
        return Fact(Relation.SHIFT, one.parameter, max(one.constant, other.constant), one.step)
    return NO_FACT


def selection_fact(findings: Findings, bounds: Bounds, expr: Selection) -> Fact:
    subject = find_fact(findings, bounds, expr.subject)
    is_string = expr.subject.type in (STRING, OptionalType(STRING))
    joined = None
    for arm in expr.arms:
        bind_facts(findings, arm.patterns[0], subject, is_string)
        fact = find_fact(findings, bounds, arm.body)
        joined = fact if joined is None else either_fact(joined, fact)
    return joined or NO_FACT


def bind_facts(findings: Findings, pattern: Pattern, subject: Fact, is_string: bool) -> None:
    part = part_of(subject)
    match pattern:
        case VariantPattern(_, binds):
            for bind in binds:
                findings.facts[bind.binder.slot] = part
        case ConsPattern(front, rest):
            # A string of one character is its own head.
            findings.facts[front.slot] = either_fact(subject, part) if is_string else part
            findings.facts[rest.slot] = part
        case AnyPattern(binder) if binder is not None:
            findings.facts[binder.slot] = subject


def is_truth(expr: Expr, value: bool) -> bool:
    return isinstance(expr, Literal) and expr.value is value


def split_bounds(findings: Findings, bounds: Bounds, test: Expr) -> tuple[Bounds, Bounds]:
    """The bounds where a condition holds, and where it does not."""
    match test:
        case Choice(_, _, inner, taken, otherwise):
            if_true, if_false = split_bounds(findings, bounds, inner)
            if is_truth(taken, False) and is_truth(otherwise, True):
                return if_false, if_true
            both, _ = split_bounds(findings, if_true, taken)
            _, neither = split_bounds(findings, if_false, otherwise)
            is_conjunction, is_disjunction = (
                is_truth(otherwise, False),
                is_truth(taken, True),
            )
            return (
                both if is_conjunction else bounds,
                neither if is_disjunction else bounds,
            )
        case Primitive(_, _, operator, operands) if operator in ORDERINGS:
            left, right = find_facts(findings, bounds, operands)
            is_strict = operator in (Operator.GREATER, Operator.LESS)
            says_above = operator in (Operator.GREATER, Operator.AT_LEAST)
            if (limit := number_literal(operands[1])) is not None:
                return compared_bounds(bounds, left, limit, says_above, is_strict)
            if (limit := number_literal(operands[0])) is not None:
                return compared_bounds(bounds, right, limit, not says_above, is_strict)
        case _:
            find_fact(findings, bounds, test)
    return bounds, bounds


def compared_bounds(
    bounds: Bounds, fact: Fact, limit: float, says_above: bool, is_strict: bool
) -> tuple[Bounds, Bounds]:
    """Split on a comparison that says that the value is above `limit`, or else below it."""
    if not is_shift(fact) or fact.step != NO_PARAMETER:
        return bounds, bounds
    excludes_limit = is_strict == says_above
    is_positive = fact.relation is Relation.SAME and (limit > 0 or (limit == 0 and excludes_limit))
    positive = bounds.positive | {fact.parameter} if is_positive else bounds.positive
    above = Bounds(bounds.bounded | {fact.parameter}, positive)
    return (above, bounds) if says_above else (bounds, above)


def note_descents(findings: Findings, bounds: Bounds, expr: Call | Application) -> None:
    facts = find_facts(findings, bounds, expr.arguments)
    descents = []
    for argument, fact in zip(expr.arguments, facts, strict=True):
        trend = trend_of(bounds, facts, fact)
        if trend is Trend.FALLING and isinstance(expr, Application):
            trend = Trend.APPLIED
        elif trend is Trend.FALLING and counts_down(findings, argument):
            trend = Trend.COUNTING_DOWN
        descents.append(Descent(trend, fact.parameter, fact.step))
    findings.descents[expr.site] = descents


def trend_of(bounds: Bounds, arguments: list[Fact], fact: Fact) -> Trend:
    match fact.relation:
        case Relation.UNRELATED:
            return Trend.UNTRACED
        case Relation.SAME:
            return Trend.UNCHANGED
        case Relation.WITHIN:
            return Trend.NOT_LARGER
        case Relation.PART:
            return Trend.SMALLER
    step = fact.step
    if step == NO_PARAMETER and fact.constant >= 0:
        return Trend.NOT_FALLING
    if fact.parameter not in bounds.bounded:
        return Trend.UNBOUNDED
    if step == NO_PARAMETER:
        return Trend.FALLING
    if step not in bounds.positive:
        return Trend.STEP_NOT_POSITIVE
    is_kept = step < len(arguments) and arguments[step] == Fact(Relation.SAME, step)
    return Trend.FALLING if is_kept else Trend.STEP_NOT_KEPT


def counts_down(findings: Findings, argument: Expr) -> bool:
    """Whether an argument is a `nat` parameter minus one whole literal, which rounds to less."""
    match argument:
        case Primitive(_, _, Operator.SUBTRACT, [Local(_, _, slot), Literal(_, _, float(amount))]):
            fact = findings.facts[slot]
            is_natural = fact.relation is Relation.SAME and fact.parameter in findings.naturals
            return is_natural and amount.is_integer()
        case _:
            return False
