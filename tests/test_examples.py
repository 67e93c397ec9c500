"""The programs in examples/ pass their own examples, and do what their opening comments say."""

import re
import shlex

import pytest

from flang.root import data_root
from support.c_tools import WARNINGS, run_cleanly
from support.command_line import run_reference
from support.tools import require_tool

OUTPUTS = {
    "calculator": "Ok(value: 14)\n",
    "delivery": "190\n",
    "primes": "[2, 3, 5, 7, 11, 13, 17, 19, 23, 29]\n",
    "rates": "5.5\n",
    "word_count": "     8 the\n     8 OR\n     8 OF\n     5 THE\n",
}
EXAMPLES = sorted(data_root().glob("examples/*.flang"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_pass(path):
    reply = run_reference(["test", str(path), "--json"])
    assert (reply.status, reply.json["failed"]) == (0, 0)
    assert reply.json["total"] > 0


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_command_in_the_comment_works(path, monkeypatch):
    monkeypatch.chdir(data_root())
    line = path.read_text("utf-8").split("//   flang ")[1].split("\n")[0]
    command, _, source = line.partition(" < ")
    stdin = (data_root() / source).read_bytes() if source else b""
    reply = run_reference(shlex.split(command), stdin)
    assert (reply.status, reply.err) == (0, "")
    assert reply.out.startswith(OUTPUTS[path.stem])


def test_the_host_in_c_builds_and_runs_as_its_comment_says(flang, tmp_path):
    require_tool("cc")
    (tmp_path / "examples").symlink_to(data_root() / "examples")
    commands = re.findall(r"^ \*   (.*)", (tmp_path / "examples/rates.c").read_text("utf-8"), re.M)
    script = [
        f'flang() {{ {shlex.quote(str(flang))} "$@"; }}',
        f'cc() {{ command cc -std=c99 {WARNINGS} "$@"; }}',
        "export CFLAGS=-O0",
        *commands,
    ]
    assert run_cleanly(["sh", "-ec", "\n".join(script)], tmp_path).splitlines() == [
        "FLANG_PRECONDITION: the requirement «at most 30 kg» of function «Postage» does not hold",
        "9.5",
        "piano: 200000 g",
    ]
