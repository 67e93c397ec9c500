"""Functions that call each other become loops, and lose their base cases: no limit may move."""

import pytest

from flang.check.stages import check_path
from flang.lower import base_cases, expressions
from support.cases import subject_of
from support.command_line import run_both, written
from support.compiled import QUICK, SANITIZED
from support.grid import differences
from support.random_cycles import cycle_module

PAIRS = 30  # Few enough for a small program.
BUILDS = [(0, QUICK), *(pytest.param(each, SANITIZED, marks=pytest.mark.slow) for each in range(4))]
PARITY = """module «Parity»

function «Is even»
  accepts n: number
  returns boolean
  if n equals 0 then true else «Is odd» of (n minus 1)

function «Is odd»
  accepts n: number
  returns boolean
  if n equals 0 then false else «Is even» of (n minus 1)
"""


def cycle_differences(directory, seed, flavour):
    text, requests = cycle_module(seed, PAIRS)
    subject = subject_of(check_path(written(directory, text)), "en")
    return differences(subject, subject.build(flavour), requests)


def test_two_functions_that_call_each_other_last_need_no_frame(flang, tmp_path):
    lowered = run_both(flang, "dump", written(tmp_path, PARITY), "--stage", "lowered").out
    assert "again" in lowered
    assert "frame" not in lowered


@pytest.mark.parametrize(("seed", "flavour"), BUILDS, ids=str)
def test_random_cycles(tmp_path, seed, flavour):
    assert cycle_differences(tmp_path, seed, flavour) == []


@pytest.mark.parametrize("seed", range(2))
def test_both_compilers_split_the_same(flang, tmp_path, seed):
    path = written(tmp_path, cycle_module(seed, PAIRS)[0])
    assert "deeper" in run_both(flang, "dump", path, "--stage", "owned").out


def enter_no_guest(monkeypatch):
    monkeypatch.setattr(expressions, "enter_function", lambda *_: None)


def count_no_base_case(monkeypatch):
    sound = base_cases.Parting
    monkeypatch.setattr(base_cases, "Parting", lambda *fields: sound(*fields[:-1], []))


@pytest.mark.slow
@pytest.mark.parametrize("plant", [enter_no_guest, count_no_base_case])
def test_a_lost_step_is_caught(tmp_path, monkeypatch, plant):
    plant(monkeypatch)
    assert cycle_differences(tmp_path, 0, QUICK) != []
