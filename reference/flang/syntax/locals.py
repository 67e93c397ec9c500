"""The locals in scope, and how a name finds one: exactly, or by its stem."""

from functools import cache

from flang.messages import say
from flang.problem import Span
from flang.syntax.cursor import Locals, Parser, refuse
from flang.syntax.tree import Binder, LocalSyntax, NameSyntax, Syntax
from flang.syntax.unicode import is_capitalised, lower_case

NO_SLOT = -1
RESULT = "результат"
MIN_STEM = 3
ENDINGS = (
    "ями ами ыми ими ого его ому ему "
    "ов ев ёв ей ий ый ая яя ое ее ую юю ых их ах ях ам ям ом ем ём ой а я у ю ы и е о"
)


def no_locals() -> Locals:
    return Locals({}, {}, [], 0)


@cache
def stem_of(name: str) -> str:
    lower = lower_case(name)
    for ending in ENDINGS.split(" "):
        if lower.endswith(ending) and len(lower) - len(ending) >= MIN_STEM:
            return lower[: -len(ending)]
    return lower


def slot_of(parser: Parser, name: str) -> int:
    return parser.locals.slots.get(name, NO_SLOT)


def new_binder(parser: Parser, name: str) -> Binder:
    """A local that is not in scope yet."""
    parser.locals.count += 1
    return Binder(name, parser.locals.count - 1)


def show_local(parser: Parser, binder: Binder) -> None:
    scope, earlier = parser.locals, slot_of(parser, binder.name)
    scope.hidden.append(Binder(binder.name, earlier))
    scope.slots[binder.name] = binder.slot
    if earlier == NO_SLOT and (stem := stem_of(binder.name)) != binder.name:
        scope.stems.setdefault(stem, []).append(binder.name)


def bind_local(parser: Parser, name: str) -> Binder:
    binder = new_binder(parser, name)
    show_local(parser, binder)
    return binder


def scope_size(parser: Parser) -> int:
    return len(parser.locals.hidden)


def leave_scope(parser: Parser, size: int) -> None:
    scope = parser.locals
    while len(scope.hidden) > size:
        earlier = scope.hidden.pop()
        scope.slots[earlier.name] = earlier.slot
        if earlier.slot == NO_SLOT and (stem := stem_of(earlier.name)) != earlier.name:
            scope.stems[stem].pop()


def forget_locals(parser: Parser) -> None:
    """Start a function. The tables stay, so that they need not grow again."""
    leave_scope(parser, 0)
    parser.locals.count = 0


def locals_with_stem(parser: Parser, stem: str) -> list[str]:
    names = parser.locals.stems.get(stem, [])
    return [stem, *names] if slot_of(parser, stem) != NO_SLOT and stem_of(stem) == stem else names


def resolve_name(parser: Parser, name: str, span: Span, is_called: bool) -> Syntax:
    """A name that is called may be a function's, however many locals share its stem."""
    slot = parser.locals.slots.get(name, NO_SLOT)
    if slot != NO_SLOT:
        return LocalSyntax(span, name, slot)
    candidates = [] if is_capitalised(name) else locals_with_stem(parser, stem_of(name))
    if not candidates or (is_called and len(candidates) > 1):
        return NameSyntax(span, name)
    if len(candidates) > 1:
        refuse(parser, span, say("ambiguous-stem", name, ", ".join(f"«{x}»" for x in candidates)))
    return LocalSyntax(span, candidates[0], slot_of(parser, candidates[0]))
