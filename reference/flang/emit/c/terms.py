"""Print terms as C expressions, and constants as static data."""

from dataclasses import replace

from flang.emit.c.latest import looked_into
from flang.emit.c.literals import c_immediate, c_string, in_rows
from flang.emit.c.locals import Scope
from flang.emit.c.pieces import Piece, local_piece, need, need_within
from flang.emit.c.printer import Printer
from flang.emit.c.values import (
    c_type,
    case_constant,
    case_initialiser,
    case_test,
    cell_struct,
    derived,
    equal_test,
    field_of,
    items_of,
    shared_value,
    storage_of,
)
from flang.lower.husks import stores_of
from flang.lower.layout import Storage
from flang.lower.lowered import (
    Constant,
    HasCase,
    Immediate,
    Invoke,
    Make,
    Operate,
    Part,
    Shared,
    Term,
    Use,
)
from flang.lower.operations import Nature
from flang.lower.shapes import INT64_SHAPE, STRING_SHAPE


def print_term(printer: Printer, scope: Scope, term: Term) -> str:
    match term:
        case Use():
            return scope.spellings[term.local].text
        case Invoke():
            depth = "depth + 1" if term.is_deeper else "depth"
            operands = [print_argument(printer, scope, each) for each in term.operands]
            return routine_call(printer, term.callee, depth, operands)
        case Shared():
            return shared_value(printer, term.shape, scope.spellings[term.local].text)
        case Immediate():
            text = c_immediate(term.value, False)
            return text.removesuffix(".0") if term.shape == INT64_SHAPE else text
        case Operate():
            if scope.latest and any(each in scope.latest for each in looked_into(term)):
                term = replace(term, operation=replace(term.operation, name="recall"))
            elif scope.holds_steps and term.operation.name == "count step":
                term = replace(term, operation=replace(term.operation, name="count turn"))
            return fill_template(printer, term, print_terms(printer, scope, term.operands))
        case Make():
            return make_value(
                printer, term.shape, term.case, print_terms(printer, scope, term.operands)
            )
        case HasCase():
            subject = print_term(printer, scope, term.subject)
            return f"({case_test(printer, term.subject.shape, term.case, subject)})"
        case Constant():
            return print_constant(printer, scope.position, term, False)
        case Part():
            shape, holder = scope.routine.locals[term.local].shape, scope.spellings[term.local].text
            return field_of(printer, shape, term.case, term.position, holder)


def print_terms(printer: Printer, scope: Scope, terms: list[Term]) -> list[str]:
    return [print_term(printer, scope, term) for term in terms]


def print_argument(printer: Printer, scope: Scope, term: Term) -> str:
    """A routine takes a string as three words."""
    match term:
        case _ if term.shape != STRING_SHAPE:
            return print_term(printer, scope, term)
        case Shared():
            return f"FL_SHARED_WORDS({scope.spellings[term.local].text})"
        case Immediate(value=str() as text):
            return f"FL_LITERAL_WORDS({c_string(text)}, {len(text)})"
        case _:
            return f"FL_WORDS({print_term(printer, scope, term)})"


def print_whole(printer: Printer, scope: Scope, term: Term) -> str:
    """A term that stands alone needs no parentheses around it."""
    text = print_term(printer, scope, term)
    return text[1:-1] if is_bracketed(printer, term) else text


def is_bracketed(printer: Printer, term: Term) -> bool:
    if isinstance(term, Operate):
        return printer.templates[term.operation.name][0].startswith("(")
    return isinstance(term, HasCase)


def routine_call(printer: Printer, callee: int, depth: str, operands: list[str]) -> str:
    context = ["cx", depth] if printer.is_counting else ["cx"]
    return f"{need('routine', callee)}{printer.symbols[callee]}({', '.join(context + operands)})"


def make_value(printer: Printer, shape: int, case: int, fields: list[str]) -> str:
    storage = storage_of(printer, shape)
    if storage is Storage.BARE_TAG:
        return case_constant(printer, shape, case)
    if storage is Storage.STRUCT:
        return f"(({c_type(printer, shape)}){case_initialiser(printer, shape, case, fields, 1)})"
    if not fields:
        constant = printer.shape_names[shape].cases[case].constant
        return f"((fl_cell *)&{need_within('bare', shape, case)}{constant}__bare)"
    cell = cell_struct(printer, shape, case)
    return f"FL_BOX(cx, {cell}, {case_initialiser(printer, shape, case, fields, 1)})"


