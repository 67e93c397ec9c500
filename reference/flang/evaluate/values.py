"""How the evaluator holds the values of flang, and when two of them are equal.

| flang                     | Python                                                  |
|---------------------------|---------------------------------------------------------|
| number, boolean, null     | `float` (never `int`), `bool`, `None`                   |
| an absent optional field  | `None`                                                  |
| string                    | `str`, or a `Rope` when it is long (evaluate/ropes)     |
| list                      | `List` (evaluate/lists)                                 |
| record, variant, function | a tuple: its `Shape`, and then its fields in that order |

A value describes itself, so it can be compared and written out without its type. Data, the
outside form of a value, is held in the same way, with shapes that no declaration stands behind.
"""

from dataclasses import dataclass
from math import copysign
from typing import Any

from flang.evaluate.lists import List, items_of
from flang.evaluate.ropes import Rope, text_of
from flang.messages import Message

# The program has been type-checked, in types that Python's cannot express.
Value = Any


@dataclass(slots=True, frozen=True, eq=False)
class Shape:
    """`name` is None for a record. A function value has its captures as `fields`."""

    name: str | None
    fields: tuple[str, ...]
    constructor: int = 0
    callee: int | None = None
    definition: int = 0


class EvaluationError(Exception):
    """A failure: it ends the whole evaluation, and nothing in the language catches it."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def same_number(left: float, right: float) -> bool:
    """NaN is the same as NaN, and 0 is not the same as -0."""
    if left == right:
        return left != 0 or copysign(1, left) == copysign(1, right)
    return left != left and right != right


def fields_of(value: Value) -> dict[str, Value]:
    return dict(zip(value[0].fields, value[1:], strict=True))


def equal(left: Value, right: Value) -> bool:
    """Evaluation 3. It keeps a worklist, so that a value may be of any depth."""
    pending = [(left, right)]
    while pending:
        left, right = pending.pop()
        if left is right:
            continue
        if type(left) is tuple and type(right) is tuple:
            if left[0] is right[0]:
                pending += zip(left, right, strict=True)
            elif are_alike(left[0], right[0]):
                others = fields_of(right)
                pending += [(field, others[name]) for name, field in fields_of(left).items()]
            else:
                return False
        elif type(left) is List and type(right) is List:
            if left.length != right.length:
                return False
            pending += zip(items_of(left), items_of(right), strict=True)
        elif not same_scalar(left, right):
            return False
    return True


def are_alike(left: Shape, right: Shape) -> bool:
    is_named_alike = left.name == right.name and left.callee == right.callee
    return is_named_alike and set(left.fields) == set(right.fields)


def same_scalar(left: Value, right: Value) -> bool:
    if isinstance(left, str | Rope) and isinstance(right, str | Rope):
        return len(left) == len(right) and text_of(left) == text_of(right)
    return type(left) is float and type(right) is float and same_number(left, right)
