"""Validating FTS documents and evaluating their utilities (fts.md 5 and 6)."""

import copy
import math
import random
import re

import pytest

from flang.root import data_root, data_text
from support.fts_documents import (
    RESULT,
    ask,
    call,
    document,
    field,
    limit,
    percent,
    rule,
    utility,
)
from support.fts_meaning import Stopped, identical
from support.model_samples import REFUSED
from support.random_models import random_model

ALWAYS = ("n", "eq", field("n"))
WITNESS = {"kind": "witness", "structure": "O", "field": "n"}
ARROW = {"name": "f", "domain": "A", "codomain": "B"}
U, R, P, X = "$.utilities[0]", "$.utilities[0].rules", "$.utilities[0].properties", ".examples"


def composed(*functors, arg):
    return {"kind": "compose", "functors": functors, "arg": arg}


# Each document with all its faults, in order.
INVALID = {
    "declarations": (
        {
            "category": " C",
            "structures": [
                {"name": "", "fields": 1},
                {"name": "O", "fields": [7, {"name": "a", "type": " "}, {"name": "a"}]},
                {"name": "O", "fields": {}},
            ],
            "functors": [None, ARROW, ARROW | {"domain": 1}, {"name": "id", "domain": "A"}],
            "utilities": [{"name": 5}, utility(), utility()],
        },
        """FTS_CATEGORY_NAME $.category
        FTS_STRUCTURE_NAME $.structures[0].name
        FTS_FIELD_NAME $.structures[1].fields[0].name
        FTS_FIELD_TYPE $.structures[1].fields[1].type
        FTS_DUPLICATE_FIELD $.structures[1].fields[2].name
        FTS_FIELD_TYPE $.structures[1].fields[2].type
        FTS_DUPLICATE_STRUCTURE $.structures[2].name
        FTS_STRUCTURE_FIELDS $.structures[2].fields
        FTS_FUNCTOR_NAME $.functors[0].name
        FTS_DUPLICATE_FUNCTOR $.functors[2].name
        FTS_FUNCTOR_DOMAIN $.functors[2].domain
        FTS_DUPLICATE_FUNCTOR $.functors[3].name
        FTS_FUNCTOR_CODOMAIN $.functors[3].codomain
        FTS_UTILITY_NAME $.utilities[0].name
        FTS_DUPLICATE_UTILITY $.utilities[2].name""",
    ),
    "a chain": (
        document(
            proposition=composed(
                "id", "g", arg={"kind": "apply", "functor": 1, "arg": composed(arg=[])}
            )
        ),
        """FTS_UNKNOWN_FUNCTOR $.proposition.functors[1]
        FTS_UNKNOWN_FUNCTOR $.proposition.arg.functor
        FTS_COMPOSE_FUNCTORS $.proposition.arg.arg.functors
        FTS_PROPOSITION_TYPE $.proposition.arg.arg.arg""",
    ),
    "no argument": (
        document(proposition={"kind": "apply", "functor": "id"}),
        "FTS_PROPOSITION_TYPE $.proposition.arg",
    ),
    "an unknown kind": (
        document(proposition={"kind": "lemma", "arg": 1}),
        "FTS_PROPOSITION_KIND $.proposition.kind",
    ),
    "a nameless witness": (
        document(proposition={"kind": "witness", "field": "", "path": "a"}),
        """FTS_WITNESS_STRUCTURE $.proposition.structure
        FTS_WITNESS_FIELD $.proposition.field
        FTS_WITNESS_PATH $.proposition.path""",
    ),
    "a witness of no object": (
        document(proposition=WITNESS | {"structure": "Q"}),
        "FTS_UNKNOWN_STRUCTURE $.proposition.structure",
    ),
    "a witness of no field": (
        document(proposition=WITNESS | {"field": "q"}),
        "FTS_UNKNOWN_FIELD $.proposition.field",
    ),
    "a utility": (
        document(utility(rule(("n", "gt", 1), set=1), input="Q", output="", initial=[])),
        f"""FTS_UTILITY_INPUT {U}.input
        FTS_UTILITY_OUTPUT {U}.output
        FTS_UTILITY_INITIAL_TYPE {U}.initial
        FTS_UTILITY_FIELD {R}[0].when[0].field""",
    ),
    "shapes": (
        document(utility(initial=-0.0, rules={}, properties="", examples=None)),
        f"""FTS_UTILITY_INITIAL_TYPE {U}.initial
        FTS_UTILITY_RULE {U}.rules
        FTS_UTILITY_PROPERTY {U}.properties
        FTS_UTILITY_EXAMPLE {U}.examples""",
    ),
    "rules": (
        document(
            utility(
                rule(name="", swap=field("q")),
                rule(("q", "is", field("r")), ("s", "gt", 1), ("o", "lt", 1), add="1"),
                rule(("b", "eq", RESULT), ("n", "gt", None), ("o", "eq", 1), set=field("s")),
            )
        ),
        f"""FTS_UTILITY_RULE_NAME {R}[0].name
        FTS_UTILITY_RULE_CONDITION {R}[0].when
        FTS_UTILITY_ACTION {R}[0].action
        FTS_UTILITY_COMPARISON {R}[1].when[0].operator
        FTS_UTILITY_FIELD {R}[1].when[0].field
        FTS_UTILITY_FIELD {R}[1].when[0].value.field
        FTS_UTILITY_COMPARE_TYPE {R}[1].when[1]
        FTS_UTILITY_COMPARE_TYPE {R}[1].when[1]
        FTS_UTILITY_COMPARE_TYPE {R}[1].when[2]
        FTS_UTILITY_ADD_TYPE {R}[1].action.value
        FTS_UTILITY_COMPARE_TYPE {R}[2].when[0]
        FTS_UTILITY_ACTION_TYPE {R}[2].action.value""",
    ),
    "a string result": (
        document(
            utility(
                rule(ALWAYS, add=True),
                output="Дата",
                initial="",
                properties=[limit("gt", 1, name="\t"), limit("", "a")],
            )
        ),
        f"""FTS_UTILITY_ADD_TYPE {R}[0].action
        FTS_UTILITY_ADD_TYPE {R}[0].action.value
        FTS_UTILITY_PROPERTY_NAME {P}[0].name
        FTS_UTILITY_PROPERTY_TYPE {P}[0]
        FTS_UTILITY_PROPERTY_TYPE {P}[0]
        FTS_UTILITY_COMPARISON {P}[1].operator""",
    ),
    "operands": (
        document(
            utility(
                properties=[
                    {"name": "P", "operator": "eq", "value": 5},
                    *(limit("eq", each) for each in [{}, percent(-0.0, "s"), percent("1", "q")]),
                    *(limit("eq", each) for each in [math.inf, -0.0, [], {"kind": "value"}]),
                ]
            )
        ),
        f"""FTS_UTILITY_OPERAND {P}[0].value
        FTS_UTILITY_OPERAND {P}[1].value.kind
        FTS_UTILITY_PERCENT_TYPE {P}[2].value
        FTS_UTILITY_PERCENT {P}[2].value.percent
        FTS_UTILITY_FIELD {P}[3].value.field
        FTS_UTILITY_PERCENT {P}[3].value.percent
        FTS_UTILITY_VALUE {P}[4].value.value
        FTS_UTILITY_VALUE {P}[5].value.value
        FTS_UTILITY_VALUE {P}[6].value.value
        FTS_UTILITY_VALUE {P}[7].value.value""",
    ),
    "examples": (
        document(
            utility(
                examples=[
                    {"input": {"q": 1, "x": None, "o": -0.0}, "expected": "0"},
                    {"name": "E", "input": [], "expected": 0},
                ]
            ),
            fields={"n": "number", "x": "number | undefined", "o": "Docked | undefined"},
        ),
        f"""FTS_UTILITY_EXAMPLE_NAME {U}{X}[0].name
        FTS_UTILITY_FIELD {U}{X}[0].input.q
        FTS_UTILITY_EXAMPLE_TYPE {U}{X}[0].input.x
        FTS_UTILITY_EXAMPLE_TYPE {U}{X}[0].input.o
        FTS_UTILITY_EXAMPLE_FIELD {U}{X}[0].input
        FTS_UTILITY_EXPECTED_TYPE {U}{X}[0].expected
        FTS_UTILITY_EXAMPLE {U}{X}[1].input
        FTS_UTILITY_EXAMPLE_FIELD {U}{X}[1].input""",
    ),
}


