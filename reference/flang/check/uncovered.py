"""Find the processes that can fail and that no supervision lists (processes.md).

Each function has at most one cause of its own. Causes then rise through the instances of the
totality check, callees first, so a function value counts only where it can really be applied.
"""

from dataclasses import dataclass

from flang.check.actions import ADDRESS_FIELDS, field_value, literal_text
from flang.check.fitting import index_tags
from flang.check.flows import survey_program
from flang.check.instances import find_instances
from flang.check.precomputed import function_roots, own_nodes
from flang.check.typed import (
    ACTION,
    SPAWN,
    STOP,
    Construction,
    Expr,
    Function,
    Precomputed,
    Primitive,
    Program,
    Requirement,
)
from flang.check.types import DataType, NamedType, ParameterType
from flang.library.graphs import components
from flang.messages import Message, say
from flang.problem import Problem
from flang.syntax.tree import Operator

ACTION_TYPE = NamedType(ACTION, ())
FALLIBLE_FORMS = (
    "head",
    "tail",
    "item",
    "char",
    "substring",
    "charCode",
    "charFromCode",
    "toNumber",
)


@dataclass(slots=True)
class Peril:
    cause: Message
    function: str


def uncovered_failures(program: Program) -> list[Problem]:
    exposed = [each for each in program.system.processes if each.oversight is None]
    perils, problems = reached_perils(program) if exposed else [], []
    for process in exposed:
        handler, place = program.functions[process.handler], say("in-process", process.name)
        if not handler.is_total:
            message = say("uncovered-budget", place, handler.name)
            problems.append(Problem(process.module, process.span, message))
        elif peril := perils[process.handler]:
            message = say("uncovered-cause", place, peril.cause, peril.function)
            problems.append(Problem(process.module, process.span, message, is_warning=True))
    return problems


def reached_perils(program: Program) -> list[Peril | None]:
    """By instance: its function's own peril, or else one that it reaches."""
    survey, functions = survey_program(program), program.functions
    instances = find_instances(functions, survey, index_tags([tag.type for tag in survey.tags]))
    successors = [[edge.callee for edge in each.edges] for each in instances]
    nodes = [running_nodes(each) for each in functions]
    bounded = bounded_names(program, [expr for each in nodes for expr in each])
    own = [own_peril(program, bounded, *each) for each in zip(functions, nodes, strict=True)]
    perils = [own[each.function] for each in instances]
    for component in components(successors):
        reached = [*component, *(callee for each in component for callee in successors[each])]
        first = next((perils[each] for each in reached if perils[each]), None)
        for each in component:
            perils[each] = perils[each] or first
    return perils


def running_nodes(function: Function) -> list[Expr]:
    """Those that a call may evaluate. An `at compile time` form holds its value by now."""
    nodes = own_nodes([], function_roots(function))
    return own_nodes(nodes, [expr.value for expr in nodes if isinstance(expr, Precomputed)])


def bounded_names(program: Program, nodes: list[Expr]) -> set[str]:
    kinds = {each.name for each in program.system.processes if each.mailbox is not None}
    names = set(kinds)
    for expr in nodes:
        if isinstance(expr, Construction) and (expr.type, expr.constructor) == (ACTION_TYPE, SPAWN):
            kind, name = (literal_text(field_value(expr.inits, at)) for at in (0, 1))
            if kind in kinds and name is not None:
                names.add(name)
    return names


def own_peril(
    program: Program, bounded: set[str], function: Function, nodes: list[Expr]
) -> Peril | None:
    causes = [cause for expr in nodes if (cause := node_cause(program, bounded, expr))]
    causes += [say("cause-measure") for _ in function.guards]
    return Peril(causes[0], function.name) if causes else None


def node_cause(program: Program, bounded: set[str], expr: Expr) -> Message | None:
    match expr:
        case Primitive(operator=operator, operands=operands) if can_fail(operator, operands[-1]):
            return say("cause-form", say(f"spelling-{operator.value}"))
        case Requirement(definition=definition, position=position):
            member = program.definitions[definition].constructors[0].members[position]
            return say("cause-absent", member.name)
        case Construction() if expr.type == ACTION_TYPE:
            return action_cause(bounded, expr)
        case _:
            return None


def can_fail(operator: Operator, last: Expr) -> bool:
    """`last` is the form's last operand."""
    if operator is Operator.SPLIT:
        return not literal_text(last)
    if operator is Operator.TO_TEXT:
        return isinstance(last.type, ParameterType | DataType)
    return operator.value in FALLIBLE_FORMS


def action_cause(bounded: set[str], action: Construction) -> Message | None:
    if action.constructor == SPAWN:
        return say("cause-spawn")
    if action.constructor == STOP:
        is_normal = literal_text(action.inits[0].value) in ("normal", "норма")
        return None if is_normal else say("cause-stop")
    if action.constructor not in ADDRESS_FIELDS:
        return None
    name = literal_text(field_value(action.inits, ADDRESS_FIELDS[action.constructor]))
    if name is None:
        return say("cause-computed")
    return say("cause-bounded", name) if name in bounded else None
