"""Find the chains of `map` and `filter` that can run as one loop, with no list between them.

One loop interleaves the stages. Nobody can tell, as long as all but one of them are quiet: they
always end, never fail, and cost no step and no depth.
"""

from dataclasses import dataclass, replace

from flang.check.parts import with_parts
from flang.check.precomputed import own_nodes
from flang.check.typed import (
    Binding,
    Call,
    Completion,
    Construction,
    Enclosure,
    Expr,
    Function,
    Init,
    Literal,
    Local,
    Primitive,
    Program,
    Reduction,
    Requirement,
    Selection,
    Traversal,
    library_name,
    subexpressions,
    twin_name,
)
from flang.lower.builder import LONG_TEXT, World
from flang.lower.checks import has_range
from flang.lower.operations import Nature
from flang.lower.primitives import is_pure_operator
from flang.lower.shapes import NUMBER_SHAPE, is_ranged, is_scalar
from flang.lower.specialiser import expr_shape, type_shape
from flang.syntax.tree import Binder, Operator, Walk

MAX_STAGES = 8  # Each filter nests the stages after it.
ZIP = "Lists.Zip"
MEASURES = (Operator.LENGTH, Operator.IS_EMPTY)
QUIET_EFFECTS = (Operator.APPEND, Operator.PREPEND, Operator.CONCAT, Operator.JOIN)


@dataclass(slots=True)
class Link:
    """A stage of a chain."""

    is_filter: bool
    element: Binder
    body: Expr


@dataclass(slots=True)
class Chain:
    source: Expr
    links: list[Link]


@dataclass(slots=True)
class Collected:
    """The items that reach the end of a chain make a list."""


@dataclass(slots=True)
class Counted:
    """Only their number matters."""


@dataclass(slots=True)
class Missed:
    """It only matters whether there are none."""


@dataclass(slots=True)
class Glued:
    """They are strings, and make one."""


@dataclass(slots=True)
class Folded:
    """The body gives the next accumulator. That of `for all` has no name."""

    accumulator: list[Binder]
    element: Binder
    body: Expr


Drain = Collected | Counted | Missed | Glued | Folded


def chain_of(world: World, over: Expr, links: list[Link], is_loud: bool) -> Chain:
    """Put as many stages of `over` as may go before `links`. `is_loud` tells of what follows."""
    if not isinstance(over, Traversal) or len(links) >= MAX_STAGES:
        return Chain(over, links)
    is_calm = is_quiet(world, over.body)
    if is_loud and not is_calm:
        return Chain(over, links)
    link = Link(over.walk is Walk.FILTER, over.element, over.body)
    return chain_of(world, over.over, [link, *links], is_loud or not is_calm)


def folded_chain(world: World, over: Expr, start: Expr, body: Expr) -> Chain:
    """A stage that still reads what the fold starts from would keep it shared, and so copied."""
    if not isinstance(over, Traversal) or any(
        isinstance(each, Local) and not is_scalar(expr_shape(each))
        for each in own_nodes([], [start])
    ):
        return Chain(over, [])
    return chain_of(world, over, [], not are_quiet(world, [start, body]))


def are_quiet(world: World, exprs: list[Expr]) -> bool:
    return all(is_quiet(world, each) for each in exprs)


def is_quiet(world: World, expr: Expr) -> bool:
    return is_quiet_form(world, expr) and are_quiet(world, subexpressions(expr))


def is_quiet_form(world: World, expr: Expr) -> bool:
    match expr:
        case Call():
            return world.is_quiet[expr.callee]
        case Primitive(operator=operator):
            first = expr_shape(expr.operands[0])
            if operator is Operator.TO_TEXT:
                return first == NUMBER_SHAPE
            is_sure = operator in (*QUIET_EFFECTS, Operator.CONTAINS, Operator.DECOMPOSE)
            return is_sure or is_pure_operator(operator, first)
        case Construction() | Completion():
            return has_no_range(world, expr_shape(expr), expr.constructor, expr.inits)
        case Selection():
            return bool(expr.arms)
        case _:
            return not isinstance(expr, (Requirement, Enclosure))


def has_no_range(world: World, shape: int, tag: int, inits: list[Init]) -> bool:
    places = world.shapes[shape].cases[tag].places
    return not any(has_range(world, places[init.position].shape) for init in inits)


def with_quiet_functions(world: World) -> World:
    """Callees mostly come after their callers, so two sweeps backwards find nearly all."""
    world = replace(world, is_quiet=[False] * len(world.functions))
    for position in [*reversed(range(len(world.functions)))] * 2:
        if not world.is_quiet[position]:
            world.is_quiet[position] = is_quiet_function(world, world.functions[position])
    return world


def is_quiet_function(world: World, function: Function) -> bool:
    if function.has_twin:
        name = twin_name(world.origins, function)
        return name == "Lists.Concatenate" or world.operations[name].nature is Nature.PURE
    if function.is_recursive or function.preconditions or function.postconditions:
        return False
    types = [*(each.type for each in function.parameters), function.outcome]
    return not any(is_ranged(type_shape(x)) for x in types) and is_quiet(world, function.body)


def led_by(expr: Expr, slot: int, value: Expr, reach: int) -> list[Expr]:
    """The expression with `value` for the local, if the first thing that it does is to run over it.

    So a chain is one expression, even if it names its stages.
    """
    if isinstance(expr, Local):
        return [value] if expr.slot == slot else []
    if reach <= 0 or not (isinstance(expr, Binding) or is_consumer(expr)):
        return []
    first, *rest = subexpressions(expr)
    if isinstance(expr, Binding) and not is_consumer(first):
        return []
    return [with_parts(expr, [each, *rest]) for each in led_by(first, slot, value, reach - 1)]


def is_gluing(expr: Primitive) -> bool:
    """Whether it is a `join … by ""`, which needs no list."""
    separator = expr.operands[-1]
    return expr.operator is Operator.JOIN and isinstance(separator, Literal) and not separator.value


def is_plain_split(expr: Primitive) -> bool:
    """Whether it splits by a short literal that is not empty, and so cannot fail."""
    separator = expr.operands[-1]
    text = separator.value if isinstance(separator, Literal) else None
    return expr.operator is Operator.SPLIT and isinstance(text, str) and 0 < len(text) <= LONG_TEXT


def is_consumer(expr: Expr) -> bool:
    if isinstance(expr, Primitive):
        return expr.operator in MEASURES or is_gluing(expr)
    return isinstance(expr, (Traversal, Reduction))


def is_producer(program: Program, expr: Expr) -> bool:
    """Whether a loop over it might need no list."""
    if isinstance(expr, Primitive):
        return expr.operator is Operator.DECOMPOSE or is_plain_split(expr)
    if isinstance(expr, Call):
        callee = program.functions[expr.callee]
        return callee.has_twin or library_name(program.origins, callee) == ZIP
    return isinstance(expr, Traversal)
