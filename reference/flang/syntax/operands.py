"""Decide what a keyword means where an operand is expected, and look ahead for optional forms."""

from enum import Enum

from flang.syntax.cursor import (
    Parser,
    first_word_kind,
    is_name,
    peek,
    position_after,
    token_ahead,
)
from flang.syntax.locals import NO_SLOT, slot_of
from flang.syntax.tokens import Token, is_keyword
from flang.syntax.tree import Operator


class Role(Enum):
    CONNECTIVE = "is never a name"
    NAME = "is a name"
    FORM = "is a literal, or always begins its form"
    PREFIX = "begins its form before an operand, and is otherwise a name"
    BUILTIN = "begins its form before an operand"
    CONSTRUCTOR = "begins its form before a name"
    OTHER = "can only be a local"


PRODUCTS = {
    "opMul": Operator.MULTIPLY,
    "opDiv": Operator.DIVIDE,
    "opMod": Operator.MODULO,
    "opPercent": Operator.PERCENT,
}
SUMS = {"opAdd": Operator.ADD, "opSub": Operator.SUBTRACT}
COMPARISONS = {
    "cmpEq": Operator.EQUAL,
    "cmpNeq": Operator.UNEQUAL,
    "cmpGt": Operator.GREATER,
    "cmpLt": Operator.LESS,
    "cmpLte": Operator.AT_MOST,
    "cmpGte": Operator.AT_LEAST,
    "contains": Operator.CONTAINS,
    "beginsWith": Operator.BEGINS_WITH,
}
BUILTINS = {
    "length": Operator.LENGTH,
    "head": Operator.HEAD,
    "tail": Operator.TAIL,
    "empty": Operator.IS_EMPTY,
    "toNumber": Operator.TO_NUMBER,
    "toText": Operator.TO_TEXT,
    "toNumberOrFail": Operator.TO_NUMBER_OR_FAIL,
    "charCode": Operator.CHAR_CODE,
    "charFromCode": Operator.CHAR_FROM_CODE,
    "hash256": Operator.HASH256,
    "char": Operator.CHAR,
    "item": Operator.ITEM,
    "add": Operator.APPEND,
    "prepend": Operator.PREPEND,
    "substring": Operator.SUBSTRING,
    "split": Operator.SPLIT,
    "join": Operator.JOIN,
    "decompose": Operator.DECOMPOSE,
}
ROLE_KEYWORDS = {
    Role.BUILTIN: f"map filter fold {' '.join(BUILTINS)}",
    Role.PREFIX: "length head tail",
    Role.CONNECTIVE: "of and andAlso or not with from to by at as where then else case is alias "
    f"startingWith intoCharacters {' '.join([*PRODUCTS, *SUMS, *COMPARISONS])}",
    Role.NAME: "tNumber tString tFlag tMoney tDate total result",
    Role.FORM: "litTrue litFalse litNull emptyList if match let listOf inMonad embeddedFile "
    "embeddedFolder compileTime empty",
    Role.CONSTRUCTOR: "variant record function field",
}
ROLES = {keyword: role for role, keywords in ROLE_KEYWORDS.items() for keyword in keywords.split()}


def role_of(parser: Parser, kind: str) -> Role:
    if kind == "forall" and parser.is_in_contract:
        return Role.FORM
    return ROLES.get(kind, Role.OTHER)


def is_local(parser: Parser, token: Token) -> bool:
    return slot_of(parser, token.text) != NO_SLOT


def starts_operand(parser: Parser, token: Token) -> bool:
    if not is_keyword(token):
        return token.kind in ("name", "number", "string", "(", "[")
    role = role_of(parser, token.kind)
    return is_local(parser, token) if role is Role.OTHER else role is not Role.CONNECTIVE


def begins_form(parser: Parser) -> bool:
    """Whether the keyword at hand begins its form."""
    token = peek(parser)
    role = role_of(parser, token.kind)
    if role is Role.FORM:
        return True
    following = token_ahead(parser, 1)
    if is_local(parser, token) and (
        role_of(parser, following.kind) is Role.CONNECTIVE
        or role_of(parser, first_word_kind(parser, following)) is Role.CONNECTIVE
    ):
        return False
    if role is Role.CONSTRUCTOR:
        return is_name(following)
    return role in (Role.PREFIX, Role.BUILTIN) and starts_operand(parser, following)


def is_short_variant(parser: Parser) -> bool:
    """NAME "with" ( NAME | STRING ) "equals", unless a builtin form is waiting for that `with`."""
    tokens, position = parser.tokens, parser.position
    return (
        first_word_kind(parser, tokens[position + 1]) == "with"
        and tokens[position + 2].kind in ("name", "string")
        and tokens[position + 3].kind == "cmpEq"
        and tokens[position - 1].kind not in ("join", "split", "substring")
    )


def is_template(parser: Parser) -> bool:
    kinds = [token_ahead(parser, count).kind for count in range(4)]
    return kinds[:3] == ["tString", "from", "string"] and kinds[3] != "of"


def is_record_update(parser: Parser) -> bool:
    """ "from" Name { "." Name } "with" """
    position, joiner = parser.position, "from"
    while parser.tokens[position].kind == joiner:
        position = position_after(parser, position)
        if not is_name(parser.tokens[position]):
            return False
        position, joiner = position_after(parser, position), "."
    return joiner == "." and first_word_kind(parser, parser.tokens[position]) == "with"


def is_called(parser: Parser, start: int) -> bool:
    """Whether `of` follows the name just read from `start`, parentheses aside."""
    tokens, count = parser.tokens, 0
    while tokens[parser.position + count].kind == ")" and tokens[start - 1 - count].kind == "(":
        count += 1
    return tokens[parser.position + count].kind == "of"
