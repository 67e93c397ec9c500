"""Find the programs that some tests need beyond Python."""

import os
import shutil

import pytest


def report_missing(what):
    """Skip the test, saying why. In CI nothing may be missing, so there it fails."""
    report = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    report(f"MISSING TOOL: this test needs {what}")


def require_tool(name):
    """The path of a program on PATH."""
    return shutil.which(name) or report_missing(name)
