"""Print the statements of a routine.

Compilers limit how deep blocks nest, so below a certain depth a branch or a loop is printed with
labels and no braces. Every local has a name of its own, so it needs no scope.
"""

from dataclasses import dataclass, replace

from flang.emit.c.latest import latest_lists, latest_notes
from flang.emit.c.literals import c_immediate, c_string
from flang.emit.c.locals import Scope
from flang.emit.c.printer import Printer
from flang.emit.c.terms import print_term, print_whole
from flang.emit.c.values import (
    blank_fields,
    c_type,
    cell_struct,
    count_fields,
    derived,
    drop_statement,
    dup_statement,
    free_statement,
    storage_of,
)
from flang.lower.layout import Storage
from flang.lower.lowered import (
    NO_LOCAL,
    Again,
    Assign,
    Branch,
    Count,
    Dismantle,
    Each,
    Immediate,
    Insist,
    Leave,
    Perform,
    Recount,
    Release,
    Retain,
    Statement,
    Term,
    Unshare,
    Unused,
    Vacate,
    Way,
    Yield,
    mentioned,
    without,
)
from flang.lower.shapes import INT64_SHAPE, NUMBER_SHAPE, STRING_SHAPE, is_scalar

MAX_INDENT = 96  # Columns, at four to a block.
MAX_CHAINED_WAYS = 100  # Each `else if` nests in the compiler's own tree.
MAX_INLINE_DROPS = 4  # Past this many fields, a cell is left to the function that frees it.


@dataclass(slots=True)
class Setting:
    """Where a block stands: its indentation, and the variable that it yields to."""

    indent: str
    target: str


def print_declaration(printer: Printer, scope: Scope, local: int) -> str:
    return f"{c_type(printer, scope.routine.locals[local].shape)} {scope.spellings[local].text}"


def print_indented(
    printer: Printer, scope: Scope, indent: str, block: list[Statement]
) -> list[str]:
    return print_block(printer, scope, Setting(indent, ""), block)


def print_block(
    printer: Printer, scope: Scope, setting: Setting, block: list[Statement]
) -> list[str]:
    lines = []
    for statement in block:
        match action := statement.action:
            case Branch():
                lines += print_branch(printer, scope, setting, action)
            case Each():
                lines += print_loop(printer, scope, setting, action)
            case _:
                line = print_line(printer, scope, setting.target, statement)
                if line:
                    lines.append(setting.indent + line)
    return lines


def print_line(printer: Printer, scope: Scope, target: str, statement: Statement) -> str:
    """A statement with no block in it. Some need no code."""
    match statement.action:
        case Assign(local, term):
            if scope.spellings[local].steps:
                return ""
            value = print_whole(printer, scope, term)
            return f"{print_declaration(printer, scope, local)} = {value};"
        case Recount(counts):
            return " ".join(text for count in counts for text in print_count(printer, scope, count))
        case Leave(term) if scope.routine.builds_nest:
            return f"*_place = {print_whole(printer, scope, term)}; return _nest;"
        case Leave(term) if scope.holds_steps:
            return f"cx->steps_left = _steps; return {print_whole(printer, scope, term)};"
        case Leave(term):
            return f"return {print_whole(printer, scope, term)};"
        case Yield(term):
            value = print_whole(printer, scope, term)
            return "" if value == target else f"{target} = {value};"
        case Perform(term):
            return print_whole(printer, scope, term) + ";"
        case Insist(test, key, holes):
            return print_insist(printer, scope, test, key, holes)
        case Again(operands):
            return print_again(printer, scope, operands)
        case Unused(local):
            return f"(void){scope.spellings[local].text};"
        case _:
            return ""


def print_count(printer: Printer, scope: Scope, count: Count) -> list[str]:
    shape, value = scope.routine.locals[count.local].shape, scope.spellings[count.local].text
    match count:
        case Retain():
            return [dup_statement(printer, shape, value)]
        case Release():
            return [drop_statement(printer, shape, value)]
        case Unshare():
            copy = f"{value} = {derived(printer, 'copy', shape)}(cx, {value});"
            return [f"if (!fl_cell_is_unique({value})) {{ {copy} }}"]
        case Vacate(_, positions, kept):
            drops = count_fields(printer, shape, 0, value, without(positions, kept), True)
            return drops + blank_fields(printer, shape, value, positions)
        case Dismantle(_, case, kept, True):
            return [print_reclaim(printer, shape, case, kept, value)]
        case Dismantle(_, case, kept):
            places = printer.shapes[shape].cases[case].places
            is_struct = storage_of(printer, shape) is Storage.STRUCT
            if not is_struct and len(places) - len(kept) > MAX_INLINE_DROPS:
                dups = count_fields(printer, shape, case, value, kept, False)
                return [*dups, drop_statement(printer, shape, value)]
            others = without(range(len(places)), kept)
            drops = count_fields(printer, shape, case, value, others, True)
            if is_struct:
                return drops
            unique = " ".join([*drops, free_statement(printer, shape, case, value)])
            dups = count_fields(printer, shape, case, value, kept, False)
            shared = " ".join([*dups, f"fl_cell_unshare({value});"])
            return [f"if (fl_cell_is_unique({value})) {{ {unique} }} else {{ {shared} }}"]


