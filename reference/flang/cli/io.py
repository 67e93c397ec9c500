"""The command `io`: run a plan, with the permissions that the flags give (io)."""

import secrets

from flang.check.typed import Plan
from flang.cli.evaluating import call_limits, collect_cycles
from flang.cli.invocation import Invocation, flag_count, wants_json
from flang.cli.output import FINE, WRONG_PROGRAM, CommandError, failure, write_json
from flang.cli.sources import Checked, check_file
from flang.diagnostics import Diagnostic, Report
from flang.evaluate.host.draws import draws
from flang.evaluate.host.loop import Done, Exited, Run, Stopped, run_plan
from flang.evaluate.host.orders import Host
from flang.evaluate.host.permissions import plan_permissions
from flang.evaluate.machine import Machine
from flang.evaluate.values import EvaluationError, Value
from flang.evaluate.writing import plain_json
from flang.library.json import Json
from flang.messages import Message, say

NOT_CHECKED = 3
DEFAULT_SILENCE = 30_000


def choose_plan(invocation: Invocation, plans: list[Plan]) -> Plan:
    wanted = invocation.flags.get("--plan")
    fitting = [plan for plan in plans if wanted in (None, plan.name)]
    if len(fitting) == 1:
        return fitting[0]
    names = ", ".join(f"«{plan.name}»" for plan in plans)
    if not plans:
        raise EvaluationError(say("plan-none"))
    if wanted is None:
        raise EvaluationError(say("plan-not-chosen", names))
    raise EvaluationError(say("plan-unknown", wanted, names))


def plan_host(invocation: Invocation) -> Host:
    return Host(
        invocation.arguments,
        plan_permissions(invocation.flags, invocation.paths[0]),
        float(flag_count(invocation, "--timeout", DEFAULT_SILENCE)),
        draws(flag_count(invocation, "--seed", secrets.randbits(32))),
    )


def run_checked(invocation: Invocation, checked: Checked) -> int:
    log: list[Json] = []

    def record(order: Value, response: Value) -> None:
        if wants_json(invocation):
            log.append({"поручение": plain_json(order), "отклик": plain_json(response)})

    plan = choose_plan(invocation, checked.program.plans)
    machine, host = Machine(checked.program), plan_host(invocation)
    max_orders = flag_count(invocation, "--max-orders", 0)
    run = Run(machine, checked.catalogue, host, call_limits(invocation), max_orders, record)
    match run_plan(run, plan):
        case Exited(status):
            return status
        case Stopped(is_unchecked, code, message):
            report = Report([Diagnostic(code, message)])
            status = NOT_CHECKED if is_unchecked else WRONG_PROGRAM
            raise CommandError(checked.catalogue, report, status)
        case Done(value) if wants_json(invocation):
            reply = {"plan": plan.name, "result": plain_json(value), "orders": len(log), "log": log}
            write_json(invocation, reply, True)
    return FINE


def io_command(invocation: Invocation) -> int:
    try:
        checked = check_file(invocation, invocation.paths[0])
    except CommandError as error:
        if error.status == WRONG_PROGRAM:
            error.status = NOT_CHECKED
        raise
    collect_cycles()
    message: Message
    try:
        return run_checked(invocation, checked)
    except EvaluationError as error:
        message = error.message
    except RecursionError:
        message = say("host-stack")
    raise failure(checked.catalogue, message, NOT_CHECKED)
