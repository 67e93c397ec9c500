"""Emit a program to any target, build it as its user would, and talk to its driver.

Every target's Makefile has the same goals, so nothing here names a language.
"""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from flang.cli.table import target_names
from flang.lower.operations import table_rows
from flang.root import data_root

from .c_tools import WARNINGS
from .compiled import workspace
from .tools import require_tool

TARGETS = target_names()
# These are printed by the rows in their folders. C has a printer and tests of its own.
TABLED = [target for target in TARGETS if target != "c"]
C_FLAGS = f"-std=c99 {WARNINGS} -O0"


def target_file(target, name):
    return data_root() / "targets" / target / name


def target_rows(target):
    tables = [target_file(target, f"{name}.tsv") for name in ("operations", "twins", "syntax")]
    return {row[0]: row[1] for table in tables for row in table_rows(table.read_text("utf-8"))}


def tool_environment(target):
    """None of the settings of the `make` that may be running the tests."""
    tools = ["cc"] if target == "c" else target_rows(target)["tools"].split()
    for tool in "make", *tools:
        require_tool(tool)
    dropped = ("MAKE", "MFLAGS", "PYTHONPATH")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return kept | {"CFLAGS": C_FLAGS, "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0"}


@dataclass
class Emitted:
    target: str
    directory: Path

    @property
    def driver(self):
        """The driver's own command, which `make run` would hide signals and statuses of."""
        recipe = self.make("-n", "run").stdout.splitlines()[-1]
        settings = ["env", "-u", "MAKEFLAGS", "-C", self.directory]
        return [*settings, "sh", "-c", recipe if recipe.startswith("exec ") else f"exec {recipe}"]

    def make(self, *words, given=""):
        return subprocess.run(
            ["make", "-s", *words], cwd=self.directory, env=tool_environment(self.target),
            input=given, capture_output=True, encoding="utf-8", timeout=1200,
        )  # fmt: skip

    def build(self):
        """With the strictest tools of the target, which must say nothing."""
        done = self.make("all" if self.target == "c" else "check")
        assert (done.returncode, done.stderr[:4000]) == (0, ""), done.stdout[:4000]
        assert "warning:" not in done.stdout.lower(), done.stdout[:4000]
        return self

    def ask(self, requests):
        done = self.make("run", given="".join(request + "\n" for request in requests))
        replies = done.stdout.split("\n")[:-1]
        unanswered = [request[:200] for request in requests[len(replies) :][:1]]
        assert (done.returncode, done.stderr[:4000]) == (0, ""), unanswered
        return replies

    def texts(self):
        files = [path for path in self.directory.rglob("*") if path.is_file()]
        return {path.name: path.read_text("utf-8") for path in files}


def emit_to(flang, target, source, *flags):
    directory = Path(tempfile.mkdtemp(prefix=f"{target} ", dir=workspace()))
    words = [flang, "emit", source, "--target", target, "--out", directory, *flags]
    done = subprocess.run(words, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[:4000]
    return Emitted(target, directory)
