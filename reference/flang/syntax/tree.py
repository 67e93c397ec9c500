"""The tree of one source file, with derived forms and shorthands already expanded.

The parser resolves locals. Each has a slot, which is numbered within its function and is never
bound twice on one path, so no later stage needs a scope of names.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from flang.problem import Span

Scalar = float | str | bool | None


class Surface(Enum):
    RUSSIAN = "ru"
    ENGLISH = "en"
    ESPERANTO = "eo"
    CHINESE = "zh"


class Operator(Enum):
    """The operators and builtin forms. Each value is the name that `flang ast` prints."""

    ADD = "add"
    SUBTRACT = "sub"
    MULTIPLY = "mul"
    DIVIDE = "div"
    MODULO = "mod"
    PERCENT = "percent"
    EQUAL = "eq"
    UNEQUAL = "neq"
    GREATER = "gt"
    LESS = "lt"
    AT_LEAST = "gte"
    AT_MOST = "lte"
    CONCAT = "concat"
    LENGTH = "length"
    IS_EMPTY = "empty"
    HEAD = "head"
    TAIL = "tail"
    ITEM = "item"
    APPEND = "append"  # The form `add`; `flang ast` prints it as "add".
    PREPEND = "prepend"
    CONTAINS = "contains"
    BEGINS_WITH = "beginsWith"
    CHAR = "char"
    SUBSTRING = "substring"
    JOIN = "join"
    SPLIT = "split"
    DECOMPOSE = "decompose"
    CHAR_CODE = "charCode"
    CHAR_FROM_CODE = "charFromCode"
    HASH256 = "hash256"
    TO_NUMBER = "toNumber"
    TO_NUMBER_OR_FAIL = "toNumberOrFail"
    TO_TEXT = "toText"


class Walk(Enum):
    MAP = "map"
    FILTER = "filter"
    FOR_ALL = "forallIn"


@dataclass(slots=True)
class ScalarTypeSyntax:
    kind: str  # "number", "string", "flag" or "nothing"


@dataclass(slots=True)
class ListTypeSyntax:
    element: TypeSyntax


@dataclass(slots=True)
class NamedTypeSyntax:
    name: str
    arguments: list[TypeSyntax]


@dataclass(slots=True)
class StateTypeSyntax:
    name: str


@dataclass(slots=True)
class FunctionTypeSyntax:
    parameters: list[TypeSyntax]
    outcome: TypeSyntax


TypeSyntax = (
    ScalarTypeSyntax | ListTypeSyntax | NamedTypeSyntax | StateTypeSyntax | FunctionTypeSyntax
)


@dataclass(slots=True)
class Binder:
    """A new local. A name that ends in U+0000 was made by an expansion."""

    name: str
    slot: int


@dataclass(slots=True)
class BindSyntax:
    name: str
    binder: Binder


@dataclass(slots=True)
class EmptyPatternSyntax:
    pass


@dataclass(slots=True)
class ConsPatternSyntax:
    front: Binder
    rest: Binder


@dataclass(slots=True)
class VariantPatternSyntax:
    name: str
    binds: list[BindSyntax]


@dataclass(slots=True)
class LiteralPatternSyntax:
    value: Scalar


@dataclass(slots=True)
class AnyPatternSyntax:
    binder: Binder | None


PatternSyntax = (
    EmptyPatternSyntax
    | ConsPatternSyntax
    | VariantPatternSyntax
    | LiteralPatternSyntax
    | AnyPatternSyntax
)


@dataclass(slots=True)
class CaseSyntax:
    span: Span
    patterns: list[PatternSyntax]
    body: Syntax


@dataclass(slots=True)
class InitSyntax:
    name: str
    value: Syntax


@dataclass(slots=True)
class LiteralSyntax:
    span: Span
    value: Scalar


@dataclass(slots=True)
class LocalSyntax:
    span: Span
    name: str
    slot: int


@dataclass(slots=True)
class NameSyntax:
    """A name that is no local: a call with no arguments, or a variant with no fields."""

    span: Span
    name: str


@dataclass(slots=True)
class FieldSyntax:
    span: Span
    target: Syntax
    name: str


@dataclass(slots=True)
class CallSyntax:
    span: Span
    name: str
    arguments: list[Syntax]


@dataclass(slots=True)
class ApplySyntax:
    span: Span
    target: Syntax
    arguments: list[Syntax]


@dataclass(slots=True)
class TagSyntax:
    span: Span
    name: str
    inits: list[InitSyntax]


@dataclass(slots=True)
class OperatorSyntax:
    span: Span
    operator: Operator
    operands: list[Syntax]


@dataclass(slots=True)
class VariantSyntax:
    span: Span
    name: str
    inits: list[InitSyntax]


@dataclass(slots=True)
class RecordSyntax:
    span: Span
    name: str
    base: Syntax | None
    inits: list[InitSyntax]


@dataclass(slots=True)
class ListSyntax:
    span: Span
    items: list[Syntax]


@dataclass(slots=True)
class LetSyntax:
    span: Span
    binder: Binder
    value: Syntax
    body: Syntax


@dataclass(slots=True)
class IfSyntax:
    span: Span
    test: Syntax
    taken: Syntax
    otherwise: Syntax


@dataclass(slots=True)
class MatchSyntax:
    span: Span
    subject: Syntax
    cases: list[CaseSyntax]
    returns_rest: bool


@dataclass(slots=True)
class WalkSyntax:
    span: Span
    walk: Walk
    over: Syntax
    element: Binder
    body: Syntax


@dataclass(slots=True)
class FoldSyntax:
    span: Span
    over: Syntax
    start: Syntax
    accumulator: Binder
    element: Binder
    body: Syntax


@dataclass(slots=True)
class EmbedSyntax:
    span: Span
    path: str
    is_folder: bool


@dataclass(slots=True)
class CompileTimeSyntax:
    """The locals that `value` binds itself have the slots from `first_slot` on."""

    span: Span
    value: Syntax
    first_slot: int


Syntax = (
    LiteralSyntax
    | LocalSyntax
    | NameSyntax
    | FieldSyntax
    | CallSyntax
    | ApplySyntax
    | TagSyntax
    | OperatorSyntax
    | VariantSyntax
    | RecordSyntax
    | ListSyntax
    | LetSyntax
    | IfSyntax
    | MatchSyntax
    | WalkSyntax
    | FoldSyntax
    | EmbedSyntax
    | CompileTimeSyntax
)


@dataclass(slots=True)
class ParameterSyntax:
    span: Span
    binder: Binder
    written: TypeSyntax


@dataclass(slots=True)
class ContractSyntax:
    span: Span
    name: str
    test: Syntax


@dataclass(slots=True)
class ExampleSyntax:
    span: Span
    name: str
    givens: list[InitSyntax]
    wanted: Syntax


@dataclass(slots=True)
class FunctionDeclaration:
    span: Span
    name: str
    is_total: bool
    type_parameters: list[str]
    parameters: list[ParameterSyntax]
    outcome: TypeSyntax | None
    measure: Syntax | None
    preconditions: list[ContractSyntax]
    postconditions: list[ContractSyntax]
    examples: list[ExampleSyntax]
    body: Syntax
    result_slot: int
    slot_count: int


@dataclass(slots=True)
class FieldDeclaration:
    span: Span
    name: str
    written: TypeSyntax
    is_optional: bool


@dataclass(slots=True)
class VariantDeclaration:
    span: Span
    name: str
    fields: list[FieldDeclaration]


@dataclass(slots=True)
class RecordDefinition:
    fields: list[FieldDeclaration]


@dataclass(slots=True)
class SumDefinition:
    variants: list[VariantDeclaration]


@dataclass(slots=True)
class AliasDefinition:
    written: TypeSyntax


@dataclass(slots=True)
class TypeDeclaration:
    span: Span
    name: str
    type_parameters: list[str]
    definition: RecordDefinition | SumDefinition | AliasDefinition


@dataclass(slots=True)
class ImportDeclaration:
    span: Span
    name: str
    path: str | None
    admitted: list[str] | None


@dataclass(slots=True)
class PlanDeclaration:
    span: Span
    name: str
    written: TypeSyntax
    start: str
    step: str


@dataclass(slots=True)
class SystemLine:
    """`kind` is the id of its first keyword, and the parts that such a line lacks are empty.

    `verb` is "strategy" on each line that has one, and "cmpEq" or "any" on other expectations.
    """

    span: Span
    kind: str
    name: str
    verb: str
    strategy: str
    written: TypeSyntax | None
    numbers: list[float]
    values: list[Syntax]


@dataclass(slots=True)
class SystemDeclaration:
    """`kind` is "process", "supervision" or "run"."""

    span: Span
    kind: str
    name: str
    lines: list[SystemLine]


@dataclass(slots=True)
class MonadDeclaration:
    span: Span
    name: str
    parameter: str
    unit: str
    flattener: str


@dataclass(slots=True)
class NoteDeclaration:
    span: Span
    text: str


@dataclass(slots=True)
class SkippedDeclaration:
    """A declaration or clause of the proof layer. `kind` is the id of its first keyword."""

    span: Span
    kind: str
    name: str | None


@dataclass(slots=True)
class FileSyntax:
    name: str
    surface: Surface
    imports: list[ImportDeclaration]
    exported: list[str] | None
    types: list[TypeDeclaration]
    functions: list[FunctionDeclaration]
    plans: list[PlanDeclaration]
    system: list[SystemDeclaration]
    monads: list[MonadDeclaration]
    notes: list[NoteDeclaration]
    skipped: list[SkippedDeclaration]
    embeds: list[EmbedSyntax]  # Every embedded form in the file, as written, for the linker.
