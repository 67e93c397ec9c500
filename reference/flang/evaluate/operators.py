"""The closures of operators and builtin forms, with short cuts for the commonest operands."""

import math
from collections.abc import Callable
from operator import eq, ne

from flang.check.typed import NUMBER_OUTCOME, Literal, Primitive
from flang.evaluate.forms import FORMS, read_number
from flang.evaluate.ropes import SHORT, String, text_of
from flang.evaluate.runtime import Code, Runtime
from flang.evaluate.values import Value
from flang.library.json import quote
from flang.messages import load_catalogue, message_code, render_message, say
from flang.syntax.tree import Operator, Scalar

PYTHON_EQUALITY = {Operator.EQUAL: eq, Operator.UNEQUAL: ne}


def primitive_code(runtime: Runtime, expr: Primitive, operands: list[Code]) -> Code:
    is_outcome = expr.operator is Operator.TO_NUMBER_OR_FAIL
    form = number_outcome(runtime) if is_outcome else FORMS[expr.operator]
    match operands, expr.operands[-1]:
        case [a], _:
            return lambda frame: form(a(frame))
        case [a, _], Literal(value=literal):
            if expr.operator in PYTHON_EQUALITY and compares_as_in_python(literal):
                form = PYTHON_EQUALITY[expr.operator]
            return lambda frame: form(a(frame), literal)
        case [a, b], _:
            return lambda frame: form(a(frame), b(frame))
        case _:
            a, b, c = operands
            return lambda frame: form(a(frame), b(frame), c(frame))


def compares_as_in_python(literal: Scalar) -> bool:
    """Python's `==` differs from `equals` only on the zeros, on NaN and on ropes."""
    match literal:
        case float():
            return literal != 0 and not math.isnan(literal)
        case str():
            return len(literal) <= SHORT
        case _:
            return True


def number_outcome(runtime: Runtime) -> Callable[..., Value]:
    """The form `to number or failure`. Its message is data, and the same in every language."""
    parsed, refused = runtime.shape(NUMBER_OUTCOME, 0), runtime.shape(NUMBER_OUTCOME, 1)
    catalogue = load_catalogue("ru")

    def form(string: String) -> Value:
        number = read_number(text_of(string))
        if number is not None and not math.isinf(number):
            return parsed, number
        key = "refusal-malformed" if number is None else "refusal-infinite"
        message = say(key, quote(text_of(string)))
        return refused, message_code(catalogue, message), render_message(catalogue, message)

    return form
