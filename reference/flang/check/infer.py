"""Infer the types of expressions, and build the typed tree (checking 3 and 4).

`let`, `if` and `match` push the wanted type into their results, so an error is reported at the
branch that makes it. Every other form finds its own type, which is then unified with the wanted
one. The tree holds unknowns until `finish` replaces them.
"""

from collections.abc import Callable
from typing import Any

from flang.check.actions import check_action
from flang.check.declarations import Inlet, Role
from flang.check.demands import (
    admit_null,
    as_optional,
    demand_sequence,
    demand_text,
    faulty_form,
    field_read,
    may_be_absent,
)
from flang.check.fields import (
    check_absent_fields,
    check_kept_fields,
    field_position,
    unwritten_fields,
)
from flang.check.forms import (
    FORM_TYPES,
    embedded_expr,
    equality_expr,
    operand_role,
    scalar_type,
    text_expr,
)
from flang.check.lookup import (
    Maker,
    candidates_for,
    find_callee,
    find_record,
    find_variant,
    maker_inlets,
)
from flang.check.patterns import check_pattern, passing_arms
from flang.check.precomputed import outer_locals
from flang.check.ranges import check_literal_range
from flang.check.scope import Declared, Kind
from flang.check.solver import (
    ANYWHERE,
    MatchNote,
    Setting,
    Solver,
    complain,
    describe_type,
    expect_type,
    fresh_local,
    fresh_unknown,
    fresh_unknowns,
    instantiate,
    note_size,
    try_unify,
)
from flang.check.typed import (
    ACTION,
    Absence,
    Application,
    Arm,
    Binding,
    Call,
    Choice,
    Completion,
    Construction,
    Enclosure,
    Expr,
    Init,
    Listing,
    Literal,
    Local,
    Precomputed,
    Primitive,
    Reduction,
    Selection,
    Tag,
    Traversal,
)
from flang.check.types import (
    BOOLEAN,
    DATA,
    NULL,
    NUMBER,
    DataType,
    ErrorType,
    FunctionType,
    ListType,
    OptionalType,
    Range,
    Type,
    UnknownType,
    substitute,
)
from flang.check.unify import follow, is_same_leaf
from flang.messages import say
from flang.problem import Span
from flang.syntax import tree
from flang.syntax.tree import InitSyntax, Operator, Syntax, Walk

CONDITION = Role("condition-misfit", "", "")
COMPARED = Role("compared-misfit", "", "")

# Stands for the type of a name bound to the empty list. No local has this type.
EMPTY_LIST = DATA


def infer(setting: Setting, solver: Solver, syntax: Syntax) -> Expr:
    return INFER[type(syntax)](setting, solver, syntax)


def check(setting: Setting, solver: Solver, syntax: Syntax, wanted: Type, role: Role) -> Expr:
    if push := CHECK.get(type(syntax)):
        return push(setting, solver, syntax, wanted, role)
    if type(syntax) is tree.FieldSyntax:
        expr = infer_field(setting, solver, syntax, role)
    else:
        expr = INFER[type(syntax)](setting, solver, syntax)
    if not is_same_leaf(expr.type, wanted):
        expect_type(setting, solver, syntax.span, expr.type, wanted, role)
    return expr


def infer_branching(setting: Setting, solver: Solver, syntax: Syntax) -> Expr:
    return check(setting, solver, syntax, fresh_unknown(solver), ANYWHERE)


def infer_all(setting: Setting, solver: Solver, parts: list[Syntax]) -> list[Expr]:
    return [infer(setting, solver, part) for part in parts]


def infer_faulty(setting: Setting, solver: Solver, span: Span, inits: list[InitSyntax]) -> Expr:
    return faulty_form(span, infer_all(setting, solver, [init.value for init in inits]))


def check_let(
    setting: Setting, solver: Solver, syntax: tree.LetSyntax, wanted: Type, role: Role
) -> Expr:
    value = infer(setting, solver, syntax.value)
    is_empty_list = type(syntax.value) is tree.ListSyntax and not syntax.value.items
    solver.locals[syntax.binder.slot] = EMPTY_LIST if is_empty_list else value.type
    body = check(setting, solver, syntax.body, wanted, role)
    return Binding(syntax.span, wanted, syntax.binder, value, body)


