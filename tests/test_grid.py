"""The grid: on every point, each executor gives the reference's value, or its code and message."""

import json
import random
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from flang.check.stages import check_path
from flang.check.totality import check_totality
from flang.root import data_root
from flang.stack import on_large_stack
from support.cases import (
    VALID_CASES,
    built_subject,
    declares_a_process,
    file_subject,
    imports_a_model,
    subject_of,
)
from support.compiled import FLAVOURS, QUICK, SANITIZED
from support.grid import differences, grid_points
from support.random_programs import random_module

SERVED = Path(__file__).parent / "programs/served.flang"
EXAMPLES = sorted(data_root().glob("examples/**/*.flang"))
FILES = [
    SERVED,
    *(case.path for case in VALID_CASES),
    *(path for path in EXAMPLES if not declares_a_process(path) and not imports_a_model(path)),
]
POINTS_PER_FUNCTION = 6
PROGRAMS_PER_BUILD = 20
RANDOM_BUILDS = [
    (0, QUICK),
    (1, QUICK),
    *(pytest.param(batch, SANITIZED, marks=pytest.mark.slow) for batch in range(6)),
]


@cache
def file_points(path):
    return grid_points(file_subject(path), path.name, POINTS_PER_FUNCTION)


@dataclass
class Served:
    """The native evaluator, asked like a built driver."""

    flang: Path
    path: Path
    language: str

    def ask(self, requests):
        command = [self.flang, "serve", self.path, "--lang", self.language]
        given = "".join(request + "\n" for request in requests).encode()
        done = subprocess.run(command, input=given, capture_output=True, timeout=120, check=True)
        return done.stdout.decode().split("\n")[:-1]


def evaluator_differences(flang, path, subject, points):
    """The functions that stand for examples are not in the file."""
    points = [point for point in points if not any(name in point for name in subject.examples)]
    return differences(subject, Served(flang, path, subject.language), points)


def checked_text(directory, text):
    (directory / "program.flang").write_text(text, encoding="utf-8")
    return check_path(str(directory / "program.flang"))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """The whole library as one program. Its functions keep their twins, and all can be called."""
    texts = [p.read_text("utf-8") for p in sorted(data_root().glob("language/library/*.flang"))]
    uses = [re.search("^module («.*»)", text, re.MULTILINE)[1] for text in texts]
    source = "module «All»\n" + "".join(f"  uses {name}\n" for name in uses)
    program = checked_text(tmp_path_factory.mktemp("library"), source)
    for origin in program.origins:
        origin.is_library = False
    # The function values in the library's examples now belong to the call graph.
    program, problems = on_large_stack(lambda: check_totality(program))
    assert not problems
    return subject_of(program, "en")


@pytest.mark.parametrize("flavour", FLAVOURS, ids=str)
@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_programs_of_the_repository(path, flavour):
    assert differences(file_subject(path), built_subject(path, flavour), file_points(path)) == []


@pytest.mark.parametrize("flavour", FLAVOURS, ids=str)
def test_the_library(library, flavour):
    points = grid_points(library, "library", 2 * POINTS_PER_FUNCTION)
    assert len(points) > 500
    assert differences(library, library.build(flavour), points) == []


@pytest.mark.parametrize(("batch", "flavour"), RANDOM_BUILDS, ids=str)
def test_random_programs(tmp_path, batch, flavour):
    module = random_module(range(batch * PROGRAMS_PER_BUILD, (batch + 1) * PROGRAMS_PER_BUILD))
    subject = subject_of(checked_text(tmp_path, module.text), "ru" if batch % 2 else "en")
    points = module.requests + grid_points(subject, batch, 2)
    assert differences(subject, subject.build(flavour), points) == []


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_native_evaluator(flang, path):
    assert evaluator_differences(flang, path, file_subject(path), file_points(path)) == []


@pytest.mark.parametrize("batch", [2, 3, 4])
def test_the_native_evaluator_on_random_programs(flang, tmp_path, batch):
    module = random_module(range(batch * PROGRAMS_PER_BUILD, (batch + 1) * PROGRAMS_PER_BUILD))
    subject = subject_of(checked_text(tmp_path, module.text), "ru" if batch % 2 else "en")
    points = module.requests + grid_points(subject, batch, 2)
    assert evaluator_differences(flang, tmp_path / "program.flang", subject, points) == []


def garbled(chance, line):
    at = chance.randrange(len(line))
    piece = chance.choice(["", *'[]{}",:\\ -.0ev', "null", r"\ud800", '"f":[]', line[at - 9 : at]])
    return line[:at] + piece + line[at + chance.choice([0, 1, 1, 5]) :]


@pytest.mark.slow
@pytest.mark.parametrize("flavour", FLAVOURS, ids=str)
def test_garbled_requests(flang, flavour):
    chance = random.Random(1)
    points = [garbled(chance, line) for line in file_points(SERVED) for _ in range(20)]
    # Only these two count down without a step limit, from a number that may now be huge.
    points = [point for point in points if "Grow" not in point and "Chains" not in point]
    assert differences(file_subject(SERVED), built_subject(SERVED, flavour), points) == []
    assert evaluator_differences(flang, SERVED, file_subject(SERVED), points) == []


def test_the_grid_is_large_and_reaches_every_kind_of_failure():
    replies = [
        json.loads(r) for path in FILES for r in file_subject(path).evaluate(file_points(path))
    ]
    assert sum(reply["ok"] for reply in replies) >= 2000
    kinds = "TYPE APPLY BUILTIN_ARGS PRECONDITION PROPERTY MEASURE RECURSION_LIMIT"
    codes = {None, "FTS_UTILITY_INPUT_TYPE", "FTS_UTILITY_PROPERTY"}
    assert {reply.get("code") for reply in replies} == codes | {f"FLANG_{k}" for k in kinds.split()}


@pytest.mark.parametrize(
    ("sound", "faulty", "function"),
    [(" * ", " / ", "Scale"), ("used up the step limit", "used up the steps", "Stairs")],
)
def test_a_planted_fault_is_caught(sound, faulty, function):
    subject = file_subject(SERVED)
    built = subject.build(QUICK)
    source = built.directory / "served.c"
    source.write_text(source.read_text("utf-8").replace(sound, faulty), "utf-8")
    found = differences(subject, built, file_points(SERVED))
    assert {json.loads(point)["fn"] for point, _, _ in found} == {function}
