"""The operations that lowered code can use: the rows of `operations.tsv` and `twins.tsv`.

A row's last column has a letter per operand, `o` for consumed and `b` for borrowed. The last
letter also stands for any further operands.
"""

from dataclasses import dataclass
from enum import Enum

from flang.root import data_text

# The operations that make a list of the numbers between two ends.
RANGES = POSITIONS, NUMBERS_FROM = "Lists.Positions", "Lists.Numbers from"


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


class Urge(Enum):
    """When an operation is worth doing on integers."""

    NEVER = "never"
    FOLLOWS = "follows"  # When an operand already is one.
    IN_LOOPS = "in loops"  # Always, and it is worth a second copy of a loop.
    ALWAYS = "always"  # And it is worth a second copy of any small routine.


@dataclass(slots=True)
class WholeRule:
    """An operation's whole form, and the operands that it takes as integers.

    Those that are also `words` may be any number, since only their low 32 bits matter.
    `ends` bound the operation's result, if that is always a whole number other than -0.
    """

    name: str
    wholes: list[int]
    words: list[int]
    urge: Urge
    ends: list[float]


def table_rows(text: str) -> list[list[str]]:
    return [row.split("\t") for row in text.split("\n")[1:] if row]


def load_operations() -> Operations:
    rows = table_rows(data_text("language/operations.tsv"))
    rows += table_rows(data_text("language/twins.tsv"))
    return {name: Operation(name, Nature(nature), modes) for name, nature, modes in rows}


def load_whole_rules() -> dict[str, WholeRule]:
    rules = {}
    for name, letters, urge, *ends in table_rows(data_text("language/wholes.tsv")):
        wholes = [position for position, letter in enumerate(letters) if letter != "-"]
        words = [position for position, letter in enumerate(letters) if letter == "r"]
        rules[name] = WholeRule(
            f"whole {name}", wholes, words, Urge(urge), [float(x) for x in ends]
        )
    return rules


def consumes(operation: Operation, position: int) -> bool:
    return operation.modes[min(position, len(operation.modes) - 1)] == "o"
