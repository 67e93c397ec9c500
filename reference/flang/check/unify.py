"""First-order unification with an occurs check.

`bindings` has a type for each unknown; one that is still open is bound to itself. Types share
their parts, so a small one can be huge when written out. Every walk therefore counts nodes
against the `room` that the limit leaves, and a negative room says why the walk stopped.

An unknown that is bound to a type with nothing open in it is closed. Its binding holds no unknowns
and its weight is the number of nodes, so no walk need enter it. The weight of an open unknown is
minus the length of the longest chain that leads to it.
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
EVERY_UNKNOWN = -2


@dataclass(slots=True)
class Unifier:
    bindings: list[Type]
    weights: list[int]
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


def room_after(unifier: Unifier, type_: Type, room: int, shunned: int) -> int:
    """Count the nodes of a type. Meeting the open unknown `shunned` is a clash."""
    if type(type_) is UnknownType:
        weight, bound = unifier.weights[type_.unknown], unifier.bindings[type_.unknown]
        if weight > 0:
            return max(room - weight, TOO_LARGE)
        if bound is not type_:
            return room_after(unifier, bound, room, shunned)
        if shunned in (type_.unknown, EVERY_UNKNOWN):
            return CLASH
    room -= 1
    for inner in inner_types(type_):
        if room < 0:
            break
        room = room_after(unifier, inner, room, shunned)
    return room


def is_too_large(unifier: Unifier, type_: Type) -> bool:
    return room_after(unifier, type_, MAX_TYPE_NODES, NO_UNKNOWN) < 0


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
            unifier.weights[unknown.unknown] = min(unifier.weights[unknown.unknown], 0)
    return room


def unify_within(unifier: Unifier, found: Type, wanted: Type, room: int) -> int:
    left, right = follow(unifier.bindings, found), follow(unifier.bindings, wanted)
    if type(left) is UnknownType:
        if type(right) is UnknownType:
            return join_unknowns(unifier, left, right, room)
        return bind_unknown(unifier, left, wanted, room)
    if type(right) is UnknownType:
        return bind_unknown(unifier, right, found, room)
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


def join_unknowns(unifier: Unifier, left: UnknownType, right: UnknownType, room: int) -> int:
    """The shorter chain is led to the longer, so that none outgrows the logarithm of their size."""
    weights = unifier.weights
    if left is not right:
        if weights[left.unknown] < weights[right.unknown]:
            left, right = right, left
        weights[right.unknown] = min(weights[right.unknown], weights[left.unknown] - 1)
        unifier.bindings[left.unknown] = right
        unifier.trail.append(left)
    return room - 1


def bind_unknown(unifier: Unifier, unknown: UnknownType, type_: Type, room: int) -> int:
    rest = room_after(unifier, type_, room, EVERY_UNKNOWN)
    if rest >= 0:
        type_ = solved(unifier, type_)
        unifier.weights[unknown.unknown] = room - rest
    elif rest == CLASH:
        rest = room_after(unifier, type_, room, unknown.unknown)
        type_ = follow(unifier.bindings, type_)
    if rest >= 0:
        unifier.bindings[unknown.unknown] = type_
        unifier.trail.append(unknown)
    return rest


def solved(unifier: Unifier, type_: Type, default: Type = NULL) -> Type:
    """The type with each unknown replaced by its binding, or by `default` if it has none."""
    if type(type_) is UnknownType:
        bound = unifier.bindings[type_.unknown]
        if unifier.weights[type_.unknown] > 0:
            return bound
        return default if bound is type_ else solved(unifier, bound, default)
    if type(type_) is NamedType:
        if not type_.arguments:
            return type_
        return NamedType(type_.definition, all_solved(unifier, type_.arguments, default))
    if type(type_) is ListType:
        element = solved(unifier, type_.element, default)
        return type_ if element is type_.element else ListType(element)
    if type(type_) is OptionalType:
        return OptionalType(solved(unifier, type_.element, default))
    if type(type_) is FunctionType:
        parameters = all_solved(unifier, type_.parameters, default)
        return FunctionType(parameters, solved(unifier, type_.outcome, default))
    return type_


def all_solved(unifier: Unifier, types: Sequence[Type], default: Type = NULL) -> tuple[Type, ...]:
    return tuple([solved(unifier, each, default) for each in types])
