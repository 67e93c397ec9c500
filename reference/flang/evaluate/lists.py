"""Immutable lists with `add`, `prepend`, `tail` and replacing an item in constant time.

A list is a chain of prepended items, followed by a slice of a buffer. A shared buffer only ever
grows: the first list to add at its end takes the new place, and any other copies. To replace an
item, the only list of a buffer hands it on, and keeps a note of how to get its own items back.
"""

from dataclasses import dataclass
from sys import getrefcount
from typing import Any

Chain = tuple[Any, "Chain"] | None

LONGEST_WALK = 16  # An item further down the chain than this is reached by flattening the list.
HANDOVER_ITEMS = 64  # Copying so many items costs about as much as a note.


@dataclass(slots=True, eq=False)
class List:
    """The items of `chain`, then `buffer[start:end]`; `length` counts both.

    The buffer may be handed on `handovers` more times, so an old list keeps only so many notes.
    """

    chain: Chain
    buffer: list[Any]
    start: int
    end: int
    length: int
    handovers: int = 0


class HandedOn(list[Any]):
    """Stands for the buffer of `heir`, with `item` back at `place`. It is made when first read."""

    def __init__(self, heir: List, place: int, item: Any) -> None:
        self.heir, self.place, self.item = heir, place, item
        self.restored: list[Any] = []

    def __getitem__(self, key: Any) -> Any:
        self.restored = self.restored or restored_buffer(self)
        return self.restored[key]


def restored_buffer(buffer: list[Any]) -> list[Any]:
    notes = []
    while isinstance(buffer, HandedOn) and not buffer.restored:
        notes.append(buffer)
        buffer = buffer.heir.buffer
    items = buffer[:]
    for note in reversed(notes):
        items[note.place] = note.item
    return items


def list_of(items: list[Any]) -> List:
    """The list of these items. It keeps `items`, which the caller must not use again."""
    count = len(items)
    return List(None, items, 0, count, count)


def items_of(xs: List) -> list[Any]:
    """The items, in a new Python list."""
    if xs.chain is None:
        return xs.buffer[xs.start : xs.end]
    items = []
    chain: Chain = xs.chain
    while chain is not None:
        item, chain = chain
        items.append(item)
    items += xs.buffer[xs.start : xs.end]
    return items


def item_at(xs: List, index: int) -> Any:
    """The item at `index`, which counts from 0 and is in range."""
    if xs.chain is None:
        return xs.buffer[xs.start + index]
    from_end = xs.length - index
    if from_end <= xs.end - xs.start:
        return xs.buffer[xs.end - from_end]
    if index > LONGEST_WALK:
        xs.buffer = items_of(xs)
        xs.chain, xs.start, xs.end = None, 0, xs.length
        return xs.buffer[index]
    chain: Any = xs.chain
    for _ in range(index):
        chain = chain[1]
    return chain[0]


def front(xs: List) -> Any:
    """The first item of a list that is not empty."""
    return xs.buffer[xs.start] if xs.chain is None else xs.chain[0]


def rest(xs: List) -> List:
    """All but the first item of a list that is not empty."""
    if xs.chain is None:
        return List(None, xs.buffer, xs.start + 1, xs.end, xs.length - 1)
    return List(xs.chain[1], xs.buffer, xs.start, xs.end, xs.length - 1)


def prepend(item: Any, xs: List) -> List:
    return List((item, xs.chain), xs.buffer, xs.start, xs.end, xs.length + 1)


def append(item: Any, xs: List) -> List:
    buffer, start, end = xs.buffer, xs.start, xs.end
    # A slice of under half its buffer moves out, so that a queue lets go of what it has served.
    if end != len(buffer) or start * 2 >= end:
        buffer, start, end = buffer[start:end], 0, end - start
    buffer.append(item)
    return List(xs.chain, buffer, start, end + 1, xs.length + 1, xs.handovers)


def with_item(xs: List, index: int, item: Any) -> List:
    """The list with another item at `index`, which counts from 0 and is in range."""
    # The call's own argument is the second reference.
    if not xs.handovers or getrefcount(xs.buffer) > 2:
        items = items_of(xs)
        items[index] = item
        return List(None, items, 0, xs.length, xs.length, xs.length // HANDOVER_ITEMS)
    place = xs.start + index
    heir = List(None, xs.buffer, xs.start, xs.end, xs.length, xs.handovers - 1)
    xs.buffer, xs.handovers = HandedOn(heir, place, xs.buffer[place]), 0
    heir.buffer[place] = item
    return heir
