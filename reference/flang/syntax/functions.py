"""Parse a function: its signature, contracts, examples and body, in any order."""

from flang.limits import MAX_FUNCTION_NODES, MAX_PARAMETERS, MAX_TREE_DEPTH
from flang.messages import Message, say
from flang.problem import NO_SPAN
from flang.syntax.bulk import TOO_DEEP, computed_parts, count_nodes, function_trees
from flang.syntax.cursor import (
    Parser,
    accept,
    advance,
    close_block,
    describe_kind,
    either,
    end_line,
    expect,
    expect_one_of,
    is_at_block,
    is_name,
    next_kind,
    open_block,
    parse_name,
    peek,
    position_after,
    refuse,
    refuse_token,
    token_ahead,
)
from flang.syntax.expressions import parse_body
from flang.syntax.locals import (
    RESULT,
    bind_local,
    forget_locals,
    leave_scope,
    new_binder,
    scope_size,
    show_local,
)
from flang.syntax.tree import (
    Binder,
    CallSyntax,
    ContractSyntax,
    ExampleSyntax,
    FunctionDeclaration,
    InitSyntax,
    LiteralSyntax,
    LocalSyntax,
    NamedTypeSyntax,
    ParameterSyntax,
    SkippedDeclaration,
    Syntax,
)
from flang.syntax.types import parse_type, parse_type_parameters

NO_BODY = LiteralSyntax(NO_SPAN, None)


# Function = [ "total" ] "function" Name [ TParams ] [ Accepts ] [ Returns ] OPEN { Clause } CLOSE
def parse_function(parser: Parser, skipped: list[SkippedDeclaration]) -> FunctionDeclaration:
    forget_locals(parser)
    span, is_total = peek(parser).span, accept(parser, "total")
    expect(parser, "function")
    name, parameters = parse_name(parser), parse_type_parameters(parser)
    slot = new_binder(parser, RESULT).slot
    function = FunctionDeclaration(
        span, name, is_total, parameters, [], None, None, [], [], [], NO_BODY, slot, 0
    )
    if accept(parser, "accepts"):
        parse_parameters(parser, function)
    if accept(parser, "returns"):
        function.outcome = parse_type(parser)
    if is_at_block(parser) or next_kind(parser) != "newline":
        open_block(parser)
        while next_kind(parser) != "dedent":
            parse_clause(parser, function, skipped)
        close_block(parser)
    if function.body is NO_BODY:
        refuse(parser, span, say("parse-missing", name, say("wanted-body")))
    function.slot_count = parser.locals.count
    check_bulk(parser, function)
    return function


def check_bulk(parser: Parser, function: FunctionDeclaration) -> None:
    count = count_nodes(0, function_trees(function), 1)
    if count == TOO_DEEP:
        refuse(parser, function.span, say("limit-tree-depth", str(MAX_TREE_DEPTH)))
    if count > MAX_FUNCTION_NODES:
        message = say("limit-function-nodes", function.name, str(MAX_FUNCTION_NODES))
        refuse(parser, function.span, message)


# Accepts = "accepts" Name [ ( ":" | "is" ) Type ] { "," … }
def parse_parameters(parser: Parser, function: FunctionDeclaration) -> None:
    while True:
        span, name = peek(parser).span, parse_name(parser)
        if len(function.parameters) == MAX_PARAMETERS:
            refuse(parser, span, say("limit-parameters", function.name, str(MAX_PARAMETERS)))
        has_type = accept(parser, ":") or accept(parser, "is")
        written = parse_type(parser) if has_type else NamedTypeSyntax(name, [])
        function.parameters.append(ParameterSyntax(span, bind_local(parser, name), written))
        if not accept(parser, ","):
            return


def parse_clause(
    parser: Parser, function: FunctionDeclaration, skipped: list[SkippedDeclaration]
) -> None:
    token = peek(parser)
    if accept(parser, "accepts"):
        parse_parameters(parser, function)
    elif accept(parser, "returns"):
        function.outcome = parse_type(parser)
    elif accept(parser, "decreases"):
        if function.measure is not None:
            refuse(
                parser,
                token.span,
                say("parse-repeated", function.name, wanted_line(parser, "decreases")),
            )
        function.measure = parse_body(parser)
    elif token.kind in ("requires", "ensures", "forall"):
        if "exists" in [each.kind for each in parser.tokens[parser.position : line_end(parser)]]:
            skipped.append(skip_declaration(parser))
        else:
            parse_contract(parser, function)
    elif token.kind == "example":
        function.examples.append(parse_example(parser))
    else:
        body = parse_body(parser)
        if function.body is not NO_BODY:
            refuse(parser, token.span, say("parse-repeated", function.name, say("wanted-body")))
        function.body = body
    end_line(parser)


