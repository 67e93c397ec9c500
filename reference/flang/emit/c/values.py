"""Spell the basic operations on a value of any shape: naming its type, reading, counting."""

from flang.emit.c.pieces import need, need_within
from flang.emit.c.printer import Printer
from flang.lower.layout import Storage
from flang.lower.shapes import INT64_SHAPE, Sort

BUILT_IN_NAMES = {
    Sort.NUMBER: "number",
    Sort.STRING: "text",
    Sort.BOOLEAN: "bool",
    Sort.NULL: "null",
    Sort.DATA: "data",
    Sort.LIST: "list",
}


def storage_of(printer: Printer, shape: int) -> Storage:
    return printer.layouts[shape].storage


def is_counted(printer: Printer, shape: int) -> bool:
    return printer.layouts[shape].tests > 0


def runtime_name(printer: Printer, shape: int) -> str:
    return "fl_" + BUILT_IN_NAMES[printer.shapes[shape].sort]


def own_symbol(printer: Printer, kind: str, shape: int) -> str:
    return f"{printer.shape_names[shape].symbol}__{kind}"


def derived(printer: Printer, kind: str, shape: int) -> str:
    """The symbol of a piece that belongs to a shape."""
    return need(kind, shape) + own_symbol(printer, kind, shape)


def c_type(printer: Printer, shape: int) -> str:
    if storage_of(printer, shape) is not Storage.BUILT_IN:
        return need("typedef", shape) + printer.shape_names[shape].symbol
    if shape == INT64_SHAPE:
        return "int64_t"
    return "double" if printer.shapes[shape].sort is Sort.NUMBER else runtime_name(printer, shape)


def place_shape(printer: Printer, shape: int, case: int, position: int) -> int:
    return printer.shapes[printer.shapes[shape].cases[case].places[position].shape].plain


def place_shapes(printer: Printer, shape: int, case: int) -> list[int]:
    return [printer.shapes[each.shape].plain for each in printer.shapes[shape].cases[case].places]


def has_tag(printer: Printer, shape: int) -> bool:
    return len(printer.shapes[shape].cases) > 1


def case_constant(printer: Printer, shape: int, case: int) -> str:
    if not has_tag(printer, shape):
        return "0"
    return need("cases", shape) + printer.shape_names[shape].cases[case].constant


def cell_struct(printer: Printer, shape: int, case: int) -> str:
    if not printer.shapes[shape].cases[case].places:
        return "fl_cell"
    constant = printer.shape_names[shape].cases[case].constant
    return f"{need_within('cell', shape, case)}struct {constant}"


def tag_of(printer: Printer, shape: int, value: str) -> str:
    match storage_of(printer, shape):
        case Storage.CELL:
            return f"{value}->tag"
        case Storage.STRUCT:
            return f"{value}.tag"
        case _:
            return value


def case_test(printer: Printer, shape: int, case: int, value: str) -> str:
    return f"{tag_of(printer, shape, value)} == {case_constant(printer, shape, case)}"


def field_path(printer: Printer, shape: int, case: int, position: int) -> str:
    names = printer.shape_names[shape].cases[case]
    if storage_of(printer, shape) is Storage.STRUCT and has_tag(printer, shape):
        return f"as.{names.member}.{names.fields[position]}"
    return names.fields[position]


def field_of(printer: Printer, shape: int, case: int, position: int, value: str) -> str:
    path = field_path(printer, shape, case, position)
    if storage_of(printer, shape) is Storage.CELL:
        return f"(({cell_struct(printer, shape, case)} *){value})->{path}"
    return f"{value}.{path}"


def dup_function(printer: Printer, shape: int) -> str:
    match storage_of(printer, shape):
        case Storage.BUILT_IN:
            return runtime_name(printer, shape) + "_dup"
        case Storage.CELL:
            return "fl_cell_dup"
        case _:
            return derived(printer, "dup", shape)


def drop_function(printer: Printer, shape: int) -> str:
    if storage_of(printer, shape) is Storage.BUILT_IN:
        return runtime_name(printer, shape) + "_drop"
    return derived(printer, "drop", shape)


