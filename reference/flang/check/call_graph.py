"""Mark the functions that lie on a cycle of calls: only they count steps and depth.

An application may call any tag that fits the applied type. Each such type is a vertex of its own,
between the applications and the tags, which keeps the graph linear in the program.
"""

from flang.check.fitting import TagIndex, fitting_tags, shape_key
from flang.check.flows import CallRegion, Survey
from flang.check.typed import Call
from flang.library.graphs import components


def recursive_functions(survey: Survey, index: TagIndex) -> list[bool]:
    count = len(survey.summaries)
    successors: list[list[int]] = [[] for _ in range(count)]
    type_vertices: dict[str, int] = {}
    for caller, summary in enumerate(survey.summaries):
        for call in summary.calls:
            expr = call.expr
            if call.region is not CallRegion.BODY:
                continue
            if isinstance(expr, Call):
                successors[caller].append(expr.callee)
                continue
            key = shape_key(expr.target.type)
            if key not in type_vertices:
                type_vertices[key] = len(successors)
                tags = fitting_tags(index, expr.target.type)
                successors.append([survey.tags[tag].callee for tag in tags])
            successors[caller].append(type_vertices[key])
    is_cyclic = [False] * len(successors)
    for component in cyclic_components(successors):
        for vertex in component:
            is_cyclic[vertex] = True
    return is_cyclic[:count]


def cyclic_components(successors: list[list[int]]) -> list[list[int]]:
    """The strongly connected components that have an edge inside."""
    found = components(successors)
    return [each for each in found if len(each) > 1 or each[0] in successors[each[0]]]
