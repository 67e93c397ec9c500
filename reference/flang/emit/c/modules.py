"""Gather the pieces that a program needs into one C file per module, and its header."""

from dataclasses import dataclass

from flang.emit.c.descriptions import (
    description_piece,
    entry_piece,
    invoke_piece,
    program_piece,
    public_piece,
)
from flang.emit.c.pieces import NO_HOME, Piece, Printed, declare, need, needs_of, read_marks
from flang.emit.c.printer import Printer
from flang.emit.c.statements import routine_piece
from flang.emit.c.terms import constant_piece
from flang.emit.c.types import (
    bare_cell_piece,
    case_positions,
    cases_piece,
    cell_piece,
    copy_piece,
    drop_piece,
    dup_piece,
    equal_piece,
    free_piece,
    items_piece,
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


def header_needs(printer: Printer) -> list[str]:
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
    return needs_of("".join([*types, need("program", 0), *marks]))


def shape_marks(printer: Printer, shape: int) -> str:
    is_cell = storage_of(printer, shape) is Storage.CELL
    return c_type(printer, shape) + "".join(
        case_constant(printer, shape, case) + (cell_struct(printer, shape, case) if is_cell else "")
        for case in case_positions(printer, shape)
    )


def print_pieces(printer: Printer, roots: list[str]) -> dict[str, Printed]:
    printed: dict[str, Printed] = {}
    queue = list(roots)
    for key in queue:
        if key not in printed:
            each = printed[key] = read_marks(print_piece(printer, key))
            queue += each.declaration_needs + each.definition_needs
    return printed


def print_sources(printer: Printer) -> Sources:
    roots = header_needs(printer)
    printed = print_pieces(printer, roots)
    defined: list[list[str]] = [[] for _ in printer.origins]
    for key in sorted(printed, key=lambda key: printed[key].piece.rank):
        if printed[key].piece.home != NO_HOME:
            defined[printed[key].piece.home].append(key)
    declared = [file_declarations(printed, keys) for keys in defined]
    exported = set(roots)
    for module, keys in enumerate(declared):
        exported.update(key for key in keys if printed[key].piece.home != module)
    modules = [
        module_text(printed, exported, *each) for each in zip(declared, defined, strict=True)
    ]
    header: dict[str, None] = {}
    declare(printed, header, roots)
    return Sources(modules, "".join(header_entry(printed[key].piece) for key in header))


def file_declarations(printed: dict[str, Printed], defined: list[str]) -> list[str]:
    declared: dict[str, None] = {}
    for key in defined:
        declare(printed, declared, [*printed[key].definition_needs, key])
    return list(declared)


def declaration_line(piece: Piece, is_exported: bool) -> str:
    linkage = "" if piece.home == NO_HOME else "extern " if is_exported else "static "
    return f"{linkage}{piece.declaration}\n"


def header_entry(piece: Piece) -> str:
    return ("\n" + piece.comment if piece.comment else "") + declaration_line(piece, True)


def module_text(
    printed: dict[str, Printed], exported: set[str], declared: list[str], defined: list[str]
) -> str:
    parts = [declaration_line(printed[key].piece, key in exported) for key in declared]
    for key in defined:
        piece = printed[key].piece
        parts.append(f"\n{piece.comment}{'' if key in exported else 'static '}{piece.definition}\n")
    return "".join(parts)
