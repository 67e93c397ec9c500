"""Types, with every alias expanded.

A declared type keeps its ranges, at every depth. The type of an expression has none.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum


class Range(Enum):
    """The minor units are `NATURAL`: they count as one range with it."""

    UNBOUNDED = "number"
    NATURAL = "nat"
    WHOLE = "integer"
    WEIGHT = "weight"


@dataclass(slots=True, frozen=True)
class NumberType:
    range: Range


@dataclass(slots=True, frozen=True)
class StringType:
    pass


@dataclass(slots=True, frozen=True)
class BooleanType:
    pass


@dataclass(slots=True, frozen=True)
class NullType:
    pass


@dataclass(slots=True, frozen=True)
class DataType:
    """Any value in its outside form: an open field, or a type parameter at the entry."""


@dataclass(slots=True, frozen=True)
class ListType:
    element: Type


@dataclass(slots=True, frozen=True)
class OptionalType:
    """The type of a `may be` field."""

    element: Type


@dataclass(slots=True, frozen=True)
class NamedType:
    definition: int
    arguments: tuple[Type, ...]


@dataclass(slots=True, frozen=True)
class FunctionType:
    parameters: tuple[Type, ...]
    outcome: Type


@dataclass(slots=True, frozen=True)
class ParameterType:
    position: int


@dataclass(slots=True, frozen=True)
class UnknownType:
    """Exists only during inference."""

    unknown: int


@dataclass(slots=True, frozen=True)
class ErrorType:
    """Exists only in a program that is refused."""


Type = (
    NumberType
    | StringType
    | BooleanType
    | NullType
    | DataType
    | ListType
    | OptionalType
    | NamedType
    | FunctionType
    | ParameterType
    | UnknownType
    | ErrorType
)

NUMBER = NumberType(Range.UNBOUNDED)
STRING = StringType()
BOOLEAN = BooleanType()
NULL = NullType()
DATA = DataType()
ERROR = ErrorType()


def substitute(type_: Type, arguments: Sequence[Type]) -> Type:
    """Replace each type parameter by its argument."""
    if not arguments:
        return type_
    match type_:
        case ParameterType(position):
            return arguments[position]
        case ListType(element):
            return ListType(substitute(element, arguments))
        case OptionalType(element):
            return OptionalType(substitute(element, arguments))
        case NamedType(definition, inner) if inner:
            return NamedType(definition, tuple(substitute(each, arguments) for each in inner))
        case FunctionType(parameters, outcome):
            replaced = tuple(substitute(each, arguments) for each in parameters)
            return FunctionType(replaced, substitute(outcome, arguments))
        case _:
            return type_


def without_ranges(type_: Type) -> Type:
    match type_:
        case NumberType():
            return NUMBER
        case ListType(element):
            return ListType(without_ranges(element))
        case OptionalType(element):
            return OptionalType(without_ranges(element))
        case NamedType(definition, inner) if inner:
            return NamedType(definition, tuple(without_ranges(each) for each in inner))
        case FunctionType(parameters, outcome):
            erased = tuple(without_ranges(each) for each in parameters)
            return FunctionType(erased, without_ranges(outcome))
        case _:
            return type_


def range_of(declared: Type) -> Range:
    """The range that a place of this declared type tests."""
    match declared:
        case NumberType(tested) | OptionalType(NumberType(tested)):
            return tested
        case _:
            return Range.UNBOUNDED
