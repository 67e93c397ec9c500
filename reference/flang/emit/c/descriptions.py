"""Print the tables through which the driver, the plan's host and a host program reach the code."""

from flang.check.show import brief_type
from flang.emit.c.literals import c_string, static_text
from flang.emit.c.pieces import Piece, data_piece, function_piece, function_text, local_piece, need
from flang.emit.c.printer import Printer, entry_module, member_names
from flang.emit.c.routines import function_comment
from flang.emit.c.terms import routine_call
from flang.emit.c.types import case_positions
from flang.emit.c.values import (
    c_type,
    cell_struct,
    derived,
    drop_statement,
    field_path,
    is_counted,
    items_of,
    own_symbol,
    storage_of,
)
from flang.lower.entries import Entry
from flang.lower.layout import Storage
from flang.lower.shapes import NATURAL_SHAPE, STRING_SHAPE, WEIGHT_SHAPE, WHOLE_SHAPE, Place, Sort
from flang.messages import load_catalogue

RANGE_NAMES = {NATURAL_SHAPE: "FL_NAT", WHOLE_SHAPE: "FL_INTEGER", WEIGHT_SHAPE: "FL_WEIGHT"}


def counted_array(type_name: str, items: list[str], indent: str) -> str:
    """Two members of a table: the number of items, and their address."""
    if not items:
        return "0, NULL"
    rows = ",".join(f"\n{indent}{item}" for item in items)
    return f"{len(items)}, (const {type_name}[]){{{rows}}}"


def description_piece(printer: Printer, kind: str, shape: int) -> Piece:
    """The kind is `type`; or, for a plan, `opaque` for its state and `continuation` around it.

    The host never looks into the state, and describing it would describe most of the program.
    """
    described, is_opaque = printer.shapes[shape], kind == "opaque"
    plain = described.plain
    name = brief_type(printer.definitions, [], described.source, printer.options.language == "ru")
    is_list = described.sort is Sort.LIST and not is_opaque
    cases = [] if is_opaque else case_positions(printer, shape)
    constructors = [describe_case(printer, kind, shape, case) for case in cases]
    fields = [
        static_text(name),
        f"FL_{described.sort.name}",
        f"FL_{storage_of(printer, plain).name}",
        RANGE_NAMES.get(shape, "FL_UNBOUNDED"),
        items_of(printer, plain),
        "&" + derived(printer, "type", described.parts[0]) if is_list else "NULL",
        counted_array("fl_constructor", constructors, "    "),
    ]
    symbol = own_symbol(printer, kind, shape)
    return data_piece(entry_module(printer), "fl_type", symbol, ", ".join(fields))


def describe_case(printer: Printer, kind: str, shape: int, position: int) -> str:
    described, admitted = printer.shapes[shape], printer.outside.admitted
    plain, case = described.plain, described.cases[position]
    is_cell = storage_of(printer, plain) is Storage.CELL
    members = []
    for at, place in enumerate(case.places):
        holder = cell_struct(printer, plain, position) if is_cell else c_type(printer, plain)
        offset = f"offsetof({holder}, {field_path(printer, plain, position, at)})"
        is_state = kind == "continuation" and place.alias == "later"
        members.append(describe_place(printer, "opaque" if is_state else "type", place, offset))
    is_admitted = described.sort is not Sort.FUNCTION or (
        shape < len(admitted) and position < admitted[shape]
    )
    size = f"sizeof({cell_struct(printer, plain, position)})" if is_cell else "0"
    names = f"{static_text(case.name)}, {static_text(case.alias)}"
    return (
        f"{{{names}, {int(is_admitted)}, {size}, {counted_array('fl_member', members, ' ' * 8)}}}"
    )


def describe_place(printer: Printer, kind: str, place: Place, offset: str) -> str:
    names = f"{static_text(place.name)}, {static_text(place.alias)}"
    return f"{{{names}, &{derived(printer, kind, place.shape)}, {offset}}}"


def entry_symbol(printer: Printer, kind: str, entry: Entry) -> str:
    return f"{printer.symbols[entry.callee]}__{kind}"


