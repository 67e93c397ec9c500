"""The pipeline reaches the fixed point, does only what is needed, and says where stages differ."""

import json
import os
import re
import shutil
import signal
import stat
import subprocess
import sys
import time
from functools import partial
from hashlib import sha256
from pathlib import Path

import pytest

from flang.root import data_root, version
from flang_bootstrap.c_compiler import (
    UNOPTIMISED,
    build_executable,
    extra_flags,
    host_compiler,
    module_name,
)
from flang_bootstrap.differences import read_files
from flang_bootstrap.fixed_point import check_fixed_point
from flang_bootstrap.pipeline import locked
from flang_bootstrap.stages import Stage, refresh_c
from flang_bootstrap.steps import BootstrapError, run_program
from flang_release.manifest import (
    Build,
    Provenance,
    add_to_release,
    is_whole,
    remove_release,
    start_release,
)
from support.checkouts import (
    SEED_TOOLS,
    TARBALL,
    commit_checkout,
    copy_checkout,
    edit,
    linked_tools,
    run_make,
    run_pipeline,
    succeed,
    times_under,
)
from support.tools import require_tool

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


def shown_steps(output):
    return re.findall(r"^(.*?)  +\d+\.\d s", output, re.MULTILINE)


def test_each_step_is_shown_with_its_time(bootstrapped):
    log = (bootstrapped / "log").read_text("utf-8")
    assert shown_steps(log) == [
        "flang0 prints C₀",
        *("zig cc builds flang₁ from C₀", "flang₁ prints C₁", "compare C₁ with C₀"),
        *("zig cc builds flang₂ from C₁", "flang₂ prints C₂", "compare C₂ with C₁"),
        *("keep flang₂ as build/flang", "package the release"),
    ]
    assert "C₀ = C₁ = C₂" in log


def test_both_native_stages_are_one_binary_that_names_no_path(bootstrapped):
    paths = "stage1/flang", "stage2/flang", "flang"
    (binary,) = {(bootstrapped / "build" / path).read_bytes() for path in paths}
    for path in bootstrapped, data_root() / "self", Path("site-packages/ziglang"):
        assert bytes(path) not in binary


def test_the_second_stage_is_compiled_and_not_taken_from_a_cache(bootstrapped):
    build = bootstrapped / "build"
    compiled = list((build / "stage2/objects").glob("*.o"))
    assert {path.stem for path in compiled} == {p.stem for p in (build / "stage1/c").glob("*.c")}
    first_stage_built = (build / "stage1/flang").stat().st_mtime
    assert min(path.stat().st_mtime for path in compiled) > first_stage_built


def test_the_unoptimised_sources_exist_and_share_no_name_with_the_others():
    """A C file tells only the name of its module."""
    root = data_root()
    assert [pattern for pattern in UNOPTIMISED if not any(root.glob(pattern))] == []
    idle = {path for pattern in UNOPTIMISED for path in root.glob(pattern)}
    busy = {*root.glob("self/**/*.flang"), *root.glob("language/library/*.flang")} - idle
    assert set(map(module_name, idle)) & set(map(module_name, busy)) == set()


def test_an_unchanged_run_does_nothing(bootstrapped):
    before = times_under(bootstrapped)
    assert succeed(run_pipeline(bootstrapped)) == "C₀ = C₁ = C₂, and nothing has changed\n"
    assert times_under(bootstrapped) == before


def test_the_manifest_can_be_checked_with_sha256sum(bootstrapped, tmp_path):
    def of_directory(path):
        script = "find . -type f | cut -c3- | LC_ALL=C sort | xargs sha256sum | sha256sum"
        return subprocess.check_output(script, shell=True, cwd=path, text=True).split()[0]

    def of_file(path):
        return sha256(re.sub(rb'(?m)^  url "file:.*\n', b"", path.read_bytes())).hexdigest()

    require_tool("sha256sum")
    build, dist = bootstrapped / "build", bootstrapped / "dist"
    subprocess.run(["tar", "-xzf", dist / TARBALL], cwd=tmp_path, check=True)
    manifest = json.loads((dist / "manifest.json").read_text())
    assert manifest["version"] == version()
    assert manifest["sources"] == of_directory(tmp_path / f"flang-{version()}/source")
    assert manifest["c_compiler"]["compiler"].startswith("zig cc 0.")
    assert {"-target", "-O2", "-mcpu=baseline"} < set(manifest["c_compiler"]["flags"])
    assert manifest["stages"] == {
        **{f"stage{n}/c": of_directory(build / "stage0/c") for n in range(3)},
        **{f"stage{n}/flang": of_file(build / "flang") for n in (1, 2)},
    }
    assert {name: each["sha256"] for name, each in manifest["artefacts"].items()} == {
        name: of_file(dist / name) for name in read_files(dist) if name != "manifest.json"
    }


