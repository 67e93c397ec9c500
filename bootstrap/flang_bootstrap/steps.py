"""Show each step of the pipeline with its time, and run the programs that do its work."""

import os
import shlex
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

TITLE_WIDTH = 44
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class BootstrapError(Exception):
    """The pipeline cannot go on. The text says why, for the user."""


@contextmanager
def step(title: str) -> Iterator[list[str]]:
    """The remarks that are added to the list are shown after the time."""
    print(f"{title:<{TITLE_WIDTH}}", end="", flush=True)
    start = time.perf_counter()
    remarks: list[str] = []
    try:
        yield remarks
    except BaseException:
        print("  failed", flush=True)
        raise
    print(f"{time.perf_counter() - start:6.1f} s", *remarks, sep="   ", flush=True)


def run_program(
    words: Sequence[str | Path], directory: Path, environment: Mapping[str, str]
) -> bytes:
    """Gives what the program wrote, which is shown only if it fails."""
    done = subprocess.run(
        words,
        cwd=directory,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode != 0:
        raise BootstrapError(
            f"this command {describe_ending(done.returncode)}, in {directory}:\n"
            f"  {shlex.join(map(str, words))}\n{done.stdout.decode(errors='replace')}".rstrip()
        )
    return done.stdout


def describe_ending(status: int) -> str:
    if status < 0:
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"
    return f"ended with status {status}"
