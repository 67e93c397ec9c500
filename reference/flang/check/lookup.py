"""Find the function, variant or record that a name in an expression means (checking 1.2).

A name that means nothing is reported here. One whose declaration was left out fails silently:
that declaration has been reported already.
"""

from dataclasses import dataclass

from flang.check.declarations import Inlets
from flang.check.scope import Declared, Kind, resolve
from flang.check.solver import Setting, Solver, complain, describe_type, fresh_unknowns
from flang.check.types import ErrorType, NamedType, substitute, without_ranges
from flang.check.written import Template, find_template, lookup_failure
from flang.messages import say
from flang.problem import Span


@dataclass(slots=True)
class Maker:
    """A constructor of a type."""

    type: NamedType
    constructor: int


def maker_inlets(setting: Setting, maker: Maker) -> Inlets:
    return setting.declarations.indexes[maker.type.definition].fields[maker.constructor]


def fresh_maker(setting: Setting, solver: Solver, definition: int, constructor: int) -> Maker:
    count = len(setting.declarations.definitions[definition].type_parameters)
    return Maker(NamedType(definition, fresh_unknowns(solver, count)), constructor)


def candidates_for(setting: Setting, kind: Kind, name: str) -> list[Declared]:
    return resolve(setting.declarations.names.scopes, setting.holder.module, kind, name)


def find_callee(
    setting: Setting, solver: Solver, span: Span, name: str, found: list[Declared]
) -> int | None:
    if len(found) == 1:
        return setting.declarations.callees[found[0].module][found[0].position]
    modules = setting.declarations.names.modules
    complain(setting, solver, span, lookup_failure(modules, "function", name, found))
    return None


def find_variant(
    setting: Setting, solver: Solver, span: Span, name: str, kind: str
) -> Maker | None:
    """`kind` is what the message says was sought."""
    names = setting.declarations.names
    found = candidates_for(setting, Kind.VARIANT, name)
    if len(found) == 1:
        owner = names.templates[names.firsts[found[0].module] + found[0].position].type
        if not isinstance(owner, NamedType):
            return None
        definition = owner.definition
    elif not found and name in names.builtins.variants:
        definition = names.builtins.variants[name]
    else:
        complain(setting, solver, span, lookup_failure(names.modules, kind, name, found))
        return None
    constructor = setting.declarations.indexes[definition].variants[name]
    return fresh_maker(setting, solver, definition, constructor)


def find_record(setting: Setting, solver: Solver, span: Span, name: str) -> Maker | None:
    found = find_template(setting.declarations.names, setting.holder, name)
    if not isinstance(found, Template):
        complain(setting, solver, span, found)
        return None
    type_ = substitute(without_ranges(found.type), fresh_unknowns(solver, found.arity))
    definitions = setting.declarations.definitions
    if isinstance(type_, NamedType) and definitions[type_.definition].is_record:
        return Maker(type_, 0)
    if not isinstance(type_, ErrorType):
        complain(setting, solver, span, say("no-record", describe_type(setting, solver, type_)))
    return None
