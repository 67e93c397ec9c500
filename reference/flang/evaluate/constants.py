"""Evaluate every `at compile time` form once, and put its value into the program.

Each form gets two functions with no parameters: one evaluates its operand, and the other, which
stands where the form stood, gives its value. Until the value is known that one stops the
evaluation, which starts again after the form that it asked for. Forms go in the order of the call
graph, callees first, so that happens only among those that lie on one cycle.
"""

from dataclasses import dataclass, replace
from enum import Enum

from flang.check.precomputed import (
    Replacements,
    function_roots,
    own_nodes,
    replace_forms,
    replace_in_function,
)
from flang.check.typed import Absence, Call, Expr, Function, Precomputed, Program, Tag
from flang.evaluate.expressions import constant_code
from flang.evaluate.machine import Limits, Machine
from flang.evaluate.quoting import fits_in_constant, quote_constant
from flang.evaluate.runtime import Code, Frame
from flang.evaluate.values import EvaluationError, Value
from flang.library.graphs import components
from flang.limits import (
    DEFAULT_MAX_DEPTH,
    DEFAULT_MAX_STEPS,
    MAX_COMPILE_TIME_WORK,
    MAX_CONSTANT_BYTES,
    MAX_TREE_DEPTH,
)
from flang.messages import Message, say
from flang.problem import Problem, RefusalError


@dataclass(slots=True)
class OwnedForm:
    owner: int
    expr: Precomputed


class Standing(Enum):
    UNTRIED = "untried"
    UNDER_WAY = "under way"
    SPOILT = "spoilt"
    COMPUTED = "computed"


class UnknownValueError(Exception):
    def __init__(self, form: int) -> None:
        super().__init__(form)
        self.form = form


@dataclass(slots=True)
class Precomputer:
    """The functions of the forms' operands follow the program's own, and then their stand-ins."""

    program: Program
    forms: list[OwnedForm]
    machine: Machine
    limits: Limits
    standings: list[Standing]
    constants: list[Expr]
    problems: list[Problem]


def compute_constants(program: Program, steps: int, depth: int) -> tuple[Program, list[Problem]]:
    """`steps` and `depth` are the limits of the command line."""
    forms = [
        OwnedForm(owner, expr)
        for owner, function in enumerate(program.functions)
        for expr in function.forms
    ]
    count, extended = len(program.functions), with_form_functions(program, forms)
    successors = reached_calls(extended.functions, count, len(forms))
    limits = compile_time_limits(steps, depth)
    machine = metered_machine(extended, len(forms))
    standings = [Standing.UNTRIED] * len(forms)
    constants: list[Expr] = [form.expr for form in forms]
    computer = Precomputer(program, forms, machine, limits, standings, constants, [])
    try:
        for component in components(successors):
            for vertex in component:
                if 0 <= vertex - count < len(forms):
                    demand_form(computer, vertex - count)
    except RefusalError as refusal:
        return program, [refusal.problem]
    replacements = replacements_by_owner(count, forms, constants)
    functions = [*map(replace_in_function, replacements, program.functions)]
    return replace(program, functions=functions), computer.problems


def compile_time_limits(steps: int, depth: int) -> Limits:
    return Limits(raised(steps, DEFAULT_MAX_STEPS), raised(depth, DEFAULT_MAX_DEPTH))


def raised(limit: int, default: int) -> int:
    """0 lifts a limit."""
    return 0 if limit == 0 else max(limit, default)


def replacements_by_owner(
    count: int, forms: list[OwnedForm], exprs: list[Expr]
) -> list[Replacements]:
    replacements: list[Replacements] = [{} for _ in range(count)]
    for form, expr in zip(forms, exprs, strict=True):
        replacements[form.owner][form.expr.site] = expr
    return replacements


def form_function(owner: Function, body: Expr) -> Function:
    return replace(
        owner,
        parameters=[],
        outcome=body.type,
        measure=None,
        preconditions=[],
        postconditions=[],
        body=body,
        is_recursive=False,
        guards=[],
    )


