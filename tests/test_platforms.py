"""Programs that `flang build --cc-target` makes for Windows and for WebAssembly, when they run.

The plan is programs/orders.flang, which takes its orders from the command line.
"""

import json
import os
import pty
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest

from flang_bootstrap.c_compiler import ZIG_CC
from support.c_tools import WARNINGS, Failed, request, run_cleanly, tagged, wrong_answers
from support.compiled import ZIG_CACHE
from support.foreign import on_windows, under_node
from support.plans import MISSING, ORDERS, Host, failure

pytestmark = pytest.mark.slow

WINDOWS, WASI = "x86_64-windows-gnu", "wasm32-wasi"
NUMBERS = """module «Numbers»
function «Same»
  accepts value: number
  returns number
  value
function «Unfused»
  accepts a: number, b: number, c: number
  returns number
  a minus b times c
function «Depth»
  accepts n: number
  returns number
  if n equals 0 then 0 else 1 plus «Depth» of (n minus 1)
function «First»
  accepts words: list string
  returns string
  head words
"""
EDGES = [b"5.684341886080802e-14", b"5e-324", b"1e+21", b"1e+23", b"123456789012345680000"]
QUESTIONS = [
    *((request("Same", number), number) for number in EDGES),
    (request("Unfused", 0.03, 3, 0.01), 0),
    (request("First", ["я\r\n\x1a🌍"]), "я\r\n\x1a🌍"),
    (request("Depth", 1000), 1000),
]
# It shows its arguments as the C library splits them, and then copies its input, or sleeps.
CHILD = r"""
#include <fcntl.h>
#include <stdio.h>
#include <windows.h>
int wmain(int count, wchar_t **words) {
    char text[999];
    for (int i = 0; i < 3; i++) _setmode(i, _O_BINARY);
    for (int i = 1; i < count; i++) {
        WideCharToMultiByte(CP_UTF8, 0, words[i], -1, text, sizeof text, NULL, NULL);
        fprintf(stderr, "<%s>", text);
    }
    fflush(stderr);
    if (count == 2) Sleep(INFINITE);
    for (int byte; (byte = getchar()) != EOF;) putchar(byte);
    return 300;
}
"""


@pytest.fixture(scope="module")
def programs(flang, tmp_path_factory):
    """Their directory. The C must build with no warning there too."""
    directory = tmp_path_factory.mktemp("программы 1")
    (directory / "numbers.flang").write_text(NUMBERS)
    variables = {
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        # With -s, as in a release, Zig need not build a second C library for Windows.
        "CC": f"python-zig cc -s -std=c99 {WARNINGS}",
        "XDG_CACHE_HOME": directory,
        "ZIG_GLOBAL_CACHE_DIR": ZIG_CACHE,
        "ZIG_LOCAL_CACHE_DIR": directory / "zig",
    }
    for target in WINDOWS, WASI:
        for source in ORDERS, "numbers.flang":
            words = [flang, "build", source, "--cc-target", target]
            subprocess.run(words, cwd=directory, env=variables, check=True)
    (directory / "child.c").write_text(CHILD)
    words = [*ZIG_CC, "-target", WINDOWS, "-O2", "-s", "-municode", "child.c", "-o", "child.exe"]
    run_cleanly(words, directory)
    return directory


@pytest.fixture
def windows(wine, programs, tmp_path):
    return Host([*wine, programs / "orders.exe"], tmp_path)


@pytest.fixture
def wasi(programs, tmp_path):
    return Host(under_node(programs / "orders.wasm"), tmp_path)


@pytest.fixture(params=["windows", "wasi"])
def host(request):
    return request.getfixturevalue(request.param)


def test_the_driver_on_windows_has_a_large_stack_and_goes_on_after_a_failure(wine, programs):
    questions = [
        (request("Depth", 99_999), 99_999),
        (request("Depth", 200_000), Failed("FLANG_RECURSION_LIMIT")),
        (request("First", []), Failed("FLANG_BUILTIN_ARGS")),
        *QUESTIONS,
    ]
    assert wrong_answers([*wine, programs / "numbers.exe"], questions) == []


def test_in_webassembly_a_failure_is_answered_and_ends_the_instance(programs):
    command = under_node(programs / "numbers.wasm")
    assert wrong_answers(command, QUESTIONS) == []
    lines = "\n".join([request("Same", 1), request("First", []), request("Same", 2)])
    done = subprocess.run(command, input=lines, capture_output=True, text=True)
    first, second = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, first["value"], second["code"]) == (3, tagged(1), "FLANG_BUILTIN_ARGS")


def test_files_have_unicode_names_and_exact_bytes(host):
    content = "мир\r\n\n\x1a🌍"
    host.expect(
        ("Make directory|каталог 🌍/a/", "Created|каталог 🌍/a/"),
        ("Change directory|каталог 🌍", "Nothing yet"),
        ("Write file|файл|old", "Written|3"),
        (f"Write file|файл|{content}", "Written|8"),
        ("Copy file|файл|a/копия", "Created|a/копия"),
        ("Write octets|я|255", "Written|1"),
        ("Rename|a/копия|я", "Created|я"),
        ("Read file|я", f"Read|{content}"),
        ("File size|я", "Measured|14"),
        ("List directory|.", "Listed|a^файл^я"),
        ("Path kind|a", "Read|directory"),
        ("Remove file|a", "Removed"),
        ("Remove file|файл", "Removed"),
        ("Path kind|файл", "Read|none"),
    )
    found = {path.name: path.read_bytes() for path in host.directory.glob("*/*")}
    assert found == {"я": content.encode()}


