"""Print the pieces that belong to a shape: its declaration, counting and equality."""

from flang.check.typed import NO_MODULE
from flang.emit.c.literals import in_rows
from flang.emit.c.pieces import Piece, data_piece, function_piece, local_piece
from flang.emit.c.printer import Printer, entry_module
from flang.emit.c.values import (
    blank_value,
    c_type,
    case_constant,
    case_test,
    cell_struct,
    count_fields,
    derived,
    drop_function,
    drop_statement,
    dup_function,
    equal_test,
    field_of,
    free_statement,
    has_tag,
    is_counted,
    own_symbol,
    place_shapes,
    storage_of,
    tag_of,
)
from flang.lower.layout import Storage
from flang.lower.shapes import Sort

MAX_INLINE_TESTS = 2


def shape_home(printer: Printer, shape: int) -> int:
    module = printer.shapes[shape].module
    return entry_module(printer) if module == NO_MODULE else module


def case_positions(printer: Printer, shape: int) -> list[int]:
    return list(range(len(printer.shapes[shape].cases)))


def declared_fields(printer: Printer, shape: int, case: int) -> str:
    names = printer.shape_names[shape].cases[case].fields
    shapes = place_shapes(printer, shape, case)
    return "".join(f"{c_type(printer, s)} {name}; " for s, name in zip(shapes, names, strict=True))


def typedef_piece(printer: Printer, shape: int) -> Piece:
    names = printer.shape_names[shape]
    if storage_of(printer, shape) is Storage.CELL:
        return local_piece(f"typedef fl_cell *{names.symbol};")
    if storage_of(printer, shape) is Storage.BARE_TAG:
        return local_piece(f"typedef fl_tag {names.symbol};")
    if not has_tag(printer, shape):
        fields = declared_fields(printer, shape, 0)
        return local_piece(f"typedef struct {{ {fields}}} {names.symbol};")
    members = [
        f"\n    struct {{ {declared_fields(printer, shape, case)}}} {names.cases[case].member};"
        for case in case_positions(printer, shape)
        if names.cases[case].fields
    ]
    # GCC keeps any value that holds a union in memory.
    kind = "struct" if len(members) == 1 else "union"
    cases = "".join(members)
    return local_piece(f"typedef struct {{ fl_tag tag; {kind} {{{cases} }} as; }} {names.symbol};")


def cases_piece(printer: Printer, shape: int) -> Piece:
    constants = [case.constant for case in printer.shape_names[shape].cases]
    return local_piece(f"enum {{ {in_rows(constants, 8)} }};")


def cell_piece(printer: Printer, shape: int, case: int) -> Piece:
    constant = printer.shape_names[shape].cases[case].constant
    fields = declared_fields(printer, shape, case)
    return local_piece(f"struct {constant} {{ fl_cell _head; {fields}}};")


def bare_cell_piece(printer: Printer, shape: int, case: int) -> Piece:
    symbol = printer.shape_names[shape].cases[case].constant + "__bare"
    return local_piece(
        f"static const fl_cell {symbol} = {{0, {case_constant(printer, shape, case)}}};"
    )


def count_all_fields(printer: Printer, shape: int, case: int, is_drop: bool) -> list[str]:
    positions = list(range(len(printer.shapes[shape].cases[case].places)))
    return count_fields(printer, shape, case, "value", positions, is_drop)


def in_case(printer: Printer, shape: int, case: int, statements: list[str]) -> str:
    """One line that runs the statements when `value` has this case."""
    listed = " ".join(statements)
    if not has_tag(printer, shape):
        return f"    {listed}"
    return f"    if ({case_test(printer, shape, case, 'value')}) {{ {listed} }}"


def count_struct(printer: Printer, shape: int, is_drop: bool) -> list[str]:
    lines = []
    for case in case_positions(printer, shape):
        statements = count_all_fields(printer, shape, case, is_drop)
        if statements:
            lines.append(in_case(printer, shape, case, statements))
    return lines


def count_helper(printer: Printer, shape: int, symbol: str, heading: str, body: list[str]) -> Piece:
    """A light one is plumbing, and takes one line of each file that uses it."""
    if printer.layouts[shape].tests > MAX_INLINE_TESTS:
        return function_piece(shape_home(printer, shape), symbol, "", "FL_APART " + heading, body)
    return local_piece(f"static inline {heading} {{ {' '.join(line[4:] for line in body)} }}")


def dup_piece(printer: Printer, shape: int) -> Piece:
    symbol = own_symbol(printer, "dup", shape)
    heading = f"void {symbol}({c_type(printer, shape)} value)"
    return count_helper(printer, shape, symbol, heading, count_struct(printer, shape, False))


def drop_piece(printer: Printer, shape: int) -> Piece:
    if storage_of(printer, shape) is Storage.CELL:
        body = ["    " + drop_statement(printer, shape, "value")]
    else:
        body = count_struct(printer, shape, True)
    symbol = own_symbol(printer, "drop", shape)
    heading = f"void {symbol}(fl_context *cx, {c_type(printer, shape)} value)"
    return count_helper(printer, shape, symbol, heading, body)


def free_piece(printer: Printer, shape: int) -> Piece:
    body = [
        in_case(printer, shape, case, free_case(printer, shape, case))
        for case in case_positions(printer, shape)
    ]
    symbol = own_symbol(printer, "free", shape)
    heading = f"void {symbol}(fl_context *cx, fl_cell *value)"
    if any(shape in place_shapes(printer, shape, case) for case in case_positions(printer, shape)):
        body = ["    for (;;) {", *(f"    {each}" for each in body), "    }"]
    return function_piece(shape_home(printer, shape), symbol, "", heading, body)


