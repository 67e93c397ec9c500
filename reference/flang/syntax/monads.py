"""Expand a monad block into calls of the monad's two functions."""

from dataclasses import dataclass

from flang.limits import MAX_FUNCTION_NODES
from flang.messages import say
from flang.problem import Span
from flang.syntax.cursor import Parser, refuse
from flang.syntax.expansions import local_syntax
from flang.syntax.locals import new_binder
from flang.syntax.tree import (
    Binder,
    BindSyntax,
    CallSyntax,
    CaseSyntax,
    FieldDeclaration,
    FileSyntax,
    FunctionTypeSyntax,
    InitSyntax,
    ListTypeSyntax,
    MatchSyntax,
    MonadDeclaration,
    NamedTypeSyntax,
    SumDefinition,
    Syntax,
    TypeSyntax,
    VariantDeclaration,
    VariantPatternSyntax,
    VariantSyntax,
)


@dataclass(slots=True)
class MonadLine:
    span: Span
    binder: Binder
    value: Syntax


def expand_monad(
    parser: Parser, span: Span, name: str, lines: list[MonadLine], last: Syntax
) -> Syntax:
    if parser.outline is None:
        parser.has_monad_block = True
        return last
    monads = [each for each in parser.outline.monads if each.name == name]
    if len(monads) != 1:
        refuse(parser, span, say("monad-twice" if monads else "monad-unknown", name))
    monad = monads[0]
    variants = monad_variants(parser.outline, monad)
    check_monad(parser, span, monad, variants)
    if len(lines) * sum(1 + len(each.fields) for each in variants) > MAX_FUNCTION_NODES:
        refuse(parser, span, say("limit-monad-nodes", name, str(MAX_FUNCTION_NODES)))
    rest: Syntax = CallSyntax(span, monad.unit, [last])
    for line in reversed(lines):
        cases = [rebuilding_case(parser, monad, variant, line, rest) for variant in variants]
        rest = CallSyntax(
            line.span, monad.flattener, [MatchSyntax(line.span, line.value, cases, False)]
        )
    return rest


def monad_variants(outline: FileSyntax, monad: MonadDeclaration) -> list[VariantDeclaration]:
    """None, unless the monad names a sum and one of its parameters."""
    for each in [each for each in outline.types if each.name == monad.name][:1]:
        if isinstance(each.definition, SumDefinition) and monad.parameter in each.type_parameters:
            return each.definition.variants
    return []


def is_carrier(monad: MonadDeclaration, field: FieldDeclaration) -> bool:
    return field.written == NamedTypeSyntax(monad.parameter, [])


def mentions(written: TypeSyntax, parameter: str) -> bool:
    match written:
        case NamedTypeSyntax(name, arguments):
            return name == parameter or any(mentions(each, parameter) for each in arguments)
        case ListTypeSyntax(element):
            return mentions(element, parameter)
        case FunctionTypeSyntax(parameters, outcome):
            return any(mentions(each, parameter) for each in [*parameters, outcome])
        case _:
            return False


def check_monad(
    parser: Parser, span: Span, monad: MonadDeclaration, variants: list[VariantDeclaration]
) -> None:
    name, parameter = monad.name, monad.parameter
    if not variants:
        refuse(parser, span, say("monad-not-sum", name, parameter))
    fields = [field for variant in variants for field in variant.fields]
    for field in fields:
        if mentions(field.written, parameter) and not is_carrier(monad, field):
            refuse(parser, span, say("monad-nested", name, field.name, parameter))
    for variant in variants:
        if sum(is_carrier(monad, field) for field in variant.fields) > 1:
            refuse(parser, span, say("monad-two-carriers", name, variant.name, parameter))
    if not any(is_carrier(monad, field) for field in fields):
        refuse(parser, span, say("monad-no-carrier", name, parameter))


def rebuilding_case(
    parser: Parser,
    monad: MonadDeclaration,
    variant: VariantDeclaration,
    line: MonadLine,
    rest: Syntax,
) -> CaseSyntax:
    # A repeated field is the checker's to report, at its declaration.
    fields = {field.name: field for field in variant.fields}.values()
    binds = [
        BindSyntax(field.name, new_binder(parser, field.name + "\0"))
        for field in fields
        if not is_carrier(monad, field)
    ]
    inits = [InitSyntax(each.name, local_syntax(line.span, each.binder)) for each in binds]
    for field in fields:
        if is_carrier(monad, field):
            binds.append(BindSyntax(field.name, line.binder))
            inits.append(InitSyntax(field.name, rest))
    body = VariantSyntax(line.span, variant.name, inits)
    return CaseSyntax(line.span, [VariantPatternSyntax(variant.name, binds)], body)
