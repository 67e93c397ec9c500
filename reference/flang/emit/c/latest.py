"""Keep in a variable the last number of a list that a loop both adds to and reads by position.

Such a loop fills a table, and mostly wants the number that it has just added. Read back from
memory, that would take longer than the rest of the turn.
"""

from flang.emit.c.locals import Scope
from flang.lower.contents import all_actions, operands_in, own_terms
from flang.lower.lowered import Statement, Term, Use
from flang.lower.shapes import NUMBER_SHAPE, is_scalar


def latest_lists(scope: Scope, carried: list[int], block: list[Statement]) -> list[int]:
    """Those of the locals that a loop carries round."""
    lists = [each for each in carried if not is_scalar(scope.routine.locals[each].shape)]
    terms = [term for action in all_actions(block) for term in own_terms(action)] if lists else []
    grown = [local for term in terms for local in list_in(term, "list append")]
    read = [local for term in terms for local in looked_into(term)]
    return [each for each in lists if each in grown and each in read]


def list_in(term: Term, name: str) -> list[int]:
    return [each.local for each in operands_in(term, name)[1:] if isinstance(each, Use)]


def looked_into(term: Term) -> list[int]:
    """The local that the term reads a number from, by a whole position."""
    return list_in(term, "whole list item") if term.shape == NUMBER_SHAPE else []


def latest_notes(scope: Scope, lists: list[int]) -> list[str]:
    """What is assigned before each turn."""
    names = [scope.spellings[local].text for local in lists]
    return [f"{name}__latest = fl_latest({name})" for name in names]
