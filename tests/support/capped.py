"""Run a command under caps on its CPU time and memory, and measure both.

A process counts the memory of the one that forked it as its own, so a bare interpreter that runs
this file stands in between.
"""

import os
import resource
import sys
import time

GIGABYTE = 2**30
# macOS counts resident memory in bytes, and Linux in KiB.
RESIDENT_UNIT = 1 if sys.platform == "darwin" else 1024


def apply_caps(seconds: int, gigabytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    if sys.platform != "darwin":  # It refuses to cap the address space.
        resource.setrlimit(resource.RLIMIT_AS, (gigabytes * GIGABYTE,) * 2)


def launch(seconds: int, gigabytes: int, output: str, command: list[str]) -> None:
    """Print the command's exit status, its CPU seconds, its peak of memory in bytes, and its
    seconds by the wall clock. With 0 seconds, nothing is capped."""
    if seconds:
        apply_caps(seconds, gigabytes)
    actions = [(os.POSIX_SPAWN_OPEN, 1, output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)]
    start = time.perf_counter()
    child = os.posix_spawnp(command[0], command, os.environ, file_actions=actions)
    _, status, usage = os.wait4(child, 0)
    waited, spent = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(os.waitstatus_to_exitcode(status), spent, usage.ru_maxrss * RESIDENT_UNIT, waited)


if __name__ == "__main__":
    launch(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3], sys.argv[4:])
