"""Lower patterns: a pure test that chooses a case, and the reads that bind its names."""

from flang.check.typed import (
    AnyPattern,
    ConsPattern,
    EmptyPattern,
    LiteralPattern,
    Pattern,
    VariantPattern,
)
from flang.lower.builder import Builder, World, as_atom, as_local, operate, test_term, truth
from flang.lower.lowered import Immediate, Part, Term, Use
from flang.lower.primitives import has_case
from flang.lower.shapes import ABSENT_CASE, PRESENT_CASE, STRING_SHAPE, Sort
from flang.syntax.tree import Binder


def bind(builder: Builder, binder: Binder, term: Term) -> None:
    builder.slots[binder.slot] = as_atom(builder, binder.name, term)
    builder.quiet.append(binder.slot)


def patterns_test(world: World, subject: Use, patterns: list[Pattern]) -> Term:
    """Halving keeps the term shallow, however many patterns share the case."""
    if len(patterns) > 1:
        middle = len(patterns) // 2
        halves = [patterns[:middle], patterns[middle:]]
        return test_term(world, "or", [patterns_test(world, subject, half) for half in halves])
    pattern = patterns[0]
    if world.shapes[subject.shape].sort is not Sort.OPTIONAL:
        return pattern_test(world, subject, pattern)
    if pattern == LiteralPattern(None):
        return has_case(world, subject, ABSENT_CASE)
    fits = pattern_test(world, content_of(world, subject), pattern)
    return test_term(world, "and", [has_case(world, subject, PRESENT_CASE), fits])


def content_of(world: World, optional: Use) -> Term:
    return Part(world.shapes[optional.shape].parts[0], optional.local, PRESENT_CASE, 0)


def pattern_test(world: World, subject: Term, pattern: Pattern) -> Term:
    match pattern:
        case VariantPattern(constructor):
            return has_case(world, subject, constructor)
        case LiteralPattern(value):
            return test_term(world, "equal", [subject, Immediate(subject.shape, value)])
        case EmptyPattern():
            return test_term(world, "empty", [subject])
        case ConsPattern():
            return test_term(world, "not", [test_term(world, "empty", [subject])])
        case AnyPattern():
            return truth(True)


def bind_pattern(world: World, builder: Builder, subject: Use, pattern: Pattern) -> None:
    if isinstance(pattern, (LiteralPattern, EmptyPattern)):
        return
    if world.shapes[subject.shape].sort is Sort.OPTIONAL:
        content = content_of(world, subject)
        subject = Use(content.shape, as_local(builder, content))
    shape = world.shapes[subject.shape]
    match pattern:
        case VariantPattern(constructor, binds):
            for each in binds:
                plain = world.shapes[shape.cases[constructor].places[each.position].shape].plain
                bind(builder, each.binder, Part(plain, subject.local, constructor, each.position))
        case ConsPattern(front, rest):
            is_text = subject.shape == STRING_SHAPE
            kind, element = ("text", STRING_SHAPE) if is_text else ("list", shape.parts[0])
            bind(builder, front, operate(world, element, f"{kind} front", [subject]))
            bind(builder, rest, operate(world, subject.shape, f"{kind} rest", [subject]))
        case AnyPattern(binder) if binder is not None:
            bind(builder, binder, subject)
