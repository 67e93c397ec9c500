"""The reference scheduler, in both compilers, against outcomes worked out from the definition."""

import json
from itertools import islice

import pytest

from flang.evaluate.host.draws import draws
from flang.root import data_root
from support.command_line import run_both, run_native, run_reference
from support.random_processes import (
    again,
    bear,
    later,
    process,
    program,
    random_processes,
    run,
    step,
    stop,
    supervision,
    tell,
)

EXAMPLES = data_root() / "examples/processes"
CRASH, SPIN = step("Crash"), step("Spin")
RESTARTED = supervision("Top", A="restart")
FULL, ACCEPTS, STOPPED = "FLANG_MAILBOX_FULL", "FLANG_PROCESS_ACCEPTS", "FLANG_STOPPED"


def played(flang, source, *flags):
    """The outcome of each seed of the run «R», on which both compilers agree."""
    reply = run_both(flang, "run", "-", "--run", "R", "--json", *flags, stdin=source.encode())
    assert reply.status == 0, reply.err
    return [json.loads(line) for line in reply.out.split("\n")[:-1]]


def summary(outcome):
    """The parts of an outcome in short. A state that is still blank is left out."""
    return {
        "ending": outcome["ending"],
        "time": outcome["time"],
        "turns": outcome["turns"],
        "states": {name: each["seen"] for name, each in outcome["states"].items() if each["seen"]},
        "dead": [name for name in outcome["states"] if name not in outcome["living"]],
        "failures": [(each["time"], each["process"], each["code"]) for each in outcome["failures"]],
        "messages": [each["message"] for each in outcome["failures"]],
        "decisions": [
            "{time} {supervision} {strategy} {process}".format(**each)
            for each in outcome["decisions"]
        ],
        "results": [each["result"] for each in outcome["log"]],
        "times": [each["time"] for each in outcome["log"]],
    }


def case(givens, *declarations, flags=(), **wanted):
    """Unless it says otherwise, a case ends quietly, with no failure, decision or death."""
    usual = {"ending": "quiet", "dead": [], "failures": [], "decisions": []}
    return program(*declarations, run(givens, seeds="from 1 to 3")), flags, usual | wanted


