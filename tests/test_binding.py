"""`flang.load`: values, failures, threads, memory, the stack and the cache."""

import collections
import enum
import inspect
import math
import os
import pickle
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest

import flang
from flang.binding.cache import find_cached, keep_cached
from flang.binding.calls import STACK_BUDGET
from flang.root import data_root
from support.binding import compare
from support.cases import CONFORMANCE
from support.compiled import ZIG_CACHE

ROOT = data_root()
PROGRAMS = Path(__file__).parent / "programs"
BOUND = PROGRAMS / "bound.flang"
END = {"variant": "End", "fields": {}}
CONSTANT = "module «{}»\n{}\ntotal function «{}»\n  returns {}\n  {}\n"


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    directory = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(directory))
        patch.setenv("ZIG_GLOBAL_CACHE_DIR", ZIG_CACHE)
        yield directory / "flang/python"


@pytest.fixture(scope="module")
def bound(cache):
    return flang.load(BOUND)


def python(script, *words, cwd=None, **variables):
    """What the script prints in a process of its own."""
    command = [sys.executable, "-c", script, *words]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")} | variables
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def failure(function, *arguments, **named):
    with pytest.raises(flang.FlangError) as caught:
        function(*arguments, **named)
    return caught.value.code, caught.value.message


def write_constant(path, module, function, outcome, body, uses=""):
    path.write_text(CONSTANT.format(module, uses, function, outcome, body), "utf-8")
    return path


def test_importing_flang_loads_neither_the_compiler_nor_cffi():
    loaded = python("import flang, sys; print(*sys.modules)").split()
    assert {name for name in loaded if "flang." in name or "cffi" in name} == {
        *("flang.binding", "flang.binding.errors", "flang.limits")
    }


def test_the_example_is_the_one_on_the_page_and_prints_what_the_page_shows():
    page = (ROOT / "docs/python.md").read_text("utf-8")
    (script, shown) = re.findall(r"^```(?:python|text)\n(.*?)^```", page, re.M | re.S)
    assert python(script, cwd=ROOT) == shown
    assert python("import runpy; runpy.run_path('examples/rates.py')", cwd=ROOT) == shown


def test_only_exports_are_given(tmp_path):
    rest = "  exports «Shown»\ntotal function «Hidden»\n  returns number\n  4"
    path = write_constant(tmp_path / "a b'$.flang", "Shy", "Shown", "number", "«Hidden»", rest)
    shy = flang.load(path)
    assert (list(shy), shy.shown(), repr(shy)) == (["Shown"], 4, "<flang module «Shy»>")
    assert not hasattr(shy, "hidden")
    assert failure(lambda: shy["Hidden"])[0] == "FLANG_UNKNOWN_NAME"
    with pytest.raises(KeyError, match="no function «Hidden»"):
        shy["Hidden"]


def test_names(bound):
    assert bound.is_small is bound["Is small"]
    assert (bound.is_small_2(), bound.class_(), bound.obyom_schita(shirina=2)) == (7, "first", 4)
    assert bound["Объём щита"](ширина=2) == 4
    assert str(inspect.signature(bound.scaled)) == "(base_price, lambda_, doubled)"
    assert bound.scaled(1.5, doubled=True, lambda_=2) == 6
    assert bound.scaled(**{"base price": 1.5, "lambda": 2, "doubled": False}) == 3


@pytest.mark.parametrize(
    "value",
    [
        *(None, True, False, 2.5, -0.0, math.nan, -math.inf, "", "NaN", "a\0мир 🌍", [], {}),
        {"b": [[1.0], {"a": None}], "a": END},
        [[["shared"]] * 2] * 2,
    ],
    ids=repr,
)
def test_a_value_comes_back_as_it_went(bound, value):
    assert repr(bound.same(value)) == repr(value)


def test_numbers(bound):
    for n in 0, -1, 255, 2**31, -(2**31) - 1, 2**53 - 1, 1 - 2**53:
        assert repr([bound.whole(n), bound.whole(float(n)), *bound.wholes([n])]) == repr([n] * 3)
    for n in 3, 2**53 + 1, 2**60 - 1, -(2**60), 10**30:
        assert repr([bound.same(n), bound.scaled(n, 1, False)]) == repr([float(n)] * 2)
    assert (bound.same(10**400), bound.scaled(-(10**400), 1, False)) == (math.inf, -math.inf)
    assert math.isnan(bound.scaled(math.nan, 1, False))
    assert (bound.is_small(0), bound.is_small(1)) == (True, False)
    assert type(bound.is_small(0)) is bool


def test_subclasses_tuples_and_mappings_are_taken(bound):
    size, colour = enum.IntEnum("Size", "SMALL"), enum.StrEnum("Colour", "RED")
    box = collections.OrderedDict(grams=size.SMALL, label=colour.RED)
    assert bound.boxes((box, box)) == [{"label": "red", "grams": 1}] * 2
    assert bound.scaled(Fraction(1, 2), size.SMALL, True) == 1


