"""{{banner}}

Strings. Python copies a `str` to join or cut it, so a long result is a `Long`, which puts that off.
`len`, `str`, `==` and an index work on both.
"""

from __future__ import annotations

import hashlib
from functools import lru_cache, reduce
from math import ceil

from . import numbers
from .calls import failure
from .lists import List

# A shorter string is always a `str`.
SHORTEST_LONG = 512


class Long:
    """The characters of `whole` from `start` on, once its two `parts` have been joined."""

    __slots__ = ("length", "parts", "start", "whole")

    def __init__(self, parts: tuple[Text, ...], whole: str, start: int, length: int) -> None:
        self.parts = parts
        self.whole = whole
        self.start = start
        self.length = length

    def joined(self) -> str:
        if self.parts:
            pieces: list[str] = []
            waiting: list[Text] = [self]
            while waiting:
                part = waiting.pop()
                if isinstance(part, Long) and part.parts:
                    waiting += part.parts[::-1]
                else:
                    pieces.append(str(part))
            self.whole, self.parts = "".join(pieces), ()
        return self.whole

    def __str__(self) -> str:
        self.whole, self.start = self.joined()[self.start : self.start + self.length], 0
        return self.whole

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> str:
        return str(cut(self, index, 1)) if self.parts else self.whole[self.start + index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and len(other) == self.length and str(other) == str(self)

    def startswith(self, prefix: str) -> bool:
        return len(prefix) <= self.length and cut(self, 0, len(prefix)) == prefix

    def find(self, sought: str, offset: int) -> int:
        found = self.joined().find(sought, self.start + offset, self.start + self.length)
        return max(found - self.start, -1)


Text = str | Long


def pair(left: Text, right: Text) -> Text:
    length = len(left) + len(right)
    if length < SHORTEST_LONG:
        return f"{left}{right}"
    return Long((left, right), "", 0, length) if left and right else left or right


def concat(left: Text, right: Text) -> Text:
    """The part at the far end stays on top, where a cut finds it."""
    if len(left) + len(right) < SHORTEST_LONG:
        return f"{left}{right}"
    if len(left) >= len(right) and isinstance(left, Long) and left.parts:
        return pair(left.parts[0], pair(left.parts[1], right))
    if len(left) < len(right) and isinstance(right, Long) and right.parts:
        return pair(pair(left, right.parts[0]), right.parts[1])
    return pair(left, right)


def join_parts(*parts: Text) -> Text:
    if sum(map(len, parts)) < SHORTEST_LONG:
        return "".join(parts)  # type: ignore[arg-type]
    return reduce(concat, parts)


def join(parts: List[Text], separator: Text) -> str:
    return str(separator).join(map(str, parts.copy()))


def cut(text: Text, start: int, length: int, reach: int = 2) -> Text:
    """Near the top it goes by the parts, so that the ends of a string cost no joining."""
    if not isinstance(text, str):
        if length == text.length:
            return text
        if text.parts and reach:
            left, right = text.parts
            taken = max(min(len(left) - start, length), 0)
            front = cut(left, start, taken, reach - 1) if taken else ""
            if taken == length:
                return front
            return pair(front, cut(right, max(start - len(left), 0), length - taken, reach - 1))
        start, text = text.start + start, text.joined()
    return text[start : start + length] if length < SHORTEST_LONG else Long((), text, start, length)


def rest(text: Text) -> Text:
    return cut(text, 1, len(text) - 1)


def char(position: float, text: Text) -> str:
    if 1.0 <= position <= len(text) and position.is_integer():
        return text[int(position) - 1]
    key = "char-range" if position.is_integer() else "char-fraction"
    raise failure(key, numbers.text(position), len(text))


def substring(text: Text, first: float, last: float) -> Text:
    length = len(text)
    if not (first.is_integer() and last.is_integer()):
        fraction = last if first.is_integer() else first
        raise failure("substring-fraction", numbers.text(fraction), length)
    if not 1.0 <= first <= length + 1:
        raise failure("substring-start", numbers.text(first), length)
    if not first - 1.0 <= last <= length:
        raise failure("substring-end", numbers.text(last), length, int(first))
    return cut(text, int(first) - 1, int(last - first) + 1)


def split(text: Text, separator: Text) -> List[str]:
    if not separator:
        raise failure("split-empty")
    return List(str(text).split(str(separator)))


def char_code(text: Text) -> float:
    if not text:
        raise failure("code-of-empty")
    return float(ord(text[0]))


def char_from_code(code: float) -> str:
    if code.is_integer() and (0 <= code < 0xD800 or 0xDFFF < code <= 0x10FFFF):
        return chr(int(code))
    raise failure("code-range" if code.is_integer() else "code-fraction", numbers.text(code))


def compare(left: str, right: str) -> float:
    return -1.0 if left < right else 0.0 if left == right else 1.0


def find(text: Text, sought: Text, start: float) -> float:
    if not start <= len(text) + 1:
        return 0.0
    return text.find(str(sought), ceil(max(start, 1.0)) - 1) + 1.0


# A key is often looked up and then put.
@lru_cache(maxsize=64)
def quick_hash(text: str) -> float:
    mixed = 0
    for code in text.encode() if text.isascii() else map(ord, text):
        mixed = (mixed + code) * 1000003 & 0xFFFFFFFF
    return float(mixed * 1000003 & 0xFFFFFFFF)


def hash256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
