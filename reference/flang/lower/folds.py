"""Write out «Sum» and «Flatten» over a `map` or a `filter`, so that the two make one chain."""

from dataclasses import replace

from flang.check.parts import with_parts
from flang.check.typed import (
    Call,
    Expr,
    Local,
    Program,
    Reduction,
    Traversal,
    library_name,
    subexpressions,
)
from flang.lower.dispatch import NO_SITE
from flang.syntax.tree import Binder

FOLDS = ("Numbers.Sum", "Lists.Flatten")


def is_fused_fold(program: Program, call: Call) -> bool:
    callee = program.functions[call.callee]
    is_fold = isinstance(callee.body, Reduction) and library_name(program.origins, callee) in FOLDS
    return is_fold and isinstance(call.arguments[0], Traversal)


def shifted(expr: Expr, offset: int) -> Expr:
    """With later slots, and with no site that a guard of the caller could name."""
    match expr:
        case Local():
            return replace(expr, slot=expr.slot + offset)
        case Call():
            expr = replace(expr, site=NO_SITE)
        case Reduction():
            accumulator = shifted_binder(expr.accumulator, offset)
            expr = replace(
                expr, accumulator=accumulator, element=shifted_binder(expr.element, offset)
            )
    return with_parts(expr, [shifted(each, offset) for each in subexpressions(expr)])


def shifted_binder(binder: Binder, offset: int) -> Binder:
    return replace(binder, slot=binder.slot + offset)
