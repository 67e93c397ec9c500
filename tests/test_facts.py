"""`flang facts`: claims about data, judged by total functions (fts.md 9)."""

import json
import random
import unicodedata
from pathlib import Path

import pytest

from flang.root import data_root
from support.command_line import run_native, run_reference, write_files

MODELS = data_root() / "examples/models"
PROGRAM = """\
module «Shop»
  uses «Lists»

object «Line»
  price: number
  note may be string

object «Basket»
  lines: list «Line»

type «Tree»
  variant Leaf
  variant Fork contains left: «Tree», right: «Tree»

total function «Sum due»
  accepts basket: «Basket», fee: number
  returns number
  requires «a real fee» fee is at least 0
  fold basket.lines starting with fee as sum and line → sum plus line.price

total function Same accepts basket: «Basket» returns «Basket»
  basket

total function Mirror accepts tree: «Tree» returns «Tree»
  let Fork with left, right from tree else tree
  Fork with left equal to right, right equal to left

total function Ratio accepts top: number, bottom: number returns number
  top divided by bottom

function Spin accepts n: number returns number
  Spin of n

total function Half accepts n: number returns number
  n divided by 2

total function Promised accepts n: number returns number
  ensures «spins» Spin of n equals 0
  n

total function Relies accepts n: number returns number
  if n is at most 0 then Promised of n else Relies of (n minus 1)

total function Apply accepts rule: function from number to number, n: number returns number
  rule of n

total function «Apply all» accepts rules: list function from number to number returns number
  length rules

total function Rules returns list function from number to number
  [function Half, function Spin]

total function Hidden accepts n: number returns number
  requires «applies» (head Rules) of n is at least 0
  n

total function Tried accepts n: number returns number
  example «an example is not part of a call»
    given n equals 1
    expected 1
  n plus at compile time (Plain of 0)

function Plain accepts n: number returns number
  n

total function Down accepts n: nat returns number
  if n is at most 0 then 0 else Down of (n minus 1)

total function Deep accepts n: nat returns number
  if n is at most 0 then 0 else 1 plus Deep of (n minus 1)

total function Twice accepts n: nat returns number
  if n is at most 0 then 1 else (Twice of (n minus 1)) plus Twice of (n minus 1)

total function Pairs accepts n: nat returns number
  let all equals «Numbers from» of 1 and n
  fold all starting with 0 as count and one
    fold all starting with count as count and other → count plus 1

total function Grown accepts n: nat returns «Tree»
  fold «Numbers from» of 1 and n starting with Leaf as tree and each
    Fork with left equal to tree, right equal to tree
"""
LEAF = {"variant": "Leaf", "fields": {}}
FACTS = {
    "basket": {"id": 7, "lines": [{"price": 2, "sku": "a"}, {"note": "gift", "price": 3}]},
    "tidy": {"lines": [{"note": None, "price": 2}, {"note": "gift", "price": 3}]},
    "torn": {"lines": [{"price": "2"}]},
    "tree": {"variant": "Fork", "age": 3, "fields": {"left": LEAF, "right": LEAF, "bud": 1}},
    "pruned": {"variant": "Fork", "fields": {"right": LEAF, "left": LEAF}},
    "half": {"variant": "Half"},
    "spin": {"variant": "Spin"},
    "spins": [{"variant": "Half"}, {"variant": "Spin"}],
    "fee": 1.5,
    "debt": -1,
    "zero": 0,
    "due date": "it equals may",
    "equals": True,
    "void": None,
    "счёт": {"май": "йод"},
    **{f"n{n}": n for n in (3, 4, 60, 99, 100, 9999, 10000, 10**15)},
}
# A claim, its status, and a part of `why`.
CASES = [
    ("«Sum due» of basket, fee equals 6.5", "verified", "it is true that 6.5 equals 6.5"),
    ('"Sum due" от basket ,fee не меньше 007', "refuted", "6.5 не меньше 7; facts used: «basket»"),
    ("fact fee is less than Half of fee", "refuted", "1.5 is less than 0.75; facts used: «fee»"),
    ("поле id факта basket equals field id of fact basket", "verified", "7 equals 7"),
    ("\tfact   fee\nis  at\u00a0most 1.5 ", "verified", "1.5 is at most 1.5"),
    ('fact «due date» equals "it equals may"', "verified", ""),
    ("fact «equals» равно да", "verified", ""),
    ("Ratio of fee,equals equals 1", "refused", "bottom must be of type number"),
    ("fact void equals nothing", "verified", ""),
    ("ничто равно null", "verified", ""),
    ("нет равно false", "verified", ""),
    ('"" equals «»', "verified", ""),
    ('1 equals "1"', "refuted", 'it is false that 1 equals "1"'),
    ("0 equals -0", "refuted", "0 equals -0"),
    ("0 is at most -0", "verified", ""),
    ("Ratio of zero, zero equals Ratio of zero, zero", "verified", "NaN"),
    ("Ratio of zero, zero is at least 0", "refuted", "NaN"),
    ("Same of basket equals fact tidy", "verified", ""),
    ("Same of basket equals fact basket", "refuted", ""),
    ("Mirror of tree equals fact pruned", "verified", ""),
    ("Apply of half, n3 equals 1.5", "verified", ""),
    ("Tried of n3 equals 3", "verified", ""),
    ('"a" is less than "b"', "error", 'compares only numbers, but the sides are "a" and "b"'),
    ("fact void больше 1", "error", "null and 1"),
    # Syntax.
    ("", "refused", "no comparison"),
    ("fact fee", "refused", "no comparison"),
    ("1 is not equal to 2", "refused", "does not equal"),
    ("1 Equals 1", "refused", "no comparison"),
    ('"a"equals "a"', "refused", "no comparison"),
    ("1 equals", "refused", "no comparison"),
    ("1 equals 1 equals 1", "refused", '"1 equals 1" is not a term'),
    ("fee equals 1.5", "refused", '"fee" is not a term'),
    ("fact fee equals 1,5", "refused", "is not a term"),
    ("1e3 equals 1000", "refused", '"1e3" is not a term'),
    ("Half of fee, equals 1", "refused", '"Half of fee," is not a term'),
    ("Sum due of basket, fee equals 1", "refused", "put a name with spaces in quotes"),
    ("fact «fee equals 1", "refused", "the quote « has no partner"),
    ("fact fee» equals 1", "refused", "the quote » has no partner"),
    # What is missing.
    ("fact tax equals fact duty", "refused", "there is no fact «tax»"),
    ("field id of fact tax equals 1", "refused", "there is no fact «tax»"),
    ("field sku of fact basket equals 1", "refused", "«basket» has no field «sku»"),
    ("field id of fact fee equals 1", "refused", "«fee» is not an object"),
    ("Half of tax equals 1", "refused", "there is no fact «tax»"),
    # Calls that may not run.
    ("Third of fee equals 1", "refused", "there is no function «Third»"),
    ("Reverse of spins equals 1", "refused", "there is no function «Reverse»"),
    ("Half of fee, fee equals 1", "refused", "(wanted: 1, given: 2)"),
    ("Spin of fee equals 1", "refused", "«Spin» is not declared total"),
    ("Plain of fee equals 1.5", "refused", "«Plain» is not declared total"),
    ("Promised of fee equals 1", "refused", "«Promised» can reach «Spin»"),
    ("Relies of fee equals 1", "refused", "«Relies» can reach «Spin»"),
    ("Hidden of fee equals 1", "refused", "«Hidden» can reach «Spin»"),
    ("Apply of spin, fee equals 1", "refused", "«Apply» can reach «Spin»"),
    ("«Apply all» of spins equals 2", "refused", "«Apply all» can reach «Spin»"),
    # Calls that fail, and limits.
    ("Same of torn equals 1", "refused", "basket.lines[1].price must be of type number"),
    ("«Sum due» of basket, debt equals 4", "refused", "«a real fee»"),
    ("Down of n9999 equals 0", "verified", ""),
    ("Down of n10000 equals 0", "refused", "step limit (10000)"),
    ("Deep of n99 equals 99", "verified", ""),
    ("Deep of n100 equals 100", "refused", "depth limit (100)"),
    ("Twice of n60 equals 0", "refused", "step limit (10000)"),
]


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files({"shop.flang": PROGRAM, "facts.json": json.dumps(FACTS)})


