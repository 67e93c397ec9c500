"""Plans: the same orders for `io` in both compilers and for the host in C, and the permissions.

The plan is programs/orders.flang, which takes its orders from the command line.
"""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import pytest

from flang.evaluate.host.draws import draws
from support.compiled import FLAVOURS, build_file
from support.plans import MISSING, ORDERS, Host, failure

EVALUATORS = ["flang0", "flang"]
HOSTS = [*EVALUATORS, *FLAVOURS]


def io_command(request, program, *flags):
    is_native = request.param == "flang"
    compiler = [request.getfixturevalue("flang")] if is_native else [sys.executable, "-m", "flang"]
    return [*compiler, "io", program, *flags, "--"]


@pytest.fixture(params=HOSTS, ids=str)
def host(request, tmp_path):
    if request.param in EVALUATORS:
        return Host(io_command(request, ORDERS, "--allow-all"), tmp_path)
    return Host([build_file(ORDERS, request.param).plan], tmp_path)


@pytest.fixture(params=EVALUATORS)
def guarded(request, tmp_path):
    """`io` with given flags. Its file is in home/, and it starts in start/, not away/."""
    for name in "home", "start", "away":
        (tmp_path / name).mkdir()
    (tmp_path / "away/kept").write_text("kept")
    program = shutil.copy(ORDERS, tmp_path / "home")
    return lambda *flags: Host(io_command(request, program, *flags), tmp_path / "start")


def shell(script, order="Run process", more=""):
    return f"{order}|sh|-c^{script}{more}"


def test_text_and_octets(host):
    bad_octet = 'cannot write "o": item 2 is {}, and an octet is a whole number from 0 to 255'
    host.expect(
        ("Write file|файл 1|мир 🌍<0>\r\n", "Written|8"),
        ("Read file|файл 1", "Read|мир 🌍\0\r\n"),
        ("Write octets|o|97^209^143^255^-0", "Written|5"),
        *[
            (f"Write octets|o|1^{item}", failure("WRITE", bad_octet.format(item)))
            for item in ["256", "-1", "0.5", "NaN"]
        ],
        ("Read octets|o", "Octets|97^209^143^255^0"),
        ("Read file|o", failure("NOT_TEXT", '"o" is not UTF-8 text at byte 4')),
        ("Write file|o|", "Written|0"),
        ("Read octets|o", "Octets|"),
        ("Write file|/dev/null|lost", "Written|4"),
        ("List directory|.", "Listed|o^файл 1"),
    )


def test_failures_name_the_path_and_the_cause(host):
    (host.directory / "d/e").mkdir(parents=True)
    (host.directory / "f").touch()
    (host.directory / "loop").symlink_to("loop")
    not_a_path = "{} is not a path: a path is not empty and holds no U+0000"
    host.expect(
        ("Read file|no", failure("READ", f'cannot read "no": {MISSING}')),
        ("Read file|d", failure("READ", 'cannot read "d": it is a directory')),
        ("Read file|loop", failure("READ", 'cannot read "loop": too many symbolic links')),
        ("Read octets|f/x", failure("READ", 'cannot read "f/x": not a directory')),
        ("Full path|no", failure("READ", f'cannot read "no": {MISSING}')),
        ("Write file|no/x|", failure("WRITE", f'cannot write "no/x": {MISSING}')),
        ("Write file|d|", failure("WRITE", 'cannot write "d": it is a directory')),
        (
            "Write file|/dev/full|x",
            failure("WRITE", 'cannot write "/dev/full": no space left on the device'),
        ),
        ("List directory|f", failure("LIST", 'cannot list the directory "f": not a directory')),
        ("Make directory|f", failure("WRITE", 'cannot make the directory "f": it already exists')),
        (
            "Make directory|f/x",
            failure("WRITE", 'cannot make the directory "f/x": not a directory'),
        ),
        ("Change directory|no", failure("PATH", f'cannot change to the directory "no": {MISSING}')),
        ("Rename|no|x", failure("WRITE", f'cannot rename "no" to "x": {MISSING}')),
        ("Copy file|no|x", failure("WRITE", f'cannot copy "no" to "x": {MISSING}')),
        ("Copy file|d|x", failure("WRITE", 'cannot copy "d" to "x": it is a directory')),
        ("Copy file|f|d", failure("WRITE", 'cannot copy "f" to "d": it is a directory')),
        ("Remove file|d", failure("REMOVE", 'cannot remove "d": the directory is not empty')),
        ("Remove file|no", failure("REMOVE", f'cannot remove "no": {MISSING}')),
        ("Path kind|", failure("PATH", not_a_path.format('""'))),
        ("Rename|f|a<0>", failure("PATH", not_a_path.format(r'"a\u0000"'))),
        ("List directory|.", "Listed|d^f^loop"),
    )


