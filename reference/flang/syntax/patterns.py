"""Parse patterns. The names that one binds are in scope when it has been read."""

from dataclasses import dataclass

from flang.messages import say
from flang.problem import Span
from flang.syntax.cursor import (
    Parser,
    accept,
    accept_word,
    advance,
    expect,
    next_kind,
    parse_name,
    peek,
    refuse,
    refuse_token,
)
from flang.syntax.locals import bind_local
from flang.syntax.tokens import Token
from flang.syntax.tree import (
    AnyPatternSyntax,
    BindSyntax,
    ConsPatternSyntax,
    EmptyPatternSyntax,
    LiteralPatternSyntax,
    PatternSyntax,
    Scalar,
    VariantPatternSyntax,
)
from flang.syntax.unicode import is_capitalised

LITERAL_KINDS = ("number", "string", "litTrue", "litFalse", "litNull")


@dataclass(slots=True)
class Renaming:
    span: Span
    name: str
    local: str


def literal_value(token: Token) -> Scalar:
    match token.kind:
        case "number":
            return float(token.text)
        case "string":
            return token.text
        case "litNull":
            return None
        case _:
            return token.kind == "litTrue"


# Patterns = Pattern { "or" Pattern }
def parse_patterns(parser: Parser, span: Span) -> list[PatternSyntax]:
    patterns = [parse_pattern(parser)]
    while accept(parser, "or"):
        patterns.append(parse_pattern(parser))
    if len(patterns) > 1 and not all(map(can_share_case, patterns)):
        refuse(parser, span, say("parse-shared-case"))
    return patterns


def can_share_case(pattern: PatternSyntax) -> bool:
    if isinstance(pattern, VariantPatternSyntax):
        return not pattern.binds
    return isinstance(pattern, (EmptyPatternSyntax, LiteralPatternSyntax))


# Pattern = "empty" | "head and tail" | "head" Name "and" "tail" Name | "any" [ NAME | STRING ]
#         | literal | "variant" Name [ Binds ] | NAME [ Binds ]
def parse_pattern(parser: Parser) -> PatternSyntax:
    token = peek(parser)
    if token.kind in LITERAL_KINDS:
        return LiteralPatternSyntax(literal_value(advance(parser)))
    if token.kind == "name" and not is_capitalised(token.text):
        return AnyPatternSyntax(bind_local(parser, advance(parser).text))
    if token.kind == "name" or accept(parser, "variant"):
        name = parse_name(parser)
        fields = parse_binds(parser, False) if accept_fields(parser) else []
        return VariantPatternSyntax(name, bind_fields(parser, fields))
    if accept(parser, "empty"):
        return EmptyPatternSyntax()
    if accept(parser, "any"):
        is_named = next_kind(parser) in ("name", "string")
        return AnyPatternSyntax(bind_local(parser, advance(parser).text) if is_named else None)
    if accept(parser, "headTail"):
        words = token.text.split(" ") if token.size > 1 else list(token.text)
        return ConsPatternSyntax(bind_local(parser, words[0]), bind_local(parser, words[-1]))
    if not accept(parser, "head"):
        refuse_token(parser, say("wanted-pattern"))
    front = bind_local(parser, parse_name(parser))
    expect(parser, "and")
    expect(parser, "tail")
    return ConsPatternSyntax(front, bind_local(parser, parse_name(parser)))


def accept_fields(parser: Parser) -> bool:
    return accept(parser, "contains") or accept_word(parser, "with")


def parse_local_name(parser: Parser, is_in_let: bool) -> str:
    """In a `let`, a phrase that ends in `from` gives only its first word."""
    token = peek(parser)
    if (
        is_in_let
        and token.size > 1
        and parser.tokens[parser.position + token.size - 1].kind == "from"
    ):
        parser.position += 1
        return token.text.split(" ")[0]
    return parse_name(parser)


# Fields = Name [ "as" Name ] { ( "and" | "," ) Name [ "as" Name ] }
def parse_fields(parser: Parser, span: Span, name: str, is_in_let: bool) -> list[Renaming]:
    """The first name has been read."""
    fields = []
    while True:
        local = parse_local_name(parser, is_in_let) if accept(parser, "as") else name
        fields.append(Renaming(span, name, local))
        if not (accept(parser, ",") or accept(parser, "and")):
            return fields
        span, name = peek(parser).span, parse_local_name(parser, is_in_let)


def parse_binds(parser: Parser, is_in_let: bool) -> list[Renaming]:
    span = peek(parser).span
    fields = parse_fields(parser, span, parse_local_name(parser, is_in_let), is_in_let)
    seen = set()
    for field in fields:
        if field.name in seen:
            refuse(parser, field.span, say("parse-repeated-field", field.name))
        seen.add(field.name)
    return fields


def bind_fields(parser: Parser, fields: list[Renaming]) -> list[BindSyntax]:
    return [BindSyntax(field.name, bind_local(parser, field.local)) for field in fields]