@pytest.mark.parametrize("case", INVALID)
def test_every_fault_is_found_in_order_at_its_path(flang, case):
    model, faults = INVALID[case]
    for language in ("en", "ru"):
        reply = ask(flang, model, "check", "--lang", language)
        found = reply.json["diagnostics"]
        assert (reply.status, reply.json["valid"]) == (1, False)
        assert [[each["code"], each["path"]] for each in found] == [
            line.split() for line in faults.split("\n")
        ]
        assert not re.search(r"fts-|\{\d\}", " ".join(reply.messages))


def test_what_makes_a_bad_name(flang):
    good = ["a b", "a" * 200, "🌍" * 100, "й"]
    bad = ["", "a" * 201, "🌍" * 100 + "a", "и\u0306", "a\u00a0", "\u3000a", "a\nb", "a\x85b"]
    model = document(fields=dict.fromkeys(bad + good, "number"))
    paths = [each["path"] for each in ask(flang, model, "check").json["diagnostics"]]
    assert paths == [f"$.structures[0].fields[{index}].name" for index in range(len(bad))]


def test_a_message_names_the_item_and_both_sides(flang):
    model = document(utility(rule(("n", "eq", "five"), name="Long", set=field("b"))))
    assert [text.split(": ", 1)[1] for text in ask(flang, model, "check").messages] == [
        'utility «U», rule «Long»: the field «n» (a number) cannot be compared with "five" '
        "(a string)",
        "utility «U», rule «Long»: the result (a number) cannot be set to the field «b» "
        "(a boolean)",
    ]


