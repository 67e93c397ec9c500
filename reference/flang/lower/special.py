"""Specialise a program: one copy of each function per list of type arguments in use.

A function value becomes a variant of its function shape, and an application becomes a call of
that shape's dispatcher. Only what the entries reach is copied.
"""

from dataclasses import dataclass, replace

from flang.check.parts import spelt_out, with_parts
from flang.check.precomputed import own_nodes
from flang.check.tags import program_tags
from flang.check.typed import (
    Absence,
    Application,
    Arm,
    Binding,
    Call,
    Choice,
    Completion,
    Construction,
    Contract,
    Enclosure,
    Expr,
    Function,
    Init,
    Listing,
    Literal,
    Local,
    Parameter,
    Precomputed,
    Presence,
    Primitive,
    Program,
    Projection,
    Reduction,
    Requirement,
    Selection,
    Tag,
    Traversal,
    subexpressions,
)
from flang.check.types import NUMBER
from flang.limits import MAX_SPECIALISATIONS
from flang.lower.budget import too_many_specialisations
from flang.lower.chains import MAX_STAGES, is_producer, led_by
from flang.lower.dispatch import NO_SITE, dispatcher
from flang.lower.entries import (
    Entry,
    admit_function_values,
    choose_entries,
    plan_entries,
    turn_entries,
)
from flang.lower.folds import is_fused_fold, shifted
from flang.lower.shapes import (
    LIST_KEY,
    NULL_SHAPE,
    NUMBER_SHAPE,
    Shape,
    compound_shape,
    shape_of,
    shapes_of,
)
from flang.lower.specialiser import (
    Closure,
    Purpose,
    Specialiser,
    Wanted,
    closure_case,
    expr_shape,
    shape_type,
    start_specialiser,
    want,
)
from flang.problem import NO_SPAN, RefusalError

NO_SHAPE = -1


@dataclass(slots=True)
class Outside:
    """How the world reaches a program.

    `admitted` is, by shape, how many of a function shape's first cases can come from outside.
    `taken` lists each function value that the entry can name: the function, then its captures.
    """

    entries: list[Entry]
    plan: list[Entry]
    turns: list[Entry]
    admitted: list[int]
    taken: list[list[str]]


@dataclass(slots=True)
class Special:
    """A function's `type_parameters` now name its arguments, and its `measure` is a call."""

    shapes: list[Shape]
    functions: list[Function]
    outside: Outside


def specialise(program: Program, has_driver: bool) -> Special:
    specialiser = start_specialiser(program)
    outside = open_outside(specialiser, has_driver)
    copies: list[Function] = []
    for wanted in specialiser.wanted:
        function = program.functions[wanted.origin]
        excess = len(specialiser.wanted) - len(program.functions)
        # Only function values from outside can go past what the checker has allowed.
        if specialiser.shapes.is_past_limit or excess > 2 * MAX_SPECIALISATIONS:
            raise RefusalError(too_many_specialisations(function))
        is_ready = wanted.purpose is not Purpose.DISPATCH
        copies.append(copy_function(specialiser, wanted) if is_ready else function)
    return Special(specialiser.shapes.known, with_dispatchers(specialiser, copies), outside)


def open_outside(specialiser: Specialiser, has_driver: bool) -> Outside:
    program = specialiser.program
    entries = choose_entries(specialiser, has_driver)
    plan = plan_entries(specialiser)
    turns = turn_entries(specialiser)
    takers = entries + turns
    tags = program_tags(program) if takers else []
    visible = set(program.visible)
    taken = []
    for tag in tags:
        if tag.callee in visible:
            function = program.functions[tag.callee]
            captures = [function.parameters[each].binder.name for each in tag.captured]
            taken.append([function.name, *captures])
    return Outside(entries, plan, turns, admit_function_values(specialiser, tags, takers), taken)


def with_dispatchers(specialiser: Specialiser, copies: list[Function]) -> list[Function]:
    """Dispatchers come last, when every case of their shapes is known."""
    known = specialiser.shapes.known
    closures: list[list[Closure]] = [[] for _ in known]
    for closure in specialiser.closures:
        closures[closure.shape].append(closure)
    entry = len(specialiser.program.origins) - 1
    return [
        dispatcher(known, wanted.arguments[0], closures[wanted.arguments[0]], entry)
        if wanted.purpose is Purpose.DISPATCH
        else copy
        for wanted, copy in zip(specialiser.wanted, copies, strict=True)
    ]


