"""Open the loop of a chain, and write what becomes of its items.

For a target that offers `counted room`, a loop may also run over a string, by its characters or
pieces, over a number, from 1 up to it, or over two lists at once. For one that offers `list reuse`,
a chain that gives a list of the type that it reads writes over its source, if nothing else holds
that; the items then belong to the loop, so they too can be updated in place.
"""

from dataclasses import dataclass

from flang.check.typed import Call, Expr, Primitive, library_name
from flang.lower.builder import (
    Builder,
    Feed,
    World,
    as_atom,
    as_local,
    assign,
    operate,
    swap_block,
    test_term,
    text_term,
    write,
    write_unless,
)
from flang.lower.chains import ZIP, is_plain_split
from flang.lower.contents import term_operands
from flang.lower.lowered import Immediate, Make, Operate, Term, Use, Yield, number_term, pure_term
from flang.lower.operations import NUMBERS_FROM, POSITIONS, RANGES, Nature, Operation
from flang.lower.patterns import bind
from flang.lower.primitives import Loop, choose_between, open_loop
from flang.lower.shapes import BOOLEAN_SHAPE, NUMBER_SHAPE, STRING_SHAPE
from flang.syntax.tree import Binder, Operator


@dataclass(slots=True)
class Flow:
    """An item on its way through a chain. It is the loop's own to take if the test `sole` holds."""

    loop: Loop
    value: Term
    sole: list[Term]


def effect_term(shape: int, name: str, modes: str, operands: list[Term]) -> Term:
    return Operate(shape, Operation(name, Nature.EFFECT, modes), operands)


def maker_of(world: World, source: Expr) -> str:
    """The operation that makes this list, if a loop can do without the list."""
    name = ""
    if isinstance(source, Primitive) and source.operator is Operator.DECOMPOSE:
        name = "decompose"
    elif isinstance(source, Primitive) and is_plain_split(source):
        name = "split"
    elif isinstance(source, Call):
        name = library_name(world.origins, world.functions[source.callee])
    is_known = name in ("decompose", "split", ZIP, *RANGES)
    return name if is_known and "counted room" in world.offered else ""


def feed_of(world: World, builder: Builder, maker: str, operands: list[Term]) -> Feed:
    over, first, separator = operands[-1], [], ""
    if maker == "split" and isinstance(over, Immediate):
        separator, over = str(over.value), operands[0]
    elif maker == POSITIONS:
        over = operate(world, NUMBER_SHAPE, "length", operands)
    elif maker == NUMBERS_FROM and operands[0] != number_term(1.0):
        first = [as_atom(builder, "", operands[0])]
        distance = operate(world, NUMBER_SHAPE, "sub", [over, *first])
        whole = operate(world, NUMBER_SHAPE, "Numbers.Floor", [distance])
        over = operate(world, NUMBER_SHAPE, "add", [whole, number_term(1.0)])
    return Feed(Use(over.shape, as_local(builder, over)), first, separator, [])


def zip_feed(world: World, builder: Builder, shape: int, operands: list[Term]) -> Feed:
    lists = [as_atom(builder, "", each) for each in operands]
    lengths = [operate(world, NUMBER_SHAPE, "length", [each]) for each in lists]
    count = operate(world, NUMBER_SHAPE, "choose", [test_term(world, "lt", lengths), *lengths])
    pair = Make(world.shapes[shape].parts[0], 0, lists)
    return Feed(Use(NUMBER_SHAPE, as_local(builder, count)), [], "", [pair])


def list_feed(builder: Builder, items: Term) -> Feed:
    local = as_local(builder, items)
    return builder.feeds.get(local) or Feed(Use(items.shape, local), [], "", [])


def bind_value(world: World, builder: Builder, binder: Binder, value: Term) -> None:
    """Loops over a named range count, and if they are its only uses then it is never made."""
    is_counted = "counted room" in world.offered
    if not (is_counted and isinstance(value, Operate) and value.operation.name in RANGES):
        bind(builder, binder, value)
        return
    feed = feed_of(world, builder, value.operation.name, value.operands)
    bind(builder, binder, value)
    builder.feeds[as_local(builder, builder.slots[binder.slot])] = feed