def check_choice(
    setting: Setting, solver: Solver, syntax: tree.IfSyntax, wanted: Type, role: Role
) -> Expr:
    test = check(setting, solver, syntax.test, BOOLEAN, CONDITION)
    taken = check(setting, solver, syntax.taken, wanted, role)
    otherwise = check(setting, solver, syntax.otherwise, wanted, role)
    return Choice(syntax.span, wanted, test, taken, otherwise)


def check_match(
    setting: Setting, solver: Solver, syntax: tree.MatchSyntax, wanted: Type, role: Role
) -> Expr:
    subject = infer(setting, solver, syntax.subject)
    arms = []
    for case in syntax.cases:
        found = [check_pattern(setting, solver, case.span, subject, each) for each in case.patterns]
        body = check(setting, solver, case.body, wanted, role)
        arms.append(Arm([pattern for pattern in found if pattern], body))
    if syntax.returns_rest:
        arms += passing_arms(setting, solver, syntax.span, subject.type, arms[0], wanted)
    else:
        solver.matches.append(MatchNote(syntax.span, subject.type, syntax.cases, arms))
    null = tree.LiteralPatternSyntax(None)
    if may_be_absent(subject) and any(null in case.patterns for case in syntax.cases):
        subject = as_optional(subject, subject.type)
    return Selection(syntax.span, wanted, subject, arms)


def infer_literal(setting: Setting, solver: Solver, syntax: tree.LiteralSyntax) -> Expr:
    return Literal(syntax.span, scalar_type(syntax.value), syntax.value)


def infer_local(setting: Setting, solver: Solver, syntax: tree.LocalSyntax) -> Expr:
    type_ = solver.locals[syntax.slot]
    if type_ is EMPTY_LIST:
        return Listing(syntax.span, ListType(fresh_unknown(solver)), [])
    return Local(syntax.span, type_, syntax.slot)


def infer_field(
    setting: Setting, solver: Solver, syntax: tree.FieldSyntax, role: Role = ANYWHERE
) -> Expr:
    target = infer(setting, solver, syntax.target)
    return field_read(setting, solver, syntax.span, target, syntax.name, role)


def infer_list(setting: Setting, solver: Solver, syntax: tree.ListSyntax) -> Expr:
    element = fresh_unknown(solver)
    items = [check(setting, solver, item, element, ANYWHERE) for item in syntax.items]
    return Listing(syntax.span, note_size(solver, syntax.span, ListType(element)), items)


def infer_embedded(setting: Setting, solver: Solver, syntax: tree.EmbedSyntax) -> Expr:
    return embedded_expr(setting.declarations.names.modules[setting.holder.module], syntax)


def infer_compile_time(setting: Setting, solver: Solver, syntax: tree.CompileTimeSyntax) -> Expr:
    if names := outer_locals(syntax.value, syntax.first_slot):
        complain(setting, solver, syntax.span, say("compile-time-local", names[0]))
    value = infer(setting, solver, syntax.value)
    solver.site_count += 1
    solver.has_forms = True
    return Precomputed(syntax.span, value.type, solver.site_count - 1, value)


def check_inlet(
    setting: Setting, solver: Solver, syntax: Syntax, inlet: Inlet, arguments: tuple[Type, ...]
) -> Expr:
    """Check the value of a parameter or a field, whose owner has these type arguments."""
    wanted = substitute(inlet.type, arguments) if arguments else inlet.type
    if type(wanted) is DataType:
        return Enclosure(syntax.span, DATA, infer(setting, solver, syntax))
    content = wanted.element if type(wanted) is OptionalType else wanted
    if content is not wanted and is_null(syntax):
        return as_optional(infer(setting, solver, syntax), content)
    expr = check(setting, solver, syntax, content, inlet.role)
    if inlet.range is not Range.UNBOUNDED:
        check_literal_range(setting, solver, expr, inlet.range)
    return expr if content is wanted else as_optional(expr, content)


