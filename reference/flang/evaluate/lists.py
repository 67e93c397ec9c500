"""Immutable lists with `add`, `prepend` and `tail` in constant time.

A list is a chain of prepended items, followed by a slice of a buffer. Buffers are shared and only
ever grow: the first list to add at a buffer's end takes the new place, and any other copies.
"""

from dataclasses import dataclass
from typing import Any

Chain = tuple[Any, "Chain"] | None

LONGEST_WALK = 16  # An item further down the chain than this is reached by flattening the list.


@dataclass(slots=True, eq=False)
class List:
    """The items of `chain`, then `buffer[start:end]`; `length` counts both."""

    chain: Chain
    buffer: list[Any]
    start: int
    end: int
    length: int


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
    return List(xs.chain, buffer, start, end + 1, xs.length + 1)
