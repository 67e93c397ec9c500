"""Write a type as a programmer would, on the English or the Russian surface."""

from collections.abc import Sequence

from flang.check.typed import Definition
from flang.check.types import (
    ERROR,
    BooleanType,
    DataType,
    FunctionType,
    ListType,
    NamedType,
    NullType,
    NumberType,
    OptionalType,
    ParameterType,
    Range,
    StringType,
    Type,
)
from flang.messages import Message, say

MAX_SHOWN_LENGTH = 200
MAX_SHOWN_DEPTH = 50  # Each level takes five characters or more, so the rest would be cut.
MAX_NAMED_GAPS = 20  # The missing fields of one constructor, or cases of one match.

# The words for number, string and boolean. Russian declines them after a preposition.
ENGLISH = ("number", "string", "boolean")
NOMINATIVE = ("число", "строка", "признак")
GENITIVE = ("числа", "строки", "признака")
ACCUSATIVE = ("число", "строку", "признак")

RUSSIAN_RANGES = {Range.NATURAL: "нат", Range.WHOLE: "целое", Range.WEIGHT: "вес"}


def show_type(
    definitions: Sequence[Definition], parameter_names: Sequence[str], type_: Type, is_russian: bool
) -> str:
    """What is not known, or is in error, is shown as `?`."""
    return show_declined(definitions, parameter_names, type_, is_russian, NOMINATIVE)


def show_declined(
    definitions: Sequence[Definition],
    names: Sequence[str],
    type_: Type,
    is_russian: bool,
    declined: Sequence[str],
) -> str:
    words = declined if is_russian else ENGLISH
    match type_:
        case NumberType(Range.UNBOUNDED):
            return words[0]
        case NumberType(tested):
            return RUSSIAN_RANGES[tested] if is_russian else tested.value
        case StringType():
            return words[1]
        case BooleanType():
            return words[2]
        case NullType():
            return "ничто" if is_russian else "null"
        case DataType():
            return "данные" if is_russian else "data"
        case ListType(element):
            inner = show_declined(definitions, names, element, is_russian, GENITIVE)
            return f"список {inner}" if is_russian else f"list {inner}"
        case OptionalType(element):
            inner = show_declined(definitions, names, element, is_russian, declined)
            return f"иногда {inner}" if is_russian else f"may be {inner}"
        case NamedType(position, arguments):
            definition = definitions[position]
            name = definition.name if is_russian else definition.alias
            if not arguments:
                return f"«{name}»"
            inner = show_arguments(definitions, names, arguments, is_russian)
            return f"«{name}» от {inner}" if is_russian else f"«{name}» of {inner}"
        case FunctionType(parameters, outcome):
            to = show_declined(definitions, names, outcome, is_russian, ACCUSATIVE)
            if not parameters:
                return f"функция в {to}" if is_russian else f"function to {to}"
            inner = show_arguments(definitions, names, parameters, is_russian)
            return f"функция из {inner} в {to}" if is_russian else f"function from {inner} to {to}"
        case ParameterType(position) if position < len(names):
            return f"«{names[position]}»"
        case _:
            return "?"


def show_arguments(
    definitions: Sequence[Definition], names: Sequence[str], types: Sequence[Type], is_russian: bool
) -> str:
    shown = []
    for each in types:
        text = show_declined(definitions, names, each, is_russian, GENITIVE)
        shown.append(f"({text})" if reaches_right(each) else text)
    return (" и " if is_russian else " and ").join(shown)


def reaches_right(type_: Type) -> bool:
    """Whether the written type would take a following `and` for itself."""
    match type_:
        case ListType(element) | OptionalType(element):
            return reaches_right(element)
        case NamedType(_, arguments):
            return bool(arguments)
        case _:
            return isinstance(type_, FunctionType)


def type_message(definitions: list[Definition], parameter_names: list[str], type_: Type) -> Message:
    """A type as a hole of a diagnostic, whose language is not yet chosen."""
    english = brief_type(definitions, parameter_names, type_, False)
    return in_either_language(english, brief_type(definitions, parameter_names, type_, True))


def brief_type(
    definitions: Sequence[Definition], parameter_names: Sequence[str], type_: Type, is_russian: bool
) -> str:
    """A type as a message shows it."""
    top = top_levels(type_, MAX_SHOWN_DEPTH)
    return cut_short(show_type(definitions, parameter_names, top, is_russian))


def top_levels(type_: Type, depth: int) -> Type:
    if depth <= 0:
        return ERROR
    match type_:
        case ListType(element):
            return ListType(top_levels(element, depth - 1))
        case OptionalType(element):
            return OptionalType(top_levels(element, depth - 1))
        case NamedType(position, arguments):
            return NamedType(position, tuple(top_levels(each, depth - 1) for each in arguments))
        case FunctionType(parameters, outcome):
            inner = tuple(top_levels(each, depth - 1) for each in parameters)
            return FunctionType(inner, top_levels(outcome, depth - 1))
        case _:
            return type_


def in_either_language(english: str, russian: str) -> Message:
    return english if english == russian else say("either-language", english, russian)


def cut_short(text: str) -> str:
    return text if len(text) <= MAX_SHOWN_LENGTH else text[:MAX_SHOWN_LENGTH] + "…"
