"""Lower operators, builtin forms and optional values, once their operands are terms."""

from dataclasses import dataclass

from flang.lower.builder import (
    Builder,
    World,
    as_atom,
    as_local,
    assign,
    branch_value,
    insist,
    make,
    new_local,
    operate,
    swap_block,
    test_term,
    text_term,
    truth,
    write,
)
from flang.lower.lowered import (
    Assign,
    Constant,
    Each,
    HasCase,
    Make,
    Part,
    Statement,
    Term,
    Use,
    Way,
    Yield,
)
from flang.lower.shapes import (
    ABSENT_CASE,
    BOOLEAN_SHAPE,
    DATA_SHAPE,
    NULL_SHAPE,
    NUMBER_SHAPE,
    PRESENT_CASE,
    STRING_SHAPE,
    Sort,
)
from flang.syntax.tree import Operator

PARSED_CASE, NOT_PARSED_CASE = range(2)
PURE_OPERATORS = (
    Operator.EQUAL,
    Operator.UNEQUAL,
    Operator.ADD,
    Operator.SUBTRACT,
    Operator.MULTIPLY,
    Operator.DIVIDE,
    Operator.MODULO,
    Operator.PERCENT,
    Operator.GREATER,
    Operator.LESS,
    Operator.AT_LEAST,
    Operator.AT_MOST,
    Operator.LENGTH,
    Operator.IS_EMPTY,
    Operator.BEGINS_WITH,
)


@dataclass(slots=True)
class Loop:
    """A loop whose body is being written. `outer` is the block around it."""

    outer: list[Statement]
    over: int
    separator: str
    accumulator: Term
    element: Term


def open_loop(world: World, builder: Builder, over: int, start: Term, accumulator: str) -> Loop:
    builder.level += 1
    carried = assign(builder, accumulator, start)
    shape = builder.locals[over].shape
    if world.shapes[shape].sort is Sort.LIST:
        shape = world.shapes[shape].parts[0]
    current = Use(shape, new_local(builder, "", shape))
    return Loop(swap_block(builder, []), over, "", Use(start.shape, carried), current)


def close_loop(builder: Builder, loop: Loop, stops_at_false: bool) -> Term:
    block = swap_block(builder, loop.outer)
    builder.level -= 1
    target = new_local(builder, "", loop.accumulator.shape)
    carried, current = as_local(builder, loop.accumulator), as_local(builder, loop.element)
    write(builder, Each(target, carried, loop.over, loop.separator, current, stops_at_false, block))
    return Use(loop.accumulator.shape, target)


def choose_between(builder: Builder, test: Term, taken: Term, otherwise: Term) -> Term:
    """Only the chosen term is evaluated."""
    ways = [
        Way(test, [], [Statement(Yield(taken), [])]),
        Way(truth(True), [], [Statement(Yield(otherwise), [])]),
    ]
    return branch_value(builder, taken.shape, ways)


def is_pure_operator(operator: Operator, first_shape: int) -> bool:
    if operator is Operator.CONTAINS:
        return first_shape == STRING_SHAPE
    return operator in PURE_OPERATORS


def lower_operator(
    world: World, builder: Builder, shape: int, operator: Operator, operands: list[Term]
) -> Term:
    match operator:
        case Operator.EQUAL:
            return equality(world, builder, operands[0], operands[1])
        case Operator.UNEQUAL:
            return test_term(world, "not", [equality(world, builder, operands[0], operands[1])])
        case Operator.TO_TEXT:
            return text_of(world, builder, operands[0])
        case Operator.HEAD | Operator.TAIL | Operator.ITEM:
            return lend(world, builder, shape, f"list {operator.value}", operands)
        case Operator.CHAR | Operator.SUBSTRING:
            return lend(world, builder, shape, operator.value, operands)
        case Operator.APPEND | Operator.PREPEND:
            return operate(world, shape, f"list {operator.value}", operands)
        case Operator.CONTAINS:
            if operands[0].shape == STRING_SHAPE:
                return test_term(world, "text contains", operands)
            return search_list(world, builder, operands[0], operands[1])
        case Operator.TO_NUMBER_OR_FAIL:
            return number_outcome(world, builder, shape, operands[0])
        case _:
            return operate(world, shape, operator.value, operands)