def fill_template(printer: Printer, term: Operate, operands: list[str]) -> str:
    """A template is stored split at `{`. A hole is one character in braces."""
    text, *rest = printer.templates[term.operation.name]
    for piece in rest:
        is_hole = piece[1:2] == "}"
        text += fill_hole(printer, term, operands, piece[0]) + piece[2:] if is_hole else "{" + piece
    return text


def fill_hole(printer: Printer, term: Operate, operands: list[str], hole: str) -> str:
    match hole:
        case "T":
            return c_type(printer, item_shape(printer, term))
        case "I":
            return items_of(printer, item_shape(printer, term))
        case "R":
            return derived(printer, "replace", item_shape(printer, term))
        case "B":
            return derived(printer, "blank", term.shape)
        case "A":
            return c_type(printer, term.operands[0].shape)
        case "D":
            return "&" + derived(printer, "type", term.operands[0].shape)
        case "+":
            return ", depth++" if printer.is_counting else ""
        case "N":
            return str(len(operands))
        case "*":
            return in_rows(operands, 16)
        case "S":
            return ", ".join(
                f"{field_of(printer, term.shape, 0, store.position, operands[0])} = {value}"
                for store, value in zip(stores_of(term.operands), operands[2::2], strict=True)
            )
        case "=":
            return equal_test(printer, term.operands[0].shape, operands[0], operands[1])
        case _:
            return operands[int(hole)]


def item_shape(printer: Printer, term: Operate) -> int:
    if term.operation.nature in (Nature.VIEW, Nature.PART):
        return term.shape
    return printer.shapes[term.shape].parts[0]


def constant_symbol(printer: Printer, routine: int, position: int) -> str:
    return f"{printer.symbols[routine]}__{position + 1}"


def print_known(printer: Printer, routine: int, terms: list[Term], is_static: bool) -> list[str]:
    """Immediates and constants, as expressions or as parts of a static initialiser."""
    return [print_constant(printer, routine, term, is_static) for term in terms]


def print_constant(printer: Printer, routine: int, term: Term, is_static: bool) -> str:
    if isinstance(term, Immediate):
        return c_immediate(term.value, is_static)
    assert isinstance(term, Constant)
    symbol = constant_symbol(printer, routine, term.position)
    symbol = need_within("constant", routine, term.position) + symbol
    match printer.routines[routine].constants[term.position]:
        case Make(shape, case, operands):
            storage = storage_of(printer, shape)
            if storage is Storage.CELL and operands:
                return f"((fl_cell *)&{symbol})"
            fields = print_known(printer, routine, operands, is_static)
            if storage is Storage.STRUCT and is_static:
                return case_initialiser(printer, shape, case, fields, 0)
            return make_value(printer, shape, case, fields)
        case Operate(operands=[]):
            return "FL_STATIC_EMPTY_LIST" if is_static else "FL_EMPTY_LIST"
        case Operate(operands=items):
            return (
                f"{'FL_STATIC_LIST' if is_static else 'FL_CONSTANT_LIST'}({symbol}, {len(items)})"
            )
        case text:
            length = len(long_text(text))
            return f"{'FL_STATIC_TEXT' if is_static else 'FL_WIDE'}({symbol}, {length})"


def long_text(constant: Term) -> str:
    assert isinstance(constant, Immediate)
    return str(constant.value)


def constant_piece(printer: Printer, routine: int, position: int) -> Piece:
    symbol = constant_symbol(printer, routine, position)
    match printer.routines[routine].constants[position]:
        case Make(shape, case, operands):
            fields = print_known(printer, routine, operands, True)
            value = case_initialiser(printer, shape, case, fields, 0)
            return local_piece(
                f"static const {cell_struct(printer, shape, case)} {symbol} = {value};"
            )
        case Operate(shape, _, operands):
            items = in_rows(print_known(printer, routine, operands, True), 8)
            name, count = c_type(printer, printer.shapes[shape].parts[0]), len(operands)
            holder = f"struct {{ fl_buffer head; {name} items[{count}]; }}"
            value = f"{{FL_STATIC_BUFFER({count}), {{{items}}}}}"
            return local_piece(f"static const {holder} {symbol} = {value};")
        case text:
            *ended, last = long_text(text).split("\n")
            lines = [line + "\n" for line in ended] + ([last] if last else [])
            literals = "".join(f"\n    {c_string(line)}" for line in lines)
            return local_piece(f"static const char {symbol}[] ={literals};")
