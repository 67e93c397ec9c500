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
        case ParameterType():
            return arguments[type_.position]
        case NamedType() if type_.arguments:
            inner = [substitute(each, arguments) for each in type_.arguments]
            return NamedType(type_.definition, tuple(inner))
        case ListType():
            return ListType(substitute(type_.element, arguments))
        case OptionalType():
            return OptionalType(substitute(type_.element, arguments))
        case FunctionType():
            replaced = tuple(substitute(each, arguments) for each in type_.parameters)
            return FunctionType(replaced, substitute(type_.outcome, arguments))
        case _:
            return type_


def without_ranges(type_: Type) -> Type:
    match type_:
        case NamedType():
            inner = [without_ranges(each) for each in type_.arguments]
            return NamedType(type_.definition, tuple(inner)) if inner else type_
        case NumberType():
            return NUMBER
        case ListType():
            return ListType(without_ranges(type_.element))
        case OptionalType():
            return OptionalType(without_ranges(type_.element))
        case FunctionType():
            erased = tuple(without_ranges(each) for each in type_.parameters)
            return FunctionType(erased, without_ranges(type_.outcome))
        case _:
            return type_


def range_of(declared: Type) -> Range:
    """The range that a place of this declared type tests."""
    match declared:
        case NumberType(tested) | OptionalType(NumberType(tested)):
            return tested
        case _:
            return Range.UNBOUNDED
