"""Check a run: its seeds, and its values against the types of their processes (processes.md)."""

from collections import Counter

from flang.check.declarations import Declarations, Role
from flang.check.finish import check_unit
from flang.check.ranges import check_constant_ranges
from flang.check.rosters import (
    Enrolled,
    Roster,
    line_fault,
    line_faults,
    line_of_kind,
    line_strategy,
)
from flang.check.solver import Setting, fresh_solver
from flang.check.typed import (
    AnyOfClaim,
    Claim,
    EqualsClaim,
    Expectation,
    Expr,
    Given,
    Process,
    Run,
    StrategyClaim,
)
from flang.check.types import without_ranges
from flang.check.written import make_holder
from flang.library.numbers import number_text
from flang.limits import MAX_SEEDS
from flang.problem import Problem
from flang.syntax.tree import SystemLine


def check_run(
    declarations: Declarations,
    roster: Roster,
    processes: list[Process],
    owner: Enrolled,
    problems: list[Problem],
) -> Run:
    seeds, declaration = line_of_kind(owner, "seed"), owner.declaration
    first, last = int(seeds.numbers[0]), int(seeds.numbers[-1])
    run = Run(owner.module, declaration.span, declaration.name, first, last, [], [])
    problems += line_faults(owner, seeds) or seed_faults(owner, seeds)
    counts: Counter[str] = Counter()
    for line in declaration.lines:
        if line.kind == "seed":
            continue
        position = roster.positions.get(line.name)
        if position is None:
            problems.append(line_fault(owner, line, "unknown-process", line.name))
            continue
        process = processes[position]
        values = check_run_values(declarations, owner, line, process, problems)
        if line.kind == "given":
            if counts[line.name] == process.mailbox:
                bound = str(counts[line.name])
                problems.append(line_fault(owner, line, "run-overfills", line.name, bound))
            counts[line.name] += 1
            run.givens.append(Given(line.span, position, values[0]))
        else:
            problems += line_faults(owner, line)
            if line.verb == "strategy" and process.oversight is None:
                problems.append(line_fault(owner, line, "run-unsupervised", line.name))
            run.expectations.append(Expectation(line.span, position, line_claim(line, values)))
    return run


def seed_faults(owner: Enrolled, line: SystemLine) -> list[Problem]:
    first, last = line.numbers[0], line.numbers[-1]
    if last < first:
        return [line_fault(owner, line, "seeds-backwards", number_text(first), number_text(last))]
    if last - first >= MAX_SEEDS:
        return [line_fault(owner, line, "limit-seeds", str(MAX_SEEDS))]
    return []


def check_run_values(
    declarations: Declarations,
    owner: Enrolled,
    line: SystemLine,
    process: Process,
    problems: list[Problem],
) -> list[Expr]:
    name, values = owner.declaration.name, []
    setting = Setting(declarations, make_holder(owner.module, line.span, []), name, [], True)
    solver = fresh_solver([], problems)
    declared = process.message if line.kind == "given" else process.state
    role, wanted = Role(f"{line.kind}-misfit", name, line.name), without_ranges(declared)
    for written in line.values:
        values.append(check_unit(setting, solver, written, wanted, role))
        check_constant_ranges(setting, solver, values[-1], declared)
    return values


def line_claim(line: SystemLine, values: list[Expr]) -> Claim:
    if line.verb == "strategy":
        return StrategyClaim(line_strategy(line), line.numbers[0])
    return AnyOfClaim(values) if line.verb == "any" else EqualsClaim(values[0])