def print_reclaim(printer: Printer, shape: int, case: int, kept: list[int], value: str) -> str:
    others = without(range(len(printer.shapes[shape].cases[case].places)), kept)
    unique = " ".join(count_fields(printer, shape, case, value, others, True))
    copy = f"{value} = fl_cell_copy(cx, {value}, sizeof({cell_struct(printer, shape, case)}));"
    shared = " ".join([*count_fields(printer, shape, case, value, kept, False), copy])
    return f"if (!fl_cell_is_unique({value})) {{ {shared} }}" + (unique and f" else {{ {unique} }}")


def print_insist(printer: Printer, scope: Scope, test: Term, key: str, holes: list[Term]) -> str:
    texts = [print_hole(printer, scope, hole) for hole in holes]
    listed = f"(fl_text[{len(holes)}]){{{', '.join(texts)}}}" if holes else "NULL"
    failure = f"fl_fail(cx, {c_string(key)}, {len(holes)}, {listed});"
    if isinstance(test, Immediate) and not test.value:
        return failure
    return f"if (!{print_term(printer, scope, test)}) {{ {failure} }}"


def print_hole(printer: Printer, scope: Scope, hole: Term) -> str:
    text = print_term(printer, scope, hole)
    return f"fl_number_text(cx, {text})" if hole.shape == NUMBER_SHAPE else text


def print_again(printer: Printer, scope: Scope, operands: list[Term]) -> str:
    """A parameter that a later argument reads gets its new value last."""
    reads = [[scope.spellings[local].variable for local in mentioned(each)] for each in operands]
    now, later = [], []
    for parameter, operand in enumerate(operands):
        name, value = scope.spellings[parameter].text, print_whole(printer, scope, operand)
        if value == name:
            continue
        if any(parameter in each for each in reads[parameter + 1 :]):
            shape = scope.routine.locals[parameter].shape
            now.append(f"{c_type(printer, shape)} _next{parameter + 1} = {value};")
            later.append(f"{name} = _next{parameter + 1};")
        else:
            now.append(f"{name} = {value};")
    text = " ".join([*now, *later, "continue;"])
    return f"{{ {text} }}" if later else text


def nested(setting: Setting) -> Setting:
    return Setting(setting.indent + "    ", setting.target)


def braced(indent: str, opening: str, block: list[str]) -> list[str]:
    if len(block) > 1:
        return [f"{indent}{opening} {{", *block, indent + "}"]
    content = block[0][len(indent) + 4 :] + " " if block else ""
    return [f"{indent}{opening} {{ {content}}}"]


def print_branch(printer: Printer, scope: Scope, setting: Setting, branch: Branch) -> list[str]:
    lines = []
    if branch.target != NO_LOCAL:
        lines.append(f"{setting.indent}{print_declaration(printer, scope, branch.target)};")
        setting = Setting(setting.indent, scope.spellings[branch.target].text)
    if len(branch.ways) == 1:
        return lines + print_block(printer, scope, setting, branch.ways[0].block)
    is_long = not branch.is_final and len(branch.ways) > MAX_CHAINED_WAYS
    if is_long or len(setting.indent) >= MAX_INDENT:
        return lines + print_jumps(printer, scope, setting, branch)
    if branch.is_final:
        return print_exits(printer, scope, setting, branch.ways)
    return lines + print_chain(printer, scope, setting, branch.ways)


def block_weight(block: list[Statement]) -> int:
    """A guess at which way is the main one: that which branches again."""
    return len(block) + (100 if isinstance(block[-1].action, Branch) else 0)