def copy_function(specialiser: Specialiser, wanted: Wanted) -> Function:
    function, arguments = specialiser.program.functions[wanted.origin], wanted.arguments
    shapes = specialiser.shapes
    specialiser.slots = [NO_SHAPE] * function.slot_count
    specialiser.mentions = [0] * function.slot_count
    labels = [" ".join(shapes.known[each].title) for each in arguments]
    if wanted.purpose is Purpose.MEASURE:
        function = measure_function(function)
    places = shapes_of(shapes, [each.type for each in function.parameters], arguments)
    measure = None
    if wanted.purpose is Purpose.MEASURE:
        labels = ["measure", *labels]
        places = [shapes.known[each].plain for each in places]
    elif function.measure is not None and function.is_total and function.is_recursive:
        callee = want(specialiser, Purpose.MEASURE, wanted.origin, arguments)
        measure = Call(NO_SPAN, shape_type(NUMBER_SHAPE), NO_SITE, callee, (), [])
    outcome = shape_type(shape_of(shapes, function.outcome, arguments))
    preconditions = copy_contracts(specialiser, arguments, function.preconditions)
    postconditions = copy_contracts(specialiser, arguments, function.postconditions)
    # A twin stands in for the body, so nothing that the body calls is needed.
    source = Literal(function.span, NUMBER, None) if function.has_twin else function.body
    body = copy_expr(specialiser, arguments, source)
    return replace(
        function,
        type_parameters=labels,
        parameters=[
            Parameter(each.binder, shape_type(place))
            for each, place in zip(function.parameters, places, strict=True)
        ],
        outcome=outcome,
        measure=measure,
        preconditions=preconditions,
        postconditions=postconditions,
        examples=[],
        body=body,
        slot_count=len(specialiser.slots),
    )


def measure_function(function: Function) -> Function:
    """It takes only the parameters that it reads.

    A guard calls it after the arguments are computed, so any other would stay shared meanwhile, and
    could not be updated in place.
    """
    body = function.measure or function.body
    read = {each.slot for each in own_nodes([], [body]) if isinstance(each, Local)}
    return replace(
        function,
        parameters=[each for each in function.parameters if each.binder.slot in read],
        outcome=NUMBER,
        preconditions=[],
        postconditions=[],
        body=body,
        is_recursive=False,
    )


def copy_contracts(
    specialiser: Specialiser, arguments: list[int], contracts: list[Contract]
) -> list[Contract]:
    return [replace(each, test=copy_expr(specialiser, arguments, each.test)) for each in contracts]


def copy_exprs(specialiser: Specialiser, arguments: list[int], exprs: list[Expr]) -> list[Expr]:
    return [copy_expr(specialiser, arguments, each) for each in exprs]


def copy_expr(specialiser: Specialiser, arguments: list[int], expr: Expr) -> Expr:
    """A type may be huge, so a form takes its shape from its parts where it can."""
    match expr:
        case Local() if specialiser.slots[expr.slot] != NO_SHAPE:
            specialiser.mentions[expr.slot] += 1
            return Local(expr.span, shape_type(specialiser.slots[expr.slot]), expr.slot)
        case Binding():
            value = copy_expr(specialiser, arguments, expr.value)
            specialiser.slots[expr.binder.slot] = expr_shape(value)
            body = copy_expr(specialiser, arguments, expr.body)
            slot = expr.binder.slot
            if specialiser.mentions[slot] == 1 and is_producer(specialiser.program, expr.value):
                for chained in led_by(body, slot, value, MAX_STAGES):
                    return chained
            return Binding(expr.span, body.type, expr.binder, value, body)
        case Listing() if expr.items:
            items = copy_exprs(specialiser, arguments, expr.items)
            shape = compound_shape(specialiser.shapes, LIST_KEY, [expr_shape(items[0])])
            return Listing(expr.span, shape_type(shape), items)
        case Completion():
            return copy_completion(specialiser, arguments, expr)
        case _:
            return copy_typed(specialiser, arguments, expr)


def copy_completion(specialiser: Specialiser, arguments: list[int], expr: Completion) -> Expr:
    """Only an update that keeps the record's type stays a completion."""
    if not isinstance(expr.rest, Local) or expr.rest.type != expr.type:
        return copy_typed(specialiser, arguments, spelt_out(specialiser.shapes.definitions, expr))
    parts = copy_exprs(specialiser, arguments, subexpressions(expr))
    return with_parts(replace(expr, type=parts[0].type), parts)


