"""The union «Значение FTS» of the library, which in plain JSON is the bare value (fts.md 8)."""

from flang.check import types
from flang.check.typed import Program
from flang.evaluate.reading import compound, has_lone_surrogate, parse_json, read_plain
from flang.evaluate.ropes import Rope, text_of
from flang.evaluate.values import EvaluationError, Shape, Value

VARIANTS = ("FTS null", "FTS boolean", "FTS number", "FTS string", "FTS json")


def is_bare_union(program: Program, wanted: types.Type) -> bool:
    match wanted:
        case types.OptionalType(element):
            return is_bare_union(program, element)
        case types.NamedType(position):
            definition = program.definitions[position]
            is_named = definition.name == "Значение FTS"
            return is_named and program.origins[definition.module].is_library
        case _:
            return False


def is_bare_variant(shape: Shape) -> bool:
    """Told by its name, since what compiled code gives back has no declaration behind it."""
    return shape.name in VARIANTS and len(shape.fields) == (shape.name != "FTS null")


def bare_value(name: str, fields: list[Value]) -> Value:
    """A text that should be JSON, and is not, stays a string."""
    if name != "FTS json" or not isinstance(fields[0], str | Rope):
        return fields[0] if fields else None
    text = text_of(fields[0])
    try:
        return text if has_lone_surrogate(text) else read_plain(parse_json(text))
    except (ValueError, EvaluationError):
        return text


def bare_variant(data: Value, text: str) -> Value:
    """`text` is the datum as JSON."""
    match data:
        case None:
            return compound("FTS null", {})
        case bool():
            return compound("FTS boolean", {"value": data})
        case float():
            return compound("FTS number", {"value": data})
        case str():
            return compound("FTS string", {"value": data})
        case _:
            return compound("FTS json", {"value": text})
