"""Check a process: its types, its start function and its handler (processes.md).

The types must be the same, ranges and all, so that no scheduler has to test a state.
"""

from flang.check.declarations import LEFT_OUT, Declarations, Signature
from flang.check.plans import shown_types, types_agree
from flang.check.rosters import Enrolled, line_fault, line_faults, line_of_kind
from flang.check.scope import Kind, resolve
from flang.check.typed import ACTION, Oversight, Process
from flang.check.types import (
    ERROR,
    FunctionType,
    ListType,
    NamedType,
    Type,
    substitute,
    without_ranges,
)
from flang.check.unify import Unifier, is_too_large
from flang.check.written import lookup_failure, make_holder, read_type
from flang.messages import Phrase
from flang.problem import Problem
from flang.syntax.tree import SystemLine

REPLY_FIELDS = {"state": ("state", "состояние"), "actions": ("actions", "действия")}


def check_process(
    declarations: Declarations,
    owner: Enrolled,
    oversight: Oversight | None,
    problems: list[Problem],
) -> Process:
    starts, accepts = line_of_kind(owner, "startsWith"), line_of_kind(owner, "accepts")
    handles = line_of_kind(owner, "handles")
    problems += line_faults(owner, accepts) + line_faults(owner, handles)
    process = Process(
        module=owner.module,
        span=owner.declaration.span,
        name=owner.declaration.name,
        state=line_type(declarations, owner, line_of_kind(owner, "state"), problems),
        message=line_type(declarations, owner, accepts, problems),
        start=line_function(declarations, owner, starts, problems),
        handler=line_function(declarations, owner, handles, problems),
        state_field=LEFT_OUT,
        actions_field=LEFT_OUT,
        budget=next(iter(handles.numbers), None),
        mailbox=next(iter(accepts.numbers), None),
        oversight=oversight,
    )
    if process.start != LEFT_OUT:
        problems += start_faults(declarations, owner, starts, process)
    if process.handler != LEFT_OUT:
        problems += handler_faults(declarations, owner, handles, process)
        handler, actions = declarations.signatures[process.handler], ListType(NamedType(ACTION, ()))
        process.state_field = reply_field(
            declarations, owner, handler, "state", process.state, problems
        )
        process.actions_field = reply_field(
            declarations, owner, handler, "actions", actions, problems
        )
    return process


def line_type(
    declarations: Declarations, owner: Enrolled, line: SystemLine, problems: list[Problem]
) -> Type:
    assert line.written is not None
    causes: list[Problem] = []
    holder = make_holder(owner.module, line.span, [])
    type_ = read_type(declarations.names, holder, line.written, causes)
    for cause in causes:
        match cause.message:
            case Phrase("unknown-type", parts):
                problems.append(line_fault(owner, line, "unknown-process-type", *parts))
            case _:
                problems.append(cause)
    if isinstance(type_, FunctionType):
        # A total function vouches for the function values in its data, but not for its arguments.
        shown = shown_types(declarations, [type_])
        problems.append(line_fault(owner, line, "process-bare-function", *shown))
        return ERROR
    return type_


def line_function(
    declarations: Declarations, owner: Enrolled, line: SystemLine, problems: list[Problem]
) -> int:
    names = declarations.names
    found = resolve(names.scopes, owner.module, Kind.FUNCTION, line.name)
    if not found:
        problems.append(line_fault(owner, line, "unknown-process-function", line.name))
    elif len(found) > 1:
        cause = lookup_failure(names.modules, "function", line.name, found)
        problems.append(Problem(owner.module, line.span, cause))
    else:
        callee = declarations.callees[found[0].module][found[0].position]
        if not declarations.signatures[callee].declaration.type_parameters:
            return callee
        problems.append(line_fault(owner, line, "process-generic", line.name))
    return LEFT_OUT


def is_same_type(left: Type, right: Type) -> bool:
    """Types that agree and differ by more than their ranges hold an error, which is reported."""
    return left == right or (
        types_agree(left, right) and without_ranges(left) != without_ranges(right)
    )


def start_faults(
    declarations: Declarations, owner: Enrolled, line: SystemLine, process: Process
) -> list[Problem]:
    start, faults = declarations.signatures[process.start], []
    if start.parameters:
        faults.append(line_fault(owner, line, "start-has-parameters", line.name))
    if not is_same_type(start.outcome, process.state):
        shown = shown_types(declarations, [process.state, start.outcome])
        faults.append(line_fault(owner, line, "start-misfit", line.name, *shown))
    if not start.declaration.is_total:
        faults.append(line_fault(owner, line, "start-not-total", line.name))
    return faults


def handler_faults(
    declarations: Declarations, owner: Enrolled, line: SystemLine, process: Process
) -> list[Problem]:
    handler, faults = declarations.signatures[process.handler], []
    actual, wanted = [each.type for each in handler.parameters], [process.state, process.message]
    if len(actual) != len(wanted) or not all(map(is_same_type, actual, wanted)):
        shown = shown_types(declarations, [*wanted, FunctionType(tuple(actual), handler.outcome)])
        faults.append(line_fault(owner, line, "handler-misfit", line.name, *shown))
    if not handler.declaration.is_total and process.budget is None:
        faults.append(line_fault(owner, line, "handler-not-total", line.name))
    return faults


def reply_field(
    declarations: Declarations,
    owner: Enrolled,
    handler: Signature,
    name: str,
    wanted: Type,
    problems: list[Problem],
) -> int:
    """The position of the field that has this English name, or else its Russian one."""
    line, reply = line_of_kind(owner, "handles"), handler.outcome
    if isinstance(reply, NamedType) and declarations.definitions[reply.definition].is_record:
        positions = declarations.indexes[reply.definition].fields[0].positions
        members = declarations.definitions[reply.definition].constructors[0].members
        for spelling in REPLY_FIELDS[name]:
            if spelling in positions:
                actual = substitute(members[positions[spelling]].type, reply.arguments)
                if is_too_large(Unifier([], [], []), actual) or not is_same_type(actual, wanted):
                    parts = [line.name, spelling, *shown_types(declarations, [wanted, actual])]
                    problems.append(line_fault(owner, line, "reply-field-misfit", *parts))
                return positions[spelling]
    if reply != ERROR:
        shown = shown_types(declarations, [wanted, reply])
        problems.append(line_fault(owner, line, f"reply-lacks-{name}", line.name, *shown))
    return LEFT_OUT
