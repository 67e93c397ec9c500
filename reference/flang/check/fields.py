"""Match the written fields of a constructor to the declared ones, and check the rest."""

from collections.abc import Iterator

from flang.check.declarations import Inlets
from flang.check.lookup import Maker, maker_inlets
from flang.check.show import MAX_NAMED_GAPS, in_either_language
from flang.check.solver import Setting, Solver, complain, expect_type, instantiate
from flang.check.typed import NO_MODULE, Init
from flang.check.types import substitute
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


def check_absent_fields(
    setting: Setting,
    solver: Solver,
    span: Span,
    owner: str,
    maker: Maker,
    written: list[InitSyntax],
    inits: list[Init],
) -> None:
    """Only optional fields may be left out. The first of the others are reported."""
    inlets = maker_inlets(setting, maker)
    given = {init.position for init in inits}
    gaps = [each for each in inlets.required[: len(inits) + MAX_NAMED_GAPS] if each not in given]
    constructors = setting.declarations.definitions[maker.type.definition].constructors
    for position in gaps[:MAX_NAMED_GAPS]:
        member = constructors[maker.constructor].members[position]
        name = in_either_language(member.alias, member.name)
        complain(setting, solver, span, say("field-left-out", owner, name))
    if maker.type.arguments and not gaps:
        for position in unwritten_fields(inlets, written):
            instantiate(solver, span, inlets.items[position].type, maker.type.arguments)


def check_kept_fields(
    setting: Setting,
    solver: Solver,
    span: Span,
    maker: Maker,
    old: Maker,
    written: list[InitSyntax],
) -> None:
    """The fields that an update keeps must fit, although it may change the type arguments."""
    if old.type.arguments:
        inlets = maker_inlets(setting, maker)
        for position in unwritten_fields(inlets, written):
            inlet = inlets.items[position]
            held = instantiate(solver, span, inlet.type, old.type.arguments)
            needed = substitute(inlet.type, maker.type.arguments)
            expect_type(setting, solver, span, held, needed, inlet.role)
