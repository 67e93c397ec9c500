"""End the inference of one unit: settle its demands, judge its matches, replace its unknowns."""

from flang.check.coverage import check_coverage
from flang.check.declarations import Role
from flang.check.demands import faulty_form, find_field, read_expr, settle_demands
from flang.check.infer import check
from flang.check.solver import ReadNeed, Setting, Solver
from flang.check.typed import (
    Application,
    Binding,
    Call,
    Choice,
    Completion,
    Construction,
    Enclosure,
    Expr,
    Listing,
    Literal,
    Local,
    Precomputed,
    Presence,
    Primitive,
    Projection,
    Reduction,
    Requirement,
    Selection,
    Tag,
    Traversal,
)
from flang.check.types import Type, UnknownType, substitute
from flang.check.unify import Unifier, all_solved, is_too_large, solved, too_large
from flang.problem import RefusalError, Span
from flang.syntax.tree import Syntax


def check_unit(setting: Setting, solver: Solver, syntax: Syntax, wanted: Type, role: Role) -> Expr:
    start_unit(solver)
    expr = check(setting, solver, syntax, wanted, role)
    settle_unit(setting, solver, syntax.span)
    return finish_expr(setting, solver, expr) if solver.unifier.bindings else expr


def start_unit(solver: Solver) -> None:
    solver.unifier = Unifier([], [], [])
    solver.demands, solver.matches, solver.sizes = [], [], []


def settle_unit(setting: Setting, solver: Solver, span: Span) -> None:
    """Afterwards no type of the unit is too large to write out."""
    count = len(solver.problems)
    if solver.demands:
        settle_demands(setting, solver)
    unifier = solver.unifier
    for size in solver.sizes:
        if is_too_large(unifier, size.type):
            raise RefusalError(too_large(setting.holder.module, size.span))
    # A closed unknown has been measured, and one that is bound to another is measured with it.
    known = [
        bound
        for bound, weight in zip(unifier.bindings, unifier.weights, strict=True)
        if weight <= 0 and type(bound) is not UnknownType
    ]
    if any(is_too_large(unifier, bound) for bound in known):
        raise RefusalError(too_large(setting.holder.module, span))
    faults = {problem.span for problem in solver.problems[count:]}
    for note in solver.matches:
        check_coverage(setting, solver, note, faults)


def finish_expr(setting: Setting, solver: Solver, expr: Expr) -> Expr:
    """Replace the unknowns in a tree, in place, and complete the reads that waited."""
    unifier = solver.unifier
    expr.type = solved(unifier, expr.type)
    match expr:
        case Local() | Literal():
            pass
        case Projection():
            expr.target = finish_expr(setting, solver, expr.target)
            if expr.position < 0:
                return finish_read(setting, solver, expr)
        case Call():
            if expr.type_arguments:
                expr.type_arguments = all_solved(unifier, expr.type_arguments)
            expr.arguments = finish_all(setting, solver, expr.arguments)
        case Primitive():
            expr.operands = finish_all(setting, solver, expr.operands)
        case Binding():
            expr.value = finish_expr(setting, solver, expr.value)
            expr.body = finish_expr(setting, solver, expr.body)
        case Construction():
            for init in expr.inits:
                init.value = finish_expr(setting, solver, init.value)
        case Completion():
            expr.rest = finish_expr(setting, solver, expr.rest)
            for init in expr.inits:
                init.value = finish_expr(setting, solver, init.value)
        case Choice():
            expr.test = finish_expr(setting, solver, expr.test)
            expr.taken = finish_expr(setting, solver, expr.taken)
            expr.otherwise = finish_expr(setting, solver, expr.otherwise)
        case Selection():
            expr.subject = finish_expr(setting, solver, expr.subject)
            for arm in expr.arms:
                arm.body = finish_expr(setting, solver, arm.body)
        case Listing():
            expr.items = finish_all(setting, solver, expr.items)
        case Traversal():
            expr.over = finish_expr(setting, solver, expr.over)
            expr.body = finish_expr(setting, solver, expr.body)
        case Reduction():
            expr.over = finish_expr(setting, solver, expr.over)
            expr.start = finish_expr(setting, solver, expr.start)
            expr.body = finish_expr(setting, solver, expr.body)
        case Application():
            expr.target = finish_expr(setting, solver, expr.target)
            expr.arguments = finish_all(setting, solver, expr.arguments)
        case Tag():
            expr.type_arguments = all_solved(unifier, expr.type_arguments)
            for init in expr.captures:
                init.value = finish_expr(setting, solver, init.value)
        case Presence():
            expr.value = finish_expr(setting, solver, expr.value)
            if isinstance(expr.value, Requirement):
                return expr.value.value
        case Requirement() | Enclosure() | Precomputed():
            expr.value = finish_expr(setting, solver, expr.value)
    return expr


def finish_all(setting: Setting, solver: Solver, exprs: list[Expr]) -> list[Expr]:
    return [finish_expr(setting, solver, expr) for expr in exprs]


def finish_read(setting: Setting, solver: Solver, read: Projection) -> Expr:
    need = solver.demands[-read.position - 1].need
    field = find_field(setting, read.target.type, need.name) if isinstance(need, ReadNeed) else None
    if field is None:
        return faulty_form(read.span, [read.target])
    return read_expr(read.span, read.target, field, substitute(field.type, field.owner.arguments))
