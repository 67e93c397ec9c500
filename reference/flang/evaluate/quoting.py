"""Write a value as a typed expression that holds only constants.

The type of the place gives the type of each part, except in an open field and in the captures of
a generic function. There the types are inferred again, from the values.
"""

from dataclasses import dataclass, replace

from flang.check import typed
from flang.check.forms import scalar_type
from flang.check.parts import with_parts
from flang.check.typed import Expr, Init, Program, subexpressions
from flang.check.types import (
    DataType,
    FunctionType,
    ListType,
    NamedType,
    OptionalType,
    Type,
    UnknownType,
    substitute,
    without_ranges,
)
from flang.check.unify import Unifier, all_solved, follow, solved, unify
from flang.evaluate.lists import List, items_of
from flang.evaluate.ropes import Rope, text_of
from flang.evaluate.runtime import Runtime
from flang.evaluate.values import Value
from flang.limits import MAX_CONSTANT_BYTES, MAX_TREE_DEPTH
from flang.problem import Span

BYTES_PER_VALUE = 8


@dataclass(slots=True)
class Quoter:
    program: Program
    runtime: Runtime
    span: Span
    unifier: Unifier


def room_after_value(room: int, value: Value, depth: int) -> int:
    """The bytes left after writing a value out, or a negative number past either limit."""
    room -= BYTES_PER_VALUE
    if depth > MAX_TREE_DEPTH:
        return -1
    if isinstance(value, tuple | List):
        for part in value[1:] if isinstance(value, tuple) else items_of(value):
            if room < 0:
                break
            room = room_after_value(room, part, depth + 1)
    elif isinstance(value, str | Rope):
        return -1 if len(value) > room else room - len(text_of(value).encode())
    return room


def fits_in_constant(value: Value) -> bool:
    return room_after_value(MAX_CONSTANT_BYTES, value, 1) >= 0


def quote_constant(runtime: Runtime, form: Expr, value: Value) -> Expr:
    quoter = Quoter(runtime.program, runtime, form.span, Unifier([], [], []))
    expr = quote_value(quoter, value, form.type)
    return with_solved_types(quoter.unifier, expr) if quoter.unifier.bindings else expr


def with_solved_types(unifier: Unifier, expr: Expr) -> Expr:
    expr = with_parts(expr, [with_solved_types(unifier, part) for part in subexpressions(expr)])
    if isinstance(expr, typed.Tag):
        expr = replace(expr, type_arguments=all_solved(unifier, expr.type_arguments))
    return replace(expr, type=solved(unifier, expr.type))


def open_types(quoter: Quoter, count: int) -> tuple[Type, ...]:
    bindings = quoter.unifier.bindings
    unknowns = tuple(UnknownType(len(bindings) + at) for at in range(count))
    bindings += unknowns
    quoter.unifier.weights += [0] * count
    return unknowns


def outer_type(quoter: Quoter, value: Value) -> Type:
    """As much of its type as the outside of a value shows."""
    if type(value) is List:
        return ListType(*open_types(quoter, 1))
    if type(value) is not tuple:
        return scalar_type("" if type(value) is Rope else value)
    shape = value[0]
    if shape.callee is None:
        count = len(quoter.program.definitions[shape.definition].type_parameters)
        return NamedType(shape.definition, open_types(quoter, count))
    count = len(quoter.program.functions[shape.callee].parameters) - len(shape.fields)
    outcome, *parameters = open_types(quoter, count + 1)
    return FunctionType(tuple(parameters), outcome)


def quote_value(quoter: Quoter, value: Value, wanted: Type) -> Expr:
    span, type_ = quoter.span, follow(quoter.unifier.bindings, wanted)
    match type_:
        case UnknownType():
            unify(quoter.unifier, type_, outer_type(quoter, value))
            return quote_value(quoter, value, type_)
        case ListType(element):
            items = [quote_value(quoter, item, element) for item in items_of(value)]
            return typed.Listing(span, type_, items)
        case NamedType(definition, arguments):
            constructor = value[0].constructor
            members = quoter.program.definitions[definition].constructors[constructor].members
            types = [placed_type(member.type, arguments) for member in members]
            inits = quote_fields(quoter, value, types, list(range(len(members))))
            return typed.Construction(span, type_, constructor, inits)
        case FunctionType():
            return quote_function(quoter, value, type_)
        case OptionalType(element):
            if value is None:
                return typed.Absence(span, type_)
            return typed.Presence(span, type_, quote_value(quoter, value, element))
        case DataType():
            return typed.Enclosure(span, type_, quote_value(quoter, value, *open_types(quoter, 1)))
        case _:
            return typed.Literal(span, type_, text_of(value) if type(value) is Rope else value)


def placed_type(declared: Type, arguments: tuple[Type, ...]) -> Type:
    return substitute(without_ranges(declared), arguments)


def quote_fields(
    quoter: Quoter, value: Value, types: list[Type], positions: list[int]
) -> list[Init]:
    return [
        Init(position, quote_value(quoter, field, types[position]))
        for position, field in zip(positions, value[1:], strict=True)
    ]


def quote_function(quoter: Quoter, value: Value, wanted: Type) -> Expr:
    callee, captured = value[0].callee, list(quoter.runtime.captured[value[0]])
    function = quoter.program.functions[callee]
    arguments = open_types(quoter, len(function.type_parameters))
    types = [placed_type(parameter.type, arguments) for parameter in function.parameters]
    remaining = tuple(each for at, each in enumerate(types) if at not in captured)
    unify(quoter.unifier, wanted, FunctionType(remaining, placed_type(function.outcome, arguments)))
    captures = quote_fields(quoter, value, types, captured)
    return typed.Tag(quoter.span, wanted, callee, arguments, captures)
