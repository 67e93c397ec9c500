"""What running code shares: its frames, its counters and the shapes of its values.

An expression becomes a closure from a frame to a value. A frame is a Python list: the slots of a
call, parameters first, then the routine that it belongs to, and last its depth. No value is a
Python list, so a tail call simply returns its callee's frame, and `enter` loops.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from flang.check.typed import Function, Program
from flang.evaluate.values import EvaluationError, Shape, Value
from flang.limits import MAX_COMPILE_TIME_WORK
from flang.messages import say

Frame = list[Any]
Code = Callable[[Frame], Value]

ROUTINE, DEPTH = -2, -1
UNLIMITED = 2**63


@dataclass(slots=True, eq=False)
class Routine:
    """A function, ready to run. `padding` is what its frames hold between arguments and depth."""

    function: Function
    run: Code
    padding: list[Any]
    is_counted: bool  # It adds to the depth, and only `enter` may run it.
    costs_a_step: bool


@dataclass(slots=True, eq=False)
class Runtime:
    program: Program
    routines: list[Routine] = field(default_factory=list)
    steps: int = 0
    max_steps: int = UNLIMITED
    max_depth: int = UNLIMITED
    is_in_clause: bool = False
    is_metered: bool = False  # At compile time, when `work_left` counts down.
    work_left: int = 0
    shapes: dict[tuple[int, int], Shape] = field(default_factory=dict)
    function_shapes: dict[tuple[int, tuple[int, ...]], Shape] = field(default_factory=dict)
    captured: dict[Shape, tuple[int, ...]] = field(default_factory=dict)

    def enter(self, frame: Frame) -> Value:
        """Make a call, and the tail calls that follow. Each frame comes with its caller's depth."""
        while True:
            routine = frame[-2]
            if routine.is_counted:
                frame[-1] = depth = frame[-1] + 1
                if routine.costs_a_step:
                    self.steps += 1
                    if self.steps > self.max_steps:
                        raise past_limit("step-limit", frame, self.max_steps)
                if depth > self.max_depth:
                    raise past_limit("depth-limit", frame, self.max_depth)
            result = routine.run(frame)
            if type(result) is not list:
                return result
            frame = result

    def spend(self) -> None:
        self.work_left -= 1
        if self.work_left < 0:
            raise EvaluationError(say("limit-work", str(MAX_COMPILE_TIME_WORK)))

    def shape(self, definition: int, constructor: int) -> Shape:
        key = definition, constructor
        if key not in self.shapes:
            declared = self.program.definitions[definition]
            made = declared.constructors[constructor]
            fields = tuple(member.name for member in made.members)
            name = None if declared.is_record else made.name
            self.shapes[key] = Shape(name, fields, constructor, definition=definition)
        return self.shapes[key]

    def function_shape(self, callee: int, captured: tuple[int, ...]) -> Shape:
        key = callee, captured
        if key not in self.function_shapes:
            function = self.program.functions[callee]
            fields = tuple(function.parameters[at].binder.name for at in captured)
            self.function_shapes[key] = shape = Shape(function.name, fields, callee=callee)
            self.captured[shape] = captured
        return self.function_shapes[key]


def frame_places(function: Function) -> dict[int, int]:
    """Where each slot is in a frame. A caller need then know only the order of its arguments."""
    slots = [parameter.binder.slot for parameter in function.parameters]
    ordered = dict.fromkeys([*slots, *range(function.slot_count)])
    return {slot: place for place, slot in enumerate(ordered)}


def past_limit(key: str, frame: Frame, limit: int) -> EvaluationError:
    return EvaluationError(say(key, frame[ROUTINE].function.name, str(limit), str(frame[DEPTH])))
