"""A model is a program: every command takes one, a module imports one, and all targets agree."""

import json
import tempfile
import unicodedata
from functools import cache
from pathlib import Path

import pytest

import flang as binding
from flang.library.numbers import exact_number_text
from support.c_tools import Failed, request, tagged, wrong_answers
from support.command_line import run_both, run_reference, run_with_hints, write_files
from support.compiled import workspace
from support.fts_meaning import Stopped, fields_of, kind_of, kind_of_type
from support.model_samples import BIKES, damaged_model, good_models
from support.random_models import Writer, random_model
from support.targets import TARGETS, emit_to

RIDE = '{"fare": 80, "dock": true}'
SHOP = """\
module «Shop»
  uses «Bike hire» from "bikes.fts"
total function «Twice»
  accepts fare: number
  returns number
  let dock equals variant «FTS null»
  2 times «Fee» of (record «Ride» with fare, dock)
"""
TAGS = """\
категория Бирки
  объект Вещь
    бирка иногда является состоянием Наклеена
    вес иногда является числом
  утилита Бирка
    принимает Вещь
    возвращает строку
    начинает с «нет бирки»
    правило есть
      если бирка не равна 0
      то результат равен поле бирка
"""


@pytest.fixture
def call(flang, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files({"bikes.fts": BIKES, "shop.flang": SHOP, "tags.fts": TAGS})
    return lambda *words, stdin="": run_with_hints(flang, words, stdin.encode())


def run_json(call, path, function, given, *more):
    return call("run", path, "--function", function, "--args", given, "--json", *more).json


def test_a_model_is_checked_as_records_and_total_functions(call):
    reply = call("check", "bikes.fts", "--json").json
    assert (reply["module"], reply["types"]) == ("Bike hire", ["Ride"])
    assert {"name": "Fee", "total": True} in reply["functions"]


@pytest.mark.parametrize("given", [RIDE, f'{{"вход": {RIDE}}}'])
def test_run_takes_the_record_with_its_name_or_without(call, given):
    assert run_json(call, "bikes.fts", "Fee", given)["result"] == 10


@pytest.mark.parametrize(
    ("fare", "code", "said"),
    [
        ("400", "FTS_UTILITY_PROPERTY", "utility «Fee» breaks the property «Cap»"),
        ("-0", "FTS_UTILITY_INPUT_TYPE", "the field «fare» of «Ride»"),
        ('"Infinity"', "FTS_UTILITY_INPUT_TYPE", "the field «fare» of «Ride»"),
        ("true", "FLANG_TYPE", "вход.fare must be of type number"),
    ],
)
def test_a_failure_has_its_code_and_names_its_cause(call, fare, code, said):
    reply = run_json(call, "bikes.fts", "Fee", f'{{"fare": {fare}, "dock": null}}')
    [failure] = reply["diagnostics"]
    assert failure["code"] == code
    assert said in failure["message"]


def test_examples_are_found_in_a_directory(call):
    assert [each["file"] for each in call("test", ".", "--json").json["results"]] == [
        "./bikes.fts",
        "./shop.flang",
    ]


def test_a_module_imports_a_model(call):
    assert run_json(call, "shop.flang", "Twice", '{"fare": 80}')["result"] == 20


def test_the_repl_imports_a_model_and_saves_that(call):
    ride = "record «Ride» with fare equal to 80, dock equal to «FTS null»"
    typed = f"«Fee» of ({ride})\n.save s.flang"
    assert "10" in call("repl", "bikes.fts", stdin=typed).out.splitlines()
    assert run_json(call, "s.flang", "Fee", RIDE)["result"] == 10


@pytest.mark.slow
def test_a_model_is_built_under_its_own_name_and_again_after_an_edit(call):
    asked = request("Fee", {"r": [["fare", tagged(80)], ["dock", {"v": "FTS null"}]]})
    for model, fee in [(BIKES, 10), (BIKES.replace("12.5", "25"), 20)]:
        write_files({"bikes.fts": model})
        assert call("build", "bikes.fts").status == 0
        assert wrong_answers(["./bikes"], [(asked, fee)]) == []
    assert call("build", "shop.flang", "-o", "bikes.fts").status == 2


@pytest.mark.parametrize("value", [None, True, 7.5, "7", [1, {"a": None}], {"variant": "x"}])
def test_the_union_is_its_bare_value_in_both_compilers(flang, call, value):
    write_files({"tags.flang": call("fts", "translate", "tags.fts").out})
    given = json.dumps({"бирка": value, "вес": None})
    reply = run_both(flang, "run", "tags.flang", "--function=Бирка", "--args", given, "--json").json
    assert reply == run_json(call, "tags.fts", "Бирка", given)
    assert (reply["args"]["вход"]["бирка"], reply["result"]) == (value, value)


@pytest.mark.parametrize("text", ["{", '{"a":1,"a":2}', '"\\ud800"'])
def test_a_text_that_is_no_json_stays_a_string(flang, call, text):
    heading = "function F accepts value: string returns «Значение FTS»"
    body = "  variant «FTS json» with value"
    write_files({"a.flang": f"module A\n  uses «FTS values»\n{heading}\n{body}"})
    words = ["run", "a.flang", "--function=F", "--args", json.dumps({"value": text}), "--json"]
    assert run_both(flang, *words).json["result"] == text


def test_an_omitted_field_is_absent_and_the_model_speaks_its_language(call):
    [failure] = run_json(call, "tags.fts", "Бирка", "{}")["diagnostics"]
    assert failure["code"] == "FTS_UTILITY_INPUT"
    assert "необязательное поле «бирка»" in failure["message"]


def line_of(text):
    return BIKES[: BIKES.index(text)].count("\n") + 1


@pytest.mark.parametrize(
    ("command", "old", "new", "code", "shown"),
    [
        ("check", "is greater than", "exceeds", "FTS_UTILITY_COMPARISON", "if fare"),
        ("check", "if fare", "if fair", "FTS_UTILITY_FIELD", "if fare"),
        ("test", "result equals 10", "result equals 11", "FLANG_EXAMPLE", "example Hour"),
    ],
)
@pytest.mark.parametrize("entry", ["bikes.fts", "shop.flang"])
def test_a_diagnostic_shows_the_line_of_the_model(call, entry, command, old, new, code, shown):
    changed, line = BIKES.replace(old, new), line_of(shown)
    write_files({"bikes.fts": changed})
    heading, excerpt, *_ = call(command, entry).err.splitlines()
    assert heading.startswith(f"bikes.fts:{line}:")
    assert f"error[{code}]" in heading
    assert excerpt == f"{line:5} | {changed.splitlines()[line - 1]}"


def test_a_later_stage_points_into_the_model_too(call):
    write_files({"shop.flang": SHOP + "object «Ride»\n  x: number\n"})
    assert "bikes.fts" in call("check", "shop.flang").err
    functions = call("ast", "bikes.fts").json["functions"]
    [fee] = [each for each in functions if each["name"] == "Fee"]
    assert fee["span"] == {"line": line_of("utility Fee"), "column": 3}
    assert fee["postconditions"][0]["span"]["line"] == line_of("property Cap")


@pytest.mark.parametrize("stage", ["tokens", "tree"])
def test_the_first_dumps_are_those_of_the_translation(call, stage):
    translation = call("fts", "translate", "bikes.fts").out
    wanted = call("dump", "-", "--stage", stage, stdin=translation)
    assert call("dump", "bikes.fts", "--stage", stage) == wanted
    assert "models need `flang`" in run_reference(["dump", "bikes.fts", "--stage", stage]).err
    write_files({"bikes.fts": BIKES.replace("if fare", "if fair")})
    assert "FTS_UTILITY_FIELD" in call("dump", "bikes.fts", "--stage", stage).err


def test_a_model_under_another_name_gets_a_hint(call):
    assert "help: this looks like an FTS model" in call("check", "-", stdin=BIKES).err


def test_a_model_as_people_save_it(call):
    saved = unicodedata.normalize("NFD", TAGS).replace("  ", "\t").replace("\n", "\r\n")
    write_files({"saved.fts": "\ufeff" + saved.rstrip()})
    assert call("ast", "saved.fts").out.count('"Бирка"') > 0
    assert call("fts", "translate", "saved.fts") == call("fts", "translate", "tags.fts")


@pytest.mark.parametrize("path", ["bikes.fts", "shop.flang"])
def test_the_reference_says_that_models_need_flang(call, path):
    reply = run_reference(["check", path])
    assert reply.status == 1
    assert reply.err.startswith("bikes.fts:1:1: error[FLANG_CLI]")
    assert "models need `flang`" in reply.err
    with pytest.raises(binding.CheckError, match="models need `flang`"):
        binding.load(path)


def test_a_model_that_is_not_valid_is_not_translated(call):
    reply = call("fts", "translate", stdin=BIKES.replace("if fare", "if fair"))
    assert (reply.status, reply.out) == (1, "")
    assert reply.json["diagnostics"][0]["code"] == "FTS_UTILITY_FIELD"


def test_names_are_only_text(call):
    """Some are those of helpers, of keywords and of built-in types."""
    names = ["Order: checked", "Order / checked", "a»\\b", "${x}", "if", "вход", "result"]
    document = json.loads(call("fts", "compile", "bikes.fts").out.replace('"Ride"', '"Order"'))
    [fee] = document["utilities"]
    document["utilities"] = [fee | {"name": name} for name in names]
    write_files({"odd.fts": json.dumps(document)})
    assert call("test", "odd.fts", "--json").json["passed"] == len(names)


def test_rules_keep_their_order_across_the_parts_of_a_long_utility(call):
    rule = "    rule r\n      if fare is at least {0}\n      then {1}\n".format
    rules = [rule(n, f"add {n}" if n % 99 else f"result equals {n}") for n in range(1, 302)]
    head = BIKES[: BIKES.index("    rule Long")]
    write_files({"long.fts": head + "".join(rules)})
    for fare, fee in [(101, 99 + 100 + 101), (201, 198 + 199 + 200 + 201), (999, 1495)]:
        assert run_json(call, "long.fts", "Fee", f'{{"fare":{fare},"dock":1}}')["result"] == fee


@pytest.mark.parametrize("count", [10, pytest.param(300, marks=pytest.mark.slow)])
def test_a_model_is_a_program_exactly_when_it_is_valid(call, count):
    models = good_models() + [damaged_model(seed) for seed in range(count)]
    for model in models:
        write_files({"m.fts": model.encode(errors="surrogatepass")})
        checked, valid = call("check", "m.fts"), call("fts", "check", "--no-coverage", "m.fts")
        assert checked.status == valid.status, (model, checked.err)


def held(value, is_union):
    """A scalar as the driver has it."""
    is_number = kind_of(value) == "number"
    plain = tagged(exact_number_text(float(value)).encode() if is_number else value)
    if not is_union:
        return plain
    if value is None:
        return {"v": "FTS null", "f": []}
    return {"v": f"FTS {kind_of(value)}", "f": [["value", plain]]}


def returns_union(utility, fields):
    operands = [x["action"]["value"] for x in utility["rules"] if x["action"]["kind"] == "set"]
    types = [utility["output"], *(fields[x["field"]] for x in operands if x["kind"] == "field")]
    return {"kind": "value", "value": None} in operands or "opaque" in map(kind_of_type, types)


def questions_about(model, utility):
    """The inputs that are records of the utility's type, each with what the definition gives."""
    fields = fields_of(model.parts, utility)
    kinds = {name: kind_of_type(written) for name, written in fields.items()}
    required = {name for name in fields if "undefined" not in fields[name]}
    for given in model.inputs(utility):
        is_typed = all(kinds.get(key) in ("opaque", kind_of(given[key])) for key in given)
        if not (is_typed and required <= set(given)):
            continue
        record = {"r": [[key, held(given[key], kinds[key] == "opaque")] for key in given]}
        result = model.expected(utility, given)
        if isinstance(result, Stopped):
            yield record, Failed(result.code)
        else:
            yield record, held(result, returns_union(utility, fields))


@cache
def joined_models(count):
    """A program that imports random models. test_fts_rules.py puts the first 60 to the core."""
    directory, imports, questions = Path(tempfile.mkdtemp(dir=workspace())), [], []
    for model in map(random_model, range(count)):
        document = model.document() | {"category": f"M{model.seed}"}
        for each in document["structures"] + document["utilities"]:
            each.update({key: f"{each[key]} {model.seed}" for key in {"name", "input"} & set(each)})
        text = Writer(is_russian=bool(model.seed % 2)).model(document)
        write_files({directory / f"{model.seed}.fts": text})
        imports.append(f'  uses M{model.seed} from "{model.seed}.fts"\n')
        questions += [
            (request(f"{utility['name']} {model.seed}", record), wanted)
            for utility in model.utilities
            for record, wanted in questions_about(model, utility)
        ]
    write_files({directory / "all.flang": "module All\n" + "".join(imports)})
    return directory / "all.flang", questions


@pytest.mark.parametrize("count", [10, pytest.param(250, marks=pytest.mark.slow)])
def test_random_models_as_programs_give_what_the_core_does(flang, count):
    program, questions = joined_models(count)
    assert wrong_answers([flang, "serve", program], questions) == []
    assert run_with_hints(flang, ["test", program]).status == 0


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS, ids="to_{}".format)
def test_random_models_give_the_same_on_every_target(flang, target):
    program, questions = joined_models(60)
    codes = {wanted.code for _, wanted in questions if isinstance(wanted, Failed)}
    assert len(codes) == 5
    emitted = emit_to(flang, target, program).build()
    replies = map(json.loads, emitted.ask([asked for asked, _ in questions]))
    for (asked, wanted), reply in zip(questions, replies, strict=True):
        assert (reply["value"] if reply["ok"] else Failed(reply["code"])) == wanted, asked
