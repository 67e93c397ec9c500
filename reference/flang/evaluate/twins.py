"""The native twins of library functions. Each equals the flang body that defines it."""

from collections.abc import Callable
from itertools import count, islice
from math import ceil, floor, isfinite, isnan, nan, sqrt

from flang.evaluate.lists import List, append, items_of, list_of, with_item
from flang.evaluate.values import Value

HASH_MULTIPLIER, HASH_MODULUS = 1_000_003, 2**32
WORD_BITS = 32
MAX_ITEMS = 2**32 - 2


def concatenate(left: List, right: List) -> List:
    if right.length >= left.length:
        return list_of(items_of(left) + items_of(right))
    for item in items_of(right):
        left = append(item, left)
    return left


def slice_list(items: List, first: float, last: float) -> List:
    if isnan(first) or isnan(last):
        return list_of([])
    start = ceil(min(max(first, 1), items.length + 1)) - 1
    end = max(floor(min(max(last, 0), items.length)), start)
    if items.chain is None:
        return List(None, items.buffer, items.start + start, items.start + end, end - start)
    return list_of(items_of(items)[start:end])


def replace_item(items: List, position: float, value: Value) -> List:
    if not (1 <= position <= items.length and position.is_integer()):
        return items
    return with_item(items, int(position) - 1, value)


def count_within(distance: float) -> int:
    """How many whole numbers lie from 0 to `distance`."""
    if distance >= MAX_ITEMS:
        raise MemoryError
    return floor(distance) + 1 if distance >= 0 else 0


def numbers_from(start: float, end: float) -> List:
    return list_of([*islice(count(start, 1.0), count_within(end - start))])


def hash_text(text: str) -> float:
    mixed = 0
    for letter in text:
        mixed = (mixed + ord(letter)) * HASH_MULTIPLIER % HASH_MODULUS
    return float(mixed * HASH_MULTIPLIER % HASH_MODULUS)


def find_text(text: str, sought: str, start: float) -> float:
    if not start <= len(text) + 1:
        return 0.0
    return float(text.find(sought, ceil(max(start, 1)) - 1) + 1)


def floor_number(number: float) -> float:
    return float(floor(number)) if isfinite(number) and number != 0 else number


def as_word(number: float) -> int:
    return floor(number) % (1 << WORD_BITS) if isfinite(number) else 0


def shift_left(word: float, count: float) -> float:
    return float(as_word(as_word(word) << int(count))) if 0 <= count < WORD_BITS else 0.0


def shift_right(word: float, count: float) -> float:
    return float(as_word(word) >> int(count)) if 0 <= count < WORD_BITS else 0.0


TWINS: dict[str, Callable[..., Value]] = {
    "Lists.Concatenate": concatenate,
    "Lists.Slice": slice_list,
    "Lists.Replace item": replace_item,
    "Lists.Positions": lambda items: list_of([*map(float, range(1, items.length + 1))]),
    "Lists.Numbers from": numbers_from,
    "Lists.Repeat": lambda value, times: list_of([value] * count_within(times - 1)),
    "Numbers.Floor": floor_number,
    "Text.Compare texts": lambda left, right: float((left > right) - (left < right)),
    "Text.Hash text": hash_text,
    "Text.Byte length": lambda text: float(len(text.encode())),
    "Text.Find text": find_text,
    "Numbers.Square root": lambda number: nan if number < 0 else sqrt(number),
    "Bits.Bit and": lambda left, right: float(as_word(left) & as_word(right)),
    "Bits.Bit or": lambda left, right: float(as_word(left) | as_word(right)),
    "Bits.Bit xor": lambda left, right: float(as_word(left) ^ as_word(right)),
    "Bits.Shift left": shift_left,
    "Bits.Shift right": shift_right,
}
