"""The benchmark of compiled programs: at a tiny size, all four languages give one answer."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.tools import require_tool

pytestmark = pytest.mark.slow

SCRIPTS = Path(__file__).parent.parent / "scripts"


def run_bench(scripts, compiler, folder, *words):
    for tool in "node", "ocamlopt", "cc", "time":
        require_tool(tool)
    tiny = ["--compiler", compiler, "--rounds", "1", "--size", "8"]
    return subprocess.run(
        [sys.executable, scripts / "bench.py", *tiny, *words],
        env={**os.environ, "XDG_CACHE_HOME": str(folder)},
        capture_output=True,
        encoding="utf-8",
    )


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def test_every_program_agrees_with_its_peers(flang, cache, tmp_path):
    done = run_bench(SCRIPTS, flang, cache, "--chart", tmp_path / "chart.svg")
    assert done.returncode == 0, done.stderr
    chart = ElementTree.parse(tmp_path / "chart.svg")
    labels = [each.text for each in chart.iterfind("{*}text")]
    names = [path.parent.name for path in SCRIPTS.glob("programs/*/main.flang")]
    assert len(names) >= 10
    for name in names:
        assert f"\n| {name} | " in done.stdout
        assert name in labels


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("console.log(7);", "the answers of gcd differ: C gives 112, Node gives 7, OCaml gives"),
        ("process.exit(3);", "node main.js 8` ended with status 3"),
    ],
)
def test_a_broken_peer_stops_the_benchmark(flang, cache, tmp_path, source, said):
    scripts = shutil.copytree(SCRIPTS, tmp_path / "scripts")
    (scripts / "programs/gcd/main.js").write_text(source)
    done = run_bench(scripts, flang, cache, "gcd")
    assert done.returncode == 1
    assert said in done.stderr
