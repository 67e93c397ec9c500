"""Read plain and tagged JSON into data, the outside form of a value (interfaces 2).

No type takes part here: the entry admits the data afterwards.
"""

import json
import re
from dataclasses import dataclass
from typing import Any, NoReturn

from flang.evaluate.forms import NUMERAL
from flang.evaluate.lists import list_of
from flang.evaluate.values import EvaluationError, Shape, Value
from flang.library.json import quote
from flang.messages import say

MAX_VALUE_DEPTH = 100_000
NON_FINITE = ("NaN", "Infinity", "-Infinity")
# Escapes are taken from the left, so that only a surrogate with no partner reaches the group.
ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.", re.IGNORECASE)


@dataclass(slots=True)
class Numeral:
    text: str


@dataclass(slots=True)
class Members:
    """An object, with its keys as written, repeats included."""

    pairs: list[tuple[str, Any]]


def parse_json(text: str) -> Any:
    """Raises `json.JSONDecodeError`."""

    def refuse(word: str) -> NoReturn:
        unquoted = re.sub(r'"(?:[^"\\]|\\.)*"', lambda string: " " * len(string[0]), text)
        raise json.JSONDecodeError("not a JSON value", text, unquoted.find(word))

    return json.loads(
        text,
        object_pairs_hook=Members,
        parse_int=Numeral,
        parse_float=Numeral,
        parse_constant=refuse,
    )


def has_lone_surrogate(json_text: str) -> bool:
    return any(ESCAPE.findall(json_text))


def compound(name: str | None, fields: dict[str, Value]) -> Value:
    return Shape(name, tuple(fields)), *fields.values()


def read_plain(node: Any) -> Value:
    match node:
        case Numeral(text):
            return float(text)
        case list():
            return list_of([read_plain(item) for item in node])
        case Members(pairs):
            fields = {}
            for key, member in pairs:
                if key in fields:
                    raise EvaluationError(say("args-repeated-key", quote(key)))
                fields[key] = read_plain(member)
            return compound(None, fields)
        case _:
            return node


def read_tagged(node: Any, depth: int = 0) -> Value:
    """`depth` counts the lists, records and variants around this value."""
    match node:
        case None | bool():
            return node
        case Members([("n", str(text))]):
            if text not in NON_FINITE and not NUMERAL.fullmatch(text):
                raise EvaluationError(say("driver-bad-number", quote(text)))
            return float(text)
        case Members([("s", str(text))]):
            return text
        case Members([("l", list(items))]):
            inside = deeper(depth)
            return list_of([read_tagged(item, inside) for item in items])
        case Members([("r", list(pairs))]):
            return compound(None, read_fields(pairs, deeper(depth)))
        case Members([("v", str(name))]):
            return compound(name, read_fields([], deeper(depth)))
        case Members(
            [("v", str(name)), ("f", list(pairs))] | [("f", list(pairs)), ("v", str(name))]
        ):
            return compound(name, read_fields(pairs, deeper(depth)))
        case _:
            raise EvaluationError(say("driver-bad-value"))


def deeper(depth: int) -> int:
    if depth == MAX_VALUE_DEPTH:
        raise EvaluationError(say("driver-too-deep"))
    return depth + 1


def read_fields(pairs: list[Any], depth: int) -> dict[str, Value]:
    fields: dict[str, Value] = {}
    for pair in pairs:
        match pair:
            case [str(name), _] if name in fields:
                raise EvaluationError(say("driver-repeated-field", quote(name)))
            case [str(name), node]:
                fields[name] = read_tagged(node, depth)
            case _:
                raise EvaluationError(say("driver-bad-value"))
    return fields
