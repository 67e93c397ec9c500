"""Demands that inspect a type, and so wait while it is an unknown (checking 3).

The definition retries all waiting demands in rounds. Here a demand sleeps on its unknown and is
woken when that is bound. A queue ordered by round and position gives the same order, without
visiting the sleepers.
"""

from dataclasses import dataclass
from heapq import heappop, heappush

from flang.check.declarations import Role
from flang.check.solver import (
    ANYWHERE,
    Demand,
    NullNeed,
    ReadNeed,
    SequenceNeed,
    Setting,
    Solver,
    TextNeed,
    complain,
    describe_type,
    expect_type,
    fresh_unknown,
    instantiate,
    report_misfit,
    try_unify,
)
from flang.check.typed import Absence, Expr, Listing, Literal, Presence, Projection, Requirement
from flang.check.types import (
    ERROR,
    NULL,
    ErrorType,
    FunctionType,
    ListType,
    NamedType,
    OptionalType,
    StringType,
    Type,
    UnknownType,
)
from flang.check.unify import follow
from flang.messages import say
from flang.problem import Span


@dataclass(slots=True)
class FoundField:
    owner: NamedType
    position: int
    type: Type  # As declared, without ranges.


@dataclass(slots=True)
class SequenceParts:
    front: Type
    rest: Type


def faulty_form(span: Span, parts: list[Expr]) -> Expr:
    """Stands for a form that has no type. It keeps the parts, whose calls are still judged."""
    return Listing(span, ERROR, parts)


def find_field(setting: Setting, subject: Type, name: str) -> FoundField | None:
    if type(subject) is not NamedType:
        return None
    fields = setting.declarations.indexes[subject.definition].fields
    position = fields[0].positions.get(name) if len(fields) == 1 else None
    if position is None:
        return None
    return FoundField(subject, position, fields[0].items[position].type)


def read_expr(span: Span, target: Expr, field: FoundField, type_: Type) -> Expr:
    projection = Projection(span, type_, target, field.position)
    if type(type_) is OptionalType:
        return Requirement(span, type_.element, projection, field.owner.definition, field.position)
    return projection


def field_read(
    setting: Setting, solver: Solver, span: Span, target: Expr, name: str, role: Role
) -> Expr:
    """A read that waits is a projection whose negative position counts to its demand."""
    subject = follow(solver.unifier.bindings, target.type)
    if type(subject) is UnknownType:
        yielded = fresh_unknown(solver)
        solver.demands.append(Demand(span, subject, role, ReadNeed(name, yielded)))
        return Projection(span, yielded, target, -len(solver.demands))
    field = find_field(setting, subject, name)
    if field is None:
        refuse_read(setting, solver, span, subject, name)
        return faulty_form(span, [target])
    type_ = instantiate(solver, span, field.type, field.owner.arguments)
    return read_expr(span, target, field, type_)


def refuse_read(setting: Setting, solver: Solver, span: Span, subject: Type, name: str) -> None:
    if isinstance(subject, ErrorType):
        return
    indexes = setting.declarations.indexes
    is_sum = isinstance(subject, NamedType) and len(indexes[subject.definition].fields) > 1
    key = "field-of-sum" if is_sum else "no-field-to-read"
    complain(setting, solver, span, say(key, describe_type(setting, solver, subject), name))


def may_be_absent(expr: Expr) -> bool:
    """Whether this is the read of a field that is optional, or may yet turn out to be."""
    return type(expr) is Requirement or (type(expr) is Projection and expr.position < 0)


def as_optional(expr: Expr, content: Type) -> Expr:
    if type(expr) is Requirement:
        return expr.value
    if type(expr) is Literal and expr.value is None:
        return Absence(expr.span, OptionalType(content))
    return Presence(expr.span, OptionalType(content), expr)


def admit_null(solver: Solver, span: Span, read: Expr) -> None:
    """Let null stand beside a read that may be absent. If the read waits, so does the verdict."""
    if type(read) is Projection:
        demand = solver.demands[-read.position - 1]
        if isinstance(demand.need, ReadNeed):
            need = NullNeed(demand.need.name)
            solver.demands.append(Demand(span, demand.subject, ANYWHERE, need))


def sequence_parts(
    setting: Setting, solver: Solver, span: Span, subject: Type, role: Role
) -> SequenceParts:
    """What a list or a string is made of. `subject` is no unknown."""
    if type(subject) is ListType:
        return SequenceParts(subject.element, subject)
    if type(subject) is StringType or type(subject) is ErrorType:
        return SequenceParts(subject, subject)
    report_misfit(setting, solver, span, subject, say("list-or-string"), role)
    return SequenceParts(ERROR, ERROR)