def copy_fold(specialiser: Specialiser, arguments: list[int], call: Call, inner: list[int]) -> Expr:
    """The callee's fold, in slots of its own, over the argument."""
    callee, offset = specialiser.program.functions[call.callee], len(specialiser.slots)
    specialiser.slots += [NO_SHAPE] * callee.slot_count
    specialiser.mentions += [0] * callee.slot_count
    fold = copy_expr(specialiser, inner, shifted(callee.body, offset))
    over = copy_expr(specialiser, arguments, call.arguments[0])
    return with_parts(replace(fold, span=call.span), [over, *subexpressions(fold)[1:]])


def copy_typed(specialiser: Specialiser, arguments: list[int], expr: Expr) -> Expr:
    shapes, span = specialiser.shapes, expr.span
    shape = shape_of(shapes, expr.type, arguments)
    type_ = shape_type(shape)
    match expr:
        case Local():
            return Local(span, type_, expr.slot)
        case Literal():
            return Literal(span, type_, expr.value)
        case Projection():
            target = copy_expr(specialiser, arguments, expr.target)
            return Projection(span, type_, target, expr.position)
        case Call():
            inner = shapes_of(shapes, expr.type_arguments, arguments)
            if is_fused_fold(specialiser.program, expr):
                return copy_fold(specialiser, arguments, expr, inner)
            callee = want(specialiser, Purpose.BODY, expr.callee, inner)
            values = copy_exprs(specialiser, arguments, expr.arguments)
            return Call(span, type_, expr.site, callee, (), values)
        case Primitive():
            operands = copy_exprs(specialiser, arguments, expr.operands)
            return Primitive(span, type_, expr.operator, operands)
        case Construction():
            inits = [
                Init(init.position, copy_expr(specialiser, arguments, init.value))
                for init in expr.inits
            ]
            return Construction(span, type_, expr.constructor, inits)
        case Choice():
            parts = copy_exprs(specialiser, arguments, [expr.test, expr.taken, expr.otherwise])
            return Choice(span, type_, *parts)
        case Selection():
            subject = copy_expr(specialiser, arguments, expr.subject)
            arms = [
                Arm(arm.patterns, copy_expr(specialiser, arguments, arm.body)) for arm in expr.arms
            ]
            return Selection(span, type_, subject, arms)
        case Listing():
            return Listing(span, type_, [])
        case Traversal():
            over, body = copy_exprs(specialiser, arguments, [expr.over, expr.body])
            return Traversal(span, type_, expr.walk, over, expr.element, body)
        case Reduction():
            over, start, body = copy_exprs(
                specialiser, arguments, [expr.over, expr.start, expr.body]
            )
            return Reduction(span, type_, over, start, expr.accumulator, expr.element, body)
        case Application():
            values = copy_exprs(specialiser, arguments, [expr.target, *expr.arguments])
            callee = want(specialiser, Purpose.DISPATCH, 0, [expr_shape(values[0])])
            return Call(span, type_, expr.site, callee, (), values)
        case Tag():
            inner = shapes_of(shapes, expr.type_arguments, arguments)
            captured = [capture.position for capture in expr.captures]
            case = closure_case(specialiser, shape, expr.callee, inner, captured)
            values = copy_exprs(specialiser, arguments, [each.value for each in expr.captures])
            return Construction(span, type_, case, [Init(*each) for each in enumerate(values)])
        case Absence():
            return Absence(span, type_)
        case Presence():
            return Presence(span, type_, copy_expr(specialiser, arguments, expr.value))
        case Requirement():
            # Any shape of the record will do: it only lends its names to the failure.
            nulls = [NULL_SHAPE] * len(shapes.definitions[expr.definition].type_parameters)
            record = compound_shape(shapes, expr.definition, nulls)
            value = copy_expr(specialiser, arguments, expr.value)
            return Requirement(span, type_, value, record, expr.position)
        case Precomputed():
            return copy_expr(specialiser, arguments, expr.value)
        case Enclosure():
            return Enclosure(span, type_, copy_expr(specialiser, arguments, expr.value))
        case Binding() | Completion():
            return copy_expr(specialiser, arguments, expr)