def judge(flang, claims, *flags, source="shop.flang", facts="facts.json"):
    """The results, after checking what every verdict has in common."""
    Path("claims.json").write_text(json.dumps(claims))
    words = ["facts", source, "--claims", "@claims.json", "--facts", facts, *flags]
    reply = run_native(flang, words)
    assert reply.err == ""
    verdict = json.loads(reply.out)
    results = verdict["results"]
    assert len(results) == len(claims)
    assert all(list(each) == ["claim", "holds", "why", "steps", "status"] for each in results)
    assert all(each["holds"] == (each["status"] == "verified") for each in results)
    assert verdict["ok"] == all(each["holds"] for each in results) == (reply.status == 0)
    assert reply.status in (0, 1)
    return results


def statuses(results):
    return [each["status"] for each in results]


def test_each_claim_gets_its_status_and_its_cause(flang):
    results = judge(flang, [claim for claim, _, _ in CASES])
    for (claim, status, part), found in zip(CASES, results, strict=True):
        assert (found["claim"], found["status"]) == (claim, status), found["why"]
        assert part in found["why"], claim


def test_every_cause_is_worded_in_russian_too(flang):
    claims = [claim for claim, _, _ in CASES]
    english, russian = judge(flang, claims), judge(flang, claims, "--lang", "ru")
    assert statuses(english) == statuses(russian)
    assert all(one["why"] != other["why"] for one, other in zip(english, russian, strict=True))


