"""Parse types, and the declarations of records, sums and aliases."""

from flang.messages import say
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
    is_at_block,
    next_kind,
    open_block,
    parse_name,
    parse_names,
    peek,
    refuse,
    refuse_token,
    token_ahead,
)
from flang.syntax.tree import (
    AliasDefinition,
    FieldDeclaration,
    FunctionTypeSyntax,
    ListTypeSyntax,
    NamedTypeSyntax,
    RecordDefinition,
    ScalarTypeSyntax,
    StateTypeSyntax,
    SumDefinition,
    TypeDeclaration,
    TypeSyntax,
    VariantDeclaration,
)

SCALAR_KINDS = {
    "tNumber": "number",
    "tMoney": "number",
    "tString": "string",
    "tDate": "string",
    "tFlag": "flag",
    "litNull": "nothing",
}


# Type = TypeAtom [ ARROW Type ]
def parse_type(parser: Parser) -> TypeSyntax:
    descend(parser)
    written = parse_type_atom(parser)
    if accept(parser, "arrow"):
        written = FunctionTypeSyntax([written], parse_type(parser))
    parser.depth -= 1
    return written


# TypeAtom = scalar | "list" Type | "function" [ "from" TypeArgs ] "to" Type | "state" Name
#          | ( NAME | STRING ) [ "of" TypeArgs ] | "(" Type ")"
def parse_type_atom(parser: Parser) -> TypeSyntax:
    kind = next_kind(parser)
    if kind in SCALAR_KINDS:
        return ScalarTypeSyntax(SCALAR_KINDS[advance(parser).kind])
    if kind in ("name", "string"):
        name = advance(parser).text
        return NamedTypeSyntax(name, parse_type_arguments(parser) if accept(parser, "of") else [])
    if accept(parser, "list") or accept(parser, "listOf"):
        return ListTypeSyntax(parse_type(parser))
    if accept(parser, "function"):
        parameters = parse_type_arguments(parser) if accept(parser, "from") else []
        if not accept_word(parser, "to"):
            refuse_token(parser, describe_kind(parser, "to"))
        return FunctionTypeSyntax(parameters, parse_type(parser))
    if accept(parser, "state"):
        return StateTypeSyntax(parse_name(parser))
    if not accept(parser, "("):
        refuse_token(parser, say("wanted-type"))
    parser.depth -= 1  # Parentheses leave no node.
    written = parse_type(parser)
    parser.depth += 1
    expect(parser, ")")
    return written


# TypeArgs = Type { "and" Type }
def parse_type_arguments(parser: Parser) -> list[TypeSyntax]:
    arguments = [parse_type(parser)]
    while next_kind(parser) == "and" and token_ahead(parser, 2).kind != ":":
        advance(parser)
        arguments.append(parse_type(parser))
    return arguments


# TParams = "of" Name { "and" Name }
def parse_type_parameters(parser: Parser) -> list[str]:
    return parse_names(parser, ["and"]) if accept(parser, "of") else []


# Object = ( "object" | "record" ) Name [ TParams ] END [ OPEN { Field } CLOSE ]
def parse_object(parser: Parser) -> TypeDeclaration:
    span, name = advance(parser).span, parse_name(parser)
    parameters, fields = parse_type_parameters(parser), []
    end_line(parser)
    if accept(parser, "indent"):
        while next_kind(parser) != "dedent":
            fields.append(parse_field(parser))
        close_block(parser)
    return TypeDeclaration(span, name, parameters, RecordDefinition(fields))


# Field = "nested object" Name END | Name ( ":" | "is" | "may be" ) Type END
def parse_field(parser: Parser) -> FieldDeclaration:
    span, is_nested = peek(parser).span, accept(parser, "nested")
    name = parse_name(parser)
    is_optional = not is_nested and accept(parser, "maybeIs")
    if not (is_nested or is_optional or accept(parser, "is")):
        expect(parser, ":")
    written = NamedTypeSyntax(name, []) if is_nested else parse_type(parser)
    end_line(parser)
    return FieldDeclaration(span, name, written, is_optional)


# TypeDecl = "type" Name [ TParams ] ( ( "is" | "=" ) Type END | OPEN Variant { Variant } CLOSE )
def parse_type_declaration(parser: Parser) -> TypeDeclaration:
    span, name = advance(parser).span, parse_name(parser)
    parameters = parse_type_parameters(parser)
    if next_kind(parser) in ("alias", "is", "="):
        advance(parser)
        written = parse_type(parser)
        end_line(parser)
        return TypeDeclaration(span, name, parameters, AliasDefinition(written))
    if not is_at_block(parser):
        if next_kind(parser) == "newline":
            refuse(parser, span, say("parse-missing", name, either(parser, "variant", "is")))
        refuse_token(parser, either(parser, "is", "indent"))
    open_block(parser)
    variants = []
    while next_kind(parser) != "dedent":
        variants.append(parse_variant(parser))
    close_block(parser)
    return TypeDeclaration(span, name, parameters, SumDefinition(variants))


# Variant = "variant" Name [ ( "contains" | "with" ) VField { ( "," | "and" ) VField } ] END
def parse_variant(parser: Parser) -> VariantDeclaration:
    span = peek(parser).span
    expect(parser, "variant")
    name, fields = parse_name(parser), []
    has_field = accept(parser, "contains") or accept_word(parser, "with")
    while has_field:
        place, field = peek(parser).span, parse_name(parser)
        expect(parser, ":")
        fields.append(FieldDeclaration(place, field, parse_type(parser), False))
        has_field = accept(parser, ",") or accept(parser, "and")
    end_line(parser)
    return VariantDeclaration(span, name, fields)
