"""Hazards of building emitted C: compilers and their flags, awkward text, and large functions."""

import re
import shutil
import subprocess

import pytest

from support.c_tools import ZIG, attempt, emit, make, request, wrong_answers
from support.hazard_programs import (
    EDGES,
    GREETING,
    HAZARDS,
    NUMBER_TEXTS,
    UNFUSED,
    WILD_POSITIONS,
    write_awkward,
    write_large,
)
from support.tools import require_tool

COMMON = [*UNFUSED, *NUMBER_TEXTS, *WILD_POSITIONS, *EDGES, (request("Stairs", 99_999), 99_999)]
BIDIRECTIONAL = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
ARM = ["aarch64-linux-gnu-gcc", "clang --target=aarch64-linux-gnu"]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def emitted(tmp_path_factory, write):
    directory = tmp_path_factory.mktemp("hazards")
    source, questions = write(directory)
    return emit(source, directory / "c"), questions


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return emitted(tmp_path_factory, write_awkward)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return emitted(tmp_path_factory, write_large)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return emitted(tmp_path_factory, lambda _: (HAZARDS, COMMON))


def copied(program, tmp_path):
    directory, questions = program
    return shutil.copytree(directory, tmp_path / "a copy, с пробелом"), questions


@pytest.mark.slow
@pytest.mark.parametrize("level", ["-O0", "-Os", "-O2", "-O3"])
@pytest.mark.parametrize("standard", ["-std=c99", "-std=c11", "-std=c2x", ""])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_every_compiler_gives_the_same_answers(plain, tmp_path, compiler, standard, level):
    directory, questions = copied(plain, tmp_path)
    assert not wrong_answers([make(directory, compiler, f"{standard} {level}")], questions)


# With no -std, `linux` and `unix` are macros; in C23, `bool` is a keyword; C99 has trigraphs.
@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        pytest.param(ZIG, "-O0 -g0", id="zig"),
        slow("gcc", "-std=c99 -O2"),
        slow("gcc", "-std=c2x -O0"),
        slow("gcc", "-Os"),
        slow("clang", "-std=c99 -O0"),
        slow("clang", "-std=c2x -O2"),
    ],
)
def test_awkward_names_strings_and_unused_things(awkward, tmp_path, compiler, flags):
    directory, questions = copied(awkward, tmp_path)
    driver = make(directory, compiler, flags)
    assert not wrong_answers([driver], questions + COMMON)
    (library,) = directory.glob("lib*.a")
    done = subprocess.run([directory / library.stem.removeprefix("lib")], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, GREETING.encode(), b"")
    assert not (directory / "escaped").exists()


def test_no_file_holds_a_raw_control_or_defines_bool(awkward):
    for path in awkward[0].iterdir():
        text = path.read_bytes().decode()
        assert not BIDIRECTIONAL.search(text), path.name
        assert not re.search("[\0-\x08\x0b-\x1f\x7f\u2028\u2029]", text), path.name
        assert not re.search(r"#\s*define\s+bool\b|typedef[^;]*\sbool;", text), path.name


@pytest.mark.parametrize(
    ("compiler", "level"),
    [pytest.param(ZIG, "-O0 -g0", id="zig"), slow("gcc", "-O2"), slow("clang", "-O2")],
)
def test_long_literals_and_long_chains(large, tmp_path, compiler, level):
    directory, questions = copied(large, tmp_path)
    assert not wrong_answers([make(directory, compiler, f"-std=c99 {level}")], questions)


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["gcc", "clang", pytest.param(ZIG, id="zig")])
def test_multiply_and_add_are_not_fused_on_this_processor(plain, tmp_path, compiler):
    directory, _ = copied(plain, tmp_path)
    assert not wrong_answers([make(directory, compiler, "-O2 -march=native")], UNFUSED)


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ARM)
def test_on_aarch64_only_the_pragmas_keep_multiply_and_add_apart(plain, tmp_path, compiler):
    require_tool(ARM[0])  # Clang links with its libraries too.
    require_tool("qemu-aarch64")
    directory, questions = copied(plain, tmp_path)

    def built():
        return ["qemu-aarch64", make(directory, compiler, "-O2", "LDFLAGS=-static")]

    assert not wrong_answers(built(), questions)
    for header in directory.glob("flang_*.h"):
        header.write_text(re.sub(r"(?i)#\s*pragma.*fp.contract.*", "", header.read_text()))
    assert wrong_answers(built(), UNFUSED)


@pytest.mark.parametrize("flag", ["-ffast-math", "-ffinite-math-only"])
def test_flags_that_break_arithmetic_are_refused(plain, tmp_path, flag):
    directory, _ = copied(plain, tmp_path)
    done = attempt(["make", f"CC={ZIG}", f"CFLAGS={flag}", "hazards.o"], directory)
    assert done.returncode != 0
    assert "#error" in done.stderr
