"""The `at compile time` forms of a function: what typing demands of them, and their replacement."""

from dataclasses import replace

from flang.check.fitting import parameters_in
from flang.check.parts import with_parts
from flang.check.typed import Contract, Expr, Function, Precomputed, subexpressions
from flang.messages import say
from flang.problem import Problem
from flang.syntax.bulk import syntax_parts
from flang.syntax.tree import CompileTimeSyntax, LocalSyntax, Syntax

Replacements = dict[int, Expr]  # By the site of the form.


def outer_locals(syntax: Syntax, first_slot: int) -> list[str]:
    """The names read from slots before `first_slot`. A nested form answers for its own."""
    if isinstance(syntax, LocalSyntax):
        return [syntax.name] if syntax.slot < first_slot else []
    if isinstance(syntax, CompileTimeSyntax):
        return []
    return [name for part in syntax_parts(syntax) for name in outer_locals(part, first_slot)]


def function_roots(function: Function) -> list[Expr]:
    """Every expression that a call of the function may evaluate."""
    tests = [clause.test for clause in function.preconditions + function.postconditions]
    return [function.body, *([] if function.measure is None else [function.measure]), *tests]


def own_nodes(nodes: list[Expr], exprs: list[Expr]) -> list[Expr]:
    """Add the nodes of these trees, parents first, but not those inside a form."""
    for expr in exprs:
        nodes.append(expr)
        if not isinstance(expr, Precomputed):
            own_nodes(nodes, subexpressions(expr))
    return nodes


def forms_within(forms: list[Precomputed], exprs: list[Expr]) -> list[Precomputed]:
    for expr in exprs:
        if isinstance(expr, Precomputed):
            forms.append(expr)
        forms_within(forms, subexpressions(expr))
    return forms


def generic_forms(function: Function) -> list[Problem]:
    problems = []
    for form in function.forms:
        if parameters := parameters_in(form.type):
            message = say("compile-time-generic", function.type_parameters[min(parameters)])
            problems.append(Problem(function.module, form.span, message))
    return problems


def replace_forms(replacements: Replacements, expr: Expr) -> Expr:
    if isinstance(expr, Precomputed):
        return replacements[expr.site]
    return with_parts(expr, [replace_forms(replacements, part) for part in subexpressions(expr)])


def replace_in_clauses(replacements: Replacements, clauses: list[Contract]) -> list[Contract]:
    return [replace(each, test=replace_forms(replacements, each.test)) for each in clauses]


def replace_in_function(replacements: Replacements, function: Function) -> Function:
    if not function.forms:
        return function
    return replace(
        function,
        body=replace_forms(replacements, function.body),
        measure=function.measure and replace_forms(replacements, function.measure),
        preconditions=replace_in_clauses(replacements, function.preconditions),
        postconditions=replace_in_clauses(replacements, function.postconditions),
    )