def free_case(printer: Printer, shape: int, case: int) -> list[str]:
    """The last field of the cell's own shape is freed by the next turn, with no call."""
    shapes = place_shapes(printer, shape, case)
    later = [at for at, inner in enumerate(shapes) if inner == shape][-1:]
    drops = [
        field_drop(printer, inner, field_of(printer, shape, case, at, "value"))
        for at, inner in enumerate(shapes)
        if is_counted(printer, inner) and at not in later
    ]
    free = free_statement(printer, shape, case, "value")
    if not later:
        return [*drops, free, "return;"]
    taken = f"fl_cell *next = {field_of(printer, shape, case, later[0], 'value')};"
    return [*drops, taken, free, "if (!fl_cell_ends(value = next)) { return; } continue;"]


def field_drop(printer: Printer, shape: int, value: str) -> str:
    if storage_of(printer, shape) is Storage.CELL:
        return f"fl_field_drop(cx, {value}, {derived(printer, 'free', shape)});"
    return drop_statement(printer, shape, value)


def copy_piece(printer: Printer, shape: int) -> Piece:
    """The function that trades a reference to a shared record for a cell of one's own."""
    body = [f"    {each}" for each in count_all_fields(printer, shape, 0, False)]
    body.append(f"    return fl_cell_copy(cx, value, sizeof({cell_struct(printer, shape, 0)}));")
    symbol = own_symbol(printer, "copy", shape)
    heading = f"FL_APART fl_cell *{symbol}(fl_context *cx, fl_cell *value)"
    return function_piece(shape_home(printer, shape), symbol, "", heading, body)


def runs_piece(printer: Printer, shape: int) -> Piece:
    counting = f"{dup_function(printer, shape)}, {drop_function(printer, shape)}"
    name = own_symbol(printer, "runs", shape)
    return local_piece(f"FL_DEFINE_ITEMS_FUNCTIONS({name}, {c_type(printer, shape)}, {counting})")


def replace_piece(printer: Printer, shape: int) -> Piece:
    name = own_symbol(printer, "replace", shape)
    drop = drop_function(printer, shape) if is_counted(printer, shape) else "FL_FORGET"
    return local_piece(f"FL_DEFINE_REPLACE({name}, {c_type(printer, shape)}, {drop})")


def blank_piece(printer: Printer, shape: int) -> Piece:
    """The function that gives a value with no references, to stand for an item that is out."""
    name, symbol = c_type(printer, shape), own_symbol(printer, "blank", shape)
    body = " ".join([f"{name} value = {{0}};", *blank_value(printer, shape, "value")])
    return local_piece(f"static inline {name} {symbol}(void) {{ {body} return value; }}")


def items_piece(printer: Printer, shape: int) -> Piece:
    symbol, runs = own_symbol(printer, "items", shape), derived(printer, "runs", shape)
    counting = f"{runs}_dup, {runs}_drop" if is_counted(printer, shape) else "NULL, NULL"
    fields = f"sizeof({c_type(printer, shape)}), {counting}, {int(printer.holds_own_list[shape])}"
    return data_piece(shape_home(printer, shape), "fl_items", symbol, fields)


def equal_piece(printer: Printer, shape: int) -> Piece:
    name, symbol = c_type(printer, shape), own_symbol(printer, "equal", shape)
    heading = f"fl_bool {symbol}(fl_context *cx, {name} value, {name} other)"
    match printer.shapes[shape].sort:
        case Sort.LIST:
            body = compare_lists(printer, printer.shapes[shape].parts[0])
        case Sort.FUNCTION:
            # Two specialisations of one function are equal when their captures look the same.
            description = derived(printer, "type", shape)
            body = [f"    return fl_outside_equal(cx, &{description}, &value, &other);"]
        case _:
            body = compare_cases(printer, shape)
    body = ["    fl_check_stack(cx);", *body]
    return function_piece(shape_home(printer, shape), symbol, "", heading, body)


def compare_lists(printer: Printer, element: int) -> list[str]:
    name = c_type(printer, element)
    test = equal_test(
        printer, element, f"FL_ITEMS({name}, value)[i]", f"FL_ITEMS({name}, other)[i]"
    )
    return [
        "    if (value.length != other.length) { return 0; }",
        f"    for (uint32_t i = 0; i < value.length; i++) {{ if (!{test}) {{ return 0; }} }}",
        "    return 1;",
    ]


def compare_cases(printer: Printer, shape: int) -> list[str]:
    lines = []
    if storage_of(printer, shape) is Storage.CELL:
        lines.append("    if (value == other) { return 1; }")
    if has_tag(printer, shape):
        tags = f"{tag_of(printer, shape, 'value')} != {tag_of(printer, shape, 'other')}"
        lines.append(f"    if ({tags}) {{ return 0; }}")
    for case in case_positions(printer, shape):
        tests = [
            equal_test(
                printer,
                inner,
                field_of(printer, shape, case, position, "value"),
                field_of(printer, shape, case, position, "other"),
            )
            for position, inner in enumerate(place_shapes(printer, shape, case))
        ]
        if tests:
            lines.append(in_case(printer, shape, case, [f"return {' && '.join(tests)};"]))
    return [*lines, "    return 1;"] if has_tag(printer, shape) else lines
