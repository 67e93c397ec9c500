"""Strongly connected components (Tarjan 1972) and reach, as in the library module «Graphs»."""

from dataclasses import dataclass

UNSEEN = 0


@dataclass(slots=True)
class Search:
    """A vertex's `low` is the least height on the stack that it is known to reach."""

    lows: list[int]
    stack: list[int]
    found: list[list[int]]


def components(successors: list[list[int]]) -> list[list[int]]:
    """Each is sorted, and comes after those that it leads to."""
    search = Search([UNSEEN] * len(successors), [], [])
    for vertex in range(len(successors)):
        if search.lows[vertex] == UNSEEN:
            visit(successors, search, vertex)
    return search.found


def visit(successors: list[list[int]], search: Search, vertex: int) -> None:
    search.stack.append(vertex)
    height = search.lows[vertex] = len(search.stack)
    for successor in successors[vertex]:
        if search.lows[successor] == UNSEEN:
            visit(successors, search, successor)
        search.lows[vertex] = min(search.lows[vertex], search.lows[successor])
    if search.lows[vertex] == height:
        members = sorted(search.stack[height - 1 :])
        del search.stack[height - 1 :]
        for member in members:
            search.lows[member] = len(successors) + 1
        search.found.append(members)


def reachable(successors: list[list[int]], starts: list[int]) -> list[int]:
    seen, queue = set(), list(starts)
    for vertex in queue:
        if vertex not in seen:
            seen.add(vertex)
            queue += successors[vertex]
    return sorted(seen)
