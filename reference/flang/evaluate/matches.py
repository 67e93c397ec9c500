"""The closure of a match. Patterns do not nest, so the first case that fits is found by look-up."""

from collections.abc import Hashable

from flang.check.typed import (
    AnyPattern,
    ConsPattern,
    EmptyPattern,
    LiteralPattern,
    Pattern,
    Selection,
    VariantPattern,
)
from flang.evaluate.lists import List, front, rest
from flang.evaluate.ropes import Rope, first_character, other_characters, text_of
from flang.evaluate.runtime import Code, Frame
from flang.evaluate.values import Value

Case = tuple[Pattern, Code]
Places = dict[int, int]

ABSENT = LiteralPattern(None)


def selection_code(expr: Selection, places: Places, subject: Code, bodies: list[Code]) -> Code:
    arms = zip(expr.arms, bodies, strict=True)
    cases = [(pattern, body) for arm, body in arms for pattern in arm.patterns]
    otherwise = bodies[-1]  # A match is exhaustive, and nothing follows a case that fits anything.
    match cases[-1][0]:
        case AnyPattern(binder) if binder is not None:
            subject = naming(places[binder.slot], subject)
    if any(isinstance(pattern, VariantPattern) for pattern, _ in cases):
        absent = next((body for pattern, body in cases if pattern == ABSENT), otherwise)
        return variant_match(places, subject, cases, absent, otherwise)
    return plain_match(places, subject, cases, otherwise)


def naming(slot: int, subject: Code) -> Code:
    def run(frame: Frame) -> Value:
        frame[slot] = value = subject(frame)
        return value

    return run


def bound_fields(places: Places, pattern: VariantPattern) -> list[tuple[int, int]]:
    return [(places[bind.binder.slot], bind.position + 1) for bind in pattern.binds]


def variant_match(
    places: Places, subject: Code, cases: list[Case], absent: Code, otherwise: Code
) -> Code:
    arms = {
        pattern.constructor: (body, bound_fields(places, pattern))
        for pattern, body in cases
        if isinstance(pattern, VariantPattern)
    }
    last: tuple[Code, list[tuple[int, int]]] = otherwise, []

    def run(frame: Frame) -> Value:
        value = subject(frame)
        if value is None:
            return absent(frame)
        body, binds = arms.get(value[0].constructor, last)
        for slot, at in binds:
            frame[slot] = value[at]
        return body(frame)

    return run


def literal_key(value: Value) -> Hashable:
    """Among values of one type, keys are equal when the values are."""
    if type(value) is float:
        return value.hex()
    key: Hashable = text_of(value) if type(value) is Rope else value
    return key


def plain_match(places: Places, subject: Code, cases: list[Case], otherwise: Code) -> Code:
    literals: dict[Hashable, Code] = {}
    on_empty: Code | None = None
    on_cons: tuple[int, int, Code] | None = None
    for pattern, body in cases:
        match pattern:
            case EmptyPattern():
                on_empty = body
            case ConsPattern(first, others):
                on_cons = places[first.slot], places[others.slot], body
            case LiteralPattern(str() as text) if on_cons if text else on_empty:
                pass  # An earlier case takes this string.
            case LiteralPattern(literal):
                literals[literal_key(literal)] = body
    # A long subject is flattened only if some literal is as long as it is.
    lengths = {len(key) for key in literals if isinstance(key, str)}

    def run(frame: Frame) -> Value:
        value = subject(frame)
        if type(value) is List:
            if not value.length:
                return (on_empty or otherwise)(frame)
            if on_cons is None:
                return otherwise(frame)
            frame[on_cons[0]], frame[on_cons[1]] = front(value), rest(value)
            return on_cons[2](frame)
        if literals and type(value) is not tuple:
            may_fit = type(value) is not Rope or len(value) in lengths
            if may_fit and (body := literals.get(literal_key(value))):
                return body(frame)
        if on_cons is not None and value:
            frame[on_cons[0]], frame[on_cons[1]] = first_character(value), other_characters(value)
            return on_cons[2](frame)
        return (on_empty if on_empty and value == "" else otherwise)(frame)

    return run
