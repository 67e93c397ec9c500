"""The command line. Every call is made to both compilers, which must agree byte for byte."""

import os
import re
import resource
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from flang.cli.table import load_usages
from flang.root import version
from support.command_line import (
    module,
    run_both,
    run_native,
    run_reference,
    write_files,
)

GOOD = module("Good", functions=["One"]) + "function «Two»\n  returns number\n  2\n"
BAD = 'module «Bad»\nfunction «Wide»\n  returns list string\n\t["世界", «Absent»]\n'
EMIT = ("emit", "good.flang", "--target", "c")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files({"good.flang": GOOD, "bad.flang": BAD})


@pytest.fixture
def both(flang):
    return partial(run_both, flang)


@pytest.fixture(params=["flang0", "flang"])
def command(request, flang):
    """Each compiler as a process of its own."""
    return [sys.executable, "-m", "flang"] if request.param == "flang0" else [str(flang)]


def run(command, *words, **options):
    return subprocess.run(
        [*command, *words],
        stderr=subprocess.PIPE,
        text=True,
        timeout=60,
        check=False,
        **options,
    )


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize("words", [["--version"], ["-v"], ["version"], ["check", "--version"]])
def test_version(both, words):
    assert both(*words).out == f"flang {version()}\n"


@pytest.mark.parametrize("language", ["en", "ru"])
def test_help_covers_the_table(both, language):
    overview = both("--lang", language)
    assert both("help", "--lang", language) == both("-h", "--lang", language) == overview
    for usage in load_usages():
        is_common = usage.is_command or usage.scope == "*"
        command = usage.scope.split("|")[0]
        text = overview.out if is_common else both(command, "-h", "--lang", language).out
        assert usage.name in text
        assert (usage.russian if language == "ru" else usage.english) in text


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("chek good.flang", 'there is no command "chek"; the commands are check, emit'),
        ("help chek", 'there is no command "chek"'),
        ("check", "the command check needs a file"),
        ("check good.flang --jsn=1", 'there is no flag "--jsn"'),
        ("check good.flang --timings=1", "the flag --timings takes no value"),
        ("check good.flang --lang", "the flag --lang needs a value: --lang ru|en"),
        (
            "check good.flang --lang de",
            '--lang cannot be "de"; the choices are: ru, en',
        ),
        ("check good.flang --max-steps -1", "--max-steps takes a whole number"),
        (
            "check good.flang --max-depth=9007199254740992",
            "--max-depth takes a whole number",
        ),
        (
            "check good.flang --out d",
            "the flag --out belongs to the command emit, not to check",
        ),
        (
            "check good.flang --library absent",
            'cannot read "absent": no such file or directory',
        ),
        ("check absent.flang", 'cannot read "absent.flang": no such file or directory'),
        ("check absent.flang --lang ru", "нет такого файла или каталога"),
        ("check -- --json", 'cannot read "--json"'),
        ("check \udcff", "an argument is not UTF-8 text"),
        ("dump . --stage tree", 'cannot read ".": it is a directory'),
        ("dump good.flang bad.flang --stage tree", 'unexpected argument "bad.flang"'),
        ("emit good.flang", "the command emit needs --target c"),
        ("emit good.flang --target cobol", '--target cannot be "cobol"; the choices are: c'),
        ("emit good.flang --target c --out=", "the flag --out needs a value"),
    ],
)
def test_a_wrong_call(both, line, said):
    reply = both(*line.split())
    assert (reply.status, reply.out) == (2, "")
    assert reply.err.startswith("error[FLANG_CLI]: ")
    assert said in reply.err


def test_a_wrong_call_as_json(both):
    message = 'there is no flag "--no"; see flang --help'
    assert both("--no", "check", "--json").json == {
        "error": message,
        "diagnostics": [{"code": "FLANG_CLI", "message": message, "severity": "error"}],
    }


def test_a_verdict(both):
    assert both("check", "good.flang").out == "good.flang: verified (functions: 2, total: 1)\n"
    assert both("--json", "check", "good.flang").out == (
        '{"valid":true,"module":"Good","functions":[{"name":"One","total":true},'
        '{"name":"Two","total":false}],"types":[],"diagnostics":[]}\n'
    )
    assert both("check", "good.flang", "--pretty").out.startswith('{\n  "valid": true,\n')


def test_a_warning_is_counted_and_does_not_fail(both):
    reply = both("check", "-", stdin="theorem «T»\n".encode())
    assert reply.status == 0
    assert reply.err.startswith("<stdin>:1:1: warning[FLANG_NOT_CHECKED]: ")
    assert reply.out == "<stdin>: verified (functions: 0, total: 0, skipped: 1)\n"


def test_the_caret_is_placed_by_display_width(both):
    reply = both("check", "bad.flang")
    heading, *excerpt = reply.err.splitlines()
    assert heading.startswith("bad.flang:4:9: error[FLANG_UNKNOWN_NAME]: ")
    assert excerpt == ['    4 |   ["世界", «Absent»]', "      |            ^"]
    assert (reply.status, reply.out) == (
        1,
        "bad.flang: not verified (functions: 1, total: 0)\n",
    )


def test_a_long_line_is_cut_around_the_caret(both):
    text = f"/* {'a' * 200}\x1b */ # {'b' * 200}"
    assert both("check", "-", stdin=text.encode()).err.splitlines()[1:] == [
        f"    1 | …{'a' * 55}\ufffd */ # {'b' * 58}…",
        f"      | {' ' * 61}^",
    ]


