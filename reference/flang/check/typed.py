"""The typed program: what the checker gives to the evaluator and to lowering.

Names are resolved to positions, and no shorthand is left. A record is a definition with one
constructor. Each call and application has a site, unique in its function, that guards refer to.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from flang.check.types import Type
from flang.problem import Span
from flang.syntax.tree import Binder, Operator, Scalar, Walk

# The built-in definitions come first in every program, and belong to no module.
# Only a program with a process has the last.
NUMBER_OUTCOME, FILE, ORDER, RESPONSE, CONTINUATION, ACTION = range(6)
NO_MODULE = -1
# The constructors of «Action». Only a program that mentions the last has it.
SEND, SEND_AFTER, STOP, POSTPONE, CONTINUE, SPAWN, DELEGATE = range(7)


@dataclass(slots=True)
class Bind:
    position: int
    binder: Binder


@dataclass(slots=True)
class EmptyPattern:
    pass


@dataclass(slots=True)
class ConsPattern:
    front: Binder
    rest: Binder


@dataclass(slots=True)
class VariantPattern:
    constructor: int
    binds: list[Bind]


@dataclass(slots=True)
class LiteralPattern:
    value: Scalar


@dataclass(slots=True)
class AnyPattern:
    binder: Binder | None


Pattern = EmptyPattern | ConsPattern | VariantPattern | LiteralPattern | AnyPattern


@dataclass(slots=True)
class Arm:
    """One case. When it has several patterns, they bind nothing."""

    patterns: list[Pattern]
    body: Expr


@dataclass(slots=True)
class Init:
    """The value of a field or of a captured parameter."""

    position: int
    value: Expr


@dataclass(slots=True)
class Literal:
    span: Span
    type: Type
    value: Scalar


@dataclass(slots=True)
class Local:
    span: Span
    type: Type
    slot: int


@dataclass(slots=True)
class Projection:
    """A field of a value whose type has one constructor. It never fails."""

    span: Span
    type: Type
    target: Expr
    position: int


@dataclass(slots=True)
class Call:
    span: Span
    type: Type
    site: int
    callee: int
    type_arguments: tuple[Type, ...]
    arguments: list[Expr]


@dataclass(slots=True)
class Application:
    span: Span
    type: Type
    site: int
    target: Expr
    arguments: list[Expr]


@dataclass(slots=True)
class Tag:
    span: Span
    type: Type
    callee: int
    type_arguments: tuple[Type, ...]
    captures: list[Init]


@dataclass(slots=True)
class Primitive:
    span: Span
    type: Type
    operator: Operator
    operands: list[Expr]


@dataclass(slots=True)
class Construction:
    """Every field is given once, in the order of evaluation."""

    span: Span
    type: Type
    constructor: int
    inits: list[Init]


@dataclass(slots=True)
class Completion:
    """Only some fields are given. The others are those of `rest`, a local, or absent if it is."""

    span: Span
    type: Type
    constructor: int
    rest: Expr
    inits: list[Init]


@dataclass(slots=True)
class Listing:
    span: Span
    type: Type
    items: list[Expr]


@dataclass(slots=True)
class Binding:
    span: Span
    type: Type
    binder: Binder
    value: Expr
    body: Expr


@dataclass(slots=True)
class Choice:
    span: Span
    type: Type
    test: Expr
    taken: Expr
    otherwise: Expr


@dataclass(slots=True)
class Selection:
    """A match. With an optional subject, the literal null fits absence, and only it does."""

    span: Span
    type: Type
    subject: Expr
    arms: list[Arm]


@dataclass(slots=True)
class Traversal:
    span: Span
    type: Type
    walk: Walk
    over: Expr
    element: Binder
    body: Expr


@dataclass(slots=True)
class Reduction:
    span: Span
    type: Type
    over: Expr
    start: Expr
    accumulator: Binder
    element: Binder
    body: Expr


@dataclass(slots=True)
class Absence:
    """The optional value that is absent."""

    span: Span
    type: Type


@dataclass(slots=True)
class Presence:
    """A value as an optional one. Null, whatever its type, becomes absent."""

    span: Span
    type: Type
    value: Expr


@dataclass(slots=True)
class Requirement:
    """The content of an optional field. It fails when the field is absent."""

    span: Span
    type: Type
    value: Expr
    definition: int
    position: int


@dataclass(slots=True)
class Enclosure:
    """A value as data, for an open field."""

    span: Span
    type: Type
    value: Expr


@dataclass(slots=True)
class Precomputed:
    """`at compile time`. In a checked program `value` is a constant: its operand's value."""

    span: Span
    type: Type
    site: int
    value: Expr


Expr = (
    Literal
    | Local
    | Projection
    | Call
    | Application
    | Tag
    | Primitive
    | Construction
    | Completion
    | Listing
    | Binding
    | Choice
    | Selection
    | Traversal
    | Reduction
    | Absence
    | Presence
    | Requirement
    | Enclosure
    | Precomputed
)


@dataclass(slots=True)
class Member:
    """A field. `alias` is the English name of a built-in one, and otherwise the same as `name`."""

    name: str
    alias: str
    type: Type


@dataclass(slots=True)
class Constructor:
    name: str
    alias: str
    members: list[Member]


@dataclass(slots=True)
class Definition:
    module: int
    span: Span
    name: str
    alias: str
    is_record: bool
    type_parameters: list[str]
    constructors: list[Constructor]


