"""Lower expressions to statements, keeping the order of evaluation.

`lower_value` writes what must run first and gives a term. `lower_exit` writes a whole block,
which ends by yielding the value or by leaving the routine with it.
"""

from flang.check.typed import (
    Absence,
    Application,
    Binding,
    Call,
    Choice,
    Completion,
    Construction,
    Enclosure,
    Expr,
    Function,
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
    subexpressions,
    twin_name,
)
from flang.lower.builder import (
    LONG_TEXT,
    Builder,
    Feed,
    World,
    as_atom,
    as_local,
    as_operand,
    as_pure,
    branch_value,
    constant_if_known,
    insist,
    locate,
    make,
    new_constant,
    operate,
    read_field,
    swap_block,
    text_term,
    truth,
    write,
    write_branch,
)
from flang.lower.chains import (
    MEASURES,
    ZIP,
    Collected,
    Counted,
    Drain,
    Folded,
    Glued,
    Link,
    Missed,
    are_quiet,
    chain_of,
    folded_chain,
    is_gluing,
)
from flang.lower.checks import check_range, enter_function, guard_call, has_range, invoke
from flang.lower.husks import Store, refill
from flang.lower.layout import Storage
from flang.lower.loops import (
    Flow,
    bind_value,
    feed_of,
    glue_item,
    list_feed,
    maker_of,
    open_collection,
    open_flow,
    push_item,
    push_item_if,
    pushes_without_branch,
    skip_item,
    taken_item,
    text_start,
    zip_feed,
)
from flang.lower.lowered import (
    NO_LOCAL,
    Again,
    Immediate,
    Leave,
    Make,
    Term,
    Use,
    Way,
    Yield,
    number_term,
)
from flang.lower.patterns import bind, bind_pattern, patterns_test
from flang.lower.primitives import (
    close_loop,
    is_pure_operator,
    lower_operator,
    presence,
    requirement,
)
from flang.lower.probes import is_probing, probing_call
from flang.lower.pure_terms import MAX_TERM_DEPTH, conditional, has_simple_branches, is_simple
from flang.lower.shapes import (
    ABSENT_CASE,
    DATA_SHAPE,
    NUMBER_SHAPE,
    STRING_SHAPE,
    Sort,
    is_ranged,
)
from flang.lower.specialiser import expr_shape, type_shape
from flang.lower.tail_cycles import NO_CYCLE, is_tail_call
from flang.lower.vacancies import REPLACE_ITEM, vacated
from flang.lower.wide_records import quiet_records, rename_records, restore_records
from flang.problem import Span
from flang.syntax.tree import Operator, Walk


def lower_value(world: World, builder: Builder, expr: Expr) -> Term:
    if isinstance(expr, Local):
        return builder.slots[expr.slot]
    shape = expr_shape(expr)
    match expr:
        case Literal():
            term = Immediate(shape, expr.value)
            is_long = isinstance(expr.value, str) and len(expr.value) > LONG_TEXT
            return new_constant(builder, term) if is_long else term
        case Projection():
            record = lower_local(world, builder, expr.target)
            return read_field(world, builder, record, expr.position)
        case Call():
            operands = call_operands(world, builder, expr)
            return call_term(world, builder, expr, False, operands)
        case Primitive():
            return lower_primitive(world, builder, expr)
        case Construction():
            return lower_construction(world, builder, expr)
        case Completion():
            return lower_update(world, builder, expr)
        case Binding():
            bind_value(world, builder, expr.binder, lower_value(world, builder, expr.value))
            return lower_value(world, builder, expr.body)
        case Choice() if has_simple_branches(expr, MAX_TERM_DEPTH):
            parts = lower_pure(world, builder, [expr.test, expr.taken, expr.otherwise])
            return conditional(world, parts[0], parts[1], parts[2])
        case Choice() | Selection():
            return branch_value(builder, shape, lower_ways(world, builder, expr, False))
        case Listing():
            items = lower_operands(world, builder, expr.items)
            return constant_if_known(builder, operate(world, shape, "list of", items), items)
        case Traversal():
            return lower_traversal(world, builder, expr)
        case Reduction():
            return lower_reduction(world, builder, expr)
        case Absence():
            return make(builder, shape, ABSENT_CASE, [])
        case Presence():
            return presence(world, builder, shape, lower_atom(world, builder, expr.value))
        case Requirement():
            value = lower_value(world, builder, expr.value)
            locate(world, builder, expr.span)
            return requirement(world, builder, shape, value, expr.definition, expr.position)
        case Enclosure():
            value = lower_atom(world, builder, expr.value)
            return value if value.shape == DATA_SHAPE else operate(world, shape, "enclose", [value])
        case Application() | Tag() | Precomputed():
            raise AssertionError("specialisation leaves none of these")


