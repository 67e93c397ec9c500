"""Parse expressions by recursive descent. The parser never backtracks."""

from dataclasses import replace

from flang.messages import say
from flang.problem import Span
from flang.syntax.cursor import (
    Parser,
    accept,
    accept_word,
    advance,
    close_block,
    descend,
    describe_kind,
    either,
    end_line,
    expect,
    has_ended,
    is_at_block,
    keyword_text,
    next_kind,
    open_block,
    parse_name,
    parse_string,
    peek,
    refuse,
    refuse_token,
    token_ahead,
)
from flang.syntax.expansions import (
    expand_and,
    expand_is_variant,
    expand_let_fields,
    expand_not,
    expand_not_decreases,
    expand_or,
    expand_template,
)
from flang.syntax.lexer import lex
from flang.syntax.locals import (
    NO_SLOT,
    RESULT,
    bind_local,
    leave_scope,
    new_binder,
    resolve_name,
    scope_size,
    slot_of,
)
from flang.syntax.monads import MonadLine, expand_monad
from flang.syntax.operands import (
    BUILTINS,
    COMPARISONS,
    PRODUCTS,
    SUMS,
    Role,
    begins_form,
    is_called,
    is_local,
    is_record_update,
    is_short_variant,
    is_template,
    role_of,
    starts_operand,
)
from flang.syntax.patterns import (
    LITERAL_KINDS,
    accept_fields,
    bind_fields,
    literal_value,
    parse_binds,
    parse_fields,
    parse_local_name,
    parse_patterns,
)
from flang.syntax.tokens import Token, is_keyword
from flang.syntax.tree import (
    AnyPatternSyntax,
    ApplySyntax,
    CallSyntax,
    CaseSyntax,
    CompileTimeSyntax,
    EmbedSyntax,
    FieldSyntax,
    FoldSyntax,
    IfSyntax,
    InitSyntax,
    LetSyntax,
    ListSyntax,
    LiteralSyntax,
    LocalSyntax,
    MatchSyntax,
    NameSyntax,
    Operator,
    OperatorSyntax,
    RecordSyntax,
    Syntax,
    TagSyntax,
    VariantPatternSyntax,
    VariantSyntax,
    Walk,
    WalkSyntax,
)

OPERATOR_KINDS = {*PRODUCTS, *SUMS, *COMPARISONS, "is", "alias", "not", "andAlso", "or"}
LET_SIGNS = ("cmpEq", "is", "=")


# Body = Expr END
def parse_body(parser: Parser) -> Syntax:
    body = parse_expression(parser)
    end_line(parser)
    return body


# Block = OPEN Body CLOSE
def parse_block(parser: Parser) -> Syntax:
    open_block(parser)
    body = parse_body(parser)
    close_block(parser)
    return body


# Branch = Block | Expr END
def parse_branch(parser: Parser) -> Syntax:
    return parse_block(parser) if is_at_block(parser) else parse_body(parser)


# Expr = And { "or" And }
def parse_expression(parser: Parser) -> Syntax:
    if parser.tokens[parser.position].kind == "not":
        return continue_expression(parser, parse_conjunction(parser))
    left = parse_operand(parser)
    # Most expressions are one operand, and need not climb through the levels.
    if parser.tokens[parser.position].kind not in OPERATOR_KINDS or has_ended(parser):
        return left
    left = continue_comparison(parser, continue_sum(parser, continue_product(parser, left)))
    return continue_expression(parser, continue_conjunction(parser, left))


def continue_expression(parser: Parser, left: Syntax) -> Syntax:
    while next_kind(parser) == "or" and not has_ended(parser):
        left = expand_or(advance(parser).span, left, parse_conjunction(parser))
    return left


# And = Not { "and also" Not }
def parse_conjunction(parser: Parser) -> Syntax:
    return continue_conjunction(parser, parse_negation(parser))


