"""The state of the parser, and the steps that read single tokens."""

from dataclasses import dataclass
from typing import NoReturn

from flang.limits import MAX_TREE_DEPTH
from flang.messages import Message, Series, say
from flang.problem import Problem, RefusalError, Span
from flang.syntax.keywords import Lexicon, keyword_spelling
from flang.syntax.tokens import PLAIN_KINDS, Token, is_keyword
from flang.syntax.tree import Binder, EmbedSyntax, FileSyntax, Surface
from flang.syntax.unicode import lower_case


@dataclass(slots=True)
class Locals:
    """The innermost local of each name and, by stem, the names in scope that are not their stem.

    `hidden` is a stack: each binding, with the slot that its name had before.
    """

    slots: dict[str, int]
    stems: dict[str, list[str]]
    hidden: list[Binder]
    count: int


@dataclass(slots=True)
class Parser:
    """`outline` is the file as first read; a file with a monad block is read twice."""

    lexicon: Lexicon
    module: int
    surface: Surface
    outline: FileSyntax | None
    tokens: list[Token]
    position: int
    locals: Locals
    depth: int
    is_in_list: bool
    is_in_contract: bool
    has_monad_block: bool
    embeds: list[EmbedSyntax]


def peek(parser: Parser) -> Token:
    return parser.tokens[parser.position]


def next_kind(parser: Parser) -> str:
    return parser.tokens[parser.position].kind


def position_after(parser: Parser, position: int) -> int:
    """The end of the file is never passed."""
    return min(position + parser.tokens[position].size, len(parser.tokens) - 1)


def token_ahead(parser: Parser, count: int) -> Token:
    position = parser.position
    for _ in range(count):
        position = position_after(parser, position)
    return parser.tokens[position]


def advance(parser: Parser) -> Token:
    token = parser.tokens[parser.position]
    if token.kind != "end":
        parser.position += token.size
    return token


def accept(parser: Parser, kind: str) -> bool:
    token = parser.tokens[parser.position]
    if token.kind == kind:
        parser.position += token.size
    return token.kind == kind


def first_word_kind(parser: Parser, token: Token) -> str:
    """What the token would be if its first word stood alone."""
    if token.size == 1:
        return token.kind
    return parser.lexicon.spellings[lower_case(token.text.split(" ")[0])].keyword


def accept_word(parser: Parser, kind: str) -> bool:
    """Take `to`, `with` or `by`, even out of a phrase that starts with it."""
    is_there = first_word_kind(parser, peek(parser)) == kind
    parser.position += is_there
    return is_there


def refuse(parser: Parser, span: Span, message: Message) -> NoReturn:
    raise RefusalError(Problem(parser.module, span, message))


def keyword_text(parser: Parser, keyword: str) -> str:
    return keyword_spelling(parser.lexicon, keyword, parser.surface)


def describe_kind(parser: Parser, kind: str) -> Message:
    if kind in PLAIN_KINDS:
        return say(f"token-{kind}")
    return f"`{kind if len(kind) == 1 else keyword_text(parser, kind)}`"


def either(parser: Parser, kind: str, other: str) -> Message:
    return say("wanted-either", describe_kind(parser, kind), describe_kind(parser, other))


def refuse_token(parser: Parser, wanted: Message) -> NoReturn:
    token = peek(parser)
    found: Message = f"«{token.text}»" if token.kind == "name" else f"`{token.text}`"
    if token.kind == "string" or (token.kind != "name" and not token.text):
        found = say(f"token-{token.kind}")
    refuse(parser, token.span, say("parse-expected", wanted, found))


def expect(parser: Parser, kind: str) -> None:
    if not accept(parser, kind):
        refuse_token(parser, describe_kind(parser, kind))


def expect_one_of(parser: Parser, kinds: list[str]) -> None:
    """The token is left for its rule to take."""
    if next_kind(parser) not in kinds:
        refuse_token(parser, Series(tuple(describe_kind(parser, each) for each in kinds), ", "))


def is_name(token: Token) -> bool:
    return token.kind in ("name", "string") or is_keyword(token)


# Name = NAME | STRING | any keyword
def parse_name(parser: Parser) -> str:
    token = parser.tokens[parser.position]
    if token.kind != "name" and not is_name(token):
        refuse_token(parser, say("token-name"))
    parser.position += token.size
    return token.text


def parse_names(parser: Parser, separators: list[str]) -> list[str]:
    names = [parse_name(parser)]
    while next_kind(parser) in separators:
        advance(parser)
        names.append(parse_name(parser))
    return names


def parse_string(parser: Parser) -> str:
    token = peek(parser)
    expect(parser, "string")
    return token.text


def end_line(parser: Parser) -> None:
    parser.position += parser.tokens[parser.position].kind == "newline"


def has_ended(parser: Parser) -> bool:
    """An expression that has taken a line break goes no further."""
    return parser.tokens[parser.position - 1].kind in ("newline", "dedent")


def is_at_block(parser: Parser) -> bool:
    kind = next_kind(parser)
    return kind == "indent" or (
        kind == "newline" and parser.tokens[parser.position + 1].kind == "indent"
    )


# OPEN = [ NL ] INDENT
def open_block(parser: Parser) -> None:
    if not is_at_block(parser):
        refuse_token(parser, say("token-indent"))
    end_line(parser)
    advance(parser)


# CLOSE = [ NL ] DEDENT
def close_block(parser: Parser) -> None:
    end_line(parser)
    expect(parser, "dedent")


def descend(parser: Parser) -> None:
    parser.depth += 1
    if parser.depth > MAX_TREE_DEPTH:
        refuse(parser, peek(parser).span, say("limit-tree-depth", str(MAX_TREE_DEPTH)))
