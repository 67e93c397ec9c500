"""The advisories of `flang fts check` are true, show their input, and stay few (fts.md 6.1)."""

import contextlib
import json
import re
from collections import Counter

import pytest

from support.fts_documents import ask, document, field, limit, percent, rule, utility
from support.fts_meaning import Stopped, evaluate, fields_of, holds, kind_of_type, run_rules
from support.random_models import VALUES, random_model

LOW, HIGH = ("n", "lte", 10), ("n", "gt", 10)
TIERS = [rule(LOW, set=1), rule(HIGH, set=2)]


def advice(flang, model, *words):
    reply = ask(flang, model, "check", *words)
    assert (reply.status, reply.json["valid"]) == (0, True)
    return reply.json["diagnostics"]


def shown_input(advisory):
    text = advisory["message"]
    return json.JSONDecoder().raw_decode(text, re.search(r" (for|для) \{", text).end() - 1)[0]


# Each utility with all its advisories: the code, the severity, the path, and words of the message.
ADVISED = [
    (utility(*TIERS, properties=[limit("lte", 2), limit("gt", 0)]), []),
    (utility(rule(HIGH, add=1), rule(LOW, add=0), properties=[limit("gte", 0)]), []),
    (
        utility(rule(("n", "lte", 0.1), set=1), rule(("n", "gte", 0.5), set=2)),
        [("FTS_COVERAGE_HOLE", "warning", "", 'for {"n":0.3}, so the result stays 0')],
    ),
    (
        utility(rule(("s", "eq", "other"), set=1)),
        [("FTS_COVERAGE_HOLE", "warning", "", '{"s":"other!"}')],
    ),
    (
        utility(*TIERS, rule(("n", "eq", 10), ("b", "eq", True), set=3)),
        [("FTS_RULE_OVERLAP_ORDER", "warning", ".rules[2]", '{"n":10,"b":true}')],
    ),
    (
        utility(*TIERS, rule(("n", "gt", 20), set=2)),
        [("FTS_RULE_OVERLAP", "info", ".rules[2]", '{"n":21}')],
    ),
    (
        utility(rule(LOW, add=1), rule(HIGH, add=percent(1, "n")), properties=[limit("lte", 30)]),
        [("FTS_PROPERTY_VIOLATED", "warning", ".properties[0]", "is 300, but must be ≤ 30")],
    ),
    (
        utility(*TIERS, properties=[limit("lte", 5)]),
        [("FTS_PROPERTY_UNATTAINABLE", "warning", ".properties[0]", "limit 5; the nearest is 2")],
    ),
    # No sample gives 9.5, but an input does.
    (
        utility(
            rule(("n", "lt", 10), set=field("n")),
            rule(("n", "gte", 10), set=0),
            properties=[limit("lte", 9.5)],
        ),
        [],
    ),
    (
        utility(rule(("n", "gt", field("m")), set=1), rule(("n", "lte", field("m")), set=2)),
        [("FTS_RULE_UNANALYZED", "info", f".rules[{index}]", "«n»") for index in range(2)],
    ),
    (
        utility(rule(("x", "gt", 0), set=1), rule(("x", "lte", 0), set=2)),
        [("FTS_COVERAGE_SKIPPED", "info", "", "the optional field «x», which is absent")],
    ),
]
FIELDS = {"n": "Число", "m": "Число", "s": "Строка", "b": "Признак", "x": "Число | undefined"}


@pytest.mark.parametrize(("advised", "expected"), ADVISED)
def test_the_advisories_of_a_utility(flang, advised, expected):
    model = document(advised, fields=FIELDS)
    found = advice(flang, model)
    assert [(each["code"], each["severity"], each["path"]) for each in found] == [
        (code, severity, f"$.utilities[0]{path}") for code, severity, path, _ in expected
    ]
    assert all(words in each["message"] for each, (*_, words) in zip(found, expected, strict=True))
    assert advice(flang, model, "--no-coverage") == []


def test_only_contradictory_conditions_make_a_rule_unreachable(flang):
    never = [
        [HIGH, ("m", "eq", 1), LOW],
        [("n", "gte", 10), LOW, ("n", "neq", 10)],
        [("n", "eq", 3), HIGH],
        [("s", "eq", "a"), ("s", "eq", "b")],
        [("b", "neq", True), ("b", "neq", False)],
        [("x", "eq", None)],
    ]
    sometimes = [
        [("n", "gte", 10), LOW],
        [("n", "gt", 0.1), ("n", "lt", 0.2)],
        [HIGH, ("m", "lt", 10)],
        [("s", "neq", "a"), ("s", "neq", "b")],
    ]
    model = document(utility(*(rule(*each, add=1) for each in never + sometimes)), fields=FIELDS)
    found = [each for each in advice(flang, model) if each["code"] == "FTS_RULE_UNREACHABLE"]
    assert [each["path"] for each in found] == [f"$.utilities[0].rules[{n}]" for n in range(6)]
    assert found[0]["message"].endswith("«n» meets all of: > 10, ≤ 10")


