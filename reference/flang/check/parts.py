"""Put a typed expression together again from other parts."""

from dataclasses import replace

from flang.check import typed
from flang.check.typed import Arm, Expr, Init
from flang.check.types import NamedType, substitute, without_ranges


def with_parts(expr: Expr, parts: list[Expr]) -> Expr:
    """The same form over other parts, given as `subexpressions` lists them."""
    match expr:
        case typed.Projection():
            return replace(expr, target=parts[0])
        case typed.Primitive():
            return replace(expr, operands=parts)
        case typed.Binding():
            return replace(expr, value=parts[0], body=parts[1])
        case typed.Construction():
            return replace(expr, inits=with_values(expr.inits, parts))
        case typed.Completion():
            return replace(expr, rest=parts[0], inits=with_values(expr.inits, parts[1:]))
        case typed.Call():
            return replace(expr, arguments=parts)
        case typed.Application():
            return replace(expr, target=parts[0], arguments=parts[1:])
        case typed.Tag():
            return replace(expr, captures=with_values(expr.captures, parts))
        case typed.Choice():
            return replace(expr, test=parts[0], taken=parts[1], otherwise=parts[2])
        case typed.Selection():
            arms = [Arm(arm.patterns, parts[at]) for at, arm in enumerate(expr.arms, 1)]
            return replace(expr, subject=parts[0], arms=arms)
        case typed.Listing():
            return replace(expr, items=parts)
        case typed.Traversal():
            return replace(expr, over=parts[0], body=parts[1])
        case typed.Reduction():
            return replace(expr, over=parts[0], start=parts[1], body=parts[2])
        case typed.Presence() | typed.Enclosure() | typed.Requirement() | typed.Precomputed():
            return replace(expr, value=parts[0])
        case typed.Local() | typed.Literal() | typed.Absence():
            return expr


def with_values(inits: list[Init], parts: list[Expr]) -> list[Init]:
    return [Init(init.position, part) for init, part in zip(inits, parts, strict=True)]


def spelt_out(definitions: list[typed.Definition], expr: typed.Completion) -> typed.Construction:
    """A completion as the construction that it stands for."""
    span, rest = expr.span, expr.rest
    is_update = isinstance(rest, typed.Local)
    owner = rest.type if is_update else expr.type
    assert isinstance(owner, NamedType)
    members = definitions[owner.definition].constructors[expr.constructor].members
    written = {init.position for init in expr.inits}
    others = []
    for at, member in enumerate(members):
        if at not in written:
            type_ = substitute(without_ranges(member.type), owner.arguments)
            value = typed.Projection(span, type_, rest, at) if is_update else None
            others.append(Init(at, value or typed.Absence(span, type_)))
    inits = others + expr.inits if is_update else expr.inits + others
    return typed.Construction(span, expr.type, expr.constructor, inits)
