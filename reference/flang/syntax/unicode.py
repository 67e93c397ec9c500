"""Character classes, lower case and NFC, from the tables of Unicode 14.0 in `language/unicode/`.

Python's own `unicodedata` changes with its version, and the compiler in flang has none.
"""

import re
from bisect import bisect_right
from functools import cache
from itertools import groupby

from flang.root import data_text

CONTINUES_WORD, STARTS_WORD, CAPITAL = 1, 2, 3
LAST_CODE = 0x10FFFF
# Hangul syllables compose by arithmetic, from 19 leads, 21 vowels and 27 optional tails.
SYLLABLES, LEADS, VOWELS, TAILS = 0xAC00, 0x1100, 0x1161, 0x11A7
# Latin and Russian text, with dashes, quotes and `→`, holds nothing that composes or reorders.
PLAIN = re.compile("[\0-\u02ff\u0400-\u045f\u2010-\u2027→]*")
ASCII_AND_RUSSIAN = re.compile("[\0-\x7f\u0400-\u045f]*")

Row = tuple[int, int, int]


@cache
def table(name: str) -> list[Row]:
    numbers = [int(cell) for cell in data_text(f"language/unicode/{name}.txt").split()]
    return list(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True))


def find_row(name: str, left: int, right: int) -> Row:
    """The last row whose first two numbers are not after these, or zeros."""
    count = bisect_right(table(name), (left, right, LAST_CODE))
    return table(name)[count - 1] if count else (0, 0, 0)


def range_value(name: str, code: int) -> int:
    _, last, value = find_row(name, code, LAST_CODE)
    return value if code <= last else 0


@cache
def word_class(letter: str) -> int:
    return range_value("words", ord(letter))


def is_capitalised(name: str) -> bool:
    return bool(name) and word_class(name[0]) == CAPITAL


def display_width(text: str) -> int:
    return sum((1, 0, 2)[range_value("widths", ord(letter))] for letter in text)


def lower_case(text: str) -> str:
    if text.isascii() or ASCII_AND_RUSSIAN.fullmatch(text):
        return text.lower()
    return "".join(chr(range_value("lower", ord(letter)) or ord(letter)) for letter in text)


def is_plain(text: str) -> bool:
    return PLAIN.fullmatch(text) is not None


def combining_class(code: int) -> int:
    return range_value("combining", code)


def longest_marks(text: str) -> int:
    runs = groupby(decomposed(text), lambda code: combining_class(code) > 0)
    return max((len(list(run)) for is_mark, run in runs if is_mark), default=0)


def decomposed(text: str) -> list[int]:
    return [part for letter in text for part in decompose_code(ord(letter))]


def decompose_code(code: int) -> list[int]:
    found, left, right = find_row("decompositions", code, LAST_CODE)
    if found != code or not left:
        return [code]
    return decompose_code(left) + (decompose_code(right) if right else [])


def compose_pair(left: int, right: int) -> int:
    """What two codes compose to, or 0."""
    if 0 <= left - LEADS < 19 and 0 <= right - VOWELS < 21:
        return SYLLABLES + ((left - LEADS) * 21 + right - VOWELS) * 28
    if 0 <= left - SYLLABLES < 11172 and (left - SYLLABLES) % 28 == 0 and 0 < right - TAILS < 28:
        return left + right - TAILS
    row = find_row("compositions", left, right)
    return row[2] if row[:2] == (left, right) else 0


def normalise(text: str) -> str:
    """NFC. A Hangul syllable is never taken apart, since it would only compose again."""
    runs = groupby(decomposed(text), lambda code: combining_class(code) > 0)
    codes: list[int] = []
    starter = -1
    for code in (code for _, run in runs for code in sorted(run, key=combining_class)):
        rank = combining_class(code)
        is_free = starter >= 0 and (starter == len(codes) - 1 or combining_class(codes[-1]) < rank)
        composed = compose_pair(codes[starter], code) if is_free else 0
        if composed:
            codes[starter] = composed
        else:
            starter = len(codes) if rank == 0 else starter
            codes.append(code)
    return "".join(map(chr, codes))
