"""Check that the functions marked total end, and mark what execution must know of recursion.

The instances that total functions reach may call only total functions, and each cycle among them
needs a proof. Every body is walked once for its calls, and only the bodies on such a cycle are
walked again, for their facts.
"""

from dataclasses import replace

from flang.check.call_graph import cyclic_components, recursive_functions
from flang.check.facts import NO_PARAMETER, Descent, Trend, find_descents
from flang.check.fitting import index_tags
from flang.check.flows import WrittenTag, survey_program
from flang.check.groups import Recursion, RecursiveGroup, call_description, prove_group
from flang.check.instances import (
    NO_TAG,
    CallEdge,
    TagInstance,
    argument_for,
    find_instances,
)
from flang.check.typed import Function, Guard, Program, StepGuard
from flang.limits import MAX_PARAMETERS
from flang.messages import say
from flang.problem import Problem, RefusalError

Descents = dict[int, list[Descent]]


def check_totality(program: Program) -> tuple[Program, list[Problem]]:
    """The program with `is_recursive` and `guards` filled in, and what is not total in it."""
    functions = program.functions
    survey = survey_program(program)
    index = index_tags([tag.type for tag in survey.tags])
    guards: list[list[Guard]] = [[] for _ in functions]
    try:
        instances = find_instances(functions, survey, index)
        successors, problems = judge_instances(functions, survey.tags, instances)
        for group in find_groups(functions, survey.tags, instances, successors):
            proof = prove_group(functions, group)
            if isinstance(proof, Problem):
                problems.append(proof)
                continue
            for placed in proof:
                guards[placed.function].append(placed.guard)
    except RefusalError as refusal:
        return program, [refusal.problem]
    is_recursive = recursive_functions(survey, index)
    marked = [
        replace(function, is_recursive=is_recursive[at], guards=ordered_guards(guards[at]))
        for at, function in enumerate(functions)
    ]
    return replace(program, functions=marked), problems


def judge_instances(
    functions: list[Function], tags: list[WrittenTag], instances: list[TagInstance]
) -> tuple[list[list[int]], list[Problem]]:
    """The graph of the instances that total functions reach, and its calls of ordinary ones."""
    successors: list[list[int]] = [[] for _ in instances]
    problems = []
    judged = [at for at, function in enumerate(functions) if function.is_total]
    seen = set(judged)
    for position in judged:  # The list grows as it is read.
        caller = functions[instances[position].function]
        for edge in instances[position].edges:
            callee = functions[instances[edge.callee].function]
            if not callee.is_total:
                call = call_description(functions, callee, tag_of(tags, edge))
                message = say("calls-ordinary", caller.name, call, callee.name)
                problems.append(Problem(caller.module, edge.call.expr.span, message))
                continue
            successors[position].append(edge.callee)
            if edge.callee not in seen:
                seen.add(edge.callee)
                judged.append(edge.callee)
    return successors, problems


def tag_of(tags: list[WrittenTag], edge: CallEdge) -> WrittenTag | None:
    return None if edge.tag == NO_TAG else tags[edge.tag]


def find_groups(
    functions: list[Function],
    tags: list[WrittenTag],
    instances: list[TagInstance],
    successors: list[list[int]],
) -> list[RecursiveGroup]:
    descents: dict[int, Descents] = {}
    groups = []
    for component in cyclic_components(successors):
        members = {instance: member for member, instance in enumerate(component)}
        group = RecursiveGroup([instances[instance].function for instance in component], [])
        for caller, function in enumerate(group.members):
            if function not in descents:
                descents[function] = find_descents(functions[function])
            for edge in instances[component[caller]].edges:
                if edge.callee in members:
                    tag = tag_of(tags, edge)
                    passed = with_captures(descents[function][edge.call.expr.site], tag)
                    callee = members[edge.callee]
                    group.recursions.append(Recursion(caller, callee, edge.call, tag, passed))
        groups.append(group)
    return groups


def with_captures(arguments: list[Descent], tag: WrittenTag | None) -> list[Descent]:
    """The descents by parameter of the callee, given those by argument."""
    if tag is None:
        return arguments
    return [
        Descent(Trend.CAPTURED, NO_PARAMETER, NO_PARAMETER)
        if position in tag.captured
        else arguments[argument_for(tag.captured, position)]
        for position in range(len(arguments) + len(tag.captured))
    ]


def guard_rank(guard: Guard) -> int:
    """At one site the step guards run first, by argument, and the measure guard last."""
    within = guard.argument if isinstance(guard, StepGuard) else MAX_PARAMETERS
    return guard.site * (MAX_PARAMETERS + 1) + within


def ordered_guards(guards: list[Guard]) -> list[Guard]:
    """Several groups may ask for one guard, and it runs once."""
    ranked = {guard_rank(guard): guard for guard in guards}
    return [ranked[rank] for rank in sorted(ranked)]
