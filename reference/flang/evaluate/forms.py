"""The operators and builtin forms, as functions from values to a value (evaluation 4 and 5)."""

import hashlib
import math
import operator
import re
from collections.abc import Callable

from flang.evaluate.lists import List, append, front, item_at, items_of, list_of, prepend, rest
from flang.evaluate.ropes import SHORT, Rope, String, concatenate, first_character, text_of
from flang.evaluate.values import EvaluationError, Value, equal
from flang.library.json import quote
from flang.library.numbers import number_text
from flang.messages import say
from flang.syntax.tree import Operator

LAST_CODE = 0x10FFFF
SURROGATES = range(0xD800, 0xE000)
NUMERAL = re.compile(r"[+-]?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
BLANKS = (
    "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)


def refusal(key: str, *numbers: float) -> EvaluationError:
    return EvaluationError(say(key, *(number_text(float(number)) for number in numbers)))


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def modulo(a: float, b: float) -> float:
    return math.nan if b == 0 or math.isinf(a) else math.fmod(a, b)


def head(xs: List) -> Value:
    if not xs.length:
        raise refusal("head-empty")
    return front(xs)


def tail(xs: List) -> List:
    if not xs.length:
        raise refusal("tail-empty")
    return rest(xs)


def item(position: float, xs: List) -> Value:
    if not position.is_integer():
        raise refusal("item-fraction", position, xs.length)
    if not 1 <= position <= xs.length:
        raise refusal("item-range", position, xs.length)
    return item_at(xs, int(position) - 1)


def contains(whole: List | String, part: Value) -> bool:
    if not isinstance(whole, List):
        return text_of(part) in text_of(whole)
    if type(part) is str and len(part) <= SHORT:
        return part in items_of(whole)
    return any(equal(each, part) for each in items_of(whole))


def char(position: float, string: String) -> str:
    if not position.is_integer():
        raise refusal("char-fraction", position, len(string))
    if not 1 <= position <= len(string):
        raise refusal("char-range", position, len(string))
    return first_character(string) if position == 1 else text_of(string)[int(position) - 1]


def substring(string: String, first: float, last: float) -> str:
    length = len(string)
    for position in first, last:
        if not position.is_integer():
            raise refusal("substring-fraction", position, length)
    if not 1 <= first <= length + 1:
        raise refusal("substring-start", first, length)
    if not first - 1 <= last <= length:
        raise refusal("substring-end", last, length, first)
    return text_of(string)[int(first) - 1 : int(last)]


def join(strings: List, separator: String) -> str:
    return text_of(separator).join([text_of(string) for string in items_of(strings)])


def split(string: String, separator: String) -> List:
    if not separator:
        raise refusal("split-empty")
    return list_of(text_of(string).split(text_of(separator)))


def character_code(string: String) -> float:
    if not string:
        raise refusal("code-of-empty")
    return float(ord(first_character(string)))


def character_by_code(code: float) -> str:
    if not code.is_integer():
        raise refusal("code-fraction", code)
    if not 0 <= code <= LAST_CODE or int(code) in SURROGATES:
        raise refusal("code-range", code)
    return chr(int(code))


def read_number(text: str) -> float | None:
    """None when the text is no numeral. One that is too large gives an infinity."""
    numeral = text.strip(BLANKS)
    return float(numeral) if NUMERAL.fullmatch(numeral) else None


def to_number(string: String) -> float:
    number = read_number(text_of(string))
    if number is None or math.isinf(number):
        key = "to-number-malformed" if number is None else "to-number-infinite"
        raise EvaluationError(say(key, quote(text_of(string))))
    return number


def to_text(value: Value) -> String:
    match value:
        case str() | Rope():
            return value
        case float():
            return number_text(value)
        case bool():
            return "да" if value else "нет"
        case None:
            return "ничто"
        case _:
            raise refusal("no-text")


# Every form but `to number or failure`, whose result needs the program's own shapes.
FORMS: dict[Operator, Callable[..., Value]] = {
    Operator.ADD: operator.add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: operator.mul,
    Operator.DIVIDE: divide,
    Operator.MODULO: modulo,
    Operator.PERCENT: lambda share, whole: share / 100 * whole,
    Operator.EQUAL: equal,
    Operator.UNEQUAL: lambda left, right: not equal(left, right),
    Operator.GREATER: operator.gt,
    Operator.LESS: operator.lt,
    Operator.AT_LEAST: operator.ge,
    Operator.AT_MOST: operator.le,
    Operator.CONCAT: concatenate,
    Operator.LENGTH: lambda whole: float(whole.length if type(whole) is List else len(whole)),
    Operator.IS_EMPTY: lambda whole: not (whole.length if type(whole) is List else whole),
    Operator.HEAD: head,
    Operator.TAIL: tail,
    Operator.ITEM: item,
    Operator.APPEND: append,
    Operator.PREPEND: prepend,
    Operator.CONTAINS: contains,
    Operator.BEGINS_WITH: lambda string, prefix: text_of(string).startswith(text_of(prefix)),
    Operator.CHAR: char,
    Operator.SUBSTRING: substring,
    Operator.JOIN: join,
    Operator.SPLIT: split,
    Operator.DECOMPOSE: lambda string: list_of(list(text_of(string))),
    Operator.CHAR_CODE: character_code,
    Operator.CHAR_FROM_CODE: character_by_code,
    Operator.HASH256: lambda string: hashlib.sha256(text_of(string).encode()).hexdigest(),
    Operator.TO_NUMBER: to_number,
    Operator.TO_TEXT: to_text,
}
