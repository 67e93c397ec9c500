"""The pipeline reaches the fixed point, and says where the stages differ when it does not."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from flang.root import data_root, version
from flang_bootstrap.fixed_point import check_fixed_point, read_files
from flang_bootstrap.pipeline import locked
from flang_bootstrap.stages import Stage
from flang_bootstrap.steps import BootstrapError, run_program
from support.tools import require_tool

TARBALL = f"flang-{version()}-c.tar.gz"
NOT_SOURCES = shutil.ignore_patterns(
    ".git", ".venv", "build", "dist", "*.egg-info", "__pycache__", ".*_cache"
)
PRINTED = """\
/* Generated. */
static const int limit = 1;

/* «Сумма» in «Итог» */
double sum(double a) {
    return a + 1;
}

/* «Half» in «Итог» */
double half(double a) {
    return a / 2;
}
"""


def copy_checkout(target):
    return Path(shutil.copytree(data_root(), target, ignore=NOT_SOURCES))


def run_pipeline(directory, **variables):
    """`flang-bootstrap`, from the Python sources of a copied checkout if `directory` is one."""
    folders = (str(directory / name) for name in ("reference", "bootstrap", "release"))
    return subprocess.run(
        [sys.executable, "-m", "flang_bootstrap"],
        cwd=directory,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(folders)} | variables,
        capture_output=True,
        encoding="utf-8",
    )


def report(directory, earlier, later):
    stages = [Stage(directory, 1), Stage(directory, 2)]
    for stage, files in zip(stages, [earlier, later], strict=True):
        stage.c.mkdir(parents=True)
        for name, text in files.items():
            (stage.c / name).write_bytes(text.encode())
    with pytest.raises(BootstrapError) as raised:
        check_fixed_point(*stages)
    return str(raised.value).split("\n")[:-1]


def test_the_three_stages_print_the_same_c(bootstrapped):
    first, second, third = (read_files(bootstrapped / f"build/stage{n}/c") for n in range(3))
    assert first == second == third
    assert {"Makefile", "flang_host.c", "flang_runtime.h"} < set(first)


def test_each_step_is_shown_with_its_time(bootstrapped):
    log = (bootstrapped / "log").read_text("utf-8")
    assert re.findall(r"^(.*?)  +\d+\.\d s$", log, re.MULTILINE) == [
        "flang0 prints C₀",
        *("zig cc builds flang₁ from C₀", "flang₁ prints C₁", "compare C₁ with C₀"),
        *("zig cc builds flang₂ from C₁", "flang₂ prints C₂", "compare C₂ with C₁"),
        "package the release",
    ]
    assert "C₀ = C₁ = C₂" in log


def test_both_native_stages_are_one_binary_that_names_no_path(bootstrapped):
    paths = "stage1/flang", "stage2/flang", "flang"
    (binary,) = {(bootstrapped / "build" / path).read_bytes() for path in paths}
    assert bytes(bootstrapped) not in binary
    assert bytes(data_root() / "self") not in binary


def test_the_second_stage_is_compiled_and_not_taken_from_a_cache(bootstrapped):
    build = bootstrapped / "build"
    compiled = list((build / "stage2/cache").rglob("*.o"))
    assert {path.stem for path in compiled} == {p.stem for p in (build / "stage1/c").glob("*.c")}
    first_stage_built = (build / "stage1/flang").stat().st_mtime
    assert min(path.stat().st_mtime for path in compiled) > first_stage_built


def test_a_difference_names_the_stage_the_function_and_the_line(tmp_path):
    changed = PRINTED.replace("a / 2", "a * 0.5")
    assert report(tmp_path, {"a.c": "", "b.c": PRINTED}, {"a.c": "", "b.c": changed}) == [
        "no fixed point at stage 2: C₂, printed by flang₂, differs from C₁, printed by flang₁,"
        " in 1 of 2 files.",
        "b.c:11, in the function «Half» in «Итог»:",
        "  C₁:     return a / 2;",
        "  C₂:     return a * 0.5;",
    ]


def test_a_difference_in_a_declaration_is_followed_by_the_first_in_a_function(tmp_path):
    changed = PRINTED.replace("= 1;", "= 1;\nint more;").replace("a + 1", "a - 1")
    assert report(tmp_path, {"b.c": PRINTED}, {"b.c": changed})[1:] == [
        *("b.c:3, outside any function:", "  C₁: ", "  C₂: int more;"),
        "b.c:6, in the function «Сумма» in «Итог»:",
        *("  C₁:     return a + 1;", "  C₂:     return a - 1;"),
    ]


@pytest.mark.parametrize(
    ("later", "wanted"),
    [
        ({}, "b.c is only in C₁."),
        ({"a.h": "", "b.c": PRINTED}, "a.h is only in C₂."),
        ({"b.c": PRINTED[:-1]}, "  C₂: (no more lines)"),
        ({"b.c": PRINTED.replace("2;", "2;\r")}, "  C₂:     return a / 2;\\r"),
    ],
)
def test_no_difference_is_too_small(tmp_path, later, wanted):
    assert report(tmp_path, {"b.c": PRINTED}, later)[-1] == wanted


def test_a_long_line_is_shown_around_its_difference(tmp_path):
    earlier, later = ({"b.c": "x" * 500 + letter + "y" * 500} for letter in "AB")
    assert report(tmp_path, earlier, later)[-1] == "  C₂: …" + "x" * 50 + "B" + "y" * 49 + "…"


def test_a_crash_is_reported_with_its_command_and_output(tmp_path):
    with pytest.raises(BootstrapError, match=r"(?s)killed by signal 9 .*  sh -c .*\nlast words$"):
        run_program(["sh", "-c", "echo last words; kill -9 $$"], tmp_path, os.environ)


def test_two_runs_never_share_a_build_directory(tmp_path):
    with locked(tmp_path / "build"):
        done = run_pipeline(tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("flang-bootstrap: another bootstrap is using ")


@pytest.mark.parametrize(
    ("name", "value"), [("SOURCE_DATE_EPOCH", "yesterday"), ("RELEASE_URL", "a.tar.gz")]
)
def test_a_bad_setting_is_refused_before_any_work(tmp_path, name, value):
    done = run_pipeline(tmp_path, **{name: value})
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert done.stderr.startswith(f"flang-bootstrap: {name} is '{value}'. Give ")


def leave_stale_results(checkout):
    for path in "build/flang", "build/stage0/c/stale.c", "build/cache/h/x", f"dist/{TARBALL}":
        (checkout / path).parent.mkdir(parents=True, exist_ok=True)
        (checkout / path).write_text("half-written")


def test_an_error_in_the_sources_is_shown_and_leaves_no_old_release(tmp_path):
    checkout = copy_checkout(tmp_path / "checkout")
    leave_stale_results(checkout)
    (checkout / "self/main.flang").write_text("module «flang»\nfunction\n", "utf-8")
    done = run_pipeline(checkout)
    assert done.returncode == 1
    assert re.search(r"self/main.flang:\d+:\d+: error\[FLANG_PARSE\]", done.stderr)
    assert not (checkout / "build/flang").exists()
    assert list((checkout / "dist").iterdir()) == []


@pytest.mark.slow
def test_one_changed_string_in_the_printer_breaks_the_fixed_point(tmp_path):
    checkout = copy_checkout(tmp_path / "checkout")
    printer = checkout / "self/emit/c/statements.flang"
    text = printer.read_text("utf-8")
    assert text.count('"    for (;;) {"') == 1
    printer.write_text(text.replace('"    for (;;) {"', '"    while (1) {"'), "utf-8")
    done = run_pipeline(checkout)
    assert done.returncode == 1
    assert "no fixed point at stage 1: C₁, printed by flang₁, differs from C₀" in done.stderr
    file, line, function = re.search(
        r"^(\w+\.c):(\d+), in the function («.*» in «.*»):\n"
        r"  C₀:     for \(;;\) \{\n  C₁:     while \(1\) \{$",
        done.stderr,
        re.MULTILINE,
    ).groups()
    above = (checkout / "build/stage1/c" / file).read_text("utf-8").split("\n")[: int(line)]
    assert above.index("    while (1) {") == int(line) - 1
    assert [text for text in above if text.startswith("/* «")][-1] == f"/* {function} */"
    assert not (checkout / "dist").exists()
    assert not (checkout / "build/flang").exists()


@pytest.mark.slow
def test_a_fresh_checkout_in_awkward_settings_makes_the_same_release(bootstrapped, tmp_path):
    make = require_tool("make")
    checkout = copy_checkout(tmp_path / "мой каталог")
    sources = read_files(checkout)
    # The download needs the user's own settings for pip. What follows gets none.
    set_up = [make, ".venv/has-toolchain", f"PYTHON={sys.executable}"]
    subprocess.run(set_up, cwd=checkout, check=True)
    leave_stale_results(checkout)
    (tmp_path / "время от времени").mkdir()
    (tmp_path / "lists.flang").write_text("module «Lists»\n", "utf-8")
    awkward = {
        "PATH": os.environ["PATH"],
        "TMPDIR": str(tmp_path / "время от времени"),
        "TZ": "Asia/Kathmandu",
        "LC_ALL": "POSIX",
        "PYTHONHASHSEED": "77",
        "FLANG_MODULE_DIR": str(tmp_path),
    }
    subprocess.run([make, "bootstrap"], cwd=checkout, env=awkward, umask=0o077, check=True)
    for path in f"dist/{TARBALL}", "dist/SHA256SUMS", "build/flang":
        assert (checkout / path).read_bytes() == (bootstrapped / path).read_bytes(), path
    assert {name: (checkout / name).read_bytes() for name in sources} == sources


@pytest.mark.slow
def test_the_wheel_holds_all_that_the_bootstrap_reads(bootstrapped, tmp_path):
    checkout, site = copy_checkout(tmp_path / "checkout"), tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site]
    subprocess.run([*pip, checkout], check=True)
    shutil.rmtree(checkout)
    script = """
import sys
from pathlib import Path
from flang.root import data_root
from flang_bootstrap.stages import EMIT_COMPILER
from flang_release.package import read_settings, write_release
write_release(Path.cwd() / "dist", Path(sys.argv[1]), EMIT_COMPILER, read_settings({}))
print(data_root())
"""
    root = subprocess.check_output(
        [sys.executable, "-c", script, bootstrapped / "build/stage2/c"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        text=True,
    )
    assert root == f"{site / 'flang'}\n"
    made, wanted = (directory / "dist" / TARBALL for directory in (tmp_path, bootstrapped))
    with tarfile.open(made) as ours, tarfile.open(wanted) as theirs:
        assert ours.getnames() == theirs.getnames()
    assert made.read_bytes() == wanted.read_bytes()
