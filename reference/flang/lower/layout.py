"""Decide how the values of each shape are stored, and which of them hold counted memory.

A cycle of types is broken at its sums, so that a record around a recursive sum needs no cell.
"""

from dataclasses import dataclass
from enum import Enum

from flang.library.graphs import components
from flang.lower.shapes import Shape, Sort, inner_shapes, plain_shapes

MAX_STRUCT_WORDS = 8  # Past this, copying a value costs more than counting a cell.


class Storage(Enum):
    BUILT_IN = "built in"
    BARE_TAG = "bare tag"
    STRUCT = "struct"
    CELL = "cell"


@dataclass(slots=True)
class Layout:
    """`tests` is how many the code that counts a value has: none if it holds no counted memory.

    `group` is the same for shapes that can hold one another.
    """

    storage: Storage
    words: int
    tests: int
    group: int


def lay_out(shapes: list[Shape]) -> list[Layout]:
    holds = [plain_shapes(shapes, inner_shapes(shape)) for shape in shapes]
    embeds = [
        [] if shape.sort is Sort.LIST else inner for shape, inner in zip(shapes, holds, strict=True)
    ]
    is_cell = [False] * len(shapes)
    for component in components(embeds):
        if is_cycle(embeds, component):
            for number in component:
                is_cell[number] = len(shapes[number].cases) > 1
    embeds = [[] if cell else inner for cell, inner in zip(is_cell, embeds, strict=True)]
    groups = [0] * len(shapes)
    for group, component in enumerate(components(holds)):
        for number in component:
            groups[number] = group
    layouts = [Layout(Storage.CELL, 1, 1, group) for group in groups]
    for component in components(embeds):
        number = component[0]
        if not is_cell[number] and not is_cycle(embeds, component):
            layouts[number] = flat_layout(shapes, layouts, shapes[number], groups[number])
    return layouts


def is_cycle(successors: list[list[int]], component: list[int]) -> bool:
    return len(component) > 1 or component[0] in successors[component[0]]


def flat_layout(shapes: list[Shape], layouts: list[Layout], shape: Shape, group: int) -> Layout:
    match shape.sort:
        case Sort.NUMBER | Sort.BOOLEAN | Sort.NULL:
            return Layout(Storage.BUILT_IN, 1, 0, group)
        case Sort.STRING:
            return Layout(Storage.BUILT_IN, 3, 1, group)
        case Sort.LIST:
            return Layout(Storage.BUILT_IN, 2, 1, group)
        case Sort.DATA:
            return Layout(Storage.BUILT_IN, 1, 1, group)
    words, tests = 0, 0
    for case in shape.cases:
        fields = [layouts[shapes[place.shape].plain] for place in case.places]
        words = max(words, sum(field.words for field in fields))
        tests += sum(field.tests for field in fields)
    if words == 0:
        return Layout(Storage.BARE_TAG, 1, 0, group)
    words += len(shape.cases) > 1
    tests += len(shape.cases) > 1 and tests > 0
    if words > MAX_STRUCT_WORDS and shape.sort is not Sort.FRAME:
        return Layout(Storage.CELL, 1, 1, group)
    return Layout(Storage.STRUCT, words, tests, group)