def test_a_failed_order_is_answered_and_changes_nothing(host):
    (host.directory / "d/e").mkdir(parents=True)
    (host.directory / "f").write_text("kept")
    not_a_path = '"" is not a path: a path is not empty and holds no U+0000'
    host.expect(
        ("Read file|no", failure("READ", f'cannot read "no": {MISSING}')),
        ("Write file|no/x|", failure("WRITE", f'cannot write "no/x": {MISSING}')),
        ("Write file|d|", failure("WRITE", 'cannot write "d": it is a directory')),
        ("List directory|f", failure("LIST", 'cannot list the directory "f": not a directory')),
        ("Make directory|f", failure("WRITE", 'cannot make the directory "f": it already exists')),
        ("Remove file|d", failure("REMOVE", 'cannot remove "d": the directory is not empty')),
        ("Rename|f|", failure("PATH", not_a_path)),
        ("Read file|f", "Read|kept"),
        ("List directory|.", "Listed|d^f"),
    )


def test_streams_variables_and_clocks(host):
    orders = ["Read variable|NAME", "Read variable|NO", "Read line", "Read edited line|> |"]
    orders += ["Read input", "Stream kind|0", "Current time", "Make temporary directory|я"]
    options = {"variables": {"NAME": "я", "TMPDIR": "."}, "input": b"a\r\nb\n\x1ac"}
    if "wine" in str(host.command):
        # Wine keeps TMPDIR to itself, and gives Windows its own TEMP.
        options["variables"].pop("TMPDIR")
    *texts, now, made = host.responses(*orders, **options)
    assert texts[:2] == ["Variable|я", "No variable"]
    assert texts[2:] == ["Read|a\r\n", "Read|b\n", "Read|\x1ac", "Read|other"]
    assert abs(float(now.removeprefix("Timestamp|")) / 1000 - time.time()) < 600
    host.expect((f"Path kind|{made.removeprefix('Created|')}", "Read|directory"))


def test_a_failure_of_the_plan_ends_it(host):
    ended = host.run("No such order|x")
    assert (ended.returncode, ended.stdout) == (3, b"")
    assert ended.stderr.decode() == "FLANG_BUILTIN_ARGS: «head»: the list is empty\n"


def test_wasi_has_no_children(wasi):
    wasi.expect(("Run process|a|", failure("SPAWN", 'cannot run "a": this system cannot do that')))


def test_paths_on_windows(windows, programs):
    long = "/".join(["д" * 100] * 4)
    windows.expect(
        ("Make directory|a\\b", "Created|a\\b"),
        ("Full path|A\\b\\..", f"Read|{on_windows(windows.directory)}/a"),
        ("Full path|\\", "Read|Z:/"),
        ("Own path", f"Read|{on_windows(programs)}/orders.exe"),
        ("Path kind|NUL", "Read|other"),
        ("Read file|a", failure("READ", 'cannot read "a": it is a directory')),
        (f"Make directory|{long}", f"Created|{long}"),
        (f"Write file|{long}/f|x", "Written|1"),
        (f"List directory|{long}", "Listed|f"),
    )


def test_children_on_windows(windows, programs):
    words = ["я 🌍", "", 'a"b', "c\\", "d \\", '\\\\"', "%PATH% & *"]
    shown, large = "".join(f"<{word}>" for word in words), "я" * 10_000
    (windows.directory / "script.bat").write_text("echo run by a shell\r\n")
    (windows.directory / "here.exe").symlink_to(programs / "child.exe")
    windows.expect(
        (f"Run process|child|{'^'.join(words)}", f"Process exited|300||{shown}"),
        (f"Run process with input|./here||{large}\r\n", f"Process exited|300|{large}\r\n|"),
        ("Run process|here|", failure("SPAWN", f'cannot run "here": {MISSING}')),
        (
            "Run process|./script.bat|",
            failure("SPAWN", 'cannot run "./script.bat": it is not a program'),
        ),
        ("Limit silence|3000", "Nothing yet"),
        ("Run process with limit|child|sleeps|2000", "Process cut off|2000||<sleeps>"),
        variables={"WINEPATH": on_windows(programs)},
    )
    attached = windows.run("Run process attached|./here|", input=b"shared")
    assert attached.stdout == b"shared\x1eProcess exited|300||\x1e"


def test_a_line_is_typed_and_edited_on_a_windows_console(windows):
    keyboard, terminal = pty.openpty()
    orders = ["Write output|1»", "Read line", "Read edited line|2»|old", "Stream kind|1"]
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    command = ["timeout", "100", "setsid", "--ctty", "--wait", *windows.command, *orders]
    with subprocess.Popen(command, cwd=windows.directory, **streams) as child:
        os.close(terminal)
        shown = b""
        for awaited, keys in ("1»", "мир\r"), ("2»", "ac\x02я\r"), ("terminal", ""):
            while awaited.encode() not in shown:
                shown += os.read(keyboard, 4096)
            # Wine takes the terminal over only when the program begins to read.
            while child.poll() is None and keys and termios.tcgetattr(keyboard)[3] & termios.ICANON:
                time.sleep(0.01)
            os.write(keyboard, keys.encode())
    os.close(keyboard)
    assert "Read|мир" in shown.decode() and "Read|aяc" in shown.decode()