# What each case wants holds on every seed: mostly, only one process is ever ready.
CASES = {
    "no messages": case([], time=0, turns=0, states={}),
    "send keeps the order, and drops what is for nobody": case(
        [("A", 1, tell("B", 2), tell("nobody", 3), step("Junk", whom="nobody"), tell("B", 4))],
        states={"A": [1], "B": [2, 4]}, times=[0, 1, 2], time=3,
    ),
    "the dead get nothing, but a message to them is still tested": case(
        [("B", 1, stop("норма"), tell("A", 2, tell("B", 3)), tell("A", 4, step("Junk", whom="B")))],
        states={"A": [2, 4], "B": [1]}, dead=["A", "B"], failures=[(2, "A", ACCEPTS)],
        messages=["process «B» does not accept the message 7"],
        results=["stopped", "handled", "failed"],
    ),
    "a message is tested in its outside form": case(
        [("A", 1, step("Mimic", whom="B", label=2))], states={"A": [1], "B": [2]}
    ),
    "actions go on after one fails, and the first failure counts": case(
        [("A", 1, tell("B", 2), tell("B", 3), step("Junk", whom="C"), stop("норма"), tell("C", 4))],
        process("B", mailbox=1), process("C"),
        states={"A": [1], "B": [2], "C": [4]}, dead=["A"], failures=[(0, "A", FULL)],
        results=["failed", "handled", "handled"],
    ),
    "an abnormal stop replaces an earlier failure": case(
        [("A", 1, step("Junk", whom="B"), stop("one"), stop("two"), step("Junk", whom="B"))],
        dead=["A"], failures=[(0, "A", STOPPED)], messages=["two"],
    ),
    "a failed handler leaves the state and does nothing": case(
        [("A", 1), ("A", 2), ("A", 3, tell("B", 9), CRASH), ("A", 4)],
        states={"A": [1, 2]}, dead=["A"], failures=[(2, "A", "FLANG_BUILTIN_ARGS")], time=3,
    ),
    "postpone and continue ignore the bound": case(
        [("A", 1, tell("A", 2), again(False, 1)), ("A", 3, again(True, 2))],
        process("A", mailbox=2),
        states={"A": [1, 3, 3, 2, 1, 2]},
        results=["postponed", "continued", *["handled"] * 4],
    ),
    "due timers fire in the order that they were set": case(
        [("A", 1, later(3, "A", 2, divisor=4), later(1, "A", 3, divisor=4)), ("A", 4)],
        states={"A": [1, 4, 2, 3]}, times=[0, 1, 2, 3],
    ),
    "idle time jumps to the earliest timer": case(
        [("A", 1, later(50, "B", 2), later(5, "B", 3, divisor=2), later(70, "nobody", 4))],
        states={"A": [1], "B": [3, 2]}, times=[0, 3.5, 51], time=71,
    ),
    "odd delays": case(
        [("A", 1, later(1, "B", 2, divisor=0), later(0, "B", 3, divisor=0), later(-5, "B", 4))],
        states={"A": [1], "B": [3, 4, 2]}, times=[0, 1, 2, 2**32],
    ),
    "a timer holds a place until it fires": case(
        [("A", 1, later(9, "B", 2, tell("B", 5)), tell("B", 3), later(1, "B", 4))],
        process("B", mailbox=1),
        states={"A": [1], "B": [2, 5]}, dead=["A"], failures=[(0, "A", FULL)], times=[0, 10, 11],
    ),
    "a timer for a later birth has no place": case(
        [("A", 1, later(0, "x", 2), later(5, "x", 3), bear("B", "x", 4))],
        process("B", mailbox=1), states={"A": [1], "x": [4, 3]},
    ),
    "a timer tests its message": case(
        [("A", 1, later(5, "Ear", 2))], dead=["A"], failures=[(0, "A", ACCEPTS)], time=1
    ),
    "bad and taken names": case(
        [("A", 1, bear("B", "", 2)), ("A", 3, bear("B", "a\0", 4)), ("A", 5, bear("B", "B", 6))],
        RESTARTED, states={}, decisions=[f"{time} Top restart A" for time in range(3)],
        failures=[(0, "A", "FLANG_BAD_NAME"), (1, "A", "FLANG_BAD_NAME"),
                  (2, "A", "FLANG_NAME_TAKEN")],
    ),
    "the dead keep their names": case(
        [("A", 1, bear("B", "x", 2, stop("normal"), tell("A", 3, bear("B", "x", 4))))],
        states={"A": [1, 3], "x": [2]}, dead=["A", "x"], failures=[(2, "A", "FLANG_NAME_TAKEN")],
    ),
    "an instance has the budget and strategy of its kind": case(
        [("B", 1, bear("A", "x", 2, SPIN), tell("x", 3))], process("A", budget=9), RESTARTED,
        states={"B": [1], "x": [3]}, decisions=["1 Top restart x"],
        failures=[(1, "x", "FLANG_BUDGET_EXHAUSTED")],
    ),
    "the depth limit": case(
        [("A", 1, tell("B", 2, step("Dive", depth=30)))], flags=["--max-depth", "20"],
        dead=["B"], failures=[(1, "B", "FLANG_RECURSION_LIMIT")],
    ),
    "the depth limit of a handler that is not total": case(
        [("A", 1, step("Dive", depth=30))], process("A", budget=9), supervision("Top", A="stop"),
        flags=["--max-depth", "20"],
        dead=["A"], failures=[(0, "A", "FLANG_BUDGET_EXHAUSTED")], decisions=["0 Top stop A"],
    ),
    "a restart keeps the mailbox and the timers": case(
        [("A", 1, later(9, "A", 2)), ("A", 3, stop("boom"), tell("A", 4)), ("A", 5)], RESTARTED,
        states={"A": [5, 2]}, failures=[(1, "A", STOPPED)], decisions=["1 Top restart A"],
    ),
    "a normal end is not supervised": case(
        [("A", 1, stop("normal")), ("A", 2)], RESTARTED, states={"A": [1]}, dead=["A"]
    ),
    "a threshold forgets a failure as old as its window": case(
        [("A", 1, CRASH), ("A", 2), ("A", 3, CRASH), ("A", 4, stop("boom")), ("A", 5)],
        supervision("Top", (1, 2, "stop"), A="restart"), states={"A": [4]}, dead=["A"],
        decisions=["0 Top restart A", "2 Top restart A", "3 Top stop A"],
        failures=[(0, "A", "FLANG_BUILTIN_ARGS"), (2, "A", "FLANG_BUILTIN_ARGS"),
                  (3, "A", STOPPED)],
    ),
    "children share one history, and the top may give up": case(
        [("A", 1, stop("one"), tell("B", 2, stop("two"), tell("A", 3)))],
        supervision("Top", (1, 100, "escalate"), A="restart", B="restart"),
        ending="escalated", states={"B": [2]}, dead=["A", "B", "Ear"], time=2,
        failures=[(0, "A", STOPPED), (1, "B", STOPPED)],
        decisions=["0 Top restart A", "1 Top escalate B"],
    ),
    "a subtree restarts in order, with those that had ended": case(
        [("C", 1, stop("normal"), bear("B", "y", 2, bear("A", "x", 3, stop("boom"))))],
        process("C"), supervision("Low", C="stop"), supervision("Top", Mid="restart"),
        supervision("Mid", Low="stop", B="stop", A="escalate"),
        states={}, failures=[(2, "x", STOPPED)],
        decisions=["2 Mid escalate x", *(f"2 Top restart {name}" for name in "BAyxC")],
    ),
    "an escalation passes two levels, and a subtree stops": case(
        [("B", 1, tell("A", 2, stop("boom")))], supervision("Low", A="escalate"),
        supervision("Mid", Low="escalate", B="restart"), supervision("Top", Mid="stop"),
        states={"A": [2], "B": [1]}, dead=["A", "B"], failures=[(1, "A", STOPPED)],
        decisions=["1 Low escalate A", "1 Mid escalate A", "1 Top stop B", "1 Top stop A"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_an_outcome_is_as_the_definition_says(flang, name):
    source, flags, wanted = CASES[name]
    for outcome in played(flang, source, *flags):
        assert {key: summary(outcome)[key] for key in wanted} == wanted


def test_an_order_finds_no_host(flang):
    (outcome,) = played(flang, program(run([("A", 1, step("Ask", whom="Ear"))])))
    assert outcome["log"][1]["message"]["fields"]["код"] == "FLANG_IO_NO_HOST"


@pytest.mark.slow
@pytest.mark.parametrize("count, ending", [(9999, "quiet"), (10000, "turn limit")])
def test_a_run_ends_after_ten_thousand_turns(flang, count, ending):
    source = (EXAMPLES / "counter.flang").read_text("utf-8").replace("it adds up", "R")
    repeat = f"(if sum is less than {count * 3 - 1} then [(variant «continue»)] else [])"
    source = source.replace(
        "with sum), «actions» equal to []", f"with sum), «actions» equal to {repeat}"
    )
    source = source.replace("amount equal to 2", "amount equal to 3", 1)
    (outcome,) = played(flang, source, "--seed", "1")
    assert (outcome["ending"], outcome["turns"], outcome["time"]) == (ending, 10000, 10000)


@pytest.mark.slow
def test_no_more_than_a_hundred_thousand_processes_exist(flang):
    source = (EXAMPLES / "couriers.flang").read_text("utf-8").replace("two parcels always fit", "R")
    source = source.replace("module «Couriers»", "module «Couriers»\n  uses «Lists»")
    names = "(map «Numbers from» of 1 and 99998 as each → to text each)"
    (outcome,) = played(flang, source.replace("batch.names", names), "--seed", "1")
    first = outcome["failures"][0]
    assert (len(outcome["states"]), first["code"]) == (100000, "FLANG_PROCESS_LIMIT")
    assert first["message"].startswith("cannot spawn «99998»")


VECTORS = {
    0: [1541420728, 454851044, 2900350524],
    1: [2693262067, 11749833, 2265367787],
    42: [2581720956, 1925393290, 3661312704],
}


def test_each_draw_chooses_among_the_ready_in_process_order(flang):
    assert {seed: list(islice(draws(seed), 3)) for seed in VECTORS} == VECTORS
    names = [f"P{number}" for number in range(37)]
    givens = [(name, 1) for name in reversed(names)]
    source = program(*map(process, names), run(givens, seeds="from 0 to 42"))
    for outcome in [*played(flang, source), *played(flang, source, "--seed", str(2**53 - 1))]:
        ready, generator = names.copy(), draws(outcome["seed"])
        order = [ready.pop(next(generator) * len(ready) >> 32) for _ in names]
        assert [turn["process"] for turn in outcome["log"]] == order


def test_the_bakery_on_seed_seven(flang):
    name = "a restart forgets the count but keeps the queue"
    words = ["run", str(EXAMPLES / "bakery.flang"), "--run", name, "--seed", "7", "--json"]
    outcome = run_both(flang, *words).json
    order = ["Left", "Left", "Shelf", "Right", "Shelf", "Left", "Shelf"]
    assert [turn["process"] for turn in outcome["log"]] == order
    assert outcome["states"]["Shelf"] == {"loaves": 2}


def test_a_looping_handler_is_cut_short_and_its_neighbour_goes_on(flang):
    words = ["--run", "a loop harms nobody else", "--seed", "3", "--max-steps", "0", "--json"]
    outcome = run_both(flang, "run", str(EXAMPLES / "budget.flang"), *words).json
    (failure,) = outcome["failures"]
    assert (failure["process"], failure["code"]) == ("Searcher", "FLANG_BUDGET_EXHAUSTED")
    assert "step limit (200)" in failure["message"]
    assert outcome["states"] == {"Searcher": {"value": 8}, "Adder": {"value": 108}}


def test_the_examples_pass_their_runs(flang):
    reply = run_native(flang, ["test", str(EXAMPLES), "--json"])
    assert (reply.status, reply.json["failed"]) == (0, 0)
    files = {each["file"] for each in reply.json["results"] if "run" in each}
    assert len(files) == len(list(EXAMPLES.iterdir()))


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(EXAMPLES.iterdir()), ids=lambda path: path.stem)
def test_both_schedulers_agree_on_a_thousand_seeds_of_an_example(flang, path):
    tested = run_reference(["test", str(path), "--json"])
    assert tested.status == 0
    for name in (each["run"] for each in tested.json["results"] if "run" in each):
        assert run_both(flang, "run", str(path), "--run", name, "--json").out.count("\n") == 1000


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_both_schedulers_agree_on_a_thousand_seeds_of_a_random_program(flang, seed):
    assert len(played(flang, random_processes(seed, 1000))) == 1000


@pytest.mark.slow
def test_both_schedulers_agree_on_many_random_programs_that_do_everything(flang):
    seen = set()
    for seed in range(100, 180):
        source = random_processes(seed, 5)
        assert run_both(flang, "run", "-", "--run", "R", stdin=source.encode()).status == 0
        for outcome in played(flang, source):
            seen |= {outcome["ending"], *summary(outcome)["results"]}
            seen |= {each["code"] for each in outcome["failures"]}
            seen |= {each["strategy"] for each in outcome["decisions"]}
    codes = ["BAD_NAME", "NAME_TAKEN", "BUDGET_EXHAUSTED", "BUILTIN_ARGS"]
    assert seen >= {FULL, ACCEPTS, STOPPED, *(f"FLANG_{code}" for code in codes)}
    assert seen >= {"quiet", "escalated", "restart", "stop", "escalate"}
    assert seen >= {"handled", "postponed", "continued", "stopped", "failed"}