def continue_conjunction(parser: Parser, left: Syntax) -> Syntax:
    while next_kind(parser) == "andAlso" and not has_ended(parser):
        left = expand_and(advance(parser).span, left, parse_negation(parser))
    return left


# Not = "not" Not | Comparison
def parse_negation(parser: Parser) -> Syntax:
    if next_kind(parser) != "not":
        return parse_comparison(parser)
    descend(parser)
    negation = expand_not(advance(parser).span, parse_negation(parser))
    parser.depth -= 1
    return negation


# Comparison = Sum [ CmpOp Sum | "is" "variant" Name | "not" "decreases" ]
def parse_comparison(parser: Parser) -> Syntax:
    return continue_comparison(parser, parse_sum(parser))


def continue_comparison(parser: Parser, left: Syntax) -> Syntax:
    token = peek(parser)
    if has_ended(parser):
        return left
    if token.kind in COMPARISONS:
        advance(parser)
        return OperatorSyntax(token.span, COMPARISONS[token.kind], [left, parse_sum(parser)])
    if token.kind in ("is", "alias") and token_ahead(parser, 1).kind == "variant":
        parser.position += 2
        return expand_is_variant(token.span, left, parse_name(parser))
    if token.kind == "not" and token_ahead(parser, 1).kind == "decreases":
        parser.position += 2
        return expand_not_decreases(parser, token.span, left)
    return left


# Sum = Product { ( "plus" | "minus" ) Product }
def parse_sum(parser: Parser) -> Syntax:
    return continue_sum(parser, parse_product(parser))


def continue_sum(parser: Parser, left: Syntax) -> Syntax:
    while next_kind(parser) in SUMS and not has_ended(parser):
        token = advance(parser)
        left = OperatorSyntax(token.span, SUMS[token.kind], [left, parse_product(parser)])
    return left


# Product = Operand { ( "times" | "divided by" | "modulo" ) Operand
#                   | "percent" [ "of" ] [ "field" ] Operand }
def parse_product(parser: Parser) -> Syntax:
    return continue_product(parser, parse_operand(parser))


def continue_product(parser: Parser, left: Syntax) -> Syntax:
    while next_kind(parser) in PRODUCTS and not has_ended(parser):
        token = advance(parser)
        if token.kind == "opPercent":
            accept(parser, "of")
            accept(parser, "field")
        left = OperatorSyntax(token.span, PRODUCTS[token.kind], [left, parse_operand(parser)])
    return left


# Operand = Primary { "." Name | "of" Operand { "and" Operand } }
def parse_operand(parser: Parser) -> Syntax:
    descend(parser)
    operand = parse_primary(parser)
    while parser.tokens[parser.position].kind in (".", "of") and not has_ended(parser):
        if next_kind(parser) == ".":
            operand = FieldSyntax(advance(parser).span, operand, parse_name(parser))
        else:
            operand = parse_call(parser, operand)
    parser.depth -= 1
    return operand


def is_bare_literal(parser: Parser, target: Syntax) -> bool:
    """Whether the operand just read is a number, a boolean, null or the word for an empty list."""
    if isinstance(target, LiteralSyntax):
        return not isinstance(target.value, str)
    position = parser.position - 1
    while parser.tokens[position].kind == ")":
        position -= 1
    return (
        isinstance(target, ListSyntax) and not target.items and parser.tokens[position].kind != "]"
    )


def parse_call(parser: Parser, target: Syntax) -> Syntax:
    if type(target) is not NameSyntax and is_bare_literal(parser, target):
        refuse(parser, target.span, say("parse-not-callable", keyword_text(parser, "of")))
    advance(parser)
    arguments = [parse_operand(parser)]
    while next_kind(parser) == "and" and not has_ended(parser):
        advance(parser)
        arguments.append(parse_operand(parser))
    match target:
        case NameSyntax():
            return CallSyntax(target.span, target.name, arguments)
        case LiteralSyntax(span, str() as name):
            return CallSyntax(span, name, arguments)
        case _:
            return ApplySyntax(target.span, target, arguments)