def test_directories_and_links(host):
    (host.directory / "link").symlink_to("a/b")
    (host.directory / "broken").symlink_to("nowhere")
    os.close(os.open(os.fsencode(host.directory) + b"/\xff", os.O_CREAT))
    host.expect(
        ("Make directory|a/b/", "Created|a/b/"),
        ("Make directory|link", "Created|link"),
        ("Path kind|link", "Read|directory"),
        ("Path kind|broken", "Read|none"),
        ("Path kind|/dev/null", "Read|other"),
        ("List directory|.", "Listed|a^broken^link"),
        ("Change directory|link", "Nothing yet"),
        ("Full path|.", f"Read|{host.directory.resolve()}/a/b"),
        *[(f"Write file|{name}|{name}", "Written|1") for name in "🌍\uffeeяaZ"],
        ("Path kind|a", "Read|file"),
        ("File size|я", "Measured|2"),
        ("File size|none", failure("READ", 'cannot read "none": no such file or directory')),
        ("List directory|.", "Listed|Z^a^я^\uffee^🌍"),
        ("Rename|я|a", "Created|a"),
        (shell("cat a"), "Process exited|0|я|"),
        ("Change directory|../..", "Nothing yet"),
        ("Remove file|link", "Removed"),
        ("Make directory|empty", "Created|empty"),
        ("Remove file|empty", "Removed"),
        ("List directory|.", "Listed|a^broken"),
        ("List directory|a", "Listed|b"),
    )


def test_writing_replaces_a_file_in_one_step_and_keeps_its_mode(host):
    script, link = host.directory / "script", host.directory / "link"
    script.write_text("old")
    script.chmod(0o751)
    link.symlink_to("script")
    with script.open() as opened_before:
        host.expect(("Write file|link|new", "Written|3"), ("Copy file|link|copy", "Created|copy"))
        assert opened_before.read() == "old"
    assert link.is_symlink()
    for path in script, host.directory / "copy":
        assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o751)


def test_temporary_directories(host):
    orders = ["Make temporary directory|я-"] * 2 + ["Make temporary directory|a/b"]
    *made, refused = host.responses(*orders, variables={"TMPDIR": str(host.directory)})
    paths = {Path(response.removeprefix("Created|")) for response in made}
    assert paths == set(host.directory.iterdir())
    assert [(p.name[:-6], p.stat().st_mode & 0o777) for p in paths] == [("я-", 0o700)] * 2
    assert refused.startswith(failure("TEMPDIR", 'the prefix "a/b"'))
    missing = failure("TEMPDIR", f'cannot make a temporary directory in "no": {MISSING}')
    host.expect(("Make temporary directory|", missing), variables={"TMPDIR": "no"})


