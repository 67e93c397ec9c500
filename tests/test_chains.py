"""Chains of `map`, `filter` and `fold` run as one loop, and in place: no answer may change."""

import re

import pytest

from flang.check.stages import check_path
from flang.lower import chains, loops
from support.cases import subject_of
from support.command_line import run_both, run_native, written
from support.compiled import QUICK, SANITIZED
from support.grid import differences
from support.random_chains import HEADER, chain_module

LOOPS = """module «Loops»
  uses «Lists»

function «Named stages»
  accepts size: number
  returns number
  let odd equals filter «Numbers from» of 1 and size where n → n modulo 2 equals 1
  let squares equals map odd as n → n times n
  fold squares starting with 0 as sum and n → sum plus n

function «Named range»
  accepts size: number
  returns number
  let all equals «Numbers from» of 0 and size
  fold all starting with 0 as sum and row
    fold all starting with sum as sum and column → sum plus row times column

function «Pieces»
  accepts text: string
  returns number
  let words equals split text by ", "
  fold words starting with 0 as sum and word → sum plus length word

function «Two that fail»
  accepts xs: list number
  returns number
  fold (map xs as x → item x in xs) starting with 0 as sum and y → item y in xs

function «Reads its start»
  accepts xs: list number, seen: list number
  returns list number
  fold (filter xs where x → not (seen contains x)) starting with seen as all and x → add x to all
"""


def chain_differences(directory, seed, count, flavour):
    text, requests = chain_module(seed, count)
    subject = subject_of(check_path(written(directory, text)), "en")
    return differences(subject, subject.build(flavour), requests)


def test_a_chain_is_one_loop_unless_that_would_show(flang, tmp_path):
    run_native(flang, ["emit", written(tmp_path, LOOPS), "--target", "c", "--out", str(tmp_path)])
    text = (tmp_path / "loops.c").read_text("utf-8")
    bodies = dict(re.findall(r"/\* «([\w ]+)» in «Loops» \*/\nstatic (.*?)\n\}", text, re.S))
    assert bodies["Named stages"].count("for (") == 1
    assert "fl_list" not in bodies["Named stages"] + bodies["Named range"] + bodies["Pieces"]
    assert bodies["Two that fail"].count("for (") == 2
    assert bodies["Reads its start"].count("for (") == 3  # `contains` is one too.
    assert "fl_list_reuse" in bodies["Reads its start"]


def test_a_function_that_applies_itself_last_needs_no_frame(flang, tmp_path):
    lowered = run_both(flang, "dump", written(tmp_path, HEADER), "--stage", "lowered").out
    assert "Composed" in lowered
    assert "frame" not in lowered


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_random_chains(tmp_path, seed):
    assert chain_differences(tmp_path, seed, 80, SANITIZED) == []


@pytest.mark.slow
def test_both_compilers_fuse_the_same(flang, tmp_path):
    path = written(tmp_path, chain_module(9, 200)[0])
    assert "list reuse" in run_both(flang, "dump", path, "--stage", "owned").out


def fuse_everything(monkeypatch):
    monkeypatch.setattr(chains, "is_quiet_form", lambda *_: True)


def reuse_a_list_in_use(monkeypatch):
    sound = loops.effect_term

    def unsound(shape, name, modes, operands):
        return (
            operands[0] if (name, modes) == ("adopt", "o") else sound(shape, name, modes, operands)
        )

    monkeypatch.setattr(loops, "effect_term", unsound)
    monkeypatch.setattr(loops, "assign", lambda builder, _, term: loops.as_local(builder, term))


def count_in_one_sum(monkeypatch):
    sound = loops.pure_term
    monkeypatch.setattr(loops, "pure_term", lambda shape, _, parts: sound(shape, "add", parts))


@pytest.mark.slow
@pytest.mark.parametrize("plant", [fuse_everything, reuse_a_list_in_use, count_in_one_sum])
def test_an_unsound_loop_is_caught(tmp_path, monkeypatch, plant):
    plant(monkeypatch)
    assert chain_differences(tmp_path, 0, 0, QUICK) != []
