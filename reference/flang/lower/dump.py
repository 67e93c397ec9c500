"""The stages `special`, `lowered` and `owned` as text."""

from flang.check.dump import dump_function
from flang.check.typed import Constructor, Definition, Member, Origin, Program, no_system
from flang.library.json import quote
from flang.library.numbers import exact_number_text
from flang.lower.lowered import (
    NO_LOCAL,
    Again,
    Assign,
    Branch,
    Constant,
    Count,
    Dismantle,
    Each,
    HasCase,
    Immediate,
    Insist,
    Invoke,
    Leave,
    Make,
    Operate,
    Part,
    Perform,
    Recount,
    Release,
    Retain,
    Routine,
    Shared,
    Statement,
    Term,
    Unshare,
    Unused,
    Use,
    Vacate,
    Yield,
)
from flang.lower.routines import Lowered
from flang.lower.shapes import Shape, Sort
from flang.lower.special import Special
from flang.lower.specialiser import shape_type
from flang.problem import NO_SPAN
from flang.syntax.tree import Scalar


def dump_special(origins: list[Origin], special: Special) -> str:
    definitions = [shape_definition(special.shapes, shape) for shape in special.shapes]
    program = Program(origins, definitions, special.functions, [], no_system(), [])
    return "".join(
        f"{line}\n" for each in special.functions for line in dump_function(program, each)
    )


def shape_definition(known: list[Shape], shape: Shape) -> Definition:
    """The patterns on an optional value name the cases of its content."""
    content = known[shape.parts[0]] if shape.sort is Sort.OPTIONAL else shape
    constructors = [
        Constructor(
            case.name,
            case.alias,
            [Member(place.name, place.alias, shape_type(place.shape)) for place in case.places],
        )
        for case in content.cases
    ]
    name = " ".join(shape.title)
    return Definition(shape.module, NO_SPAN, name, name, False, [], constructors)


def dump_routines(lowered: Lowered) -> str:
    return "".join(f"{line}\n" for each in lowered.routines for line in show_routine(lowered, each))


def show_routine(lowered: Lowered, routine: Routine) -> list[str]:
    parameters = ", ".join(show_typed(lowered, routine, local) for local in range(routine.arity))
    outcome = " ".join(lowered.shapes[routine.outcome].title)
    constants = [
        f"  #{position} = {show_term(lowered, routine, constant)}"
        for position, constant in enumerate(routine.constants, 1)
    ]
    body = show_block(lowered, routine, "  ", routine.block)
    return [f"function {routine_title(routine)}({parameters}): {outcome}", *constants, *body]


def routine_title(routine: Routine) -> str:
    return f"«{routine.name}»" + "".join(f"[{label}]" for label in routine.labels)


def show_local(routine: Routine, local: int) -> str:
    name = routine.locals[local].name.replace("\0", "")
    return f"{name}%{local + 1}"


def show_typed(lowered: Lowered, routine: Routine, local: int) -> str:
    shape = " ".join(lowered.shapes[routine.locals[local].shape].title)
    is_lent = local < len(routine.is_lent) and routine.is_lent[local]
    return f"{show_local(routine, local)}: {'lent ' if is_lent else ''}{shape}"


def show_ending(routine: Routine, ending: list[int]) -> str:
    return "  // last " + " ".join(show_local(routine, each) for each in ending) if ending else ""


def show_block(
    lowered: Lowered, routine: Routine, indent: str, block: list[Statement]
) -> list[str]:
    lines = []
    for statement in block:
        action = statement.action
        ending = show_ending(routine, statement.ending)
        lines.append(f"{indent}{show_action(lowered, routine, statement)}{ending}")
        if isinstance(action, Each):
            lines += show_block(lowered, routine, indent + "  ", action.block)
        elif isinstance(action, Branch):
            for way in action.ways:
                test = show_term(lowered, routine, way.test)
                lines.append(f"{indent}when {test}{show_ending(routine, way.ending)}")
                lines += show_block(lowered, routine, indent + "  ", way.block)
    return lines


def show_action(lowered: Lowered, routine: Routine, statement: Statement) -> str:
    match statement.action:
        case Assign(local, term):
            return f"{show_typed(lowered, routine, local)} = {show_term(lowered, routine, term)}"
        case Perform(term):
            return show_term(lowered, routine, term)
        case Insist(test, key, holes):
            failure = f"{key}{show_terms(lowered, routine, holes)}"
            return f"insist {show_term(lowered, routine, test)} or {failure}"
        case Branch(target=target):
            if target == NO_LOCAL:
                return "branch"
            return f"{show_typed(lowered, routine, target)} = branch"
        case Each(target, accumulator, over, separator, element, stops_at_false):
            source = f"{show_local(routine, element)} in {show_local(routine, over)}"
            source += f" by {quote(separator)}" if separator else ""
            carried = f"{'while' if stops_at_false else 'with'} {show_local(routine, accumulator)}"
            return f"{show_typed(lowered, routine, target)} = each {source} {carried}"
        case Yield(term):
            return f"yield {show_term(lowered, routine, term)}"
        case Leave(term):
            return f"leave {show_term(lowered, routine, term)}"
        case Again(operands):
            return f"again{show_terms(lowered, routine, operands)}"
        case Unused(local):
            return f"unused {show_local(routine, local)}"
        case Recount(counts):
            return "; ".join(show_count(routine, count) for count in counts)


def show_count(routine: Routine, count: Count) -> str:
    match count:
        case Retain(local):
            return f"retain {show_local(routine, local)}"
        case Release(local):
            return f"release {show_local(routine, local)}"
        case Dismantle(local, _, kept, is_reused):
            verb = "reclaim" if is_reused else "dismantle"
            return f"{verb} {show_local(routine, local)} keeping {show_positions(kept)}"
        case Unshare(local):
            return f"unshare {show_local(routine, local)}"
        case Vacate(local, positions, kept):
            fields = f"{show_positions(positions)} keeping {show_positions(kept)}"
            return f"vacate {show_local(routine, local)} at {fields}"


def show_positions(positions: list[int]) -> str:
    return " ".join(str(position + 1) for position in positions) or "none"


def show_terms(lowered: Lowered, routine: Routine, terms: list[Term]) -> str:
    return "(" + ", ".join(show_term(lowered, routine, term) for term in terms) + ")"


def show_term(lowered: Lowered, routine: Routine, term: Term) -> str:
    match term:
        case Use(_, local):
            return show_local(routine, local)
        case Shared(_, local):
            return f"shared {show_local(routine, local)}"
        case Immediate(_, value):
            return show_immediate(value)
        case Constant(_, position):
            return f"#{position + 1}"
        case Part(_, local, case, position):
            place = lowered.shapes[routine.locals[local].shape].cases[case].places[position]
            return f"{show_local(routine, local)}.{place.alias}"
        case HasCase(_, subject, case):
            name = lowered.shapes[subject.shape].cases[case].alias
            return f"{show_term(lowered, routine, subject)} is «{name}»"
        case Make(shape, case, operands):
            name = lowered.shapes[shape].cases[case].alias
            return f"make «{name}»{show_terms(lowered, routine, operands)}"
        case Operate(_, operation, operands):
            return f"{operation.name}{show_terms(lowered, routine, operands)}"
        case Invoke(_, callee, is_deeper, operands):
            call = routine_title(lowered.routines[callee]) + show_terms(lowered, routine, operands)
            return f"deeper {call}" if is_deeper else call


def show_immediate(value: Scalar) -> str:
    match value:
        case bool():
            return "true" if value else "false"
        case float():
            return exact_number_text(value)
        case str():
            return quote(value)
        case _:
            return "null"