def test_variables_and_input(host):
    bad_name = '"a=b" is not the name of a variable: a name is not empty and holds no "=" or U+0000'
    host.expect(
        ("Read variable|ИМЯ", "Variable|я"),
        ("Read variable|EMPTY", "Variable|"),
        ("Read variable|NOT SET", "No variable"),
        (
            "Read variable|BAD",
            failure("NOT_TEXT", 'the variable "BAD" is not UTF-8 text at byte 2'),
        ),
        ("Read variable|a=b", failure("ENV", bad_name)),
        ("Read line", "Read|one\r\n"),
        ("Read line", failure("NOT_TEXT", "standard input is not UTF-8 text at byte 1")),
        ("Read edited line|> |", "Read|two\n"),
        ("Read line with limit|0", "Read|t"),
        ("Read line with limit|1.5", "Read|hr"),
        ("Read line with limit|2", "Read|e🌍"),
        ("Read line with limit|9", "Read|e\n"),
        ("Read input", "Read|four\nfive"),
        ("Read line", "Read|"),
        ("Stream kind|0", "Read|other"),
        ("Stream kind|3", failure("READ", "there is no stream 3; the streams are 0, 1 and 2")),
        variables={"ИМЯ": "я", "EMPTY": "", "BAD": "a\udcff", "LC_ALL": "C"},
        input=b"one\r\n\xff\ntwo\nthre\xf0\x9f\x8c\x8de\nfour\nfive",
    )


def test_output_comes_in_order_with_that_of_an_attached_child(host):
    child = shell("printf b; printf e >&2; exit 4", "Run process attached")
    ended = host.run("Write output|я", child, "Write errors|🌍", "Write output|c")
    log = "\x1eWritten|1\x1eProcess exited|4||\x1eWritten|1\x1eWritten|1\x1e"
    assert (ended.stdout.decode(), ended.stderr.decode()) == ("яbc" + log, "e🌍")


def test_a_closed_pipe_is_quiet_and_a_full_disk_is_a_failure(host):
    reading, writing = os.pipe()
    os.close(reading)
    ended = host.run("Write output|lost", stdout=writing)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (-signal.SIGPIPE, b"")
    with open("/dev/full", "wb") as full:
        log = host.run("Write errors|lost", stderr=full).stdout.decode()
    assert failure("WRITE", "cannot write standard error: no space left on the device") in log


def test_children(host):
    (host.directory / "text").write_text("echo run by a shell\n")
    (host.directory / "text").chmod(0o755)
    large = "я" * 50_000
    host.expect(
        ("Run process|printf|%s,^$HOME *^", "Process exited|0|$HOME *,,|"),
        (shell("echo $NAME; echo no >&2; cat; exit 3"), "Process exited|3|я\n|no\n"),
        (shell("printf a; kill -TERM $$"), "Process killed|SIGTERM|a|"),
        (shell("kill -PIPE $$"), "Process killed|SIGPIPE||"),
        (f"Run process with input|cat||{large}", f"Process exited|0|{large}|"),
        (f"Run process with input|true||{large}", "Process exited|0||"),
        (
            r"Run process|printf|a\377",
            failure("NOT_TEXT", 'the output of "printf" is not UTF-8 text at byte 2'),
        ),
        (
            "Run process|no-such-program|",
            failure("SPAWN", f'cannot run "no-such-program": {MISSING}'),
        ),
        ("Run process|./text|", failure("SPAWN", 'cannot run "./text": it is not a program')),
        ("Run process|true|a^<0>", failure("SPAWN", 'cannot run "true": argument 2 holds U+0000')),
        variables={"NAME": "я"},
        input=b"not for the child",
    )


def test_slow_children_are_killed(host):
    silent = failure("TIMEOUT", '"sleep" was silent for more than 50 ms, and was killed')
    limited = "Run process with limit"
    host.expect(
        (shell(r"printf 'a\321'; exec sleep 100", limited, "|400"), "Process cut off|400|a|"),
        (shell("exec sleep 100 >&- 2>&-", limited, "|50"), "Process cut off|50||"),
        (f"{limited}|sleep|100|NaN", "Process cut off|NaN||"),
        (f"{limited}|true||1e300", "Process exited|0||"),
        ("Limit silence|50", "Nothing yet"),
        ("Run process|sleep|100", silent),
        ("Limit silence|0", "Nothing yet"),
        ("Run process|sleep|0.1", "Process exited|0||"),
    )