def shared_value(printer: Printer, shape: int, value: str) -> str:
    """A struct's function gives nothing back, which would be one more copy."""
    call = f"{dup_function(printer, shape)}({value})"
    return f"({call}, {value})" if storage_of(printer, shape) is Storage.STRUCT else call


def dup_statement(printer: Printer, shape: int, value: str) -> str:
    return f"{dup_function(printer, shape)}({value});"


def drop_statement(printer: Printer, shape: int, value: str) -> str:
    if storage_of(printer, shape) is Storage.CELL:
        return f"fl_cell_drop(cx, {value}, {derived(printer, 'free', shape)});"
    return f"{drop_function(printer, shape)}(cx, {value});"


def count_fields(
    printer: Printer, shape: int, case: int, value: str, positions: list[int], is_drop: bool
) -> list[str]:
    """Drop or duplicate those of the fields at `positions` that are counted."""
    statement = drop_statement if is_drop else dup_statement
    return [
        statement(printer, inner, field_of(printer, shape, case, position, value))
        for position in positions
        if is_counted(printer, inner := place_shape(printer, shape, case, position))
    ]


def blank_fields(printer: Printer, shape: int, value: str, positions: list[int]) -> list[str]:
    """Make these fields of a record hold nothing that is counted."""
    statements = []
    for position in positions:
        inner = place_shape(printer, shape, 0, position)
        if is_counted(printer, inner):
            statements += blank_value(printer, inner, field_of(printer, shape, 0, position, value))
    return statements


def blank_value(printer: Printer, shape: int, value: str) -> list[str]:
    if storage_of(printer, shape) is Storage.STRUCT:
        if has_tag(printer, shape):
            return [f"{value}.tag = FL_NO_CASE;"]
        positions = list(range(len(printer.shapes[shape].cases[0].places)))
        return blank_fields(printer, shape, value, positions)
    match printer.shapes[shape].sort:
        case Sort.STRING:
            return [f"{value}.owner = NULL;"]
        case Sort.LIST:
            return [f"{value}.buffer = FL_BLANK;"]
        case _:
            return [f"{value} = FL_BLANK;"]


def free_statement(printer: Printer, shape: int, case: int, value: str) -> str:
    return f"fl_cell_free(cx, {value}, sizeof({cell_struct(printer, shape, case)}));"


def items_of(printer: Printer, shape: int) -> str:
    """The address of the `fl_items` for values of this shape."""
    if storage_of(printer, shape) is Storage.BARE_TAG:
        return "&fl_tag_items"
    match printer.shapes[shape].sort:
        case Sort.NUMBER | Sort.STRING | Sort.BOOLEAN | Sort.DATA:
            return f"&{runtime_name(printer, shape)}_items"
        case Sort.NULL:
            return "&fl_bool_items"
        case _:
            return "&" + derived(printer, "items", shape)


def equal_test(printer: Printer, shape: int, left: str, right: str) -> str:
    match printer.shapes[shape].sort:
        case Sort.NUMBER | Sort.STRING:
            return f"{runtime_name(printer, shape)}_equal({left}, {right})"
        case Sort.BOOLEAN | Sort.NULL:
            return f"fl_same({left}, {right})"
        case Sort.DATA:
            return f"fl_data_equal(cx, {left}, {right})"
        case Sort.RECORD | Sort.SUM if storage_of(printer, shape) is Storage.BARE_TAG:
            return f"fl_same({left}, {right})"
        case _:
            return f"{derived(printer, 'equal', shape)}(cx, {left}, {right})"


def case_initialiser(printer: Printer, shape: int, case: int, fields: list[str], count: int) -> str:
    """In braces, the struct of a value. `count` is for the head of a cell."""
    constant, listed = case_constant(printer, shape, case), ", ".join(fields)
    if storage_of(printer, shape) is Storage.CELL:
        return f"{{{{{count}, {constant}}}, {listed}}}"
    if not has_tag(printer, shape):
        return f"{{{listed}}}"
    if not fields:
        return f"{{.tag = {constant}}}"
    return (
        f"{{.tag = {constant}, .as.{printer.shape_names[shape].cases[case].member} = {{{listed}}}}}"
    )
