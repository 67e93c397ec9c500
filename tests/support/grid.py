"""The points of the grid: driver requests for every function that can be called from outside.

A function is called on its examples' arguments, on edge values of its types, on corrupted values,
and under small limits. No limit stops a total function, so each point is first tried on a machine
with little fuel, and dropped if it would run for long.
"""

import math
import random

from flang.check import types
from flang.check.ranges import is_in_range
from flang.check.tags import outside_tags
from flang.check.types import DATA, substitute, without_ranges
from flang.evaluate.driver import read_request
from flang.evaluate.entry import Entry
from flang.evaluate.lists import List, items_of, list_of
from flang.evaluate.machine import DEFAULT_LIMITS, Machine
from flang.evaluate.reading import compound
from flang.evaluate.ropes import Rope
from flang.evaluate.values import EvaluationError, fields_of
from flang.stack import on_large_stack

from .cases import request_line

SMALL_NUMBERS = [0.0, 1.0, 2.0, 3.0, 4.0, 7.0]
EDGE_NUMBERS = [
    -0.0, -1.0, -7.0, 0.5, -2.5, 0.1, 255.0, 55296.0, 1114112.0, 2.0**31, 2.0**32 + 1, 2.0**53 - 1,
    2.0**53, -(2.0**63), 1e21, 1e300, 5e-324, 1e-7, 1.5, 2.5, math.nan, math.inf, -math.inf,
]  # fmt: skip
STRINGS = [
    "", "a", "b", ",", "oak", "a,b,,c", "мир 🌍", "🌍", "e\u0301", " 12.5\n", "-0", "4e400", "a\0b",
    '"\\%s', "../a/./b.c", '{"a":[1,null]}', "я" * 600,
]  # fmt: skip
FUEL = 2000
ITEMS_PER_FUEL = 20
DEEPEST_VALUE = 3


class OutOfFuelError(Exception):
    pass


class FuelledMachine(Machine):
    """Every call burns fuel, and the more so the longer its arguments are."""

    fuel = 0

    def compile_routine(self, routine):
        code = super().compile_routine(routine)

        def run(frame):
            lengths = [value.length for value in frame if isinstance(value, List | Rope)]
            self.fuel -= 1 + sum(lengths) // ITEMS_PER_FUEL
            if self.fuel < 0:
                raise OutOfFuelError
            return code(frame)

        return run


class Sampler:
    """Makes data of a given type."""

    def __init__(self, entry, seed):
        self.entry = entry
        self.random = random.Random(seed)

    def value(self, wanted, depth=0):
        pick = self.random.choice
        match wanted:
            case _ if depth > 3 * DEEPEST_VALUE:
                return None  # Some types have no finite value.
            case types.NumberType(tested):
                numbers = pick([SMALL_NUMBERS, EDGE_NUMBERS])
                return pick([number for number in numbers if is_in_range(number, tested)])
            case types.StringType():
                return pick(STRINGS)
            case types.BooleanType():
                return pick([True, False])
            case types.OptionalType(element):
                return pick([None, self.value(element, depth)])
            case types.ListType(element):
                length = pick([0, 1, 2, 3, 5]) if depth < DEEPEST_VALUE else 0
                return list_of([self.value(element, depth + 1) for _ in range(length)])
            case types.NamedType():
                return self.declared(wanted, depth)
            case types.FunctionType():
                return self.function(wanted, depth)
            case types.DataType():
                return self.data(depth)
        return None

    def data(self, depth):
        scalars = [types.NUMBER, types.NUMBER, types.STRING, types.BOOLEAN, types.NULL]
        if depth >= DEEPEST_VALUE or self.random.random() < 0.7:
            return self.value(self.random.choice(scalars))
        names = self.random.sample(["x", "y"], self.random.randint(0, 2))
        made = compound(self.random.choice([None, "Dot"]), {n: self.data(depth + 1) for n in names})
        return self.random.choice([made, list_of(list(made[1:]))])

    def declared(self, wanted, depth):
        definition = self.entry.program.definitions[wanted.definition]
        made = self.random.choice(definition.constructors)
        if depth >= DEEPEST_VALUE:
            made = min(definition.constructors, key=nested_members)
        fields = {
            member.name: self.value(substitute(member.type, wanted.arguments), depth + 1)
            for member in made.members
        }
        return compound(None if definition.is_record else made.name, fields)

    def function(self, wanted, depth):
        program = self.entry.program
        tags = outside_tags(program, self.entry.tags, without_ranges(wanted))
        if not tags:
            return compound(self.random.choice(program.functions).name, {})
        tag = self.random.choice(tags)
        callee = program.functions[tag.callee]
        captures = {
            each.binder.name: self.value(substitute(each.type, tag.type_arguments), depth + 1)
            for each in (callee.parameters[at] for at in tag.captured)
        }
        return compound(callee.name, captures)

    def corrupted(self, value):
        """The value with one part replaced, dropped, added or renamed."""
        pick = self.random.choice
        if isinstance(value, List) and value.length and self.random.random() < 0.8:
            return list_of(self.with_one_corrupted(items_of(value)))
        if not isinstance(value, tuple) or self.random.random() < 0.2:
            return self.data(DEEPEST_VALUE - 1)
        name, fields = value[0].name, fields_of(value)
        inside = dict(zip(fields, self.with_one_corrupted(list(fields.values())), strict=False))
        fewer = dict(list(fields.items())[1:])
        changed = pick([inside, inside, fewer, fields | {"surplus": None}, fields])
        return compound("Stranger" if changed is fields else name, changed)

    def with_one_corrupted(self, values):
        at = self.random.randrange(len(values)) if values else 0
        return [self.corrupted(each) if i == at else each for i, each in enumerate(values)]


