"""{{banner}}

The entry: check data against the described types, depth first, and call.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import inf

from . import numbers
from .calls import FlangError, Message, call, failure, render
from .data import Data, Made

SCALARS: dict[str, Callable[[Data], bool]] = {
    "data": lambda data: True,
    "null": lambda data: data is None,
    "boolean": lambda data: isinstance(data, bool),
    "string": lambda data: isinstance(data, str),
    "number": lambda data: isinstance(data, float),
    "nat": lambda data: isinstance(data, float) and numbers.is_nat(data),
    "integer": lambda data: isinstance(data, float) and numbers.is_integer(data),
    "weight": lambda data: isinstance(data, float) and data >= 0.0,
}


@dataclass(slots=True)
class Case:
    """A case of a type, or an entry. Its places have `names`, `aliases` and `shapes`."""

    name: str
    alias: str = ""
    is_admitted: bool = True
    names: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    shapes: list[int] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Type:
    sort: str
    name: str
    element: int
    cases: list[Case]


@dataclass(slots=True)
class Way:
    """To a part of an argument, last `step` first. The outermost step is the entry's name."""

    outer: Way | None
    step: str | int

    def refusal(self, key: str, wanted: Type, more: str = "") -> FlangError:
        way, steps = self, []
        while way.outer:
            steps.append(f"[{way.step}]" if isinstance(way.step, int) else f".{way.step}")
            way = way.outer
        return failure(key, way.step, "".join(reversed(steps))[1:], wanted.name, more)


def found(data: Data) -> str:
    match data:
        case Made(name):
            return render("found-record" if name is None else "found-variant", name)
        case float():
            return render("found-number", numbers.text(data))
        case None:
            return render("found-null")
    return render({bool: "found-boolean", str: "found-string", list: "found-list"}[type(data)])


class Program:
    def __init__(self, rows: Iterable[object], dispatch: Callable[[float, Made], Data]) -> None:
        self.dispatch = dispatch
        self.messages: dict[str, Message] = {}
        self.taken: list[tuple[str, set[str]]] = []
        self.types: dict[int, Type] = {}
        self.entries: list[Case] = []
        cases = self.entries
        for row in rows:
            match [cell.replace("%09", "\t").replace("%25", "%") for cell in str(row).split("\t")]:
                case ["limits", steps, depth]:
                    self.steps, self.depth = int(steps), int(depth)
                case ["message", key, code, wording]:
                    self.messages[key] = Message(code, wording)
                case ["taken", name, *captures]:
                    self.taken.append((name, set(captures)))
                case ["type", shape, sort, name, element]:
                    cases = []
                    self.types[int(shape)] = Type(sort, name, int(element), cases)
                case ["case", name, alias, admitted]:
                    cases.append(Case(name, alias, admitted == "1"))
                case ["entry", name]:
                    cases = self.entries
                    cases.append(Case(name))
                case ["place", name, alias, shape]:
                    cases[-1].names.append(name)
                    cases[-1].aliases.append(alias)
                    cases[-1].shapes.append(int(shape))

    def made(self, shape: float, tag: float, values: list[Data]) -> Made:
        described = self.types[int(shape)]
        case = described.cases[int(tag)]
        name = None if described.sort == "record" else case.name
        return Made(name, case.names, values, int(tag), int(shape))

    def find_case(self, wanted: Type, data: Made) -> int | None:
        if (data.name is None) != (wanted.sort == "record"):
            return None
        if wanted.sort == "record":
            return 0
        if wanted.sort == "sum":
            fitting = [data.name in (case.name, case.alias) for case in wanted.cases]
        else:
            taken = (data.name, set(data.names))
            if taken not in self.taken:
                raise failure("entry-not-taken", data.name)
            fitting = [
                case.is_admitted and (case.name, set(case.names)) == taken for case in wanted.cases
            ]
        return fitting.index(True) if True in fitting else None

    def admit_fields(self, way: Way, wanted: Type, tag: int, data: Made) -> Made:
        case = wanted.cases[tag]
        given: dict[str, Data] = {}
        for name, value in zip(data.names, data.values, strict=True):
            if name not in case.names:
                if name not in case.aliases:
                    raise way.refusal("entry-unknown-field", wanted, name)
                name = case.names[case.aliases.index(name)]
            if name in given:
                raise way.refusal("entry-repeated-field", wanted, name)
            given[name] = value
        values = []
        for name, shape in zip(case.names, case.shapes, strict=True):
            if name not in given and self.types[shape].sort != "optional":
                raise way.refusal("entry-missing-field", wanted, name)
            values.append(self.admit(Way(way, name), shape, given.get(name)))
        return Made(data.name, case.names, values, tag)

    def admit(self, way: Way, shape: int, data: Data) -> Data:
        """The data again, with the fields of each record and variant complete and in order."""
        wanted = self.types[shape]
        if wanted.sort == "optional":
            return None if data is None else self.admit(way, wanted.element, data)
        if wanted.sort == "list":
            if isinstance(data, list):
                items = enumerate(data, 1)
                return [self.admit(Way(way, at), wanted.element, item) for at, item in items]
        elif wanted.sort in SCALARS:
            if SCALARS[wanted.sort](data):
                return data
        elif isinstance(data, Made) and (tag := self.find_case(wanted, data)) is not None:
            return self.admit_fields(way, wanted, tag, data)
        raise way.refusal("entry-mismatch", wanted, found(data))

    def enter(self, position: int, given: list[Data], steps: int, depth: int) -> Data:
        entry = self.entries[position]
        if len(given) > len(entry.names):
            raise failure("entry-surplus-arguments", entry.name, len(entry.names), len(given))
        values: list[Data] = []
        for name, shape in zip(entry.names, entry.shapes, strict=True):
            way = Way(Way(None, entry.name), name)
            if len(values) == len(given):
                raise way.refusal("entry-missing-argument", self.types[shape])
            values.append(self.admit(way, shape, given[len(values)]))
        call.steps, call.in_clause = 0.0, False
        call.max_steps, call.max_depth = float(steps or inf), float(depth or inf)
        return self.dispatch(float(position), Made(None, entry.names, values))
