"""The evaluator: it runs the functions of a typed program, each compiled when first called.

It shares nothing with lowering, so it is the oracle for emitted code. This file puts a call
together in the order of evaluation 10: ranges, `requires`, the body, its range, `ensures`.
"""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from flang.check.ranges import is_in_range
from flang.check.typed import Contract, Expr, Function, Program, twin_name
from flang.check.types import STRING, Range, range_of
from flang.evaluate.expressions import Translator
from flang.evaluate.ropes import text_of
from flang.evaluate.runtime import UNLIMITED, Code, Frame, Routine, Runtime
from flang.evaluate.twins import TWINS
from flang.evaluate.values import EvaluationError, Value
from flang.library.numbers import number_text
from flang.limits import DEFAULT_MAX_DEPTH, DEFAULT_MAX_STEPS
from flang.messages import say

Twin = Callable[..., Value]

# A closure that calls a closure takes a frame on the heap, and none of the process's own stack.
MAX_HOST_FRAMES = 50 * DEFAULT_MAX_DEPTH


@dataclass(slots=True, frozen=True)
class Limits:
    """0 lifts a limit."""

    steps: int = DEFAULT_MAX_STEPS
    depth: int = DEFAULT_MAX_DEPTH


DEFAULT_LIMITS = Limits()


class Machine:
    """A function that is missing from `twins` runs its body in flang."""

    def __init__(self, program: Program, twins: Mapping[str, Twin] = TWINS) -> None:
        self.program = program
        self.twins = twins
        self.runtime = Runtime(program)
        self.runtime.routines = [self.routine(function) for function in program.functions]

    def call(self, function: int, arguments: list[Value], limits: Limits = DEFAULT_LIMITS) -> Value:
        """One call from outside, with arguments that are known to have their declared types."""
        runtime = self.runtime
        runtime.steps, runtime.is_in_clause = 0, False
        runtime.max_steps, runtime.max_depth = limits.steps or UNLIMITED, limits.depth or UNLIMITED
        usual_frames = sys.getrecursionlimit()
        sys.setrecursionlimit(MAX_HOST_FRAMES)
        try:
            return runtime.enter([*arguments, *runtime.routines[function].padding, 0])
        except RecursionError:
            key = "host-stack"
        except MemoryError:
            key = "out-of-memory"
        finally:
            sys.setrecursionlimit(usual_frames)
        raise EvaluationError(say(key))

    def constant(self, function: int, expr: Expr) -> Value:
        """The value of an expression in an example of `function`."""
        routine = self.runtime.routines[function]
        code = Translator(self.runtime, routine).translate(expr, False)
        return code([*[None] * len(routine.function.parameters), *routine.padding, 0])

    def routine(self, function: Function) -> Routine:
        def run_for_the_first_time(frame: Frame) -> Value:
            routine.run = self.compile_routine(routine)
            return routine.run(frame)

        is_counted = function.is_recursive and not function.has_twin
        costs_a_step = is_counted and not function.is_total
        routine = Routine(function, run_for_the_first_time, [], is_counted, costs_a_step)
        routine.padding = [*[None] * (function.slot_count - len(function.parameters)), routine]
        return routine

    def compile_routine(self, routine: Routine) -> Code:
        function, translator = routine.function, Translator(self.runtime, routine)
        name = twin_name(self.program.origins, function)
        if function.has_twin and name in self.twins:
            code = twin_code(function, self.twins[name])
        else:
            code = translator.translate(function.body, not function.postconditions)
        code = with_result_range(function, code)
        if function.preconditions or function.postconditions:
            code = with_contracts(translator, code)
        if function.has_twin:
            code = without_limits(self.runtime, code)
        code = with_parameter_ranges(function, code)
        is_metered = self.runtime.is_metered and routine.is_counted
        return with_meter(self.runtime, code) if is_metered else code


def with_meter(runtime: Runtime, code: Code) -> Code:
    def run(frame: Frame) -> Value:
        runtime.spend()
        return code(frame)

    return run


def twin_code(function: Function, twin: Twin) -> Code:
    count = len(function.parameters)
    strings = [at for at, parameter in enumerate(function.parameters) if parameter.type == STRING]

    def run(frame: Frame) -> Value:
        for at in strings:
            frame[at] = text_of(frame[at])
        return twin(*frame[:count])

    return run


def without_limits(runtime: Runtime, code: Code) -> Code:
    def run(frame: Frame) -> Value:
        counters = runtime.steps, runtime.max_steps, runtime.max_depth
        runtime.max_steps = runtime.max_depth = UNLIMITED
        result = code(frame)
        runtime.steps, runtime.max_steps, runtime.max_depth = counters
        return result

    return run


def with_parameter_ranges(function: Function, code: Code) -> Code:
    ranges = [range_of(parameter.type) for parameter in function.parameters]
    tests = [(at, tested) for at, tested in enumerate(ranges) if tested is not Range.UNBOUNDED]

    def run(frame: Frame) -> Value:
        for at, tested in tests:
            if not is_in_range(frame[at], tested):
                name, shown = function.parameters[at].binder.name, number_text(frame[at])
                raise EvaluationError(
                    say("range-parameter", function.name, name, shown, tested.value)
                )
        return code(frame)

    return run if tests else code


def with_result_range(function: Function, code: Code) -> Code:
    tested = range_of(function.outcome)

    def run(frame: Frame) -> Value:
        result = code(frame)
        # A frame is a tail call, whose callee tests the same range.
        if type(result) is list or is_in_range(result, tested):
            return result
        raise EvaluationError(say("range-result", function.name, number_text(result), tested.value))

    return code if tested is Range.UNBOUNDED else run


def with_contracts(translator: Translator, code: Code) -> Code:
    function = translator.routine.function
    test_before = clause_tests(translator, function.preconditions)
    test_after = clause_tests(translator, function.postconditions)

    def run(frame: Frame) -> Value:
        test_before(frame)
        result = code(frame)
        if function.postconditions:
            frame[translator.places[function.result_slot]] = result
            test_after(frame)
        return result

    return run


def clause_tests(translator: Translator, clauses: list[Contract]) -> Code:
    runtime, function = translator.runtime, translator.routine.function
    tests = [(clause, translator.translate(clause.test, False)) for clause in clauses]

    def run(frame: Frame) -> None:
        if runtime.is_in_clause:
            return
        runtime.is_in_clause = True
        for clause, test in tests:
            if not test(frame):
                raise EvaluationError(say(clause.key, clause.name, function.name))
        runtime.is_in_clause = False

    return run
