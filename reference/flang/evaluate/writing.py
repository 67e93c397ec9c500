"""The three written forms of a value: plain JSON, tagged JSON and display (interfaces 2)."""

from flang.evaluate.lists import List, items_of
from flang.evaluate.ropes import Rope, text_of
from flang.evaluate.union import bare_value, is_bare_variant
from flang.evaluate.values import Value, fields_of
from flang.library.json import Json, quote
from flang.library.numbers import exact_number_text


def plain_json(value: Value) -> Json:
    match value:
        case None | bool() | float():
            return value
        case str() | Rope():
            return text_of(value)
        case List():
            return [plain_json(item) for item in items_of(value)]
        case (shape, *parts) if is_bare_variant(shape):
            return plain_json(bare_value(shape.name, parts))
        case _:
            fields: Json = {name: plain_json(field) for name, field in fields_of(value).items()}
            return fields if value[0].name is None else {"variant": value[0].name, "fields": fields}


def tagged_json(value: Value) -> Json:
    match value:
        case None | bool():
            return value
        case float():
            return {"n": exact_number_text(value)}
        case str() | Rope():
            return {"s": text_of(value)}
        case List():
            return {"l": [tagged_json(item) for item in items_of(value)]}
        case _:
            fields: Json = [[name, tagged_json(field)] for name, field in fields_of(value).items()]
            return {"r": fields} if value[0].name is None else {"v": value[0].name, "f": fields}


def display(value: Value) -> str:
    pieces: list[str] = []
    add_display(pieces, value)
    return "".join(pieces)


def add_display(pieces: list[str], value: Value) -> None:
    match value:
        case None:
            pieces.append("ничто")
        case bool():
            pieces.append("да" if value else "нет")
        case float():
            pieces.append(exact_number_text(value))
        case str() | Rope():
            pieces.append(quote(text_of(value)))
        case List(length=0):
            pieces.append("пустой список")
        case List():
            add_parts(pieces, "[", [("", item) for item in items_of(value)], "]")
        case _:
            name = value[0].name
            parts = [(f"{label}: ", field) for label, field in fields_of(value).items()]
            if name is None:
                add_parts(pieces, "{", parts, "}")
            elif parts:
                add_parts(pieces, f"{name}(", parts, ")")
            else:
                pieces.append(name)


def add_parts(pieces: list[str], start: str, parts: list[tuple[str, Value]], end: str) -> None:
    pieces.append(start)
    for at, (label, part) in enumerate(parts):
        pieces.append(f", {label}" if at else label)
        add_display(pieces, part)
    pieces.append(end)
