"""Evaluate each start function once while checking, under the limits of compile time."""

from flang.check.typed import Program
from flang.evaluate.constants import compile_time_limits, metered_machine
from flang.evaluate.values import EvaluationError
from flang.messages import Message, say
from flang.problem import Problem


def failed_starts(program: Program, steps: int, depth: int) -> list[Problem]:
    machine, limits = metered_machine(program, 0), compile_time_limits(steps, depth)
    failures: dict[int, Message | None] = {}
    problems = []
    for process in program.system.processes:
        if process.start not in failures:
            failures[process.start] = None
            try:
                machine.call(process.start, [], limits)
            except EvaluationError as error:
                if machine.runtime.work_left < 0:
                    return [Problem(process.module, process.span, error.message)]
                failures[process.start] = error.message
        if failure := failures[process.start]:
            place, name = say("in-process", process.name), program.functions[process.start].name
            message = say("start-failed", place, name, failure)
            problems.append(Problem(process.module, process.span, message))
    return problems