def is_null(syntax: Syntax) -> bool:
    return type(syntax) is tree.LiteralSyntax and syntax.value is None


def infer_name(setting: Setting, solver: Solver, syntax: tree.NameSyntax) -> Expr:
    span, name = syntax.span, syntax.name
    if not setting.is_example and (found := candidates_for(setting, Kind.FUNCTION, name)):
        return infer_call(setting, solver, span, name, found, [])
    maker = find_variant(setting, solver, span, name, "variant" if setting.is_example else "name")
    return infer_construction(setting, solver, span, name, maker, [])


def infer_written_call(setting: Setting, solver: Solver, syntax: tree.CallSyntax) -> Expr:
    found = candidates_for(setting, Kind.FUNCTION, syntax.name)
    return infer_call(setting, solver, syntax.span, syntax.name, found, syntax.arguments)


def infer_call(
    setting: Setting,
    solver: Solver,
    span: Span,
    name: str,
    found: list[Declared],
    written: list[Syntax],
) -> Expr:
    callee = find_callee(setting, solver, span, name, found)
    if callee is None:
        return faulty_form(span, infer_all(setting, solver, written))
    signature = setting.declarations.signatures[callee]
    inlets = signature.inlets.items
    types = fresh_unknowns(solver, len(signature.declaration.type_parameters))
    arguments = [
        check_inlet(setting, solver, argument, inlet, types)
        for argument, inlet in zip(written, inlets, strict=False)
    ]
    if len(written) != len(inlets):
        arguments += infer_all(setting, solver, written[len(inlets) :])
        complain(
            setting, solver, span, say("call-count", name, str(len(inlets)), str(len(written)))
        )
    outcome = instantiate(solver, span, signature.plain_outcome, types)
    solver.site_count += 1
    return Call(span, outcome, solver.site_count - 1, callee, types, arguments)


def infer_application(setting: Setting, solver: Solver, syntax: tree.ApplySyntax) -> Expr:
    span, written = syntax.span, syntax.arguments
    target = infer(setting, solver, syntax.target)
    if isinstance(follow(solver.unifier.bindings, target.type), UnknownType):
        fresh = FunctionType(fresh_unknowns(solver, len(written)), fresh_unknown(solver))
        try_unify(setting, solver, span, target.type, fresh)
    applied = follow(solver.unifier.bindings, target.type)
    if isinstance(applied, FunctionType) and len(applied.parameters) == len(written):
        arguments = [
            check(setting, solver, argument, wanted, ANYWHERE)
            for argument, wanted in zip(written, applied.parameters, strict=True)
        ]
        solver.site_count += 1
        return Application(span, applied.outcome, solver.site_count - 1, target, arguments)
    shown, count = describe_type(setting, solver, applied), str(len(written))
    if isinstance(applied, FunctionType):
        message = say("application-count", shown, str(len(applied.parameters)), count)
        complain(setting, solver, span, message)
    elif not isinstance(applied, ErrorType):
        complain(setting, solver, span, say("applied-non-function", shown))
    return faulty_form(span, [target, *infer_all(setting, solver, written)])


def infer_tag(setting: Setting, solver: Solver, syntax: tree.TagSyntax) -> Expr:
    span, name = syntax.span, syntax.name
    callee = find_callee(setting, solver, span, name, candidates_for(setting, Kind.FUNCTION, name))
    if callee is None:
        return infer_faulty(setting, solver, span, syntax.inits)
    signature = setting.declarations.signatures[callee]
    inlets = signature.inlets
    if strangers := [init.name for init in syntax.inits if init.name not in inlets.positions]:
        for stranger in strangers:
            complain(setting, solver, span, say("capture-undeclared", name, stranger))
        return infer_faulty(setting, solver, span, syntax.inits)
    types = fresh_unknowns(solver, len(signature.declaration.type_parameters))
    captures: list[Init] = []
    for init in syntax.inits:
        position = inlets.positions[init.name]
        if captures and position < captures[-1].position:
            complain(setting, solver, span, say("capture-order", name, init.name))
        value = check_inlet(setting, solver, init.value, inlets.items[position], types)
        captures.append(Init(position, value))
    left = tuple(inlets.items[each].type for each in unwritten_fields(inlets, syntax.inits))
    type_ = note_size(solver, span, substitute(FunctionType(left, signature.plain_outcome), types))
    return Tag(span, type_, callee, types, captures)