def test_clocks_draws_and_own_path(host):
    before = time.time()
    orders = [
        "Own path",
        "Current time",
        "Monotonic time",
        "Monotonic time",
        *["Random number"] * 9,
    ]
    own, *numbers = (response.split("|")[1] for response in host.responses(*orders))
    now, earlier, later, *drawn = map(float, numbers)
    assert Path(own).is_absolute() and Path(own).is_file()
    assert now.is_integer() and before - 1 <= now / 1000 <= time.time() + 1
    assert earlier <= later
    assert len(set(drawn)) > 1 and all(0 <= number < 1 for number in drawn)


@pytest.mark.parametrize(
    ("order", "status", "code"),
    [
        ("Exit|7", 7, None),
        ("Fail|MINE|why", 1, "MINE"),
        ("Fail||why", 1, "FLANG_IO_FAILED"),
        ("Unchecked||why", 3, "FLANG_IO_NOT_CHECKED"),
        ("No such order|x", 3, "FLANG_BUILTIN_ARGS"),
    ],
)
def test_endings(host, order, status, code):
    ended = host.run("Exit|256", "Exit|0.5", order)
    message = "why" if order.endswith("why") else "«head»: the list is empty"
    heading = f"error[{code}]" if "io" in host.command else code
    assert (ended.returncode, ended.stdout) == (status, b"")
    assert ended.stderr.decode() == (f"{heading}: {message}\n" if code else "")


@pytest.mark.parametrize(
    ("keys", "response"),
    [
        ("ac\x1b[Dя\x05x\x7f\r", "Read|aяc\n"),
        ("\x1b[A\x1b[A\x01!\r", "Read|!old\n"),
        ("\x04", "Read|"),
        ("a\x03", failure("INTERRUPTED", "the input was interrupted")),
    ],
)
def test_a_line_is_edited_on_a_terminal(host, keys, response):
    keyboard, terminal = pty.openpty()
    command = [*host.command, "Stream kind|1", "Read edited line|» |old^new"]
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as child:
        os.close(terminal)
        shown = b""
        while "» ".encode() not in shown:
            shown += os.read(keyboard, 4096)
        os.write(keyboard, keys.encode())
        while shown.count(b"\x1e") < 3:
            shown += os.read(keyboard, 4096)
    os.close(keyboard)
    assert child.returncode == 0
    assert shown.decode().replace("\r\n", "\n").split("\x1e")[1:3] == ["Read|terminal", response]


def test_by_default_a_plan_changes_only_its_own_places(guarded, tmp_path):
    (tmp_path / "start/out").symlink_to("../away")
    (tmp_path / "start/kept").symlink_to("../away/kept")
    (tmp_path / "away/back").symlink_to("../start/a")

    def denied(path):
        return failure(
            "DENIED", f'changing "{path}" is not permitted; add --allow-write to permit it'
        )

    no_children = 'running "true" is not permitted; add --allow-spawn to permit it'
    guarded().expect(
        ("Write file|a|1", "Written|1"),
        ("Rename|a|../home/a", "Created|../home/a"),
        ("Copy file|out/kept|a", "Created|a"),
        ("Write file|../start-2|", denied("../start-2")),
        ("Write file|kept|", denied("kept")),
        ("Write octets|out/x|", denied("out/x")),
        ("Make directory|../away/x/../../start/x", denied("../away/x/../../start/x")),
        ("Rename|out/kept|b", denied("out/kept")),
        ("Copy file|a|out/x", denied("out/x")),
        ("Remove file|out/back", denied("out/back")),
        ("Remove file|kept", "Removed"),
        ("Change directory|out", "Nothing yet"),
        ("Remove file|kept", denied("kept")),
        ("Run process|true|", failure("DENIED", no_children)),
        ("List directory|.", "Listed|back^kept"),
        ("Read file|kept", "Read|kept"),
    )


