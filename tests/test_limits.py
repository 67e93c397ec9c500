"""The limits of interfaces 8, and large programs below them, in both compilers.

Nothing is timed: the caps are many times what a run needs, and only end one that runs away.
scripts/scaling.py measures how cost grows.
"""

import shutil
import subprocess

import pytest

from support.command_line import run_both
from support.costs import MAX_GIGABYTES, REFERENCE, run_capped, run_measured
from support.large_programs import FAULTY, GROWING, LIMITS, write_program

CAP_SECONDS = 60
# What takes the reference a second or more to refuse, and to emit.
SLOW_TO_REFUSE = {
    "branches", "chained_locals", "conjunctions", "forking_calls", "instances", "graphs",
    "function_nodes",
}  # fmt: skip
QUICK_TO_EMIT = {"parameters", "brackets", "nested_loops", "marks", "doubling_calls"}
# Together these take the reference most of a minute, so only the native compiler emits them.
HUGE = {"forking_calls", "forking_bulk", "function_nodes"}


def marked(names, is_slow):
    return [pytest.param(name, marks=[pytest.mark.slow] * is_slow(name)) for name in names]


def emitted(compiler, path):
    cost = run_capped(compiler, "emit", path, CAP_SECONDS)
    assert cost.status == 0, cost.errors
    out = path.parent / "out"
    files = {file.name: file.read_bytes() for file in out.iterdir()}
    shutil.rmtree(out)
    return files


@pytest.mark.parametrize("name", marked(LIMITS, lambda name: name in SLOW_TO_REFUSE))
def test_one_past_a_limit_is_refused(flang, tmp_path, name):
    limit = LIMITS[name]
    path = write_program(tmp_path, limit.generator(limit.most + 1))
    runs = [([str(flang)], "check"), ([str(flang)], "emit"), (REFERENCE, "emit")]
    costs = [run_capped(compiler, command, path, CAP_SECONDS) for compiler, command in runs]
    heading = costs[0].errors.splitlines()[0]
    assert "error[FLANG_LIMIT]" in heading
    assert f" {limit.bound} " in heading
    assert [(cost.status, cost.errors.splitlines()[0]) for cost in costs] == [(1, heading)] * 3
    assert not (tmp_path / "out").exists()


def test_an_endless_line_of_input_is_refused_at_the_limit(flang, tmp_path):
    for compiler in [[flang], REFERENCE]:
        cost = run_measured([*compiler, "check", "-"], tmp_path, CAP_SECONDS, "/dev/zero")
        assert (cost.status, cost.peak_bytes < 200e6) == (1, True)
        assert "error[FLANG_LIMIT]" in cost.errors


@pytest.mark.slow
def test_the_rest_of_a_request_over_the_limit_is_not_kept(flang, tmp_path):
    path = write_program(tmp_path, "function One returns number\n  1\n")
    with (tmp_path / "requests").open("wb") as file:
        file.truncate(2**29)
    cost = run_measured([flang, "serve", path], tmp_path, CAP_SECONDS, tmp_path / "requests")
    assert (cost.status, cost.errors, cost.peak_bytes < 9e8) == (0, "", True)


@pytest.mark.parametrize("name", ["main.flang", "data/one"])
def test_a_file_larger_than_the_memory_is_refused_unread(flang, tmp_path, name):
    path = write_program(tmp_path, LIMITS["embedded_file"].generator(1))
    with (tmp_path / name).open("wb") as file:
        file.write(b"\xff")
        file.truncate(2 * MAX_GIGABYTES * 2**30)  # A hole, which takes no room on the disk.
    for compiler in [[str(flang)], REFERENCE]:
        cost = run_capped(compiler, "check", path, CAP_SECONDS)
        assert cost.status == 1
        assert "error[FLANG_LIMIT]" in cost.errors


@pytest.mark.parametrize("name", marked(LIMITS, lambda name: name not in QUICK_TO_EMIT))
def test_at_a_limit_every_stage_copes(flang, tmp_path, name):
    limit = LIMITS[name]
    path = write_program(tmp_path, limit.generator(limit.most))
    files = emitted([str(flang)], path)
    assert "Makefile" in files
    if name not in HUGE:
        assert emitted(REFERENCE, path) == files


@pytest.mark.parametrize("name", GROWING)
def test_both_compilers_emit_a_wide_program_alike(flang, tmp_path, name):
    """The size is past those at which a stage changes its method."""
    path = write_program(tmp_path, GROWING[name](40))
    assert run_both(flang, "emit", str(path), "--target", "c", "--json").status == 0


@pytest.mark.parametrize("name", FAULTY)
def test_both_compilers_report_many_errors_alike(flang, tmp_path, name):
    reply = run_both(flang, "check", "--json", str(write_program(tmp_path, FAULTY[name](120))))
    assert len(reply.places) == 100
    assert reply.json["omitted"] >= 19


@pytest.mark.parametrize(("size", "rest"), [(21, ""), (22, ", …")])
def test_a_match_names_twenty_missing_cases(flang, tmp_path, size, rest):
    path = write_program(tmp_path, FAULTY["missing_cases"](size))
    named = ", ".join(f"«V{n}»" for n in range(1, 22) if n != 3)
    assert run_both(flang, "check", "--json", str(path)).messages[2].endswith(f": {named}{rest}")


def test_a_constructor_reports_twenty_missing_fields(flang, tmp_path):
    path = write_program(tmp_path, FAULTY["missing_fields"](30))
    reply = run_both(flang, "check", "--json", str(path))
    names = [f"«f{n}»" for n in range(2, 22)] + ["«f1»"]
    assert [message.split()[-1] for message in reply.messages[:21]] == names
    assert reply.json["omitted"] == 30 * 20 - 100


def test_a_field_outlives_the_wide_record_that_it_came_from(flang, tmp_path):
    """Such a record is freed whole, not field by field. The heap check sees a wrong count."""
    inits = " and ".join(f'f{n} equal to (join x with "{n}")' for n in range(1, 41))
    maker = f"function Main accepts x: string returns string\n  F7 of record Wide with {inits}\n"
    path = write_program(tmp_path, GROWING["field_readers"](40) + maker)
    assert run_capped([str(flang)], "emit", path, CAP_SECONDS).status == 0
    out = tmp_path / "out"
    subprocess.run(["make", "CFLAGS=-O0 -DFL_CHECK_HEAP"], cwd=out, capture_output=True, check=True)
    request = b'{"fn": "Main", "args": [{"s": "a"}]}\n'
    done = subprocess.run([out / "flang_cli"], input=request, capture_output=True, check=True)
    assert b'"a7"' in done.stdout


@pytest.mark.parametrize("name", ["field_updates", "absent_fields"])
def test_the_typed_tree_names_only_the_written_fields(flang, tmp_path, name):
    """Naming all the others would make the tree, and so `check`, grow with the square."""
    paths = [write_program(tmp_path / str(size), GROWING[name](size)) for size in (10, 100)]
    small, large = (len(run_both(flang, "dump", str(p), "--stage", "typed").out) for p in paths)
    assert large < 12 * small
