"""`at compile time`, beyond the conformance cases: limits, order, and what reaches emitted C."""

from pathlib import Path

import pytest

from support.cases import CONFORMANCE
from support.command_line import run_both, run_native, run_reference, write_files

COUNT = """
function «Count» accepts n: number returns number
  if n is at most 0 then 0 else 1 plus («Count» of (n minus 1))

function «Spin» accepts n: number returns number
  if n is at most 0 then 0 else «Spin» of (n minus 1)
"""


@pytest.fixture(autouse=True)
def in_a_scratch_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def constant(name, operand, type_="number"):
    return f"total function «{name}» returns {type_}\n  at compile time ({operand})\n"


def check(flang, source, *flags):
    write_files({"m.flang": source})
    return run_both(flang, "check", "m.flang", "--json", *flags)


def result(flang, source, name, *flags):
    write_files({"m.flang": source})
    return run_both(flang, "run", "m.flang", "--function", name, "--json", *flags).json["result"]


def test_the_tree_holds_the_operand(flang):
    write_files({"m.flang": constant("A", "1 plus 2")})
    assert '"compileTime"' in run_both(flang, "ast", "m.flang").out
    assert "plus" not in run_both(flang, "dump", "m.flang", "--stage", "typed").out


@pytest.mark.parametrize("stage", ["tree", "typed", "special", "lowered", "owned"])
def test_both_compilers_write_the_same_constants(flang, stage):
    path = CONFORMANCE / "compile-time/at-compile-time-gives-any-value.flang"
    assert run_both(flang, "dump", str(path), "--stage", stage).status == 0


def test_emitted_c_holds_the_value_and_not_the_computation(flang):
    source = "module «M»\n  exports «A»\n" + constant("A", "[«Count» of 4321]", "list number")
    write_files({"m.flang": source + COUNT})
    files = run_both(flang, "emit", "m.flang", "--target", "c", "--no-cli").json["files"]
    code = "".join(file["content"] for file in files if not file["path"].startswith("flang_"))
    assert "4321" in code
    assert "Count" not in code


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_failure_gives_its_cause(flang, language):
    reply = check(flang, constant("A", 'to number "seven"'), "--lang", language)
    assert reply.places == [(None, 2, "FLANG_COMPILE_TIME")]
    assert '"seven"' in reply.messages[0]


def test_a_form_in_another_module_is_evaluated_and_reported_there(flang):
    write_files({"other.flang": "module «Other»\n" + constant("B", "head []")})
    reply = check(flang, 'module «M»\n  uses «Other» from "other.flang"\n')
    assert reply.places == [("other.flang", 3, "FLANG_COMPILE_TIME")]


def test_every_form_on_a_cycle_is_reported(flang):
    reply = check(flang, constant("A", "«B»") + constant("B", "«A»") + constant("C", "1"))
    assert [line for _, line, _ in reply.places] == [2, 4]
    assert "needs its own value" in reply.messages[1]


def test_forms_that_only_seem_to_need_each_other(flang):
    source = constant("A", "«B» plus 1") + constant("B", "if false then «A» else 5")
    assert result(flang, source, "A") == 6


def test_a_long_chain_of_forms(flang):
    source = "".join(constant(f"F{at}", f"«F{at + 1}» plus 1") for at in range(2000))
    assert result(flang, source + constant("F2000", "0"), "F0") == 2000


def test_an_empty_list_from_outside_is_a_local_too(flang):
    source = "function «A» returns number\n  let xs equals []\n  at compile time (length xs)\n"
    assert check(flang, source).places == [(None, 3, "FLANG_COMPILE_TIME")]


def test_a_function_taken_only_at_compile_time_may_come_from_outside(flang):
    source = COUNT + constant("A", "let f equals function «Count» f of 1")
    source += "function «Use» accepts f: function from number to number returns number\n  f of 3\n"
    assert result(flang, source, "Use", "--args", '{"f":{"variant":"Count","fields":{}}}') == 3


def test_a_call_in_a_form_makes_no_cycle(flang):
    source = """function «A» accepts n: number returns number
  if n is at most 0 then 7 else at compile time («A» of 0)
function «B» returns number
  («A» of 1) plus («A» of 1)
"""
    assert result(flang, source, "B", "--max-steps", "1") == 14


@pytest.mark.parametrize(
    ("operand", "flag"),
    [("«Spin» of 1000000", "--max-steps"), ("«Count» of 100000", "--max-depth")],
)
def test_the_command_line_may_raise_the_limits(flang, operand, flag):
    source = constant("A", operand) + COUNT
    assert check(flang, source).places == [(None, 2, "FLANG_COMPILE_TIME")]
    assert check(flang, source, flag, "1000001").status == 0
    assert run_native(flang, ["check", "m.flang", flag, "0"]).status == 0


def test_each_form_has_its_own_depth(flang):
    source = """function «Down» accepts n: number returns number
  if n is at most 0 then at compile time («Count» of 60000) else 1 plus («Down» of (n minus 1))
"""
    assert result(flang, constant("A", "«Down» of 60000") + source + COUNT, "A") == 120000


def doubled(times):
    return f'fold {list(range(times))} starting with "é" as text and n → join text with text'


def test_the_size_of_a_value_counts_bytes_and_shared_parts(flang):
    def copies(count):
        operand = f"let text equals ({doubled(22)}) map {list(range(count))} as n → text"
        return constant("A", operand, "list string")

    assert check(flang, copies(7)).status == 0
    assert check(flang, copies(8)).places == [(None, 2, "FLANG_LIMIT")]


def test_the_deepest_value_can_be_emitted(flang):
    case = (CONFORMANCE / "compile-time/at-compile-time-has-limits.flang").read_text()
    write_files({"m.flang": case.replace("10001", "10000")})
    assert run_both(flang, "emit", "m.flang", "--target", "c").status == 0


def test_work_is_counted_over_all_forms_failed_or_not(monkeypatch):
    """Five entries; three items of a map; three of a filter, and three of a fold."""
    source = constant("A", "item («Count» of 4) in []")
    source += constant("B", "length (map [1, 2, 3] as x → x)")
    source += constant("C", "fold (filter [1, 2, 3] where x → true) starting with 0 as a and x → a")
    Path("m.flang").write_text(source + COUNT)
    for limit, place in [(14, (None, 2, "FLANG_COMPILE_TIME")), (13, (None, 6, "FLANG_LIMIT"))]:
        monkeypatch.setattr("flang.evaluate.constants.MAX_COMPILE_TIME_WORK", limit)
        assert run_reference(["check", "m.flang", "--json"]).places == [place]


@pytest.mark.slow
def test_the_native_compiler_stops_at_the_limit_on_work(flang):
    """The first form fails after 100 million items, so one entry more is too much."""
    loops = "fold xs starting with 0 as a and x → fold (tail xs) starting with a as b and y → b"
    source = constant("A", f"let xs equals {[0] * 10000} item ({loops}) in []")
    write_files({"m.flang": source + constant("B", "«Spin» of 0") + COUNT})
    reply = run_native(flang, ["check", "m.flang", "--json"])
    assert reply.places == [(None, 4, "FLANG_LIMIT")]
    assert "100000000" in reply.messages[0]