def entry_piece(printer: Printer, kind: str, entry: Entry) -> Piece:
    """The kind is `entry`, or the `start` or `step` of the plan."""
    members = [
        describe_place(printer, "opaque" if kind == "step" and at == 0 else "type", place, "0")
        for at, place in enumerate(entry.places)
    ]
    outcome = {"start": "opaque", "step": "continuation"}.get(kind, "type")
    fields = [
        static_text(entry.name),
        counted_array("fl_member", members, "    "),
        "&" + derived(printer, outcome, entry.outcome),
        need("invoke", entry.callee) + printer.symbols[entry.callee] + "__invoke",
    ]
    symbol = entry_symbol(printer, kind, entry)
    return data_piece(entry_module(printer), "fl_function", symbol, ", ".join(fields))


def invoke_piece(printer: Printer, callee: int) -> Piece:
    routine = printer.routines[callee]
    operands, drops = [], []
    for local in range(routine.arity):
        shape = routine.locals[local].shape
        value = f"*({c_type(printer, shape)} *)arguments[{local}]"
        operands.append(f"FL_WORDS({value})" if shape == STRING_SHAPE else value)
        if routine.is_lent[local] and is_counted(printer, shape):
            drops.append("    " + drop_statement(printer, shape, value))
    call = routine_call(printer, callee, "0", operands)
    parameters = "fl_context *cx, FL_UNUSED void *const *arguments, void *outcome"
    heading = f"static void {printer.symbols[callee]}__invoke({parameters})"
    body = [f"    *({c_type(printer, routine.outcome)} *)outcome = {call};", *drops]
    return local_piece(function_text(heading, body))


def public_piece(printer: Printer, position: int) -> Piece:
    entry, symbol = printer.outside.entries[position], printer.public_symbols[position]
    names = member_names(printer.reserved, [place.name for place in entry.places])
    parameters = [
        f"{c_type(printer, printer.shapes[place.shape].plain)} {name}, "
        for place, name in zip(entry.places, names, strict=True)
    ]
    outcome = c_type(printer, printer.shapes[entry.outcome].plain)
    heading = f"fl_bool {symbol}(fl_context *cx, {''.join(parameters)}{outcome} *_outcome)"
    addresses = ", ".join("&" + name for name in names)
    arguments = f"(const void *[]){{{addresses}}}" if names else "NULL"
    described = need("entry", position) + entry_symbol(printer, "entry", entry)
    comment = function_comment(entry.name, printer.origins[-1].name)
    body = [f"    return fl_call(cx, &{described}, {arguments}, _outcome);"]
    return function_piece(entry_module(printer), symbol, comment, heading, body)


def describe_taken(name: str, captures: list[str]) -> str:
    listed = counted_array("fl_text", [static_text(each) for each in captures], " " * 8)
    return f"{{{static_text(name)}, {listed}}}"


def program_symbol(printer: Printer) -> str:
    return printer.stems[-1] + "__program"


def program_piece(printer: Printer) -> Piece:
    options, outside = printer.options, printer.outside
    areas = ["run", "io"] if outside.plan else ["run"]
    areas = ["run", "io", "driver"] if options.has_driver else areas
    messages = [
        f"{{{c_string(each.key)}, {c_string(each.code)}, {c_string(each.template)}}}"
        for each in load_catalogue(options.language).values()
        if each.area in areas
    ]
    functions = [
        f"&{need('entry', position)}{entry_symbol(printer, 'entry', entry)}"
        for position, entry in enumerate(outside.entries)
    ]
    taken = [describe_taken(name, captures) for name, *captures in outside.taken]
    plan = [
        f"&{need(kind, position)}{entry_symbol(printer, kind, outside.plan[position])}"
        if outside.plan
        else "NULL"
        for position, kind in enumerate(["start", "step"])
    ]
    fields = [
        f"{options.max_steps}u, {options.max_depth}u",
        counted_array("fl_message", messages, "    "),
        counted_array("fl_function *const", functions, "    "),
        counted_array("fl_taken", taken, "    "),
        *plan,
    ]
    symbol = program_symbol(printer)
    return data_piece(entry_module(printer), "fl_program", symbol, ",\n    ".join(fields))
