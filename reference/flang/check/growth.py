"""Refuse generic code that would need endlessly many specialisations.

The type parameters of all declarations are the vertices of a graph. A use of one declaration in
another draws an edge from each parameter in a type argument to the parameter that receives it.
Types grow without end just when an edge that wraps its parameter lies on a cycle.
"""

from dataclasses import dataclass

from flang.check.fitting import parameters_in, type_parts
from flang.check.show import type_message
from flang.check.tags import function_nodes
from flang.check.typed import Call, Definition, Function, Program, Tag
from flang.check.types import NamedType, ParameterType, Type
from flang.library.graphs import components
from flang.messages import say
from flang.problem import Problem, Span


@dataclass(slots=True)
class Generic:
    """A definition or a function. Its parameters are the vertices from `first_vertex` on."""

    module: int
    name: str
    parameters: list[str]
    first_vertex: int


@dataclass(slots=True)
class GenericUse:
    user: Generic
    span: Span
    used: Generic
    arguments: tuple[Type, ...]


@dataclass(slots=True)
class Passage:
    """An edge: the user's `parameter` occurs in the argument for the parameter at `position`."""

    parameter: int
    position: int


def check_growth(program: Program) -> list[Problem]:
    generics = []
    vertex_count = 0
    declarations: list[Definition | Function] = [*program.definitions, *program.functions]
    for each in declarations:
        generics.append(Generic(each.module, each.name, each.type_parameters, vertex_count))
        vertex_count += len(each.type_parameters)
    uses = generic_uses(program, generics)
    successors: list[list[int]] = [[] for _ in range(vertex_count)]
    for use in uses:
        for passage in passages_of(use):
            source = use.user.first_vertex + passage.parameter
            successors[source].append(use.used.first_vertex + passage.position)
    component_of = [0] * vertex_count
    for position, component in enumerate(components(successors)):
        for vertex in component:
            component_of[vertex] = position
    return [problem for use in uses for problem in growth_problems(program, component_of, use)]


def generic_uses(program: Program, generics: list[Generic]) -> list[GenericUse]:
    """No cycle passes from a function to a type, and none through what is not generic."""
    uses = []
    for user, definition in zip(generics, program.definitions, strict=False):
        if user.parameters:
            uses += [
                GenericUse(user, definition.span, generics[named.definition], named.arguments)
                for constructor in definition.constructors
                for member in constructor.members
                for named in named_types_in(member.type)
            ]
    functions = generics[len(program.definitions) :]
    for user, function in zip(functions, program.functions, strict=True):
        if user.parameters:
            uses += [
                GenericUse(user, expr.span, functions[expr.callee], expr.type_arguments)
                for expr in function_nodes(program, function)
                if isinstance(expr, Call | Tag)
            ]
    return uses


def named_types_in(type_: Type) -> list[NamedType]:
    inner = [named for part in type_parts(type_) for named in named_types_in(part)]
    return [type_, *inner] if isinstance(type_, NamedType) else inner


def passages_of(use: GenericUse) -> list[Passage]:
    return [
        Passage(parameter, position)
        for position, argument in enumerate(use.arguments)
        for parameter in parameters_in(argument)
    ]


def growth_problems(program: Program, component_of: list[int], use: GenericUse) -> list[Problem]:
    """The first growing edge of a use that lies on a cycle, if it has one."""
    user, used = use.user, use.used
    for passage in passages_of(use):
        argument = use.arguments[passage.position]
        source = component_of[user.first_vertex + passage.parameter]
        target = component_of[used.first_vertex + passage.position]
        if source == target and not isinstance(argument, ParameterType):
            message = say(
                "growing-type-argument",
                user.parameters[passage.parameter],
                user.name,
                used.name,
                type_message(program.definitions, user.parameters, argument),
                used.parameters[passage.position],
            )
            return [Problem(user.module, use.span, message)]
    return []
