"""Runs on the command line: `test` judges them, and `run --run` replays them."""

import os
import subprocess

import pytest

from flang.root import data_root
from support.command_line import run_both, run_native, run_with_hints
from support.random_processes import bear, labels, program, run, stop, supervision, tell, written

EXAMPLES = data_root() / "examples/processes"
COUNTER = str(EXAMPLES / "counter.flang")
# Of two ready processes, the seeds 1 to 6 choose the second, and 7 the first. Only then is B rare.
RACE = [("A", 1, tell("B", 3)), ("B", 2, tell("B", 4))]
USUAL, RARE = labels(2, 4, 3), labels(2, 3, 4)
BOTH = written([USUAL, RARE])


def judged(flang, source, *flags):
    return run_both(flang, "test", "-", *flags, stdin=source.encode())


@pytest.mark.parametrize(
    "claim, last, seed, message",
    [
        (f"equals {USUAL}", 6, None, ""),
        (f"any of {BOTH}", 7, None, ""),
        (
            f"equals {USUAL}",
            9,
            7,
            "{seen: [2, 4, 3]}, but on seed 7 it ends with {seen: [2, 3, 4]}",
        ),
        (
            f"any of [{USUAL}]",
            9,
            7,
            "[{seen: [2, 4, 3]}], but on seed 7 it ends with {seen: [2, 3,",
        ),
        (
            f"any of {BOTH}",
            6,
            1,
            "4]} on some seed, but the seeds from 1 to 6 give only [{seen: [2",
        ),
    ],
    ids=["equal", "all seen", "different", "unlisted", "never seen"],
)
def test_a_last_state_is_judged_over_all_seeds(flang, claim, last, seed, message):
    source = program(run(RACE, f"«B» {claim}", seeds=f"from 1 to {last}"))
    reply = judged(flang, source, "--json")
    (result,) = reply.json["results"]
    assert (reply.status, result["passed"], result.get("seed")) == (bool(seed), not seed, seed)
    assert message in result.get("error", "")


def test_decisions_are_counted_without_those_about_instances(flang):
    givens = [("A", 1, stop("boom"), bear("A", "x", 2, stop("boom")))]
    runs = [run(givens, f"«A» strategy «restart» {count}", f"R{count}") for count in (1, 2)]
    reply = judged(flang, program(supervision("Top", A="restart"), *runs), "--json")
    assert (reply.json["total"], reply.json["passed"], reply.json["failed"]) == (2, 1, 1)
    assert reply.json["results"] == [
        {"run": "R1", "passed": True},
        {
            "run": "R2",
            "passed": False,
            "process": "A",
            "seed": 1,
            "expected": 2,
            "actual": 1,
            "error": "the run «R2» expects the count of the strategy «restart» for «A» to be 2, "
            "but on seed 1 it is 1",
            "replay": "flang run - --run R2 --seed 1",
        },
    ]


def test_a_shell_runs_the_replay_command_whatever_the_names(flang, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, file = 'it\'s $(touch a) `touch b` "ёж"; *', "-my $HOME's.flang"
    source = program(run(RACE, f"«B» equals {USUAL}", name, "from 1 to 9"))
    (tmp_path / file).write_text(source, "utf-8")
    reply = run_both(flang, "test", "--max-depth", "50", "--", file)
    assert (reply.status, reply.out) == (1, "examples: 1, passed: 0, failed: 1\n")
    assert "error[FLANG_EXAMPLE]" in reply.err
    command = reply.err.split("to replay it: ")[1]
    assert command.endswith(" --seed 7 --max-depth 50\n")
    environment = {"PATH": f"{flang.parent}:{os.environ['PATH']}"}
    shown = subprocess.check_output(["sh", "-c", command], env=environment).decode()
    assert shown.startswith(f"run «{name}», seed 7\n")
    assert "{seen: [2, 3, 4]}" in shown
    assert os.listdir() == [file]


def test_runs_are_counted_and_filtered_with_the_examples(flang):
    reply = run_both(flang, "test", COUNTER, "--filter", "o", "--json")
    names = [each.get("run") or each["example"] for each in reply.json["results"]]
    assert names == ["one more", "messages are handled in the order they came"]
    assert (reply.json["total"], reply.json["passed"]) == (2, 2)


def test_a_timeline_in_russian(flang):
    words = ["--run", "«очередь переживает отказ»", "--seed", "1"]
    assert run_both(flang, "run", str(EXAMPLES / "restart.flang"), *words).out == (
        "прогон «очередь переживает отказ», семя 1\n"
        "время  процесс  пробег      сообщение\n"
        '0      Касса    обработано  {сумма: "100"}\n'
        '1      Касса    отказ       {сумма: "клякса"}\n'
        "                            FLANG_BUILTIN_ARGS: «к числу»: "
        'строка "клякса" не является числом\n'
        "                            «Зал» решает: перезапустить «Касса»\n"
        '2      Касса    обработано  {сумма: "30"}\n'
        '3      Касса    обработано  {сумма: "12"}\n'
        "исход: покой, время: 4, пробегов: 4\n"
        "Касса  жив  {рубли: 42}\n"
    )


def test_a_name_may_be_decomposed_and_a_line_break_stays_on_its_line(flang):
    source = program(run([("A", 1, bear("B", "x\ny", 2))], name="ёж", seeds="from 1 to 2"))
    reply = run_both(flang, "run", "-", "--run", "е\u0308ж", "--lang", "en", stdin=source.encode())
    assert reply.out.count('\n1     "x\\ny"   handled') == 2
    assert "\n\nrun «ёж», seed 2\n" in reply.out


@pytest.mark.parametrize(
    "flags, status, message",
    [
        ([], 2, "the command run needs --function NAME or --run NAME"),
        (["--seed", "1"], 2, "the command run needs --function NAME or --run NAME"),
        (["--run", "R", "--function", "F"], 2, "the flag --function cannot be used with --run"),
        (["--run", "R", "--args", "{}"], 2, "the flag --args cannot be used with --run"),
        (["--function", "F", "--seed", "1"], 2, "the flag --seed cannot be used with --function"),
        (["--run", "R", "--seed", "-1"], 2, "--seed takes a whole number"),
        (["--run", "adds"], 1, "there is no run «adds»; the runs are «it adds up», «messages are"),
    ],
)
def test_a_wrong_call_is_explained(flang, flags, status, message):
    reply = run_both(flang, "run", COUNTER, *flags, "--json")
    assert reply.status == status
    assert reply.json["error"].startswith(message)


def test_a_mistyped_run_gets_a_hint(flang):
    reply = run_with_hints(flang, ["run", COUNTER, "--run", "it ads up"])
    assert "did you mean «it adds up»?" in reply.err


def test_a_run_needs_a_program_with_runs_and_the_evaluator(flang):
    assert "the program declares none" in run_both(flang, "run", "-", "--run", "R").err
    reply = run_native(flang, ["run", COUNTER, "--run", "it adds up", "--native"])
    assert "the flag --native cannot be used with --run" in reply.err


def test_the_functions_of_a_program_with_processes_can_be_called(flang):
    assert run_both(flang, "run", COUNTER, "--function", "Zero").out == "{sum: 0}\n"
    assert run_both(flang, "serve", COUNTER, stdin=b'{"fn":"Zero"}\n').json["ok"]
    assert "{sum: 0}\n" in run_native(flang, ["repl", COUNTER], "«Zero»\n".encode()).out
