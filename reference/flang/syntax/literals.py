"""The values of strings, quoted names and text blocks."""

import re
from dataclasses import dataclass

ESCAPE = re.compile(
    r"\\(?:u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))",
    re.DOTALL,
)
CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
SURROGATES = range(0xD800, 0xE000)


@dataclass(slots=True)
class BadEscape:
    """`offset` characters stand before the backslash."""

    offset: int
    key: str


def decode_escapes(text: str) -> str | BadEscape:
    parts, done = [], 0
    for found in ESCAPE.finditer(text):
        high, low, unit, letter = found.groups()
        if letter == "u":
            return BadEscape(found.start(), "lex-escape")
        if unit and int(unit, 16) in SURROGATES:
            return BadEscape(found.start(), "lex-surrogate")
        if high:
            letter = chr(0x10000 + (int(high, 16) - 0xD800) * 1024 + int(low, 16) - 0xDC00)
        elif unit:
            letter = chr(int(unit, 16))
        else:
            letter = CONTROLS.get(letter, letter)
        parts += [text[done : found.start()], letter]
        done = found.end()
    return "".join(parts) + text[done:]


def leading_blanks(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def cut_margin(text: str) -> str:
    """The lines of a text block, given from just after its opening quotes."""
    lines = text.split("\n")[1:]
    measured = [line for line in lines if leading_blanks(line) < len(line)] + [lines[-1]]
    margin = min(map(leading_blanks, measured))
    return "\n".join(line[margin:] if leading_blanks(line) < len(line) else "" for line in lines)
