"""Write the tests that the language makes at run time: ranges, guards and limits."""

from bisect import bisect_right

from flang.check.typed import Call, Function, Guard, StepGuard
from flang.lower.builder import (
    Builder,
    World,
    as_atom,
    as_local,
    insist,
    locate,
    test_term,
    text_term,
    write_effect,
)
from flang.lower.lowered import HasCase, Invoke, Part, Term, Use, number_term
from flang.lower.shapes import (
    ABSENT_CASE,
    BOOLEAN_SHAPE,
    NUMBER_SHAPE,
    PRESENT_CASE,
    Sort,
    is_ranged,
)
from flang.lower.specialiser import type_shape


def has_range(world: World, declared: int) -> bool:
    shape = world.shapes[declared]
    return is_ranged(shape.parts[0] if shape.sort is Sort.OPTIONAL else declared)


def check_range(
    world: World, builder: Builder, declared: int, value: Term, key: str, names: list[str]
) -> None:
    """Test an atom as it enters a place that `has_range`."""
    absent = []
    if world.shapes[declared].sort is Sort.OPTIONAL:
        local = as_local(builder, value)
        absent = [HasCase(BOOLEAN_SHAPE, Use(value.shape, local), ABSENT_CASE)]
        declared, value = (
            world.shapes[declared].parts[0],
            Part(NUMBER_SHAPE, local, PRESENT_CASE, 0),
        )
    name = world.shapes[declared].title[0]
    test = test_term(world, f"in {name}", [value])
    if absent:
        test = test_term(world, "or", [*absent, test])
    insist(builder, test, key, [*map(text_term, names), value, text_term(name)])


def parameter_terms(builder: Builder, function: Function) -> list[Term]:
    return [builder.slots[each.binder.slot] for each in function.parameters]


def enter_function(world: World, builder: Builder, function: Function) -> None:
    if world.is_counting and function.is_recursive:
        locate(world, builder, function.span)
        if not function.is_total:
            write_effect(world, builder, "count step", text_term(function.name))
        write_effect(world, builder, "check depth", text_term(function.name))
    for each in function.parameters:
        declared, names = type_shape(each.type), [function.name, each.binder.name]
        if is_ranged(declared):
            value = builder.slots[each.binder.slot]
            locate(world, builder, function.span)
            check_range(world, builder, declared, value, "range-parameter", names)


def invoke(
    world: World, builder: Builder, shape: int, callee: int, is_tail: bool, operands: list[Term]
) -> Term:
    is_deeper = not is_tail and world.functions[builder.current].is_recursive
    builder.callees.append(callee)
    builder.guards_stack |= is_deeper
    return Invoke(shape, callee, is_deeper, operands)


def guard_site(guard: Guard) -> int:
    return guard.site


def guard_call(world: World, builder: Builder, call: Call, operands: list[Term]) -> list[Term]:
    """Write the guards of a call, and give its arguments, as atoms if a guard has read them."""
    caller, callee = world.functions[builder.current], world.functions[call.callee]
    earlier = bisect_right(caller.guards, call.site - 1, key=guard_site)
    guards = caller.guards[earlier : bisect_right(caller.guards, call.site, key=guard_site)]
    if not guards:
        return operands
    operands = [as_atom(builder, "", each) for each in operands]
    names = [text_term(caller.name), text_term(callee.name)]
    locate(world, builder, call.span)
    for guard in guards:
        if isinstance(guard, StepGuard):
            binder = caller.parameters[guard.parameter].binder
            values = [operands[guard.argument], builder.slots[binder.slot]]
            holes = [*names, text_term(binder.name), *values]
            insist(builder, test_term(world, "lt", values), "guard-step", holes)
        else:
            before = measure_of(world, builder, caller, parameter_terms(builder, caller))
            after = measure_of(world, builder, callee, operands)
            guard_measure(world, builder, before, after, [*names, before, after])
    return operands


def measure_of(world: World, builder: Builder, function: Function, operands: list[Term]) -> Term:
    assert isinstance(function.measure, Call)
    callee = function.measure.callee
    read = {each.binder.slot for each in world.functions[callee].parameters}
    pairs = zip(function.parameters, operands, strict=True)
    operands = [operand for parameter, operand in pairs if parameter.binder.slot in read]
    call = invoke(world, builder, NUMBER_SHAPE, callee, False, operands)
    return as_atom(builder, "measure", call)


def guard_measure(
    world: World, builder: Builder, before: Term, after: Term, holes: list[Term]
) -> None:
    insist(builder, test_term(world, "lt", [after, before]), "guard-not-less", holes)
    insist(builder, test_term(world, "gte", [after, number_term(0.0)]), "guard-negative", holes)
    insist(builder, test_term(world, "is whole", [after]), "guard-fraction", holes)