def test_every_operator_in_both_languages(flang):
    # The phrase in the steps, its synonyms, and whether it holds of 1, 2 and 3 against 2.
    operators = [
        ("равно", ["равен", "равна", "equals"], [False, True, False]),
        ("не равно", ["не равен", "не равна", "does not equal"], [True, False, True]),
        ("больше", ["is greater than"], [False, False, True]),
        ("меньше", ["is less than"], [True, False, False]),
        ("не меньше", ["is at least"], [False, True, True]),
        ("не больше", ["is at most"], [True, True, False]),
    ]
    wanted = [
        (f"{left} {phrase} 2", name, holds)
        for name, synonyms, row in operators
        for phrase in [name, *synonyms]
        for left, holds in enumerate(row, 1)
    ]
    results = judge(flang, [claim for claim, _, _ in wanted])
    assert [(r["claim"], r["steps"][-1]["operator"], r["holds"]) for r in results] == wanted


def test_a_verdict_to_the_byte(flang):
    claims = '["Half of a is at most field b of fact c"]'
    reply = run_native(
        flang,
        ["facts", "shop.flang", "--claims", claims, "--facts", "-"],
        b'{"a": 3.0, "c": {"b": 1e21}}',
    )
    assert (reply.status, reply.err) == (0, "")
    assert reply.out == (
        '{"ok":true,"results":[{"claim":"Half of a is at most field b of fact c","holds":true,'
        '"why":"it is true that 1.5 is at most 1e+21","steps":['
        '{"kind":"разбор","left":{"kind":"call","function":"Half","facts":["a"]},'
        '"operator":"не больше","right":{"kind":"field","field":"b","fact":"c"}},'
        '{"kind":"тотальность","function":"Half","ok":true},'
        '{"kind":"факт","name":"a","value":3},'
        '{"kind":"вычисление","function":"Half","args":{"n":3},"value":1.5},'
        '{"kind":"поле факта","fact":"c","field":"b","value":1e+21},'
        '{"kind":"сравнение","operator":"не больше","left":1.5,"right":1e+21,"holds":true}],'
        '"status":"verified"}]}\n'
    )


def test_the_steps_stop_where_the_claim_does(flang):
    kinds = {
        "fee": [],
        "fact tax equals fact fee": ["разбор"],
        "fact fee equals fact tax": ["разбор", "факт"],
        "fact fee больше «a»": ["разбор", "факт"],
        "Ratio of fee, tax equals 1": ["разбор", "тотальность", "факт"],
        "Ratio of fee equals 1": ["разбор", "тотальность"],
        "Apply of spin, fee equals 1": ["разбор", "тотальность"],
        "Same of torn equals 1": ["разбор", "тотальность", "факт", "вычисление"],
    }
    results = judge(flang, list(kinds))
    assert {r["claim"]: [step["kind"] for step in r["steps"]] for r in results} == kinds
    ordered, _, miscounted, barred, misfit = results[3:]
    assert ordered["steps"][0]["left"] == {"kind": "fact", "fact": "fee"}
    assert ordered["steps"][0]["right"] == {"kind": "literal", "value": "a"}
    for found, name in (miscounted, "Ratio"), (barred, "Apply"):
        wanted = {"kind": "тотальность", "function": name, "ok": False, "reason": found["why"]}
        assert list(found["steps"][1].items()) == list(wanted.items())
    assert list(misfit["steps"][-1].items())[2:] == [
        ("args", {"basket": FACTS["torn"]}),
        ("error", misfit["why"]),
        ("code", "FLANG_TYPE"),
    ]


