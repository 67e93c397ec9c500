"""`make release`, and the workflow that runs it. The binaries here are not optimised."""

import json
import os
import platform
import signal
import struct
import subprocess
import sys
import tarfile
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256

import pytest

from flang.root import data_root, version
from flang_bootstrap import c_compiler, main, prebuilt
from flang_bootstrap.c_compiler import FLAGS, ZIG_CC, build_executable
from flang_bootstrap.differences import read_files
from flang_bootstrap.platforms import PLATFORMS, Lacking, Runner, find_runner
from flang_bootstrap.steps import BootstrapError
from flang_release.package import read_settings
from support.c_tools import emit, run_cleanly
from support.checkouts import copy_build, run_pipeline, succeed
from support.compiled import ZIG_CACHE
from support.foreign import on_windows
from support.tools import require_tool

pytestmark = pytest.mark.slow

NAME = f"flang-{version()}"
NAMED = {each.name: each for each in PLATFORMS}
LINUX, WINDOWS = NAMED["linux-x86_64"], NAMED["windows-x86_64"]
WORKFLOW = data_root() / ".github/workflows/ci.yml"
# In place of a C compiler for Windows: it notes that it ran, and copies itself to where -o says.
COPYING_COMPILER = r"""
#include <windows.h>
int wmain(int count, wchar_t **words) {
    while (wcscmp(*++words, L"-o")) {}
    wchar_t own[999];
    GetModuleFileNameW(NULL, own, 999);
    return !CopyFileW(own, words[1], FALSE) || !CopyFileW(own, L"called", FALSE);
}
"""


@contextmanager
def quick_compiler(target, flags, caches):
    """It shares the tests' cache, since Zig takes minutes to build the C libraries."""
    # Told -O0 itself, Zig would also link otherwise, and write the time into a Windows binary.
    with c_compiler.zig_compiler(target, [*flags, "-Xclang", "-O0"], caches) as cc:
        pass
    yield replace(cc, environment={**cc.environment, "ZIG_GLOBAL_CACHE_DIR": ZIG_CACHE})


@pytest.fixture(scope="module")
def released(bootstrapped, tmp_path_factory):
    """The directory, after a release for Linux and Windows."""
    require_tool("qemu-x86_64")
    directory = tmp_path_factory.mktemp("выпуск 1")
    copy_build(bootstrapped, directory)
    with pytest.MonkeyPatch.context() as patch, (directory / "log").open("w") as log:
        patch.setattr(prebuilt, "zig_compiler", quick_compiler)
        patch.setattr(sys, "stdout", log)
        given = main.argument_parser().parse_args(["release", LINUX.name, WINDOWS.name])
        given.command(given, directory, read_settings({}))
    return directory


def test_the_archives_are_in_the_checksums_and_the_manifest_beside_a_tap(released):
    dist = read_files(released / "dist")
    archives = [f"{NAME}-c.tar.gz", f"{NAME}-linux-x86_64.tar.gz", f"{NAME}-windows-x86_64.zip"]
    sums = "".join(f"{sha256(dist[name]).hexdigest()}  {name}\n" for name in archives)
    assert dist["SHA256SUMS"].decode() == sums
    assert dist["homebrew-flang/Formula/flang.rb"] == dist["flang.rb"]
    artefacts = json.loads(dist.pop("manifest.json"))["artefacts"]
    assert set(artefacts) == set(dist)
    for name, each in zip(archives[1:], [LINUX, WINDOWS], strict=True):
        assert {each.target, "-mcpu=baseline"} < set(artefacts[name]["c_compiler"]["flags"])


