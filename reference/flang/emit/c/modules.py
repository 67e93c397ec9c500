"""Gather the pieces that a program needs into one C file per module, and its header."""

from dataclasses import dataclass

from flang.emit.c.descriptions import (
    description_piece,
    entry_piece,
    invoke_piece,
    program_piece,
    public_piece,
)
from flang.emit.c.pieces import NO_HOME, Piece, Printed, declare, need, read_marks
from flang.emit.c.printer import Printer
from flang.emit.c.routines import routine_piece
from flang.emit.c.terms import constant_piece
from flang.emit.c.types import (
    bare_cell_piece,
    blank_piece,
    case_positions,
    cases_piece,
    cell_piece,
    copy_piece,
    drop_piece,
    dup_piece,
    equal_piece,
    free_piece,
    items_piece,
    replace_piece,
    runs_piece,
    typedef_piece,
)
from flang.emit.c.values import c_type, case_constant, cell_struct, storage_of
from flang.lower.layout import Storage
from flang.lower.shapes import inner_shapes


@dataclass(slots=True)
class Sources:
    """By module, the text below the first comment; empty for one that defines nothing."""

    modules: list[str]
    header: str


def print_piece(printer: Printer, key: str) -> Piece:
    kind, *numbers = key.split(" ")
    number, inner = int(numbers[0]) - 1, int(numbers[-1]) - 1
    match kind:
        case "routine":
            return routine_piece(printer, number)
        case "constant":
            return constant_piece(printer, number, inner)
        case "typedef":
            return typedef_piece(printer, number)
        case "cases":
            return cases_piece(printer, number)
        case "cell":
            return cell_piece(printer, number, inner)
        case "bare":
            return bare_cell_piece(printer, number, inner)
        case "dup":
            return dup_piece(printer, number)
        case "drop":
            return drop_piece(printer, number)
        case "free":
            return free_piece(printer, number)
        case "copy":
            return copy_piece(printer, number)
        case "replace":
            return replace_piece(printer, number)
        case "blank":
            return blank_piece(printer, number)
        case "runs":
            return runs_piece(printer, number)
        case "items":
            return items_piece(printer, number)
        case "equal":
            return equal_piece(printer, number)
        case "type" | "opaque" | "continuation":
            return description_piece(printer, kind, number)
        case "invoke":
            return invoke_piece(printer, number)
        case "entry":
            return entry_piece(printer, kind, printer.outside.entries[number])
        case "start" | "step":
            return entry_piece(printer, kind, printer.outside.plan[number])
        case "public":
            return public_piece(printer, number)
        case _:
            return program_piece(printer)


def header_needs(printer: Printer) -> str:
    """The program, its public functions, and every type that their values can hold."""
    marks, queue = [], []
    for position, entry in enumerate(printer.outside.entries):
        if entry.is_public:
            marks.append(need("public", position))
            queue += [*(place.shape for place in entry.places), entry.outcome]
    types, seen = [], set()
    for declared in queue:
        shape = printer.shapes[declared].plain
        if shape not in seen:
            seen.add(shape)
            types.append(shape_marks(printer, shape))
            queue += inner_shapes(printer.shapes[shape])
    return "".join([*types, need("program", 0), *marks])


def shape_marks(printer: Printer, shape: int) -> str:
    is_cell = storage_of(printer, shape) is Storage.CELL
    return c_type(printer, shape) + "".join(
        case_constant(printer, shape, case) + (cell_struct(printer, shape, case) if is_cell else "")
        for case in case_positions(printer, shape)
    )


def print_pieces(printer: Printer, numbers: dict[str, int], keys: list[str]) -> list[Printed]:
    """Print each numbered piece in turn, which may number more."""
    printed = []
    for key in keys:
        piece = print_piece(printer, key)
        piece.declaration, declaration_needs = read_marks(numbers, keys, piece.declaration)
        piece.definition, definition_needs = read_marks(numbers, keys, piece.definition)
        printed.append(Printed(piece, declaration_needs, definition_needs))
    return printed


def print_sources(printer: Printer) -> Sources:
    numbers: dict[str, int] = {}
    keys: list[str] = []
    _, roots = read_marks(numbers, keys, header_needs(printer))
    printed = print_pieces(printer, numbers, keys)
    pieces = [each.piece for each in printed]
    homed = [each for each, piece in enumerate(pieces) if piece.home != NO_HOME]
    defined: list[list[int]] = [[] for _ in printer.origins]
    wanted: list[list[int]] = [[] for _ in printer.origins]
    for each in sorted(homed, key=lambda each: pieces[each].rank):
        defined[pieces[each].home].append(each)
        wanted[pieces[each].home] += [*printed[each].definition_needs, each]
    *declared, header = file_declarations(printed, [*wanted, roots])
    exported = set(header)
    for file, own in enumerate(declared):
        exported.update(each for each in own if pieces[each].home != file)
    modules = [module_text(pieces, exported, *each) for each in zip(declared, defined, strict=True)]
    return Sources(modules, "".join(header_entry(pieces[each]) for each in header))


def file_declarations(printed: list[Printed], wanted: list[list[int]]) -> list[list[int]]:
    """For each file, the pieces that it wants and all that their declarations need."""
    files: list[dict[int, None]] = [{} for _ in wanted]
    for declared, needs in zip(files, wanted, strict=True):
        declare(printed, declared, needs)
    return [list(declared) for declared in files]


def linkage(piece: Piece, is_exported: bool) -> str:
    return "" if piece.home == NO_HOME else "extern " if is_exported else "static "


def header_entry(piece: Piece) -> str:
    comment = "\n" + piece.comment if piece.comment else ""
    return f"{comment}{linkage(piece, True)}{piece.declaration}\n"


def module_text(
    pieces: list[Piece], exported: set[int], declared: list[int], defined: list[int]
) -> str:
    parts = [
        f"{linkage(pieces[each], each in exported)}{pieces[each].declaration}\n"
        for each in declared
    ]
    for each in defined:
        piece = pieces[each]
        parts += [
            f"\n{piece.comment}{'' if each in exported else 'static '}",
            piece.definition,
            "\n",
        ]
    return "".join(parts)
