"""A record, a variant or an item is written in place when it is unshared, and only then."""

import re
from pathlib import Path

import pytest

from flang.lower.vacancies import MAX_REACH
from flang.lower.wide_records import MAX_NARROW_FIELDS
from support.c_tools import request, wrong_answers
from support.command_line import run_native, run_reference
from support.compiled import FLAVOURS, QUICK, SANITIZED, build_file
from support.hazard_programs import function
from support.random_rows import random_rows
from support.random_tables import random_tables
from support.random_updates import random_updates

REUSE = Path(__file__).parent / "programs/reuse.flang"
FUNCTIONS_PER_BUILD = 40
BUILDS = [(0, QUICK), *(pytest.param(each, SANITIZED, marks=pytest.mark.slow) for each in range(4))]


def written_batch(directory, batch, module_of):
    seeds = range(batch * FUNCTIONS_PER_BUILD, (batch + 1) * FUNCTIONS_PER_BUILD)
    (directory / "batch.flang").write_text(module_of(seeds), encoding="utf-8")
    return directory / "batch.flang", seeds


def written_module(directory, batch):
    padding = MAX_NARROW_FIELDS if batch % 2 else 0
    return written_batch(directory, batch, lambda seeds: random_updates(seeds, padding))


def written_rows(directory, batch):
    return written_batch(directory, batch, random_rows)


def written_tables(directory, batch):
    return written_batch(directory, batch, random_tables)


@pytest.mark.parametrize(("batch", "flavour"), BUILDS, ids=str)
def test_an_update_never_shows_through_another_value(tmp_path, batch, flavour):
    program, seeds = written_module(tmp_path, batch)
    requests = [
        request(f"Probe {seed}", numbers, is_shared)
        for seed in seeds
        for numbers in ([1], [1, 2])
        for is_shared in (False, True)
    ]
    wanted = run_reference(["serve", str(program)], "\n".join(requests).encode()).out.splitlines()
    assert [reply[:10] for reply in wanted] == ['{"ok":true'] * len(requests)
    assert build_file(program, flavour).ask(requests) == wanted


@pytest.mark.parametrize(("batch", "flavour"), BUILDS, ids=str)
def test_an_item_that_is_taken_out_is_never_missed(tmp_path, batch, flavour):
    program, seeds = written_rows(tmp_path, batch)
    assert "blank(" in run_reference(["dump", str(program), "--stage", "lowered"]).out
    requests = [
        request(f"Probe {seed}", place, n, is_shared)
        for seed in seeds
        for place, n in [(1, 1), (2, 2), (2, 5), (3, 1)]
        for is_shared in (False, True)
    ]
    wanted = run_reference(["serve", str(program)], "\n".join(requests).encode()).out.splitlines()
    assert sum(reply.startswith('{"ok":true') for reply in wanted) == len(seeds) * 6
    assert build_file(program, flavour).ask(requests) == wanted


@pytest.mark.parametrize(("batch", "flavour"), BUILDS, ids=str)
def test_a_key_that_is_read_and_put_keeps_its_slot_and_its_value(tmp_path, batch, flavour):
    program, seeds = written_tables(tmp_path, batch)
    assert "blank(" in run_reference(["dump", str(program), "--stage", "lowered"]).out
    requests = [
        request(f"Probe {seed}", count, a, b, n)
        for seed in seeds
        for count in (0, 2, 20)
        for a, b, n in [("k1", "k1", 1), ("k2", "k1", 2), ("new", "k2", 2), ("new", "new", 3)]
    ]
    wanted = run_reference(["serve", str(program)], "\n".join(requests).encode()).out.splitlines()
    assert [reply[:10] for reply in wanted] == ['{"ok":true'] * len(requests)
    assert build_file(program, flavour).ask(requests) == wanted


@pytest.mark.slow
def test_an_item_is_never_taken_out_as_a_loop_over_it_opens(tmp_path):
    """The search back for a place ends after so many statements, which may be anywhere."""
    text, counts = "module «Rows»\n  uses «Lists»\n", range(MAX_REACH)
    for count in counts:
        lines = [
            "let rows equals [[to text n, to text (n plus 1)]]",
            "let row equals filter item 1 in rows where each → each is not equal to to text n",
            *["let n equals n plus 1"] * count,
            "«Replace item» of rows and 1 and (add (to text n) to row)",
        ]
        text += function(f"Filter {count}", "n: number", "list list string", lines)
    (tmp_path / "rows.flang").write_text(text, encoding="utf-8")
    questions = [(request(f"Filter {x}", 1000), [["1001", str(1000 + x)]]) for x in counts]
    assert not wrong_answers([build_file(tmp_path / "rows.flang", SANITIZED).driver], questions)


BOXED = """module «Boxed»

object «Wide»
  a: string
  b: string
  c: string

type «Box»
  variant Bare
  variant Full contains wide: «Wide», next: «Box»

function «Renamed»
  accepts a: string
  returns list string
  let wide equals record «Wide» with a equal to "old", b equal to a, c equal to a
  let boxes equals [(variant Full with wide, next equal to Bare), Bare]
  map boxes as box
    let Full with wide from box else ""
    (record «Wide» from wide with a).a
"""


def test_a_wide_record_is_updated_from_inside_a_borrowed_cell(tmp_path):
    (tmp_path / "boxed.flang").write_text(BOXED, encoding="utf-8")
    questions = [(request("Renamed", "new"), ["new", ""])]
    assert not wrong_answers([build_file(tmp_path / "boxed.flang").driver], questions)


@pytest.mark.parametrize("flavour", FLAVOURS, ids=str)
def test_a_reused_cell_never_shows_through_another_value(flavour):
    owned = run_reference(["dump", str(REUSE), "--stage", "owned"]).out
    assert (owned.count("reclaim "), owned.count("hang(")) == (5, 4)
    words = ["four", "to", "a", "three", "seventy", "", "six"]
    names = ("Alone", "Beside the old", "Nested", "Sizes held")
    requests = [request(name, words[:n]) for name in names for n in range(8)]
    wanted = run_reference(["serve", str(REUSE)], "\n".join(requests).encode()).out.splitlines()
    assert [reply[:10] for reply in wanted] == ['{"ok":true'] * len(requests)
    assert build_file(REUSE, flavour).ask(requests) == wanted


@pytest.mark.parametrize("flavour", FLAVOURS, ids=str)
def test_cells_that_are_built_from_the_outside_count_as_calls(flavour):
    requests = [request("Vine", 3, steps=s, depth=d) for s in range(2, 6) for d in range(2, 6)]
    wanted = run_reference(["serve", str(REUSE)], "\n".join(requests).encode()).out.splitlines()
    assert sum(reply.startswith('{"ok":true') for reply in wanted) == 4
    assert build_file(REUSE, flavour).ask(requests) == wanted


@pytest.mark.slow
@pytest.mark.parametrize("written", [written_module, written_rows, written_tables])
@pytest.mark.parametrize("command", ["dump --stage owned", "emit --target c"])
def test_both_compilers_update_alike(flang, tmp_path, written, command):
    words = [*command.split(), str(written(tmp_path, 1)[0])]
    ours, theirs = run_reference(words), run_native(flang, words)
    assert (ours.status, theirs.status) == (0, 0)
    assert ours.out.splitlines() == theirs.out.splitlines()


def test_a_walk_that_picks_a_child_counts_no_references():
    owned = run_reference(["dump", str(REUSE), "--stage", "owned"]).out
    walk = owned.split("function «Holds»")[1].split("\nfunction ")[0]
    assert walk.startswith("(tree%1: lent ")
    assert not re.search("retain|release|dismantle|share", walk)
