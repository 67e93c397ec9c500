"""Check the plans of a program (io.md).

Their state types are read before the built-in sums are defined, since the entry's decides the
type of the field `later`. Their functions are checked once all signatures are known.
"""

from dataclasses import dataclass

from flang.check.declarations import LEFT_OUT, Declarations
from flang.check.scope import Kind, resolve
from flang.check.show import type_message
from flang.check.typed import CONTINUATION, RESPONSE, Plan
from flang.check.types import DATA, FunctionType, NamedType, Type, without_ranges
from flang.check.unify import CLASH, Unifier, unify
from flang.check.written import TypeNames, lookup_failure, make_holder, read_type
from flang.messages import Message, say
from flang.problem import Problem
from flang.syntax.tree import PlanDeclaration


@dataclass(slots=True)
class StatedPlan:
    module: int
    declaration: PlanDeclaration
    state: Type


def plan_problem(module: int, plan: PlanDeclaration, cause: Message) -> Problem:
    return Problem(module, plan.span, say("plan-faulty", plan.name, cause))


def state_plans(names: TypeNames, problems: list[Problem]) -> list[StatedPlan]:
    plans = []
    for module, linked in enumerate(names.modules):
        seen: set[str] = set()
        for plan in linked.syntax.plans:
            if plan.name in seen:
                problems.append(plan_problem(module, plan, say("plan-repeated")))
                continue
            seen.add(plan.name)
            causes: list[Problem] = []
            state = read_type(names, make_holder(module, plan.span, []), plan.written, causes)
            problems += [plan_problem(module, plan, cause.message) for cause in causes]
            plans.append(StatedPlan(module, plan, state))
    return plans


def entry_state(plans: list[StatedPlan], entry: int) -> Type:
    """With no plan in the entry, `later` is an open field."""
    return next((plan.state for plan in plans if plan.module == entry), DATA)


def types_agree(left: Type, right: Type) -> bool:
    return unify(Unifier([], [], []), without_ranges(left), without_ranges(right)) != CLASH


def shown_types(declarations: Declarations, types: list[Type]) -> list[Message]:
    return [type_message(declarations.definitions, [], each) for each in types]


def plan_function(
    declarations: Declarations,
    plan: StatedPlan,
    name: str,
    wanted: FunctionType,
    problems: list[Problem],
) -> int:
    names = declarations.names
    found = resolve(names.scopes, plan.module, Kind.FUNCTION, name)
    if len(found) != 1:
        cause = lookup_failure(names.modules, "function", name, found)
        problems.append(plan_problem(plan.module, plan.declaration, cause))
        return LEFT_OUT
    callee = declarations.callees[found[0].module][found[0].position]
    signature = declarations.signatures[callee]
    type_parameters = signature.declaration.type_parameters
    actual = FunctionType(tuple(each.type for each in signature.parameters), signature.outcome)
    if type_parameters:
        problems.append(plan_problem(plan.module, plan.declaration, say("plan-generic", name)))
    elif not types_agree(actual, wanted):
        shown = shown_types(declarations, [wanted, actual])
        cause = say("plan-signature", name, *shown)
        problems.append(plan_problem(plan.module, plan.declaration, cause))
    return callee


def check_plans(
    declarations: Declarations, plans: list[StatedPlan], problems: list[Problem]
) -> list[Plan]:
    """Check the plans of all modules, and give those of the entry."""
    entry = len(declarations.names.modules) - 1
    first = entry_state(plans, entry)
    checked = []
    for plan in plans:
        declaration, state = plan.declaration, plan.state
        starting = FunctionType((), state)
        stepping = FunctionType((state, NamedType(RESPONSE, ())), NamedType(CONTINUATION, ()))
        start = plan_function(declarations, plan, declaration.start, starting, problems)
        step = plan_function(declarations, plan, declaration.step, stepping, problems)
        if plan.module != entry:
            continue
        if not types_agree(state, first):
            shown = shown_types(declarations, [first, state])
            problems.append(plan_problem(entry, declaration, say("plan-states-differ", *shown)))
        checked.append(Plan(declaration.name, state, start, step))
    return checked
