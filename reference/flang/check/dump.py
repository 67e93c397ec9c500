"""The typed program as text: one line for each node, with its type, and its parts indented."""

from dataclasses import dataclass

from flang.check.coverage import pattern_label, scalar_label
from flang.check.show import show_type
from flang.check.typed import (
    NO_MODULE,
    Absence,
    AnyPattern,
    Application,
    Binding,
    Call,
    Choice,
    Claim,
    Completion,
    ConsPattern,
    Construction,
    Constructor,
    Definition,
    Enclosure,
    EqualsClaim,
    Expr,
    Function,
    Guard,
    Listing,
    Literal,
    Local,
    MeasureGuard,
    Pattern,
    Precomputed,
    Presence,
    Primitive,
    Process,
    Program,
    Projection,
    Reduction,
    Requirement,
    Run,
    Selection,
    StepGuard,
    StrategyClaim,
    Supervision,
    Tag,
    Traversal,
    VariantPattern,
    claimed_values,
    subexpressions,
)
from flang.check.types import NamedType, OptionalType, Type
from flang.library.numbers import number_text
from flang.syntax.tree import Binder


@dataclass(slots=True)
class Legend:
    """Gives names to the positions in one declaration."""

    program: Program
    type_parameters: list[str]


def type_text(legend: Legend, type_: Type) -> str:
    return show_type(legend.program.definitions, legend.type_parameters, type_, False)


def bracketed(texts: list[str]) -> str:
    return f" [{', '.join(texts)}]" if texts else ""


def type_arguments_text(legend: Legend, types: tuple[Type, ...]) -> str:
    return bracketed([type_text(legend, each) for each in types])


def binder_text(binder: Binder) -> str:
    return binder.name.replace("\0", "'") + f"#{binder.slot + 1}"


def constructor_of(legend: Legend, type_: Type, position: int) -> Constructor:
    if isinstance(type_, OptionalType):
        type_ = type_.element
    if not isinstance(type_, NamedType):
        return Constructor("?", "?", [])
    return legend.program.definitions[type_.definition].constructors[position]


def pattern_text(legend: Legend, subject: Type, pattern: Pattern) -> str:
    match pattern:
        case VariantPattern(position, binds):
            constructor = constructor_of(legend, subject, position)
            bound = [
                f"{constructor.members[bind.position].alias} as {binder_text(bind.binder)}"
                for bind in binds
            ]
            return f"«{constructor.alias}»{bracketed(bound)}"
        case ConsPattern(front, rest):
            return f"head {binder_text(front)} and tail {binder_text(rest)}"
        case AnyPattern(Binder() as binder):
            return f"any {binder_text(binder)}"
        case _:
            return pattern_label(pattern)


def node_text(legend: Legend, expr: Expr) -> str:
    functions = legend.program.functions
    match expr:
        case Local():
            return f"local #{expr.slot + 1}"
        case Literal():
            return scalar_label(expr.value)
        case Projection():
            members = constructor_of(legend, expr.target.type, 0).members
            return f"field {members[expr.position].alias}"
        case Call():
            types = type_arguments_text(legend, expr.type_arguments)
            return f"call «{functions[expr.callee].name}»{types} at site {expr.site + 1}"
        case Application():
            return f"apply at site {expr.site + 1}"
        case Tag():
            callee = functions[expr.callee]
            names = [callee.parameters[init.position].binder.name for init in expr.captures]
            types = type_arguments_text(legend, expr.type_arguments)
            return f"tag «{callee.name}»{types}{with_names(names)}"
        case Primitive():
            return expr.operator.value
        case Construction() | Completion():
            constructor = constructor_of(legend, expr.type, expr.constructor)
            names = [constructor.members[init.position].alias for init in expr.inits]
            verb = "make" if isinstance(expr, Construction) else "complete"
            return f"{verb} «{constructor.alias}»{with_names(names)}"
        case Listing():
            return "list"
        case Binding():
            return f"let {binder_text(expr.binder)}"
        case Choice():
            return "if"
        case Selection():
            return "match"
        case Traversal():
            return f"{expr.walk.value} {binder_text(expr.element)}"
        case Reduction():
            return f"fold {binder_text(expr.accumulator)} and {binder_text(expr.element)}"
        case Absence():
            return "absent"
        case Presence():
            return "present"
        case Requirement():
            return "required"
        case Enclosure():
            return "enclosed"
        case Precomputed():
            return "at compile time"


def with_names(names: list[str]) -> str:
    return f" with {', '.join(names)}" if names else ""


def add_expr_lines(legend: Legend, lines: list[str], indent: str, expr: Expr) -> None:
    place = f"{expr.span.line}:{expr.span.column}"
    lines.append(f"{indent}{node_text(legend, expr)} : {type_text(legend, expr.type)} @{place}")
    deeper = indent + "  "
    match expr:
        case Binding():
            add_expr_lines(legend, lines, deeper, expr.value)
            add_expr_lines(legend, lines, indent, expr.body)
        case Selection():
            add_expr_lines(legend, lines, deeper, expr.subject)
            for arm in expr.arms:
                patterns = [pattern_text(legend, expr.subject.type, each) for each in arm.patterns]
                add_section(legend, lines, deeper, f"case {' or '.join(patterns)}", [arm.body])
        case _:
            for part in subexpressions(expr):
                add_expr_lines(legend, lines, deeper, part)