def demand_sequence(
    setting: Setting, solver: Solver, span: Span, type_: Type, role: Role, front_span: Span
) -> SequenceParts:
    subject = follow(solver.unifier.bindings, type_)
    if type(subject) is not UnknownType:
        return sequence_parts(setting, solver, span, subject, role)
    front, rest = fresh_unknown(solver), fresh_unknown(solver)
    solver.demands.append(Demand(span, subject, role, SequenceNeed(front, front_span, rest)))
    return SequenceParts(front, rest)


def demand_text(setting: Setting, solver: Solver, span: Span, type_: Type) -> None:
    subject = follow(solver.unifier.bindings, type_)
    if type(subject) is UnknownType:
        solver.demands.append(Demand(span, subject, ANYWHERE, TextNeed()))
    elif isinstance(subject, ListType | NamedType | FunctionType):
        complain(setting, solver, span, say("has-no-text", describe_type(setting, solver, subject)))


def meet_demand(setting: Setting, solver: Solver, demand: Demand, subject: Type) -> None:
    span, role = demand.span, demand.role
    match demand.need:
        case ReadNeed(name, yielded):
            type_: Type = ERROR
            if field := find_field(setting, subject, name):
                type_ = instantiate(solver, span, field.type, field.owner.arguments)
            else:
                refuse_read(setting, solver, span, subject, name)
            content = type_.element if isinstance(type_, OptionalType) else type_
            expect_type(setting, solver, span, content, yielded, role)
        case SequenceNeed(front, front_span, rest):
            parts = sequence_parts(setting, solver, span, subject, role)
            item_role = Role(role.key, role.owner, "2")
            expect_type(setting, solver, front_span, front, parts.front, item_role)
            expect_type(setting, solver, span, rest, parts.rest, role)
        case TextNeed():
            demand_text(setting, solver, span, subject)
        case NullNeed(name):
            field = find_field(setting, subject, name)
            if field and not isinstance(field.type, OptionalType):
                type_ = instantiate(solver, span, field.type, field.owner.arguments)
                expect_type(setting, solver, span, NULL, type_, role)


@dataclass(slots=True)
class Agenda:
    """`queue` holds turns: a round times the number of demands, plus a demand's position."""

    queue: list[int]
    sleepers: dict[int, list[int]]


def wake_demands(solver: Solver, agenda: Agenda, turn: int) -> None:
    """Queue the sleepers of the unknowns that `turn` has bound, each at its next turn."""
    count = len(solver.demands)
    for unknown in solver.unifier.trail:
        for position in agenda.sleepers.pop(unknown.unknown, ()):
            heappush(agenda.queue, turn + 1 + (position - turn - 1) % count)
    solver.unifier.trail.clear()


def retry_demands(setting: Setting, solver: Solver, agenda: Agenda) -> None:
    while agenda.queue:
        turn = heappop(agenda.queue)
        position = turn % len(solver.demands)
        demand = solver.demands[position]
        subject = follow(solver.unifier.bindings, demand.subject)
        if isinstance(subject, UnknownType):
            agenda.sleepers.setdefault(subject.unknown, []).append(position)
        else:
            meet_demand(setting, solver, demand, subject)
            wake_demands(solver, agenda, turn)


def is_waiting(solver: Solver, demand: Demand) -> bool:
    return isinstance(follow(solver.unifier.bindings, demand.subject), UnknownType)


def settle_demands(setting: Setting, solver: Solver) -> None:
    agenda = Agenda(list(range(len(solver.demands))), {})
    solver.unifier.trail.clear()
    retry_demands(setting, solver, agenda)
    for demand in solver.demands:
        if isinstance(demand.need, SequenceNeed) and is_waiting(solver, demand):
            try_unify(setting, solver, demand.span, demand.subject, ListType(fresh_unknown(solver)))
            wake_demands(solver, agenda, len(solver.demands) - 1)
            retry_demands(setting, solver, agenda)
    for demand in [each for each in solver.demands if is_waiting(solver, each)]:
        if isinstance(demand.need, ReadNeed):
            complain(setting, solver, demand.span, say("field-of-unknown", demand.need.name))
            try_unify(setting, solver, demand.span, demand.need.yielded, ERROR)