def parse_primary(parser: Parser) -> Syntax:
    token = parser.tokens[parser.position]
    if token.kind == "name":
        if not is_short_variant(parser):
            return parse_reference(parser)
        parser.position += 2
        return VariantSyntax(token.span, token.text, parse_inits(parser))
    if token.kind in LITERAL_KINDS:
        return LiteralSyntax(token.span, literal_value(advance(parser)))
    if token.kind == "(":
        return parse_parenthesised(parser)
    if token.kind == "[":
        return parse_list(parser)
    if not is_keyword(token):
        refuse_token(parser, say("wanted-expression"))
    if token.kind == "tString" and is_template(parser):
        return parse_template(parser)
    if begins_form(parser):
        return parse_form(parser, advance(parser))
    role = role_of(parser, token.kind)
    if role is Role.CONNECTIVE or not (role in (Role.NAME, Role.PREFIX) or is_local(parser, token)):
        refuse(parser, token.span, say("parse-keyword-operand", token.text))
    return parse_reference(parser)


def parse_reference(parser: Parser) -> Syntax:
    start = parser.position
    token, name = parser.tokens[start], parse_name(parser)
    if token.kind == "result" and slot_of(parser, RESULT) != NO_SLOT:
        name = RESULT
    if (slot := slot_of(parser, name)) != NO_SLOT:
        return LocalSyntax(token.span, name, slot)
    return resolve_name(parser, name, token.span, is_called(parser, start))


def parse_parenthesised(parser: Parser) -> Syntax:
    was_in_list, parser.is_in_list = parser.is_in_list, False
    advance(parser)
    parser.depth -= 1  # Parentheses leave no node.
    inner = parse_expression(parser)
    parser.depth += 1
    expect(parser, ")")
    parser.is_in_list = was_in_list
    return inner


# List = "[" END { Expr ( "and" | END [ "," ] ) END } "]"
def parse_list(parser: Parser) -> Syntax:
    was_in_list, parser.is_in_list = parser.is_in_list, True
    span, items = advance(parser).span, []
    end_line(parser)
    while parser.tokens[parser.position].kind not in ("]", "end", "dedent", ")"):
        items.append(parse_expression(parser))
        if parser.tokens[parser.position].kind in ("and", "newline", ","):
            if not accept(parser, "and"):
                end_line(parser)
                accept(parser, ",")
            end_line(parser)
    expect(parser, "]")
    parser.is_in_list = was_in_list
    return ListSyntax(span, items)


# "list of" Sum { ( "," | "and" ) Sum }
def parse_list_of(parser: Parser, span: Span) -> Syntax:
    was_in_list, parser.is_in_list = parser.is_in_list, True
    items = [parse_sum(parser)]
    while not has_ended(parser) and (accept(parser, ",") or accept(parser, "and")):
        items.append(parse_sum(parser))
    parser.is_in_list = was_in_list
    return ListSyntax(span, items)


def parse_form(parser: Parser, token: Token) -> Syntax:
    """The form that a keyword begins. The keyword has been read."""
    span = token.span
    match token.kind:
        case "let":
            return parse_let(parser, span)
        case "if":
            return parse_if(parser, span)
        case "match":
            return parse_match(parser, span)
        case "variant" | "record" | "function":
            return parse_construct(parser, token)
        case "map" | "filter":
            return parse_walk(parser, token)
        case "fold":
            return parse_fold(parser, span)
        case "forall":
            return parse_for_all(parser, span)
        case "listOf":
            return parse_list_of(parser, span)
        case "field":
            return parse_field_form(parser, span)
        case "inMonad":
            return parse_monad_block(parser, span)
        case "embeddedFile" | "embeddedFolder":
            embed = EmbedSyntax(span, parse_string(parser), token.kind == "embeddedFolder")
            parser.embeds.append(embed)
            return embed
        case "compileTime":
            first_slot = parser.locals.count
            return CompileTimeSyntax(span, parse_operand(parser), first_slot)
        case "emptyList":
            return ListSyntax(span, [])
        case "empty" if not starts_operand(parser, peek(parser)):
            return ListSyntax(span, [])
        case _:
            return parse_builtin(parser, span, BUILTINS[token.kind])