def open_flow(world: World, builder: Builder, feed: Feed, start: Term, name: str) -> Flow:
    loop = open_loop(world, builder, feed.over.local, start, name)
    loop.separator = feed.separator
    for pair in feed.zipped:
        return Flow(loop, paired_items(world, builder, pair, loop.element), [])
    if not feed.first:
        return Flow(loop, loop.element, [])
    steps = operate(world, NUMBER_SHAPE, "sub", [loop.element, number_term(1.0)])
    return Flow(loop, pure_term(NUMBER_SHAPE, "count on", [*feed.first, steps]), [])


def paired_items(world: World, builder: Builder, pair: Term, position: Term) -> Term:
    items = []
    for each in term_operands(pair):
        read = operate(world, world.shapes[each.shape].parts[0], "list item", [position, each])
        items.append(as_atom(builder, "", read))
    return as_atom(builder, "", Make(pair.shape, 0, items))


def open_collection(world: World, builder: Builder, feed: Feed, shape: int) -> Flow:
    """A loop that starts with room for as many items as it reads."""
    over = feed.over
    if over.shape == NUMBER_SHAPE:
        return open_flow(world, builder, feed, effect_term(shape, "counted room", "b", [over]), "")
    if over.shape != shape or "list reuse" not in world.offered:
        return open_flow(world, builder, feed, operate(world, shape, "list room", [over]), "")
    held = Use(shape, assign(builder, "", effect_term(shape, "adopt", "o", [over])))
    sole = []
    if not is_uncounted(world, world.shapes[shape].parts[0]):
        sole = [as_atom(builder, "", effect_term(BOOLEAN_SHAPE, "list is sole", "b", [held]))]
    room = effect_term(shape, "list reuse", "b", [held])
    flow = open_flow(world, builder, Feed(held, [], "", []), room, "")
    return Flow(flow.loop, flow.value, sole)


def is_uncounted(world: World, shape: int) -> bool:
    return not world.layouts[shape].tests


def adopted(flow: Flow) -> Term:
    """The item, with the reference that the list had to it."""
    return effect_term(flow.value.shape, "adopt", "b", [flow.value])


def taken_item(builder: Builder, flow: Flow) -> Term:
    if not flow.sole:
        return flow.value
    return choose_between(builder, flow.sole[0], adopted(flow), flow.value)


def skip_item(world: World, builder: Builder, flow: Flow) -> None:
    if flow.sole:
        outer = swap_block(builder, [])
        assign(builder, "", adopted(flow))
        write_unless(builder, test_term(world, "not", flow.sole), swap_block(builder, outer))
    write(builder, Yield(flow.loop.accumulator))


def push_item(world: World, builder: Builder, flow: Flow) -> None:
    items = flow.loop.accumulator
    longer = operate(world, items.shape, "list push", [items, taken_item(builder, flow)])
    write(builder, Yield(longer))


def text_start(world: World) -> Term:
    """An empty string, with room to grow if the target can give it."""
    if "text room" in world.offered:
        return effect_term(STRING_SHAPE, "text room", "b", [])
    return text_term("")


def glue_item(world: World, builder: Builder, flow: Flow) -> None:
    operands = [flow.loop.accumulator, flow.value]
    if "glue" in world.offered:
        write(builder, Yield(effect_term(STRING_SHAPE, "glue", "ob", operands)))
    else:
        write(builder, Yield(operate(world, STRING_SHAPE, "concat", operands)))


def pushes_without_branch(world: World, shape: int) -> bool:
    """A filter's test is often a coin toss, which a processor cannot predict."""
    return "list push if" in world.offered and is_uncounted(world, shape)


def push_item_if(builder: Builder, flow: Flow, test: Term) -> None:
    items = flow.loop.accumulator
    operands = [items, flow.value, test]
    write(builder, Yield(effect_term(items.shape, "list push if", "ob", operands)))
