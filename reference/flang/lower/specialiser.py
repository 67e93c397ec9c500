"""The state of specialisation: which functions, at which types, have been asked for."""

from dataclasses import dataclass
from enum import Enum
from functools import cache

from flang.check.typed import Expr, Function, Program
from flang.check.types import NamedType, Type
from flang.lower.shapes import Case, Place, Shapes, shape_of, start_shapes


class Purpose(Enum):
    BODY = "body"
    MEASURE = "measure"  # The `decreases` of a function, as a function of its parameters.
    DISPATCH = "dispatch"  # Applies any function value of one shape, the only argument.


@dataclass(slots=True)
class Wanted:
    purpose: Purpose
    origin: int
    arguments: list[int]


@dataclass(slots=True)
class Closure:
    """One case of a function shape: a specialised function, and which parameters it captures."""

    shape: int
    case: int
    callee: int
    captured: list[int]


@dataclass(slots=True)
class Specialiser:
    """For each name that a `let` binds in the function being copied: its shape, and its uses."""

    program: Program
    shapes: Shapes
    wanted: list[Wanted]
    numbers: dict[tuple[Purpose | int, ...], int]
    closures: list[Closure]
    cases: dict[tuple[int, ...], int]
    slots: list[int]
    mentions: list[int]


def start_specialiser(program: Program) -> Specialiser:
    return Specialiser(program, start_shapes(program.definitions), [], {}, [], {}, [], [])


@cache
def shape_type(shape: int) -> Type:
    """A specialised tree names every type by its shape."""
    return NamedType(shape, ())


def type_shape(type_: Type) -> int:
    assert isinstance(type_, NamedType)
    return type_.definition


def expr_shape(expr: Expr) -> int:
    return type_shape(expr.type)


def want(specialiser: Specialiser, purpose: Purpose, origin: int, arguments: list[int]) -> int:
    """The position that this specialisation will have."""
    key: tuple[Purpose | int, ...] = (purpose, origin, *arguments)
    number = specialiser.numbers.get(key)
    if number is None:
        number = specialiser.numbers[key] = len(specialiser.wanted)
        specialiser.wanted.append(Wanted(purpose, origin, arguments))
    return number


def parameter_places(shapes: Shapes, function: Function, arguments: list[int]) -> list[Place]:
    return [
        Place(each.binder.name, each.binder.name, shape_of(shapes, each.type, arguments))
        for each in function.parameters
    ]


def closure_case(
    specialiser: Specialiser, shape: int, origin: int, arguments: list[int], captured: list[int]
) -> int:
    """The case of the function shape that stands for this function with these captures."""
    callee = want(specialiser, Purpose.BODY, origin, arguments)
    key = (shape, callee, *captured)
    case = specialiser.cases.get(key)
    if case is None:
        function = specialiser.program.functions[origin]
        places = parameter_places(specialiser.shapes, function, arguments)
        cases = specialiser.shapes.known[shape].cases
        case = specialiser.cases[key] = len(cases)
        # The alias tells apart private functions of one name.
        alias = f"{function.name} {specialiser.program.origins[function.module].name}"
        cases.append(Case(function.name, alias, [places[each] for each in captured]))
        specialiser.closures.append(Closure(shape, case, callee, captured))
    return case
