"""The host loop: call the plan, carry out its order, and call it again with the response."""

from collections.abc import Callable
from dataclasses import dataclass

from flang.check.typed import CONTINUATION, ORDER, RESPONSE, Plan
from flang.evaluate.host.failures import OrderError
from flang.evaluate.host.orders import Host, Variant, is_octet, perform
from flang.evaluate.lists import List, items_of, list_of
from flang.evaluate.machine import Limits, Machine
from flang.evaluate.ropes import Rope, text_of
from flang.evaluate.values import EvaluationError, Value
from flang.library.numbers import number_text
from flang.messages import Catalogue, message_code, render_message, say


@dataclass(slots=True)
class Done:
    value: Value


@dataclass(slots=True)
class Exited:
    status: int


@dataclass(slots=True)
class Stopped:
    """The ending `Fail` or `Unchecked`."""

    is_unchecked: bool
    code: str
    message: str


@dataclass(slots=True)
class Run:
    """`record` is told each order and its response. A `max_orders` of 0 is no limit."""

    machine: Machine
    catalogue: Catalogue
    host: Host
    limits: Limits
    max_orders: int
    record: Callable[[Value, Value], None]


def run_plan(run: Run, plan: Plan) -> Done | Exited | Stopped:
    """Raises EvaluationError when a call fails, or when the plan passes the order limit."""
    machine, count = run.machine, 0
    state = machine.call(plan.start, [], run.limits)
    response = response_value(machine, ("Nothing yet",))
    while True:
        continuation = machine.call(plan.step, [state, response], run.limits)
        name = english_name(machine, CONTINUATION, continuation)
        if name != "Do":
            return ending(run.catalogue, name, *continuation[1:])
        _, order, state = continuation
        count += 1
        if 0 < run.max_orders < count:
            raise EvaluationError(say("io-order-limit", plan.name, str(run.max_orders)))
        outcome = carry_out(run, order)
        if isinstance(outcome, Exited):
            return outcome
        response = response_value(machine, outcome)
        run.record(order, response)


def ending(catalogue: Catalogue, name: str, *fields: Value) -> Done | Stopped:
    if name == "Done":
        return Done(*fields)
    code, message = (text_of(field) for field in fields)
    is_unchecked = name == "Unchecked"
    usual = catalogue["io-unchecked" if is_unchecked else "io-failed"].code
    return Stopped(is_unchecked, code or usual, message)


def carry_out(run: Run, order: Value) -> Variant | Exited:
    name = english_name(run.machine, ORDER, order)
    try:
        if flag := run.host.permissions.denying_flag(name):
            raise OrderError("io-denied", name, order[0].name, flag)
        if name != "Exit":
            return perform(run.host, (name, *(host_field(field) for field in order[1:])))
        if not is_octet(order[1]):
            raise OrderError("io-bad-status", number_text(order[1]))
        return Exited(int(order[1]))
    except OrderError as error:
        message = error.message
    except MemoryError:
        message = say("out-of-memory")
    return "Failure", message_code(run.catalogue, message), render_message(run.catalogue, message)


def english_name(machine: Machine, definition: int, value: Value) -> str:
    position: int = value[0].constructor
    return machine.program.definitions[definition].constructors[position].alias


def host_field(value: Value) -> Value:
    if isinstance(value, List):
        return [host_field(item) for item in items_of(value)]
    return text_of(value) if isinstance(value, Rope) else value


def response_value(machine: Machine, response: Variant) -> Value:
    name, *fields = response
    names = [each.alias for each in machine.program.definitions[RESPONSE].constructors]
    shape = machine.runtime.shape(RESPONSE, names.index(name))
    return shape, *(list_of(field.copy()) if isinstance(field, list) else field for field in fields)
