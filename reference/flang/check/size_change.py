"""The size-change test (Lee, Jones and Ben-Amram, 2001).

Every chain of calls ends if, along any endless one, some value would have to shrink for ever. That
is so when each cycle of calls that equals its own square shrinks a parameter into itself.

An argument has at most one fact, so a graph holds one arc for each parameter of the callee: 0 for
none, n for a weak arc from the caller's n-th parameter, and -n for a strict one.
"""

from dataclasses import dataclass
from enum import Enum

from flang.check.call_graph import cyclic_components
from flang.limits import MAX_SIZE_CHANGE_GRAPHS

Arcs = tuple[int, ...]


@dataclass(slots=True, frozen=True)
class ChangeGraph:
    caller: int
    callee: int
    arcs: Arcs


class Termination(Enum):
    PROVED = "proved"
    UNPROVED = "unproved"
    TOO_MANY_GRAPHS = "too many graphs"


def size_change_test(count: int, graphs: list[ChangeGraph]) -> Termination:
    """Judge the calls among `count` instances. The two quick answers spare most closures."""
    graphs = list(dict.fromkeys(graphs))
    if has_cycle(count, [graph for graph in graphs if all(arc >= 0 for arc in graph.arcs)]):
        return Termination.UNPROVED
    for position in range(min((len(graph.arcs) for graph in graphs), default=0)):
        if all(abs(graph.arcs[position]) == position + 1 for graph in graphs):
            weak = [graph for graph in graphs if graph.arcs[position] > 0]
            if not has_cycle(count, weak):
                return Termination.PROVED
    return close_graphs(count, graphs)


def graphs_by_caller(count: int, graphs: list[ChangeGraph]) -> list[list[ChangeGraph]]:
    leaving: list[list[ChangeGraph]] = [[] for _ in range(count)]
    for graph in graphs:
        leaving[graph.caller].append(graph)
    return leaving


def has_cycle(count: int, graphs: list[ChangeGraph]) -> bool:
    successors = [[graph.callee for graph in each] for each in graphs_by_caller(count, graphs)]
    return bool(cyclic_components(successors))


def close_graphs(count: int, graphs: list[ChangeGraph]) -> Termination:
    """Extend the paths from each instance in turn by one call at a time, shortest first."""
    leaving = graphs_by_caller(count, graphs)
    total = 0
    for calls in leaving:
        paths = list(calls)
        seen = set(calls)
        for path in paths:  # The list grows as it is read.
            total += 1
            if may_repeat_for_ever(path):
                return Termination.UNPROVED
            if total > MAX_SIZE_CHANGE_GRAPHS:
                return Termination.TOO_MANY_GRAPHS
            for call in leaving[path.callee]:
                longer = ChangeGraph(path.caller, call.callee, compose_arcs(path.arcs, call.arcs))
                if longer not in seen:
                    seen.add(longer)
                    paths.append(longer)
    return Termination.PROVED


def compose_arcs(first: Arcs, second: Arcs) -> Arcs:
    return tuple(
        [0 if arc == 0 else first[arc - 1] if arc > 0 else -abs(first[-arc - 1]) for arc in second]
    )


def may_repeat_for_ever(path: ChangeGraph) -> bool:
    return (
        path.caller == path.callee
        and not any(arc == -position for position, arc in enumerate(path.arcs, 1))
        and compose_arcs(path.arcs, path.arcs) == path.arcs
    )
