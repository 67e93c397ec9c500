"""Put a typed expression together again from other parts."""

from dataclasses import replace

from flang.check import typed
from flang.check.typed import Arm, Expr, Init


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