SMALL = {"n": "Число", "x": "Число | undefined", "o": "Docked | undefined"}
OVERFLOW = [rule(ALWAYS, set=percent(1e308, "n")), rule(ALWAYS, add=percent(-1e308, "n"))]
NEGATIVE_ZERO = rule(ALWAYS, set=percent(-5, "n"))
CALLS = [
    (utility(name="V"), {}, "FTS_UNKNOWN_UTILITY"),
    (utility(), {"x": "1", "q": 1}, "FTS_UTILITY_INPUT"),
    (utility(), {"q": 1, "n": 1, "x": None}, "FTS_UTILITY_INPUT_TYPE"),
    (utility(), {"n": -0.0}, "FTS_UTILITY_INPUT_TYPE"),
    (utility(), {"n": math.inf}, "FTS_UTILITY_INPUT_TYPE"),
    (utility(), {"n": 1, "q": 1}, "FTS_UTILITY_INPUT_FIELD"),
    (utility(rule(("x", "neq", None), add=1)), {"n": 1}, "FTS_UTILITY_INPUT"),
    (utility(rule(("n", "gt", 1), ("x", "gt", 1), add=1)), {"n": 1}, 0),
    (utility(rule(ALWAYS, add=field("o"))), {"n": 1, "o": "2"}, "FTS_UTILITY_ADD_TYPE"),
    (utility(rule(ALWAYS, set=None), rule(ALWAYS, add=1)), {"n": 1}, "FTS_UTILITY_ADD_TYPE"),
    (utility(rule(("n", "gt", None), add=1)), {"n": 1}, "FTS_UTILITY_COMPARE_TYPE"),
    (utility(properties=[limit("gt", 0)]), {"n": 1}, "FTS_UTILITY_PROPERTY"),
    (utility(rule(("o", "eq", 1), add=1)), {"n": 1, "o": True}, 0),
    (utility(rule(ALWAYS, add=3), rule(("n", "lt", RESULT), add=RESULT)), {"n": 2}, 6),
    (utility(rule(ALWAYS, add=percent(7, "n"))), {"n": 300}, 21.000000000000004),
    (utility(rule(ALWAYS, add=percent(-1, "n")), initial=0.03), {"n": 3}, 0),
    (utility(NEGATIVE_ZERO, properties=[limit("neq", 0), limit("gte", 0)]), {"n": 0}, 0),
    (utility(NEGATIVE_ZERO, properties=[limit("eq", 0)]), {"n": 0}, "FTS_UTILITY_PROPERTY"),
    (utility(*OVERFLOW, properties=[limit("eq", RESULT)]), {"n": 1e9}, None),
    (utility(*OVERFLOW, properties=[limit("lte", RESULT)]), {"n": 1e9}, "FTS_UTILITY_PROPERTY"),
]


def answer(reply):
    return Stopped(reply.json["diagnostics"][0]["code"]) if reply.status else reply.json["result"]


