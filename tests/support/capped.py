"""Run a command under caps on its CPU time and memory, and measure both.

A process counts the memory of the one that forked it as its own, so a bare interpreter that runs
this file stands in between.
"""

import os
import resource
import sys

GIGABYTE = 2**30
# macOS counts resident memory in bytes, and Linux in KiB.
RESIDENT_UNIT = 1 if sys.platform == "darwin" else 1024


def apply_caps(seconds: int, gigabytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    if sys.platform != "darwin":  # It refuses to cap the address space.
        resource.setrlimit(resource.RLIMIT_AS, (gigabytes * GIGABYTE,) * 2)


def launch(seconds: int, gigabytes: int, command: list[str]) -> None:
    """Print the command's exit status, its CPU seconds and its peak of memory in bytes."""
    child = os.fork()
    if child == 0:
        apply_caps(seconds, gigabytes)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.execv(command[0], command)
    _, status, usage = os.wait4(child, 0)
    spent = usage.ru_utime + usage.ru_stime
    print(os.waitstatus_to_exitcode(status), spent, usage.ru_maxrss * RESIDENT_UNIT)


if __name__ == "__main__":
    launch(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