def test_a_plan_may_change_a_temporary_directory_that_it_made(guarded, tmp_path):
    orders = [
        "Make temporary directory|made",
        shell('ln -s "$TMPDIR"/made* link'),
        "Write file|link/x|1",
        "Write file|link/../x|1",
    ]
    responses = guarded("--allow-spawn").responses(
        *orders, variables={"TMPDIR": f"{tmp_path}/away"}
    )
    assert responses[2] == "Written|1"
    assert responses[3].startswith(failure("DENIED", ""))


@pytest.mark.parametrize(
    ("flag", "denied"),
    [
        (
            "--no-read",
            "Read file, Read octets, Path kind, File size, Full path, List directory, Copy file",
        ),
        (
            "--no-write",
            "Write file, Write octets, Make directory, Make temporary directory, Copy file, "
            "Rename, Remove file",
        ),
        ("--no-env", "Read variable"),
        ("--no-clock", "Current time, Monotonic time"),
        ("--no-random", "Random number"),
        (
            "--in-dir",
            "Read file, Read octets, Path kind, File size, Full path, List directory, Write file, "
            "Write octets, Make directory, Make temporary directory, Copy file, Rename, "
            "Remove file, Change directory",
        ),
    ],
)
def test_a_denial_wins_and_denies_only_its_own_orders(guarded, tmp_path, flag, denied):
    names = [
        "Read file", "Read octets", "Path kind", "Full path", "List directory", "Write file",
        "Write octets", "Make directory", "Make temporary directory", "Copy file", "Rename",
        "Remove file", "Change directory", "Read variable", "Current time", "Monotonic time",
        "Random number", "File size",
    ]  # fmt: skip
    orders = [f"{name}|a|1" for name in names] + ["Path kind|../home/a"]
    responses = guarded("--allow-all", flag).responses(*orders, variables={"TMPDIR": str(tmp_path)})
    refused = [response.startswith(failure("DENIED", "")) for response in responses]
    assert refused == [name in denied.split(", ") for name in names] + [flag == "--no-read"]


def test_a_seed_fixes_the_draws(guarded):
    assert list(islice(draws(0), 3)) == [1541420728, 454851044, 2900350524]
    assert list(islice(draws(2**32 + 1), 3)) == [2693262067, 11749833, 2265367787]
    drawn = [f"Drawn|{draw / 2**32}" for draw in (2581720956, 1925393290, 3661312704)]
    assert guarded("--seed", "42").responses(*["Random number"] * 3) == drawn


def test_the_json_of_an_ending(guarded):
    reply = json.loads(guarded("--json", "--max-orders", "2").run().stdout[1:])
    arguments = {"variant": "Доводы", "fields": {"доводы": []}}
    first = {"поручение": {"variant": "Прочитать доводы", "fields": {}}, "отклик": arguments}
    assert list(reply.items())[:3] == [("plan", "Obey"), ("result", []), ("orders", 2)]
    assert (len(reply["log"]), reply["log"][0]) == (2, first)


@pytest.mark.parametrize(
    ("flags", "code"), [("--max-orders=1", "FLANG_IO_LIMIT"), ("--plan=X", "FLANG_UNKNOWN_PLAN")]
)
def test_a_plan_that_cannot_run_to_its_end_has_status_3(guarded, flags, code):
    ended = guarded("--json", flags).run()
    assert (ended.returncode, ended.stdout) == (3, b"")
    assert json.loads(ended.stderr)["diagnostics"][0]["code"] == code


def test_a_failed_check_has_status_3_and_a_missing_file_2(guarded, tmp_path):
    (tmp_path / "home/orders.flang").write_text("function «F»\n  returns number\n  true\n")
    assert guarded().run().returncode == 3
    (tmp_path / "home/orders.flang").unlink()
    assert guarded().run().returncode == 2


def test_failures_are_worded_in_the_language_of_the_plan(guarded):
    guarded("--lang", "ru").expect(
        (
            "Read file|a: b",
            failure("READ", 'не удалось прочитать "a: b": нет такого файла или каталога'),
        ),
        (
            "Rename|x to y|z",
            failure(
                "WRITE", 'не удалось переименовать "x to y" в "z": нет такого файла или каталога'
            ),
        ),
    )