def test_only_the_type_tells_a_variant_from_a_record(bound):
    either = {"variant": "End"}
    assert bound.both(either, either) == "End"
    assert either == {"variant": "End"}


def test_a_string_is_not_read_through_the_positions_of_the_last(bound):
    texts = ["я" * 500 + "abc" * 500, "abc" * 500 + "я" * 500] * 3
    assert [bound.char(800, text) for text in texts] == [text[799] for text in texts]


def test_wrong_calls(bound):
    cycle = {}
    cycle["left"] = cycle["right"] = cycle
    for call, wanted in [
        (lambda: bound.whole(True), "n must be of type integer, but it is a boolean"),
        (lambda: bound.whole("1"), "n must be of type integer, but it is a string"),
        (lambda: bound.whole(0.5), "n must be of type integer, but it is the number 0.5"),
        (lambda: bound.scaled(1, 1, 1), "doubled must be of type boolean, but it is the number 1"),
        (lambda: bound.whole(), "the argument n, of type integer, is missing"),
        (lambda: bound.scaled(1, doubled=True), "the argument lambda, of type nat, is missing"),
        (lambda: bound.whole(1, object()), "too many arguments (wanted: 1, given: 2)"),
        (lambda: bound.whole(m=1), "has no parameter «m»"),
        (lambda: bound.whole(1, n=1), "the argument n is given twice"),
        (lambda: bound.boxes([{"label": b"a"}]), "boxes[1].label is of the Python type bytes"),
        (lambda: bound.same([1, {2}]), "value[2] is of the Python type set"),
        (lambda: bound.same([{"a": 1, 2: 3}]), "value[1] has a key of the Python type int"),
        (lambda: bound.same("\ud800"), "value has a lone surrogate"),
        (lambda: bound.same(cycle), "value.left holds itself"),
    ]:
        code, message = failure(call)
        assert (code, wanted in message) == ("FLANG_TYPE", True), message
    assert bound.whole(1) == 1


def test_a_failure_can_cross_to_another_process():
    error = pickle.loads(pickle.dumps(flang.FlangError("FLANG_TYPE", "why")))
    assert (error.code, error.message, str(error)) == ("FLANG_TYPE", "why", "FLANG_TYPE: why")


@pytest.mark.parametrize(
    ("path", "language"),
    [
        (BOUND, "en"),
        (PROGRAMS / "served.flang", "ru"),
        (CONFORMANCE / "evaluation/function-values-from-outside.flang", "en"),
        (CONFORMANCE / "types/optional-fields.flang", "en"),
    ],
    ids=lambda each: getattr(each, "stem", each),
)
def test_values_and_failures_are_the_evaluators(path, language):
    count, differences = compare(path, language, 30)
    assert count > 20
    assert differences == []


@pytest.mark.slow
def test_every_valid_program_agrees_with_no_block_left_and_no_undefined_behaviour(tmp_path):
    script = """
from flang.binding import build
from support.binding import compare
from support.cases import VALID_CASES
build.FLAGS += ("-O0", "-DFL_CHECK_HEAP")
results = [compare(case.path, "en", 6) for case in VALID_CASES]
print(sum(count for count, _ in results) > 1000, [each for _, found in results for each in found])
"""
    assert python(script, XDG_CACHE_HOME=str(tmp_path)) == "True []\n"


def test_a_program_that_does_not_check(tmp_path):
    path = write_constant(tmp_path / "a.flang", "A", "F", "number", "«Postge» of 1")
    with pytest.raises(flang.CheckError) as caught:
        flang.load(path)
    assert caught.value.code == "FLANG_UNKNOWN_NAME"
    assert str(caught.value).startswith(f"{path}:5:3: error[FLANG_UNKNOWN_NAME]: ")
    assert "5 |   «Postge» of 1\n" in caught.value.message
    path.write_text("module «A»\nfunction")
    assert failure(flang.load, path)[0] == "FLANG_PARSE"
    code, message = failure(flang.load, tmp_path / "absent.flang")
    assert (code, "absent.flang" in message) == ("FLANG_CLI", True)


def test_limits(bound):
    assert "depth limit (100000)" in failure(bound.stairs, 100_001)[1]
    assert "step limit (5)" in failure(flang.load(BOUND, max_steps=5).stairs, 10)[1]
    assert flang.load(BOUND, max_steps=0, max_depth=0).stairs(2_000_000) == 2_000_000
    for wrong in {"max_steps": -1}, {"max_depth": 1.5}, {"language": "fr"}:
        with pytest.raises(ValueError, match=next(iter(wrong))):
            flang.load(BOUND, **wrong)


def test_deep_values_cross_both_ways(bound):
    chain = bound.grown(1, bound.grown(30_000, END))
    links = 0
    while chain["variant"] == "Link":
        chain, links = chain["fields"]["next"], links + 1
    assert links == 30_001