def test_the_parts_that_do_the_work_are_optimised(bootstrapped, tmp_path):
    with host_compiler(tmp_path) as cc:
        flags = extra_flags(cc, bootstrapped / "build/stage0/c")
    plain = {path.stem for path, extra in flags.items() if "-O0" in extra}
    assert {"output", "hints", "load"} <= plain
    assert not {"lexer", "infer", "machine", "c_statements", "tables", "flang_list"} & plain


def test_a_release_grows_is_checked_and_is_removed_by_its_manifest(tmp_path):
    dist, provenance = tmp_path / "dist", Provenance("1", "", Build("cc", ("-O2",)), {"c": "0"})
    start_release(dist, provenance)
    add_to_release(dist, {"b.tar.gz": b"b", "tap/Formula/flang.rb": b""})
    add_to_release(dist, {"a.zip": b"a"}, {"a.zip": Build("cc", ("-s",))})
    (dist / "notes.txt").write_text("mine")
    assert (dist / "SHA256SUMS").read_text().split()[1::2] == ["a.zip", "b.tar.gz"]
    assert is_whole(dist, provenance)
    assert not is_whole(dist, Provenance("2", "", provenance.c_compiler, provenance.stages))
    (dist / "a.zip").write_text("half-written")
    assert not is_whole(dist, provenance)
    remove_release(dist)
    assert list(dist.iterdir()) == [dist / "notes.txt"]
    for damaged in "{", "[]", '{"artefacts": {"a": 1}}':
        (dist / "manifest.json").write_text(damaged)
        assert not is_whole(dist, provenance)


def test_only_what_changed_or_is_damaged_is_compiled_again(bootstrapped, tmp_path):
    c, objects, program = tmp_path / "c", tmp_path / 'об "$x\\', tmp_path / "program"
    shutil.copytree(bootstrapped / "build/cache", tmp_path / "cache")
    c.mkdir()

    def build(files):
        for name, text in files.items():
            (c / name).write_text(text)
            os.utime(c / name, (0, 0))
        with host_compiler(tmp_path / "cache") as cc:
            remark = build_executable(cc, c, objects, program)
        return remark, subprocess.run([program]).returncode

    files = {
        "main.c": '#include "a.h"\nint part(void);\nint main(void) { return BASE + part(); }',
        "part.c": "int part(void) { return 1; }",
        "a.h": "#define BASE 10",
    }
    assert build(files) == ("2 of 2 files compiled", 11)
    assert build({"part.c": "int part(void) { return 2; }"}) == ("1 of 2 files compiled", 12)
    assert build({"a.h": "#define BASE 20"}) == ("2 of 2 files compiled", 22)
    (c / "part.c").rename(c / "other.c")
    assert build({}) == ("1 of 2 files compiled", 22)
    for path in [objects / "main.o", *(tmp_path / "cache").rglob("*.o")]:
        path.write_text("half-written")
    assert build({}) == ("1 of 2 files compiled", 22)


def test_c_that_was_printed_while_the_sources_changed_is_not_kept(tmp_path):
    stage = Stage(tmp_path, 1)
    stage.directory.mkdir()
    stage.executable.write_text("#!/bin/sh\n")
    stage.executable.chmod(0o755)
    with pytest.raises(BootstrapError, match="edited during the run"):
        refresh_c(stage, "the digest before the edit")
    assert list(stage.directory.iterdir()) == [stage.executable]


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
    (tmp_path / "build/seed.pid").write_text(f"{os.getpid()}\n")
    with pytest.raises(BootstrapError, match="another bootstrap"), locked(tmp_path / "build"):
        pass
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
def test_an_edit_of_the_printer_is_compiled_alone_caught_and_undone(bootstrapped, tmp_path):
    checkout = copy_checkout(tmp_path / "checkout", bootstrapped)
    printer = edit(checkout / "self/emit/c", "for (;;$", "for ( ;;$")
    (checkout / "self/cli/.#main.flang").symlink_to("an editor's lock")
    done = run_pipeline(checkout)
    assert done.returncode == 1
    assert re.search(r"builds flang₁ .* [123] of \d{3} files compiled", done.stdout)
    assert "no fixed point at stage 1: C₁, printed by flang₁, differs from C₀" in done.stderr
    file, line, function = re.search(
        r"^(\w+\.c):(\d+), in the function («.*» in «.*»):\n"
        r"  C₀: +for \(;;\) \{\n  C₁: +for \( ;;\) \{$",
        done.stderr,
        re.MULTILINE,
    ).groups()
    above = (checkout / "build/stage1/c" / file).read_text("utf-8").split("\n")[: int(line)]
    assert [text.strip() for text in above].index("for ( ;;) {") == int(line) - 1
    assert [text for text in above if text.startswith("/* «")][-1] == f"/* {function} */"
    assert not (checkout / "dist").exists()
    assert not (checkout / "build/flang").exists()

    done = run_pipeline(checkout, "compare", "examples/primes.flang")
    assert done.returncode == 1
    assert "the compilers first differ at the stage emit, on examples/primes.flang" in done.stderr
    assert re.search(r"in the function «.*\n  flang0: +for \(;.*\n  flang:  +for \( ;", done.stderr)

    shutil.copy(data_root() / printer.relative_to(checkout), printer)
    for path in "stage2/flang", "stage2/c/flang_text.c", "stage2/objects/flang_list.o":
        (checkout / "build" / path).write_text("half-written")
    assert re.search(r"builds flang₂ .* 1 of \d+ files", succeed(run_pipeline(checkout)))
    for path in f"dist/{TARBALL}", "dist/manifest.json", "build/flang":
        assert (checkout / path).read_bytes() == (bootstrapped / path).read_bytes(), path


