"""Long strings that are joined and taken apart in time linear in what is added and removed.

Joining two Python strings, or dropping a character of one, copies the whole. So a long result of
either is a rope, a list of short pieces, which is flattened only when something else needs it.
"""

from dataclasses import dataclass

from flang.evaluate.lists import List, append, front, items_of, list_of, prepend, rest

SHORT = 512  # A string of up to this length is always a `str`, and so is each piece of a rope.


@dataclass(slots=True, eq=False)
class Rope:
    """No piece is empty. `flat` is the whole text, once it has been asked for."""

    pieces: List
    length: int
    flat: str | None = None

    def __len__(self) -> int:
        return self.length


String = str | Rope


def cut(text: str) -> list[str]:
    return [text[at : at + SHORT] for at in range(0, len(text), SHORT)]


def text_of(string: String) -> str:
    if isinstance(string, str):
        return string
    if string.flat is None:
        string.flat = "".join(items_of(string.pieces))
        # Merge crumbs, so that flattening the ropes grown from this one is little but a copy.
        if string.pieces.length > 4 * (string.length // SHORT + 1):
            string.pieces = list_of(cut(string.flat))
    return string.flat


def pieces_of(string: String) -> List:
    return list_of(cut(string)) if isinstance(string, str) else string.pieces


def concatenate(left: String, right: String) -> String:
    length = len(left) + len(right)
    if length <= SHORT:
        return text_of(left) + text_of(right)
    if len(left) >= len(right):
        pieces = pieces_of(left)
        for piece in cut(text_of(right)):
            pieces = append(piece, pieces)
    else:
        pieces = pieces_of(right)
        for piece in reversed(cut(text_of(left))):
            pieces = prepend(piece, pieces)
    return Rope(pieces, length)


def first_character(string: String) -> str:
    """Of a string that is not empty."""
    piece: str = string if isinstance(string, str) else front(string.pieces)
    return piece[0]


def other_characters(string: String) -> String:
    """All but the first character of a string that is not empty."""
    length = len(string) - 1
    if length <= SHORT:
        return text_of(string)[1:]
    pieces = pieces_of(string)
    remainder = front(pieces)[1:]
    return Rope(prepend(remainder, rest(pieces)) if remainder else rest(pieces), length)
