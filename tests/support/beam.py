"""Execute runs on a real BEAM, and judge the outcomes by the set that the reference allows.

The method is "Checking a real BEAM" in docs/language/processes.md.
"""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from flang.check.stages import check_path
from flang.evaluate.entry import Entry
from flang.evaluate.writing import plain_json
from flang.root import data_root

from .command_line import run_with_hints
from .compiled import workspace
from .targets import tool_environment

SCRIPTS = data_root() / "tests/targets/otp"
SEEDS = 1000
TRIALS = 25
VM = ["--erl", "+fnu +S 2:2 +sbwt none +sbwtdcpu none +sbwtdio none"]


@dataclass(frozen=True)
class Key:
    """An outcome without its times. A state is JSON text, so equal values are equal here."""

    ending: str
    states: tuple
    living: frozenset
    failures: tuple


@dataclass(frozen=True)
class Run:
    """`givens` is Elixir source. A run `is_timed` if a timer or a threshold could sway it."""

    path: Path
    module: str
    name: str
    givens: str
    has_timers: bool
    is_timed: bool

    def __str__(self):
        return f"{self.path.stem}: {self.name}"


def read_outcomes(text):
    return [json.loads(line, parse_int=float) for line in text.splitlines()]


def key_of(outcome):
    states = [(name, json.dumps(v, sort_keys=True)) for name, v in outcome["states"].items()]
    failures = tuple((each["process"], each["code"]) for each in outcome["failures"])
    return Key(outcome["ending"], tuple(sorted(states)), frozenset(outcome["living"]), failures)


def turns_of(outcome):
    return tuple(turn["process"] for turn in outcome["log"])


def elixir_atom(name):
    return f"String.to_atom({elixir_term(name)})"


def elixir_term(value):
    """Plain JSON as the value that a host would write."""
    match value:
        case {"variant": name, "fields": fields}:
            return f"{{{elixir_atom(name)}, {elixir_term(fields)}}}"
        case dict():
            pairs = [f"{elixir_atom(key)} => {elixir_term(each)}" for key, each in value.items()]
            return f"%{{{', '.join(pairs)}}}"
        case list():
            return f"[{', '.join(map(elixir_term, value))}]"
        case None:
            return "nil"
        case _:
            return json.dumps(value, ensure_ascii=False).replace("#", "\\#")


def runs_of(path, module):
    program = check_path(str(path))
    machine, system = Entry(program, False).machine, program.system
    has_timers = any(name in path.read_text("utf-8") for name in ("«send after»", "«через»"))
    is_timed = has_timers or any(each.threshold for each in system.supervisions)

    def given_term(given):
        process = system.processes[given.process]
        message = plain_json(machine.constant(process.handler, given.message))
        return f"{{{elixir_term(process.name)}, {elixir_term(message)}}}"

    return [
        Run(path, module, run.name, ", ".join(map(given_term, run.givens)), has_timers, is_timed)
        for run in system.runs
    ]


@cache
def reference_outcomes(flang, run):
    reply = run_with_hints(flang, ["run", run.path, "--run", run.name, "--json"])
    outcomes = read_outcomes(reply.out)
    assert [each["seed"] for each in outcomes] == list(range(1, SEEDS + 1)), reply.err
    return outcomes


def run_tool(*words, cwd=None):
    done = subprocess.run(
        words, cwd=cwd, env=tool_environment("elixir") | {"HOME": workspace()},
        capture_output=True, encoding="utf-8", timeout=900,
    )  # fmt: skip
    assert (done.returncode, done.stderr) == (0, ""), done.stdout[-8000:] + done.stderr[-8000:]
    return done.stdout


def beam_outcomes(ebin, runs):
    """By run, the outcomes of its trials. One VM does them all."""
    rows = [
        f"{{{at}, {run.module}, [{run.givens}], {TRIALS}, {elixir_term(run.is_timed)}}}"
        for at, run in enumerate(runs)
    ]
    listing = Path(tempfile.mkdtemp(dir=workspace()), "runs.exs")
    listing.write_text(f"[{', '.join(rows)}]", "utf-8")
    found = read_outcomes(run_tool("elixir", *VM, "-pa", ebin, SCRIPTS / "runs.exs", listing))
    return {run: [each for each in found if each["id"] == at] for at, run in enumerate(runs)}


def strangers(outcomes, allowed):
    """The keys that no seed gives."""
    return set(map(key_of, outcomes)) - set(map(key_of, allowed))
