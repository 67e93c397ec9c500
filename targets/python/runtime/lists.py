"""{{banner}}

Lists: persistent views of arrays that are changed in place.

Writing past an array's end disturbs no other view. Any other write is noted in the array's `log`,
as an index and the old item. A view that has not `seen` the whole log undoes the rest on a copy
when it is next read, so only a list that is used again after a change pays for a copy.
"""

from __future__ import annotations

from itertools import count, islice
from math import ceil, floor
from typing import Any, Generic, TypeVar

from . import numbers
from .calls import failure

T = TypeVar("T")

MAX_LENGTH = 2**32


class List(Generic[T]):
    __slots__ = ("items", "length", "log", "seen", "start")

    def __init__(self, items: list[T]) -> None:
        self.items = items
        self.log: list[tuple[int, T]] = []
        self.seen = self.start = 0
        self.length = len(items)

    def catch_up(self) -> None:
        start, end = self.start, self.start + self.length
        undone = [write for write in self.log[self.seen :] if start <= write[0] < end]
        if undone:
            items = self.items[start:end]
            for index, item in reversed(undone):
                items[index - start] = item
            self.items, self.log, self.start = items, [], 0
        self.seen = len(self.log)

    def copy(self) -> list[T]:
        if self.seen != len(self.log):
            self.catch_up()
        return self.items[self.start : self.start + self.length]

    def view(self, offset: int, length: int) -> List[T]:
        """Of the array as it is now."""
        view: List[T] = object.__new__(List)
        view.items = self.items
        view.log = self.log
        view.seen = len(self.log)
        view.start = self.start + offset
        view.length = length
        return view

    def item(self, position: float) -> T:
        if not (1.0 <= position <= self.length and position.is_integer()):
            key = "item-range" if position.is_integer() else "item-fraction"
            raise failure(key, numbers.text(position), self.length)
        if self.seen != len(self.log):
            self.catch_up()
        return self.items[self.start + int(position) - 1]

    def head(self) -> T:
        if not self.length:
            raise failure("head-empty")
        if self.seen != len(self.log):
            self.catch_up()
        return self.items[self.start]

    def tail(self) -> List[T]:
        if not self.length:
            raise failure("tail-empty")
        if self.seen != len(self.log):
            self.catch_up()
        return self.view(1, self.length - 1)

    def slice(self, first: float, last: float) -> List[T]:
        if not (first <= last and first <= self.length and last >= 1.0):
            return EMPTY
        offset = ceil(max(first, 1.0)) - 1
        self.catch_up()
        return self.view(offset, floor(min(last, self.length)) - offset)

    def push(self, item: T) -> List[T]:
        """Only for a list that is still being made, and ends where its array does."""
        self.items.append(item)
        self.length += 1
        return self

    def is_writable(self) -> bool:
        """A log or an array that has grown out of proportion to this list is left behind."""
        if self.seen != len(self.log):
            self.catch_up()
        return self.seen + len(self.items) < 6 * self.length

    def write(self, index: int, item: T) -> None:
        self.log.append((index, self.items[index]))
        self.items[index] = item

    def append(self, item: T) -> List[T]:
        if not self.is_writable():
            return List([*self.copy(), item])
        end = self.start + self.length
        if end == len(self.items):
            self.items.append(item)
        else:
            self.write(end, item)
        return self.view(0, self.length + 1)

    def prepend(self, item: T) -> List[T]:
        if self.is_writable() and self.start:
            self.write(self.start - 1, item)
            return self.view(-1, self.length + 1)
        room = self.length // 2
        return List([item] * (room + 1) + self.copy()).view(room, self.length + 1)

    def replace(self, position: float, item: T) -> List[T]:
        if not (1.0 <= position <= self.length and position.is_integer()):
            return self
        source = self if self.is_writable() else List(self.copy())
        source.write(source.start + int(position) - 1, item)
        return source.view(0, self.length)

    def concatenate(self, right: List[T]) -> List[T]:
        """The shorter list is added to the longer."""
        if self.length <= right.length // 16:
            for item in reversed(self.copy()):
                right = right.prepend(item)
            return right
        added = right.copy()
        if self.is_writable() and self.start + self.length == len(self.items):
            self.items += added
            return self.view(0, self.length + len(added))
        if len(added) > self.length // 16:
            return List(self.copy() + added)
        joined = self
        for item in added:
            joined = joined.append(item)
        return joined


EMPTY: List[Any] = List([])


def count_up_to(last: float) -> int:
    """How many indexes there are from 0 to `last`."""
    if last >= MAX_LENGTH:
        raise MemoryError
    return int(last) + 1 if last >= 0.0 else 0


def numbers_from(start: float, end: float) -> List[float]:
    return List(list(islice(count(start, 1.0), count_up_to(end - start))))


def repeat(item: T, times: float) -> List[T]:
    return List([item] * count_up_to(times - 1.0))
