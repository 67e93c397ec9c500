"""{{banner}}

Answer one request. It is judged in a fixed order: its syntax, `fn`, the limits, the values of
`args`, and only then the entry. `json.loads` would recur on the C stack.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import TypeAlias

from . import numbers
from .calls import MAX_WHOLE, FlangError, failure, guarded
from .data import Data, Made
from .entry import Program
from .numbers import quoted

MAX_VALUE_DEPTH = 100_000
MAX_JSON_DEPTH = 4 * MAX_VALUE_DEPTH  # A level of a value takes up to three of JSON.
TOKEN = re.compile(
    r'"(?:[^"\\\0-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"'
    r"|null|true|false|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|[^ \t\r]"
)
SURROGATE = re.compile(r"[\ud800-\udfff]")
WORDS = {"null": None, "true": True, "false": False}


@dataclass(slots=True)
class Numeral:
    text: str


@dataclass(slots=True)
class Members:
    pairs: list[tuple[str, Json]]


Json: TypeAlias = "bool | str | Numeral | list[Json] | Members | None"


class Reader:
    def __init__(self, line: str) -> None:
        self.tokens = map(re.Match.group, TOKEN.finditer(line))
        self.has_lone_surrogate = False

    def string(self, token: str) -> str:
        if len(token) < 2 or token[0] != '"':
            raise failure("driver-not-object")
        if "\\" not in token:
            return token[1:-1]
        text: str = json.loads(token)
        self.has_lone_surrogate |= bool(SURROGATE.search(text))
        return text

    def value(self, token: str, depth: int) -> Json:
        if token in WORDS:
            return WORDS[token]
        if token[-1:].isascii() and token[-1:].isdigit():
            return Numeral(token)
        if token not in ("[", "{"):
            return self.string(token)
        if depth == MAX_JSON_DEPTH:
            raise failure("driver-too-deep")
        tokens, closer = self.tokens, "]" if token == "[" else "}"
        names, values = [], []
        if (token := next(tokens, "")) != closer:
            while True:
                if closer == "}":
                    names.append(self.string(token))
                    token = next(tokens, "") if next(tokens, "") == ":" else ""
                values.append(self.value(token, depth + 1))
                if (token := next(tokens, "")) == closer:
                    break
                if token != ",":
                    raise failure("driver-not-object")
                token = next(tokens, "")
        return values if closer == "]" else Members(list(zip(names, values, strict=True)))

    def request(self) -> dict[str, Json]:
        request = self.value(next(self.tokens, ""), 0)
        if next(self.tokens, "") or not isinstance(request, Members):
            raise failure("driver-not-object")
        if self.has_lone_surrogate:
            raise failure("driver-surrogate")
        return dict(request.pairs)


def read_limit(request: dict[str, Json], key: str, usual: int) -> int:
    match request.get(key, str(usual)):
        case str(digits) | Numeral(digits) if re.fullmatch("[0-9]{1,16}", digits):
            if int(digits) <= MAX_WHOLE:
                return int(digits)
    raise failure("driver-bad-limit", key)


def read_fields(name: str | None, pairs: list[Json], depth: int) -> Made:
    fields: dict[str, Data] = {}
    for pair in pairs:
        if not (isinstance(pair, list) and len(pair) == 2 and isinstance(key := pair[0], str)):
            raise failure("driver-bad-value")
        if key in fields:
            raise failure("driver-repeated-field", quoted(key))
        fields[key] = read_tagged(pair[1], depth)
    return Made(name, list(fields), list(fields.values()))


def read_tagged(given: Json, depth: int) -> Data:
    """`depth` counts the lists, records and variants around this value."""
    if given is None or isinstance(given, bool):
        return given
    name: str | None = None
    parts: list[Json] = []
    pairs = given.pairs if isinstance(given, Members) else []
    match pairs:
        case [("s", str(text))]:
            return text
        case [("n", str(text))]:
            if numbers.NUMERAL.fullmatch(text) or text in ("NaN", "Infinity", "-Infinity"):
                return float(text)
            raise failure("driver-bad-number", quoted(text))
        case [("l" | "r", list(parts))] | [("v", str()), ("f", list(parts))]:
            name = None if len(pairs) == 1 else str(pairs[0][1])
        case [("f", list(parts)), ("v", str(name))]:
            pass
        case [("v", str(name))]:
            pass
        case _:
            raise failure("driver-bad-value")
    if depth == MAX_VALUE_DEPTH:
        raise failure("driver-too-deep")
    if pairs[0][0] == "l":
        return [read_tagged(part, depth + 1) for part in parts]
    return read_fields(name, parts, depth + 1)


def write_tagged(data: Data, pieces: list[str]) -> None:
    if isinstance(data, float):
        pieces.append(f'{{"n":"{"-0" if numbers.same(data, -0.0) else numbers.text(data)}"}}')
    elif isinstance(data, str):
        pieces.append(f'{{"s":{quoted(data)}}}')
    elif isinstance(data, list):
        pieces.append('{"l":[')
        for at, item in enumerate(data):
            pieces.append("," if at else "")
            write_tagged(item, pieces)
        pieces.append("]}")
    elif isinstance(data, Made):
        pieces.append('{"r":[' if data.name is None else f'{{"v":{quoted(data.name)},"f":[')
        for at, name in enumerate(data.names):
            pieces.append(f"{',' if at else ''}[{quoted(name)},")
            write_tagged(data.values[at], pieces)
            pieces.append("]")
        pieces.append("]}")
    else:
        pieces.append(json.dumps(data))


def reply(program: Program, line: str) -> str:
    request = Reader(line).request()
    name, given = request.get("fn"), request.get("args", [])
    if not isinstance(name, str):
        raise failure("driver-no-function")
    steps = read_limit(request, "steps", program.steps)
    depth = read_limit(request, "depth", program.depth)
    if not isinstance(given, list):
        raise failure("driver-bad-arguments")
    values = [read_tagged(each, 0) for each in given]
    for position, entry in enumerate(program.entries):
        if entry.name == name:
            pieces: list[str] = []
            write_tagged(program.enter(position, values, steps, depth), pieces)
            return f'{{"ok":true,"value":{"".join(pieces)}}}'
    raise failure("entry-unknown-function", name)


def refusal(error: FlangError) -> str:
    return f'{{"ok":false,"code":{quoted(error.code)},"message":{quoted(error.message)}}}'


def answer(program: Program, line: str) -> str:
    try:
        return guarded(program.messages, lambda: reply(program, line))
    except FlangError as error:
        return refusal(error)
