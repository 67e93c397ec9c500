"""Parse a file: its module line, imports and declarations. Reading stops at the first error."""

import re

from flang.messages import say
from flang.problem import Problem, RefusalError, Span
from flang.syntax.cursor import (
    Parser,
    accept,
    advance,
    close_block,
    either,
    end_line,
    expect,
    is_at_block,
    is_name,
    keyword_text,
    next_kind,
    open_block,
    parse_name,
    parse_names,
    parse_string,
    peek,
    refuse,
    refuse_token,
)
from flang.syntax.functions import admit_line, parse_function, skip_declaration, wanted_line
from flang.syntax.keywords import Lexicon
from flang.syntax.lexer import lex
from flang.syntax.locals import no_locals
from flang.syntax.processes import parse_system
from flang.syntax.tokens import Token, main_surface, whole_tokens
from flang.syntax.tree import (
    FileSyntax,
    ImportDeclaration,
    MonadDeclaration,
    NamedTypeSyntax,
    NoteDeclaration,
    PlanDeclaration,
    Surface,
    TypeSyntax,
)
from flang.syntax.types import parse_object, parse_type, parse_type_declaration

PROOF_KEYWORDS = (
    "theorem follows proposition property morphism chain identity isomorphism functor bifunctor "
    "monoid embedding intersection"
)
REMARKS = re.compile(r"(?://.*\n)*+")
# A module line nearly always ends within so many characters after the opening comments.
FIRST_LOOK = 64


class ParseError(RefusalError):
    """It keeps the surface of its file, which would take another lexing to find."""

    def __init__(self, problem: Problem, surface: Surface) -> None:
        super().__init__(problem)
        self.surface = surface


def parse_file(lexicon: Lexicon, module: int, text: str) -> FileSyntax:
    lexed = lex(lexicon, text)
    surface = main_surface(lexed.tokens)
    if lexed.fault:
        raise ParseError(Problem(module, *lexed.fault), surface)
    try:
        return read_tokens(lexicon, module, surface, lexed.tokens)
    except RefusalError as error:
        raise ParseError(error.problem, surface) from None


def read_tokens(lexicon: Lexicon, module: int, surface: Surface, tokens: list[Token]) -> FileSyntax:
    outline = None
    while True:
        parser = Parser(
            lexicon, module, surface, outline, tokens, 0, no_locals(), 0, False, False, False, []
        )
        outline = FileSyntax("", surface, [], None, [], [], [], [], [], [], [], parser.embeds)
        parse_declarations(parser, outline, [], "end")
        if not parser.has_monad_block:
            return outline


def file_tokens(lexicon: Lexicon, module: int, text: str) -> list[Token]:
    lexed = lex(lexicon, text)
    if lexed.fault:
        raise RefusalError(Problem(module, *lexed.fault))
    return lexed.tokens


def text_surface(lexicon: Lexicon, text: str) -> Surface:
    """The surface of a text that may not lex or parse."""
    return main_surface(lex(lexicon, text).tokens)


def module_line(lexicon: Lexicon, text: str) -> str | None:
    """The name on the first unindented module line, if all before it can be read."""
    remarks = REMARKS.match(text)
    return module_line_within(lexicon, text, (remarks.end() if remarks else 0) + FIRST_LOOK)


def module_line_within(lexicon: Lexicon, text: str, size: int) -> str | None:
    tokens = whole_tokens(lex(lexicon, text[:size]).tokens)
    blocks, is_first = 0, True
    for position, token in enumerate(tokens):
        blocks += (token.kind == "indent") - (token.kind == "dedent")
        if token.kind == "module" and is_first and not blocks:
            # Until its line has ended, a name may have been cut short.
            if size < len(text) and not has_line_break(tokens[position:]):
                break
            return tokens[position + 1].text if is_name(tokens[position + 1]) else None
        is_first = token.kind in ("newline", "dedent")
    return module_line_within(lexicon, text, size * 8) if size < len(text) else None


def has_line_break(tokens: list[Token]) -> bool:
    """The newline that the end of the text adds does not count."""
    return any(each.kind == "newline" and each.span != tokens[-1].span for each in tokens)


