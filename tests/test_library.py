"""The standard library: its examples, its comments, its twins, and its results against Python's."""

import importlib
import json
import math
import random
import re
import runpy
from itertools import product
from pathlib import Path

import pytest

from flang.check.stages import check_path
from flang.check.types import NUMBER, STRING, ListType
from flang.evaluate.lists import list_of
from flang.evaluate.machine import Machine
from flang.evaluate.twins import TWINS
from flang.library.graphs import components
from flang.library.json import print_json
from flang.root import data_root, data_text
from support.cases import built_subject, file_subject, request_line, subject_of
from support.command_line import run_reference
from support.compiled import FLAVOURS, QUICK
from support.grid import differences

LIBRARY = data_root() / "language/library"
MODULES = sorted(LIBRARY.glob("*.flang"))
PROGRAMS = Path(__file__).parent / "programs"
TWIN_CALLS = PROGRAMS / "twins.flang"

NUMBERS = [0.0, -0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 0.5, 1.5, -0.5, -1.0, -1e-20, 2.0**32 + 1]
NUMBERS += [
    31.5,
    32.0,
    2.0**32 - 1,
    2.0**52 - 0.5,
    -(2.0**63),
    1e300,
    math.nan,
    math.inf,
    -math.inf,
]
# U+FFFF and U+1F30D sort the other way round in UTF-16.
TEXTS = ["", "a", "aa", "ab", "aaab", "a\0b", "я", "мир, мир", "ир", "\uffff", "🌍", "a🌍a🌍"]
LISTS = [list_of(items) for items in ([], ["a"], ["a", "я"], ["a", "b", "c", "🌍"])]


def twin_names(table):
    names = [row.split("\t")[0] for row in data_text(table).splitlines()[1:]]
    return [name for name in names if not name.startswith("whole ")]


def test_every_example_passes():
    reply = run_reference(["test", str(LIBRARY), "--json"])
    assert (reply.status, reply.json["failed"]) == (0, 0)
    assert reply.json["total"] >= 80


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.stem)
def test_every_export_has_a_comment_and_an_example(path):
    program, text = check_path(str(path)), path.read_text("utf-8")
    own = [f for f in program.functions if f.module == len(program.origins) - 1 and f.is_exported]
    commented = re.findall(r"^//.*\n(?:total )?function «([^»]*)»", text, re.MULTILINE)
    assert "\n  exports " in text
    assert own
    assert [f.name for f in own if f.name not in commented or not f.examples] == []


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(data_root() / "scripts/library_reference.py"))


def test_the_reference_page_is_current(script):
    is_current = data_text(script["PAGE"]) == script["reference_page"](LIBRARY)
    assert is_current, "run: python scripts/library_reference.py"


@pytest.mark.parametrize(
    ("removed", "complaint"),
    [
        ("// A value, or none.\n", "«Optional» has no comment"),
        ("// The value, or the fallback.*\n", "«Value or» has no comment"),
        ("  example «some»\n(    .*\n)*", "«Known» has no example"),
    ],
)
def test_an_undocumented_export_is_refused(script, tmp_path, removed, complaint):
    text = (LIBRARY / "optional_values.flang").read_text("utf-8")
    (tmp_path / "a.flang").write_text(re.sub(removed, "", text), "utf-8")
    with pytest.raises(script["UndocumentedError"], match=f"a.flang: {complaint}"):
        script["reference_page"](tmp_path)