def parse_after(parser: Parser, kinds: list[str]) -> Syntax:
    """One of these words, and an operand."""
    if not any(accept_word(parser, kind) for kind in kinds):
        refuse_token(
            parser, either(parser, *kinds) if kinds[1:] else describe_kind(parser, kinds[0])
        )
    return parse_operand(parser)


def parse_builtin(parser: Parser, span: Span, operator: Operator) -> Syntax:
    operands = [parse_operand(parser)]
    match operator:
        case Operator.CHAR | Operator.ITEM | Operator.APPEND | Operator.PREPEND:
            operands.append(parse_after(parser, ["to"]))
        case Operator.SUBSTRING:
            operands.append(parse_after(parser, ["from", "with"]))
            operands.append(parse_after(parser, ["to", "by"]))
        case Operator.SPLIT:
            operands.append(parse_after(parser, ["by", "with"]))
        case Operator.JOIN if accept_word(parser, "with") or accept_word(parser, "to"):
            return OperatorSyntax(span, Operator.CONCAT, [*operands, parse_operand(parser)])
        case Operator.JOIN:
            operands.append(parse_after(parser, ["by", "with"]))
        case Operator.DECOMPOSE:
            expect(parser, "intoCharacters")
    return OperatorSyntax(span, operator, operands)


# "field" Name [ ( "at" | "from" ) Operand ]
def parse_field_form(parser: Parser, span: Span) -> Syntax:
    name = parse_name(parser)
    if accept(parser, "at") or accept(parser, "from"):
        return FieldSyntax(span, parse_operand(parser), name)
    return resolve_name(parser, name, span, next_kind(parser) == "of")


# Construct = ( "variant" | "record" | "function" ) Name [ ( "with" | "contains" ) Inits ]
#           | "record" Name "from" Name { "." Name } "with" Inits
def parse_construct(parser: Parser, token: Token) -> Syntax:
    name, base = parse_name(parser), None
    if token.kind == "record" and is_record_update(parser):
        advance(parser)
        base = parse_reference(parser)
        while next_kind(parser) == ".":
            base = FieldSyntax(advance(parser).span, base, parse_name(parser))
    inits = parse_inits(parser) if accept_fields(parser) else []
    if token.kind == "record":
        return RecordSyntax(token.span, name, base, inits)
    return (VariantSyntax if token.kind == "variant" else TagSyntax)(token.span, name, inits)


# Inits = Name [ "equals" Sum ] { ( "and" | "," ) Name [ "equals" Sum ] }
def parse_inits(parser: Parser) -> list[InitSyntax]:
    inits: dict[str, InitSyntax] = {}
    while True:
        span, name = peek(parser).span, parse_name(parser)
        if name in inits:
            refuse(parser, span, say("parse-repeated-field", name))
        if accept(parser, "cmpEq"):
            inits[name] = InitSyntax(name, parse_sum(parser))
        elif slot_of(parser, name) != NO_SLOT:
            inits[name] = InitSyntax(name, LocalSyntax(span, name, slot_of(parser, name)))
        else:
            refuse(parser, span, say("parse-no-local", name, keyword_text(parser, "cmpEq")))
        if not continues_inits(parser):
            return list(inits.values())
        advance(parser)


def continues_inits(parser: Parser) -> bool:
    kind = next_kind(parser)
    if has_ended(parser) or kind not in (",", "and"):
        return False
    return not parser.is_in_list if kind == "," else token_ahead(parser, 2).kind == "cmpEq"


