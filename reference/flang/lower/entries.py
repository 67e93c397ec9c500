"""Choose the functions that can be called from outside, and the function values they admit.

They are the roots of specialisation. Each type parameter of theirs is data.
"""

from dataclasses import dataclass

from flang.check.tags import Taken, outside_tags
from flang.lower.shapes import DATA_SHAPE, Place, Sort, inner_shapes, shape_of, shapes_of
from flang.lower.specialiser import Purpose, Specialiser, closure_case, parameter_places, want


@dataclass(slots=True)
class Entry:
    """`is_public` marks what the entry module exports, which a host program calls by name."""

    name: str
    callee: int
    is_public: bool
    places: list[Place]
    outcome: int


def choose_entries(specialiser: Specialiser, has_driver: bool) -> list[Entry]:
    program = specialiser.program
    entries = []
    for position in program.visible:
        function = program.functions[position]
        is_public = function.is_exported and function.module == len(program.origins) - 1
        if is_public or (has_driver and not program.origins[function.module].is_library):
            entries.append(open_entry(specialiser, position, is_public))
    return entries


def plan_entries(specialiser: Specialiser) -> list[Entry]:
    """The start and the step of the program's plan, if it has exactly one."""
    plans = specialiser.program.plans
    if len(plans) != 1:
        return []
    return [open_entry(specialiser, each, False) for each in (plans[0].start, plans[0].step)]


def turn_entries(specialiser: Specialiser) -> list[Entry]:
    """The start and then the handler of each process."""
    return [
        open_entry(specialiser, position, False)
        for each in specialiser.program.system.processes
        for position in (each.start, each.handler)
    ]


def open_entry(specialiser: Specialiser, position: int, is_public: bool) -> Entry:
    function = specialiser.program.functions[position]
    arguments = [DATA_SHAPE] * len(function.type_parameters)
    callee = want(specialiser, Purpose.BODY, position, arguments)
    places = parameter_places(specialiser.shapes, function, arguments)
    outcome = shape_of(specialiser.shapes, function.outcome, arguments)
    return Entry(function.name, callee, is_public, places, outcome)


def admit_function_values(
    specialiser: Specialiser, tags: list[Taken], entries: list[Entry]
) -> list[int]:
    """Add the cases that can come from outside, and give their number for each shape.

    This runs before any body is specialised, so they are the first cases of their shapes.
    """
    shapes = specialiser.shapes
    queue = [place.shape for entry in entries for place in entry.places]
    seen = set()
    for number in queue:
        if number in seen or shapes.is_past_limit:
            continue
        seen.add(number)
        if shapes.known[number].sort is Sort.FUNCTION:
            for tag in outside_tags(specialiser.program, tags, shapes.known[number].source):
                arguments = shapes_of(shapes, tag.type_arguments, [])
                closure_case(specialiser, number, tag.callee, arguments, list(tag.captured))
        queue.extend(inner_shapes(shapes.known[number]))
    return [len(shape.cases) for shape in shapes.known]