def print_exits(printer: Printer, scope: Scope, setting: Setting, ways: list[Way]) -> list[str]:
    """Every way leaves the function, so the last, or the main one of two, needs no block."""
    if len(ways) == 2 and block_weight(ways[0].block) > block_weight(ways[1].block):
        opening = f"if (!{print_term(printer, scope, ways[0].test)})"
        early = print_block(printer, scope, nested(setting), ways[1].block)
        main = print_block(printer, scope, setting, ways[0].block)
        return braced(setting.indent, opening, early) + main
    lines = []
    for way in ways[:-1]:
        block = print_block(printer, scope, nested(setting), way.block)
        lines += braced(setting.indent, f"if ({print_whole(printer, scope, way.test)})", block)
    return lines + print_block(printer, scope, setting, ways[-1].block)


def print_chain(printer: Printer, scope: Scope, setting: Setting, ways: list[Way]) -> list[str]:
    lines: list[str] = []
    for position, way in enumerate(ways):
        block = print_block(printer, scope, nested(setting), way.block)
        opening = f"if ({print_whole(printer, scope, way.test)})"
        if position == len(ways) - 1:
            if not block:
                break
            opening = "else"
        elif position:
            opening = "else " + opening
        if lines and lines[-1] == setting.indent + "}":
            lines.pop()
            opening = "} " + opening
        lines += braced(setting.indent, opening, block)
    return lines


def print_jumps(printer: Printer, scope: Scope, setting: Setting, branch: Branch) -> list[str]:
    indent, done = setting.indent, f"done{branch.label}"
    lines = []
    for count, way in enumerate(branch.ways[:-1], 1):
        label = f"way{branch.label}_{count + 1}"
        lines.append(f"{indent}if (!{print_term(printer, scope, way.test)}) {{ goto {label}; }}")
        lines += print_block(printer, scope, setting, way.block)
        lines.append(f"{indent}{label}:;" if branch.is_final else f"{indent}goto {done}; {label}:;")
    lines += print_block(printer, scope, setting, branch.ways[-1].block)
    return lines if branch.is_final else [*lines, f"{indent}{done}:;"]


@dataclass(slots=True)
class Stride:
    """How a loop goes: what it declares, when it goes on, its item, and how it advances."""

    start: str
    test: str
    element: str
    step: str


def stride_of(printer: Printer, scope: Scope, loop: Each, index: str) -> Stride:
    over, shape = scope.spellings[loop.over].text, scope.routine.locals[loop.over].shape
    start = f"uint32_t {index} = 0"
    if loop.separator:
        piece = f"fl_text_piece({over}, {c_immediate(loop.separator, False)}, &{index})"
        return Stride(f"uint64_t {index} = 0", f"{index} <= {over}.size", piece, "")
    if shape == STRING_SHAPE:
        return Stride(start, f"{index} < {over}.size", f"fl_text_next({over}, &{index})", "")
    if is_scalar(shape):
        count = "fl_whole_count_to" if shape == INT64_SHAPE else "fl_count_to"
        start += f", {index}_end = {count}(cx, {over})"
        return Stride(start, f"{index} < {index}_end", f"{index} + 1", f"{index}++")
    name = c_type(printer, scope.routine.locals[loop.element].shape)
    element = f"FL_ITEMS({name}, {over})[{index}]"
    return Stride(start, f"{index} < {over}.length", element, f"{index}++")


def print_loop(printer: Printer, scope: Scope, setting: Setting, loop: Each) -> list[str]:
    indent, index = setting.indent, f"_i{loop.element + 1}"
    stride, carried = stride_of(printer, scope, loop, index), scope.spellings[loop.accumulator].text
    latest = latest_lists(scope, [loop.accumulator], loop.block)
    scope, notes = replace(scope, latest=scope.latest + latest), latest_notes(scope, latest)
    lines = [f"{indent}double {each};" for each in notes]
    step = ", ".join(filter(None, [stride.step, *notes]))
    test = stride.test + (f" && {carried}" if loop.stops_at_false else "")
    is_flat = len(indent) >= MAX_INDENT
    inner = Setting(indent if is_flat else indent + "    ", carried)
    element = f"{print_declaration(printer, scope, loop.element)} = {stride.element};"
    body = [inner.indent + element, *print_block(printer, scope, inner, loop.block)]
    if not is_flat:
        return lines + braced(indent, f"for ({stride.start}; {test}; {step})", body)
    opening = f"{stride.start}; next{index}: if (!({test})) {{ goto done{index}; }}"
    return [*lines, indent + opening, *body, f"{indent}{step}; goto next{index}; done{index}:;"]
