"""First-order unification with an occurs check.

`bindings` has a type for each unknown; one that is still open is bound to itself. Types share
their parts, so a small one can be huge when written out. Every walk therefore counts nodes
against the `room` that the limit leaves, and a negative room says why the walk stopped.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from flang.check.types import (
    BOOLEAN,
    ERROR,
    NULL,
    NUMBER,
    STRING,
    ErrorType,
    FunctionType,
    ListType,
    NamedType,
    OptionalType,
    ParameterType,
    Type,
    UnknownType,
)
from flang.limits import MAX_TYPE_NODES
from flang.messages import say
from flang.problem import Problem, Span

TOO_LARGE = -1
CLASH = -2
NO_UNKNOWN = -1


@dataclass(slots=True)
class Unifier:
    bindings: list[Type]
    trail: list[UnknownType]  # The unknowns that have been bound, in order.


def too_large(module: int, span: Span) -> Problem:
    return Problem(module, span, say("type-too-large", str(MAX_TYPE_NODES)))


def inner_types(type_: Type) -> Sequence[Type]:
    if type(type_) is NamedType:
        return type_.arguments
    if type(type_) is ListType or type(type_) is OptionalType:
        return (type_.element,)
    if type(type_) is FunctionType:
        return (*type_.parameters, type_.outcome)
    return ()


def follow(bindings: list[Type], type_: Type) -> Type:
    """The type with its outermost part known, or else the open unknown that it comes to."""
    while type(type_) is UnknownType:
        bound = bindings[type_.unknown]
        if bound is type_:
            break
        type_ = bound
    return type_


def room_after(bindings: list[Type], type_: Type, room: int, shunned: int) -> int:
    """Count the nodes of a type. Meeting the unknown `shunned` is a clash."""
    if type(type_) is UnknownType:
        type_ = follow(bindings, type_)
        if type(type_) is UnknownType and type_.unknown == shunned:
            return CLASH
    room -= 1
    for inner in inner_types(type_):
        if room < 0:
            break
        room = room_after(bindings, inner, room, shunned)
    return room


def is_too_large(bindings: list[Type], type_: Type) -> bool:
    return room_after(bindings, type_, MAX_TYPE_NODES, NO_UNKNOWN) < 0


def is_same_leaf(left: Type, right: Type) -> bool:
    """The commonest case of unification, which needs no bindings."""
    if type(left) is NamedType:
        return (
            type(right) is NamedType and left.definition == right.definition and not left.arguments
        )
    return left is right and (left is NUMBER or left is STRING or left is BOOLEAN)


def unify(unifier: Unifier, left: Type, right: Type) -> int:
    """The room that is left. A unification that fails binds nothing."""
    mark = len(unifier.trail)
    room = unify_within(unifier, left, right, MAX_TYPE_NODES)
    if room < 0:
        while len(unifier.trail) > mark:
            unknown = unifier.trail.pop()
            unifier.bindings[unknown.unknown] = unknown
    return room


def unify_within(unifier: Unifier, left: Type, right: Type, room: int) -> int:
    left, right = follow(unifier.bindings, left), follow(unifier.bindings, right)
    if type(left) is UnknownType:
        if left is right:
            return room - 1
        # The younger unknown points at the older, which keeps chains short.
        if type(right) is UnknownType and right.unknown > left.unknown:
            return bind_unknown(unifier, right, left, room)
        return bind_unknown(unifier, left, right, room)
    if type(right) is UnknownType:
        return bind_unknown(unifier, right, left, room)
    if type(left) is ErrorType or type(right) is ErrorType:
        room -= 1
        for inner in inner_types(right if type(left) is ErrorType else left):
            if room < 0:
                break
            room = unify_within(unifier, inner, ERROR, room)
        return room
    if not is_same_shape(left, right):
        return CLASH
    room -= 1
    for one, other in zip(inner_types(left), inner_types(right), strict=True):
        if room < 0:
            break
        room = unify_within(unifier, one, other, room)
    return room


def is_same_shape(left: Type, right: Type) -> bool:
    if type(left) is NamedType:
        return type(right) is NamedType and left.definition == right.definition
    if type(left) is FunctionType:
        return type(right) is FunctionType and len(left.parameters) == len(right.parameters)
    if type(left) is ParameterType:
        return left == right
    return type(left) is type(right)


def bind_unknown(unifier: Unifier, unknown: UnknownType, type_: Type, room: int) -> int:
    room = room_after(unifier.bindings, type_, room, unknown.unknown)
    if room >= 0:
        unifier.bindings[unknown.unknown] = type_
        unifier.trail.append(unknown)
    return room


def solved(bindings: list[Type], type_: Type, default: Type = NULL) -> Type:
    """The type with each unknown replaced by its binding, or by `default` if it has none."""
    if type(type_) is UnknownType:
        type_ = follow(bindings, type_)
        if type(type_) is UnknownType:
            return default
    if type(type_) is NamedType:
        if not type_.arguments:
            return type_
        return NamedType(type_.definition, all_solved(bindings, type_.arguments, default))
    if type(type_) is ListType:
        element = solved(bindings, type_.element, default)
        return type_ if element is type_.element else ListType(element)
    if type(type_) is OptionalType:
        return OptionalType(solved(bindings, type_.element, default))
    if type(type_) is FunctionType:
        parameters = all_solved(bindings, type_.parameters, default)
        return FunctionType(parameters, solved(bindings, type_.outcome, default))
    return type_


def all_solved(
    bindings: list[Type], types: Sequence[Type], default: Type = NULL
) -> tuple[Type, ...]:
    return tuple([solved(bindings, each, default) for each in types])
