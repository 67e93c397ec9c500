"""Find the unreachable and the missing cases of a match (checking 5).

Patterns do not nest, so each covers one thing, which its label names.
"""

import math

from flang.check.show import MAX_NAMED_GAPS, cut_short, in_either_language
from flang.check.solver import MatchNote, Setting, Solver, complain, describe_type
from flang.check.typed import (
    AnyPattern,
    ConsPattern,
    EmptyPattern,
    LiteralPattern,
    Pattern,
    VariantPattern,
)
from flang.check.types import (
    NULL,
    BooleanType,
    ErrorType,
    ListType,
    NamedType,
    NullType,
    StringType,
    Type,
    UnknownType,
)
from flang.check.unify import follow
from flang.library.json import quote
from flang.library.numbers import number_text
from flang.messages import Message, Series, say
from flang.problem import Span
from flang.syntax.tree import Binder, Scalar

NO_BINDER = Binder("", 0)

RUSSIAN_LABELS = {
    "any": "любое",
    "empty": "пусто",
    "head and tail": "голова и хвост",
    "true": "да",
    "false": "нет",
    "null": "ничто",
}


def scalar_label(value: Scalar) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return "true" if value else "false"
        case str():
            return quote(value)
        case _:
            return "-0" if value == 0 and math.copysign(1, value) < 0 else number_text(value)


def pattern_label(pattern: Pattern) -> str:
    match pattern:
        case VariantPattern(constructor):
            return f"#{constructor}"
        case AnyPattern():
            return "any"
        case LiteralPattern(value):
            return scalar_label(value)
        case EmptyPattern():
            return "empty"
        case ConsPattern():
            return "head and tail"


def pattern_message(setting: Setting, subject: Type, pattern: Pattern) -> Message:
    if isinstance(pattern, VariantPattern) and isinstance(subject, NamedType):
        definition = setting.declarations.definitions[subject.definition]
        constructor = definition.constructors[pattern.constructor]
        return in_either_language(f"«{constructor.alias}»", f"«{constructor.name}»")
    label = cut_short(pattern_label(pattern))
    return in_either_language(label, RUSSIAN_LABELS.get(label, label))


def needed_patterns(setting: Setting, subject: Type, most: int) -> list[Pattern]:
    """Of a sum, only the first `most` variants."""
    match subject:
        case NamedType(position) if not setting.declarations.definitions[position].is_record:
            count = len(setting.declarations.definitions[position].constructors)
            return [VariantPattern(constructor, []) for constructor in range(min(count, most))]
        case ListType() | StringType():
            return [EmptyPattern(), ConsPattern(NO_BINDER, NO_BINDER)]
        case BooleanType():
            return [LiteralPattern(True), LiteralPattern(False)]
        case NullType():
            return [LiteralPattern(None)]
        case _:
            return [AnyPattern(None)]


def check_coverage(setting: Setting, solver: Solver, note: MatchNote, faults: set[Span]) -> None:
    """`faults` are the places of the problems that waiting demands have found."""
    subject = follow(solver.unifier.bindings, note.subject)
    subject = NULL if isinstance(subject, UnknownType) else subject
    is_sound = not isinstance(subject, ErrorType)
    lines: dict[str, int] = {}
    for case, arm in zip(note.cases, note.arms, strict=True):
        if len(arm.patterns) < len(case.patterns) or (faults and case.span in faults):
            is_sound = False
        for pattern in arm.patterns:
            # Under a subject in error, variants may come from different sums.
            if isinstance(subject, ErrorType) and isinstance(pattern, VariantPattern):
                continue
            label = pattern_label(pattern)
            hider = lines.get(label) or lines.get("any")
            if hider is None:
                lines[label] = case.span.line
            else:
                shown = pattern_message(setting, subject, pattern)
                complain(setting, solver, case.span, say("case-unreachable", shown, str(hider)))
    if not is_sound or "any" in lines:
        return
    needed = needed_patterns(setting, subject, len(lines) + MAX_NAMED_GAPS + 1)
    if missing := [each for each in needed if pattern_label(each) not in lines]:
        named = [pattern_message(setting, subject, each) for each in missing[:MAX_NAMED_GAPS]]
        cases = Series((*named, "…") if len(missing) > MAX_NAMED_GAPS else tuple(named), ", ")
        message = say("cases-missing", describe_type(setting, solver, subject), cases)
        complain(setting, solver, note.span, message)
