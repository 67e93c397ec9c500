"""Check the declarations of a program, and index them for inference (checking 2.1).

A declaration that repeats a name is reported and left out, so positions in the typed program are
not those of the source. `templates` and `callees` lead from the one to the other.
"""

from dataclasses import dataclass

from flang.check.builtins import BuiltinNames
from flang.check.linked import Module
from flang.check.scope import Kind, Scopes, resolve
from flang.check.typed import Constructor, Definition, Member, Parameter
from flang.check.types import (
    ERROR,
    NamedType,
    OptionalType,
    ParameterType,
    Range,
    Type,
    range_of,
    without_ranges,
)
from flang.check.written import (
    Alias,
    Holder,
    Template,
    TypeNames,
    expand_aliases,
    make_holder,
    read_type,
    type_parameter_problems,
)
from flang.messages import say
from flang.problem import Problem, Span
from flang.syntax.tree import (
    AliasDefinition,
    FieldDeclaration,
    FunctionDeclaration,
    RecordDefinition,
    SumDefinition,
    TypeDeclaration,
)

LEFT_OUT = -1


@dataclass(slots=True, frozen=True)
class Role:
    """What a value is wanted for: the key of the message on a misfit, and the names in it."""

    key: str
    owner: str
    part: str


@dataclass(slots=True)
class Inlet:
    """A parameter or a field, as inference sees it: `type` has no ranges."""

    type: Type
    range: Range
    role: Role


@dataclass(slots=True)
class Inlets:
    positions: dict[str, int]
    items: list[Inlet]
    required: list[int]  # The positions of those that are not optional.


@dataclass(slots=True)
class SumIndex:
    """The constructors of one definition. A record has one, which no variant names."""

    variants: dict[str, int]
    fields: list[Inlets]


@dataclass(slots=True)
class Signature:
    holder: Holder
    declaration: FunctionDeclaration
    parameters: list[Parameter]
    outcome: Type
    inlets: Inlets
    plain_outcome: Type


@dataclass(slots=True)
class Nominal:
    """The declaration of a record or a sum."""

    holder: Holder
    declaration: TypeDeclaration


@dataclass(slots=True)
class Addresses:
    """The message types of the declared processes and of the literal names of `spawn`."""

    kinds: dict[str, Type]
    instances: dict[str, Type]


@dataclass(slots=True)
class Declarations:
    names: TypeNames
    definitions: list[Definition]
    indexes: list[SumIndex]
    signatures: list[Signature]
    callees: list[list[int]]  # By module and position in the source: a signature, or `LEFT_OUT`.
    addresses: Addresses


def is_first(scopes: Scopes, module: int, kind: Kind, name: str, position: int) -> bool:
    return resolve(scopes, module, kind, name)[0].position == position


def name_types(
    modules: list[Module], scopes: Scopes, builtins: BuiltinNames, problems: list[Problem]
) -> tuple[TypeNames, list[Nominal]]:
    """Give every type declaration its template, and number the records and sums."""
    names = TypeNames(modules, scopes, builtins, [], [])
    nominals: list[Nominal] = []
    aliases: list[Alias] = []
    for module, linked in enumerate(modules):
        names.firsts.append(len(names.templates))
        for position, declaration in enumerate(linked.syntax.types):
            name, span, parameters = (
                declaration.name,
                declaration.span,
                declaration.type_parameters,
            )
            holder = make_holder(module, span, parameters)
            type_: Type = ERROR
            if name in builtins.scalars:
                problems.append(Problem(module, span, say("type-name-built-in", name)))
            elif not is_first(scopes, module, Kind.TYPE, name, position):
                problems.append(Problem(module, span, say("type-repeated", name)))
            else:
                problems += type_parameter_problems(names, holder, name, parameters)
                if isinstance(declaration.definition, AliasDefinition):
                    written = declaration.definition.written
                    aliases.append(Alias(len(names.templates), holder, name, written))
                else:
                    arguments = tuple(map(ParameterType, range(len(parameters))))
                    type_ = NamedType(builtins.count + len(nominals), arguments)
                    nominals.append(Nominal(holder, declaration))
            names.templates.append(Template(len(parameters), type_))
    expand_aliases(names, aliases, problems)
    return names, nominals


