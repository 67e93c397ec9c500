"""The core forms that derived forms and shorthands stand for."""

from flang.problem import Span
from flang.syntax.cursor import Parser
from flang.syntax.locals import new_binder
from flang.syntax.tree import (
    AnyPatternSyntax,
    Binder,
    BindSyntax,
    CaseSyntax,
    FieldSyntax,
    FoldSyntax,
    IfSyntax,
    LetSyntax,
    ListSyntax,
    LiteralSyntax,
    LocalSyntax,
    MatchSyntax,
    Operator,
    OperatorSyntax,
    Syntax,
    VariantPatternSyntax,
)


def local_syntax(span: Span, binder: Binder) -> Syntax:
    return LocalSyntax(span, binder.name, binder.slot)


def expand_and(span: Span, left: Syntax, right: Syntax) -> Syntax:
    return IfSyntax(span, left, right, LiteralSyntax(span, False))


def expand_or(span: Span, left: Syntax, right: Syntax) -> Syntax:
    return IfSyntax(span, left, LiteralSyntax(span, True), right)


def expand_not(span: Span, operand: Syntax) -> Syntax:
    return IfSyntax(span, operand, LiteralSyntax(span, False), LiteralSyntax(span, True))


def expand_is_variant(span: Span, subject: Syntax, name: str) -> Syntax:
    cases = [
        CaseSyntax(span, [VariantPatternSyntax(name, [])], LiteralSyntax(span, True)),
        CaseSyntax(span, [AnyPatternSyntax(None)], LiteralSyntax(span, False)),
    ]
    return MatchSyntax(span, subject, cases, False)


def compare_length(span: Span, operator: Operator, items: Syntax, count: float) -> Syntax:
    length = OperatorSyntax(span, Operator.LENGTH, [items])
    return OperatorSyntax(span, operator, [length, LiteralSyntax(span, count)])


def expand_not_decreases(parser: Parser, span: Span, items: Syntax) -> Syntax:
    """The accumulator holds the last item, or two items once the order has been broken."""
    accumulator, element = new_binder(parser, "прежнее"), new_binder(parser, "текущее")
    earlier, current = local_syntax(span, accumulator), local_syntax(span, element)
    last = OperatorSyntax(span, Operator.ITEM, [LiteralSyntax(span, 1.0), earlier])
    is_in_order = expand_and(
        span,
        compare_length(span, Operator.EQUAL, earlier, 1.0),
        OperatorSyntax(span, Operator.AT_MOST, [last, current]),
    )
    one, two = ListSyntax(span, [current]), ListSyntax(span, [current, current])
    is_first = compare_length(span, Operator.EQUAL, earlier, 0.0)
    body = IfSyntax(span, is_first, one, IfSyntax(span, is_in_order, one, two))
    fold = FoldSyntax(span, items, ListSyntax(span, []), accumulator, element, body)
    return compare_length(span, Operator.AT_MOST, fold, 1.0)


def expand_let_fields(
    span: Span, holder: Binder, value: Syntax, binds: list[BindSyntax], body: Syntax
) -> Syntax:
    for each in reversed(binds):
        read = FieldSyntax(span, local_syntax(span, holder), each.name)
        body = LetSyntax(span, each.binder, read, body)
    return LetSyntax(span, holder, value, body)


def expand_template(span: Span, parts: list[Syntax]) -> Syntax:
    return OperatorSyntax(span, Operator.JOIN, [ListSyntax(span, parts), LiteralSyntax(span, "")])