def add_section(
    legend: Legend, lines: list[str], indent: str, title: str, parts: list[Expr]
) -> None:
    lines.append(indent + title)
    for part in parts:
        add_expr_lines(legend, lines, indent + "  ", part)


def guard_text(guard: Guard) -> str:
    match guard:
        case StepGuard(site, argument, parameter):
            return f"site {site + 1}: argument {argument + 1} below parameter {parameter + 1}"
        case MeasureGuard(site):
            return f"site {site + 1}: measure"


def dump_function(program: Program, function: Function) -> list[str]:
    legend = Legend(program, function.type_parameters)
    marks = "".join(
        [
            " total" if function.is_total else "",
            " recursive" if function.is_recursive else "",
            " exported" if function.is_exported else "",
            " twinned" if function.has_twin else "",
        ]
    )
    lines = [f"function «{function.name}»{bracketed(function.type_parameters)}{marks}"]
    for parameter in function.parameters:
        lines.append(
            f"  accepts {binder_text(parameter.binder)}: {type_text(legend, parameter.type)}"
        )
    lines.append(f"  returns {type_text(legend, function.outcome)}")
    lines += [f"  guard at {guard_text(guard)}" for guard in function.guards]
    if function.measure is not None:
        add_section(legend, lines, "  ", "decreases", [function.measure])
    for clause in function.preconditions:
        add_section(legend, lines, "  ", f"requires «{clause.name}»", [clause.test])
    for clause in function.postconditions:
        title = f"ensures «{clause.name}» of #{function.result_slot + 1}"
        add_section(legend, lines, "  ", title, [clause.test])
    for example in function.examples:
        title = f"example «{example.name}»{type_arguments_text(legend, example.type_arguments)}"
        add_section(legend, lines, "  ", title, [*example.arguments, example.wanted])
    add_section(legend, lines, "  ", f"body with {function.slot_count} slots", [function.body])
    return lines


def dump_definition(program: Program, definition: Definition) -> list[str]:
    legend = Legend(program, definition.type_parameters)
    kind = "record" if definition.is_record else "sum"
    lines = [f"{kind} «{definition.name}»{bracketed(definition.type_parameters)}"]
    for constructor in definition.constructors:
        members = [f"{each.name}: {type_text(legend, each.type)}" for each in constructor.members]
        lines.append(f"  «{constructor.name}»{with_names(members)}")
    return lines


def process_line(program: Program, process: Process) -> str:
    legend, functions = Legend(program, []), program.functions
    parts = [
        f"process «{process.name}» with state {type_text(legend, process.state)}",
        f"message {type_text(legend, process.message)}",
        f"start «{functions[process.start].name}»",
        f"handler «{functions[process.handler].name}»",
        f"fields {process.state_field + 1} and {process.actions_field + 1}",
        f"budget {number_text(process.budget) if process.budget else 'none'}",
        f"mailbox {number_text(process.mailbox) if process.mailbox else 'none'}",
    ]
    return ", ".join(parts)


def dump_supervision(program: Program, supervision: Supervision) -> list[str]:
    system, lines = program.system, [f"supervision «{supervision.name}»"]
    for child in supervision.children:
        if child.is_process:
            title = f"process «{system.processes[child.position].name}»"
        else:
            title = f"supervision «{system.supervisions[child.position].name}»"
        lines.append(f"  {title}: {child.strategy.value}")
    if limit := supervision.threshold:
        failures, window = number_text(limit.failures), number_text(limit.window)
        lines.append(f"  past {failures} within {window}: {limit.strategy.value}")
    return lines


def dump_run(program: Program, run: Run) -> list[str]:
    legend, processes = Legend(program, []), program.system.processes
    lines = [f"run «{run.name}» on seeds {run.first_seed} to {run.last_seed}"]
    for given in run.givens:
        title = f"given «{processes[given.process].name}»"
        add_section(legend, lines, "  ", title, [given.message])
    for each in run.expectations:
        title = f"expected «{processes[each.process].name}» {claim_text(each.claim)}"
        add_section(legend, lines, "  ", title, claimed_values(each.claim))
    return lines


def claim_text(claim: Claim) -> str:
    if isinstance(claim, StrategyClaim):
        return f"{claim.strategy.value} {number_text(claim.count)}"
    return "equals" if isinstance(claim, EqualsClaim) else "any of"


def is_user_module(program: Program, module: int) -> bool:
    return module != NO_MODULE and not program.origins[module].is_library


def dump_typed(program: Program) -> str:
    """The records, sums and functions of the user's modules, then the plans and the system."""
    lines = []
    for definition in program.definitions:
        if is_user_module(program, definition.module):
            lines += dump_definition(program, definition)
    for function in program.functions:
        if is_user_module(program, function.module):
            lines += dump_function(program, function)
    for plan in program.plans:
        state = type_text(Legend(program, []), plan.type)
        start, step = (program.functions[plan.start].name, program.functions[plan.step].name)
        lines.append(f"plan «{plan.name}» with state {state}, start «{start}», step «{step}»")
    lines += [process_line(program, each) for each in program.system.processes]
    for supervision in program.system.supervisions:
        lines += dump_supervision(program, supervision)
    for run in program.system.runs:
        lines += dump_run(program, run)
    return "".join(line + "\n" for line in lines)
