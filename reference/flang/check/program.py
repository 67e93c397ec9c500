"""The typing stage: from linked modules to the typed program (checking 2 to 5).

Signatures are always declared, so each function is inferred on its own, unit by unit. With
problems the program is still whole enough to walk, but nothing may run or lower it.
"""

from dataclasses import replace

from flang.check.builtins import action_rows, builtin_definitions, builtin_names, builtin_rows
from flang.check.declarations import Declarations, Role, Signature, declare_program, name_types
from flang.check.demands import faulty_form
from flang.check.fields import unwritten_fields
from flang.check.finish import check_unit, finish_all, finish_expr, settle_unit, start_unit
from flang.check.infer import CONDITION, check, check_inlet, infer
from flang.check.linked import Module
from flang.check.mentions import Mentions, find_mentions
from flang.check.plans import check_plans, entry_state, state_plans
from flang.check.precomputed import forms_within, function_roots, generic_forms
from flang.check.ranges import check_constant_ranges
from flang.check.scope import Kind, Scopes, resolve
from flang.check.solver import Setting, Solver, complain, fresh_solver, fresh_unknowns
from flang.check.typed import Contract, Example, Expr, Function, Origin, Program, no_system
from flang.check.types import BOOLEAN, ERROR, NUMBER, Type, substitute
from flang.check.unify import all_solved
from flang.messages import say
from flang.problem import Problem, RefusalError
from flang.root import data_text
from flang.syntax.tree import ContractSyntax, ExampleSyntax

# Those that the name of a clause may begin with, before a colon and a space (evaluation 10).
CLAUSE_CODES = (
    "FTS_UTILITY_INPUT",
    "FTS_UTILITY_INPUT_TYPE",
    "FTS_UTILITY_ADD_TYPE",
    "FTS_UTILITY_COMPARE_TYPE",
    "FTS_UTILITY_PROPERTY",
)


def named_contract(key: str, name: str, test: Expr) -> Contract:
    code, colon, message = name.partition(": ")
    if colon and code in CLAUSE_CODES:
        return Contract(f"coded {code}", message, test)
    return Contract(key, name, test)


def check_contracts(
    setting: Setting, solver: Solver, key: str, clauses: list[ContractSyntax]
) -> list[Contract]:
    return [
        named_contract(key, each.name, check_unit(setting, solver, each.test, BOOLEAN, CONDITION))
        for each in clauses
    ]


def check_givens(
    setting: Setting,
    solver: Solver,
    signature: Signature,
    example: ExampleSyntax,
    types: tuple[Type, ...],
) -> list[Expr]:
    """The arguments of an example, in the order of the parameters."""
    span, owner, inlets = example.span, signature.declaration.name, signature.inlets
    arguments = [faulty_form(span, []) for _ in inlets.items]
    for given in example.givens:
        position = inlets.positions.get(given.name)
        if position is None:
            complain(setting, solver, span, say("given-undeclared", owner, given.name))
            infer(setting, solver, given.value)
        else:
            inlet = inlets.items[position]
            arguments[position] = check_inlet(setting, solver, given.value, inlet, types)
    for position in unwritten_fields(inlets, example.givens):
        name = inlets.items[position].role.part
        complain(setting, solver, span, say("given-left-out", example.name, name))
    return arguments


def check_example(
    setting: Setting, solver: Solver, signature: Signature, example: ExampleSyntax
) -> Example:
    span, owner = example.span, signature.declaration.name
    start_unit(solver)
    types = fresh_unknowns(solver, len(setting.type_parameters))
    arguments = check_givens(setting, solver, signature, example, types)
    outcome = substitute(signature.plain_outcome, types)
    wanted = check(setting, solver, example.wanted, outcome, Role("result-misfit", owner, ""))
    settle_unit(setting, solver, span)
    arguments, wanted = (
        finish_all(setting, solver, arguments),
        finish_expr(setting, solver, wanted),
    )
    for argument, parameter in zip(arguments, signature.parameters, strict=True):
        check_constant_ranges(setting, solver, argument, parameter.type)
    check_constant_ranges(setting, solver, wanted, signature.outcome)
    return Example(span, example.name, all_solved(solver.unifier, types), arguments, wanted)


