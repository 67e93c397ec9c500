"""Prove that a group of mutually recursive instances ends, or say which call is at fault.

Four rules are tried in turn, and the first that applies fixes the tests left for run time:
structure, one falling position, a declared measure, and size change with falling numbers.
"""

from dataclasses import dataclass

from flang.check.facts import NO_PARAMETER, Descent, Trend
from flang.check.flows import CallRegion, CallSite, WrittenTag
from flang.check.size_change import Arcs, ChangeGraph, Termination, size_change_test
from flang.check.typed import Function, Guard, MeasureGuard, StepGuard
from flang.limits import MAX_SIZE_CHANGE_GRAPHS
from flang.messages import Message, Series, say
from flang.problem import Problem, RefusalError

MAX_NAMES_SHOWN = 10
WEAK = (Trend.UNCHANGED, Trend.NOT_LARGER)
GUARDED = (Trend.FALLING, Trend.COUNTING_DOWN)


@dataclass(slots=True)
class Recursion:
    """An edge between two members of a group, with a descent for each parameter of the callee."""

    caller: int
    callee: int
    call: CallSite
    tag: WrittenTag | None
    descents: list[Descent]


@dataclass(slots=True)
class RecursiveGroup:
    """`members` has the function of each instance in the group."""

    members: list[int]
    recursions: list[Recursion]


@dataclass(slots=True)
class PlacedGuard:
    function: int
    guard: Guard


def prove_group(functions: list[Function], group: RecursiveGroup) -> list[PlacedGuard] | Problem:
    """The guards that the proof needs, or why there is no proof."""
    if passes_size_change(functions, group, with_guarded=False):
        return []
    arity = min(len(recursion.descents) for recursion in group.recursions)
    for position in range(arity):
        if all(falls_at(recursion, position) for recursion in group.recursions):
            return step_guards(group, position)
    if not unmeasured(functions, group) and all(map(can_be_measured, group.recursions)):
        return [
            PlacedGuard(group.members[each.caller], MeasureGuard(each.call.expr.site))
            for each in group.recursions
        ]
    if passes_size_change(functions, group, with_guarded=True):
        return step_guards(group, NO_PARAMETER)
    return group_refusal(functions, group)


def is_strict(descent: Descent) -> bool:
    return descent.trend is Trend.SMALLER or descent.trend in GUARDED


def falls_at(recursion: Recursion, position: int) -> bool:
    descent = recursion.descents[position]
    return is_strict(descent) and descent.parameter == position


def can_be_measured(recursion: Recursion) -> bool:
    return recursion.tag is None and recursion.call.region is CallRegion.BODY


def unmeasured(functions: list[Function], group: RecursiveGroup) -> list[int]:
    return [member for member in group.members if functions[member].measure is None]


def step_guards(group: RecursiveGroup, only: int) -> list[PlacedGuard]:
    """A guard for each falling argument, or for those at the position `only`."""
    return [
        PlacedGuard(
            group.members[each.caller],
            StepGuard(each.call.expr.site, at, descent.parameter),
        )
        for each in group.recursions
        for at, descent in enumerate(each.descents)
        if descent.trend is Trend.FALLING and only in (at, NO_PARAMETER)
    ]


def arcs_of(recursion: Recursion, with_guarded: bool) -> Arcs:
    arcs = []
    for descent in recursion.descents:
        if descent.trend in WEAK:
            arcs.append(descent.parameter + 1)
        elif descent.trend is Trend.SMALLER or (with_guarded and descent.trend in GUARDED):
            arcs.append(-descent.parameter - 1)
        else:
            arcs.append(0)
    return tuple(arcs)


def passes_size_change(
    functions: list[Function], group: RecursiveGroup, with_guarded: bool
) -> bool:
    graphs = [
        ChangeGraph(recursion.caller, recursion.callee, arcs_of(recursion, with_guarded))
        for recursion in group.recursions
    ]
    termination = size_change_test(len(group.members), graphs)
    if termination is Termination.TOO_MANY_GRAPHS:
        names = function_names(functions, group.members)
        message = say("too-many-graphs", names, str(MAX_SIZE_CHANGE_GRAPHS))
        first = first_recursion(functions, group, group.recursions)
        module = functions[group.members[first.caller]].module
        raise RefusalError(Problem(module, first.call.expr.span, message))
    return termination is Termination.PROVED


def first_recursion(
    functions: list[Function], group: RecursiveGroup, among: list[Recursion]
) -> Recursion:
    def place(recursion: Recursion) -> tuple[int, int, int]:
        span = recursion.call.expr.span
        return functions[group.members[recursion.caller]].module, span.line, span.column

    return min(among, key=place)


def group_refusal(functions: list[Function], group: RecursiveGroup) -> Problem:
    idle = [each for each in group.recursions if not any(map(is_strict, each.descents))]
    faulty = first_recursion(functions, group, idle or group.recursions)
    caller = functions[group.members[faulty.caller]]
    callee = functions[group.members[faulty.callee]]
    reasons: list[Message] = [
        say(
            descent.trend.value,
            parameter.binder.name,
            parameter_name(caller, descent.parameter),
            parameter_name(caller, descent.step),
        )
        for parameter, descent in zip(callee.parameters, faulty.descents, strict=True)
    ]
    message = say(
        "nothing-shrinks" if idle else "nothing-keeps-shrinking",
        function_names(functions, group.members),
        call_description(functions, callee, faulty.tag),
        Series(tuple(reasons), "; ") if reasons else say("no-arguments"),
        measure_advice(functions, group),
    )
    return Problem(caller.module, faulty.call.expr.span, message)


def parameter_name(function: Function, position: int) -> str:
    return "" if position == NO_PARAMETER else function.parameters[position].binder.name


def function_names(functions: list[Function], members: list[int]) -> str:
    names = [f"«{functions[member].name}»" for member in sorted(set(members))]
    return ", ".join(names if len(names) <= MAX_NAMES_SHOWN else [*names[:MAX_NAMES_SHOWN], "…"])


def call_description(
    functions: list[Function], callee: Function, tag: WrittenTag | None
) -> Message:
    if tag is None:
        return say("call-by-name", callee.name)
    place = f"{tag.span.line}:{tag.span.column}"
    return say("call-by-value", callee.name, functions[tag.owner].name, place)


def measure_advice(functions: list[Function], group: RecursiveGroup) -> Message:
    lacking = unmeasured(functions, group)
    if not all(map(can_be_measured, group.recursions)):
        return say("advice-no-measure")
    if len(lacking) < len(group.members):
        return say("advice-missing-measures", function_names(functions, lacking))
    return say("advice-measure")