@pytest.mark.parametrize(("called", "given", "expected"), CALLS)
def test_a_call(flang, tmp_path, called, given, expected):
    found = answer(call(flang, tmp_path, document(called, fields=SMALL), given))
    assert found == (Stopped(expected) if isinstance(expected, str) else expected)


def test_examples_pass_only_on_an_identical_result(flang):
    examples = [
        {"name": name, "input": {"n": n}, "expected": expected}
        for name, n, expected in [("good", 20, -1), ("zero", 0, 0), ("broken", -20, 1)]
    ]
    tested = utility(NEGATIVE_ZERO, properties=[limit("lte", 0, "Cap")], examples=examples)
    reply = ask(flang, document(tested, fields=SMALL), "test")
    error = "utility «U», property «Cap»: the result is 1, but must be ≤ 0"
    assert reply.status == 1
    assert reply.json == {
        "valid": False, "total": 3, "passed": 1, "failed": 2,
        "results": [
            {"utility": "U", "example": "good", "passed": True, "expected": -1, "actual": -1},
            {"utility": "U", "example": "zero", "passed": False, "expected": 0, "actual": 0},
            {"utility": "U", "example": "broken", "passed": False, "expected": 1, "error": error},
        ],
    }  # fmt: skip
    assert answer(ask(flang, document(), "test")) == Stopped("FTS_NO_UTILITIES")
    assert answer(ask(flang, document(utility()), "test")) == Stopped("FTS_NO_UTILITY_EXAMPLES")


def printed(result):
    """A result as the document's printer leaves it."""
    if isinstance(result, float):
        return result + 0.0 if math.isfinite(result) else None
    return result


@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 60), marks=pytest.mark.slow)])
def test_random_models_give_what_the_definition_says(flang, tmp_path, seeds):
    for model in map(random_model, seeds):
        for called in model.utilities:
            for given in model.inputs(called):
                found = answer(call(flang, tmp_path, model.parts, given, called["name"]))
                assert identical(found, printed(model.expected(called, given))), (model.seed, given)


ODD = [None, True, 0, -0.0, math.inf, "", " ", "eq", "add", "percent", "witness", "Число", [], {}]


def damaged(chance, whole):
    """The document with a few values dropped, or replaced by oddities or by others of its own."""

    def slots(node):
        keys = (
            node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else []
        )
        return [slot for key in keys for slot in [(node, key), *slots(node[key])]]

    for _ in range(chance.choice([1, 1, 2, 8])):
        (node, key), (other, source) = chance.choices(slots(whole), k=2)
        node[key] = copy.deepcopy(chance.choice([other[source], chance.choice(ODD)]))
        if chance.random() < 0.2:
            del node[key]
    return whole


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 800), marks=pytest.mark.slow)])
def test_a_damaged_document_gets_an_answer(flang, seeds):
    for seed in seeds:
        whole = random_model(seed).document()
        witness = {"kind": "witness", "structure": whole["structures"][0]["name"]}
        witness["field"] = whole["structures"][0]["fields"][0]["name"]
        whole["functors"] = [dict(ARROW)]
        whole["proposition"] = {"kind": "compose", "functors": ["f", "id"], "arg": witness}
        whole = damaged(random.Random(seed), whole)
        reply = ask(flang, whole, "check")
        severities = {each["severity"] for each in reply.json["diagnostics"]}
        assert reply.status == ("error" in severities) == (not reply.json["valid"]), seed
        assert all(each["code"].startswith("FTS_") for each in reply.json["diagnostics"]), seed
        if reply.status == 0:
            assert ask(flang, whole, "test").json.keys() & {"results", "diagnostics"}, seed


def codes_in(text):
    return set(re.findall(r"\bFTS_[A-Z_]*[A-Z]\b", text))


def test_every_code_of_the_chapter_has_a_message_and_a_test():
    root = data_root()
    defined = codes_in(data_text("docs/language/fts.md"))
    tables = "".join(path.read_text("utf-8") for path in root.glob("language/messages/*.tsv"))
    tests = "".join(path.read_text("utf-8") for path in root.glob("tests/test_*.py"))
    tested = codes_in(tests) | {f"FTS_{code}" for _, code, *_ in REFUSED}
    assert codes_in(tables) == defined
    assert defined - tested == set()