def test_a_functor_that_gets_another_type(flang):
    arrows = [("f", "Число", "A"), ("g", "B", "C"), ("any", "*", "D")]
    functors = [dict(zip(["name", "domain", "codomain"], each, strict=True)) for each in arrows]
    witness = {"kind": "witness", "structure": "O", "field": "x"}
    inner = {"kind": "compose", "functors": ["f", "g", "id", "g", "any"], "arg": witness}
    proposition = {"kind": "apply", "functor": "f", "arg": inner}
    model = document(fields=FIELDS, functors=functors, proposition=proposition)
    found = advice(flang, model, "--no-coverage")
    assert [(each["code"], each["path"]) for each in found] == [
        ("FTS_COMPOSE_MISMATCH", "$.proposition.arg.functors[1]"),
        ("FTS_COMPOSE_MISMATCH", "$.proposition.functor"),
    ]
    assert found[0]["message"].endswith("«g» takes «B», but gets «A»")


def test_a_large_model_gets_few_advisories_and_is_told_so(flang):
    rules = [rule(("n", "gt", index), ("m", "gt", -index), set=index) for index in range(100)]
    model = document(utility(*rules))
    found = advice(flang, model)
    assert Counter(each["code"] for each in found) == {
        "FTS_COVERAGE_HOLE": 1, "FTS_RULE_OVERLAP_ORDER": 20, "FTS_COVERAGE_TRUNCATED": 2,
    }  # fmt: skip
    assert "only 1000 were tried" in found[-2]["message"]
    assert "79 more" in found[-1]["message"]
    assert advice(flang, model) == found


def test_a_rule_with_many_conditions_is_aimed_at(flang):
    names = [f"f{index}" for index in range(20)]
    rare = rule(*((name, "eq", 7) for name in names), set=9)
    fields = dict.fromkeys(names, "Число")
    found = advice(flang, document(utility(rare, properties=[limit("lt", 9)]), fields=fields))
    (violation,) = [each for each in found if each["code"] == "FTS_PROPERTY_VIOLATED"]
    assert shown_input(violation) == dict.fromkeys(names, 7)


def traces(model, advised):
    for given in model.inputs(advised, misfits=False):
        with contextlib.suppress(Stopped):
            yield run_rules(advised, given)


def is_true(model, advisory):
    """Judge an advisory by its own input or, if it says "never", by many others."""
    first, *others = map(int, re.findall(r"\d+", advisory["path"]))
    advised, position = model.utilities[first], others[0] if others else None
    match advisory["code"]:
        case "FTS_RULE_UNANALYZED" | "FTS_COVERAGE_TRUNCATED":
            return True
        case "FTS_RULE_UNREACHABLE":
            return all(position not in fired for _, fired in traces(model, advised))
        case "FTS_PROPERTY_UNATTAINABLE":
            bound = advised["properties"][position]["value"]["value"]
            return not any(holds(result, "eq", bound) for result, _ in traces(model, advised))
    fields = fields_of(model.parts, advised).items()
    given = {key: VALUES[kind_of_type(type_)][0] for key, type_ in fields if "|" not in type_}
    given |= shown_input(advisory)
    match advisory["code"]:
        case "FTS_COVERAGE_HOLE":
            return run_rules(advised, given)[1] == []
        case "FTS_RULE_OVERLAP" | "FTS_RULE_OVERLAP_ORDER":
            fired = run_rules(advised, given)[1]
            pair = [fired[: fired.index(position)][-1], position]
            earlier, later = (advised["rules"][each]["action"] for each in pair)
            differ = json.dumps(earlier) != json.dumps(later)
            is_ordered = differ and "set" in (earlier["kind"], later["kind"])
            return is_ordered == (advisory["code"] == "FTS_RULE_OVERLAP_ORDER")
        case "FTS_PROPERTY_VIOLATED":
            alone = advised | {"properties": [advised["properties"][position]]}
            return evaluate(model.parts, alone, given) == Stopped("FTS_UTILITY_PROPERTY")
    stopped = evaluate(model.parts, advised, given)
    return isinstance(stopped, Stopped) and stopped.code != "FTS_UTILITY_PROPERTY"


@pytest.mark.parametrize("seeds", [range(30), pytest.param(range(30, 600), marks=pytest.mark.slow)])
def test_the_advisories_of_random_models_are_true(flang, seeds):
    seen = set()
    for model in map(random_model, seeds):
        for advisory in advice(flang, model.parts, "--lang", ["en", "ru"][model.seed % 2]):
            assert is_true(model, advisory), (model.seed, advisory)
            seen.add(advisory["code"])
    assert len(seen) >= 7
