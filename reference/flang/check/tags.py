"""The function values that a program takes, and those that may come to it from outside.

A tag is one `function «G» …` expression. There are no anonymous functions, so the tags of a
program are all the function values that it can ever hold.
"""

from dataclasses import dataclass

from flang.check.fitting import Term, shape_key, term_key, types_fit, unifier_of
from flang.check.precomputed import own_nodes
from flang.check.typed import Expr, Function, Program, Tag, claimed_values, subexpressions
from flang.check.types import DATA, FunctionType, ParameterType, Type


@dataclass(slots=True)
class Taken:
    """`captured` holds the positions of the captured parameters, in rising order."""

    callee: int
    captured: list[int]
    type: Type


@dataclass(slots=True)
class OutsideTag:
    callee: int
    type_arguments: tuple[Type, ...]
    captured: list[int]


def side_expressions(program: Program, function: Function) -> list[Expr]:
    """The contracts of a function, and its examples when it belongs to a user module.

    The values of all runs count as examples of the first process's handler.
    """
    found = [clause.test for clause in function.preconditions + function.postconditions]
    if not program.origins[function.module].is_library:
        for example in function.examples:
            found += [*example.arguments, example.wanted]
    system = program.system
    if system.runs and function is program.functions[system.processes[0].handler]:
        for run in system.runs:
            found += [given.message for given in run.givens]
            found += [value for each in run.expectations for value in claimed_values(each.claim)]
    return found


def function_nodes(program: Program, function: Function) -> list[Expr]:
    """Every node of the body, the measure and the side expressions, parents first."""
    measure = [] if function.measure is None else [function.measure]
    pending = [function.body, *measure, *side_expressions(program, function)][::-1]
    nodes = []
    while pending:
        expr = pending.pop()
        nodes.append(expr)
        pending += subexpressions(expr)[::-1]
    return nodes


def program_tags(program: Program) -> list[Taken]:
    """The distinct tags, in program order. Those that only compile time saw count too."""
    found: dict[str, Taken] = {}
    for function in program.functions:
        operands = own_nodes([], [form.value for form in function.forms])
        for expr in function_nodes(program, function) + operands:
            if isinstance(expr, Tag):
                captured = [capture.position for capture in expr.captures]
                key = f"{expr.callee} {captured} {shape_key(expr.type)}"
                found.setdefault(key, Taken(expr.callee, captured, expr.type))
    return list(found.values())


def outside_tags(program: Program, tags: list[Taken], wanted: Type) -> list[OutsideTag]:
    """The values that may come from outside for a function type without type parameters."""
    visible = set(program.visible)
    found: dict[str, OutsideTag] = {}
    for tag in tags:
        if tag.callee in visible and types_fit(tag.type, wanted):
            arguments = outside_type_arguments(program.functions[tag.callee], tag.captured, wanted)
            key = f"{tag.callee} {tag.captured}"
            found.setdefault(key, OutsideTag(tag.callee, arguments, tag.captured))
    return list(found.values())


def outside_type_arguments(callee: Function, captured: list[int], wanted: Type) -> tuple[Type, ...]:
    """A type parameter that `wanted` does not fix is data."""
    remaining = [each.type for at, each in enumerate(callee.parameters) if at not in captured]
    unifier = unifier_of(FunctionType(tuple(remaining), callee.outcome), wanted) or {}
    keys = [term_key(Term(True, ParameterType(at))) for at in range(len(callee.type_parameters))]
    return tuple(unifier[key].type if key in unifier else DATA for key in keys)
