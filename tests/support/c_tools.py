"""Build emitted C as its user would, with its Makefile, and put questions to its driver."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from flang_bootstrap.c_compiler import ZIG_CC
from support.command_line import run_reference
from support.compiled import TRAPS, ZIG_CACHE, workspace
from support.tools import require_tool

ZIG = shlex.join([*ZIG_CC, TRAPS])
WARNINGS = "-Wall -Wextra -Werror -pedantic"


@dataclass(frozen=True)
class Failed:
    code: str


def emit(source, directory, *flags):
    reply = run_reference(["emit", str(source), "--target", "c", "--out", str(directory), *flags])
    assert reply.status == 0, reply.err
    return Path(directory)


def attempt(words, directory):
    """Run a build tool, with none of the settings of the `make` that may be running the tests."""
    require_tool(words[0])
    kept = {name: os.environ[name] for name in ("PATH", "TMPDIR") if name in os.environ}
    caches = {"ZIG_GLOBAL_CACHE_DIR": ZIG_CACHE, "ZIG_LOCAL_CACHE_DIR": workspace()}
    return subprocess.run(
        words, cwd=directory, env=kept | caches, capture_output=True, errors="replace", timeout=600
    )


def run_cleanly(words, directory):
    done = attempt(words, directory)
    assert (done.returncode, done.stderr[:4000]) == (0, "")
    return done.stdout


def make(directory, compiler, flags, *more):
    require_tool(shlex.split(compiler)[0])
    run_cleanly(["make", "-j2", f"CC={compiler}", f"CFLAGS={WARNINGS} {flags}", *more], directory)
    return directory / "flang_cli"


def tagged(value):
    """A Python value as the driver prints it. A number is given by its text, in bytes."""
    match value:
        case None | bool() | dict():
            return value
        case bytes():
            return {"n": value.decode()}
        case int() | float():
            return {"n": repr(value)}
        case str():
            return {"s": value}
        case _:
            return {"l": [tagged(item) for item in value]}


def request(function, *arguments, **limits):
    return json.dumps({"fn": function, "args": [tagged(each) for each in arguments], **limits})


def replies(command, requests):
    given = "".join(line + "\n" for line in requests).encode()
    done = subprocess.run(command, input=given, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr.decode(errors="replace")[:4000]) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def wrong_answers(command, questions):
    """Each question is a request, and its value or `Failed`."""
    wrong = []
    answers = replies(command, [line for line, _ in questions])
    for (line, wanted), reply in zip(questions, answers, strict=True):
        found = reply["value"] if reply["ok"] else Failed(reply["code"])
        if found != (wanted if isinstance(wanted, Failed) else tagged(wanted)):
            wrong.append(f"{line[:200]} gave {str(reply)[:200]}, not {str(wanted)[:200]}")
    return wrong


def under_limit(limit, program):
    return ["sh", "-c", f'ulimit {limit} && exec "$0" "$@"', program]
