"""The types of literals, operators and builtin forms (checking 4.1 and 4.2), and embedded files."""

from dataclasses import dataclass
from functools import cache

from flang.check.declarations import Role
from flang.check.demands import as_optional, may_be_absent
from flang.check.linked import Module
from flang.check.solver import Solver, fresh_local
from flang.check.typed import (
    FILE,
    NUMBER_OUTCOME,
    AnyPattern,
    Arm,
    Construction,
    Expr,
    Init,
    Listing,
    Literal,
    LiteralPattern,
    Local,
    Primitive,
    Selection,
)
from flang.check.types import (
    BOOLEAN,
    NULL,
    NUMBER,
    STRING,
    ListType,
    NamedType,
    ParameterType,
    Type,
)
from flang.problem import Span
from flang.syntax.tree import EmbedSyntax, Operator, Scalar

SCALAR_TYPES: dict[type, Type] = {float: NUMBER, str: STRING, bool: BOOLEAN, type(None): NULL}
ITEM = ParameterType(0)
ITEMS = ListType(ITEM)
STRINGS = ListType(STRING)


@dataclass(slots=True)
class FormType:
    """The type of a form whose operands are each checked against one type."""

    is_builtin: bool
    arity: int  # Of type parameters.
    operands: list[Type]
    outcome: Type


FORM_TYPES = {
    **dict.fromkeys(
        map(Operator, ("add", "sub", "mul", "div", "mod", "percent")),
        FormType(False, 0, [NUMBER, NUMBER], NUMBER),
    ),
    **dict.fromkeys(
        map(Operator, ("gt", "lt", "gte", "lte")), FormType(False, 0, [NUMBER, NUMBER], BOOLEAN)
    ),
    Operator.CONCAT: FormType(False, 0, [STRING, STRING], STRING),
    Operator.HEAD: FormType(True, 1, [ITEMS], ITEM),
    Operator.TAIL: FormType(True, 1, [ITEMS], ITEMS),
    Operator.ITEM: FormType(True, 1, [NUMBER, ITEMS], ITEM),
    Operator.APPEND: FormType(True, 1, [ITEM, ITEMS], ITEMS),
    Operator.PREPEND: FormType(True, 1, [ITEM, ITEMS], ITEMS),
    Operator.BEGINS_WITH: FormType(True, 0, [STRING, STRING], BOOLEAN),
    Operator.CHAR: FormType(True, 0, [NUMBER, STRING], STRING),
    Operator.SUBSTRING: FormType(True, 0, [STRING, NUMBER, NUMBER], STRING),
    Operator.JOIN: FormType(True, 0, [STRINGS, STRING], STRING),
    Operator.SPLIT: FormType(True, 0, [STRING, STRING], STRINGS),
    Operator.DECOMPOSE: FormType(True, 0, [STRING], STRINGS),
    Operator.CHAR_CODE: FormType(True, 0, [STRING], NUMBER),
    Operator.CHAR_FROM_CODE: FormType(True, 0, [NUMBER], STRING),
    Operator.HASH256: FormType(True, 0, [STRING], STRING),
    Operator.TO_NUMBER: FormType(True, 0, [STRING], NUMBER),
    Operator.TO_NUMBER_OR_FAIL: FormType(True, 0, [STRING], NamedType(NUMBER_OUTCOME, ())),
}


def scalar_type(value: Scalar) -> Type:
    return SCALAR_TYPES[type(value)]


@cache
def operand_role(is_builtin: bool, form: str, position: int) -> Role:
    return Role("operand-misfit" if is_builtin else "operator-misfit", form, str(position + 1))


def equality_expr(span: Span, operator: Operator, left: Expr, right: Expr) -> Expr:
    if may_be_absent(left) or may_be_absent(right):
        content = left.type if may_be_absent(left) else right.type
        left, right = as_optional(left, content), as_optional(right, content)
    return Primitive(span, BOOLEAN, operator, [left, right])


def text_expr(solver: Solver, span: Span, operand: Expr) -> Expr:
    if not may_be_absent(operand):
        return Primitive(span, STRING, Operator.TO_TEXT, [operand])
    binder = fresh_local(solver, "present", operand.type)
    absent = Primitive(span, STRING, Operator.TO_TEXT, [Literal(span, NULL, None)])
    present = Primitive(span, STRING, Operator.TO_TEXT, [Local(span, operand.type, binder.slot)])
    arms = [Arm([LiteralPattern(None)], absent), Arm([AnyPattern(binder)], present)]
    return Selection(span, STRING, as_optional(operand, operand.type), arms)


def embedded_expr(module: Module, form: EmbedSyntax) -> Expr:
    span = form.span
    if not form.is_folder:
        return Literal(span, STRING, module.embedded_files[form.path])
    type_ = NamedType(FILE, ())
    files: list[Expr] = []
    for file in module.embedded_folders[form.path]:
        path, text = Literal(span, STRING, file.path), Literal(span, STRING, file.text)
        files.append(Construction(span, type_, 0, [Init(0, path), Init(1, text)]))
    return Listing(span, ListType(type_), files)
