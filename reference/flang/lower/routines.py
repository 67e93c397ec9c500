"""Lower each specialised function to a routine, and each cycle of tail calls to one loop."""

from dataclasses import dataclass

from flang.check.typed import Contract, Function, Origin
from flang.lower.base_cases import split_base_cases
from flang.lower.builder import (
    Builder,
    World,
    as_atom,
    insist,
    locate,
    new_local,
    start_builder,
    swap_block,
    test_term,
    text_term,
    truth,
    write,
    write_branch,
    write_effect,
    write_unless,
)
from flang.lower.chains import with_quiet_functions
from flang.lower.checks import enter_function
from flang.lower.clauses import find_skippers
from flang.lower.dispatch import is_dispatcher
from flang.lower.expressions import checked_result, lower_exit, lower_test, lower_value, twin_term
from flang.lower.last_uses import mark_last_uses
from flang.lower.layout import lay_out
from flang.lower.lowered import NO_LOCAL, Invoke, Leave, Make, Part, Routine, Term, Use, Way
from flang.lower.operations import load_operations
from flang.lower.primitives import has_case
from flang.lower.shapes import Shape
from flang.lower.special import Special
from flang.lower.specialiser import type_shape
from flang.lower.tail_cycles import NO_CYCLE, find_tail_cycles, frame_shape
from flang.lower.versions import prove_routines


@dataclass(slots=True)
class Lowered:
    shapes: list[Shape]
    routines: list[Routine]


@dataclass(slots=True)
class Lowering:
    """What a target chooses. Without `is_counting`, no limit on steps or depth is ever set.

    `offered` names the optional operations that it prints. `is_explaining` leaves a remark
    before each check that stays.
    """

    is_counting: bool
    is_explaining: bool
    offered: list[str]


def lower_program(origins: list[Origin], special: Special, lowering: Lowering) -> Lowered:
    functions = special.functions
    cycles = find_tail_cycles(functions)
    shapes = list(special.shapes)
    for members in cycles.members:
        shapes.append(frame_shape(shapes, functions, members))
    world = World(
        origins,
        shapes,
        functions,
        cycles,
        load_operations(),
        lowering.is_counting,
        lay_out(shapes) if "refill" in lowering.offered else [],
        lowering.is_explaining,
        set(find_skippers(functions)),
        set(lowering.offered),
        [],
    )
    world = with_quiet_functions(world)
    routines = [lower_function(world, position) for position in range(len(functions))]
    routines += [lower_cycle(world, cycle) for cycle in range(len(cycles.members))]
    routines = prove_routines(world, routines)
    if world.layouts:  # Only C counts on inlining.
        routines = split_base_cases(routines)
    return Lowered(shapes, [mark_last_uses(routine) for routine in routines])


def cycle_frame(world: World, cycle: int) -> int:
    return len(world.shapes) - len(world.cycles.members) + cycle


def lower_function(world: World, position: int) -> Routine:
    function, seat = world.functions[position], world.cycles.seats[position]
    builder = start_builder()
    arguments: list[Term] = []
    for each in function.parameters:
        shape = world.shapes[type_shape(each.type)].plain
        arguments.append(Use(shape, new_local(builder, each.binder.name, shape)))
    outcome = world.shapes[type_shape(function.outcome)].plain
    if function.has_twin:
        write(builder, Leave(twin_term(world, function, outcome, arguments)))
    elif seat.cycle != NO_CYCLE:
        frame = as_atom(
            builder, "frame", Make(cycle_frame(world, seat.cycle), seat.case, arguments)
        )
        builder.callees.append(len(world.functions) + seat.cycle)
        write(builder, Leave(Invoke(outcome, len(world.functions) + seat.cycle, False, [frame])))
    else:
        lower_body(world, builder, position, arguments)
    return finish_routine(world, builder, function, function.type_parameters, len(arguments))


def lower_cycle(world: World, cycle: int) -> Routine:
    members, shape = world.cycles.members[cycle], cycle_frame(world, cycle)
    builder = start_builder()
    frame = new_local(builder, "frame", shape)
    ways = []
    for case, member in enumerate(members):
        arguments = [
            as_atom(builder, place.name, Part(place.shape, frame, case, position))
            for position, place in enumerate(world.shapes[shape].cases[case].places)
        ]
        lower_body(world, builder, member, arguments)
        is_last = member == members[-1]
        test = truth(True) if is_last else has_case(world, Use(shape, frame), case)
        ways.append(Way(test, [], swap_block(builder, [])))
    write_branch(builder, NO_LOCAL, True, ways)
    leader = world.functions[members[0]]
    return finish_routine(world, builder, leader, ["cycle", *leader.type_parameters], 1)


def lower_body(world: World, builder: Builder, position: int, arguments: list[Term]) -> None:
    function = world.functions[position]
    builder.host = builder.current = position
    builder.slots = [truth(False)] * function.slot_count
    for each, argument in zip(function.parameters, arguments, strict=True):
        builder.slots[each.binder.slot] = argument
    builder.quiet = [each.binder.slot for each in function.parameters]
    enter_function(world, builder, function)
    lower_contracts(world, builder, function.preconditions)
    if not function.postconditions:
        lower_exit(world, builder, function.body, True)
        return
    value = as_atom(builder, "result", lower_value(world, builder, function.body))
    builder.slots[function.result_slot] = checked_result(world, builder, function.body.span, value)
    lower_contracts(world, builder, function.postconditions)
    write(builder, Leave(value))


def lower_contracts(world: World, builder: Builder, contracts: list[Contract]) -> None:
    if not contracts:
        return
    if builder.current not in world.skippers:
        test_contracts(world, builder, contracts)
        return
    is_nested = as_atom(builder, "in clause", test_term(world, "in clause", []))
    outer = swap_block(builder, [])
    test_contracts(world, builder, contracts)
    builder.probes = []
    write_unless(builder, is_nested, swap_block(builder, outer))


def test_contracts(world: World, builder: Builder, contracts: list[Contract]) -> None:
    name = text_term(world.functions[builder.current].name)
    set_in_clause(world, builder, True)
    for each in contracts:
        test = lower_test(world, builder, each.test)
        locate(world, builder, each.test.span)
        insist(builder, test, each.key, [text_term(each.name), name])
    set_in_clause(world, builder, False)


def set_in_clause(world: World, builder: Builder, value: bool) -> None:
    if world.skippers:
        write_effect(world, builder, "set in clause", truth(value))


def finish_routine(
    world: World, builder: Builder, function: Function, labels: list[str], arity: int
) -> Routine:
    return Routine(
        name=function.name,
        labels=labels,
        module=function.module,
        line=function.span.line,
        arity=arity,
        outcome=world.shapes[type_shape(function.outcome)].plain,
        locals=builder.locals,
        constants=builder.constants,
        reads=builder.reads,
        block=builder.block,
        repeats=builder.repeats,
        # A short dispatcher is printed inline, so that its cases can be too.
        stays_apart=bool(builder.callees) and not is_dispatcher(function),
        callees=builder.callees,
        guards_stack=builder.guards_stack,
        builds_nest=False,
        is_lent=[],
    )
