"""The operations that lowered code can use: the rows of `operations.tsv` and `twins.tsv`.

A row's last column has a letter per operand, `o` for consumed and `b` for borrowed. The last
letter also stands for any further operands.
"""

from dataclasses import dataclass
from enum import Enum

from flang.root import data_text


class Nature(Enum):
    PURE = "pure"  # A scalar, with no failure, so it may nest, move or vanish.
    EFFECT = "effect"  # May fail or allocate, and gives a value of its own.
    VIEW = "view"  # May fail, and lends an item of its list or string.
    PART = "part"  # A view that cannot fail.
    SLICE = "slice"  # May fail, and lends a range, which can inherit the operand's reference.
    REST = "rest"  # A slice that cannot fail.


@dataclass(slots=True)
class Operation:
    name: str
    nature: Nature
    modes: str


Operations = dict[str, Operation]


def table_rows(text: str) -> list[list[str]]:
    return [row.split("\t") for row in text.split("\n")[1:] if row]


def load_operations() -> Operations:
    rows = table_rows(data_text("language/operations.tsv"))
    rows += table_rows(data_text("language/twins.tsv"))
    return {name: Operation(name, Nature(nature), modes) for name, nature, modes in rows}


def consumes(operation: Operation, position: int) -> bool:
    return operation.modes[min(position, len(operation.modes) - 1)] == "o"