def kill_while_compiling(words, checkout, environment):
    """As a power cut would: the pipeline has no chance to clean up."""
    with subprocess.Popen(words, cwd=checkout, env=environment, start_new_session=True) as run:
        while len(list(checkout.glob("build/stage1/objects/*.o"))) < 3:
            assert run.poll() is None
            time.sleep(0.1)
        os.killpg(run.pid, signal.SIGKILL)


@pytest.fixture
def elsewhere(tmp_path_factory):
    """A clone with its own .venv, bootstrapped in every awkward setting at once, and its `make`."""
    base = tmp_path_factory.mktemp("elsewhere")
    checkout, make = base / "мой каталог", require_tool("make")
    clone = ["git", "clone", "--quiet", commit_checkout(base / "origin"), checkout]
    subprocess.run(clone, umask=0o077, check=True)
    # The download needs the user's own settings for pip. What follows gets none.
    set_up = [make, ".venv/has-toolchain", f"PYTHON={sys.executable}"]
    subprocess.run(set_up, cwd=checkout, check=True)
    leave_stale_results(checkout)
    (base / "время от времени").mkdir()
    (base / "lists.flang").write_text("module «Lists»\n", "utf-8")
    (base / "string.h").write_text("#error this is not the C library\n")
    awkward = {
        "PATH": str(linked_tools(base / "bin", "make", "sh", "echo")),
        "TMPDIR": str(base / "время от времени"),
        "TZ": "Asia/Kathmandu",
        "LC_ALL": "POSIX",
        "USER": "другой",
        "PYTHONHASHSEED": "77",
        "FLANG_MODULE_DIR": str(base),
        "CPATH": str(base),
    }
    # Not even root can write to this home.
    kill_while_compiling([make, "bootstrap"], checkout, awkward | {"HOME": "/dev/null/home"})

    make_there = partial(run_make, checkout, awkward["PATH"], **awkward)
    succeed(make_there("-j2", "bootstrap"))
    return checkout, make_there


@pytest.mark.slow
def test_a_clone_in_awkward_settings_makes_the_same_release(bootstrapped, elsewhere, tmp_path):
    """It has no HOME and no `cc`, and its first run was killed."""
    checkout, make = elsewhere
    ours, theirs = (read_files(directory / "dist") for directory in (checkout, bootstrapped))
    ours["flang.rb"] = ours["flang.rb"].replace(
        checkout.as_uri().encode(), bootstrapped.as_uri().encode()
    )
    assert ours == theirs
    assert (checkout / "build/flang").read_bytes() == (bootstrapped / "build/flang").read_bytes()
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=checkout) == b""
    assert succeed(make("bootstrap")) == "C₀ = C₁ = C₂, and nothing has changed\n"

    dated = succeed(make("bootstrap", SOURCE_DATE_EPOCH="1700000000"))
    assert shown_steps(dated) == ["package the release"]
    assert (checkout / "dist" / TARBALL).read_bytes() != theirs[TARBALL]
    tarball = shutil.copy(checkout / "dist" / TARBALL, tmp_path / "it's; `theirs`.tar.gz")
    assert "the same byte for byte" in succeed(make("verify-release", f"TARBALL={tarball}"))

    places = [f"DESTDIR={tmp_path}/a b", "PREFIX=/мой каталог"]
    succeed(make("install", *places))
    installed = tmp_path / "a b/мой каталог/bin/flang"
    assert installed.read_bytes() == (bootstrapped / "build/flang").read_bytes()
    for path in (tmp_path / "a b").rglob("*"):
        wanted = 0o755 if path.is_dir() or path == installed else 0o644
        assert stat.S_IMODE(path.stat().st_mode) == wanted, path
    succeed(make("uninstall", *places))
    assert read_files(tmp_path / "a b") == {}
    assert read_files(checkout / "dist")[TARBALL] == theirs[TARBALL]

    tools = linked_tools(tmp_path / "bin", *SEED_TOOLS)
    edit(checkout / "language", version(), "9.9.9", "VERSION")
    succeed(make("quick", PATH=str(tools)))
    assert subprocess.check_output([checkout / "build/flang", "--version"]) == b"flang 9.9.9\n"
