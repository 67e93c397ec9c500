"""The command `run --run`: show what a run does on one seed, or on each of its own."""

import shlex

from flang.cli.evaluating import call_limits, flag_name
from flang.cli.invocation import Invocation, flag_count, wants_json
from flang.cli.output import timed, write_json, write_output
from flang.cli.sources import Checked
from flang.evaluate.entry import Entry
from flang.evaluate.processes.outcomes import outcome_json, outcome_timeline
from flang.evaluate.processes.scene import Stage, opening_messages, set_stage
from flang.evaluate.processes.scheduler import play_seed
from flang.evaluate.values import EvaluationError
from flang.messages import say


def stage_of(invocation: Invocation, checked: Checked) -> Stage:
    entry = Entry(checked.program, checked.language == "ru")
    return set_stage(entry, checked.catalogue, call_limits(invocation))


def replay_run(invocation: Invocation, checked: Checked) -> None:
    name, system = flag_name(invocation, "--run"), checked.program.system
    run = next((each for each in system.runs if each.name == name), None)
    if run is None:
        names = ", ".join(f"«{each.name}»" for each in system.runs)
        raise EvaluationError(say("replay-unknown" if system.runs else "replay-none", name, names))
    stage = stage_of(invocation, checked)
    opening, last = opening_messages(stage, run), flag_count(invocation, "--seed", run.last_seed)
    with timed(invocation, "evaluate"):
        for seed in range(flag_count(invocation, "--seed", run.first_seed), last + 1):
            shown = checked.catalogue, system, name, seed, play_seed(stage, opening, seed)
            if wants_json(invocation):
                write_json(invocation, outcome_json(*shown), True)
            else:
                write_output(outcome_timeline(*shown) + ("" if seed == last else "\n"))


def replay_line(invocation: Invocation, path: str, name: str, seed: int) -> str:
    """The command that shows one seed again, with the flags that can change its outcome."""
    path = f"./{path}" if path.startswith("-") and path != "-" else path
    words = ["flang", "run", path, "--run", name, "--seed", str(seed)]
    for flag in "--library", "--max-steps", "--max-depth", "--lang":
        if flag in invocation.flags:
            words += [flag, invocation.flags[flag]]
    return shlex.join(words)
