"""The entry: a call from outside, with its arguments checked against their types (evaluation 9).

Arguments arrive as data, the outside form of a value, and are admitted one by one, depth first.
The driver in C makes the same checks in the same order.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from flang.check import types
from flang.check.ranges import is_in_range
from flang.check.show import brief_type
from flang.check.tags import Taken, outside_tags, program_tags
from flang.check.typed import Function, Member, Program
from flang.check.types import DATA, Type, substitute, without_ranges
from flang.evaluate.lists import List, items_of, list_of
from flang.evaluate.machine import Machine
from flang.evaluate.reading import NON_FINITE
from flang.evaluate.ropes import Rope
from flang.evaluate.union import bare_variant, is_bare_union
from flang.evaluate.values import EvaluationError, Shape, Value, fields_of
from flang.evaluate.writing import plain_json
from flang.library.json import print_json
from flang.library.numbers import number_text
from flang.messages import Message, say

# The way to a part of an argument, last step first, so that going deeper copies nothing.
Path = tuple[str, "Path"] | None


class Entry:
    """The way into one program. `is_russian` chooses the surface of the types in messages."""

    def __init__(self, program: Program, is_russian: bool) -> None:
        self.program = program
        self.is_russian = is_russian
        self.machine = Machine(program)
        self.visible = {program.functions[at].name: at for at in program.visible}

    @cached_property
    def tags(self) -> list[Taken]:
        return program_tags(self.program)

    def find(self, name: str) -> int:
        at = self.visible.get(name)
        if at is None or self.program.origins[self.program.functions[at].module].is_library:
            raise EvaluationError(say("entry-unknown-function", name))
        return at

    def admit_by_position(self, function: Function, given: list[Value]) -> list[Value]:
        """The arguments of the driver."""
        names = [parameter.binder.name for parameter in function.parameters]
        if len(given) > len(names):
            counts = str(len(names)), str(len(given))
            raise EvaluationError(say("entry-surplus-arguments", function.name, *counts))
        named = dict(zip(names, given, strict=False))
        return Admission(self, function.name, False).arguments(function, named)

    def admit_by_name(self, function: Function, record: Value) -> list[Value]:
        """The arguments of `--args`: a record that was read from plain JSON."""
        given = fields_of(record)
        names = [parameter.binder.name for parameter in function.parameters]
        if len(names) == 1 and names[0] not in given and self.takes_record(function):
            given = {names[0]: record}
        for name in given:
            if name not in names:
                raise EvaluationError(say("entry-unknown-argument", function.name, name))
        return Admission(self, function.name, True).arguments(function, given)

    def admit_value(self, data: Value, wanted: Type) -> Value:
        """The content of an open field, such as a message, which has no static type."""
        return Admission(self, "", False).admit(data, wanted, None)

    def takes_record(self, function: Function) -> bool:
        first = function.parameters[0].type
        definitions = self.program.definitions
        return isinstance(first, types.NamedType) and definitions[first.definition].is_record


@dataclass(slots=True)
class Admission:
    """In plain JSON, a string may stand for a number, and a record for a variant."""

    entry: Entry
    name: str
    is_plain: bool

    def arguments(self, function: Function, given: dict[str, Value]) -> list[Value]:
        admitted = []
        for parameter in function.parameters:
            wanted = substitute(parameter.type, [DATA] * len(function.type_parameters))
            path = parameter.binder.name, None
            if parameter.binder.name not in given:
                raise self.refusal("entry-missing-argument", path, wanted)
            try:
                admitted.append(self.admit(given[parameter.binder.name], wanted, path))
            except RecursionError:
                raise EvaluationError(say("host-stack")) from None
        return admitted

    def admit(self, data: Value, wanted: Type, path: Path) -> Value:
        if self.is_plain and is_bare_union(self.entry.program, wanted):
            data = bare_variant(data, print_json(plain_json(data), False))
            return replace(self, is_plain=False).admit(data, wanted, path)
        if self.is_plain:
            data = as_written_plainly(self.entry.program, data, wanted)
        match wanted, data:
            case types.NumberType(tested), float() if is_in_range(data, tested):
                return data
            case (types.StringType(), str() | Rope()) | (types.BooleanType(), bool()):
                return data
            case (types.NullType() | types.OptionalType(), None) | (types.DataType(), _):
                return data
            case types.OptionalType(element), _:
                return self.admit(data, element, path)
            case types.ListType(element), List():
                items = enumerate(items_of(data), 1)
                return list_of([self.admit(x, element, (f"[{at}]", path)) for at, x in items])
            case types.NamedType(definition, []), tuple() if self.is_built_as(data, definition):
                return data
            case types.NamedType() as named, tuple():
                return self.admit_declared(data, named, path)
            case types.FunctionType(), (Shape(str()), *_):
                return self.admit_function(data, wanted, path)
            case _:
                raise self.mismatch(data, wanted, path)

    def is_built_as(self, data: Value, definition: int) -> bool:
        """What the program built itself needs no second look."""
        return data[0] is self.entry.machine.runtime.shapes.get((definition, data[0].constructor))

    def admit_declared(self, data: Value, wanted: types.NamedType, path: Path) -> Value:
        definition, name = self.entry.program.definitions[wanted.definition], data[0].name
        for position, constructor in enumerate(definition.constructors):
            if name in ([None] if definition.is_record else [constructor.name, constructor.alias]):
                shape = self.entry.machine.runtime.shape(wanted.definition, position)
                return shape, *self.admit_fields(data, constructor.members, wanted, path)
        raise self.mismatch(data, wanted, path)

    def admit_fields(
        self, data: Value, members: list[Member], wanted: types.NamedType, path: Path
    ) -> list[Value]:
        declared = {name: member.name for member in members for name in (member.name, member.alias)}
        given = {}
        for name, field in fields_of(data).items():
            if name not in declared:
                raise self.refusal("entry-unknown-field", path, wanted, name)
            if declared[name] in given:
                raise self.refusal("entry-repeated-field", path, wanted, declared[name])
            given[declared[name]] = field
        fields = []
        for member in members:
            if member.name not in given and not isinstance(member.type, types.OptionalType):
                raise self.refusal("entry-missing-field", path, wanted, member.name)
            field_type, inner = substitute(member.type, wanted.arguments), (f".{member.name}", path)
            is_given = member.name in given
            fields.append(self.admit(given[member.name], field_type, inner) if is_given else None)
        return fields

    def admit_function(self, data: Value, wanted: Type, path: Path) -> Value:
        entry, given = self.entry, fields_of(data)
        callee = entry.visible.get(data[0].name)
        parameters = [] if callee is None else entry.program.functions[callee].parameters
        captured = [at for at, each in enumerate(parameters) if each.binder.name in given]
        tags = [tag for tag in entry.tags if tag.callee == callee and tag.captured == captured]
        if not tags or len(captured) != len(given):
            raise EvaluationError(say("entry-not-taken", data[0].name))
        fitting = outside_tags(entry.program, tags, without_ranges(wanted))
        if not fitting:
            raise self.mismatch(data, wanted, path)
        captures = []
        for at in captured:
            name = parameters[at].binder.name
            capture_type = substitute(parameters[at].type, fitting[0].type_arguments)
            captures.append(self.admit(given[name], capture_type, (f".{name}", path)))
        return entry.machine.runtime.function_shape(fitting[0].callee, tuple(captured)), *captures

    def mismatch(self, data: Value, wanted: Type, path: Path) -> EvaluationError:
        return self.refusal("entry-mismatch", path, wanted, found(data))

    def refusal(self, key: str, path: Path, wanted: Type, *more: Message) -> EvaluationError:
        shown = brief_type(self.entry.program.definitions, [], wanted, self.entry.is_russian)
        return EvaluationError(say(key, self.name, path_text(path), shown, *more))


def as_written_plainly(program: Program, data: Value, wanted: Type) -> Value:
    """What plain JSON means, where the type says that it is a number or a variant."""
    match wanted, data:
        case types.NumberType(), str() if data in NON_FINITE:
            return float(data)
        case types.NamedType(definition), _ if program.definitions[definition].is_record:
            return data
        case types.NamedType() | types.FunctionType(), tuple():
            members = {"fields": (Shape(None, ()),)} | fields_of(data)
            match members:
                case {"variant": str(name), "fields": (Shape(_, fields), *values), **rest}:
                    return data if rest else (Shape(name, fields), *values)
    return data


def path_text(path: Path) -> str:
    steps = []
    while path is not None:
        step, path = path
        steps.append(step)
    return "".join(reversed(steps))


def found(data: Value) -> Message:
    match data:
        case None:
            return say("found-null")
        case bool():
            return say("found-boolean")
        case float():
            return say("found-number", number_text(data))
        case str() | Rope():
            return say("found-string")
        case List():
            return say("found-list")
        case (Shape(str(name)), *_):
            return say("found-variant", name)
        case _:
            return say("found-record")