def test_the_linux_binary_is_static_and_reaches_the_fixed_point_on_an_old_cpu(released, tmp_path):
    log = (released / "log").read_text()
    assert "reached the fixed point under qemu-x86_64 -cpu Opteron_G1" in log
    assert read_files(released / "build/release/linux-x86_64/c") == read_files(
        released / "build/stage2/c"
    )
    with tarfile.open(released / f"dist/{NAME}-linux-x86_64.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    top = tmp_path / f"{NAME}-linux-x86_64"
    assert {"LICENSE", "LICENSE.musl", "README.md", "share/man/man1/flang.1"} < set(read_files(top))
    assert os.access(top / "bin/flang", os.X_OK)
    headers = subprocess.check_output([require_tool("readelf"), "-l", top / "bin/flang"])
    assert b"LOAD" in headers and b"INTERP" not in headers


def test_the_old_cpu_stops_code_for_a_new_one(bootstrapped, tmp_path):
    require_tool("qemu-x86_64")
    old_cpu = find_runner(LINUX, tmp_path).words
    (tmp_path / "new.c").write_text("int main(int n, char **w) { return n * 0.5 > 1; }")
    with quick_compiler(LINUX.target, FLAGS, tmp_path) as cc:
        for words in ["-mcpu=x86_64_v3", "-c", "new.c"], ["new.o", "-o", "new"]:
            subprocess.run([*cc.command, *words], cwd=tmp_path, env=cc.environment, check=True)
    done = subprocess.run([*old_cpu, "new"], cwd=tmp_path, capture_output=True)
    assert done.returncode == -signal.SIGILL
    if platform.machine() == "x86_64":
        primes = data_root() / "examples/primes.flang"
        subprocess.run([*old_cpu, bootstrapped / "build/flang", "test", primes], check=True)


def test_a_binary_that_prints_other_c_is_not_packaged(released, tmp_path, monkeypatch):
    copy_build(released, tmp_path)
    succeed(run_pipeline(tmp_path))
    (tmp_path / "build/release/linux-x86_64/c.stamp").unlink()
    wrong = ("sh", "-c", 'for out; do :; done; mkdir -p "$out"; echo >> "$out/main.c"', "sh")
    monkeypatch.setattr(prebuilt, "zig_compiler", quick_compiler)
    monkeypatch.setattr(prebuilt, "find_runner", lambda *_: Runner("wrongly", wrong))
    with pytest.raises(BootstrapError, match="no fixed point with linux-x86_64"):
        prebuilt.add_prebuilt(tmp_path, read_settings({}), [LINUX])
    assert list(tmp_path.glob("dist/*linux*")) == []


def test_without_an_emulator_it_says_that_a_binary_was_only_built(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    riscv = NAMED["linux-riscv64"]
    runner = find_runner(riscv, tmp_path)
    assert runner == Lacking("qemu-riscv64, from qemu-user")
    stage = prebuilt.Prebuilt(tmp_path, 3, riscv.name, platform=riscv, runner=runner)
    assert prebuilt.describe_run(stage).startswith("linux-riscv64   NOT RUN, only built")


def test_an_unknown_platform_is_refused_before_any_work(tmp_path):
    done = run_pipeline(tmp_path, "release", "amiga")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "there is no platform amiga. The platforms are linux-x86_64, " in done.stderr


@pytest.mark.parametrize("name", ["linux-x86_64", "macos-x86_64", "macos-aarch64", WINDOWS.name])
def test_a_binary_is_the_same_from_another_place_and_time(name, tmp_path):
    each, archives = NAMED[name], set()
    for place in tmp_path / "one", tmp_path / "другое место":
        c = emit(data_root() / "examples/word_count.flang", place / "c", "--no-cli")
        with quick_compiler(each.target, FLAGS, place / "cache") as cc:
            build_executable(cc, c, place / "objects", place / each.executable)
        assert list(c.glob("*.o")) == []
        binary = (place / each.executable).read_bytes()
        archives.add(prebuilt.pack(each, binary, 0))
    assert len(archives) == 1
    if each.system == "macos":
        processors = {"x86_64": 0x01000007, "aarch64": 0x0100000C}
        assert struct.unpack("<2I", binary[:8]) == (0xFEEDFACF, processors[each.machine])


@pytest.fixture
def on_wine(released, wine, tmp_path):
    """Run the compiler from the Windows archive, in the directory `проект`."""
    with zipfile.ZipFile(released / f"dist/{NAME}-windows-x86_64.zip") as archive:
        archive.extractall(tmp_path)
    (tmp_path / "проект/src").mkdir(parents=True)

    def run(*words, **variables):
        command = [*wine, tmp_path / f"{NAME}-windows-x86_64/bin/flang.exe", *words]
        options = {"cwd": tmp_path / "проект", "env": os.environ | variables, "timeout": 200}
        return subprocess.run(command, capture_output=True, text=True, **options)

    return run


def test_the_compiler_understands_the_paths_of_windows(released, on_wine, tmp_path):
    assert "reached the fixed point under Wine" in (released / "log").read_text()
    for name in "first", "second":
        (tmp_path / name).mkdir()
    (tmp_path / "second/far.flang").write_text('module «Far»\nfunction «Far» returns string\n  "я"')
    (tmp_path / "проект/src/note.txt").write_bytes(b"a\r\n")
    (tmp_path / "проект/src/main.flang").write_text(
        "module «Main»\n  uses «Far»\nfunction «F» returns string\n"
        '  join «Far» with embedded file "note.txt"\n'
    )
    listed = ";".join(on_windows(tmp_path / n).replace("/", "\\") for n in ["first", "second"])
    for source in "src\\main.flang", on_windows(tmp_path / "проект/src/main.flang"):
        done = on_wine("run", source, "--function", "F", FLANG_MODULE_DIR=listed)
        assert succeed(done) == '"яa\\r\\n"\n'
    words = "emit", "..\\second\\far.flang", "--target", "c", "--out", "out\\c"
    succeed(on_wine(*words))
    assert read_files(tmp_path / "проект/out/c") == read_files(
        emit(tmp_path / "second/far.flang", tmp_path / "c")
    )


def test_build_on_windows_finds_a_compiler_and_keeps_a_cache(on_wine, tmp_path):
    (tmp_path / "gcc.c").write_text(COPYING_COMPILER)
    flags = ["-target", WINDOWS.target, "-O2", "-s", "-municode"]
    run_cleanly([*ZIG_CC, *flags, "gcc.c", "-o", "gcc.exe"], tmp_path)
    project = tmp_path / "проект"
    (project / "src/one.flang").write_text("function «One» returns number\n  1\n")
    for is_first in True, False:
        done = on_wine("build", "src\\one.flang", WINEPATH=on_windows(tmp_path), CC="")
        assert (succeed(done), (project / "called").exists()) == ("one.exe: built\n", is_first)
        assert (project / "one.exe").read_bytes() == (tmp_path / "gcc.exe").read_bytes()
        (project / "called").unlink(missing_ok=True)


def test_a_plan_on_windows_writes_only_where_it_may(on_wine, tmp_path):
    outside = ["..\\escaped", "src\\..\\..\\escaped", on_windows(tmp_path / "escaped"), "C:escaped"]
    outside.append(outside[2].replace("/", "\\"))
    orders = [f"Write file|{path}|x" for path in ["src\\inside", *outside]]
    plan = data_root() / "tests/programs/orders.flang"
    first, *others = succeed(on_wine("io", plan, "--", *orders)).split("\x1e")[1:-1]
    assert (first, (tmp_path / "escaped").exists()) == ("Written|1", False)
    assert [response.split("|")[1] for response in others] == ["FLANG_IO_DENIED"] * len(outside)


def test_the_workflow_passes_actionlint(tmp_path):
    def lint(text):
        words = [require_tool("actionlint"), f"-shellcheck={require_tool('shellcheck')}", "-"]
        return subprocess.run(words, input=text, cwd=tmp_path, capture_output=True, text=True)

    succeed(lint(WORKFLOW.read_text()))
    assert lint(WORKFLOW.read_text().replace("needs: build", "needs: biuld")).returncode == 1