def infer_variant(setting: Setting, solver: Solver, syntax: tree.VariantSyntax) -> Expr:
    maker = find_variant(setting, solver, syntax.span, syntax.name, "variant")
    return infer_construction(setting, solver, syntax.span, syntax.name, maker, syntax.inits)


def infer_record(setting: Setting, solver: Solver, syntax: tree.RecordSyntax) -> Expr:
    span, name = syntax.span, syntax.name
    maker = find_record(setting, solver, span, name)
    if syntax.base is None:
        return infer_construction(setting, solver, span, name, maker, syntax.inits)
    return infer_update(setting, solver, span, name, maker, syntax.base, syntax.inits)


def infer_update(
    setting: Setting,
    solver: Solver,
    span: Span,
    name: str,
    maker: Maker | None,
    written_base: Syntax,
    written: list[InitSyntax],
) -> Expr:
    old = maker and find_record(setting, solver, span, name)
    if maker is None or old is None:
        return infer_faulty(setting, solver, span, [InitSyntax("", written_base), *written])
    base = check(setting, solver, written_base, old.type, ANYWHERE)
    # A second name for a local would keep it shared while its fields are updated.
    binder = None if isinstance(base, Local) else fresh_local(solver, "base", old.type)
    source = base if binder is None else Local(span, old.type, binder.slot)
    check_kept_fields(setting, solver, span, maker, old, written)
    inits = check_fields(setting, solver, span, name, maker, written)
    built = (
        Construction(span, maker.type, 0, inits)
        if is_complete(setting, maker, inits)
        else Completion(span, maker.type, 0, source, inits)
    )
    return built if binder is None else Binding(span, maker.type, binder, base, built)


def is_complete(setting: Setting, maker: Maker, inits: list[Init]) -> bool:
    return len(inits) == len(maker_inlets(setting, maker).items)


def infer_construction(
    setting: Setting,
    solver: Solver,
    span: Span,
    name: str,
    maker: Maker | None,
    written: list[InitSyntax],
) -> Expr:
    if maker is None:
        return infer_faulty(setting, solver, span, written)
    inits = check_fields(setting, solver, span, name, maker, written)
    if is_complete(setting, maker, inits):
        if maker.type.definition == ACTION:
            check_action(setting, solver, maker.constructor, inits)
        return Construction(span, maker.type, maker.constructor, inits)
    check_absent_fields(setting, solver, span, name, maker, written, inits)
    return Completion(span, maker.type, maker.constructor, Absence(span, NULL), inits)


def check_fields(
    setting: Setting, solver: Solver, span: Span, name: str, maker: Maker, written: list[InitSyntax]
) -> list[Init]:
    inlets, arguments = maker_inlets(setting, maker).items, maker.type.arguments
    if arguments:
        note_size(solver, span, maker.type)
    inits: list[Init] = []
    for init in written:
        position = field_position(setting, solver, span, name, maker, init.name, inits)
        if position is None:
            infer(setting, solver, init.value)
        else:
            value = check_inlet(setting, solver, init.value, inlets[position], arguments)
            inits.append(Init(position, value))
    return inits


def infer_operator(setting: Setting, solver: Solver, syntax: tree.OperatorSyntax) -> Expr:
    span, operator, written = syntax.span, syntax.operator, syntax.operands
    if form := FORM_TYPES.get(operator):
        types, name = fresh_unknowns(solver, form.arity), operator.value
        operands = []
        for position, operand in enumerate(written):
            wanted = substitute(form.operands[position], types)
            role = operand_role(form.is_builtin, name, position)
            operands.append(check(setting, solver, operand, wanted, role))
        return Primitive(span, substitute(form.outcome, types), operator, operands)
    return infer_inspection(setting, solver, span, operator, written)


