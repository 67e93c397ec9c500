"""Turn a typed expression into a closure, so that a tree is taken apart once and run many times.

The closures follow the tree one for one. Those of calls, matches and operators are made in
files of their own, from the closures of their parts.
"""

from operator import itemgetter

from flang.check import typed
from flang.check.parts import spelt_out
from flang.check.ranges import is_in_range
from flang.check.typed import Expr
from flang.check.types import NamedType, Range, range_of
from flang.evaluate.calls import application_code, call_code, guard_code, measure_guard, step_guard
from flang.evaluate.lists import items_of, list_of
from flang.evaluate.matches import selection_code
from flang.evaluate.operators import primitive_code
from flang.evaluate.runtime import Code, Frame, Routine, Runtime, frame_places
from flang.evaluate.values import EvaluationError, Shape, Value
from flang.library.numbers import number_text
from flang.messages import say
from flang.syntax.tree import Walk


class Translator:
    """Translates the expressions of one routine."""

    def __init__(self, runtime: Runtime, routine: Routine) -> None:
        self.runtime = runtime
        self.routine = routine
        self.places = frame_places(routine.function)
        self.guards: dict[int, list[typed.Guard]] = {}
        for guard in routine.function.guards:
            self.guards.setdefault(guard.site, []).append(guard)

    def translate(self, expr: Expr, is_tail: bool) -> Code:
        match expr:
            case typed.Local():
                return itemgetter(self.places[expr.slot])
            case typed.Literal():
                return constant_code(expr.value)
            case typed.Projection():
                return self.projection(expr)
            case typed.Call():
                return self.call(expr, is_tail)
            case typed.Primitive():
                return primitive_code(self.runtime, expr, self.operands(expr.operands))
            case typed.Binding():
                return self.bindings(expr, is_tail)
            case typed.Construction():
                return self.construction(expr)
            case typed.Completion():
                return self.construction(spelt_out(self.runtime.program.definitions, expr))
            case typed.Choice():
                return self.choice(expr, is_tail)
            case typed.Selection():
                bodies = [self.translate(arm.body, is_tail) for arm in expr.arms]
                return selection_code(
                    expr, self.places, self.translate(expr.subject, False), bodies
                )
            case typed.Listing():
                return listing_code(self.operands(expr.items))
            case typed.Traversal():
                return self.traversal(expr)
            case typed.Reduction():
                return self.reduction(expr)
            case typed.Application():
                target, *arguments = self.operands([expr.target, *expr.arguments])
                is_tail = is_tail and range_of(self.routine.function.outcome) is Range.UNBOUNDED
                return application_code(self.runtime, target, arguments, self.ends_call(is_tail))
            case typed.Tag():
                captured = tuple(capture.position for capture in expr.captures)
                shape = self.runtime.function_shape(expr.callee, captured)
                return tuple_code(shape, self.operands([each.value for each in expr.captures]))
            case typed.Requirement():
                return self.requirement(expr)
            case typed.Presence() | typed.Enclosure():
                return self.translate(expr.value, False)
            case typed.Absence():
                return constant_code(None)
            case typed.Precomputed():
                return constant_code(self.translate(expr.value, False)([]))

    def loop_body(self, expr: Expr, is_test: bool) -> Code:
        """At compile time, each item that a loop goes past is work."""
        body, runtime = self.translate(expr, False), self.runtime

        def run(frame: Frame) -> Value:
            value = body(frame)
            if not is_test or value:
                runtime.spend()
            return value

        return run if runtime.is_metered else body

    def operands(self, exprs: list[Expr]) -> list[Code]:
        return [self.translate(expr, False) for expr in exprs]

    def ends_call(self, is_tail: bool) -> bool:
        """Outside a cycle a tail call is an ordinary one: its caller has no depth to give up."""
        return is_tail and self.routine.is_counted

    def call(self, expr: typed.Call, is_tail: bool) -> Code:
        callee, arguments = self.runtime.routines[expr.callee], self.operands(expr.arguments)
        own_range = range_of(self.routine.function.outcome)
        is_tail = is_tail and own_range in (Range.UNBOUNDED, range_of(callee.function.outcome))
        if expr.site not in self.guards:
            return call_code(self.runtime, callee, arguments, self.ends_call(is_tail))
        tests = [
            step_guard(guard, self.routine, callee)
            if isinstance(guard, typed.StepGuard)
            else measure_guard(self.routine, self.measure(), callee, self.measure(callee))
            for guard in self.guards[expr.site]
        ]
        return guard_code(self.runtime, callee, arguments, tests, self.ends_call(is_tail))

    def measure(self, routine: Routine | None = None) -> Code:
        translator = self if routine is None else Translator(self.runtime, routine)
        measure = translator.routine.function.measure
        assert measure is not None, "a measure guard joins two functions with measures"
        return translator.translate(measure, False)

    def projection(self, expr: typed.Projection) -> Code:
        at = expr.position + 1
        if isinstance(expr.target, typed.Local):
            slot = self.places[expr.target.slot]
            return lambda frame: frame[slot][at]
        target = self.translate(expr.target, False)
        return lambda frame: target(frame)[at]

    def bindings(self, expr: Expr, is_tail: bool) -> Code:
        values = []
        while isinstance(expr, typed.Binding):
            values.append((self.places[expr.binder.slot], self.translate(expr.value, False)))
            expr = expr.body
        body = self.translate(expr, is_tail)

        def run(frame: Frame) -> Value:
            for slot, value in values:
                frame[slot] = value(frame)
            return body(frame)

        return run

    def choice(self, expr: Expr, is_tail: bool) -> Code:
        branches = []
        while isinstance(expr, typed.Choice):
            branches.append((self.translate(expr.test, False), self.translate(expr.taken, is_tail)))
            expr = expr.otherwise
        otherwise = self.translate(expr, is_tail)
        if len(branches) == 1:
            [(test, taken)] = branches
            return lambda frame: taken(frame) if test(frame) else otherwise(frame)

        def run(frame: Frame) -> Value:
            for test, taken in branches:
                if test(frame):
                    return taken(frame)
            return otherwise(frame)

        return run

    def construction(self, expr: typed.Construction) -> Code:
        assert isinstance(expr.type, NamedType)
        definition = expr.type.definition
        shape = self.runtime.shape(definition, expr.constructor)
        code = tuple_code(shape, self.operands([init.value for init in expr.inits]))
        written = [init.position for init in expr.inits]
        if written != sorted(written):
            code = reordered(code, written)
        declared = self.runtime.program.definitions[definition].constructors[expr.constructor]
        return with_field_ranges(declared, code)

    def traversal(self, expr: typed.Traversal) -> Code:
        over = self.translate(expr.over, False)
        body = self.loop_body(expr.body, expr.walk is Walk.FOR_ALL)
        slot = self.places[expr.element.slot]

        def run_map(frame: Frame) -> Value:
            results = []
            for item in items_of(over(frame)):
                frame[slot] = item
                results.append(body(frame))
            return list_of(results)

        def run_filter(frame: Frame) -> Value:
            kept = []
            for item in items_of(over(frame)):
                frame[slot] = item
                if body(frame):
                    kept.append(item)
            return list_of(kept)

        def run_for_all(frame: Frame) -> Value:
            for item in items_of(over(frame)):
                frame[slot] = item
                if not body(frame):
                    return False
            return True

        return {Walk.MAP: run_map, Walk.FILTER: run_filter, Walk.FOR_ALL: run_for_all}[expr.walk]

    def reduction(self, expr: typed.Reduction) -> Code:
        over, start = self.operands([expr.over, expr.start])
        body = self.loop_body(expr.body, False)
        accumulator, element = self.places[expr.accumulator.slot], self.places[expr.element.slot]

        def run(frame: Frame) -> Value:
            items, result = items_of(over(frame)), start(frame)
            for item in items:
                frame[accumulator], frame[element] = result, item
                result = body(frame)
            return result

        return run

    def requirement(self, expr: typed.Requirement) -> Code:
        record = self.runtime.program.definitions[expr.definition]
        member = record.constructors[0].members[expr.position]
        optional = self.translate(expr.value, False)

        def run(frame: Frame) -> Value:
            value = optional(frame)
            if value is None:
                raise EvaluationError(say("absent-field", record.name, member.name))
            return value

        return run


