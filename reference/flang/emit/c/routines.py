"""Print routines as C functions, and say which of them the C compiler may inline."""

from dataclasses import replace

from flang.emit.c.latest import latest_lists, latest_notes
from flang.emit.c.literals import comment_name
from flang.emit.c.locals import Scope, name_locals
from flang.emit.c.pieces import Piece, function_piece, function_text, local_piece
from flang.emit.c.printer import Printer
from flang.emit.c.statements import print_declaration, print_indented
from flang.emit.c.terms import print_term
from flang.emit.c.values import c_type
from flang.lower.base_cases import DEEPER, is_front
from flang.lower.contents import all_actions, callees_in, opening_limits, own_terms
from flang.lower.lowered import Leave, Make, Operate, Routine, Term, is_small_program
from flang.lower.shapes import STRING_SHAPE

MAX_INLINE_LINES = 5
MIN_APART_LINES = 10  # The C compiler would optimise such a body again in each caller, for little.
MAX_NEAR_LINES = 40  # A small program compiles quickly even if such a function is inlined.
MAX_INLINE_ITEMS = 16  # The constants of an inline function are copied into each file that uses it.


def function_comment(name: str, module: str) -> str:
    return f"/* {comment_name(name)} in {comment_name(module)} */\n"


def routine_piece(printer: Printer, position: int) -> Piece:
    scope = name_locals(printer, position)
    routine = scope.routine
    if routine.repeats:
        body = print_turns(printer, scope)
    else:
        body = print_indented(printer, scope, "    ", routine.block)
    if routine.guards_stack:
        body = ["    fl_check_stack(cx);", *body]
    lines, body = len(body), gathered_strings(scope) + body
    origin, heading = printer.origins[routine.module], routine_heading(printer, scope)
    comment = function_comment(routine.name, origin.name)
    is_near = is_small_program(printer.routines) and lines <= MAX_NEAR_LINES
    is_short = not routine.stays_apart and lines <= MAX_INLINE_LINES
    # Every cycle of calls has a routine that guards the stack, and so one that has a prototype.
    is_copied = is_short or (is_near and origin.is_library and not routine.guards_stack)
    is_forced = is_front(printer.routines, routine)
    if (is_copied or is_forced) and has_few_items(routine.constants):
        mark = "FL_INLINE" if is_forced else "static inline"
        return local_piece(f"{comment}{mark} {function_text(heading, body)}")
    rank = f"{routine.line:08} {printer.symbols[position]}"
    # Inlined into its base cases, it would bring back the frame that the split saves.
    is_deeper = DEEPER in routine.labels
    if is_near and not is_deeper:
        piece = function_piece(routine.module, rank, comment, heading, body)
        return replace(piece, definition="FL_MAY_INLINE " + piece.definition)
    heading = "FL_APART " + heading if is_deeper or lines >= MIN_APART_LINES else heading
    return function_piece(routine.module, rank, comment, heading, body)


def gathered_strings(scope: Scope) -> list[str]:
    """The line that puts together the strings that came as words."""
    routine = scope.routine
    strings = [at for at in range(routine.arity) if routine.locals[at].shape == STRING_SHAPE]
    line = " ".join(f"FL_FROM_WORDS({scope.spellings[at].text});" for at in strings)
    return ["    " + line] if strings else []


def print_turns(printer: Printer, scope: Scope) -> list[str]:
    """The depth is checked once, unless the turns go deeper."""
    routine = scope.routine
    entry = [] if routine.builds_nest else opening_limits(routine.block)
    lines, step = print_indented(printer, scope, "    ", entry), ""
    if len(entry) == 2:
        scope = replace(scope, holds_steps=not calls_midway(routine))
        step = " " + print_term(printer, scope, own_terms(entry[0].action)[0])
    if routine.builds_nest:
        lines = [f"    {c_type(printer, routine.outcome)} _nest = NULL, *_place = &_nest;"]
    if scope.holds_steps:
        lines.append("    uint64_t _steps = cx->steps_left;")
    scope = replace(scope, latest=latest_lists(scope, list(range(routine.arity)), routine.block))
    for note in latest_notes(scope, scope.latest):
        lines.append(f"    double {note};")
        step += f", {note}" if step else f" {note}"
    body = print_indented(printer, scope, "        ", routine.block[len(entry) :])
    return [*lines, f"    for (;;{step}) {{", *body, "    }"]


def calls_midway(routine: Routine) -> bool:
    """Whether it goes on after a call, which may count steps too."""
    return any(callees_in(x) for x in all_actions(routine.block) if not isinstance(x, Leave))


def has_few_items(constants: list[Term]) -> bool:
    """A constant without operands is a long text."""
    counts = [
        len(each.operands) if isinstance(each, Make | Operate) else MAX_INLINE_ITEMS + 1
        for each in constants
    ]
    return sum(counts) <= MAX_INLINE_ITEMS


def routine_heading(printer: Printer, scope: Scope) -> str:
    routine = scope.routine
    parameters = ["FL_UNUSED fl_context *cx"]
    if printer.is_counting:
        parameters.append("FL_UNUSED fl_depth depth")
    parameters += [print_parameter(printer, scope, local) for local in range(routine.arity)]
    symbol = printer.symbols[scope.position]
    return f"{c_type(printer, routine.outcome)} {symbol}({', '.join(parameters)})"


def print_parameter(printer: Printer, scope: Scope, local: int) -> str:
    if scope.routine.locals[local].shape == STRING_SHAPE:
        return f"FL_IN_WORDS({scope.spellings[local].text})"
    # A loop may only ever hand a parameter back to itself.
    mark = "FL_UNUSED " if scope.routine.repeats else ""
    return mark + print_declaration(printer, scope, local)
