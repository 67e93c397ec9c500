"""The reference evaluator: its lists and ropes, its counting, its messages, `run` and `test`.

What the language means is pinned by the conformance cases; these test what those cannot see.
"""

import random
import tracemalloc
from pathlib import Path

import pytest

from flang.check.stages import check_path
from flang.evaluate import lists, ropes
from flang.evaluate.machine import Limits, Machine
from flang.evaluate.values import EvaluationError, Shape, equal
from flang.messages import load_catalogue, render_message
from support.command_line import run_both

SERVED = str(Path(__file__).parent / "programs/served.flang")

FAILING = """
object «Box»
  size: nat
function «Вечность»
  returns number
  «Вечность»
function «Half»
  accepts n: number
  returns nat
  requires «not seven» n is not equal to 7
  ensures «small» result is less than 10
  n divided by 2
function «Boxed»
  accepts n: number
  returns «Box»
  record «Box» with size equal to n
total function «Fall»
  accepts n: number
  returns number
  if n is at most 0 then 0 else «Fall» of (n minus 1)
total function «Halve»
  accepts n: number
  returns number
  decreases n
  if n equals 1 then 0 else «Halve» of (n divided by 2)
function «Slice»
  accepts n: number
  returns string
  substring "дуб" from 2 to n
function «Parse»
  accepts s: string
  returns number
  to number s
"""

EXAMPLES = """module «Trials»
function «First»
  accepts xs: list number
  returns number
  example «passes»
    given xs equals [1]
    expected 1
  example «signed zero»
    given xs equals [-0]
    expected 0
  example «fails»
    given xs equals []
    expected 0
  head xs
"""


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text, name="case.flang"):
        Path(name).write_text(text, encoding="utf-8")
        return name

    return write


@pytest.fixture
def run(flang):
    def call(path, function, arguments="{}", *flags):
        return run_both(flang, "run", path, "--function", function, "--args", arguments, *flags)

    return call


def test_lists_grown_from_one_another_stay_apart():
    chance = random.Random(1)
    versions = [(lists.list_of([]), [])]
    for item in range(4000):
        xs, model = chance.choice(versions[-3:] if chance.random() < 0.97 else versions)
        grown = [
            (lists.append(item, xs), [*model, item]),
            (lists.prepend(item, xs), [item, *model]),
        ]
        if model:
            grown.append((lists.rest(xs), model[1:]))
            at = chance.randrange(len(model))
            assert (lists.front(xs), lists.item_at(xs, at)) == (model[0], model[at])
        versions.append(chance.choice(grown))
    assert all((lists.items_of(xs), xs.length) == (model, len(model)) for xs, model in versions)


def test_a_list_keeps_its_items_when_its_buffer_is_handed_on():
    chance = random.Random(3)
    xs, model, kept, handed_on = lists.list_of([0] * 500), [0] * 500, [], 0
    for item in range(6000):
        roll, at = chance.random(), chance.randrange(len(model))
        if chance.random() < 0.1:
            kept.append((xs, model))
        if roll < 0.85:
            old, xs = xs, lists.with_item(xs, at, item)
            handed_on += isinstance(old.buffer, lists.HandedOn)
            assert roll > 0.1 or lists.item_at(old, at) == model[at]
            model = [*model[:at], item, *model[at + 1 :]]
        elif roll < 0.9:
            xs, model = lists.append(item, xs), [*model, item]
        elif roll < 0.93:
            xs, model = lists.prepend(item, xs), [item, *model]
        elif roll < 0.97:
            xs, model = lists.rest(xs), model[1:]
        elif kept:
            xs, model = chance.choice(kept)
    assert handed_on > 3000
    assert all(lists.items_of(xs) == model for xs, model in kept)


def test_ropes_hold_the_text_that_strings_would():
    chance = random.Random(2)
    versions = [("", "")]
    for _ in range(3000):
        string, model = chance.choice(versions[-3:])
        other, text = chance.choice([*versions[:9], ("я🌍", "я🌍"), ("ab" * 300, "ab" * 300)])
        if model and (len(model) > 3000 or chance.random() < 0.6):
            assert ropes.first_character(string) == model[0]
            versions.append((ropes.other_characters(string), model[1:]))
        elif chance.random() < 0.5:
            versions.append((ropes.concatenate(string, other), model + text))
        else:
            versions.append((ropes.concatenate(other, string), text + model))
        if chance.random() < 0.1:
            assert equal(*versions[-1])
    assert any(isinstance(string, ropes.Rope) for string, _ in versions)
    assert all(ropes.text_of(string) == model for string, model in versions)


@pytest.mark.parametrize(
    ("start", "turn"),
    [
        (lambda: lists.list_of([0] * 10**6), lambda xs: lists.append(1, lists.rest(xs))),
        (lambda: lists.list_of([0] * 10**6), lambda xs: lists.prepend(1, lists.rest(xs))),
        (lambda: "я" * 10**6, lambda s: ropes.concatenate(ropes.other_characters(s), "a")),
        (lambda: "я" * 10**6, lambda s: ropes.concatenate("a", ropes.other_characters(s))),
    ],
    ids=["list queue", "list stack", "string queue", "string stack"],
)
def test_a_stack_or_a_queue_copies_nothing(start, turn):
    versions = [turn(start())]
    tracemalloc.start()
    for _ in range(100):
        versions.append(turn(versions[-1]))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10**6


