"""The core of FTS is total, and on every target it answers as `flang fts` does."""

import json
from functools import cache

import pytest

from flang.root import data_root
from support.command_line import module, run_with_hints, write_files
from support.model_samples import BIKES, EXAMPLES, REFUSED, damaged_model, good_models
from support.random_models import random_model
from support.targets import TARGETS, emit_to

CORE = data_root() / "self/fts/core.flang"


def unproved(flang, path):
    reply = run_with_hints(flang, ["check", path, "--json"])
    assert reply.json["valid"]
    return [each["name"] for each in reply.json["functions"] if not each["total"]]


def test_every_function_of_the_core_is_total(flang):
    """The checker lets a total function reach only total ones, also in the library."""
    assert unproved(flang, CORE) == []


def test_a_function_that_is_not_total_is_found(flang, tmp_path):
    hidden = module("B", "exports G", functions=["G"]) + "function F returns number\n  1\n"
    write_files({tmp_path / "b.flang": hidden, tmp_path / "a.flang": module("A", "uses B")})
    assert unproved(flang, tmp_path / "a.flang") == ["F"]


@cache
def answered_calls(flang, count):
    """Requests to the core's driver, each with what the command prints for it."""
    randoms = [random_model(seed) for seed in range(count)]
    models = good_models() + [model.russian() for model in randoms]
    refused = [row[0] for row in REFUSED][:: 1 if count else 20]
    calls = []

    def ask(function, arguments, words, stdin):
        reply = run_with_hints(flang, ["fts", *words], stdin.encode())
        tagged = [{"s": each} if isinstance(each, str) else each for each in arguments]
        calls.append((json.dumps({"fn": function, "args": tagged}), (reply.out or reply.err)[:-1]))

    for model in models + refused + [damaged_model(seed) for seed in range(count * 3)]:
        ask("Compile model", [model], ["compile"], model)
    for model in models if count else [BIKES]:
        ask("Check model", [model, True], ["check"], model)
        ask("Test model", [model], ["test"], model)
    for path in EXAMPLES:
        model, given = path.read_text("utf-8"), path.with_suffix(".input.json").read_text("utf-8")
        for utility in run_with_hints(flang, ["fts", "compile", path]).json["utilities"]:
            words = ["run", path, "--utility", utility["name"], "--input", "-"]
            ask("Run model", [model, utility["name"], given], words, given)
    return calls


def assert_answers(calls, replies):
    for (request, wanted), reply in zip(calls, replies, strict=True):
        assert json.loads(reply) == {"ok": True, "value": {"s": wanted}}, request[:300]


def test_the_core_answers_as_the_command_does(flang):
    calls = answered_calls(flang, 0)
    requests = "".join(request + "\n" for request, _ in calls)
    served = run_with_hints(flang, ["serve", CORE], requests.encode())
    assert_answers(calls, served.out.split("\n")[:-1])


def test_input_that_is_no_json_is_an_answer(flang):
    given = json.dumps({"source": BIKES, "utility": "Fee", "input": "{"})
    reply = run_with_hints(flang, ["run", CORE, "--function=Run model", "--json", "--args", given])
    assert json.loads(reply.json["result"])["diagnostics"][0]["code"] == "FTS_INTERNAL"


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS, ids="to_{}".format)
def test_every_target_answers_as_the_command_does(flang, target):
    calls = answered_calls(flang, 20)
    emitted = emit_to(flang, target, CORE).build()
    assert_answers(calls, emitted.ask([request for request, _ in calls]))
