"""The built-in type names, records and sums, read from `language/builtins.tsv`.

A `names` row lists spellings of one scalar type. A `record`, `sum`, `variant` or `field` row gives
a Russian name and its English alias, and belongs to the nearest row above it that can hold it.
`language/actions.tsv` has the rows that only a program with a process gets.
"""

from dataclasses import dataclass

from flang.check.typed import NO_MODULE, ORDER, Constructor, Definition, Member
from flang.check.types import (
    BOOLEAN,
    DATA,
    NULL,
    NUMBER,
    STRING,
    ListType,
    NamedType,
    NumberType,
    Range,
    Type,
)
from flang.problem import NO_SPAN
from flang.root import data_text

TYPE_WORDS: dict[str, Type] = {
    "number": NUMBER,
    "string": STRING,
    "boolean": BOOLEAN,
    "null": NULL,
    "nat": NumberType(Range.NATURAL),
    "integer": NumberType(Range.WHOLE),
    "weight": NumberType(Range.WEIGHT),
    "list string": ListType(STRING),
    "list number": ListType(NUMBER),
    "order": NamedType(ORDER, ()),
    "open": DATA,
}


@dataclass(slots=True)
class BuiltinNames:
    """`scalars` cannot be declared again. A program's own names hide `types` and `variants`."""

    scalars: dict[str, Type]
    types: dict[str, int]
    variants: dict[str, int]  # The definition that has the variant.
    count: int  # The number of definitions.


def table_rows(text: str) -> list[list[str]]:
    return [row.split("\t") for row in text.split("\n")[1:-1]]


def builtin_rows() -> list[list[str]]:
    return table_rows(data_text("language/builtins.tsv"))


def action_rows(has_delegate: bool) -> list[list[str]]:
    """The last three are those of `delegate`."""
    rows = table_rows(data_text("language/actions.tsv"))
    return rows if has_delegate else rows[:-3]


def builtin_names(rows: list[list[str]]) -> BuiltinNames:
    names = BuiltinNames({}, {}, {}, 0)
    for kind, name, alias, word in rows:
        if kind == "names":
            names.scalars.update(dict.fromkeys(name.split("|"), TYPE_WORDS[word]))
        elif kind == "variant":
            names.variants[name] = names.variants[alias] = names.count - 1
        elif kind != "field":
            names.types[name] = names.types[alias] = names.count
            names.count += 1
    return names


def builtin_definitions(rows: list[list[str]], state: Type) -> list[Definition]:
    """`state` is the type of the field `later`, which the entry's plans decide."""
    definitions: list[Definition] = []
    for kind, name, alias, word in rows:
        if kind in ("record", "sum"):
            is_record = kind == "record"
            definitions.append(Definition(NO_MODULE, NO_SPAN, name, alias, is_record, [], []))
        if kind in ("record", "variant"):
            definitions[-1].constructors.append(Constructor(name, alias, []))
        if kind == "field":
            member = Member(name, alias, state if word == "state" else TYPE_WORDS[word])
            definitions[-1].constructors[-1].members.append(member)
    return definitions
