"""Test number literals against declared ranges (checking 2.2 and 4.3)."""

from flang.check.show import type_message
from flang.check.solver import Setting, Solver, complain
from flang.check.typed import Completion, Construction, Expr, Listing, Literal, Presence, Tag
from flang.check.types import (
    ListType,
    NamedType,
    NumberType,
    OptionalType,
    Range,
    Type,
    range_of,
    substitute,
)
from flang.library.numbers import number_text
from flang.messages import say

MAX_WHOLE = 2**53 - 1


def is_in_range(value: float, tested: Range) -> bool:
    match tested:
        case Range.UNBOUNDED:
            return True
        case Range.WEIGHT:
            return value >= 0
        case Range.NATURAL:
            return 0 <= value <= MAX_WHOLE and value % 1 == 0
        case Range.WHOLE:
            return -MAX_WHOLE <= value <= MAX_WHOLE and value % 1 == 0


def check_literal_range(setting: Setting, solver: Solver, expr: Expr, tested: Range) -> None:
    if type(expr) is Literal and type(expr.value) is float and not is_in_range(expr.value, tested):
        name = type_message([], [], NumberType(tested))
        message = say(
            "literal-out-of-range", number_text(expr.value), name, say(f"numbers-of-{tested.value}")
        )
        complain(setting, solver, expr.span, message)


def check_constant_ranges(setting: Setting, solver: Solver, expr: Expr, declared: Type) -> None:
    """Test an example's value at every depth."""
    declarations = setting.declarations
    match expr:
        case Literal():
            check_literal_range(setting, solver, expr, range_of(declared))
        case Listing(items=items):
            element = declared.element if isinstance(declared, ListType) else declared
            for item in items:
                check_constant_ranges(setting, solver, item, element)
        case Presence(value=value):
            element = declared.element if isinstance(declared, OptionalType) else declared
            check_constant_ranges(setting, solver, value, element)
        case Construction() | Completion() if isinstance(expr.type, NamedType):
            definition, arguments = expr.type.definition, expr.type.arguments
            if isinstance(declared, NamedType) and declared.definition == definition:
                arguments = declared.arguments
            members = declarations.definitions[definition].constructors[expr.constructor].members
            for init in expr.inits:
                member = substitute(members[init.position].type, arguments)
                check_constant_ranges(setting, solver, init.value, member)
        case Tag(callee=callee, captures=captures):
            parameters = declarations.signatures[callee].parameters
            for init in captures:
                check_constant_ranges(setting, solver, init.value, parameters[init.position].type)