def lend(world: World, builder: Builder, shape: int, name: str, operands: list[Term]) -> Term:
    """A borrowed result needs a local of its own, and one for the value that lends it."""
    locals_ = [
        each if each.shape == NUMBER_SHAPE else Use(each.shape, as_local(builder, each))
        for each in operands
    ]
    term = operate(world, shape, name, locals_)
    local = assign(builder, "", term)
    if name == "list item":
        builder.lookups.append(Assign(local, term))
    return Use(shape, local)


def equality(world: World, builder: Builder, left: Term, right: Term) -> Term:
    if isinstance(right, Constant) and world.shapes[right.shape].sort in (Sort.SUM, Sort.OPTIONAL):
        constant = builder.constants[right.position]
        if isinstance(constant, Make) and not constant.operands:
            return has_case(world, left, constant.case)
    return test_term(world, "equal", [left, right])


def has_case(world: World, subject: Term, case: int) -> Term:
    if len(world.shapes[subject.shape].cases) == 1:
        return truth(True)
    return HasCase(BOOLEAN_SHAPE, subject, case)


def text_of(world: World, builder: Builder, value: Term) -> Term:
    match world.shapes[value.shape].sort:
        case Sort.STRING:
            return value
        case Sort.NUMBER:
            return operate(world, STRING_SHAPE, "number text", [value])
        case Sort.BOOLEAN:
            return choose_between(builder, value, text_term("да"), text_term("нет"))
        case Sort.NULL:
            return text_term("ничто")
        case Sort.DATA:
            return operate(world, STRING_SHAPE, "data text", [value])
        case _:
            insist(builder, truth(False), "no-text", [])
            return text_term("")


def search_list(world: World, builder: Builder, items: Term, sought: Term) -> Term:
    loop = open_loop(world, builder, as_local(builder, items), truth(True), "is missing")
    is_found = equality(world, builder, loop.element, sought)
    write(builder, Yield(test_term(world, "not", [is_found])))
    return test_term(world, "not", [close_loop(builder, loop, True)])


def number_outcome(world: World, builder: Builder, shape: int, text: Term) -> Term:
    is_number = as_atom(builder, "", test_term(world, "is number", [text]))
    outer = swap_block(builder, [])
    value = as_atom(builder, "", operate(world, NUMBER_SHAPE, "toNumber", [text]))
    write(builder, Yield(Make(shape, PARSED_CASE, [value])))
    parsed = swap_block(builder, [])
    cause = as_atom(builder, "", operate(world, STRING_SHAPE, "number refusal", [text]))
    write(builder, Yield(Make(shape, NOT_PARSED_CASE, [text_term("FLANG_BUILTIN_ARGS"), cause])))
    refused = swap_block(builder, outer)
    return branch_value(builder, shape, [Way(is_number, [], parsed), Way(truth(True), [], refused)])


def presence(world: World, builder: Builder, shape: int, value: Term) -> Term:
    if value.shape == NULL_SHAPE:
        return make(builder, shape, ABSENT_CASE, [])
    present = make(builder, shape, PRESENT_CASE, [value])
    if value.shape != DATA_SHAPE:
        return present
    absent = make(builder, shape, ABSENT_CASE, [])
    return choose_between(builder, test_term(world, "data is null", [value]), absent, present)


def requirement(
    world: World, builder: Builder, shape: int, value: Term, record: int, position: int
) -> Term:
    local = as_local(builder, value)
    case = world.shapes[record].cases[0]
    is_present = has_case(world, Use(value.shape, local), PRESENT_CASE)
    names = [text_term(case.name), text_term(case.places[position].name)]
    insist(builder, is_present, "absent-field", names)
    return as_atom(builder, "", Part(shape, local, PRESENT_CASE, 0))