# Let = "let" Name "equals" Expr END Body | "let" Fields "from" Expr END Body
def parse_let(parser: Parser, span: Span) -> Syntax:
    size, place = scope_size(parser), peek(parser).span
    name = parse_local_name(parser, True)
    syntax: Syntax
    if next_kind(parser) in LET_SIGNS:
        advance(parser)
        value = parse_body(parser)
        syntax = LetSyntax(span, bind_local(parser, name), value, parse_body(parser))
    elif accept_fields(parser):
        syntax = parse_let_variant(parser, span, name)
    else:
        fields = parse_fields(parser, place, name, True)
        if not accept(parser, "from"):
            refuse_token(parser, either(parser, "cmpEq", "from"))
        value = parse_body(parser)
        holder, binds = new_binder(parser, "record\0"), bind_fields(parser, fields)
        syntax = expand_let_fields(span, holder, value, binds, parse_body(parser))
    leave_scope(parser, size)
    return syntax


# "let" Name Binds "from" Expr ( END Else | OPEN Else CLOSE | END ) Body
# Else = "else" ( "return" NL | Branch )
def parse_let_variant(parser: Parser, span: Span, name: str) -> Syntax:
    fields = parse_binds(parser, True)
    expect(parser, "from")
    subject = parse_body(parser)
    is_indented = accept(parser, "indent")
    others, returns_rest = [], False
    if is_indented or next_kind(parser) == "else":
        expect(parser, "else")
        returns_rest = next_kind(parser) == "monadUnit" and token_ahead(parser, 1).kind == "newline"
        if returns_rest:
            parser.position += 2
        else:
            others = [CaseSyntax(span, [AnyPatternSyntax(None)], parse_branch(parser))]
    if is_indented:
        close_block(parser)
    pattern = VariantPatternSyntax(name, bind_fields(parser, fields))
    cases = [CaseSyntax(span, [pattern], parse_body(parser)), *others]
    return MatchSyntax(span, subject, cases, returns_rest)


# If = "if" Expr ( "then" Branch ( "else" Branch | OPEN "else" Branch CLOSE )
#                | OPEN "then" Branch "else" Branch CLOSE )
def parse_if(parser: Parser, span: Span) -> Syntax:
    test = parse_expression(parser)
    is_indented = accept_block(parser)
    expect(parser, "then")
    taken = parse_branch(parser)
    is_indented = is_indented or accept_block(parser)
    expect(parser, "else")
    otherwise = parse_branch(parser)
    if is_indented:
        close_block(parser)
    return IfSyntax(span, test, taken, otherwise)


def accept_block(parser: Parser) -> bool:
    is_there = is_at_block(parser)
    if is_there:
        open_block(parser)
    return is_there


# Match = "match" Expr OPEN Case { Case } CLOSE
def parse_match(parser: Parser, span: Span) -> Syntax:
    subject = parse_expression(parser)
    open_block(parser)
    cases = [parse_case(parser)]
    while next_kind(parser) != "dedent":
        cases.append(parse_case(parser))
    close_block(parser)
    return MatchSyntax(span, subject, cases, False)


# Case = "case" Patterns ( "then" Branch | OPEN ( "then" Branch | Body ) CLOSE )
def parse_case(parser: Parser) -> CaseSyntax:
    size, span = scope_size(parser), peek(parser).span
    expect(parser, "case")
    patterns = parse_patterns(parser, span)
    if accept_block(parser):
        body = parse_branch(parser) if accept(parser, "then") else parse_body(parser)
        close_block(parser)
    else:
        expect(parser, "then")
        body = parse_branch(parser)
    leave_scope(parser, size)
    return CaseSyntax(span, patterns, body)


