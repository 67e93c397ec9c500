"""Which tags fit a type.

Two types fit when they unify, the type parameters of each side counting as separate unknowns.
Types without parameters fit only when they are equal, so an index finds those by their key and
unifies only the rest.
"""

from dataclasses import dataclass

from flang.check.types import (
    BooleanType,
    DataType,
    ErrorType,
    FunctionType,
    ListType,
    NamedType,
    NullType,
    NumberType,
    OptionalType,
    ParameterType,
    StringType,
    Type,
    UnknownType,
)


@dataclass(slots=True)
class Term:
    """A type on the left or on the right of a unification."""

    is_left: bool
    type: Type


@dataclass(slots=True)
class Namesakes:
    """The tags that have one type."""

    type: Type
    tags: list[int]


@dataclass(slots=True)
class TagIndex:
    closed: dict[str, Namesakes]
    open: dict[str, Namesakes]


Unifier = dict[str, Term]


def type_parts(type_: Type) -> tuple[Type, ...]:
    match type_:
        case ListType(element) | OptionalType(element):
            return (element,)
        case NamedType(_, arguments):
            return arguments
        case FunctionType(parameters, outcome):
            return (*parameters, outcome)
        case _:
            return ()


def type_head(type_: Type) -> str:
    """The outermost constructor of a type, whatever its range. It fixes the number of parts."""
    match type_:
        case NamedType(definition):
            return f"named{definition}"
        case FunctionType(parameters):
            return f"function{len(parameters)}"
        case ParameterType(position):
            return f"parameter{position}"
        case NumberType():
            return "number"
        case StringType():
            return "string"
        case ListType():
            return "list"
        case BooleanType():
            return "boolean"
        case NullType():
            return "null"
        case DataType():
            return "data"
        case OptionalType():
            return "optional"
        case UnknownType() | ErrorType():
            return "error"


def shape_key(type_: Type) -> str:
    """A text that two types share just when they are equal, ranges aside."""
    return " ".join([type_head(type_), *[shape_key(part) for part in type_parts(type_)]])


def parameters_in(type_: Type) -> list[int]:
    """The position of each type parameter that occurs in a type, with repeats."""
    if isinstance(type_, ParameterType):
        return [type_.position]
    return [position for part in type_parts(type_) for position in parameters_in(part)]


def term_key(term: Term) -> str:
    return ("<" if term.is_left else ">") + shape_key(term.type)


def term_parts(term: Term) -> list[Term]:
    return [Term(term.is_left, part) for part in type_parts(term.type)]


def resolve_term(unifier: Unifier, term: Term) -> Term:
    while isinstance(term.type, ParameterType) and term_key(term) in unifier:
        term = unifier[term_key(term)]
    return term


def occurs_in_terms(unifier: Unifier, unknown: str, pending: list[Term]) -> bool:
    seen: set[str] = set()
    while pending:
        term = pending.pop()
        if not isinstance(term.type, ParameterType):
            pending += term_parts(term)
        elif (key := term_key(term)) == unknown:
            return True
        elif key in unifier and key not in seen:
            seen.add(key)
            pending.append(unifier[key])
    return False


def unifier_of(left: Type, right: Type) -> Unifier | None:
    """Bindings can double a type at each step, so no pair of bound terms is compared twice."""
    unifier: Unifier = {}
    compared: set[str] = set()
    pending = [(Term(True, left), Term(False, right))]
    while pending:
        one, other = pending.pop()
        if isinstance(one.type, ParameterType) or isinstance(other.type, ParameterType):
            pair = term_key(one) + term_key(other)
            if pair in compared:
                continue
            compared.add(pair)
        one, other = resolve_term(unifier, one), resolve_term(unifier, other)
        if not isinstance(one.type, ParameterType):
            one, other = other, one
        if not isinstance(one.type, ParameterType):
            if type_head(one.type) != type_head(other.type):
                return None
            pending += zip(term_parts(one), term_parts(other), strict=True)
        elif one != other:
            if occurs_in_terms(unifier, term_key(one), [other]):
                return None
            unifier[term_key(one)] = other
    return unifier


def types_fit(left: Type, right: Type) -> bool:
    return unifier_of(left, right) is not None


def index_tags(types: list[Type]) -> TagIndex:
    """Index the tags that have these types, by their positions in the list."""
    index = TagIndex({}, {})
    for tag, type_ in enumerate(types):
        table = index.open if parameters_in(type_) else index.closed
        table.setdefault(shape_key(type_), Namesakes(type_, [])).tags.append(tag)
    return index


def fitting_tags(index: TagIndex, wanted: Type) -> tuple[int, ...]:
    """The tags that fit `wanted`, in rising order."""
    if parameters_in(wanted):
        closed = list(index.closed.values())
    else:
        same = index.closed.get(shape_key(wanted))
        closed = [] if same is None else [same]
    found = [each for each in [*closed, *index.open.values()] if types_fit(each.type, wanted)]
    return tuple(sorted(tag for each in found for tag in each.tags))
