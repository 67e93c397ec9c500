"""From the text of a model to its document, on each surface (fts.md 1 to 4)."""

import json
import re
import unicodedata

import pytest

from flang.root import data_text
from support.command_line import run_with_hints
from support.model_samples import (
    BIKES,
    BIKES_DOCUMENT,
    BRACED,
    DEFINITION,
    KILN,
    KILN_DOCUMENT,
    REFUSED,
    RULE,
    RUSSIAN,
    UTILITY,
    damaged_model,
    proposing,
)
from support.random_models import random_model


@pytest.fixture
def fts(flang):
    def run(text, *words):
        given = text.encode() if isinstance(text, str) else text
        return run_with_hints(flang, ["fts", *(words or ["compile"])], given)

    return run


def printed(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n"


def constant(value):
    return {"kind": "value", "value": value}


@pytest.mark.parametrize(
    ("model", "document"), [(BIKES, BIKES_DOCUMENT), (KILN, KILN_DOCUMENT)], ids=["bikes", "kiln"]
)
def test_the_documents_of_the_definition(fts, model, document):
    assert fts(model).out == fts(document).out == document
    pretty = json.dumps(json.loads(document), ensure_ascii=False, indent=2) + "\n"
    assert fts(model, "compile", "--pretty").out == pretty
    assert fts(pretty).out == document


def test_the_russian_phrases(fts):
    document = fts(RUSSIAN).json
    fields = {field["name"]: field["type"] for field in document["structures"][0]["fields"]}
    assert fields == {
        "вип": "Признак | undefined",
        "имя": "Строка",
        "сумма": "number",
        "день": "датой",
        "Адрес": "Адрес",
        "вход": "Принят | undefined",
    }
    assert printed(document["functors"][1]) == (
        '{"name":"б","domain":"Б","codomain":"В","law":"статья 5"}\n'
    )
    assert printed(document["proposition"]) == (
        '{"kind":"compose","functors":["а","б"],"arg":{"kind":"witness","structure":"Клиент",'
        '"field":"вход","selector":{"полное имя":"Анна"},"value":true,'
        '"path":["клиенты",{"полное имя":"Анна"},"вход"],"detail":"Путь"},"detail":"Путь"}\n'
    )
    (utility,) = document["utilities"]
    assert printed([utility[key] for key in ("input", "output", "initial")]) == (
        '["Клиент","Признак",false]\n'
    )
    first, second = utility["rules"]
    assert first == {
        "name": "по-умолчанию",
        "when": [
            {"field": "вип", "operator": "neq", "value": constant(False)},
            {"field": "имя", "operator": "eq", "value": constant("да")},
        ],
        "action": {"kind": "set", "value": constant(True)},
    }
    assert [(each["operator"], each["value"]) for each in second["when"]] == [
        ("lte", {"kind": "percent", "percent": -12.5, "field": "сумма"}),
        ("gt", {"kind": "percent", "percent": 3, "field": "сумма"}),
        ("lt", {"kind": "field", "field": "сумма"}),
        ("gte", {"kind": "result"}),
    ]
    assert second["action"] == {"kind": "add", "value": constant("result")}
    assert utility["properties"] == [{"name": "Есть", "operator": "neq", "value": constant(None)}]
    assert printed(utility["examples"]) == (
        """[{"name":"Одинn'раз'","input":{"7":null,"вип":true},"expected":true}]\n"""
    )


@pytest.mark.parametrize(
    ("operand", "value"),
    [
        ("field", constant("field")),
        ("'true'", constant("true")),
        ("«a  // b\\n»", constant("a  // b\\n")),
        ("/* a */ 7 // b", constant(7)),
        ("2 percents of field «f»", {"kind": "percent", "percent": 2, "field": "f"}),
        ("поле f", {"kind": "field", "field": "f"}),
    ],
)
def test_an_operand(fts, operand, value):
    (utility,) = fts(f"{RULE}      если f equals 1\n      then add {operand}").json["utilities"]
    assert utility["rules"][0]["action"]["value"] == value


def test_the_braced_forms(fts):
    reply = fts(BRACED)
    assert reply.json["category"] == "Склад №1"
    assert [each["ts_compat"] for each in reply.json["structures"]] == [
        'type Bay = { "crates": unknown /* FTS: Map <string, Bay[]> */; '
        '"top shelf": unknown /* FTS: a.b | c d & 1.50 | undefined */; '
        '"pair": unknown /* FTS: x, y */ }',
        "type FTS_41f_443_441_442_43e_439_20_446_435_445 = {  }",
        "interface Bare {  }",
        'type Odd = { "a b": unknown /* FTS: x* /y */; "c": d | e }',
    ]
    assert reply.out[reply.out.index('"functors"') :] == (
        '"functors":[{"name":"load","domain":"Bay[]","codomain":"Set <Bay>",'
        '"law":"functor.arrow"}],'
        '"proposition":{"kind":"compose","functors":["load","id"],"arg":{"kind":"apply",'
        '"functor":"load","arg":{"kind":"witness","structure":"Bay","field":"crates",'
        '"selector":{"2":3,"10":2,"4294967294":6,"b":7,"02":4,"4294967295":5},"value":null,'
        '"path":["да",null,0,null,1e+21,2.5e-7,0.000001,false]}},"detail":"last\\nя🌍q"},'
        '"ts_compat":{}}\n'
    )


def test_an_argument_may_be_a_value(fts):
    proposition = fts(proposing("apply f { аргумент { z: 1, kind: witness } }")).json["proposition"]
    assert proposition == {"kind": "apply", "functor": "f", "arg": {"z": 1, "kind": "witness"}}


def test_the_json_surface(fts):
    blank = '{"category":"","structures":[],"functors":[],"proposition":null,"ts_compat":{}}\n'
    wrong = {"category": 1, "structures": {}, "proposition": [], "ts_compat": [], "utilities": 0}
    assert fts("{}").out == fts(json.dumps(wrong | {"more": 1})).out == blank
    kept = '{"utilities":[{"b":"\\u001f\\/\\u007f","1":-0,"b":1E2}],"category":"a","category":"b"}'
    assert fts(f"// typed\nexport  default {kept} as const;\n").out == (
        '{"category":"b","structures":[],"functors":[],"proposition":null,"ts_compat":{},'
        '"utilities":[{"1":0,"b":100}]}\n'
    )
    assert '"\\u001f/\x7f\\b"' in fts('{"category":"\\u001F\\/\\u007f\\u0008"}').out


SAVED = {
    "a mark": lambda text: "\ufeff" + text,
    "CR LF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: re.sub(r"(?m)^((?:    )*)  ", "\\1\t", text),
    "trailing blanks": lambda text: text.replace("\n", " \t\n\n"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "no last line break": str.rstrip,
    "comments": lambda text: "/* {\n */\n" + text.replace("\n", " // it's /*\n"),
    "a module": lambda text: "module «M»\n  uses «N» from 'n.fts'\n" + text,
}


@pytest.mark.parametrize("change", SAVED)
def test_how_a_file_is_saved_changes_nothing(fts, change):
    for model in BIKES.replace("Hour", "Café"), BRACED, RUSSIAN:
        plain = fts(model)
        assert plain.status == 0
        assert fts(SAVED[change](model)) == plain


def test_a_comment_counts_as_spaces(fts):
    commented = UTILITY.replace("    returns", "/**/returns").replace(
        "    starts", "/*\n  */starts"
    )
    assert fts(commented).json == fts(UTILITY).json


@pytest.mark.parametrize(
    ("model", "code", "place", "said"), REFUSED, ids=[f"{row[1]} {row[3]}" for row in REFUSED]
)
def test_a_refusal(fts, model, code, place, said):
    reply = fts(model)
    assert (reply.status, reply.out) == (1, "")
    (found,) = reply.json["diagnostics"]
    assert list(found)[:3] == ["code", "message", "severity"]
    assert (found.pop("code"), found.pop("severity")) == (f"FTS_{code}", "error")
    assert said in found.pop("message") == reply.json["error"]
    if isinstance(place, tuple):
        points = [point_at(model, offset) for offset in place]
        assert found == {"span": dict(zip(["start", "end"], points, strict=True))}
    else:
        assert found == ({"path": f"строка {place}"} if place else {})


def point_at(text, offset):
    lines = text[:offset].split("\n")
    return {"offset": offset, "line": len(lines), "column": len(lines[-1]) + 1}


def test_every_code_of_the_surfaces_is_defined_and_met():
    rows = [row.split("\t") for row in data_text("language/messages/fts.tsv").splitlines()[1:]]
    chapters = DEFINITION[: DEFINITION.index("\n## 5.")]
    met = {f"FTS_{row[1]}" for row in REFUSED}
    assert met == {row[1] for row in rows} - {"-", "FTS_INTERNAL"}
    assert met == set(re.findall(r"FTS_[A-Z_]+", chapters))


@pytest.mark.parametrize(
    "seeds", [range(25), pytest.param(range(25, 1000), marks=pytest.mark.slow)]
)
def test_the_surfaces_give_one_document(fts, seeds):
    for model in map(random_model, seeds):
        english = fts(model.english())
        assert json.loads(english.out, parse_int=float) == model.document()
        assert fts(model.russian()) == fts(json.dumps(model.document())) == english


def assert_answered(reply):
    """A crash would leave another status, or text that is no JSON."""
    assert reply.status in (0, 1)
    assert not (reply.out and reply.err)
    for diagnostic in reply.json.get("diagnostics", []):
        assert diagnostic["code"].startswith("FTS_")
        assert not re.search(r"\bfts-[a-z]", diagnostic["message"])


@pytest.mark.parametrize(
    "seeds", [range(100), pytest.param(range(100, 4000), marks=pytest.mark.slow)]
)
def test_a_damaged_model_gets_an_answer(fts, seeds):
    statuses = []
    for seed in seeds:
        reply = fts(damaged_model(seed), "check" if seed % 2 else "test")
        assert_answered(reply)
        statuses.append(reply.status)
    assert 0 < sum(statuses) < len(statuses)


MANY = 200_000
EXTREMES = {
    "a long name": f"category {'я' * MANY}",
    "many words": "category C\n  object O\n    " + "я " * MANY,
    "many comments": "/*я*/" * MANY + "category C" + " /*я*/" * MANY,
    "many quotes": "category C {" + "'я' " * MANY,
    "many marks": "category «a" + "\u0301\u0323" * (MANY // 10) + "»",
    "many digits": f"{UTILITY}    starts with {'9' * MANY}",
    "many keys": json.dumps({"ts_compat": {str(MANY - key): 0 for key in range(MANY // 4)}}),
    "many fields": "category C { structure S {" + "я: a<b>;" * (MANY // 4) + "} }",
    "a long type": "category C { structure S { f: " + "я < " * MANY + "} }",
    "stairs": UTILITY + "".join(f"{' ' * depth}rule R\n" for depth in range(4, 2000)),
    "brackets": "[" * MANY,
    "the deepest": proposing("apply f {" * 499 + "witness a.b {" + "}" * 500),
    "NUL": "category «\0»\n  object \0",
    "not UTF-8": b"category C\n  object \xd1",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", EXTREMES)
def test_an_extreme_model_gets_an_answer(fts, name):
    assert_answered(fts(EXTREMES[name], "check", "--pretty"))