def with_form_functions(program: Program, forms: list[OwnedForm]) -> Program:
    own, first = program.functions, len(program.functions) + len(forms)
    calls: list[Expr] = [
        Call(form.expr.span, form.expr.type, form.expr.site, first + at, (), [])
        for at, form in enumerate(forms)
    ]
    replacements = replacements_by_owner(len(own), forms, calls)
    operands = [
        form_function(own[form.owner], replace_forms(replacements[form.owner], form.expr.value))
        for form in forms
    ]
    stand_ins = [
        form_function(own[form.owner], Absence(form.expr.span, form.expr.type)) for form in forms
    ]
    functions = [*map(replace_in_function, replacements, own), *operands, *stand_ins]
    return replace(program, functions=functions)


def reached_calls(functions: list[Function], own_count: int, form_count: int) -> list[list[int]]:
    """What each function that the forms reach may call. A stand-in leads to its operand."""
    successors: list[list[int]] = [[] for _ in functions]
    pending = list(range(own_count, own_count + form_count))
    reached = set()
    while pending:
        caller = pending.pop()
        if caller not in reached:
            reached.add(caller)
            nodes = own_nodes([], function_roots(functions[caller]))
            callees = [node.callee for node in nodes if isinstance(node, Call | Tag)]
            is_stand_in = caller >= own_count + form_count
            successors[caller] = [caller - form_count] if is_stand_in else callees
            pending += successors[caller]
    return successors


def asking_code(form: int) -> Code:
    def run(_: Frame) -> Value:
        raise UnknownValueError(form)

    return run


def metered_machine(program: Program, form_count: int) -> Machine:
    machine = Machine(program)
    machine.runtime.is_metered, machine.runtime.work_left = True, MAX_COMPILE_TIME_WORK
    for form, routine in enumerate(machine.runtime.routines[len(program.functions) - form_count :]):
        routine.run = asking_code(form)
    return machine


def demand_form(computer: Precomputer, form: int) -> None:
    if computer.standings[form] is Standing.UNTRIED:
        computer.standings[form] = Standing.UNDER_WAY
        while computer.standings[form] is Standing.UNDER_WAY:
            try_form(computer, form)


def try_form(computer: Precomputer, form: int) -> None:
    operand, machine = len(computer.program.functions) + form, computer.machine
    try:
        value = machine.call(operand, [], computer.limits)
    except UnknownValueError as unknown:
        needed = unknown.form
    except EvaluationError as error:
        if machine.runtime.work_left < 0:
            raise RefusalError(form_problem(computer, form, error.message)) from None
        return spoil_form(computer, form, say("compile-time-failed", error.message))
    else:
        return keep_value(computer, form, value)
    standing = computer.standings[needed]
    if standing is Standing.UNTRIED:
        return demand_form(computer, needed)
    other = computer.forms[needed]
    key = "compile-time-through" if standing is Standing.SPOILT else "compile-time-cycle"
    name = computer.program.functions[other.owner].name
    return spoil_form(computer, form, say(key, name, str(other.expr.span.line)))


def keep_value(computer: Precomputer, form: int, value: Value) -> None:
    if not fits_in_constant(value):
        message = say("limit-constant", str(MAX_CONSTANT_BYTES), str(MAX_TREE_DEPTH))
        raise RefusalError(form_problem(computer, form, message))
    runtime, expr = computer.machine.runtime, computer.forms[form].expr
    runtime.routines[form - len(computer.forms)].run = constant_code(value)
    computer.constants[form] = replace(expr, value=quote_constant(runtime, expr, value))
    computer.standings[form] = Standing.COMPUTED


def spoil_form(computer: Precomputer, form: int, message: Message) -> None:
    computer.problems.append(form_problem(computer, form, message))
    computer.standings[form] = Standing.SPOILT


def form_problem(computer: Precomputer, form: int, message: Message) -> Problem:
    owned = computer.forms[form]
    return Problem(computer.program.functions[owned.owner].module, owned.expr.span, message)
