"""Check an action against the process that it names by a literal (processes.md).

This is a part of inference, so a message such as `[]` takes its type from the recipient.
"""

from flang.check.declarations import Role
from flang.check.solver import Setting, Solver, complain, expect_type
from flang.check.typed import (
    DELEGATE,
    RESPONSE,
    SEND,
    SEND_AFTER,
    SPAWN,
    Enclosure,
    Expr,
    Init,
    Literal,
)
from flang.check.types import NamedType
from flang.messages import say

# The position of the field `recipient`, or of `kind`.
ADDRESS_FIELDS = {SEND: 0, SEND_AFTER: 1, SPAWN: 0, DELEGATE: 0}


def field_value(inits: list[Init], position: int) -> Expr:
    return next(init.value for init in inits if init.position == position)


def literal_text(expr: Expr) -> str | None:
    return expr.value if isinstance(expr, Literal) and isinstance(expr.value, str) else None


def check_action(setting: Setting, solver: Solver, constructor: int, inits: list[Init]) -> None:
    """An example may expect a message to any name, since its function may compute that name."""
    addresses = setting.declarations.addresses
    if not addresses.kinds or setting.is_example or constructor not in ADDRESS_FIELDS:
        return
    address, place = (
        field_value(inits, ADDRESS_FIELDS[constructor]),
        say("in-function", setting.name),
    )
    name = literal_text(address)
    if name is None:
        if constructor == SPAWN:
            complain(setting, solver, address.span, say("kind-not-literal", place))
        return
    spawned = None if constructor == SPAWN else addresses.instances.get(name)
    wanted, message = addresses.kinds.get(name, spawned), field_value(inits, len(inits) - 1)
    if wanted is None:
        key = "unknown-process" if constructor == SPAWN else "unknown-recipient"
        complain(setting, solver, address.span, say(key, place, name))
    elif isinstance(message, Enclosure):
        role = Role("message-misfit", setting.name, name)
        expect_type(setting, solver, message.span, message.value.type, wanted, role)
    else:
        role = Role("delegate-misfit", setting.name, name)
        expect_type(setting, solver, address.span, NamedType(RESPONSE, ()), wanted, role)
