"""Emit a typed program as C, build it, and talk to its driver.

Builds are the cost of the tests, so the runtime, the driver and the host are compiled once per run
and flavour. Their `main` then needs the same name for every program: a macro renames its table.
"""

import atexit
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from flang.check.stages import check_path
from flang.emit.target import EmitOptions, emit_c
from flang.limits import DEFAULT_MAX_DEPTH, DEFAULT_MAX_STEPS
from flang.root import data_root
from flang.stack import on_large_stack
from flang_bootstrap.c_compiler import ZIG_CC

from .tools import require_tool

TARGET = data_root() / "targets/c"
STRICT = ("-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-pthread")
PROGRAM = "tested_program"
ZIG_CACHE = str(data_root() / "build/zig-cache")


@dataclass(frozen=True)
class Flavour:
    name: str
    command: tuple

    def __str__(self):
        return self.name


# At -O0 Zig checks for undefined behaviour. A trap spares it 20 s of building a library of reports.
TRAPS = "-fsanitize-trap=undefined"
QUICK = Flavour("c", (*ZIG_CC, "-O0", "-g0", TRAPS))
SANITIZED = Flavour(
    "sanitized",
    (
        "gcc", "-O0", "-g", "-fsanitize=address,undefined,float-cast-overflow",
        "-fno-sanitize-recover=all", "-DFL_CHECK_HEAP",
    ),
)  # fmt: skip
FLAVOURS = [QUICK, pytest.param(SANITIZED, marks=pytest.mark.slow)]


@dataclass
class Built:
    """The C of one program in `directory`. Each executable is made when it is first asked for."""

    directory: Path
    flavour: Flavour

    @property
    def driver(self):
        return self.executable("driver")

    @property
    def plan(self):
        return self.executable("host")

    def executable(self, folder):
        path = self.directory / folder
        if not path.exists():
            supplied = {source.name for source in TARGET.glob("*/flang_*.c")}
            sources = sorted(p for p in self.directory.glob("*.c") if p.name not in supplied)
            main = (self.directory / "flang_cli.c").read_text()
            symbol = re.search(r"#define FL_PROGRAM (\w+)", main)[1]
            objects = [
                *compiled_once("runtime", self.flavour),
                *compiled_once(folder, self.flavour),
            ]
            run_compiler(
                self.flavour, f"-D{symbol}={PROGRAM}", *sources, *objects, "-lm", "-o", path
            )
        return path

    def ask(self, requests):
        """The driver's reply to each request line."""
        given = "".join(request + "\n" for request in requests).encode()
        done = subprocess.run([self.driver], input=given, capture_output=True, timeout=120)
        replies = done.stdout.decode().split("\n")[:-1]
        assert (done.returncode, done.stderr) == (0, b""), (
            f"the driver ended with {done.returncode} at {requests[len(replies) :][:1]}:\n"
            f"{done.stderr.decode(errors='replace')[:4000]}"
        )
        return replies


@cache
def workspace():
    directory = tempfile.mkdtemp(prefix="flang-compiled-")
    atexit.register(shutil.rmtree, directory)
    return directory


def run_compiler(flavour, *words):
    require_tool(flavour.command[0])
    caches = {"ZIG_GLOBAL_CACHE_DIR": ZIG_CACHE, "ZIG_LOCAL_CACHE_DIR": workspace()}
    command = [*flavour.command, *STRICT, *words]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | caches)
    assert done.returncode == 0, done.stderr[:4000]


@cache
def compiled_once(folder, flavour):
    directory = Path(tempfile.mkdtemp(dir=workspace()))
    options = [f"-DFL_PROGRAM={PROGRAM}", f"-I{TARGET / 'runtime'}", "-c"]
    for source in (TARGET / folder).glob("flang_*.c"):
        run_compiler(flavour, *options, source, "-o", directory / f"{source.stem}.o")
    return sorted(directory.iterdir())


def build(program, flavour=QUICK, language="en"):
    options = EmitOptions(language, True, DEFAULT_MAX_STEPS, DEFAULT_MAX_DEPTH)
    directory = Path(tempfile.mkdtemp(dir=workspace()))
    for file in on_large_stack(lambda: emit_c(program, options)):
        (directory / file.path).write_bytes(file.text.encode())
    return Built(directory, flavour)


@cache
def build_file(path, flavour=QUICK):
    return build(check_path(str(path)), flavour)
