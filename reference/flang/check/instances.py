"""Find the instances of a program's functions, and the calls between them.

An instance is a function with a set of tags for each parameter of a function type. What an
instance returns and what a tag captures are cells, which only grow. A worklist visits an instance
again whenever a cell that it has read grows, and so reaches the least solution. Instances made
on the way, for sets that then grew, are left with nothing leading to them.
"""

from collections import deque
from dataclasses import dataclass

from flang.check.fitting import TagIndex, fitting_tags, shape_key
from flang.check.flows import (
    CallRegion,
    CallSite,
    Flow,
    FromAnywhere,
    FromCall,
    FromParameter,
    FromTag,
    Survey,
)
from flang.check.typed import Call, Function
from flang.check.types import FunctionType
from flang.limits import MAX_INSTANCES
from flang.messages import say
from flang.problem import Problem, RefusalError

Tags = tuple[int, ...]  # In rising order.
NO_TAG = -1


@dataclass(slots=True)
class CallEdge:
    """A call of another instance, through `tag` if it is an application."""

    callee: int
    call: CallSite
    tag: int


@dataclass(slots=True)
class TagInstance:
    """The base instance of a function has that function's position, and no `sets`."""

    function: int
    sets: list[Tags]
    edges: list[CallEdge]


@dataclass(slots=True)
class Cell:
    tags: Tags
    readers: list[int]


@dataclass(slots=True)
class Explorer:
    functions: list[Function]
    survey: Survey
    index: TagIndex
    fitting: dict[str, Tags]
    instances: list[TagInstance]
    positions: dict[str, int]
    cells: dict[str, Cell]
    queue: deque[int]
    is_queued: list[bool]


@dataclass(slots=True)
class Visit:
    """One pass over an instance. `results` has the tags that each call so far returned."""

    instance: int
    sets: list[Tags]
    results: list[Tags]
    edges: list[CallEdge]


def find_instances(functions: list[Function], survey: Survey, index: TagIndex) -> list[TagInstance]:
    count = len(functions)
    bases = [TagInstance(function, [], []) for function in range(count)]
    queue = deque(range(count))
    explorer = Explorer(functions, survey, index, {}, bases, {}, {}, queue, [True] * count)
    while explorer.queue:
        visit_instance(explorer, explorer.queue.popleft())
    return explorer.instances


def visit_instance(explorer: Explorer, position: int) -> None:
    explorer.is_queued[position] = False
    instance = explorer.instances[position]
    summary = explorer.survey.summaries[instance.function]
    visit = Visit(position, instance.sets, [], [])
    for call in summary.calls:
        if isinstance(call.expr, Call):
            visit_call(explorer, visit, call, call.expr.callee)
        else:
            for tag in flow_tags(explorer, visit, call.target):
                visit_application(explorer, visit, call, tag)
            visit.results.append(())
        if len(explorer.instances) - len(explorer.functions) > MAX_INSTANCES:
            function = explorer.functions[instance.function]
            message = say("too-many-instances", function.name, str(MAX_INSTANCES))
            raise RefusalError(Problem(function.module, call.expr.span, message))
    for capture in summary.captures:
        tags = flow_tags(explorer, visit, capture.flow)
        grow_cell(explorer, capture_cell(capture.tag, capture.position), tags)
    if summary.outcome:
        grow_cell(explorer, result_cell(position), flow_tags(explorer, visit, summary.outcome))
    instance.edges = [edge for edge in visit.edges if edge.call.region is not CallRegion.ASIDE]


def visit_call(explorer: Explorer, visit: Visit, call: CallSite, function: int) -> None:
    callee = function
    if any(call.arguments):
        callee = callee_instance(explorer, visit, call, function, NO_TAG)
    visit.edges.append(CallEdge(callee, call, NO_TAG))
    if isinstance(explorer.functions[function].outcome, FunctionType):
        visit.results.append(read_cell(explorer, result_cell(callee), visit.instance))
    else:
        visit.results.append(())


def visit_application(explorer: Explorer, visit: Visit, call: CallSite, tag: int) -> None:
    callee = callee_instance(explorer, visit, call, explorer.survey.tags[tag].callee, tag)
    visit.edges.append(CallEdge(callee, call, tag))


def callee_instance(
    explorer: Explorer, visit: Visit, call: CallSite, function: int, tag: int
) -> int:
    """The instance of `function` for the arguments of a call and the captures of its tag."""
    captured = [] if tag == NO_TAG else explorer.survey.tags[tag].captured
    sets: list[Tags] = []
    for position, parameter in enumerate(explorer.functions[function].parameters):
        if not isinstance(parameter.type, FunctionType):
            sets.append(())
        elif position in captured:
            sets.append(read_cell(explorer, capture_cell(tag, position), visit.instance))
        else:
            # An argument whose type is a type parameter has no flow of its own.
            flow = call.arguments[argument_for(captured, position)]
            sets.append(flow_tags(explorer, visit, flow or (FromAnywhere(parameter.type),)))
    return instance_for(explorer, function, sets)


def argument_for(captured: list[int], position: int) -> int:
    """Which argument of an application goes to the parameter at `position`."""
    return position - sum(each < position for each in captured)


def instance_for(explorer: Explorer, function: int, sets: list[Tags]) -> int:
    if not any(sets):
        return function
    key = f"{function} {sets}"
    if key not in explorer.positions:
        explorer.positions[key] = len(explorer.instances)
        explorer.queue.append(len(explorer.instances))
        explorer.is_queued.append(True)
        explorer.instances.append(TagInstance(function, sets, []))
    return explorer.positions[key]


def flow_tags(explorer: Explorer, visit: Visit, flow: Flow) -> Tags:
    found: set[int] = set()
    for source in flow:
        match source:
            case FromTag(tag):
                found.add(tag)
            case FromParameter(position):
                found.update(visit.sets[position] if visit.sets else ())
            case FromCall(call):
                found.update(visit.results[call])
            case FromAnywhere(type_):
                key = shape_key(type_)
                if key not in explorer.fitting:
                    explorer.fitting[key] = fitting_tags(explorer.index, type_)
                found.update(explorer.fitting[key])
    return tuple(sorted(found))


def result_cell(instance: int) -> str:
    return f"result {instance}"


def capture_cell(tag: int, position: int) -> str:
    return f"capture {tag} {position}"


def read_cell(explorer: Explorer, key: str, reader: int) -> Tags:
    cell = explorer.cells.setdefault(key, Cell((), []))
    cell.readers.append(reader)
    return cell.tags


def grow_cell(explorer: Explorer, key: str, tags: Tags) -> None:
    cell = explorer.cells.get(key, Cell((), []))
    grown = tuple(sorted({*cell.tags, *tags}))
    if len(grown) > len(cell.tags):
        explorer.cells[key] = Cell(grown, [])
        for reader in cell.readers:
            if not explorer.is_queued[reader]:
                explorer.is_queued[reader] = True
                explorer.queue.append(reader)
