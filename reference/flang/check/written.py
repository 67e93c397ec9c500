"""What a written type means (checking 2.1).

Every type declaration is a template over its parameters: a record or a sum stands for itself,
and an alias for its right side. Aliases are expanded once each, those that others mention first.
"""

from dataclasses import dataclass

from flang.check.builtins import BuiltinNames
from flang.check.linked import Module
from flang.check.scope import Declared, Kind, Scopes, resolve
from flang.check.types import (
    BOOLEAN,
    ERROR,
    NULL,
    NUMBER,
    STRING,
    FunctionType,
    ListType,
    NamedType,
    ParameterType,
    Type,
    substitute,
)
from flang.check.unify import Unifier, is_too_large, too_large
from flang.library.graphs import components
from flang.messages import Message, Series, say
from flang.problem import Problem, RefusalError, Span
from flang.syntax.tree import (
    FunctionTypeSyntax,
    ListTypeSyntax,
    NamedTypeSyntax,
    ScalarTypeSyntax,
    StateTypeSyntax,
    TypeSyntax,
)

SCALAR_KINDS: dict[str, Type] = {
    "number": NUMBER,
    "string": STRING,
    "flag": BOOLEAN,
    "nothing": NULL,
}


@dataclass(slots=True)
class Template:
    arity: int
    type: Type


@dataclass(slots=True)
class TypeNames:
    """`templates` has one for each type declaration; those of a module begin at its `firsts`."""

    modules: list[Module]
    scopes: Scopes
    builtins: BuiltinNames
    firsts: list[int]
    templates: list[Template]


@dataclass(slots=True)
class Holder:
    """The declaration that holds a written type, and the positions of its type parameters."""

    module: int
    span: Span
    parameters: dict[str, int]


@dataclass(slots=True)
class Alias:
    template: int
    holder: Holder
    name: str
    written: TypeSyntax


def make_holder(module: int, span: Span, type_parameters: list[str]) -> Holder:
    positions: dict[str, int] = {}
    for position, name in enumerate(type_parameters):
        positions.setdefault(name, position)
    return Holder(module, span, positions)


def lookup_failure(modules: list[Module], kind: str, name: str, found: list[Declared]) -> Message:
    """Why a name of this kind, with these candidates, means nothing."""
    if not found:
        return say(f"unknown-{kind}", name)
    owners = tuple(f"«{modules[each.module].syntax.name}»" for each in found)
    return say("ambiguous-declaration", name, Series(owners, ", "))


def find_template(names: TypeNames, holder: Holder, name: str) -> Template | Message:
    if name in names.builtins.scalars:
        return Template(0, names.builtins.scalars[name])
    if name in holder.parameters:
        return Template(0, ParameterType(holder.parameters[name]))
    found = resolve(names.scopes, holder.module, Kind.TYPE, name)
    if len(found) == 1:
        return names.templates[names.firsts[found[0].module] + found[0].position]
    if not found and name in names.builtins.types:
        return Template(0, NamedType(names.builtins.types[name], ()))
    return lookup_failure(names.modules, "type", name, found)


def read_type(
    names: TypeNames, holder: Holder, written: TypeSyntax, problems: list[Problem]
) -> Type:
    type_ = expand_type(names, holder, written, problems)
    if is_too_large(Unifier([], [], []), type_):
        raise RefusalError(too_large(holder.module, holder.span))
    return type_


def expand_type(
    names: TypeNames, holder: Holder, written: TypeSyntax, problems: list[Problem]
) -> Type:
    match written:
        case NamedTypeSyntax(name, inner):
            arguments = [expand_type(names, holder, each, problems) for each in inner]
            found = find_template(names, holder, name)
            if isinstance(found, Template):
                if found.arity == len(arguments):
                    return substitute(found.type, arguments)
                found = say("type-argument-count", name, str(found.arity), str(len(arguments)))
            problems.append(Problem(holder.module, holder.span, found))
            return ERROR
        case ScalarTypeSyntax(kind):
            return SCALAR_KINDS[kind]
        case ListTypeSyntax(element):
            return ListType(expand_type(names, holder, element, problems))
        case FunctionTypeSyntax(inner, outcome):
            parameters = tuple([expand_type(names, holder, each, problems) for each in inner])
            return FunctionType(parameters, expand_type(names, holder, outcome, problems))
        case StateTypeSyntax():
            return BOOLEAN


def mentioned_templates(names: TypeNames, holder: Holder, written: TypeSyntax) -> list[int]:
    mentioned = []
    for name in mentioned_names(written, []):
        if name not in names.builtins.scalars and name not in holder.parameters:
            found = resolve(names.scopes, holder.module, Kind.TYPE, name)
            if len(found) == 1:
                mentioned.append(names.firsts[found[0].module] + found[0].position)
    return mentioned


def mentioned_names(written: TypeSyntax, found: list[str]) -> list[str]:
    match written:
        case NamedTypeSyntax(name, inner):
            found.append(name)
            for each in inner:
                mentioned_names(each, found)
        case ListTypeSyntax(element):
            mentioned_names(element, found)
        case FunctionTypeSyntax(inner, outcome):
            for each in (*inner, outcome):
                mentioned_names(each, found)
    return found


def expand_aliases(names: TypeNames, aliases: list[Alias], problems: list[Problem]) -> None:
    """Fill in the templates of aliases. Those on a cycle keep the error type."""
    vertices = {alias.template: vertex for vertex, alias in enumerate(aliases)}
    successors = [
        [
            vertices[template]
            for template in mentioned_templates(names, alias.holder, alias.written)
            if template in vertices
        ]
        for alias in aliases
    ]
    for group in components(successors):
        alias = aliases[group[0]]
        if len(group) > 1 or group[0] in successors[group[0]]:
            cycle = Series(tuple(f"«{aliases[each].name}»" for each in group), ", ")
            message = say("alias-cycle", alias.name, cycle)
            problems.append(Problem(alias.holder.module, alias.holder.span, message))
        else:
            type_ = read_type(names, alias.holder, alias.written, problems)
            names.templates[alias.template].type = type_


def type_parameter_problems(
    names: TypeNames, holder: Holder, owner: str, type_parameters: list[str]
) -> list[Problem]:
    problems = []
    for position, name in enumerate(type_parameters):
        found = resolve(names.scopes, holder.module, Kind.TYPE, name)
        if holder.parameters[name] != position:
            key = "type-parameter-repeated"
        elif name in names.builtins.scalars or (found and found[0].module == holder.module):
            key = "type-parameter-taken"
        else:
            continue
        problems.append(Problem(holder.module, holder.span, say(key, name, owner)))
    return problems
