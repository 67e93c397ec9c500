"""Checks that are proved needless, and whole numbers as integers: no answer may change."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from flang.check.stages import check_path
from flang.lower import bounds, doubts, knowledge
from support.cases import file_subject, subject_of
from support.command_line import run_both, written
from support.compiled import QUICK, SANITIZED
from support.grid import differences, grid_points
from support.random_numbers import numeric_module

CHECKS = Path(__file__).parent / "programs/checks.flang"
COLLATZ = """module «Collatz»
function «Steps»
  accepts n: number, count: number
  returns number
  if n is at most 1 then count else
    «Steps» of (if n modulo 2 equals 0 then n divided by 2 else 3 times n plus 1) and (count plus 1)
"""


def run(flang, *words):
    return subprocess.run([flang, *words], capture_output=True, text=True, cwd=CHECKS.parent)


def numeric_differences(directory, seed, count, flavour):
    text, requests = numeric_module(seed, count)
    subject = subject_of(check_path(written(directory, text)), "en")
    return differences(subject, subject.build(flavour), requests)


def test_the_report_lists_the_checks_that_stay_and_no_others(flang):
    marked = [
        (number, reason)
        for number, line in enumerate(CHECKS.read_text("utf-8").split("\n"), 1)
        for reason in line.partition(" // ")[2].split()
    ]
    checks = json.loads(run(flang, "report", "checks", CHECKS.name, "--json").stdout)["checks"]
    assert [(check["line"], check["reason"]) for check in checks] == marked


def test_the_report_gives_places_and_reasons_in_either_language(flang):
    lines = run(flang, "report", "checks", CHECKS.name).stdout.splitlines()
    assert lines[0] == (
        "checks.flang:11:22: the position of `item`: the number is not known to be whole"
    )
    assert lines[-1] == f"run-time checks left: {len(lines) - 1}"
    russian = run(flang, "report", "checks", CHECKS.name, "--lang", "ru").stdout
    assert "checks.flang:11:22: позиция в `элемент`: неизвестно, целое ли число\n" in russian


@pytest.mark.parametrize(
    ("words", "said"),
    [([], "needs a file"), (["checks"], "needs a file"), ([CHECKS.name], "choices are: checks")],
)
def test_a_wrong_report_is_refused(flang, words, said):
    done = run(flang, "report", *words)
    assert done.returncode == 2
    assert said in done.stderr


@pytest.mark.slow
def test_the_checks_that_stay_still_fail():
    subject = file_subject(CHECKS)
    assert differences(subject, subject.build(SANITIZED), grid_points(subject, 0, 40)) == []


def test_a_loop_runs_on_integers_until_a_number_outgrows_them(tmp_path):
    subject = subject_of(check_path(written(tmp_path, COLLATZ)), "en")
    built = subject.build(QUICK)
    whole = re.search(
        r"_Whole\([^;]*?\{(.*?)\n\}", (built.directory / "collatz.c").read_text(), re.S
    )
    assert "fl_whole_divide(n, 2)" in whole[1]
    assert "fl_modulo" not in whole[1]
    starts = [27, 2**48 - 1, 2**48 + 1, 2**53 - 1, 2**60, 2.5, -3]
    requests = [
        json.dumps({"fn": "Steps", "args": [{"n": str(n)}, {"n": "0"}], "steps": steps})
        for n in starts
        for steps in (30, 2000)
    ]
    assert differences(subject, built, requests) == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_random_numeric_programs(tmp_path, seed):
    assert numeric_differences(tmp_path, seed, 100, SANITIZED) == []


@pytest.mark.slow
def test_both_compilers_prove_the_same(flang, tmp_path):
    path = written(tmp_path, numeric_module(9, 200)[0])
    assert "whole mod" in run_both(flang, "dump", path, "--stage", "lowered").out


def forget_negative_zero(monkeypatch):
    sound = bounds.between
    monkeypatch.setattr(
        bounds, "between", lambda grade, *ends: sound(grade + (grade == bounds.WHOLE), *ends)
    )


def trust_huge_products(monkeypatch):
    monkeypatch.setattr(bounds, "MAX_WHOLE", 2**62)


def forget_nan(monkeypatch):
    sound = knowledge.order_lessons
    monkeypatch.setattr(
        knowledge, "order_lessons", lambda *given: sound(*given[:3], bounds.ORDERED)
    )


def be_off_by_one(monkeypatch):
    sound = doubts.is_below
    monkeypatch.setattr(doubts, "is_below", lambda *given: sound(*given[:3], given[3] - 1))


@pytest.mark.slow
@pytest.mark.parametrize(
    "plant", [forget_negative_zero, trust_huge_products, be_off_by_one, forget_nan]
)
def test_an_unsound_proof_is_caught(tmp_path, monkeypatch, plant):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=r"the driver ended|differences"):
        assert numeric_differences(tmp_path, 0, 0, QUICK) == [], "differences"
