"""Number the types that have no parameters left. Such a type is a shape.

A shape with ranges serves only to describe a declared place; its values have its `plain` shape.
An optional value and a function value are sums like any other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from flang.check.typed import NO_MODULE, Definition
from flang.check.types import (
    BOOLEAN,
    DATA,
    NULL,
    NUMBER,
    STRING,
    BooleanType,
    DataType,
    FunctionType,
    ListType,
    NamedType,
    NumberType,
    OptionalType,
    ParameterType,
    Range,
    StringType,
    Type,
)
from flang.limits import MAX_SPECIALISATIONS, MAX_TYPE_NODES

NUMBER_SHAPE, STRING_SHAPE, BOOLEAN_SHAPE, NULL_SHAPE, DATA_SHAPE = range(5)
NATURAL_SHAPE, WHOLE_SHAPE, WEIGHT_SHAPE = range(5, 8)
INT64_SHAPE = 8  # A number that is known to be whole, held as an integer.
ABSENT_CASE, PRESENT_CASE = range(2)
MAX_TITLE_NAMES = 8  # Enough to tell shapes apart in a debugger.


class Sort(Enum):
    NUMBER = "number"
    STRING = "string"
    BOOLEAN = "boolean"
    NULL = "null"
    DATA = "data"
    LIST = "list"
    OPTIONAL = "optional"
    RECORD = "record"
    SUM = "sum"
    FUNCTION = "function"
    FRAME = "frame"  # The arguments of one of the functions in a cycle of tail calls.


@dataclass(slots=True)
class Place:
    name: str
    alias: str
    shape: int


@dataclass(slots=True)
class Case:
    name: str
    alias: str
    places: list[Place]


@dataclass(slots=True)
class Shape:
    """`parts` are the element, the type arguments, or the parameters and then the result."""

    sort: Sort
    source: Type
    title: list[str]
    module: int
    size: int
    plain: int
    parts: list[int]
    cases: list[Case]


@dataclass(slots=True)
class Shapes:
    definitions: list[Definition]
    known: list[Shape]
    numbers: dict[tuple[int, ...], int]
    generic_count: int
    is_past_limit: bool


# What a key starts with, when it is not the position of a definition.
LIST_KEY, OPTIONAL_KEY, FUNCTION_KEY = -1, -2, -3


def start_shapes(definitions: list[Definition]) -> Shapes:
    known = [
        scalar_shape(Sort.NUMBER, NUMBER, "number", NUMBER_SHAPE),
        scalar_shape(Sort.STRING, STRING, "string", STRING_SHAPE),
        scalar_shape(Sort.BOOLEAN, BOOLEAN, "boolean", BOOLEAN_SHAPE),
        scalar_shape(Sort.NULL, NULL, "null", NULL_SHAPE),
        scalar_shape(Sort.DATA, DATA, "data", DATA_SHAPE),
        scalar_shape(Sort.NUMBER, NumberType(Range.NATURAL), "nat", NUMBER_SHAPE),
        scalar_shape(Sort.NUMBER, NumberType(Range.WHOLE), "integer", NUMBER_SHAPE),
        scalar_shape(Sort.NUMBER, NumberType(Range.WEIGHT), "weight", NUMBER_SHAPE),
        scalar_shape(Sort.NUMBER, NUMBER, "int64", INT64_SHAPE),
    ]
    return Shapes(definitions, known, {}, 0, False)


def scalar_shape(sort: Sort, source: Type, name: str, plain: int) -> Shape:
    return Shape(sort, source, [name], NO_MODULE, 1, plain, [], [])


def is_scalar(shape: int) -> bool:
    """Whether a value of this plain shape holds no memory in any target."""
    return shape in (NUMBER_SHAPE, BOOLEAN_SHAPE, NULL_SHAPE, INT64_SHAPE)


def is_ranged(shape: int) -> bool:
    return NATURAL_SHAPE <= shape <= WEIGHT_SHAPE


def shape_of(shapes: Shapes, type_: Type, arguments: Sequence[int]) -> int:
    """The shape of a type whose parameters stand for `arguments`."""
    match type_:
        case NamedType():
            return compound_shape(
                shapes, type_.definition, shapes_of(shapes, type_.arguments, arguments)
            )
        case StringType():
            return STRING_SHAPE
        case NumberType():
            return ranged_shape(type_.range)
        case ListType():
            return compound_shape(shapes, LIST_KEY, [shape_of(shapes, type_.element, arguments)])
        case BooleanType():
            return BOOLEAN_SHAPE
        case ParameterType():
            return arguments[type_.position]
        case OptionalType():
            element = shape_of(shapes, type_.element, arguments)
            return compound_shape(shapes, OPTIONAL_KEY, [element])
        case FunctionType():
            parts = shapes_of(shapes, (*type_.parameters, type_.outcome), arguments)
            return compound_shape(shapes, FUNCTION_KEY, plain_shapes(shapes.known, parts))
        case DataType():
            return DATA_SHAPE
        case _:
            return NULL_SHAPE


def shapes_of(shapes: Shapes, types: Sequence[Type], arguments: Sequence[int]) -> list[int]:
    return [shape_of(shapes, each, arguments) for each in types]


def plain_shapes(known: list[Shape], parts: list[int]) -> list[int]:
    return [known[part].plain for part in parts]


def ranged_shape(tested: Range) -> int:
    match tested:
        case Range.UNBOUNDED:
            return NUMBER_SHAPE
        case Range.NATURAL:
            return NATURAL_SHAPE
        case Range.WHOLE:
            return WHOLE_SHAPE
        case Range.WEIGHT:
            return WEIGHT_SHAPE


def compound_shape(shapes: Shapes, leader: int, parts: list[int]) -> int:
    key = (leader, *parts)
    found = shapes.numbers.get(key)
    if found is not None:
        return found
    plain_parts = plain_shapes(shapes.known, parts)
    if plain_parts == parts:
        return enter_shape(shapes, leader, parts, len(shapes.known))
    plain = compound_shape(shapes, leader, plain_parts)
    # The fields of the plain shape may have led to this one.
    return (
        shapes.numbers[key] if key in shapes.numbers else enter_shape(shapes, leader, parts, plain)
    )


def enter_shape(shapes: Shapes, leader: int, parts: list[int], plain: int) -> int:
    """A shape is entered before its fields are, since they may lead back to it."""
    number, shape = len(shapes.known), outline_shape(shapes, leader, parts, plain)
    shapes.generic_count += leader >= 0 and bool(parts)
    if shapes.generic_count > MAX_SPECIALISATIONS or shape.size > MAX_TYPE_NODES:
        shapes.is_past_limit = True
    shapes.numbers[leader, *parts] = number
    shapes.known.append(shape)
    if leader >= 0 and not shapes.is_past_limit:
        shape.cases = declared_cases(shapes, shapes.definitions[leader], parts)
    return number


def outline_shape(shapes: Shapes, leader: int, parts: list[int], plain: int) -> Shape:
    """A new shape without its declared cases."""
    inner = [shapes.known[part] for part in parts]
    sources = tuple(each.source for each in inner)
    module = max((each.module for each in inner), default=NO_MODULE)
    source: Type
    cases = []
    if leader == LIST_KEY:
        sort, source, name = Sort.LIST, ListType(sources[0]), "list"
    elif leader == OPTIONAL_KEY:
        sort, source, name = Sort.OPTIONAL, OptionalType(sources[0]), "maybe"
        present = Case("Present", "Present", [Place("value", "value", parts[0])])
        cases = [Case("Absent", "Absent", []), present]
    elif leader == FUNCTION_KEY:
        sort, source, name = Sort.FUNCTION, FunctionType(sources[:-1], sources[-1]), "function"
    else:
        definition = shapes.definitions[leader]
        sort = Sort.RECORD if definition.is_record else Sort.SUM
        source, name = NamedType(leader, sources), definition.alias
        module = max(module, definition.module)
    title = [name, *(word for each in inner for word in each.title)][:MAX_TITLE_NAMES]
    size = 1 + sum(each.size for each in inner)
    return Shape(sort, source, title, module, size, plain, parts, cases)


def declared_cases(shapes: Shapes, definition: Definition, arguments: list[int]) -> list[Case]:
    cases = []
    for constructor in definition.constructors:
        places = [
            Place(member.name, member.alias, shape_of(shapes, member.type, arguments))
            for member in constructor.members
        ]
        cases.append(Case(constructor.name, constructor.alias, places))
    return cases


def inner_shapes(shape: Shape) -> list[int]:
    """The shapes of the values that a value of this shape holds directly."""
    if shape.sort is Sort.LIST:
        return shape.parts
    return [place.shape for case in shape.cases for place in case.places]