def constant_code(value: Value) -> Code:
    return lambda _: value


def listing_code(items: list[Code]) -> Code:
    if not items:
        return constant_code(list_of([]))
    return lambda frame: list_of([item(frame) for item in items])


def tuple_code(shape: Shape, fields: list[Code]) -> Code:
    match fields:
        case []:
            return constant_code((shape,))
        case [a]:
            return lambda frame: (shape, a(frame))
        case [a, b]:
            return lambda frame: (shape, a(frame), b(frame))
        case [a, b, c]:
            return lambda frame: (shape, a(frame), b(frame), c(frame))
        case _:
            return lambda frame: (shape, *[field(frame) for field in fields])


def reordered(code: Code, written: list[int]) -> Code:
    """Put the fields, which were evaluated as written, in the order of their declaration."""
    order = sorted(range(len(written)), key=written.__getitem__)
    arrange = itemgetter(0, *(at + 1 for at in order))
    return lambda frame: arrange(code(frame))


def with_field_ranges(declared: typed.Constructor, code: Code) -> Code:
    ranges = [(at, each.name, range_of(each.type)) for at, each in enumerate(declared.members, 1)]
    tests = [(at, name, tested) for at, name, tested in ranges if tested is not Range.UNBOUNDED]

    def run(frame: Frame) -> Value:
        value = code(frame)
        for at, name, tested in tests:
            if value[at] is not None and not is_in_range(value[at], tested):
                shown = number_text(value[at])
                raise EvaluationError(say("range-field", declared.name, name, shown, tested.value))
        return value

    return run if tests else code