def lower_local(world: World, builder: Builder, expr: Expr) -> int:
    return as_local(builder, lower_value(world, builder, expr))


def lower_atom(world: World, builder: Builder, expr: Expr) -> Term:
    return as_atom(builder, "", lower_value(world, builder, expr))


def lower_test(world: World, builder: Builder, expr: Expr) -> Term:
    return as_pure(builder, lower_value(world, builder, expr))


def lower_operands(world: World, builder: Builder, exprs: list[Expr]) -> list[Term]:
    return [as_operand(builder, lower_value(world, builder, each)) for each in exprs]


def lower_pure(world: World, builder: Builder, exprs: list[Expr]) -> list[Term]:
    """The operands of a pure term. Those before the last that needs statements have to wait."""
    simple = [is_simple(each, MAX_TERM_DEPTH) for each in exprs]
    terms = []
    for position, each in enumerate(exprs):
        term = lower_value(world, builder, each)
        if not simple[position]:
            term = as_atom(builder, "", term)
        elif not all(simple[position:]):
            term = as_operand(builder, term)
        terms.append(term)
    return terms


def lower_primitive(world: World, builder: Builder, expr: Primitive) -> Term:
    first = expr.operands[0]
    is_glued = is_gluing(expr) and "counted room" in world.offered
    if (expr.operator in MEASURES or is_glued) and isinstance(first, Traversal):
        return lower_summary(world, builder, expr.operator, first)
    if is_pure_operator(expr.operator, expr_shape(first)):
        operands = lower_pure(world, builder, expr.operands)
    elif is_gluing(expr) and isinstance(first, Listing) and first.items:
        parts = lower_operands(world, builder, subexpressions(first))
        return operate(world, STRING_SHAPE, "join parts", parts)
    else:
        operands = lower_operands(world, builder, expr.operands)
        locate(world, builder, expr.span)
    return lower_operator(world, builder, expr_shape(expr), expr.operator, operands)


def lower_summary(world: World, builder: Builder, operator: Operator, items: Expr) -> Term:
    """Whether a chain is empty is settled by its first item, if the rest would pass unnoticed."""
    chain = chain_of(world, items, [], False)
    feed = lower_feed(world, builder, chain.source, False)
    if operator is Operator.IS_EMPTY:
        flow = open_flow(world, builder, feed, truth(True), "is empty")
        may_stop = are_quiet(world, [link.body for link in chain.links])
        return lower_chain(world, builder, flow, chain.links, Missed(), may_stop)
    if operator is Operator.LENGTH:
        flow = open_flow(world, builder, feed, number_term(0.0), "count")
        return lower_chain(world, builder, flow, chain.links, Counted(), False)
    flow = open_flow(world, builder, feed, text_start(world), "text")
    return lower_chain(world, builder, flow, chain.links, Glued(), False)


def lower_inits(world: World, builder: Builder, expr: Construction | Completion) -> list[Store]:
    """The values are computed as written, and then tested and given in the order of the fields."""
    shape, inits = expr_shape(expr), expr.inits
    case = world.shapes[shape].cases[expr.constructor]
    written = lower_operands(world, builder, [init.value for init in inits])
    stores = [Store(init.position, term) for init, term in zip(inits, written, strict=True)]
    stores.sort(key=store_position)
    for store in stores:
        place = case.places[store.position]
        # A capture is tested when its function is called.
        if world.shapes[shape].sort is not Sort.FUNCTION and has_range(world, place.shape):
            store.value = as_atom(builder, "", store.value)
            names = [case.name, place.name]
            locate(world, builder, expr.span)
            check_range(world, builder, place.shape, store.value, "range-field", names)
    return stores


def store_position(store: Store) -> int:
    return store.position


def lower_construction(world: World, builder: Builder, expr: Construction) -> Term:
    shape = expr_shape(expr)
    stores = lower_inits(world, builder, expr)
    return make(builder, shape, expr.constructor, [store.value for store in stores])


