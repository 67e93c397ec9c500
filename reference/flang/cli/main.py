"""The command `flang0`: read the command line, run one command, and report how it ended.

The command NAME is the function `NAME_command` of `cli/NAME`, imported only when asked for.
"""

import gc
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

from flang.cli.invocation import Invocation, parse_invocation
from flang.cli.output import (
    WRONG_PROGRAM,
    CommandError,
    OutputError,
    failure,
    plain_catalogue,
    write_failure,
    wrong_call,
)
from flang.cli.table import load_usages
from flang.messages import say
from flang.stack import on_large_stack


def dispatch(invocation: Invocation) -> int:
    if invocation.mistakes:
        raise wrong_call(invocation, invocation.mistakes[0])
    name = invocation.command
    native = [usage.name for usage in load_usages() if usage.scope == "flang"] + ["--native"]
    for word in [name, *invocation.flags]:
        if word in native:
            raise wrong_call(invocation, say("cli-native-only", word))
    module = import_module(f"flang.cli.{'help' if name == 'version' else name}")
    try:
        status: int = getattr(module, f"{name}_command")(invocation)
    except OutputError as error:
        raise wrong_call(invocation, error.message) from error
    except (MemoryError, RecursionError):
        pass  # Leaving the handler frees what the command held.
    else:
        return status
    raise failure(plain_catalogue(invocation), say("out-of-memory"), WRONG_PROGRAM)


def read_invocation(words: list[str]) -> Invocation:
    try:
        return parse_invocation(load_usages(), [os.fsencode(word).decode() for word in words])
    except UnicodeDecodeError:
        return Invocation(mistakes=[say("cli-not-text")])


def run_command_line(words: list[str]) -> int:
    """Carry out one command line, and give its exit status."""
    invocation = read_invocation(words)
    try:
        return on_large_stack(lambda: dispatch(invocation))
    except CommandError as error:
        write_failure(invocation, error)
        return error.status


def main() -> NoReturn:
    # Trees have no cycles, and scanning them again and again would double the time of a check.
    gc.disable()
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        status = run_command_line(sys.argv[1:])
    except BrokenPipeError:
        # Until now the signal was ignored, as a plan's child may close its input early.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)
        status = 128 + signal.SIGPIPE
    os._exit(status)  # Nothing is buffered, and freeing the trees would only take time.