def check_function(
    declarations: Declarations,
    signature: Signature,
    is_exported: bool,
    has_twin: bool,
    problems: list[Problem],
) -> Function:
    declaration, outcome = signature.declaration, signature.plain_outcome
    setting = Setting(
        declarations, signature.holder, declaration.name, declaration.type_parameters, False
    )
    solver = fresh_solver([ERROR] * declaration.slot_count, problems)
    for parameter, inlet in zip(signature.parameters, signature.inlets.items, strict=True):
        solver.locals[parameter.binder.slot] = inlet.type
    role = Role("result-misfit", declaration.name, "")
    body = check_unit(setting, solver, declaration.body, outcome, role)
    measure = None
    if declaration.measure is not None:
        role = Role("measure-misfit", "", "")
        measure = check_unit(setting, solver, declaration.measure, NUMBER, role)
    preconditions = check_contracts(setting, solver, "precondition", declaration.preconditions)
    if declaration.postconditions:
        solver.locals[declaration.result_slot] = outcome
    postconditions = check_contracts(setting, solver, "postcondition", declaration.postconditions)
    in_example = replace(setting, is_example=True) if declaration.examples else setting
    examples = [check_example(in_example, solver, signature, each) for each in declaration.examples]
    function = Function(
        module=signature.holder.module,
        span=declaration.span,
        name=declaration.name,
        is_total=declaration.is_total,
        is_exported=is_exported,
        has_twin=has_twin,
        type_parameters=declaration.type_parameters,
        parameters=signature.parameters,
        outcome=signature.outcome,
        measure=measure,
        preconditions=preconditions,
        postconditions=postconditions,
        examples=examples,
        body=body,
        result_slot=declaration.result_slot,
        slot_count=len(solver.locals),
        is_recursive=False,
        guards=[],
        forms=[],
    )
    if solver.has_forms:
        function.forms = forms_within([], function_roots(function))
        problems += generic_forms(function)
    return function


def check_functions(declarations: Declarations, problems: list[Problem]) -> list[Function]:
    modules = declarations.names.modules
    twins = {row.split("\t")[0] for row in data_text("language/twins.tsv").split("\n")[1:]}
    exports = [set(module.syntax.exported or ()) for module in modules]
    functions = []
    for signature in declarations.signatures:
        module, name = modules[signature.holder.module], signature.declaration.name
        is_exported = module.syntax.exported is None or name in exports[signature.holder.module]
        has_twin = module.is_library and f"{module.syntax.name}.{name}" in twins
        functions.append(check_function(declarations, signature, is_exported, has_twin, problems))
    return functions


def visible_functions(scopes: Scopes, entry: int, functions: list[Function]) -> list[int]:
    visible = []
    for position, function in enumerate(functions):
        found = resolve(scopes, entry, Kind.FUNCTION, function.name)
        if len(found) == 1 and found[0].module == function.module:
            visible.append(position)
    return visible


def skipped_warnings(modules: list[Module]) -> list[Problem]:
    warnings = []
    for module, linked in enumerate(modules):
        for each in linked.syntax.skipped:
            message = say("skipped-unnamed") if each.name is None else say("skipped", each.name)
            warnings.append(Problem(module, each.span, message, is_warning=True))
    return warnings


def type_program(modules: list[Module], scopes: Scopes) -> tuple[Program, list[Problem]]:
    """Past the limit on types, that is the only problem, and the program declares nothing."""
    origins = [Origin(module.syntax.name, module.is_library) for module in modules]
    entry, rows = len(modules) - 1, builtin_rows()
    kinds = [each.kind for module in modules for each in module.syntax.system]
    mentions, system = Mentions(False, []), no_system()
    if "process" in kinds:
        mentions = find_mentions(modules, scopes)
        rows = rows + action_rows(mentions.has_delegate)
    problems = skipped_warnings(modules)
    try:
        names, nominals = name_types(modules, scopes, builtin_names(rows), problems)
        stated = state_plans(names, problems)
        built_in = builtin_definitions(rows, entry_state(stated, entry))
        declarations = declare_program(names, built_in, nominals, problems)
        plans = check_plans(declarations, stated, problems)
        if kinds:
            from flang.check.system import check_system

            system = check_system(declarations, mentions.spawnings, problems)
        functions = check_functions(declarations, problems)
    except RefusalError as refusal:
        return Program(origins, [], [], [], no_system(), []), [refusal.problem]
    visible = visible_functions(scopes, entry, functions)
    program = Program(origins, declarations.definitions, functions, plans, system, visible)
    return program, problems