def test_no_facts_and_no_claims(flang):
    reply = run_native(flang, ["facts", "shop.flang", "--claims", "[]", "--pretty"])
    assert (reply.status, reply.out) == (0, '{\n  "ok": true,\n  "results": []\n}\n')
    reply = run_native(flang, ["facts", "shop.flang", "--claims", '["fact fee equals 1.5"]'])
    assert (reply.status, statuses(json.loads(reply.out)["results"])) == (1, ["refused"])


@pytest.mark.parametrize(
    ("flags", "passing", "stopped"),
    [
        (["--steps", "4"], "Down of n3 equals 0", "Down of n4 equals 0"),
        (["--max-steps", "4"], "Down of n3 equals 0", "Down of n4 equals 0"),
        (["--max-depth", "4"], "Deep of n3 equals 3", "Deep of n4 equals 4"),
        (["--steps", "0"], "Down of n10000 equals 0", "Deep of n100 equals 100"),
        (["--steps", "4"], "Pairs of n60 equals 3600", "Pairs of n99 equals 9801"),
        (["--steps", "4"], "Pairs of n4 equals 16", f"Pairs of n{10**15} equals 0"),
    ],
)
def test_each_call_has_the_limits_to_itself(flang, flags, passing, stopped):
    results = judge(flang, [passing, stopped, passing], *flags)
    assert statuses(results) == ["verified", "refused", "verified"]
    assert results[1]["steps"][-1]["code"] == "FLANG_RECURSION_LIMIT"


@pytest.mark.slow
def test_a_result_that_would_take_years_to_print_is_refused(flang):
    (found,) = judge(flang, ["Grown of n60 equals 1"])
    assert (found["status"], found["steps"][-1]["code"]) == ("refused", "FLANG_LIMIT")


def test_files_from_windows_and_decomposed_letters_are_read_alike(flang):
    claims = ["поле май факта счёт равно «йод»"]
    wanted = judge(flang, claims)
    assert statuses(wanted) == ["verified"]
    for is_escaped in False, True:
        for name, value in ("f.json", FACTS), ("c.json", claims):
            text = unicodedata.normalize("NFD", json.dumps(value, ensure_ascii=False))
            text = json.dumps(json.loads(text), ensure_ascii=is_escaped, indent="\t")
            write_files({name: "\ufeff" + text.replace("\n", "\r\n")})
        for given in "@c.json", Path("c.json").read_bytes().decode():
            reply = run_native(flang, ["facts", "shop.flang", "--facts=f.json", "--claims", given])
            assert json.loads(reply.out)["results"] == wanted


@pytest.mark.parametrize(
    ("words", "status", "code", "part"),
    [
        ("shop.flang", 2, "FLANG_CLI", "needs --claims"),
        ("--claims []", 2, "FLANG_CLI", "needs a file"),
        ("shop.flang --claims", 2, "FLANG_CLI", "needs a value"),
        ("shop.flang --claims [] --steps many", 2, "FLANG_CLI", "whole number"),
        ("shop.flang --claims [] --function F", 2, "FLANG_CLI", "belongs to the command run"),
        ("shop.flang --claims [1]", 2, "FLANG_CLI", "array of strings"),
        ("shop.flang --claims {}", 2, "FLANG_CLI", "array of strings"),
        ('shop.flang --claims ["a",]', 2, "FLANG_CLI", "at column 6"),
        ("- --claims [] --facts -", 2, "FLANG_CLI", "standard input"),
        ("shop.flang --claims @none.json", 1, "FTS_INTERNAL", "none.json"),
        ("shop.flang --claims [] --facts none.json", 1, "FTS_INTERNAL", "none.json"),
        ("shop.flang --claims [] --facts .", 1, "FTS_INTERNAL", "directory"),
        ("shop.flang --claims [] --facts list.json", 1, "FTS_INTERNAL", "object of named facts"),
        ("shop.flang --claims [] --facts cut.json", 1, "FTS_INTERNAL", "line 2: "),
        ("shop.flang --claims [] --facts old.json", 1, "FTS_INTERNAL", "UTF-8"),
        ("shop.flang --claims [] --facts lone.json", 1, "FTS_INTERNAL", "surrogate"),
        ("shop.flang --claims [] --facts deep.json", 1, "FTS_INTERNAL", "deep"),
        ("none.flang --claims []", 1, "FTS_INTERNAL", "none.flang"),
        ("bad.flang --claims []", 1, "FLANG_UNKNOWN_NAME", "«x»"),
    ],
)
def test_bad_usage_and_bad_files_give_the_error_object(flang, words, status, code, part):
    files = {
        "list.json": "[1]",
        "cut.json": '{\n "a": }',
        "old.json": '{"а": 1}'.encode("cp1251"),
        "lone.json": '{"a": "\\ud800"}',
        "deep.json": '{"a":' * 20000,
        "bad.flang": "function F returns number\n  x\n",
    }
    write_files(files)
    reply = run_native(flang, ["facts", *words.split()])
    assert (reply.status, reply.out, list(reply.json)) == (status, "", ["error", "diagnostics"])
    assert reply.json["diagnostics"][0]["code"] == code
    assert part in reply.json["error"]


