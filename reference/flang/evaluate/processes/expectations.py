"""Judge a run: play its seeds in order, until one of them breaks an expectation."""

from dataclasses import dataclass

from flang.check.typed import (
    AnyOfClaim,
    EqualsClaim,
    Expectation,
    Run,
    StrategyClaim,
    claimed_values,
)
from flang.evaluate.lists import list_of
from flang.evaluate.processes.scene import Scene, Stage, opening_messages
from flang.evaluate.processes.scheduler import play_seed
from flang.evaluate.values import Value, equal


@dataclass(slots=True)
class Unmet:
    """`key` names the message.

    For a listed state that never occurs, `seed` is the first, and `actual` lists those that do.
    """

    expectation: Expectation
    key: str
    seed: int
    wanted: Value
    actual: Value


@dataclass(slots=True)
class Watched:
    """What an expectation allows, and which of that no seed has given yet."""

    expectation: Expectation
    allowed: list[Value]
    unseen: list[Value]


def watch(stage: Stage, expectation: Expectation) -> Watched:
    machine, start = stage.entry.machine, stage.system.processes[expectation.process].start
    match expectation.claim:
        case StrategyClaim(count=count):
            allowed = [float(count)]
        case claim:
            allowed = [machine.constant(start, value) for value in claimed_values(claim)]
    return Watched(expectation, allowed, allowed)


def judge_run(stage: Stage, run: Run) -> Unmet | None:
    watched = [watch(stage, expectation) for expectation in run.expectations]
    opening = opening_messages(stage, run)
    for seed in range(run.first_seed, run.last_seed + 1):
        outcome = play_seed(stage, opening, seed)
        for each in watched:
            observed = observed_value(outcome, each.expectation)
            if not values_like(each.allowed, [observed], True):
                return broken_expectation(each, seed, observed)
            each.unseen = values_like(each.unseen, [observed], False)
    return missing_state(watched, run.first_seed)


def observed_value(outcome: Scene, expectation: Expectation) -> Value:
    actor, claim = outcome.actors[expectation.process], expectation.claim
    if not isinstance(claim, StrategyClaim):
        return actor.state
    decisions = [each for turn in outcome.log for each in turn.decisions if each.actor is actor]
    return float(sum(each.strategy is claim.strategy for each in decisions))


def values_like(values: list[Value], others: list[Value], is_among: bool) -> list[Value]:
    """The values that are among `others`, or else those that are not."""
    return [value for value in values if any(equal(value, each) for each in others) == is_among]


def broken_expectation(watched: Watched, seed: int, actual: Value) -> Unmet:
    match watched.expectation.claim:
        case EqualsClaim():
            key, wanted = "unmet-equals", watched.allowed[0]
        case AnyOfClaim():
            key, wanted = "unmet-any-of", list_of(watched.allowed)
        case StrategyClaim():
            key, wanted = "unmet-strategy", watched.allowed[0]
    return Unmet(watched.expectation, key, seed, wanted, actual)


def missing_state(watched: list[Watched], seed: int) -> Unmet | None:
    for each in watched:
        if each.unseen:
            actual = list_of(values_like(each.allowed, each.unseen, False))
            return Unmet(each.expectation, "unmet-never", seed, each.unseen[0], actual)
    return None
