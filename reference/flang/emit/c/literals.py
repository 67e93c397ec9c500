"""Spell values and names in C, so that no text can escape from a literal or a comment."""

import re

from flang.library.numbers import exact_number_text
from flang.syntax.tree import Scalar

# Controls, line separators, the byte order mark and the twelve bidirectional controls.
HIDDEN = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]")
# Only `at compile time` makes these, and generated code does not include <math.h>.
NOT_FINITE = {"NaN": "(0.0 / 0.0)", "Infinity": "(1.0 / 0.0)", "-Infinity": "(-1.0 / 0.0)"}
SHORT_ESCAPES = {"\n": "\\n", "\t": "\\t"}


def c_string(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    if "??" in escaped:
        escaped = escaped.replace("?", "\\?")  # No trigraph may form.
    return '"' + HIDDEN.sub(lambda found: escape_hidden(found[0]), escaped) + '"'


def escape_hidden(character: str) -> str:
    """Always three octal digits, so that a digit may follow."""
    return SHORT_ESCAPES.get(character) or "".join(f"\\{byte:03o}" for byte in character.encode())


def comment_name(name: str) -> str:
    """A name in guillemets that is safe in a comment of C or of a Makefile."""
    visible = HIDDEN.sub(lambda found: escape_hidden(found[0]), name)
    return "«" + visible.replace("*/", "* /").replace("/*", "/ *") + "»"


def static_text(text: str) -> str:
    return f"FL_STATIC_TEXT({c_string(text)}, {len(text)})"


def c_immediate(value: Scalar, is_static: bool) -> str:
    match value:
        case str():
            if is_static:
                return static_text(value)
            literal = c_string(value)
            return f"FL_TEXT({literal})" if value.isascii() else f"FL_WIDE({literal}, {len(value)})"
        case float():
            digits = exact_number_text(value)
            if digits in NOT_FINITE:
                return NOT_FINITE[digits]
            return digits if "." in digits or "e" in digits else digits + ".0"
        case _:
            return "1" if value else "0"


def in_rows(items: list[str], per_row: int) -> str:
    """The items of an initialiser, on lines of their own if there are many."""
    if len(items) <= per_row:
        return ", ".join(items)
    rows = [", ".join(items[at : at + per_row]) for at in range(0, len(items), per_row)]
    return "\n    " + ",\n    ".join(rows)
