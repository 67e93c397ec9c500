"""The models in examples/models/ are sound, and do what their opening comments say."""

import shlex

import pytest

from flang.root import data_root
from support.command_line import run_native

FOLDER = data_root() / "examples/models"
MODELS = sorted(FOLDER.glob("*.fts"))
OUTPUTS = {
    "checkout": '"200 for the goods and 8 for delivery by courier: 208 in all"\n',
    "delivery": '{"utility":"Charge","result":8}\n',
    "loans": '{"utility":"Score","result":90}\n',
    "vacation": '{"utility":"Отпуск","result":46}\n',
}


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_a_model_passes_its_examples_and_gets_no_warning(flang, path):
    assert run_native(flang, ["fts", "test", path]).status == 0
    advisories = run_native(flang, ["fts", "check", path]).json["diagnostics"]
    assert {each["code"] for each in advisories} <= {"FTS_RULE_OVERLAP"}


def test_the_examples_pass_as_those_of_programs_too(flang):
    for path in *MODELS, FOLDER / "checkout.flang":
        reply = run_native(flang, ["test", path, "--json"])
        assert (reply.status, reply.json["failed"]) == (0, 0)
        assert reply.json["total"] > 0


@pytest.mark.parametrize("path", [*MODELS, FOLDER / "checkout.flang"], ids=lambda path: path.stem)
def test_the_command_in_the_comment_works(flang, path, monkeypatch):
    monkeypatch.chdir(data_root())
    command = path.read_text("utf-8").split("//   flang ")[1].split("\n")[0]
    reply = run_native(flang, shlex.split(command))
    assert (reply.status, reply.out) == (0, OUTPUTS[path.stem])


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ("1 percent of field goods", "1%", "no comma, unit or % sign"),
        ("1 percent of field goods", "goods", "written `field NAME`"),
        ("given express equals true", "given express equals yes", "the type «boolean»"),
        ("starts with 0", 'starts with "0"', "result type «money»"),
    ],
)
def test_a_common_slip_is_explained_in_the_words_of_the_author(flang, old, new, part):
    text = (FOLDER / "delivery.fts").read_text("utf-8").replace(old, new, 1)
    assert part in run_native(flang, ["fts", "test"], text.encode()).messages[0]
