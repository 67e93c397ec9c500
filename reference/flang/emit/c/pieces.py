"""Let each C file declare only what it uses.

Printed text names the pieces that it needs in marks, which never reach a file. A piece is printed
when it is first needed, and a file holds its own definitions after the declarations they reach.
"""

from dataclasses import dataclass

MARK = "\x01"  # Literals and comments escape it.
NO_HOME = -1


@dataclass(slots=True)
class Piece:
    """With no home, the declaration is the whole piece, and each file that needs it has a copy.

    Otherwise the module `home` defines it, in the order of `rank`, below the `comment`.
    """

    home: int
    rank: str
    declaration: str
    comment: str
    definition: str


@dataclass(slots=True)
class Printed:
    """Pieces are numbered as they are first needed."""

    piece: Piece
    declaration_needs: list[int]
    definition_needs: list[int]


def need(kind: str, number: int) -> str:
    return f"{MARK}{kind} {number + 1}{MARK}"


def need_within(kind: str, number: int, inner: int) -> str:
    return f"{MARK}{kind} {number + 1} {inner + 1}{MARK}"


def local_piece(text: str) -> Piece:
    return Piece(NO_HOME, "", text, "", "")


def function_piece(home: int, rank: str, comment: str, heading: str, body: list[str]) -> Piece:
    return Piece(home, rank, f"{heading};", comment, function_text(heading, body))


def data_piece(home: int, type_name: str, symbol: str, fields: str) -> Piece:
    heading = f"const {type_name} {symbol}"
    return Piece(home, symbol, f"{heading};", "", f"{heading} = {{{fields}}};")


def function_text(heading: str, body: list[str]) -> str:
    return "\n".join([heading + " {", *body, "}"])


def read_marks(numbers: dict[str, int], keys: list[str], text: str) -> tuple[str, list[int]]:
    """Take the marks out of a text, and number the pieces that they name. `keys` lists those."""
    parts = text.split(MARK)
    needed = dict.fromkeys(parts[1::2])
    for key in needed:
        if key not in numbers:
            numbers[key] = len(keys)
            keys.append(key)
    return "".join(parts[::2]), [numbers[key] for key in needed]


def declare(printed: list[Printed], declared: dict[int, None], needs: list[int]) -> None:
    """Add these pieces to a file, each after those that its declaration needs."""
    for each in needs:
        if each not in declared:
            declare(printed, declared, printed[each].declaration_needs)
            declared[each] = None