# File = { Decl }
def parse_declarations(parser: Parser, file: FileSyntax, titles: list[str], end: str) -> None:
    """`titles` are the kinds of the `module` and `category` lines so far."""
    while next_kind(parser) != end:
        token = peek(parser)
        match token.kind:
            case "total" | "function":
                file.functions.append(parse_function(parser, file.skipped))
            case "object" | "record":
                file.types.append(parse_object(parser))
            case "type":
                file.types.append(parse_type_declaration(parser))
            case "module" | "category":
                parse_title(parser, file, titles)
            case "exports" | "uses" if "module" in titles:
                parse_header(parser, file)
            case "exports" | "uses":
                module = keyword_text(parser, "module")
                refuse(parser, token.span, say("parse-no-module", token.text, module))
            case "plan":
                file.plans.append(parse_plan(parser))
            case "monad":
                file.monads.append(parse_monad(parser))
            case "note":
                file.notes.append(NoteDeclaration(advance(parser).span, parse_string(parser)))
                end_line(parser)
            case "process" | "supervision" | "run":
                file.system.append(parse_system(parser))
            case kind if kind in PROOF_KEYWORDS.split():
                file.skipped.append(skip_declaration(parser))
            case _:
                refuse_token(parser, say("wanted-declaration"))


# "module" Name END [ OPEN { Header } CLOSE ] | "category" Name END [ OPEN { Decl } CLOSE ]
def parse_title(parser: Parser, file: FileSyntax, titles: list[str]) -> None:
    kind, name = advance(parser).kind, parse_name(parser)
    if not titles:
        file.name = name
    if kind not in titles:
        titles.append(kind)
    end_line(parser)
    if accept(parser, "indent"):
        if kind == "category":
            parse_declarations(parser, file, titles, "dedent")
        while next_kind(parser) != "dedent":
            parse_header(parser, file)
        close_block(parser)


# Header = "exports" Name { "," Name } END | "uses" Name [ "from" Name ] [ "only" Names ] END
def parse_header(parser: Parser, file: FileSyntax) -> None:
    span = peek(parser).span
    if accept(parser, "exports"):
        file.exported = file.exported or []
        file.exported += parse_names(parser, [","])
    elif accept(parser, "uses"):
        name = parse_name(parser)
        path = parse_name(parser) if accept(parser, "from") else None
        admitted = parse_names(parser, [","]) if accept(parser, "only") else None
        file.imports.append(ImportDeclaration(span, name, path, admitted))
    else:
        refuse_token(parser, either(parser, "exports", "uses"))
    end_line(parser)


def parse_parts(parser: Parser, span: Span, name: str, kinds: list[str]) -> list[TypeSyntax]:
    """A block with exactly one line of each kind, in any order. Gives what follows each keyword."""
    parts: dict[str, TypeSyntax] = {}
    if is_at_block(parser) or next_kind(parser) != "newline":
        open_block(parser)
        while next_kind(parser) != "dedent":
            token = peek(parser)
            admit_line(parser, name, kinds, token.kind in parts)
            parts[token.kind] = parse_part(parser)
            end_line(parser)
        close_block(parser)
    for kind in kinds:
        if kind not in parts:
            refuse(parser, span, say("parse-missing", name, wanted_line(parser, kind)))
    return [parts[kind] for kind in kinds]


def parse_part(parser: Parser) -> TypeSyntax:
    """A type follows `state`. The Name after any other keyword is held as a named type."""
    if advance(parser).kind == "state":
        return parse_type(parser)
    return NamedTypeSyntax(parse_name(parser), [])


def part_name(part: TypeSyntax) -> str:
    return part.name if isinstance(part, NamedTypeSyntax) else ""


# Plan = "plan" Name OPEN { ( "state" Type | ( "starts with" | "handles" ) Name ) END } CLOSE
def parse_plan(parser: Parser) -> PlanDeclaration:
    span, name = advance(parser).span, parse_name(parser)
    state, start, step = parse_parts(parser, span, name, ["state", "startsWith", "handles"])
    return PlanDeclaration(span, name, state, part_name(start), part_name(step))


# Monad = "monad" Name "of" Name OPEN { ( "return" | "flatten" ) Name END } CLOSE
def parse_monad(parser: Parser) -> MonadDeclaration:
    span, name = advance(parser).span, parse_name(parser)
    expect(parser, "of")
    parameter = parse_name(parser)
    unit, flattener = parse_parts(parser, span, name, ["monadUnit", "monadJoin"])
    return MonadDeclaration(span, name, parameter, part_name(unit), part_name(flattener))
