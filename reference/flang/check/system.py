"""Check the processes, supervisions and runs of a program together (processes.md)."""

from flang.check.declarations import Declarations
from flang.check.mentions import Spawning
from flang.check.processes import check_process
from flang.check.rosters import gather_roster
from flang.check.runs import check_run
from flang.check.supervisions import check_supervisions
from flang.check.typed import ACTION, Process, System, no_system
from flang.check.types import ERROR, without_ranges
from flang.messages import say
from flang.problem import Problem


def check_system(
    declarations: Declarations, spawnings: list[Spawning], problems: list[Problem]
) -> System:
    """It also gives `declarations` its addresses. With any fault, the system is empty."""
    modules, count = declarations.names.modules, len(problems)
    roster = gather_roster(modules, "process", problems)
    forest = check_supervisions(roster, gather_roster(modules, "supervision", problems), problems)
    processes, runs = [], []
    for owner in roster.members:
        oversight = forest.oversights.get(f"process {owner.declaration.name}")
        processes.append(check_process(declarations, owner, oversight, problems))
    for owner in gather_roster(modules, "run", problems).members:
        if processes:
            runs.append(check_run(declarations, roster, processes, owner, problems))
        else:
            message = say("run-without-process", say("in-run", owner.declaration.name))
            problems.append(Problem(owner.module, owner.declaration.span, message))
    if processes:
        problems += declared_actions(declarations)
    add_addresses(declarations, processes, spawnings)
    return System(processes, forest.supervisions, runs) if len(problems) == count else no_system()


def declared_actions(declarations: Declarations) -> list[Problem]:
    name = declarations.definitions[ACTION].name
    return [
        Problem(module, each.span, say("action-declared", name))
        for module, linked in enumerate(declarations.names.modules)
        for each in linked.syntax.types
        if each.name == name
    ]


def add_addresses(
    declarations: Declarations, processes: list[Process], spawnings: list[Spawning]
) -> None:
    """A name that is spawned with several message types takes any message, until it is sent."""
    kinds, instances = declarations.addresses.kinds, declarations.addresses.instances
    for process in processes:
        kinds[process.name] = without_ranges(process.message)
    for each in spawnings:
        accepted = kinds.get(each.kind, ERROR)
        instances[each.name] = accepted if instances.get(each.name, accepted) == accepted else ERROR
