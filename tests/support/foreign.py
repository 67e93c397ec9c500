"""Run programs that were built for Windows, under Wine, and for WASI, under Node."""

import platform
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from flang_bootstrap.platforms import under_wine
from support.tools import require_tool

WASI_RUNNER = """
const { WASI } = require("node:wasi");
const args = process.argv.slice(1);
const wasi = new WASI({ version: "preview1", args, env: process.env, preopens: { ".": "." } });
const code = new WebAssembly.Module(require("node:fs").readFileSync(args[0]));
process.exitCode = wasi.start(new WebAssembly.Instance(code, wasi.getImportObject()));
"""


def under_node(module):
    return [require_tool("node"), "--no-warnings", "-e", WASI_RUNNER, "--", module]


@contextmanager
def wine_machine(directory):
    """The words that run a program on a fresh Windows of its own, which is stopped afterwards."""
    if platform.machine() != "x86_64":
        pytest.skip("NOT RUN: Wine runs x86-64 programs only on an x86-64 processor")
    require_tool("wine")
    *settings, wine = under_wine(directory)
    server = [*settings, require_tool("wineserver")]
    # What these start stays running, and so must not hold a pipe of the test's.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
    subprocess.run([*server, "--persistent=60"], check=True, **quiet)
    try:
        subprocess.run([*settings, wine, "wineboot", "--init"], check=True, **quiet)
        yield [*settings, wine]
    finally:
        subprocess.run([*server, "--kill"], **quiet)


def on_windows(path):
    """Wine shows the whole file system as the drive Z."""
    return f"Z:{Path(path).resolve()}"
