"""Show each step of the pipeline with its time, and run the programs that do its work."""

import shlex
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

TITLE_WIDTH = 44


class BootstrapError(Exception):
    """The pipeline cannot go on. The text says why, for the user."""


@contextmanager
def step(title: str) -> Iterator[None]:
    print(f"{title:<{TITLE_WIDTH}}", end="", flush=True)
    start = time.perf_counter()
    try:
        yield
    except BaseException:
        print("  failed", flush=True)
        raise
    print(f"{time.perf_counter() - start:6.1f} s", flush=True)


def run_program(
    words: Sequence[str | Path], directory: Path, environment: Mapping[str, str]
) -> None:
    """What the program writes is shown only if it fails."""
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


def describe_ending(status: int) -> str:
    if status < 0:
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"
    return f"ended with status {status}"
