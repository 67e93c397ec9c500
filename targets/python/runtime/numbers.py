"""{{banner}}

Numbers are floats. Where Python raises or rounds its own way, these follow IEEE 754.
"""

import json
import re
from decimal import Decimal
from math import copysign, floor, fmod, inf, isfinite, isinf, isnan, nan, sqrt

from .calls import MAX_WHOLE, failure, render

NUMERAL = re.compile(r"[+-]?(\d+(\.\d+)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
SPACES = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)
WORD_MASK = 2**32 - 1


def divide(left: float, right: float) -> float:
    return left / right if right else left * copysign(inf, right)


def modulo(left: float, right: float) -> float:
    try:
        return fmod(left, right)
    except ValueError:
        return nan


def same(left: float, right: float) -> bool:
    if left == right:
        return left != 0.0 or copysign(1.0, left) == copysign(1.0, right)
    return left != left and right != right


def is_nat(number: float) -> bool:
    return 0.0 <= number <= MAX_WHOLE and number.is_integer()


def is_integer(number: float) -> bool:
    return is_nat(abs(number))


def round_down(number: float) -> float:
    return number // 1.0 if isfinite(number) else number


def square_root(number: float) -> float:
    return sqrt(number) if number >= 0.0 else nan


def word(number: float) -> int:
    return floor(number) & WORD_MASK if isfinite(number) else 0


def shift_left(number: float, count: float) -> float:
    return float(word(number) << int(count) & WORD_MASK) if 0.0 <= count < 32.0 else 0.0


def shift_right(number: float, count: float) -> float:
    return float(word(number) >> int(count)) if 0.0 <= count < 32.0 else 0.0


def text(number: float) -> str:
    """As ECMAScript writes it."""
    if number.is_integer() and -1e15 < number < 1e15:
        return str(int(number))
    if isnan(number):
        return "NaN"
    if isinf(number):
        return "Infinity" if number > 0.0 else "-Infinity"
    shortest = Decimal(repr(number).removesuffix(".0"))
    return format(shortest, "f" if 1e-6 <= abs(number) < 1e21 else "e")


def quoted(words: str) -> str:
    return json.dumps(words, ensure_ascii=False)


def read(words: str) -> float:
    """NaN if the text does not fit."""
    numeral = words.strip(SPACES)
    return float(numeral) if NUMERAL.fullmatch(numeral) else nan


def parse(words: str) -> float:
    number = read(words)
    if isfinite(number):
        return number
    raise failure("to-number-malformed" if isnan(number) else "to-number-infinite", quoted(words))


def refusal(words: str) -> str:
    return render("refusal-malformed" if isnan(read(words)) else "refusal-infinite", quoted(words))
