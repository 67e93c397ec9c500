"""`flang build` and `--native`, with a C compiler that notes its calls."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from flang.root import data_root
from support.command_line import run_reference
from support.compiled import QUICK, ZIG_CACHE

PRIMES = data_root() / "examples/primes.flang"
WORDS = data_root() / "examples/word_count.flang"
COMPILER = f"""#!/bin/sh
# Zig asks the `cc` on PATH where libc is. Only a call that writes a file counts.
case " $* " in *" -o "*) echo "$@" >> "$CALLS";; esac
for word; do case $word in *.c) sed "$EDIT" "$word" > "$word~"; mv "$word~" "$word";; esac; done
exec "{QUICK.command[0]}" cc "$@" {" ".join(QUICK.command[2:])}
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("дом 1")
    (home / "cc").write_text(COMPILER)
    (home / "cc").chmod(0o755)
    return home


@pytest.fixture
def run(flang, home, tmp_path):
    """Run the compiler in `tmp_path`, and see that it leaves no temporary file."""
    (tmp_path / "tmp").mkdir()
    usual = {
        "PATH": f"{home}:{os.environ['PATH']}",
        "HOME": str(home),
        "TMPDIR": str(tmp_path / "tmp"),
        "CALLS": str(tmp_path / "calls"),
        "ZIG_GLOBAL_CACHE_DIR": ZIG_CACHE,
        "ZIG_LOCAL_CACHE_DIR": ZIG_CACHE,
    }

    def call(*words, **variables):
        (tmp_path / "calls").write_text("")
        options = {"cwd": tmp_path, "env": usual | variables, "capture_output": True, "text": True}
        ended = subprocess.run([flang, *words], check=False, timeout=200, **options)
        assert list((tmp_path / "tmp").iterdir()) == []
        return ended

    return call


def calls(tmp_path):
    return len((tmp_path / "calls").read_text().splitlines())


def test_a_plan_becomes_a_program_and_is_built_once(run, tmp_path):
    assert run("build", WORDS).stdout == "word_count: built\n"
    assert run("build", WORDS, "-o", "again").returncode == 0
    assert calls(tmp_path) == 0
    for name in "word_count", "again":
        counts = subprocess.check_output([tmp_path / name], input=b"a b a")
        assert counts.split()[:2] == [b"2", b"a"]


def test_without_a_plan_it_is_the_driver_and_an_edit_compiles_one_file(run, tmp_path):
    for number in 1, 2:
        (tmp_path / "f.flang").write_text(f"module «F»\nfunction «F» returns number\n  {number}\n")
        assert run("build", "f.flang").returncode == 0
        reply = subprocess.check_output([tmp_path / "f"], input=b'{"fn":"F"}')
        assert json.loads(reply) == {"ok": True, "value": {"n": str(number)}}
    assert calls(tmp_path) == 2


@pytest.mark.parametrize("arguments", ['{"limit":12}', '{"limit":-1}'])
def test_a_native_run_prints_what_the_evaluator_does(run, arguments):
    words = "run", PRIMES, "--function", "Primes", "--args", arguments
    native, evaluated = run(*words, "--native"), run(*words)
    assert (native.returncode, native.stdout) == (evaluated.returncode, evaluated.stdout)
    assert native.stderr == evaluated.stderr


def test_a_native_test_shows_both_answers_when_they_differ(run, tmp_path):
    assert run("test", PRIMES, "--native").returncode == 0
    text = "function «F» returns number\n  example «e»\n    expected 7654\n  7654\n"
    (tmp_path / "f.flang").write_text(text)
    ended = run("test", "f.flang", "--native", EDIT="s/7654/4567/")
    assert ended.returncode == 3
    assert "the evaluator gives 7654, but the compiled code gives 4567" in ended.stderr


def test_a_cache_that_cannot_be_written_is_done_without(run, tmp_path):
    (tmp_path / "file").write_text("")
    assert run("build", PRIMES, XDG_CACHE_HOME=str(tmp_path / "file")).returncode == 0
    assert (tmp_path / "primes").exists()


@pytest.mark.parametrize(
    ("words", "variables", "message"),
    [
        ([], {"CC": "false"}, 'the C compiler "false" ended with 1'),
        ([], {"CC": "./absent"}, 'cannot run the C compiler "./absent": no such file'),
        ([], {"PATH": "/nowhere"}, "there is no C compiler"),
        (["--cc-target", "aarch64-linux"], {"PATH": "/nowhere"}, "--cc-target needs zig"),
        (["-o", "absent/primes"], {}, 'cannot write "absent/primes": no such file'),
        (["-o", "primes.flang"], {}, "would take the place of a source"),
    ],
)
def test_a_build_that_cannot_be_done_is_a_wrong_call(run, tmp_path, words, variables, message):
    ended = run("build", PRIMES, *words, **variables)
    assert (ended.returncode, message in ended.stderr) == (2, True), ended.stderr
    assert sorted(os.listdir(tmp_path)) == ["calls", "tmp"]


@pytest.mark.slow
def test_a_static_program_for_another_processor(run, tmp_path):
    path = f"{Path(sys.executable).parent}:/usr/bin:/bin"
    ended = run("build", WORDS, "--static", "--cc-target", "aarch64-linux-musl", PATH=path)
    assert ended.returncode == 0, ended.stderr
    program = (tmp_path / "word_count").read_bytes()
    assert (program[:4], program[18], b"ld-musl" in program) == (b"\x7fELF", 183, False)


@pytest.mark.parametrize("words", [["build", PRIMES], ["repl"], ["test", PRIMES, "--native"]])
def test_the_reference_says_that_these_are_not_its_own(words):
    reply = run_reference([str(word) for word in words])
    assert (reply.status, "belongs to the native compiler only" in reply.err) == (2, True)
