"""Apply the limits on specialisation to every function, without building anything."""

from dataclasses import dataclass

from flang.check.typed import (
    Call,
    Completion,
    Construction,
    Expr,
    Function,
    Literal,
    Local,
    Program,
    Tag,
    subexpressions,
)
from flang.check.types import NamedType, Type
from flang.limits import MAX_SPECIALISATIONS, MAX_SPECIALISED_NODES, MAX_TYPE_NODES
from flang.lower.shapes import DATA_SHAPE, shape_of, shapes_of, start_shapes
from flang.messages import Message, say
from flang.problem import Problem


@dataclass(slots=True)
class GenericUse:
    callee: int
    type_arguments: tuple[Type, ...]


@dataclass(slots=True)
class Bulk:
    """Every declared type that a function handles is reached from the `types` of some function."""

    nodes: int
    uses: list[GenericUse]
    types: list[Type]


def check_specialisations(program: Program, bulks: list[Bulk]) -> list[Problem]:
    """`bulks` are by function."""
    shapes = start_shapes(program.definitions)
    queue = [
        (position, *[DATA_SHAPE] * len(function.type_parameters))
        for position, function in enumerate(program.functions)
    ]
    seen = set(queue)
    nodes = 0
    for callee, *arguments in queue:
        nodes += bulks[callee].nodes
        for type_ in bulks[callee].types:
            # A declared type without parameters need be shaped only once.
            if type(type_) is not NamedType or (type_.definition,) not in shapes.numbers:
                shape_of(shapes, type_, arguments)
        for use in bulks[callee].uses:
            key = (use.callee, *shapes_of(shapes, use.type_arguments, arguments))
            if key not in seen:
                seen.add(key)
                queue.append(key)
        function = program.functions[callee]
        if shapes.is_past_limit or len(queue) - len(bulks) > MAX_SPECIALISATIONS:
            return [too_many_specialisations(function)]
        if nodes > MAX_SPECIALISED_NODES:
            message = say("limit-specialised-nodes", function.name, str(MAX_SPECIALISED_NODES))
            return [limit_at(function, message)]
    return []


def too_many_specialisations(function: Function) -> Problem:
    limits = str(MAX_SPECIALISATIONS), str(MAX_TYPE_NODES)
    return limit_at(function, say("limit-specialisations", function.name, *limits))


def limit_at(function: Function, message: Message) -> Problem:
    return Problem(function.module, function.span, message)


def function_bulk(function: Function) -> Bulk:
    bulk = Bulk(0, [], [*(each.type for each in function.parameters), function.outcome])
    for contract in function.preconditions + function.postconditions:
        weigh(bulk, contract.test)
    if function.measure is not None:
        weigh(bulk, function.measure)
    weigh(bulk, function.body)
    return bulk


def weigh(bulk: Bulk, expr: Expr) -> None:
    bulk.nodes += 1
    if type(expr) is Local or type(expr) is Literal:
        return
    if type(expr) is Call or type(expr) is Tag:
        if expr.type_arguments:
            bulk.uses.append(GenericUse(expr.callee, expr.type_arguments))
    elif type(expr) is Construction or type(expr) is Completion:
        bulk.types.append(expr.type)
    for part in subexpressions(expr):
        weigh(bulk, part)
