"""Calling emitted C from a host program: hazards/caller.c, and the example in docs/c.md."""

import os
import re
import shlex
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from support.c_tools import run_cleanly, under_limit
from support.compiled import FLAVOURS, QUICK, Flavour, build_file, compiled_once, run_compiler
from support.hazard_programs import HAZARDS
from support.tools import report_missing

THREAD_SANITIZED = Flavour("thread-sanitized", ("gcc", "-O1", "-fsanitize=thread"))


@cache
def caller(flavour):
    directory = build_file(HAZARDS.with_name("rates.flang"), flavour).directory
    sources = [HAZARDS.with_name("caller.c"), directory / "rates.c"]
    objects = compiled_once("runtime", flavour)
    run_compiler(flavour, f"-I{directory}", *sources, *objects, "-lm", "-o", directory / "caller")
    return directory / "caller"


def passes(flavour, check, **variables):
    command = [*under_limit("-s 1024", caller(flavour)), check]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr.decode()) == (0, "")


@pytest.mark.parametrize("flavour", FLAVOURS, ids=str)
@pytest.mark.parametrize("check", ["values", "ownership", "refusals", "limits", "threads"])
def test_a_host_program(check, flavour):
    passes(flavour, check)


@pytest.mark.slow
def test_contexts_share_nothing_that_is_written():
    passes(THREAD_SANITIZED, "threads")


@pytest.mark.slow
def test_a_locale_with_a_decimal_comma(tmp_path):
    if not Path("/usr/share/i18n/locales/ru_RU").exists():
        report_missing("the sources of locales (Debian's package `locales`)")
    run_cleanly(["localedef", "-i", "ru_RU", "-f", "UTF-8", str(tmp_path / "comma")], tmp_path)
    passes(QUICK, "comma", LOCPATH=str(tmp_path), LC_ALL="comma")


@pytest.mark.slow
def test_the_commands_in_the_manual(tmp_path):
    page = (Path(__file__).parents[1] / "docs/c.md").read_text("utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    (tmp_path / "post.flang").write_text(dict(blocks)["flang"], "utf-8")
    (tmp_path / "main.c").write_text(dict(blocks)["c"], "utf-8")
    lines = [line for kind, text in blocks if kind == "console" for line in text.splitlines()]
    script = [
        f'flang() {{ {shlex.quote(sys.executable)} -m flang "$@"; }}',
        *(line.removeprefix("$ ") for line in lines if line.startswith("$ ")),
    ]
    printed = run_cleanly(["sh", "-ec", "\n".join(script)], tmp_path)
    assert printed.splitlines() == [line for line in lines if not line.startswith("$ ")]
