"""What the commands that evaluate a program have in common."""

import gc

from flang.cli.invocation import Invocation, flag_count
from flang.evaluate.machine import Limits
from flang.limits import DEFAULT_MAX_DEPTH, DEFAULT_MAX_STEPS
from flang.syntax.unicode import normalise

ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def call_limits(invocation: Invocation) -> Limits:
    steps = flag_count(invocation, "--max-steps", DEFAULT_MAX_STEPS)
    return Limits(steps, flag_count(invocation, "--max-depth", DEFAULT_MAX_DEPTH))


def flag_name(invocation: Invocation, flag: str) -> str:
    """The name of a declaration, with or without its guillemets."""
    name = normalise(invocation.flags[flag])
    return name[1:-1] if name.startswith("«") and name.endswith("»") else name


def collect_cycles() -> None:
    """For a command that may run for long: a list's buffer can come to hold that list."""
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    gc.enable()
