"""What `flang fts` prints, where, and with which status (fts.md 7)."""

import json
import unicodedata

import pytest

from support.command_line import run_reference, run_with_hints, write_files
from support.model_samples import BIKES, BIKES_DOCUMENT, KILN

INVALID = BIKES.replace("if fare", "if fair")
TOWN = """\
категория Город
  объект Житель
    район является строкой
  утилита Свой
    принимает Житель
    возвращает признак
    начинает с нет
    правило Край
      если район равен «Южный»
      то результат равен да
"""
RUN = "run bikes.fts --utility Fee --input"


@pytest.fixture
def fts(flang, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files({"bikes.fts": BIKES, "ride.json": '{"fare": 80, "dock": true}', "town.fts": TOWN})
    return lambda line, stdin="": run_with_hints(flang, ["fts", *line.split()], stdin.encode())


def codes(reply):
    return [diagnostic["code"] for diagnostic in reply.json["diagnostics"]]


def test_a_model_comes_from_a_file_or_a_pipe(fts):
    assert fts("compile bikes.fts").out == BIKES_DOCUMENT
    assert fts("compile", BIKES) == fts("compile -", BIKES) == fts("compile bikes.fts")
    assert fts("--pretty compile bikes.fts") == fts("compile bikes.fts --pretty")


def test_check(fts):
    whole = f'{{"valid":true,"document":{BIKES_DOCUMENT.strip()},"diagnostics":[]}}\n'
    assert fts("check --no-coverage bikes.fts").out == whole
    advised = fts("check bikes.fts")
    assert advised.status == 0
    assert "FTS_COVERAGE_HOLE" in codes(advised)


def test_only_compile_takes_an_invalid_model(fts):
    assert fts("compile", INVALID).status == 0
    checked = fts("check", INVALID)
    assert (checked.status, checked.out, checked.json["valid"]) == (1, "", False)
    assert checked.json["document"] == fts("compile", INVALID).json
    (found,) = checked.json["diagnostics"]
    assert list(found) == ["code", "message", "path", "severity"]
    assert found["path"] == "$.utilities[0].rules[0].when[0].field"
    for line in "test", "run --utility Fee --input ride.json":
        reply = fts(line, INVALID)
        assert (reply.status, reply.json) == (
            1,
            {"error": found["message"], "diagnostics": [found]},
        )


def test_a_fault_names_its_line_on_every_surface(fts):
    pretty = fts("compile --pretty", INVALID).out
    models = {
        INVALID: "if fair",
        pretty: '"fair"',
        INVALID.replace("fair", "fare").replace("given dock", "given dick"): "given dick",
        KILN.replace("Pot.glaze", "Pan.glaze"): "Pan",
    }
    for model, words in models.items():
        line = model[: model.index(words)].count("\n") + 1
        assert fts("check", model).messages[0].startswith(f"line {line}: ")


def test_run(fts):
    assert fts(f"{RUN} ride.json").out == '{"utility":"Fee","result":10}\n'
    assert fts(f"{RUN} -", '\ufeff{"dock": 1,\r\n"fare": 48}').json["result"] == 6
    broken = fts(f"{RUN} -", '{"dock": 1, "fare": 800}')
    assert (broken.status, codes(broken)) == (1, ["FTS_UTILITY_PROPERTY"])
    assert codes(fts("run bikes.fts --utility Fine --input ride.json")) == ["FTS_UNKNOWN_UTILITY"]


@pytest.mark.parametrize("is_escaped", [False, True])
def test_decomposed_letters_in_a_call(fts, is_escaped):
    name, key, value = (unicodedata.normalize("NFD", text) for text in ("Свой", "район", "Южный"))
    given = json.dumps({key: value}, ensure_ascii=is_escaped)
    assert fts(f"run town.fts --utility {name} --input -", given).json["result"] is True


def test_test(fts):
    assert fts("test bikes.fts").out == (
        '{"valid":true,"total":1,"passed":1,"failed":0,"results":'
        '[{"utility":"Fee","example":"Hour","passed":true,"expected":10,"actual":10}]}\n'
    )
    failed = fts("test", BIKES.replace("equals 10", "equals 11"))
    assert (failed.status, failed.out, failed.json["failed"]) == (1, "", 1)
    assert codes(fts("test", KILN)) == ["FTS_NO_UTILITIES"]
    assert codes(fts("test town.fts")) == ["FTS_NO_UTILITY_EXAMPLES"]


def test_messages_follow_the_model_or_the_flag(fts):
    model = TOWN.replace("равен да", "равен")
    assert fts("check", model).json["error"].startswith("строка 10: ожидалось `равно`")
    assert fts("check --lang en", model).json["error"].startswith("line 10: expected `equals`")


@pytest.mark.parametrize(
    ("line", "stdin", "status", "said"),
    [
        ("check absent.fts", "", 1, 'cannot read "absent.fts": no such file'),
        ("check .", "", 1, "it is a directory"),
        ("check cp1251.fts", "", 1, 'cannot read "cp1251.fts": line 2: '),
        (f"{RUN} absent.json", "", 1, 'cannot read "absent.json"'),
        (f"{RUN} -", '{"fare":\n1,}', 1, "line 2: the text stops being JSON at column 3"),
        (f"{RUN} -", "[]", 1, "must be a JSON object"),
        (f"{RUN} -", '{"dock": {}}', 1, "«dock» in the input"),
        ("run bikes.fts --utility Fee", "", 1, "needs --input"),
        ("run bikes.fts --input ride.json", "", 1, "needs --utility"),
        ("run --utility Fee --input -", "", 2, "cannot both come from standard input"),
        ("check bikes.fts --covered", "", 2, 'there is no flag "--covered"'),
        ("check bikes.fts --utility Fee", "", 2, "belongs to the command run, not to check"),
        ("test bikes.fts --no-coverage", "", 2, "belongs to the command check, not to test"),
        ("check bikes.fts --out here", "", 2, "belongs to the command emit"),
        (RUN, "", 2, "--input needs a value"),
        ("check bikes.fts town.fts", "", 2, 'unexpected argument "town.fts"'),
    ],
)
def test_a_bad_file_or_call(fts, line, stdin, status, said):
    write_files({"cp1251.fts": f"// Windows\n{TOWN}".encode("cp1251")})
    reply = fts(line, stdin)
    assert (reply.status, reply.out, codes(reply)) == (status, "", ["FTS_INTERNAL"])
    assert said in reply.json["error"]


@pytest.mark.parametrize("line", ["", "chek bikes.fts", "bikes.fts"])
def test_an_unknown_command_prints_the_usage(fts, line):
    reply = fts(line)
    assert (reply.status, reply.out) == (2, "")
    assert reply.err.endswith(fts("--help").out)
    assert "Usage: flang fts compile|check|run|test" in reply.err


def test_the_reference_leaves_models_to_flang():
    reply = run_reference(["fts", "check", "bikes.fts"])
    assert reply.status == 2
    assert "fts belongs to the native compiler only; use flang" in reply.err
