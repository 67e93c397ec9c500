"""List what a term, an action or a block of lowered code holds."""

from flang.lower.lowered import (
    Action,
    Again,
    Assign,
    Branch,
    Each,
    HasCase,
    Insist,
    Invoke,
    Leave,
    Make,
    Operate,
    Perform,
    Statement,
    Term,
    Yield,
)


def term_operands(term: Term) -> list[Term]:
    if isinstance(term, (Make, Operate, Invoke)):
        return term.operands
    return [term.subject] if isinstance(term, HasCase) else []


def operands_in(term: Term, name: str) -> list[Term]:
    """None, if the term is not that operation."""
    return term.operands if isinstance(term, Operate) and term.operation.name == name else []


def own_terms(action: Action) -> list[Term]:
    """The terms of an action, without those of its blocks."""
    match action:
        case Assign(term=term) | Perform(term) | Yield(term) | Leave(term):
            return [term]
        case Insist(test=test, holes=holes):
            return [test, *holes]
        case Again(operands):
            return operands
        case Branch():
            return [way.test for way in action.ways]
        case _:
            return []


def callees_in(action: Action) -> list[int]:
    return [term.callee for term in own_terms(action) if isinstance(term, Invoke)]


def is_limit(statement: Statement) -> bool:
    term = statement.action.term if isinstance(statement.action, Perform) else None
    return isinstance(term, Operate) and term.operation.name in ("count step", "check depth")


def opening_limits(block: list[Statement]) -> list[Statement]:
    """The step and the depth that a routine counts as it starts."""
    return [each for each in block[:2] if is_limit(block[0]) and is_limit(each)]


def all_actions(block: list[Statement]) -> list[Action]:
    """In written order, at any depth."""
    return add_actions([], block)


def add_actions(actions: list[Action], block: list[Statement]) -> list[Action]:
    for statement in block:
        actions.append(action := statement.action)
        if isinstance(action, Branch):
            for way in action.ways:
                add_actions(actions, way.block)
        elif isinstance(action, Each):
            add_actions(actions, action.block)
    return actions
