"""Run the examples of a program: each is one call, with fresh counters (evaluation 13)."""

from collections.abc import Iterator
from dataclasses import dataclass

from flang.check.typed import Example, Function
from flang.evaluate.machine import Limits, Machine
from flang.evaluate.values import EvaluationError, Value, equal
from flang.messages import Message


@dataclass(slots=True)
class Trial:
    """`actual` means nothing when there is a `failure`."""

    function: Function
    example: Example
    expected: Value
    actual: Value
    failure: Message | None

    def has_passed(self) -> bool:
        return self.failure is None and equal(self.expected, self.actual)


def try_example(machine: Machine, at: int, example: Example, limits: Limits) -> Trial:
    trial = Trial(machine.program.functions[at], example, None, None, None)
    try:
        trial.expected = machine.constant(at, example.wanted)
        arguments = [machine.constant(at, argument) for argument in example.arguments]
        trial.actual = machine.call(at, arguments, limits)
    except EvaluationError as error:
        trial.failure = error.message
    return trial


def try_examples(machine: Machine, limits: Limits, wanted: str = "") -> Iterator[Trial]:
    """Those of the user modules that have `wanted` in their own name or their function's."""
    for at, function in enumerate(machine.program.functions):
        if not machine.program.origins[function.module].is_library:
            for example in function.examples:
                if wanted in function.name or wanted in example.name:
                    yield try_example(machine, at, example, limits)
