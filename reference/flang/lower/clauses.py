"""Find the functions that may skip their clauses, being called while another is evaluated.

Any other function always tests its `requires`, and so can rely on what they say.
"""

from flang.check.typed import Call, Contract, Expr, Function, subexpressions
from flang.library.graphs import reachable


def find_skippers(functions: list[Function]) -> list[int]:
    tests = [each.test for function in functions for each in contracts_of(function)]
    starts = called_in(tests)
    if not starts:
        return []
    successors = [
        called_in([each.body] if each.measure is None else [each.body, each.measure])
        for each in functions
    ]
    reached = reachable(successors, starts)
    return [position for position in reached if contracts_of(functions[position])]


def contracts_of(function: Function) -> list[Contract]:
    return function.preconditions + function.postconditions


def called_in(exprs: list[Expr]) -> list[int]:
    callees = []
    for expr in exprs:
        if isinstance(expr, Call):
            callees.append(expr.callee)
        callees += called_in(subexpressions(expr))
    return callees
