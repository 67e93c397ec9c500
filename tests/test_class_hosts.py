"""Hosts in Java and C# get the default depth on a small stack, their own limits, and threads."""

import shutil
import subprocess
from pathlib import Path

import pytest

from support.targets import emit_to, tool_environment
from test_driver import SERVED

HOSTS = {
    "java": ("Edges.java", "make -s && java -cp classes Edges.java"),
    "csharp": (
        "Edges.cs",
        "dotnet build --disable-build-servers -p:OutputType=Exe -o bin >log"
        " && dotnet bin/Flang.Served.dll",
    ),
}
LIMIT = "FLANG_RECURSION_LIMIT"


@pytest.mark.slow
@pytest.mark.parametrize("target", HOSTS, ids="to_{}".format)
def test_a_host_at_the_edges(flang, target):
    source, script = HOSTS[target]
    directory = emit_to(flang, target, SERVED, "--no-cli").directory
    shutil.copy(Path(__file__).parent / "targets" / source, directory)
    done = subprocess.run(
        ["sh", "-c", script], cwd=directory, env=tool_environment(target), capture_output=True,
        encoding="utf-8", timeout=600,
    )  # fmt: skip
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert done.stdout.split() == ["199998", LIMIT, "2", "FLANG_TYPE", "6", "1000000", LIMIT]