def test_the_reference_says_that_it_takes_flang():
    reply = run_reference(["facts", "shop.flang", "--claims", "[]"])
    assert reply.status == 2
    assert "use flang" in reply.err


def test_claims_about_the_example_models(flang):
    claims = [
        "Charge of order equals field delivery of fact invoice",
        "Carrier of order equals field carrier of fact invoice",
        "Charge of invoice equals 27",
    ]
    facts = MODELS / "delivery.facts.json"
    results = judge(flang, claims, source=MODELS / "delivery.fts", facts=facts)
    assert statuses(results) == ["verified", "verified", "refused"]
    claims = ["Отпуск от геолог равен поле дней факта заявление"]
    facts = MODELS / "vacation.facts.json"
    (found,) = judge(flang, claims, source=MODELS / "vacation.fts", facts=facts)
    assert found["why"] == "неверно, что 46 равен 45; использованы факты: «геолог», «заявление»"


def test_states_and_properties_of_a_model(flang):
    model = """\
category Gate
  object Pass
    stamp is state Stamped
    age may be number
  utility Stamp
    accepts Pass
    returns Stamped
    starts with null
    rule Adult
      if age is at least 18
      then result equals field stamp
    property Known
      result is not equal to null
"""
    facts = {
        "a": {"stamp": "red", "age": 30, "x": 1},
        "b": {"stamp": 1, "age": 3},
        "c": {"stamp": 1},
    }
    write_files({"gate.fts": model, "facts.json": json.dumps(facts)})
    results = judge(flang, [f'Stamp of {name} equals "red"' for name in facts], source="gate.fts")
    assert statuses(results) == ["verified", "refused", "refused"]
    codes = [each["steps"][-1]["code"] for each in results[1:]]
    assert codes == ["FTS_UTILITY_PROPERTY", "FTS_UTILITY_INPUT"]


def mutated(text, chance):
    pieces = [*'«»",:[]{}\\-. \t\n\x01', "\u0301", "𝛑", " of ", " equals ", " не ", "1e999", "null"]
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice([0, 1, 1, 5])
        text = text[:start] + chance.choice(["", text[start:end] * 2, *pieces]) + text[end:]
    return text


@pytest.mark.slow
def test_mutated_claims_get_a_verdict(flang):
    chance = random.Random(9)
    claims = [mutated(chance.choice(CASES)[0], chance) for _ in range(5000)]
    results = judge(flang, claims, "--steps", "50")
    assert set(statuses(results)) == {"verified", "refuted", "error", "refused"}


@pytest.mark.slow
def test_mutated_facts_get_a_verdict_exactly_when_they_are_json(flang):
    chance = random.Random(9)
    claims = json.dumps([claim for claim, _, _ in CASES])
    seen = set()
    for _ in range(150):
        text = mutated(json.dumps(FACTS, ensure_ascii=False), chance)
        words = ["facts", "shop.flang", "--claims", claims, "--facts", "-", "--steps", "50"]
        reply = run_native(flang, words, text.encode())
        try:
            json.loads(text)
        except ValueError:
            assert (reply.status, reply.json["diagnostics"][0]["code"]) == (1, "FTS_INTERNAL"), text
        else:
            assert len(json.loads(reply.out)["results"]) == len(CASES), text
        seen.add(bool(reply.out))
    assert seen == {False, True}


@pytest.mark.slow
def test_many_claims_on_large_facts(flang):
    """Work for each pair of a claim and a key would pass the time limit of a run."""
    count = 20000
    row = {f"k{n}": n for n in range(count)}
    basket = {"lines": [{"price": 1, "sku": n} for n in range(count)], **row}
    write_files({"facts.json": json.dumps({"basket": basket, **row})})
    claims = [f"field k{n} of fact basket equals fact k{n}" for n in range(count)]
    results = judge(flang, [*claims, f"«Sum due» of basket, k0 equals {count}"])
    assert set(statuses(results)) == {"verified"}
