"""The reference and the native compiler print the same bytes at every stage.

They are compared on every program in the repository, on mutations of those, and on random
well-typed programs. A difference is reported at the earliest stage that shows it.
"""

import gc
import itertools
import sys
from functools import lru_cache
from pathlib import Path

import pytest

from flang.check import load
from flang.cli import dump, sources
from flang.emit import target
from flang.syntax.keywords import load_lexicon
from flang.syntax.parser import parse_file
from support.command_line import run_native, run_reference
from support.mutations import corpus, mutation
from support.random_programs import random_module, random_program

ROOT = Path(__file__).parents[1]
COMPILER = ROOT / "self/main.flang"
PROGRAMS = corpus()
MUTATIONS, RANDOM_PROGRAMS, BATCH = 300, 300, 10

SYNTAX = ["dump --stage tokens", "dump --stage tree"]
CHECKS = ["ast", "check --json"]
MESSAGES = ["check --lang ru", "check --lang en"]
STAGES = [f"dump --stage {stage}" for stage in ["typed", "special", "lowered", "owned"]]
BACK_END = [*STAGES, "emit --target c"]
COMMANDS = [*SYNTAX, *CHECKS, *MESSAGES, *BACK_END]

# Each command takes the same program through these again, and the reference is slow to do so.
REPEATED_STAGES = {
    sources: ["link_program", "check_stages"],
    target: ["specialise"],
}


@pytest.fixture(autouse=True)
def without_cycle_collection():
    """As in the command `flang0`: trees have no cycles, and scanning them takes long."""
    gc.disable()
    yield
    gc.enable()


def batches(count):
    """The first seed of each. A third of them are among the quick tests."""
    marks = [(), pytest.mark.slow, pytest.mark.slow]
    return [pytest.param(at, marks=marks[at // BATCH % 3]) for at in range(0, count, BATCH)]


def once(function):
    """A function that does its work at the first call, and then repeats that answer."""
    answers = []

    def remembered(*arguments):
        if not answers:
            answers.append(function(*arguments))
        return answers[0]

    return remembered


@lru_cache(maxsize=20)
def parsed(text):
    """The tree of a file, which serves its dump, its linking and every program that uses it."""
    return parse_file(load_lexicon(), 0, text)


def first_difference(reference, native):
    """Emitted files come as JSON, so an escaped line break ends a line too."""
    texts = [f"{r.out}{r.err}\nexit {r.status}".replace("\\n", "\n") for r in (reference, native)]
    pairs = itertools.zip_longest(*[text.split("\n") for text in texts], fillvalue="")
    for line, (ours, theirs) in enumerate(pairs, 1):
        if ours != theirs:
            column = next(
                at for at, (a, b) in enumerate(itertools.zip_longest(ours, theirs)) if a != b
            )
            window = slice(max(0, column - 100), column + 100)
            return f"line {line}\n  flang0: {ours[window]}\n  flang:  {theirs[window]}"
    return "the same text on different streams"


def disagreement(flang, path, stdin=b"", commands=COMMANDS):
    """Where the compilers first differ on one program, if they do."""
    with pytest.MonkeyPatch.context() as patch:
        for module, stages in REPEATED_STAGES.items():
            for stage in stages:
                patch.setattr(module, stage, once(getattr(module, stage)))
        for module in [load, dump]:
            patch.setattr(module, "parse_file", lambda _lexicon, _module, text: parsed(text))
        is_refused = False
        for command in commands:
            if command in (BACK_END if is_refused else MESSAGES):
                continue  # A refused program has no later stages, and a good one no messages.
            words = [*command.split(), str(path)]
            reference, native = run_reference(words, stdin), run_native(flang, words, stdin)
            if reference != native:
                return f"`{command}` differs at {first_difference(reference, native)}"
            is_refused |= command == "check --json" and reference.status != 0
    return None


def program_parameter(path):
    """The quick tests already compare the diagnostics of the many cases about processes."""
    name = str(path.relative_to(ROOT))
    return pytest.param(path, id=name, marks=[pytest.mark.slow] * ("conformance/processes" in name))


@pytest.mark.parametrize("path", [program_parameter(path) for path in PROGRAMS])
def test_a_program_of_the_repository(flang, path):
    assert disagreement(flang, path) is None


@pytest.mark.slow
def test_the_compiler_itself(flang):
    for path in sorted(COMPILER.parent.rglob("*.flang")):
        assert disagreement(flang, path, commands=SYNTAX) is None, path
    assert disagreement(flang, COMPILER, commands=["ast", *BACK_END]) is None


@pytest.mark.parametrize("first", batches(MUTATIONS))
def test_mutations(flang, monkeypatch, first):
    for seed in range(first, first + BATCH):
        path, content = mutation(seed)
        monkeypatch.chdir(path.parent)  # So that its imports are still found.
        assert disagreement(flang, "-", content) is None, f"mutation {seed} of {path}"


@pytest.mark.parametrize("first", batches(RANDOM_PROGRAMS))
def test_random_programs(flang, tmp_path, first):
    seeds = range(first, first + BATCH)
    path = tmp_path / "random.flang"
    path.write_text(random_module(seeds).text)
    if found := disagreement(flang, path):
        for seed in seeds:
            path.write_text(random_program(seed))
            assert disagreement(flang, path) is None, f"random program {seed}"
        pytest.fail(found)
    assert run_native(flang, ["check", str(path)]).err == ""


@pytest.mark.parametrize("command", COMMANDS)
def test_the_comparison_notices_one_changed_byte_in_any_output(flang, tmp_path, command):
    saboteur = tmp_path / "saboteur"
    saboteur.write_text(f"""#!{sys.executable} -IS
import os, subprocess, sys
words = [{str(flang)!r}, *sys.argv[1:]]
if words[1:-1] != {command.split()!r}:
    os.execv(words[0], words)
done = subprocess.run(words, capture_output=True)
for stream, text in enumerate([done.stdout, done.stderr], 1):
    open(stream, "wb").write(text.replace(b"Answer", b"Answez", 1))
sys.exit(done.returncode)
""")
    saboteur.chmod(0o755)
    path = tmp_path / "answer.flang"
    body = "«Answer»" if command in MESSAGES else "42"
    path.write_text(f"total function «Answer» returns number\n  {body}\n")
    assert disagreement(flang, path) is None
    found = disagreement(saboteur, path)
    assert found.startswith(f"`{command}` differs at line")
    assert "Answez" in found