def test_deep_values_are_compared_and_freed_without_recursion():
    link, left, right = Shape("Link", ("next",)), 0.0, -0.0
    for _ in range(100_000):
        left, right = (link, lists.prepend(left, lists.list_of([]))), (link, lists.list_of([right]))
    assert not equal(left, right)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("Half", '{"n":7}', "the requirement «not seven» of function «Half» does not hold"),
        ("Half", '{"n":21}', "function «Half» returned 10.5, which is outside the range nat"),
        ("Half", '{"n":20}', "the result of function «Half» breaks its promise «small»"),
        ("Boxed", '{"n":-1}', "the field «size» of «Box» was given -1, which is outside the range"),
        ("Fall", '{"n":1e21}', "the measure «n» does not fall: 1e+21 is not less than 1e+21"),
        ("Halve", '{"n":3}', "the declared measure is not a whole number: it goes from 3 to 1.5"),
        ("Halve", '{"n":0}', "the declared measure does not fall: it goes from 0 to 0"),
        ("Slice", '{"n":4}', "it cannot end at 4 in a string of length 3 when it starts at 2"),
        ("Slice", '{"n":"NaN"}', "the position NaN is not a whole number (the length is 3)"),
        ("Parse", r'{"s":" 1e999\n"}', r'the string " 1e999\n" is not a finite number'),
        ("Parse", '{"t":""}', "function «Parse» has no parameter «t»"),
    ],
)
def test_failures_say_what_was_found(run, source, function, arguments, message):
    reply = run(source(FAILING), function, arguments)
    assert (reply.status, reply.out) == (1, "")
    assert message in reply.err


@pytest.mark.parametrize(("flags", "limit"), [([], 1_000_000), (["--max-steps", "4242"], 4242)])
def test_the_endless_function(run, source, flags, limit):
    reply = run(source(FAILING), "«Вечность»", "{}", "--lang", "ru", "--json", *flags)
    wanted = f"функция «Вечность» исчерпала лимит шагов ({limit}) на глубине вызовов 1"
    assert (reply.status, reply.json["error"]) == (1, wanted)


def test_running_out_of_stack_is_a_failure_that_the_machine_survives(monkeypatch):
    monkeypatch.setattr("flang.evaluate.machine.MAX_HOST_FRAMES", 20_000)
    machine = Machine(check_path(SERVED))
    stairs = [function.name for function in machine.program.functions].index("Stairs")
    with pytest.raises(EvaluationError) as raised:
        machine.call(stairs, [1e9], Limits(0, 0))
    assert "host stack" in render_message(load_catalogue("en"), raised.value.message)
    assert machine.call(stairs, [3.0], Limits(4, 4)) == 6


def test_run_prints_the_display_form(run):
    given = r'{"value":[null,true,false,-0,1e21,"я\n",[],{},{"x":[1,2],"y":{"z":3}}]}'
    shown = r'[ничто, да, нет, -0, 1e+21, "я\n", пустой список, {}, {x: [1, 2], y: {z: 3}}]'
    assert run(SERVED, "Same", given).out == shown + "\n"
    assert run(SERVED, "Grow", '{"n":1,"chain":{"variant":"End"}}').out == "Link(next: End)\n"


def test_run_prints_the_decoded_arguments(run, source):
    path = source('\ufeff{"factor":"-Infinity",\r\n"xs":[1e0,0]}', "arguments.json")
    assert run(SERVED, "Scale", f"@{path}", "--json").out == (
        '{"function":"Scale","args":{"xs":[1,0],"factor":"-Infinity"},'
        '"result":["-Infinity","NaN"]}\n'
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("{text:1}", "not JSON at line 1, column 2"),
        ('{"NaN":\nNaN}', "not JSON at line 2, column 1"),
        ("[]", "takes a JSON object"),
        (r'{"text":"\ud800"}', "surrogate"),
        ('{"text":"a","text":"b"}', 'the key "text" twice'),
        ("@absent.json", 'cannot read "absent.json": no such file or directory'),
    ],
)
def test_unusable_arguments_are_a_wrong_call(run, arguments, message):
    reply = run(SERVED, "Length", arguments)
    assert (reply.status, reply.err[:17]) == (2, "error[FLANG_CLI]:")
    assert message in reply.err


def test_every_example_runs_and_each_failure_has_its_place(flang, source):
    reply = run_both(flang, "test", source(EXAMPLES))
    assert (reply.status, reply.out) == (1, "examples: 3, passed: 1, failed: 2\n")
    assert [line for line in reply.err.splitlines() if line.startswith("case")] == [
        "case.flang:8:3: error[FLANG_EXAMPLE]: the example «signed zero» of function «First» "
        "expects 0, but the result is -0",
        "case.flang:11:3: error[FLANG_EXAMPLE]: the example «fails» of function «First» "
        "expects 0, but the call fails with FLANG_BUILTIN_ARGS: «head»: the list is empty",
    ]


def test_examples_are_filtered_and_reported_as_json(flang, source):
    assert run_both(flang, "test", source(EXAMPLES), "--json", "--filter", "fail").err == (
        '{"valid":false,"total":1,"passed":0,"failed":1,"results":[{"function":"First",'
        '"example":"fails","passed":false,"expected":0,"error":"«head»: the list is empty",'
        '"code":"FLANG_BUILTIN_ARGS"}]}\n'
    )


def test_a_refused_file_does_not_stop_the_others(flang, source):
    source("function «F»\n  returns number\n  true\n", "a.flang")
    source(EXAMPLES, "b.flang")
    reply = run_both(flang, "test", ".", "--json", "--filter", "passes")
    assert (reply.status, reply.json["valid"], reply.json["passed"]) == (1, False, 1)
    assert [result["file"] for result in reply.json["results"]] == ["./b.flang"]
    assert reply.places == [(None, 3, "FLANG_TYPE")]
