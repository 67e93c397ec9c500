"""{{banner}}

Data, the outside form of a value: None, a bool, a float, a str, a list or a `Made`.

What walks data recurs through loops and list comprehensions, which take no C stack.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from . import numbers
from .calls import failure


@dataclass(slots=True, eq=False)
class Made:
    """A variant, or with no name a record. Once it has a type, `tag` is its case."""

    name: str | None
    names: list[str]
    values: list[Data]
    tag: int = 0
    shape: int = 0


Data: TypeAlias = "bool | float | str | list[Data] | Made | None"


def same(left: Data, right: Data) -> bool:
    if isinstance(left, float) and isinstance(right, float):
        return numbers.same(left, right)
    if isinstance(left, Made) and isinstance(right, Made):
        others = dict(zip(right.names, right.values, strict=True))
        if left.name != right.name or others.keys() != set(left.names):
            return False
        return same(left.values, [others[name] for name in left.names])
    if isinstance(left, list) and isinstance(right, list):
        if len(left) != len(right):
            return False
        return False not in [same(one, other) for one, other in zip(left, right, strict=True)]
    return type(left) is type(right) and left == right


def text(data: Data) -> str:
    match data:
        case str():
            return data
        case bool():
            return "да" if data else "нет"
        case float():
            return numbers.text(data)
        case None:
            return "ничто"
    raise failure("no-text")
