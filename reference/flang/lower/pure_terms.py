"""Find the expressions that become one pure term, and write a choice as such a term."""

from flang.check.typed import (
    Absence,
    Choice,
    Construction,
    Expr,
    Literal,
    Local,
    Primitive,
    Projection,
)
from flang.lower.builder import World, operate, test_term, truth
from flang.lower.lowered import Term
from flang.lower.primitives import is_pure_operator
from flang.lower.shapes import is_scalar
from flang.lower.specialiser import expr_shape

MAX_TERM_DEPTH = 7  # A deeper pure expression is split, since compilers limit nesting.


def is_simple(expr: Expr, depth: int) -> bool:
    """Whether an expression becomes one pure term, with no statement before it."""
    match expr:
        case Local() | Literal() | Absence():
            return True
        case _ if depth == 0:
            return False
        case Projection():
            return isinstance(expr.target, (Local, Projection)) and is_simple(
                expr.target, depth - 1
            )
        case Primitive():
            return is_pure_operator(expr.operator, expr_shape(expr.operands[0])) and all(
                is_simple(each, depth - 1) for each in expr.operands
            )
        case Choice():
            return is_simple(expr.test, depth - 1) and has_simple_branches(expr, depth - 1)
        case Construction():
            return not expr.inits
        case _:
            return False


def has_simple_branches(choice: Choice, depth: int) -> bool:
    return (
        is_scalar(expr_shape(choice))
        and is_simple(choice.taken, depth)
        and is_simple(choice.otherwise, depth)
    )


def conditional(world: World, test: Term, taken: Term, otherwise: Term) -> Term:
    if taken == truth(False) and otherwise == truth(True):
        return test_term(world, "not", [test])
    if otherwise == truth(False):
        return test_term(world, "and", [test, taken])
    if taken == truth(True):
        return test_term(world, "or", [test, otherwise])
    return operate(world, taken.shape, "choose", [test, taken, otherwise])
