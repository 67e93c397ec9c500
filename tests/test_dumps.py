"""`make compare` names the first stage and function in which the two compilers differ."""

import pytest

from flang.root import data_root
from flang_bootstrap.dumps import Dump, Reply, describe_replies
from support.checkouts import run_pipeline, succeed
from support.command_line import run_reference, write_files

PROGRAM = {
    "main.flang": """\
module «Main»
  uses «Part»

function «Start»
  returns number
  «Late» of 1
""",
    "part.flang": """\
module «Part»

function «Early»
  returns number
  1

function «Late» of «Item»
  accepts item: «Item»
  returns number
  «Early» plus 4321
""",
}
STAGES = ["tokens", "tree", "typed", "special", "lowered", "owned"]


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(PROGRAM)
    return tmp_path


def faulty(flang, directory, script):
    """A native compiler whose output goes through a shell script, which has its words."""
    (directory / "faulty").write_text(f'#!/bin/sh\n"{flang}" "$@" | {{ {script}; }}\n')
    (directory / "faulty").chmod(0o755)
    return ["compare", "--native", "faulty", "main.flang"]


@pytest.mark.parametrize("stage", STAGES)
def test_a_line_of_any_dump_is_placed_in_its_function(program, stage):
    path = "part.flang" if stage in STAGES[:2] else "main.flang"
    text = run_reference(["dump", path, "--stage", stage]).out
    changed = Reply(0, text.replace("4321", "1234"))
    _, place, ours, theirs = describe_replies(Dump(stage, path), Reply(0, text), changed).split(
        "\n"
    )
    assert ", in the function «Late»" in place
    assert "4321" in ours and "1234" in theirs


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "wanted"),
    [
        ("sed s/4321/1234/", "at the stage tokens, on part.flang.\n"),
        (
            "case $3 in lowered | owned) sed s/4321/1234/;; *) cat;; esac",
            "at the stage lowered, on main.flang.\n",
        ),
        ("cat; [ $3 != typed ] || kill -9 $$", "flang0 ended with status 0.\nflang was killed by"),
    ],
)
def test_the_first_stage_that_differs_is_named(flang, program, script, wanted):
    done = run_pipeline(program, *faulty(flang, program, script))
    assert done.returncode == 1
    assert wanted in done.stderr


@pytest.mark.slow
def test_agreement_and_a_shared_refusal_are_reported(flang, program):
    def compare(path):
        return run_pipeline(program, "compare", "--native", flang, path)

    assert succeed(compare(data_root() / "examples/primes.flang")).endswith(" at every stage.\n")
    (program / "part.flang").write_text(
        PROGRAM["part.flang"].replace("«Early» plus", "«Erly» plus")
    )
    assert "both refuse main.flang:\npart.flang:10:3: error[" in succeed(compare("main.flang"))
    assert compare("lost.flang").stderr == "flang-bootstrap: there is no file lost.flang\n"
