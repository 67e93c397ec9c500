"""The state of inference in one function, and the steps that every form is made of.

Unknowns, demands and notes belong to one unit: a body, a clause, a measure or an example. Locals,
sites and problems run on through the units of a function.
"""

from dataclasses import dataclass

from flang.check.declarations import Declarations, Role
from flang.check.show import type_message
from flang.check.typed import Arm
from flang.check.types import ERROR, Type, UnknownType, substitute
from flang.check.unify import TOO_LARGE, Unifier, is_too_large, solved, too_large, unify
from flang.check.written import Holder
from flang.messages import Message, say
from flang.problem import Problem, RefusalError, Span
from flang.syntax.tree import Binder, CaseSyntax

ANYWHERE = Role("misfit", "", "")


@dataclass(slots=True)
class Setting:
    """What inference reads and never changes. `name` is that of the function or run."""

    declarations: Declarations
    holder: Holder
    name: str
    type_parameters: list[str]
    is_example: bool


@dataclass(slots=True)
class ReadNeed:
    name: str
    yielded: Type


@dataclass(slots=True)
class SequenceNeed:
    """A list or a string. `front_span` is where a misfit of its items is reported."""

    front: Type
    front_span: Span
    rest: Type


@dataclass(slots=True)
class TextNeed:
    pass


@dataclass(slots=True)
class NullNeed:
    """The literal null stands beside a read of this field."""

    name: str


@dataclass(slots=True)
class Demand:
    """A look at `subject` that waits while that is an unknown."""

    span: Span
    subject: Type
    role: Role
    need: ReadNeed | SequenceNeed | TextNeed | NullNeed


@dataclass(slots=True)
class MatchNote:
    span: Span
    subject: Type
    cases: list[CaseSyntax]
    arms: list[Arm]


@dataclass(slots=True)
class SizeNote:
    """A type made from others. Only those can outgrow the limit as unknowns are bound."""

    span: Span
    type: Type


@dataclass(slots=True)
class Solver:
    unifier: Unifier
    demands: list[Demand]
    matches: list[MatchNote]
    sizes: list[SizeNote]
    locals: list[Type]  # By slot.
    site_count: int
    problems: list[Problem]
    has_forms: bool = False


def fresh_solver(slots: list[Type], problems: list[Problem]) -> Solver:
    return Solver(Unifier([], [], []), [], [], [], slots, 0, problems)


def complain(setting: Setting, solver: Solver, span: Span, message: Message) -> None:
    solver.problems.append(Problem(setting.holder.module, span, message))


def fresh_unknown(solver: Solver) -> Type:
    bindings = solver.unifier.bindings
    unknown = UnknownType(len(bindings))
    bindings.append(unknown)
    solver.unifier.weights.append(0)
    return unknown


def fresh_unknowns(solver: Solver, count: int) -> tuple[Type, ...]:
    return tuple([fresh_unknown(solver) for _ in range(count)]) if count else ()


def fresh_local(solver: Solver, name: str, type_: Type) -> Binder:
    """A local that no source text can mention."""
    solver.locals.append(type_)
    return Binder(name + "\0", len(solver.locals) - 1)


def note_size(solver: Solver, span: Span, type_: Type) -> Type:
    solver.sizes.append(SizeNote(span, type_))
    return type_


def instantiate(solver: Solver, span: Span, type_: Type, arguments: tuple[Type, ...]) -> Type:
    return note_size(solver, span, substitute(type_, arguments)) if arguments else type_


def try_unify(setting: Setting, solver: Solver, span: Span, found: Type, wanted: Type) -> bool:
    room = unify(solver.unifier, found, wanted)
    if room == TOO_LARGE:
        raise RefusalError(too_large(setting.holder.module, span))
    return room >= 0


def expect_type(
    setting: Setting, solver: Solver, span: Span, found: Type, wanted: Type, role: Role
) -> bool:
    if try_unify(setting, solver, span, found, wanted):
        return True
    report_misfit(setting, solver, span, found, describe_type(setting, solver, wanted), role)
    return False


def report_misfit(
    setting: Setting, solver: Solver, span: Span, found: Type, wanted: Message, role: Role
) -> None:
    shown = describe_type(setting, solver, found)
    complain(setting, solver, span, say(role.key, wanted, shown, role_owner(role), role.part))


def role_owner(role: Role) -> Message:
    """The owner of an operand is a form, which each language spells in its own way."""
    is_form = role.key in ("operand-misfit", "operator-misfit")
    return say(f"spelling-{role.owner}") if is_form else role.owner


def describe_type(setting: Setting, solver: Solver, type_: Type) -> Message:
    unifier = solver.unifier
    if is_too_large(unifier, type_):
        return "…"
    known = solved(unifier, type_, ERROR)
    return type_message(setting.declarations.definitions, setting.type_parameters, known)