def lower_update(world: World, builder: Builder, expr: Completion) -> Term:
    shape, record = expr_shape(expr), lower_local(world, builder, expr.rest)
    stores = lower_inits(world, builder, expr)
    if world.layouts and world.layouts[shape].storage is Storage.CELL:
        return refill(Use(shape, record), stores)
    written = {store.position: store.value for store in stores}
    operands = [
        written[at] if at in written else read_field(world, builder, record, at)
        for at in range(len(world.shapes[shape].cases[0].places))
    ]
    return make(builder, shape, 0, operands)


def call_operands(world: World, builder: Builder, call: Call) -> list[Term]:
    return guard_call(world, builder, call, lower_operands(world, builder, call.arguments))


def call_term(
    world: World, builder: Builder, call: Call, is_tail: bool, operands: list[Term]
) -> Term:
    callee = world.functions[call.callee]
    if callee.has_twin:
        if twin_name(world.origins, callee) == REPLACE_ITEM:
            operands = [vacated(world, builder, *operands[:2]), *operands[1:]]
        return twin_term(world, callee, expr_shape(call), operands)
    if is_probing(world, callee):
        return probing_call(world, builder, callee.body, is_tail, operands)
    return invoke(world, builder, expr_shape(call), call.callee, is_tail, operands)


def twin_term(world: World, function: Function, shape: int, operands: list[Term]) -> Term:
    return operate(world, shape, twin_name(world.origins, function), operands)


def lower_feed(world: World, builder: Builder, source: Expr, needs_count: bool) -> Feed:
    maker = maker_of(world, source)
    if not maker or (needs_count and maker == "split"):
        return list_feed(builder, lower_value(world, builder, source))
    operands = lower_operands(world, builder, subexpressions(source))
    if maker == ZIP:
        return zip_feed(world, builder, expr_shape(source), operands)
    return feed_of(world, builder, maker, operands)


def lower_traversal(world: World, builder: Builder, expr: Traversal) -> Term:
    if expr.walk is Walk.FOR_ALL:
        feed = lower_feed(world, builder, expr.over, False)
        flow = open_flow(world, builder, feed, truth(True), "")
        drain = Folded([], expr.element, expr.body)
        return lower_chain(world, builder, flow, [], drain, True)
    chain = chain_of(world, expr, [], False)
    feed = lower_feed(world, builder, chain.source, True)
    flow = open_collection(world, builder, feed, expr_shape(expr))
    return lower_chain(world, builder, flow, chain.links, Collected(), False)


def lower_reduction(world: World, builder: Builder, expr: Reduction) -> Term:
    chain = folded_chain(world, expr.over, expr.start, expr.body)
    feed = lower_feed(world, builder, chain.source, False)
    start = lower_value(world, builder, expr.start)
    flow = open_flow(world, builder, feed, start, expr.accumulator.name)
    drain = Folded([expr.accumulator], expr.element, expr.body)
    return lower_chain(world, builder, flow, chain.links, drain, False)


def lower_chain(
    world: World, builder: Builder, flow: Flow, links: list[Link], drain: Drain, is_test: bool
) -> Term:
    probes = len(builder.probes)
    lower_links(world, builder, flow, links, drain)
    del builder.probes[probes:]
    return close_loop(builder, flow.loop, is_test)


def lower_links(
    world: World, builder: Builder, flow: Flow, links: list[Link], drain: Drain
) -> None:
    if not links:
        lower_drain(world, builder, flow, drain)
        return
    link, *rest = links
    if not link.is_filter:
        bind(builder, link.element, taken_item(builder, flow))
        value = as_operand(builder, lower_value(world, builder, link.body))
        lower_links(world, builder, Flow(flow.loop, value, []), rest, drain)
        return
    bind(builder, link.element, flow.value)
    flow = Flow(flow.loop, builder.slots[link.element.slot], flow.sole)
    test = lower_test(world, builder, link.body)
    is_last = not rest and isinstance(drain, Collected)
    if is_last and pushes_without_branch(world, flow.value.shape):
        push_item_if(builder, flow, test)
        return
    outer = swap_block(builder, [])
    lower_links(world, builder, flow, rest, drain)
    kept = swap_block(builder, [])
    skip_item(world, builder, flow)
    ways = [Way(test, [], kept), Way(truth(True), [], swap_block(builder, outer))]
    write_branch(builder, NO_LOCAL, False, ways)


def lower_drain(world: World, builder: Builder, flow: Flow, drain: Drain) -> None:
    carried = flow.loop.accumulator
    match drain:
        case Collected():
            push_item(world, builder, flow)
        case Counted():
            write(builder, Yield(operate(world, NUMBER_SHAPE, "add", [carried, number_term(1.0)])))
        case Missed():
            write(builder, Yield(truth(False)))
        case Glued():
            glue_item(world, builder, flow)
        case Folded():
            for binder in drain.accumulator:
                bind(builder, binder, carried)
            bind(builder, drain.element, flow.value)
            lower_exit(world, builder, drain.body, False)


