"""The command `test`: check each file, run its examples and runs, and count them all together."""

from dataclasses import dataclass, field

from flang.check.disk import Disk
from flang.check.show import cut_short
from flang.check.typed import Run, StrategyClaim, System
from flang.cli.evaluating import call_limits
from flang.cli.invocation import Invocation, wants_json
from flang.cli.output import (
    FINE,
    WRONG_PROGRAM,
    CommandError,
    plain_catalogue,
    timed,
    write_errors,
    write_json,
    write_output,
)
from flang.cli.replay import replay_line, stage_of
from flang.cli.sources import Checked, CheckError, check_file, source_paths
from flang.diagnostics import Report, report_members, report_problems, report_text
from flang.evaluate.examples import Trial, try_examples
from flang.evaluate.machine import Machine
from flang.evaluate.processes.expectations import Unmet, judge_run
from flang.evaluate.processes.outcomes import strategy_phrase
from flang.evaluate.writing import display, plain_json
from flang.library.json import Json
from flang.messages import Catalogue, Message, message_code, render_message, say
from flang.problem import Problem


@dataclass(slots=True)
class Tally:
    """`refusals` gathers the diagnostics of the files that did not pass the static checks."""

    catalogue: Catalogue
    status: int = FINE
    passed: int = 0
    failed: int = 0
    results: list[Json] = field(default_factory=list)
    refusals: Report = field(default_factory=lambda: Report([]))


def trial_problem(catalogue: Catalogue, trial: Trial) -> Problem:
    parts = trial.function.name, trial.example.name, cut_short(display(trial.expected))
    if trial.failure is None:
        message = say("example-differs", *parts, cut_short(display(trial.actual)))
    else:
        code = message_code(catalogue, trial.failure)
        message = say("example-failed", *parts, code, trial.failure)
    return Problem(trial.function.module, trial.example.span, message)


def trial_members(catalogue: Catalogue, trial: Trial) -> dict[str, Json]:
    members: dict[str, Json] = {
        "function": trial.function.name,
        "example": trial.example.name,
        "passed": trial.has_passed(),
        "expected": plain_json(trial.expected),
    }
    if trial.failure is None:
        members["actual"] = plain_json(trial.actual)
    else:
        members["error"] = render_message(catalogue, trial.failure)
        members["code"] = message_code(catalogue, trial.failure)
    return members


def run_examples(
    invocation: Invocation, tally: Tally, checked: Checked, label: dict[str, Json]
) -> None:
    tally.catalogue = catalogue = checked.catalogue
    machine, wanted = Machine(checked.program), invocation.flags.get("--filter", "")
    for trial in try_examples(machine, call_limits(invocation), wanted):
        if wants_json(invocation):
            tally.results.append(trial_members(catalogue, trial) | label)
        if trial.has_passed():
            tally.passed += 1
            continue
        tally.failed += 1
        tally.status = max(tally.status, WRONG_PROGRAM)
        if not wants_json(invocation):
            report = report_problems(catalogue, checked.modules, [trial_problem(catalogue, trial)])
            write_errors(report_text(catalogue, report))


def unmet_problem(system: System, run: Run, unmet: Unmet) -> Problem:
    expectation = unmet.expectation
    parts: list[Message] = [run.name, system.processes[expectation.process].name]
    parts += [cut_short(display(value)) for value in (unmet.wanted, unmet.actual)]
    parts += [str(unmet.seed), str(run.last_seed)]
    if isinstance(expectation.claim, StrategyClaim):
        parts.append(strategy_phrase(expectation.claim.strategy))
    return Problem(run.module, expectation.span, say(unmet.key, *parts))


def try_runs(
    invocation: Invocation, tally: Tally, path: str, checked: Checked, label: dict[str, Json]
) -> None:
    catalogue, origins, system = checked.catalogue, checked.program.origins, checked.program.system
    wanted = invocation.flags.get("--filter", "")
    runs = [run for run in system.runs if wanted in run.name and not origins[run.module].is_library]
    if not runs:
        return
    stage = stage_of(invocation, checked)
    for run in runs:
        unmet = judge_run(stage, run)
        members: dict[str, Json] = {"run": run.name, "passed": unmet is None}
        if unmet is None:
            tally.passed += 1
        else:
            tally.failed += 1
            tally.status = max(tally.status, WRONG_PROGRAM)
            problem = unmet_problem(system, run, unmet)
            line = replay_line(invocation, path, run.name, unmet.seed)
            members |= {
                "process": system.processes[unmet.expectation.process].name,
                "seed": unmet.seed,
                "expected": plain_json(unmet.wanted),
                "actual": plain_json(unmet.actual),
                "error": render_message(catalogue, problem.message),
                "replay": line,
            }
            if not wants_json(invocation):
                report = report_problems(catalogue, checked.modules, [problem])
                write_errors(report_text(catalogue, report))
                write_errors(render_message(catalogue, say("replay-line", line)) + "\n")
        tally.results.append(members | label)


def count_refusal(invocation: Invocation, tally: Tally, error: CommandError) -> None:
    tally.catalogue, tally.status = error.catalogue, max(tally.status, error.status)
    tally.refusals.diagnostics += error.report.diagnostics
    tally.refusals.omitted += error.report.omitted
    if not wants_json(invocation):
        write_errors(report_text(error.catalogue, error.report))


def write_tally(invocation: Invocation, tally: Tally) -> None:
    total = tally.passed + tally.failed
    if wants_json(invocation):
        members: dict[str, Json] = {
            "valid": tally.status == FINE,
            "total": total,
            "passed": tally.passed,
            "failed": tally.failed,
            "results": tally.results,
        }
        if tally.refusals.diagnostics:
            members |= report_members(tally.refusals)
        write_json(invocation, members, tally.status == FINE)
    elif total or not tally.refusals.diagnostics:
        counts = say("example-counts", str(total), str(tally.passed), str(tally.failed))
        write_output(render_message(tally.catalogue, counts) + "\n")


def test_command(invocation: Invocation) -> int:
    disk, tally = Disk(), Tally(plain_catalogue(invocation))
    paths = source_paths(invocation, disk)
    for path in paths:
        try:
            checked = check_file(invocation, path, disk)
        except CommandError as error:
            if len(paths) == 1 and not isinstance(error, CheckError):
                raise
            count_refusal(invocation, tally, error)
            continue
        label: dict[str, Json] = {"file": path} if len(paths) > 1 else {}
        with timed(invocation, "evaluate"):
            run_examples(invocation, tally, checked, label)
            try_runs(invocation, tally, path, checked, label)
    write_tally(invocation, tally)
    return tally.status