@dataclass(slots=True)
class Parameter:
    binder: Binder
    type: Type


@dataclass(slots=True)
class Contract:
    """It fails with the message `key`, which is given the `name`."""

    key: str
    name: str
    test: Expr


@dataclass(slots=True)
class Example:
    span: Span
    name: str
    type_arguments: tuple[Type, ...]
    arguments: list[Expr]
    wanted: Expr


@dataclass(slots=True)
class StepGuard:
    """The call's argument at `argument` must be less than the caller's `parameter`."""

    site: int
    argument: int
    parameter: int


@dataclass(slots=True)
class MeasureGuard:
    site: int


Guard = StepGuard | MeasureGuard


@dataclass(slots=True)
class Function:
    """`guards` are sorted by site, and those of one site stand in the order that they run."""

    module: int
    span: Span
    name: str
    is_total: bool
    is_exported: bool
    has_twin: bool
    type_parameters: list[str]
    parameters: list[Parameter]
    outcome: Type
    measure: Expr | None
    preconditions: list[Contract]
    postconditions: list[Contract]
    examples: list[Example]
    body: Expr
    result_slot: int
    slot_count: int
    is_recursive: bool
    guards: list[Guard]
    forms: list[Precomputed]  # Its `at compile time` forms as written, outer ones first.


@dataclass(slots=True)
class Plan:
    name: str
    type: Type
    start: int
    step: int


class Strategy(Enum):
    RESTART = "restart"
    STOP = "stop"
    ESCALATE = "escalate"


@dataclass(slots=True)
class Oversight:
    """The supervision that lists a child, and the strategy written beside the child."""

    supervision: int
    strategy: Strategy


@dataclass(slots=True)
class Process:
    """`state_field` and `actions_field` are positions in the record that the handler returns."""

    module: int
    span: Span
    name: str
    state: Type
    message: Type
    start: int
    handler: int
    state_field: int
    actions_field: int
    budget: float | None
    mailbox: float | None
    oversight: Oversight | None


@dataclass(slots=True)
class Child:
    """`position` is among the processes, or else among the supervisions."""

    is_process: bool
    position: int
    strategy: Strategy


@dataclass(slots=True)
class Threshold:
    failures: float
    window: float
    strategy: Strategy


@dataclass(slots=True)
class Supervision:
    module: int
    span: Span
    name: str
    children: list[Child]
    threshold: Threshold | None
    oversight: Oversight | None


@dataclass(slots=True)
class Given:
    span: Span
    process: int
    message: Expr


@dataclass(slots=True)
class EqualsClaim:
    value: Expr


@dataclass(slots=True)
class AnyOfClaim:
    values: list[Expr]


@dataclass(slots=True)
class StrategyClaim:
    strategy: Strategy
    count: float


Claim = EqualsClaim | AnyOfClaim | StrategyClaim


@dataclass(slots=True)
class Expectation:
    span: Span
    process: int
    claim: Claim


@dataclass(slots=True)
class Run:
    """Its values are constants, as those of an example are."""

    module: int
    span: Span
    name: str
    first_seed: int
    last_seed: int
    givens: list[Given]
    expectations: list[Expectation]


@dataclass(slots=True)
class System:
    """The processes, supervisions and runs of all modules, in program order."""

    processes: list[Process]
    supervisions: list[Supervision]
    runs: list[Run]


@dataclass(slots=True)
class Origin:
    """What later stages need to know of a module."""

    name: str
    is_library: bool


@dataclass(slots=True)
class Program:
    """`visible` lists, in program order, the functions that a name in the entry can mean."""

    origins: list[Origin]
    definitions: list[Definition]
    functions: list[Function]
    plans: list[Plan]
    system: System
    visible: list[int]


def no_system() -> System:
    return System([], [], [])


def claimed_values(claim: Claim) -> list[Expr]:
    match claim:
        case EqualsClaim(value):
            return [value]
        case AnyOfClaim(values):
            return values
        case StrategyClaim():
            return []


def subexpressions(expr: Expr) -> list[Expr]:
    """The direct parts of an expression, in the order of evaluation."""
    match expr:
        case Local() | Literal() | Absence():
            return []
        case Projection():
            return [expr.target]
        case Call():
            return expr.arguments
        case Primitive():
            return expr.operands
        case Binding():
            return [expr.value, expr.body]
        case Construction():
            return [init.value for init in expr.inits]
        case Completion():
            return [expr.rest, *[init.value for init in expr.inits]]
        case Choice():
            return [expr.test, expr.taken, expr.otherwise]
        case Selection():
            return [expr.subject, *(arm.body for arm in expr.arms)]
        case Listing():
            return expr.items
        case Traversal():
            return [expr.over, expr.body]
        case Reduction():
            return [expr.over, expr.start, expr.body]
        case Application():
            return [expr.target, *expr.arguments]
        case Tag():
            return [capture.value for capture in expr.captures]
        case Presence() | Requirement() | Enclosure() | Precomputed():
            return [expr.value]


def twin_name(origins: list[Origin], twinned: Function) -> str:
    """As `twins.tsv` has it."""
    return f"{origins[twinned.module].name}.{twinned.name}"


def library_name(origins: list[Origin], function: Function) -> str:
    """The same for any function of the library, and empty for others."""
    return twin_name(origins, function) if origins[function.module].is_library else ""
