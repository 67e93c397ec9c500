"""{{banner}}

Calls from Python. Arguments become data, so the entry checks them, and results are built anew.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from enum import Enum
from math import inf
from typing import Any

from .calls import MAX_WHOLE, failure, guarded, render
from .data import Data, Made
from .entry import Program


@dataclass(slots=True)
class Variant:
    """A variant where the type is `data`, and so has no class."""

    name: str
    fields: Mapping[str, Any]


def checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise failure("host-not-value")
    try:
        return text.encode().decode()
    except UnicodeEncodeError:
        raise failure("host-not-text") from None


class Host:
    """`forms` gives, by shape, the class of each case, or the members of an enumeration."""

    def __init__(self, program: Program, forms: dict[int, list[Any]]) -> None:
        self.program = program
        self.forms = forms
        self.cases = {
            form: (shape, tag)
            for shape in forms.keys() & program.types.keys()
            for tag, form in enumerate(forms[shape])
        }

    def set_limits(self, *, steps: int | None = None, depth: int | None = None) -> None:
        """Set the limits of later calls; 0 lifts one."""

        def checked(name: str, limit: int | None, usual: int) -> int:
            if limit is None or (type(limit) is int and 0 <= limit <= MAX_WHOLE):
                return usual if limit is None else limit
            raise ValueError(guarded(program.messages, lambda: render("host-bad-limit", name)))

        program = self.program
        limits = checked("steps", steps, program.steps), checked("depth", depth, program.depth)
        program.steps, program.depth = limits

    def call(self, position: int, *given: object) -> Any:
        program = self.program

        def work() -> object:
            values = [self.inward(each) for each in given]
            return self.outward(program.enter(position, values, program.steps, program.depth))

        return guarded(program.messages, work)

    def inward(self, value: Any) -> Data:
        if case := self.cases.get(value if isinstance(value, Enum) else type(value)):
            names = [] if isinstance(value, Enum) else [each.name for each in fields(value)]
            return self.program.made(*case, [self.inward(getattr(value, name)) for name in names])
        match value:
            case None | bool():
                return value
            case int() | float():
                try:
                    return float(value)
                except OverflowError:
                    return inf if value > 0 else -inf
            case str() | bytes() | bytearray():
                return checked_text(value)
            case Sequence():
                return [self.inward(item) for item in value]
            case Mapping():
                return self.labelled(None, value)
            case Variant(name, Mapping() as members):
                return self.labelled(checked_text(name), members)
        raise failure("host-not-value")

    def labelled(self, name: str | None, members: Mapping[str, Any]) -> Made:
        names = [checked_text(key) for key in members]
        return Made(name, names, [self.inward(each) for each in members.values()])

    def outward(self, data: Data) -> object:
        if isinstance(data, list):
            return [self.outward(item) for item in data]
        if not isinstance(data, Made):
            return data
        values = [self.outward(each) for each in data.values]
        if data.shape in self.forms:
            form = self.forms[data.shape][data.tag]
            return form if isinstance(form, Enum) else form(*values)
        members = dict(zip(data.names, values, strict=True))
        return members if data.name is None else Variant(data.name, members)