def wanted_line(parser: Parser, kind: str) -> Message:
    return say("wanted-line", describe_kind(parser, kind))


def admit_line(parser: Parser, name: str, kinds: list[str], is_repeat: bool) -> None:
    """Refuse the line at hand in the declaration `name`, if it is of another kind or a repeat."""
    token = peek(parser)
    if is_repeat:
        refuse(parser, token.span, say("parse-repeated", name, wanted_line(parser, token.kind)))
    expect_one_of(parser, kinds)


def line_end(parser: Parser) -> int:
    """The position of the next line break outside brackets, or of the end of the file."""
    position, brackets = parser.position, 0
    while (kind := parser.tokens[position].kind) != "end" and (brackets or kind != "newline"):
        brackets = max(brackets + (kind in ("(", "[", "{")) - (kind in (")", "]", "}")), 0)
        position = position_after(parser, position)
    return position


def skip_declaration(parser: Parser) -> SkippedDeclaration:
    """Pass over a line of the proof layer, and the block under it."""
    token, following = peek(parser), token_ahead(parser, 1)
    parser.position = line_end(parser)
    end_line(parser)
    blocks = int(accept(parser, "indent"))
    while blocks and next_kind(parser) != "end":
        kind = advance(parser).kind
        blocks += (kind == "indent") - (kind == "dedent")
    return SkippedDeclaration(
        token.span, token.kind, following.text if is_name(following) else None
    )


# "requires" Name Expr END | [ "for all" Name { ( "," | "and" ) Name } ] "ensures" Name Expr END
def parse_contract(parser: Parser, function: FunctionDeclaration) -> None:
    size, span = scope_size(parser), peek(parser).span
    is_precondition = accept(parser, "requires")
    if not is_precondition:
        if accept(parser, "forall"):
            parse_quantified(parser, function)
        expect(parser, "ensures")
        show_local(parser, Binder(RESULT, function.result_slot))
    name = parse_name(parser)
    parser.is_in_contract = True
    contract = ContractSyntax(span, name, parse_body(parser))
    parser.is_in_contract = False
    leave_scope(parser, size)
    (function.preconditions if is_precondition else function.postconditions).append(contract)


def parse_quantified(parser: Parser, function: FunctionDeclaration) -> None:
    while True:
        span, name = peek(parser).span, parse_name(parser)
        if name not in [each.binder.name for each in function.parameters]:
            refuse(parser, span, say("parse-not-parameter", name, function.name))
        if not (accept(parser, ",") or accept(parser, "and")):
            return


# Example = "example" Name OPEN { "given" Name "equals" Expr END | Expected } CLOSE
# Expected = "expected" [ "result" ] [ CmpOp ] Expr END
def parse_example(parser: Parser) -> ExampleSyntax:
    span, name = advance(parser).span, parse_name(parser)
    givens: dict[str, InitSyntax] = {}
    wanted = None
    if is_at_block(parser) or next_kind(parser) != "newline":
        open_block(parser)
        while next_kind(parser) != "dedent":
            if accept(parser, "given"):
                given = parse_name(parser)
                expect(parser, "cmpEq")
                givens[given] = InitSyntax(given, parse_constant(parser))
            elif accept(parser, "expected"):
                accept(parser, "result")
                if next_kind(parser).startswith("cmp"):
                    advance(parser)
                wanted = parse_constant(parser)
            else:
                refuse_token(parser, either(parser, "given", "expected"))
        close_block(parser)
    if wanted is None:
        refuse(parser, span, say("parse-missing", name, wanted_line(parser, "expected")))
    return ExampleSyntax(span, name, list(givens.values()), wanted)


def parse_constant(parser: Parser) -> Syntax:
    value = parse_body(parser)
    for part in computed_parts(value)[:1]:
        refuse(parser, part.span, say("parse-not-constant", describe_form(part)))
    return value


def describe_form(syntax: Syntax) -> Message:
    match syntax:
        case LocalSyntax(name=name):
            return say("form-local", name)
        case CallSyntax(name=name):
            return say("form-call", name)
        case _:
            return say("form-computed")
