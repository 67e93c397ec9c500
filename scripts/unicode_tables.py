"""Write the tables in `language/unicode/`, which both compilers search in place.

A table is sorted rows of three numbers, each seven digits and one blank wide. It needs a Python
whose `unicodedata` is the stated version: 3.11.
"""

import sys
import unicodedata
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

UNICODE_VERSION = "14.0.0"
ROWS_PER_LINE = 4
CODES = range(0x110000)
OTHER_START = {0x1885, 0x1886, 0x2118, 0x212E, 0x309B, 0x309C}
OTHER_CONTINUE = {0x24, 0x2D, 0xB7, 0x387, 0x19DA, 0x200C, 0x200D, *range(0x1369, 0x1372)}
VERTICAL_TILDE = 0x2E2F  # A letter that is reserved for syntax.

Row = tuple[int, int, int]


def word_class(code: int) -> int:
    """1 continues a word, 2 also starts one, and 3 is also a capital."""
    category = unicodedata.category(chr(code))
    if category == "Lu":
        return 3
    is_letter = category[0] == "L" and code != VERTICAL_TILDE
    if is_letter or category == "Nl" or code in OTHER_START or chr(code) in "_$":
        return 2
    return int(category in ("Mn", "Mc", "Nd", "Pc") or code in OTHER_CONTINUE)


def width_class(code: int) -> int:
    """1 takes no column and 2 takes two."""
    if unicodedata.category(chr(code)) in ("Mn", "Me", "Cf"):
        return 1
    is_assigned = unicodedata.category(chr(code)) != "Cn"
    return 2 if is_assigned and unicodedata.east_asian_width(chr(code)) in "WF" else 0


def lower_code(code: int) -> int:
    lower = ord(chr(code).lower()[0])
    return 0 if lower == code else lower


def ranges(value_of: Callable[[int], int]) -> list[Row]:
    """The first code, the last code and the value of each run whose value is not 0."""
    runs = [(list(run), value) for value, run in groupby(CODES, value_of) if value]
    return [(run[0], run[-1], value) for run, value in runs]


def decompositions() -> list[Row]:
    """A code and its one or two canonical parts."""
    rows = []
    for code in CODES:
        text = unicodedata.decomposition(chr(code))
        if text and not text.startswith("<"):
            parts = [int(part, 16) for part in text.split()] + [0]
            rows.append((code, parts[0], parts[1]))
    return rows


def compositions() -> list[Row]:
    """Two codes and what they compose to."""
    return sorted(
        (left, right, code)
        for code, left, right in decompositions()
        if right and unicodedata.normalize("NFC", chr(code)) == chr(code)
    )


def table_text(rows: list[Row]) -> str:
    cells = [" ".join(f"{number:07}" for number in row) for row in rows]
    lines = [cells[at : at + ROWS_PER_LINE] for at in range(0, len(cells), ROWS_PER_LINE)]
    return "".join(" ".join(line) + "\n" for line in lines)


def main() -> None:
    if unicodedata.unidata_version != UNICODE_VERSION:
        sys.exit(f"this Python has Unicode {unicodedata.unidata_version}, not {UNICODE_VERSION}")
    tables = {
        "words": ranges(word_class),
        "widths": ranges(width_class),
        "lower": ranges(lower_code),
        "combining": ranges(lambda code: unicodedata.combining(chr(code))),
        "decompositions": decompositions(),
        "compositions": compositions(),
    }
    for name, rows in tables.items():
        path = Path(__file__).parents[1] / f"language/unicode/{name}.txt"
        path.write_bytes(table_text(rows).encode())


if __name__ == "__main__":
    main()
