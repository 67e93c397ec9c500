"""The closures of calls and applications, and the guards that stand before a call.

A call makes its callee's frame. One that `ends_call`, a tail call from a counted routine, gives
back the caller's level of depth, and leaves a counted callee to the loop that entered the caller.
"""

from collections.abc import Callable

from flang.check.typed import StepGuard
from flang.evaluate.runtime import DEPTH, Code, Frame, Routine, Runtime
from flang.evaluate.values import EvaluationError, Value
from flang.library.numbers import number_text
from flang.messages import say

GuardTest = Callable[[Frame, Frame], None]  # On the frames of the caller and of the callee.


def frame_code(callee: Routine, arguments: list[Code], ends_call: bool) -> Code:
    padding, ended = callee.padding, int(ends_call)
    match arguments:
        case [a]:
            return lambda frame: [a(frame), *padding, frame[-1] - ended]
        case [a, b]:
            return lambda frame: [a(frame), b(frame), *padding, frame[-1] - ended]
        case [a, b, c]:
            return lambda frame: [a(frame), b(frame), c(frame), *padding, frame[-1] - ended]
        case _:
            return lambda frame: [*[each(frame) for each in arguments], *padding, frame[-1] - ended]


def entry_code(runtime: Runtime, callee: Routine, new_frame: Code, ends_call: bool) -> Code:
    if not callee.is_counted:
        return lambda frame: callee.run(new_frame(frame))
    if ends_call:
        return new_frame
    return lambda frame: runtime.enter(new_frame(frame))


def call_code(runtime: Runtime, callee: Routine, arguments: list[Code], ends_call: bool) -> Code:
    return entry_code(runtime, callee, frame_code(callee, arguments, ends_call), ends_call)


def guard_code(
    runtime: Runtime,
    callee: Routine,
    arguments: list[Code],
    tests: list[GuardTest],
    ends_call: bool,
) -> Code:
    new_frame = frame_code(callee, arguments, ends_call)

    def guarded_frame(frame: Frame) -> Value:
        made = new_frame(frame)
        for test in tests:
            test(frame, made)
        return made

    return entry_code(runtime, callee, guarded_frame, ends_call)


def step_guard(guard: StepGuard, caller: Routine, callee: Routine) -> GuardTest:
    names = caller.function.name, callee.function.name
    parameter = caller.function.parameters[guard.parameter].binder

    def test(frame: Frame, made: Frame) -> None:
        new, old = made[guard.argument], frame[guard.parameter]
        if not new < old:
            shown = number_text(new), number_text(old)
            raise EvaluationError(say("guard-step", *names, parameter.name, *shown))

    return test


def measure_guard(caller: Routine, own: Code, callee: Routine, next_: Code) -> GuardTest:
    names = caller.function.name, callee.function.name

    def test(frame: Frame, made: Frame) -> None:
        # A measure may reuse the slots of the body, so each is evaluated in a copy of its frame.
        old, new = own(frame.copy()), next_([*made[:DEPTH], frame[DEPTH]])
        if not new < old:
            key = "guard-not-less"
        elif new < 0:
            key = "guard-negative"
        elif not new.is_integer():
            key = "guard-fraction"
        else:
            return
        raise EvaluationError(say(key, *names, number_text(old), number_text(new)))

    return test


def application_code(
    runtime: Runtime, target: Code, arguments: list[Code], ends_call: bool
) -> Code:
    def new_frame(frame: Frame) -> Value:
        shape, *captures = target(frame)
        made = [argument(frame) for argument in arguments]
        for position, capture in zip(runtime.captured[shape], captures, strict=True):
            made.insert(position, capture)
        return [*made, *runtime.routines[shape.callee].padding, frame[DEPTH] - ends_call]

    return new_frame if ends_call else lambda frame: runtime.enter(new_frame(frame))