def infer_inspection(
    setting: Setting, solver: Solver, span: Span, operator: Operator, written: list[Syntax]
) -> Expr:
    """The forms whose demands depend on the type of their first operand."""
    first = infer(setting, solver, written[0])
    if operator is Operator.EQUAL or operator is Operator.UNEQUAL:
        second = check_compared(setting, solver, written[0], first, written[1])
        return equality_expr(span, operator, first, second)
    if operator is Operator.TO_TEXT:
        demand_text(setting, solver, first.span, first.type)
        return text_expr(solver, span, first)
    role = operand_role(True, operator.value, 0)
    parts = demand_sequence(setting, solver, first.span, first.type, role, written[-1].span)
    if operator is not Operator.CONTAINS:
        return Primitive(
            span, NUMBER if operator is Operator.LENGTH else BOOLEAN, operator, [first]
        )
    sought = check(setting, solver, written[1], parts.front, operand_role(True, operator.value, 1))
    return Primitive(span, BOOLEAN, operator, [first, sought])


def check_compared(
    setting: Setting, solver: Solver, left_syntax: Syntax, left: Expr, syntax: Syntax
) -> Expr:
    """Check the right operand of an equality. Null may stand beside an optional field."""
    if is_null(syntax) and may_be_absent(left):
        admit_null(solver, syntax.span, left)
        return infer(setting, solver, syntax)
    if not (is_null(left_syntax) and type(syntax) is tree.FieldSyntax):
        return check(setting, solver, syntax, left.type, COMPARED)
    right = infer(setting, solver, syntax)
    if may_be_absent(right):
        admit_null(solver, syntax.span, right)
    else:
        expect_type(setting, solver, syntax.span, right.type, left.type, COMPARED)
    return right


def infer_walk(setting: Setting, solver: Solver, syntax: tree.WalkSyntax) -> Expr:
    span, walk = syntax.span, syntax.walk
    is_builtin = walk is not Walk.FOR_ALL
    element = fresh_unknown(solver)
    role = operand_role(is_builtin, walk.value, 0)
    over = check(setting, solver, syntax.over, ListType(element), role)
    solver.locals[syntax.element.slot] = element
    if walk is Walk.MAP:
        body = infer(setting, solver, syntax.body)
        type_ = note_size(solver, span, ListType(body.type))
    else:
        body = check(setting, solver, syntax.body, BOOLEAN, operand_role(is_builtin, walk.value, 1))
        type_ = ListType(element) if is_builtin else BOOLEAN
    return Traversal(span, type_, walk, over, syntax.element, body)


def infer_fold(setting: Setting, solver: Solver, syntax: tree.FoldSyntax) -> Expr:
    element = fresh_unknown(solver)
    over = check(setting, solver, syntax.over, ListType(element), operand_role(True, "fold", 0))
    start = infer(setting, solver, syntax.start)
    solver.locals[syntax.accumulator.slot] = start.type
    solver.locals[syntax.element.slot] = element
    body = check(setting, solver, syntax.body, start.type, operand_role(True, "fold", 2))
    return Reduction(syntax.span, start.type, over, start, syntax.accumulator, syntax.element, body)


CHECK: dict[type, Callable[[Setting, Solver, Any, Type, Role], Expr]] = {
    tree.LetSyntax: check_let,
    tree.IfSyntax: check_choice,
    tree.MatchSyntax: check_match,
}

INFER: dict[type, Callable[[Setting, Solver, Any], Expr]] = {
    **dict.fromkeys(CHECK, infer_branching),
    tree.LiteralSyntax: infer_literal,
    tree.LocalSyntax: infer_local,
    tree.NameSyntax: infer_name,
    tree.FieldSyntax: infer_field,
    tree.CallSyntax: infer_written_call,
    tree.ApplySyntax: infer_application,
    tree.TagSyntax: infer_tag,
    tree.OperatorSyntax: infer_operator,
    tree.VariantSyntax: infer_variant,
    tree.RecordSyntax: infer_record,
    tree.ListSyntax: infer_list,
    tree.WalkSyntax: infer_walk,
    tree.FoldSyntax: infer_fold,
    tree.EmbedSyntax: infer_embedded,
    tree.CompileTimeSyntax: infer_compile_time,
}
