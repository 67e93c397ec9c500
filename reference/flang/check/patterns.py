"""Check patterns against their subject (checking 5), and write out `else return`."""

from flang.check.declarations import Role
from flang.check.demands import admit_null, demand_sequence, may_be_absent
from flang.check.forms import scalar_type
from flang.check.lookup import Maker, find_variant, fresh_maker, maker_inlets
from flang.check.solver import (
    ANYWHERE,
    Setting,
    Solver,
    complain,
    expect_type,
    fresh_local,
    instantiate,
)
from flang.check.typed import (
    AnyPattern,
    Arm,
    Bind,
    ConsPattern,
    Construction,
    EmptyPattern,
    Expr,
    Init,
    LiteralPattern,
    Local,
    Pattern,
    VariantPattern,
)
from flang.check.types import ERROR, DataType, NamedType, Type, substitute
from flang.check.unify import follow
from flang.messages import say
from flang.problem import Span
from flang.syntax.tree import (
    AnyPatternSyntax,
    ConsPatternSyntax,
    EmptyPatternSyntax,
    LiteralPatternSyntax,
    PatternSyntax,
    VariantPatternSyntax,
)

PATTERN = Role("pattern-misfit", "", "")


def check_pattern(
    setting: Setting, solver: Solver, span: Span, subject: Expr, pattern: PatternSyntax
) -> Pattern | None:
    """Give the pattern's names their types. A faulty pattern is reported and gives nothing."""
    count = len(solver.problems)
    checked: Pattern | None
    match pattern:
        case VariantPatternSyntax():
            return check_variant_pattern(setting, solver, span, subject.type, pattern)
        case AnyPatternSyntax(binder):
            if binder is not None:
                solver.locals[binder.slot] = subject.type
            checked = AnyPattern(binder)
        case LiteralPatternSyntax(value):
            if value is None and may_be_absent(subject):
                admit_null(solver, span, subject)
            else:
                expect_type(setting, solver, span, subject.type, scalar_type(value), PATTERN)
            checked = LiteralPattern(value)
        case EmptyPatternSyntax():
            demand_sequence(setting, solver, span, subject.type, PATTERN, span)
            checked = EmptyPattern()
        case ConsPatternSyntax(front, rest):
            parts = demand_sequence(setting, solver, span, subject.type, PATTERN, span)
            solver.locals[front.slot], solver.locals[rest.slot] = parts.front, parts.rest
            checked = ConsPattern(front, rest)
    return checked if len(solver.problems) == count else None


def pattern_maker(
    setting: Setting, solver: Solver, span: Span, subject: Type, name: str
) -> Maker | None:
    subject = follow(solver.unifier.bindings, subject)
    if type(subject) is NamedType:
        constructor = setting.declarations.indexes[subject.definition].variants.get(name)
        if constructor is not None:
            return Maker(subject, constructor)
    maker = find_variant(setting, solver, span, name, "variant")
    if maker and expect_type(setting, solver, span, subject, maker.type, PATTERN):
        return maker
    return None


def check_variant_pattern(
    setting: Setting, solver: Solver, span: Span, subject: Type, pattern: VariantPatternSyntax
) -> Pattern | None:
    if maker := pattern_maker(setting, solver, span, subject, pattern.name):
        inlets = maker_inlets(setting, maker)
        binds = []
        for bind in pattern.binds:
            position = inlets.positions.get(bind.name)
            if position is None:
                complain(setting, solver, span, say("field-undeclared", pattern.name, bind.name))
            elif type(inlets.items[position].type) is DataType:
                complain(setting, solver, span, say("open-field-bound", bind.name))
            else:
                type_ = instantiate(solver, span, inlets.items[position].type, maker.type.arguments)
                solver.locals[bind.binder.slot] = type_
                binds.append(Bind(position, bind.binder))
        if len(binds) == len(pattern.binds):
            return VariantPattern(maker.constructor, binds)
    for bind in pattern.binds:
        solver.locals[bind.binder.slot] = ERROR
    return None


def passing_arms(
    setting: Setting, solver: Solver, span: Span, subject: Type, first: Arm, wanted: Type
) -> list[Arm]:
    """The cases of `else return`: one for each variant that `first` does not take."""
    subject = follow(solver.unifier.bindings, subject)
    match first.patterns, subject:
        case [VariantPattern(taken)], NamedType() as owner:
            count = len(setting.declarations.indexes[owner.definition].fields)
            others = [Maker(owner, each) for each in range(count) if each != taken]
            return [passing_arm(setting, solver, span, maker, wanted) for maker in others]
        case _:
            return []


def passing_arm(setting: Setting, solver: Solver, span: Span, maker: Maker, wanted: Type) -> Arm:
    rebuilt = fresh_maker(setting, solver, maker.type.definition, maker.constructor).type
    inlets = maker_inlets(setting, maker)
    binds, inits = [], []
    for position, inlet in enumerate(inlets.items):
        if type(inlet.type) is DataType:
            complain(setting, solver, span, say("open-field-bound", inlet.role.part))
        held = instantiate(solver, span, inlet.type, maker.type.arguments)
        needed = substitute(inlet.type, rebuilt.arguments)
        expect_type(setting, solver, span, held, needed, ANYWHERE)
        binder = fresh_local(solver, inlet.role.part, held)
        binds.append(Bind(position, binder))
        inits.append(Init(position, Local(span, held, binder.slot)))
    expect_type(setting, solver, span, rebuilt, wanted, Role("passed-on-misfit", "", ""))
    body = Construction(span, rebuilt, maker.constructor, inits)
    return Arm([VariantPattern(maker.constructor, binds)], body)
