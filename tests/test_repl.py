"""`flang repl`, on a pipe and on a terminal."""

import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest

from flang.root import data_root
from support.command_line import run_native, write_files

TWICE = "// Doubles.\ntotal function «Twice» accepts n: number returns number\n  n times 2\n"


@pytest.fixture
def repl(flang, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda text, *words: run_native(flang, ["repl", *words], text.encode())


def test_the_session_in_the_manual(repl):
    (session,) = re.findall("```\n(.*?)```", (data_root() / "docs/repl.md").read_text(), re.S)
    lines = session.splitlines()
    reply = repl("".join(line[2:] + "\n" for line in lines if line[0] in "»…"))
    assert reply.out.splitlines() == [line for line in lines if line[0] not in "»…"]
    assert (reply.status, reply.err) == (0, "")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("1 plus 2", "3"),
        ("\ufeff  длина [1, 2]\r\n", "2"),
        ('match "ab"\n  case empty then ""\n  case head and tail then tail\n\n', '"b"'),
        ("let a equals 2\na times a\n", "4"),
        ("(1 plus\n2)\n\n", "3"),
        ('"two\nlines"\n\n', '"two\\nlines"'),
        ("// only a remark\n[]", "пустой список"),
    ],
)
def test_an_expression_is_printed(repl, typed, shown):
    reply = repl(typed)
    assert (reply.status, reply.out, reply.err) == (0, shown + "\n", "")


def test_a_declaration_is_replaced_in_place_and_a_refused_one_changes_nothing(repl):
    other = "function «Four» returns number\n  «Twice» of 2\n"
    wrong = TWICE.replace("returns number", "returns string")
    reply = repl(f"{TWICE}\n{other}\n{wrong}\n«Four»\n{TWICE.replace('2', '3')}\n«Four»\n.list\n")
    assert reply.out.splitlines()[2:] == [
        "4",
        "«Twice» is declared, and is total",
        "6",
        "function «Twice»",
        "function «Four»",
    ]
    assert (reply.status, reply.err.startswith("<stdin>:3:5: error[FLANG_TYPE]")) == (1, True)


def test_a_diagnostic_points_into_the_input(repl):
    reply = repl(f"{TWICE}\n1 plus «Twce» of 2\nhead []\n.nothing\n.save\n5\n")
    assert re.findall(r"error\[(\w+)\]", reply.err) == [
        "FLANG_UNKNOWN_NAME",
        "FLANG_BUILTIN_ARGS",
        "FLANG_CLI",
        "FLANG_CLI",
    ]
    assert reply.err.startswith("<stdin>:1:8: ")
    assert "    1 | 1 plus «Twce» of 2\n" in reply.err
    assert (reply.status, reply.out.splitlines()[-1]) == (1, "5")


def test_a_saved_session_opens_whole_from_another_directory(flang, repl):
    point = "object «Point»\n  x: number\n"
    write_files({"parts/p.flang": f"module «P»\n{point}", "kept/.keep": ""})
    typed = (
        f'uses «Lists» only «Last»\nuses «P» from "parts/p.flang"\n{TWICE}\n.save kept/s.flang\n'
    )
    assert repl(typed).status == 0
    assert Path("kept/s.flang").read_text() == (
        f'module «s»\n  uses «Lists» only «Last»\n  uses «P» from "../parts/p.flang"\n\n{TWICE}'
    )
    assert run_native(flang, ["check", "kept/s.flang"], b"").status == 0
    reply = repl("«Twice» of (record «Point» with x equal to «Last» of [4]).x\n", "kept/s.flang")
    assert (reply.status, reply.out.splitlines()[-1]) == (0, "8")


def test_a_reset_forgets_and_a_quit_reads_no_more(repl):
    reply = repl(f"{TWICE}\n.сбросить\n.list\n.quit\nwrong\n")
    assert (reply.status, reply.out) == (0, "«Twice» is declared, and is total\n")


def test_a_terminal_has_editing_history_and_ctrl_c(flang):
    ours, theirs = pty.openpty()
    with subprocess.Popen([flang, "repl"], stdin=theirs, stdout=theirs, stderr=theirs) as child:

        def after(keys, wanted):
            os.write(ours, keys)
            shown = b""
            while not shown.endswith(wanted.encode()):
                assert select.select([ours], [], [], 30)[0], shown
                shown += os.read(ours, 1)

        after(b"", "» \x1b[K")
        after(b"2 times 3\x1b[D2\r", "\r\n46\r\n\r» \x1b[K")
        after(b"\x1b[A\x7f\r", "\r\n4\r\n\r» \x1b[K")
        after(b"if true\r", "… \x1b[K")
        after(b"\x03", "» \x1b[K")
        after(b"wrong\r", "FLANG_UNKNOWN_NAME")
        after(b"", "» \x1b[K")
        os.write(ours, b"\x04")
        assert child.wait(30) == 0
    os.close(ours)
    os.close(theirs)