# Lambda = ( ARROW | ":" ) ( Block | Expr ) | Block
def parse_lambda(parser: Parser, size: int) -> Syntax:
    """The scope goes back to `size` after it."""
    if not (is_at_block(parser) or accept(parser, ":")):
        expect(parser, "arrow")
    body = parse_block(parser) if is_at_block(parser) else parse_expression(parser)
    leave_scope(parser, size)
    return body


# Map = "map" Comparison "as" Name Lambda; Filter = "filter" Comparison "where" Name Lambda
def parse_walk(parser: Parser, token: Token) -> Syntax:
    size, over = scope_size(parser), parse_comparison(parser)
    expect(parser, "as" if token.kind == "map" else "where")
    element = bind_local(parser, parse_name(parser))
    return WalkSyntax(token.span, Walk(token.kind), over, element, parse_lambda(parser, size))


# Fold = "fold" Comparison "starting with" Comparison "as" Name "and" Name Lambda
def parse_fold(parser: Parser, span: Span) -> Syntax:
    size, over = scope_size(parser), parse_comparison(parser)
    expect(parser, "startingWith")
    start = parse_comparison(parser)
    expect(parser, "as")
    accumulator = bind_local(parser, parse_name(parser))
    expect(parser, "and")
    element = bind_local(parser, parse_name(parser))
    return FoldSyntax(span, over, start, accumulator, element, parse_lambda(parser, size))


# ForAll = "for all" Name "from" Comparison ":" Expr
def parse_for_all(parser: Parser, span: Span) -> Syntax:
    size, name = scope_size(parser), parse_name(parser)
    expect(parser, "from")
    over = parse_comparison(parser)
    expect(parser, ":")
    element, body = bind_local(parser, name), parse_expression(parser)
    leave_scope(parser, size)
    return WalkSyntax(span, Walk.FOR_ALL, over, element, body)


# InMonad = "in monad" Name OPEN { "let" Name "equals" Expr END } "return" Expr END CLOSE
def parse_monad_block(parser: Parser, span: Span) -> Syntax:
    size, name, lines = scope_size(parser), parse_name(parser), []
    open_block(parser)
    while next_kind(parser) == "let":
        place, local = advance(parser).span, parse_name(parser)
        if not (accept(parser, "is") or accept(parser, "=")):
            expect(parser, "cmpEq")
        value = parse_body(parser)
        lines.append(MonadLine(place, bind_local(parser, local), value))
    expect(parser, "monadUnit")
    last = parse_body(parser)
    close_block(parser)
    leave_scope(parser, size)
    return expand_monad(parser, span, name, lines, last)


# Template = "string" "from" STRING
def parse_template(parser: Parser) -> Syntax:
    span, token = peek(parser).span, token_ahead(parser, 2)
    parser.position += 3
    parts: list[Syntax] = []
    text, *chunks = token.text.split("${")
    hole: list[str] = []  # The pieces of a hole that is not closed yet.
    if text:
        parts.append(LiteralSyntax(span, text))
    for chunk in chunks:
        inside, brace, text = chunk.partition("}")
        hole.append(inside)
        if brace:
            value = parse_hole(parser, token.span, "${".join(hole))
            parts.append(OperatorSyntax(span, Operator.TO_TEXT, [value]))
            parts += [LiteralSyntax(span, text)] if text else []
            hole = []
    if hole:
        refuse(parser, token.span, say("parse-open-hole"))
    return expand_template(span, parts)


def parse_hole(parser: Parser, span: Span, text: str) -> Syntax:
    lexed = lex(parser.lexicon, f"({text}\n)")
    if lexed.fault:
        refuse(parser, span, lexed.fault[1])
    if lexed.tokens[1].kind == ")":
        refuse(parser, span, say("parse-empty-hole"))
    tokens, position = parser.tokens, parser.position
    parser.tokens, parser.position = [replace(each, span=span) for each in lexed.tokens], 0
    inner = parse_parenthesised(parser)
    expect(parser, "newline")
    expect(parser, "end")
    parser.tokens, parser.position = tokens, position
    return inner
