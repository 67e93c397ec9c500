"""A record or a variant is written in place when it is unshared, and never when it is shared."""

from pathlib import Path

import pytest

from flang.lower.wide_records import MAX_NARROW_FIELDS
from support.c_tools import request
from support.command_line import run_native, run_reference
from support.compiled import FLAVOURS, QUICK, SANITIZED, build_file
from support.random_updates import random_updates

REUSE = Path(__file__).parent / "programs/reuse.flang"
FUNCTIONS_PER_BUILD = 40
BUILDS = [(0, QUICK), *(pytest.param(each, SANITIZED, marks=pytest.mark.slow) for each in range(4))]


def written_module(directory, batch):
    seeds = range(batch * FUNCTIONS_PER_BUILD, (batch + 1) * FUNCTIONS_PER_BUILD)
    text = random_updates(seeds, MAX_NARROW_FIELDS if batch % 2 else 0)
    (directory / "updates.flang").write_text(text, encoding="utf-8")
    return directory / "updates.flang", seeds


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


@pytest.mark.slow
@pytest.mark.parametrize("command", ["dump --stage owned", "emit --target c"])
def test_both_compilers_update_alike(flang, tmp_path, command):
    words = [*command.split(), str(written_module(tmp_path, 1)[0])]
    ours, theirs = run_reference(words), run_native(flang, words)
    assert (ours.status, theirs.status) == (0, 0)
    assert ours.out.splitlines() == theirs.out.splitlines()


@pytest.mark.parametrize("flavour", FLAVOURS, ids=str)
def test_a_reused_cell_never_shows_through_another_value(flavour):
    owned = run_reference(["dump", str(REUSE), "--stage", "owned"]).out
    assert (owned.count("reclaim "), owned.count("hang(")) == (5, 4)
    words = ["four", "to", "a", "three", "seventy", "", "six"]
    names = ("Alone", "Beside the old", "Nested")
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
