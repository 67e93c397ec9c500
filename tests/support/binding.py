"""Put the points of the grid to a loaded module and to the evaluator, as plain values."""

import flang
from flang.check.stages import check_path
from flang.evaluate.driver import read_request
from flang.evaluate.entry import Entry
from flang.evaluate.lists import list_of
from flang.evaluate.machine import DEFAULT_LIMITS
from flang.evaluate.reading import compound
from flang.evaluate.values import EvaluationError
from flang.evaluate.writing import plain_json
from flang.messages import load_catalogue, message_code, render_message
from flang.stack import on_large_stack

from .cases import Subject
from .grid import grid_points

STEPS = 500  # The limit of most points.


def as_data(value):
    if isinstance(value, dict):
        return compound(None, {name: as_data(field) for name, field in value.items()})
    return list_of([as_data(item) for item in value]) if isinstance(value, list) else value


def is_same(ours, theirs):
    """Floats are compared as text, for NaN and -0. A whole number has no -0."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return is_same([*map(list, ours.items())], [*map(list, theirs.items())])
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(is_same, ours, theirs))
    if type(theirs) is int:
        return type(ours) is float and ours == theirs
    return repr(ours) == repr(theirs)


def evaluated(entry, catalogue, request, named):
    at = entry.find(request.name)
    try:
        arguments = entry.admit_by_name(entry.program.functions[at], as_data(named))
        return plain_json(entry.machine.call(at, arguments, request.limits))
    except EvaluationError as error:
        return message_code(catalogue, error.message), render_message(catalogue, error.message)


def called(function, arguments):
    try:
        return function(*arguments)
    except flang.FlangError as error:
        return error.code, error.message


def compare(path, language, count):
    """The number of calls made, and those on which the two disagree."""
    module = flang.load(path, language=language, max_steps=STEPS)
    entry, catalogue = Entry(check_path(str(path)), language == "ru"), load_catalogue(language)
    calls = []
    for point in grid_points(Subject(entry, language, {}), path.name, count):
        request = read_request(point, DEFAULT_LIMITS)
        parameters = entry.program.functions[entry.find(request.name)].parameters
        names = [parameter.binder.name for parameter in parameters]
        is_complete = len(names) == len(request.arguments)
        if request.name in module and is_complete and f'"steps": {STEPS}' in point:
            calls.append(
                (request, dict(zip(names, map(plain_json, request.arguments), strict=True)))
            )
    wanted = on_large_stack(lambda: [evaluated(entry, catalogue, *call) for call in calls])
    given = [called(module[request.name], named.values()) for request, named in calls]
    answers = [(r.name, named, a, b) for (r, named), a, b in zip(calls, wanted, given, strict=True)]
    return len(calls), on_large_stack(lambda: [row for row in answers if not is_same(*row[2:])])