def lower_ways(
    world: World, builder: Builder, expr: Choice | Selection, is_final: bool
) -> list[Way]:
    if isinstance(expr, Choice):
        test = lower_test(world, builder, expr.test)
        wide, outer = quiet_records(world, builder), swap_block(builder, [])
        rename_records(builder, wide)
        lower_way(world, builder, expr.taken, is_final)
        taken = swap_block(builder, [])
        rename_records(builder, wide)
        lower_way(world, builder, expr.otherwise, is_final)
        restore_records(builder, wide)
        return [Way(test, [], taken), Way(truth(True), [], swap_block(builder, outer))]
    local = lower_local(world, builder, expr.subject)
    subject = Use(expr_shape(expr.subject), local)
    ways, wide = [], quiet_records(world, builder)
    for count, arm in enumerate(expr.arms, 1):
        is_last = count == len(expr.arms)
        test = truth(True) if is_last else patterns_test(world, subject, arm.patterns)
        outer = swap_block(builder, [])
        rename_records(builder, wide)
        if len(arm.patterns) == 1:
            bind_pattern(world, builder, subject, arm.patterns[0])
        lower_way(world, builder, arm.body, is_final)
        restore_records(builder, wide)
        ways.append(Way(test, [], swap_block(builder, outer)))
    return ways


def lower_way(world: World, builder: Builder, expr: Expr, is_final: bool) -> None:
    probes = len(builder.probes)
    lower_exit(world, builder, expr, is_final)
    del builder.probes[probes:]


def lower_exit(world: World, builder: Builder, expr: Expr, is_final: bool) -> None:
    while isinstance(expr, Binding):
        bind_value(world, builder, expr.binder, lower_value(world, builder, expr.value))
        expr = expr.body
    match expr:
        case Selection(arms=[]):
            # The dispatcher of a function type that no function is taken at.
            insist(builder, truth(False), "entry-not-taken", [text_term("")])
        case Choice() if has_simple_branches(expr, MAX_TERM_DEPTH):
            exit_with(world, builder, expr, is_final)
        case Choice() | Selection():
            write_branch(builder, NO_LOCAL, is_final, lower_ways(world, builder, expr, is_final))
        case Call() if is_final and is_tail_call(
            world.functions[builder.current], world.functions[expr.callee]
        ):
            lower_tail_call(world, builder, expr)
        case _:
            exit_with(world, builder, expr, is_final)


def exit_with(world: World, builder: Builder, expr: Expr, is_final: bool) -> None:
    term = lower_value(world, builder, expr)
    if is_final:
        write(builder, Leave(checked_result(world, builder, expr.span, term)))
    else:
        write(builder, Yield(term))


def checked_result(world: World, builder: Builder, span: Span, term: Term) -> Term:
    function = world.functions[builder.current]
    declared = type_shape(function.outcome)
    if is_ranged(declared):
        term = as_atom(builder, "", term)
        locate(world, builder, span)
        check_range(world, builder, declared, term, "range-result", [function.name])
    return term


def lower_tail_call(world: World, builder: Builder, call: Call) -> None:
    operands = call_operands(world, builder, call)
    if [builder.host, call.callee] in world.cycles.pairs:
        lower_guest(world, builder, call.callee, operands)
        return
    here, there = world.cycles.seats[builder.current], world.cycles.seats[call.callee]
    if here.cycle != NO_CYCLE and here.cycle == there.cycle:
        operands = [as_atom(builder, "next", Make(builder.locals[0].shape, there.case, operands))]
    elif call.callee != builder.host:
        write(builder, Leave(call_term(world, builder, call, True, operands)))
        return
    builder.repeats = True
    write(builder, Again(operands))


def lower_guest(world: World, builder: Builder, position: int, operands: list[Term]) -> None:
    """Write a function's body in place of a tail call to it."""
    guest, slots = world.functions[position], builder.slots
    builder.current, builder.slots, builder.quiet = position, [truth(False)] * guest.slot_count, []
    for parameter, operand in zip(guest.parameters, operands, strict=True):
        bind(builder, parameter.binder, operand)
    enter_function(world, builder, guest)
    lower_exit(world, builder, guest.body, True)
    builder.current, builder.slots, builder.quiet = builder.host, slots, []