def define_type(names: TypeNames, nominal: Nominal, problems: list[Problem]) -> Definition:
    holder, declaration = nominal.holder, nominal.declaration
    name, constructors = declaration.name, []
    match declaration.definition:
        case RecordDefinition(fields):
            constructors.append(define_constructor(names, holder, name, None, fields, problems))
        case SumDefinition(variants):
            types = names.modules[holder.module].syntax.types
            for position, variant in enumerate(variants):
                first = resolve(names.scopes, holder.module, Kind.VARIANT, variant.name)[0]
                if first.variant != position or types[first.position].span != declaration.span:
                    message = say("variant-repeated", variant.name)
                    problems.append(Problem(holder.module, variant.span, message))
                    continue
                constructors.append(
                    define_constructor(
                        names, holder, variant.name, variant.span, variant.fields, problems
                    )
                )
    is_record = isinstance(declaration.definition, RecordDefinition)
    parameters = declaration.type_parameters
    return Definition(holder.module, holder.span, name, name, is_record, parameters, constructors)


def define_constructor(
    names: TypeNames,
    holder: Holder,
    name: str,
    variant_span: Span | None,
    fields: list[FieldDeclaration],
    problems: list[Problem],
) -> Constructor:
    members: dict[str, Member] = {}
    for field in fields:
        if field.name in members:
            message = say("field-declared-twice", field.name, name)
            problems.append(Problem(holder.module, variant_span or field.span, message))
            continue
        type_ = read_type(names, holder, field.written, problems)
        type_ = OptionalType(type_) if field.is_optional else type_
        members[field.name] = Member(field.name, field.name, type_)
    return Constructor(name, name, list(members.values()))


def add_inlet(inlets: Inlets, name: str, role: Role, declared: Type) -> None:
    inlets.positions[name] = inlets.positions[role.part] = len(inlets.items)
    if not isinstance(declared, OptionalType):
        inlets.required.append(len(inlets.items))
    inlets.items.append(Inlet(without_ranges(declared), range_of(declared), role))


def index_definition(definition: Definition) -> SumIndex:
    index = SumIndex({}, [])
    for constructor in definition.constructors:
        if not definition.is_record:
            index.variants[constructor.name] = index.variants[constructor.alias] = len(index.fields)
        inlets = Inlets({}, [], [])
        for member in constructor.members:
            add_inlet(inlets, member.name, Role("field-misfit", "", member.alias), member.type)
        index.fields.append(inlets)
    return index


def sign_function(
    names: TypeNames, module: int, declaration: FunctionDeclaration, problems: list[Problem]
) -> Signature:
    owner, span = declaration.name, declaration.span
    holder = make_holder(module, span, declaration.type_parameters)
    problems += type_parameter_problems(names, holder, owner, declaration.type_parameters)
    parameters: list[Parameter] = []
    inlets = Inlets({}, [], [])
    for parameter in declaration.parameters:
        name = parameter.binder.name
        if name in inlets.positions:
            problems.append(Problem(module, span, say("parameter-declared-twice", name, owner)))
            continue
        type_ = read_type(names, holder, parameter.written, problems)
        add_inlet(inlets, name, Role("argument-misfit", owner, name), type_)
        parameters.append(Parameter(parameter.binder, type_))
    outcome: Type = ERROR
    if declaration.outcome is None:
        problems.append(Problem(module, span, say("returns-missing", owner)))
    else:
        outcome = read_type(names, holder, declaration.outcome, problems)
    return Signature(holder, declaration, parameters, outcome, inlets, without_ranges(outcome))


def declare_program(
    names: TypeNames, built_in: list[Definition], nominals: list[Nominal], problems: list[Problem]
) -> Declarations:
    definitions = built_in + [define_type(names, each, problems) for each in nominals]
    signatures: list[Signature] = []
    callees: list[list[int]] = []
    for module, linked in enumerate(names.modules):
        callees.append([])
        for position, function in enumerate(linked.syntax.functions):
            if is_first(names.scopes, module, Kind.FUNCTION, function.name, position):
                callees[module].append(len(signatures))
                signatures.append(sign_function(names, module, function, problems))
            else:
                callees[module].append(LEFT_OUT)
                message = say("function-repeated", function.name)
                problems.append(Problem(module, function.span, message))
    indexes = [index_definition(definition) for definition in definitions]
    return Declarations(names, definitions, indexes, signatures, callees, Addresses({}, {}))
