"""Print JSON as the library module «Json» does. Numbers are written as by `to text`."""

from collections.abc import Mapping, Sequence
from json.encoder import encode_basestring
from math import isfinite

from flang.library.numbers import exact_number_text

Json = bool | int | float | str | Sequence["Json"] | Mapping[str, "Json"] | None


def quote(text: str) -> str:
    return encode_basestring(text)


def print_json(value: Json, pretty: bool) -> str:
    parts: list[str] = []
    add_json(parts, value, "\n" if pretty else "")
    return "".join(parts)


def add_json(parts: list[str], value: Json, margin: str) -> None:
    """`margin` starts each line of this value, and is empty when it takes one line."""
    inner = margin + "  " if margin else ""
    match value:
        case str():
            parts.append(quote(value))
        case bool():
            parts.append("true" if value else "false")
        case int() | float():
            text = exact_number_text(float(value))
            parts.append(text if isfinite(value) else quote(text))
        case None:
            parts.append("null")
        case Mapping():
            parts.append("{")
            for count, (name, member) in enumerate(value.items()):
                parts.append(f"{',' if count else ''}{inner}{quote(name)}{': ' if margin else ':'}")
                add_json(parts, member, inner)
            parts.append(margin + "}" if value else "}")
        case _:
            parts.append("[")
            for count, item in enumerate(value):
                parts.append("," + inner if count else inner)
                add_json(parts, item, inner)
            parts.append(margin + "]" if value else "]")