def test_deep_recursion_on_a_stack_little_larger_than_the_budget(bound):
    script = f"""
import flang, sys, threading
stairs = flang.load(sys.argv[1]).stairs
threading.stack_size({STACK_BUDGET} + 64 * 1024)
threading.Thread(target=lambda: print([stairs(n) for n in (90_000, 9, 90_000)])).start()
"""
    assert python(script, BOUND) == "[90000.0, 9.0, 90000.0]\n"


def test_threads_do_not_disturb_one_another(bound):
    start = threading.Barrier(6)

    def work(number):
        start.wait()
        loaded = flang.load(BOUND) if number % 2 else bound
        for turn in range(200):
            boxes = [{"label": f"{number}:{turn}", "grams": turn}] * 50
            assert loaded.boxes(boxes) == boxes
            assert loaded.stairs(number * turn * 10) == number * turn * 10
            assert failure(loaded.whole, number + 0.5)[1].endswith(f"{number}.5")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))


@pytest.mark.skipif(sys.platform != "linux", reason="resident memory is read from /proc")
def test_memory_does_not_grow(bound):
    script = """
import contextlib, flang, mmap, pathlib, sys, threading
bound = flang.load(sys.argv[1])
boxes = [{"label": "я" * 500, "grams": n} for n in range(40)]
def work():
    bound.boxes(boxes), bound.same(boxes), bound.grown(300, {"variant": "End"}), bound.stairs(9000)
    for wrong in None, b"":
        with contextlib.suppress(flang.FlangError):
            bound.boxes([*boxes, wrong])
def resident_after(turns):
    for _ in range(turns):
        thread = threading.Thread(target=work)
        thread.start(), thread.join()
    return int(pathlib.Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
print(-resident_after(50) + resident_after(500))
"""
    assert int(python(script, BOUND)) < 2**20  # Each turn moves over 100 KiB.


def test_the_cache_goes_by_the_content_of_every_source(tmp_path, cache):
    script = (
        "import flang, sys; print(flang.load('a.flang').f(), 'flang.emit.target' in sys.modules)"
    )
    here, there = tmp_path / "here", tmp_path / "there"
    here.mkdir()
    write_constant(here / "a.flang", "A", "F", "string", "«G»", "  uses «B»")
    write_constant(here / "b.flang", "B", "G", "string", 'embedded file "c.txt"')
    (here / "c.txt").write_text("one")
    before = set(cache.glob("*/*.so"))
    assert python(script, cwd=here) == "one True\n"
    here.rename(there)
    assert python(script, cwd=there) == "one False\n"

    (library,) = set(cache.glob("*/*.so")) - before
    library.write_bytes(library.read_bytes()[:5000])
    assert python(script, cwd=there) == "one True\n"
    assert python(script, cwd=there) == "one False\n"

    (there / "c.txt").write_text("two")
    assert flang.load(there / "a.flang").f() == "two"
    write_constant(there / "b.flang", "B", "G", "string", '"three"')
    assert flang.load(there / "a.flang").f() == "three"


def test_a_new_entry_removes_those_that_are_long_unused(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    built = tmp_path / "built.so"
    built.write_bytes(b"code")
    for key in "used", "unused":
        keep_cached(key, built)
    for key in "used", "unused":
        os.utime(tmp_path / "flang/python" / key, (0, 0))
    assert find_cached("used", ".so")
    keep_cached("new", built)
    assert sorted(path.name for path in (tmp_path / "flang/python").iterdir()) == ["new", "used"]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "scratch").mkdir()
    write_constant(tmp_path / "a.flang", "A", "F", "number", "5")
    places = {"XDG_CACHE_HOME": str(tmp_path / "file"), "TMPDIR": str(tmp_path / "scratch")}
    script = "import flang; print(flang.load('a.flang').f())"
    assert python(script, cwd=tmp_path, PATH="", **places) == "5.0\n"
    assert list((tmp_path / "scratch").iterdir()) == []


@pytest.mark.slow
def test_zig_does_without_its_cache_too(tmp_path):
    (tmp_path / "file").touch()
    write_constant(tmp_path / "a.flang", "A", "F", "number", "6")
    places = {"XDG_CACHE_HOME": str(tmp_path / "file"), "ZIG_GLOBAL_CACHE_DIR": ""}
    assert (
        python("import flang; print(flang.load('a.flang').f())", cwd=tmp_path, **places) == "6.0\n"
    )


def test_a_failing_c_compiler_is_reported_and_leaves_no_entry(bound, tmp_path, cache, monkeypatch):
    before = set(cache.rglob("*"))
    monkeypatch.setattr("flang.binding.build.FLAGS", ("-no-such-flag",))
    with pytest.raises(flang.BuildError, match="no-such-flag"):
        flang.load(write_constant(tmp_path / "a.flang", "A", "F", "number", "7"))
    assert set(cache.rglob("*")) == before