def nested_members(constructor):
    return sum(isinstance(member.type, types.NamedType) for member in constructor.members)


def function_points(sampler, at, count):
    machine, pick = sampler.entry.machine, sampler.random.choice
    function = machine.program.functions[at]
    as_data = [DATA] * len(function.type_parameters)
    wanted = [substitute(parameter.type, as_data) for parameter in function.parameters]
    given = [[machine.constant(at, e) for e in example.arguments] for example in function.examples]
    sampled = [[sampler.value(each) for each in wanted] for _ in range(count if wanted else 1)]
    # An example with one argument changed gets further into a function than a wholly random call.
    for arguments in given if wanted else []:
        changed = sampler.random.randrange(len(wanted))
        sampled.append([*arguments[:changed], pick(sampled)[changed], *arguments[changed + 1 :]])
    sound = given + sampled
    broken = [sampler.with_one_corrupted(pick(sound)) for _ in range(count // 2)]
    broken.append(pick([pick(sound)[:-1], [*pick(sound), None]]))
    points = [request_line(function.name, each, steps=500) for each in sound + broken]
    for limit in "steps", "depth":
        points.append(request_line(function.name, pick(sound), **{limit: pick([1, 2, 3, 5])}))
    return points


def is_quick(entry, line):
    machine = entry.machine
    machine.fuel = FUEL
    try:
        request = read_request(line, DEFAULT_LIMITS)
        at = entry.find(request.name)
        arguments = entry.admit_by_position(entry.program.functions[at], request.arguments)
        machine.call(at, arguments, request.limits)
    except EvaluationError:
        pass
    except OutOfFuelError:
        return False
    return True


def grid_points(subject, seed, count):
    """`count` is the number of calls on edge values for each function."""
    entry = subject.entry
    program, sampler = entry.program, Sampler(entry, seed)
    points = [
        point
        for at in program.visible
        if not program.origins[program.functions[at].module].is_library
        and program.functions[at].name not in subject.examples
        for point in function_points(sampler, at, count)
    ]
    fuelled = Entry(program, False)
    fuelled.machine = FuelledMachine(program, twins={})
    return on_large_stack(lambda: [p for p in dict.fromkeys(points) if is_quick(fuelled, p)])


def differences(subject, built, points):
    """Each point at which the executors disagree, with the evaluator's reply and that of C."""
    replies = zip(points, subject.evaluate(points), built.ask(points), strict=True)
    return [(point, ours, theirs) for point, ours, theirs in replies if ours != theirs]
