"""Match the written fields of a constructor to the declared ones, and supply the rest."""

from collections.abc import Iterator
from copy import copy

from flang.check.declarations import Inlets
from flang.check.lookup import Maker, maker_inlets
from flang.check.show import MAX_NAMED_GAPS, in_either_language
from flang.check.solver import Setting, Solver, complain, expect_type, instantiate
from flang.check.typed import NO_MODULE, Absence, Expr, Init, Projection
from flang.check.types import NamedType, OptionalType, substitute
from flang.messages import say
from flang.problem import Span
from flang.syntax.tree import InitSyntax


def unwritten_fields(inlets: Inlets, written: list[InitSyntax]) -> Iterator[int]:
    given = {inlets.positions.get(init.name) for init in written}
    return (position for position in range(len(inlets.items)) if position not in given)


def field_position(
    setting: Setting,
    solver: Solver,
    span: Span,
    owner: str,
    maker: Maker,
    name: str,
    earlier: list[Init],
) -> int | None:
    position = maker_inlets(setting, maker).positions.get(name)
    if position is None:
        complain(setting, solver, span, say("field-undeclared", owner, name))
        return None
    # The parser refuses a repeated name, but a built-in field has two.
    is_built_in = setting.declarations.definitions[maker.type.definition].module == NO_MODULE
    if is_built_in and any(init.position == position for init in earlier):
        complain(setting, solver, span, say("field-given-twice", owner, name))
        return None
    return position


def absent_fields(
    setting: Setting,
    solver: Solver,
    span: Span,
    owner: str,
    maker: Maker,
    written: list[InitSyntax],
) -> list[Init]:
    """Optional fields that are left out are absent. The first of the others are reported."""
    inlets = maker_inlets(setting, maker)
    definition = setting.declarations.definitions[maker.type.definition]
    inits, gaps = [], 0
    for position in unwritten_fields(inlets, written):
        if gaps == MAX_NAMED_GAPS:
            break
        type_ = inlets.items[position].type
        if isinstance(type_, OptionalType):
            type_ = instantiate(solver, span, type_, maker.type.arguments)
            inits.append(Init(position, Absence(span, type_)))
        else:
            gaps += 1
            member = definition.constructors[maker.constructor].members[position]
            name = in_either_language(member.alias, member.name)
            complain(setting, solver, span, say("field-left-out", owner, name))
    return inits


def kept_fields(
    setting: Setting,
    solver: Solver,
    span: Span,
    maker: Maker,
    base: Expr,
    base_type: NamedType,
    written: list[InitSyntax],
) -> list[Init]:
    """The fields that a record update copies from `base`, which is a local."""
    inlets = maker_inlets(setting, maker)
    inits = []
    for position in unwritten_fields(inlets, written):
        inlet = inlets.items[position]
        held = instantiate(solver, span, inlet.type, base_type.arguments)
        if base_type.arguments:
            needed = substitute(inlet.type, maker.type.arguments)
            expect_type(setting, solver, span, held, needed, inlet.role)
        inits.append(Init(position, Projection(span, held, copy(base), position)))
    return inits