def test_the_growth_of_every_function_is_measured(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(data_root() / "scripts")
    growth = importlib.import_module("library_growth")
    calls = growth.read_calls()
    program = check_path(str(growth.write_program(calls, tmp_path)))
    assert sum(origin.is_library for origin in program.origins) == len(MODULES)
    exported = [
        f.name for f in program.functions if f.is_exported and program.origins[f.module].is_library
    ]
    assert sorted(call.function for call in calls) == sorted(exported)


def test_no_two_modules_export_one_name():
    lines = [
        re.findall(r"^  exports (.*)", path.read_text("utf-8"), re.MULTILINE) for path in MODULES
    ]
    names = [name for own in lines for name in set(re.findall("«[^»]*»", "".join(own)))]
    assert sorted(names) == sorted(set(names))


def test_every_twin_is_in_every_table():
    assert twin_names("language/twins.tsv") == twin_names("targets/c/twins.tsv") == list(TWINS)


def twin_points(name):
    """Every combination of edge values for the function of twins.flang that calls this twin."""
    entry = file_subject(TWIN_CALLS).entry
    caller = entry.program.functions[entry.find(name.split(".")[1] + " twin")]
    edges = [(NUMBER, NUMBERS), (STRING, TEXTS), (ListType(STRING), LISTS)]
    if name in ("Lists.Numbers from", "Lists.Repeat"):  # Some edges would take all the memory.
        edges[0] = (NUMBER, [each for each in NUMBERS if not abs(each) > 32])
    axes = [next(v for kind, v in edges if kind == each.type) for each in caller.parameters]
    return [request_line(caller.name, list(arguments)) for arguments in product(*axes)]


@pytest.fixture(scope="module")
def bodies():
    """twins.flang, evaluated with no twins at all."""
    subject = subject_of(check_path(str(TWIN_CALLS)), "en")
    subject.entry.machine = Machine(subject.entry.program, twins={})
    return subject


def disagreements(bodies, points, replies):
    wanted = bodies.evaluate(points)
    assert all(reply.startswith('{"ok":true') for reply in wanted)
    return [found for found in zip(points, wanted, replies, strict=True) if found[1] != found[2]]


@pytest.mark.parametrize("name", TWINS)
def test_a_python_twin_equals_its_body(bodies, name):
    points = twin_points(name)
    assert disagreements(bodies, points, file_subject(TWIN_CALLS).evaluate(points)) == []


@pytest.mark.parametrize("flavour", FLAVOURS, ids=str)
def test_the_c_twins_equal_their_bodies(bodies, flavour):
    points = [point for name in TWINS for point in twin_points(name)]
    assert disagreements(bodies, points, built_subject(TWIN_CALLS, flavour).ask(points)) == []


def test_the_body_of_the_square_root_rounds_correctly(bodies):
    draw = random.Random(3)
    numbers = [5e-324, 1.5e-323, 1.7976931348623157e308, *(draw.uniform(1, 4) for _ in range(300))]
    numbers += [math.nextafter(near, towards) for near in (1, 2, 4, 9) for towards in (0, 10)]
    points = [request_line("Square root twin", [number]) for number in numbers]
    assert disagreements(bodies, points, file_subject(TWIN_CALLS).evaluate(points)) == []


def test_a_wrong_twin_is_caught(bodies):
    subject = subject_of(check_path(str(TWIN_CALLS)), "en")
    rounding = {"Numbers.Floor": lambda value: math.modf(value)[1]}
    subject.entry.machine = Machine(subject.entry.program, twins=TWINS | rounding)
    points = twin_points("Numbers.Floor")
    found = disagreements(bodies, points, subject.evaluate(points))
    assert [json.loads(point)["args"] for point, _, _ in found] == [
        [{"n": "-0.5"}],
        [{"n": "-1e-20"}],
    ]


def call(path, function, **arguments):
    words = ["run", str(path), "--function", function, "--args", json.dumps(arguments), "--json"]
    reply = run_reference(words)
    assert reply.status == 0, reply.err
    return reply.json["result"]


@pytest.mark.parametrize("seed", range(5))
def test_graphs_agree_with_python(seed):
    draw, size = random.Random(seed), 60
    graph = [draw.choices(range(size), k=draw.randrange(4)) for _ in range(size)]
    successors = [[vertex + 1 for vertex in row] for row in graph]
    found = call(LIBRARY / "graphs.flang", "Components", successors=successors)
    assert found == [[vertex + 1 for vertex in members] for members in components(graph)]
    reached = {1, 2}
    for _ in graph:
        reached |= {other for vertex in reached for other in successors[vertex - 1]}
    found = call(LIBRARY / "graphs.flang", "Reachable", successors=successors, starts=[2, 1])
    assert found == sorted(reached)


def test_the_end_of_the_longest_path_is_reachable():
    chain = [[2], [3], [4], []]
    assert call(LIBRARY / "graphs.flang", "Reachable", successors=chain, starts=[1]) == [1, 2, 3, 4]


def test_a_table_behaves_as_a_dict(tmp_path):
    (tmp_path / "edits.flang").write_text(
        """\
module «Edits»
  uses «Tables»

total function «Edit»
  accepts keys: list string, values: list number
  returns list list string
  let table equals fold «Positions» of keys starting with «Empty table» as table and each
    if item each in values equals 0
      then «Remove» of table and (item each in keys)
      else «Put» of table and (item each in keys) and (item each in values)
  [«Keys» of table, (map keys as key → to text («Get or» of table and key and 0)),
    (map add («Size» of table) to «Values» of table as each → to text each)]
""",
        "utf-8",
    )
    draw, model = random.Random(1), {}
    keys = ["".join(draw.choices("abя🌍", k=draw.randrange(5))) for _ in range(500)]
    keys += keys  # Then most are removed, and some come back.
    values = [draw.randrange(5) * (not 500 < i < 900) for i in range(len(keys))]
    for key, value in zip(keys, values, strict=True):
        model[key] = value
        if value == 0:
            del model[key]
    found = call(tmp_path / "edits.flang", "Edit", keys=keys, values=values)
    held = [*map(str, model.values()), str(len(model))]
    assert found == [list(model), [str(model.get(key, 0)) for key in keys], held]


def test_sorting_agrees_with_python_and_is_stable():
    draw = random.Random(2)
    texts = draw.choices(TEXTS, k=200)
    assert call(LIBRARY / "sorting.flang", "Sort texts", texts=texts) == sorted(texts)
    # The two zeros tie, so only a stable sort keeps them in their order.
    numbers = draw.choices([0.0, -0.0, 1.5, -2.0], k=200)
    words = ["--function", "Sort numbers", "--args", json.dumps({"numbers": numbers})]
    shown = run_reference(["run", str(LIBRARY / "sorting.flang"), *words]).out
    assert shown == "[" + ", ".join(f"{number:g}" for number in sorted(numbers)) + "]\n"


KEYS = {
    "even": lambda draw: draw.uniform(-5, 5),
    "few": lambda draw: draw.choice([0.0, -0.0, 3.0, 3.5]),
    "same": lambda draw: draw.choice([0.0, -0.0]),
    "crowded": lambda draw: draw.choice([1, 1e4, 1e8]) + draw.randrange(9),
    "skewed": lambda draw: 2.0 ** draw.randrange(-900, 900),
    "tiny": lambda draw: draw.randrange(9) * 5e-324,
    "huge": lambda draw: draw.uniform(-1, 1) * 1.7e308,
    "endless": lambda draw: draw.choice([math.inf, -math.inf, draw.random()]),
    "not numbers": lambda draw: draw.choice([math.nan, *range(30)]),
}
BY_KEY = """module «By key»
  uses «Lists»
  uses «Sorting»

total function «Key»
  accepts keys: list number, position: number
  returns number
  item position in keys

function «Order»
  accepts keys: list number
  returns list number
  «Sort by» of («Positions» of keys) and (function «Key» with keys)
"""


@pytest.mark.parametrize("kind", KEYS)
def test_keys_are_sorted_however_they_are_spread(tmp_path, kind):
    (tmp_path / "by_key.flang").write_text(BY_KEY, encoding="utf-8")
    draw, subject = random.Random(kind), file_subject(tmp_path / "by_key.flang")
    cases = [[float(KEYS[kind](draw)) for _ in range(n)] for n in [*range(20), 40, 300, 2000]]
    requests = [request_line("Order", [list_of(list(keys))]) for keys in cases]
    driver = subject.build(QUICK)
    assert differences(subject, driver, requests) == []
    for keys, reply in zip(cases, driver.ask(requests), strict=True):
        order = [int(each["n"]) - 1 for each in json.loads(reply)["value"]["l"]]
        if any(map(math.isnan, keys)):
            assert sorted(order) == [*range(len(keys))]
        else:
            assert order == sorted(range(len(keys)), key=keys.__getitem__)


def read_options(line):
    options = [
        {"name": "--out", "short": "-o", "placeholder": "FILE", "help": ""},
        {"name": "--quiet", "short": "-q", "placeholder": "", "help": ""},
    ]
    return call(LIBRARY / "options.flang", "Read options", arguments=line, options=options)[
        "fields"
    ]


@pytest.mark.parametrize(
    ("line", "settings", "operands"),
    [
        ([], [], []),
        (["", "-", "a=b", "--quiet", "я"], [("--quiet", "")], ["", "-", "a=b", "я"]),
        (["--out=a=b", "-o=", "-o", "--"], [("--out", "a=b"), ("--out", ""), ("--out", "--")], []),
        (
            ["-qqo", "a", "-qo=b"],
            [*[("--quiet", "")] * 2, ("--out", "a"), ("--quiet", ""), ("--out", "b")],
            [],
        ),
        (["-oq=a"], [("--out", "q=a")], []),
        (["--", "--quiet", "--"], [], ["--quiet", "--"]),
    ],
)
def test_options_are_read(line, settings, operands):
    pairs = [{"left": name, "right": value} for name, value in settings]
    assert read_options(line) == {"value": {"settings": pairs, "operands": operands}}


@pytest.mark.parametrize(
    ("line", "mistake", "name"),
    [
        (["a", "-o"], "MissingOptionValue", "-o"),
        (["--quiet=", "-x"], "UnwantedOptionValue", "--quiet"),
        (["-qx"], "UnknownOption", "-x"),
        (["-xq"], "UnknownOption", "-xq"),
        (["-qo"], "MissingOptionValue", "-o"),
        (["-qq=a"], "UnwantedOptionValue", "-q"),
        (["--ou", "a"], "UnknownOption", "--ou"),
    ],
)
def test_the_first_mistake_in_options_is_named(line, mistake, name):
    assert read_options(line) == {"error": {"variant": mistake, "fields": {"name": name}}}


def as_flang_json(value):
    match value:
        case None:
            return {"variant": "JsonNull"}
        case list():
            return {"variant": "JsonArray", "fields": {"items": [*map(as_flang_json, value)]}}
        case dict():
            members = [{"name": name, "value": as_flang_json(v)} for name, v in value.items()]
            return {"variant": "JsonObject", "fields": {"members": members}}
    name = {bool: "JsonBoolean", float: "JsonNumber", str: "JsonString"}[type(value)]
    return {"variant": name, "fields": {"value": value}}


@pytest.mark.parametrize("pretty", [False, True])
def test_json_is_printed_alike_in_python_and_in_flang(pretty):
    controls = "".join(map(chr, range(130)))
    value = {"": [], controls: {}, "a": [None, True, [False, {"b": [1e21, -2.5]}]], "я": TEXTS}
    text = call(LIBRARY / "json.flang", "Print json", value=as_flang_json(value), pretty=pretty)
    assert text == print_json(value, pretty)
    assert json.loads(text) == value