def test_an_imported_file_is_named_from_the_working_directory(both):
    write_files({"src/a.flang": module("A", 'uses «Bad» from "../bad.flang"')})
    assert both("check", "src/a.flang").err.startswith("bad.flang:4:9: ")
    assert both("check", "src/a.flang", "--json").places[0][0] == "../bad.flang"


def test_errors_beyond_a_hundred_are_counted(both):
    write_files({"many.flang": "function «F»\n  returns list number\n  [\n" + "x\n" * 130 + "]\n"})
    reply = both("check", "many.flang", "--json")
    assert [line for _, line, _ in reply.places] == list(range(4, 104))
    assert reply.json["omitted"] == 30
    assert both("check", "many.flang").err.endswith("further errors not shown: 30\n")


def test_a_file_that_does_not_parse_still_sets_the_language(both):
    reply = both("check", "-", stdin="функция «Ф»\n  возвращает число\n  #".encode())
    assert reply.out == "<stdin>: не проверено\n"
    reply = both("check", "-", stdin="# A comment\nmodule «A»\n".encode())
    assert reply.out == "<stdin>: not verified\n"


def test_standard_input_imports_from_the_working_directory(both):
    reply = both("ast", "-", stdin=module("A", "uses «Good»").encode())
    assert [function["name"] for function in reply.json["functions"]] == ["One", "Two"]
    assert both("ast", "-", stdin=b"// a\n// \xff").places == [(None, 2, "FLANG_LEX")]


def test_every_file_is_checked_and_the_worst_status_wins(both):
    write_files({"sub/c.flang": "", ".hidden/d.flang": "#", "notes/e.txt": "#"})
    reply = both("check", ".")
    assert reply.status == 1
    assert re.findall(r"(?m)^\S+:", reply.out) == [
        "./bad.flang:",
        "./good.flang:",
        "./sub/c.flang:",
    ]
    reply = both("check", "absent.flang", "good.flang", "--json")
    assert reply.status == 2
    assert reply.out.endswith(',"file":"good.flang"}\n')
    assert 'there is no .flang or .fts file under "notes"' in both("check", "notes").err


@pytest.mark.parametrize("stage", ["tokens", "tree", "typed", "special", "lowered", "owned"])
def test_dump(both, stage):
    text = both("dump", "good.flang", "--stage", stage).out
    assert "Two" in text
    assert both("dump", "good.flang", "--stage", stage, "--json").json["text"] == text
    assert both("dump", "-", "--stage", stage, stdin=b"#").status == 1


def test_timings_name_each_stage(command):
    done = run(command, *EMIT, "--out", "out", "--timings", stdout=subprocess.PIPE)
    stages = re.findall(r"(?m)^(\w+) +\d+\.\d ms$", done.stderr)
    checks = ["syntax", "link", "types", "totality", "limits", "constants"]
    assert stages == [*checks, "special", "lowered", "owned", "print", "write"]


def test_emit_writes_what_it_prints_and_leaves_unchanged_files(both, flang):
    printed = {file["path"]: file["content"].encode() for file in both(*EMIT).json["files"]}
    for out, emit in ("a/b", run_reference), ("c/d/", partial(run_native, flang)):
        assert emit([*EMIT, "--out", out]).status == 0
        assert {path.name: path.read_bytes() for path in Path(out).iterdir()} == printed
        Path(out, "good.h").write_text("stale")
        for name in printed:
            os.utime(Path(out, name), (0, 0))
        assert emit([*EMIT, "--out", out]).out.endswith("changed: 1)\n")
        assert [name for name in printed if Path(out, name).stat().st_mtime] == ["good.h"]
    sizes = both(*EMIT, "--out", "a/b", "--json").json["files"]
    assert sizes == [{"path": name, "bytes": len(text)} for name, text in printed.items()]


@pytest.mark.parametrize(
    ("source", "out", "said"),
    [
        ("bad.flang", "new", "FLANG_UNKNOWN_NAME"),
        ("good.flang", "bad.flang/new", 'cannot write "bad.flang": not a directory'),
        ("good.flang", "old", 'cannot write "old/Makefile": it is a directory'),
        ("good.flang", "new/" + "n" * 300, "the name is too long"),
    ],
)
def test_a_failed_emit_writes_nothing(both, source, out, said):
    os.makedirs("old/Makefile")
    before = snapshot()
    assert said in both("emit", source, "--target=c", "--out", out).err
    assert snapshot() == before


def test_an_emit_that_fails_midway_takes_back_its_drafts(command):
    def allow_small_files_only():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    before = snapshot()
    done = run(command, *EMIT, "--out", "a/b", preexec_fn=allow_small_files_only)
    assert done.returncode == 2
    assert 'cannot write "a/b/' in done.stderr
    assert snapshot() == before


def test_a_closed_pipe_ends_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(command, "ast", "good.flang", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
def test_a_full_disk_is_an_error(command):
    with open("/dev/full", "w") as full:
        done = run(command, "check", "good.flang", "good.flang", stdout=full)
    assert (done.returncode, done.stderr) == (
        2,
        "error[FLANG_CLI]: cannot write to standard output: no space left on the device\n",
    )


def test_an_interrupt_ends_quietly(command):
    with subprocess.Popen(
        [*command, "check", "good.flang", "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.wait(timeout=60) == -signal.SIGINT
        assert child.stderr.read() == b""
