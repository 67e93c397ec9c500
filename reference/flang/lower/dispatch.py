"""Build the function that applies the values of one function shape (Reynolds 1972)."""

from flang.check.typed import (
    Arm,
    Bind,
    Call,
    Expr,
    Function,
    Local,
    Parameter,
    Selection,
    VariantPattern,
)
from flang.lower.shapes import Shape
from flang.lower.specialiser import Closure, shape_type
from flang.problem import NO_SPAN
from flang.syntax.tree import Binder

NO_SITE = -1


def dispatcher(known: list[Shape], shape: int, closures: list[Closure], module: int) -> Function:
    """Its parameters are the value and then the arguments; the captures take the next slots."""
    parts = known[shape].parts
    outcome = shape_type(parts[-1])
    parameters = [Parameter(Binder("target", 0), shape_type(shape))] + [
        Parameter(Binder("argument", slot), shape_type(part))
        for slot, part in enumerate(parts[:-1], 1)
    ]
    arms = [dispatch_arm(known, closure) for closure in closures]
    body = Selection(NO_SPAN, outcome, Local(NO_SPAN, shape_type(shape), 0), arms)
    slot_count = len(parts) + max((len(each.captured) for each in closures), default=0)
    return Function(
        module=module,
        span=NO_SPAN,
        name="apply",
        is_total=False,
        is_exported=False,
        has_twin=False,
        type_parameters=[" ".join(known[shape].title)],
        parameters=parameters,
        outcome=outcome,
        measure=None,
        preconditions=[],
        postconditions=[],
        examples=[],
        body=body,
        result_slot=0,
        slot_count=slot_count,
        is_recursive=False,
        guards=[],
        forms=[],
    )


def is_dispatcher(function: Function) -> bool:
    return function.span == NO_SPAN


def dispatch_arm(known: list[Shape], closure: Closure) -> Arm:
    parts = known[closure.shape].parts
    places = known[closure.shape].cases[closure.case].places
    binds = [Bind(at, Binder(place.name, len(parts) + at)) for at, place in enumerate(places)]
    arguments: list[Expr] = []
    taken = 0
    for position in range(len(parts) - 1 + len(places)):
        if position in closure.captured:
            shape, slot = known[places[taken].shape].plain, len(parts) + taken
            taken += 1
        else:
            shape, slot = parts[position - taken], position - taken + 1
        arguments.append(Local(NO_SPAN, shape_type(shape), slot))
    call = Call(NO_SPAN, shape_type(parts[-1]), NO_SITE, closure.callee, (), arguments)
    return Arm([VariantPattern(closure.case, binds)], call)
