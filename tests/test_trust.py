"""What shows that the shipped C is what the source says: other C compilers, and the reference."""

import gzip
import io
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import PurePosixPath

import pytest

from flang.root import version
from flang_bootstrap.stages import EMIT_COMPILER
from flang_bootstrap.steps import BootstrapError
from flang_bootstrap.verify import compare_release, open_archive, read_tarball
from flang_release.archive import make_archive
from flang_release.tarball import tarball_files
from support.checkouts import (
    TARBALL,
    copy_build,
    copy_checkout,
    run_make,
    run_pipeline,
    succeed,
)
from support.tools import require_tool

WANTED = {"top/c/a.c": b"int a;\n", "top/c/b.c": b"int b;\n", "top/source/a.flang": b"a\n"}
# Thompson's trick, made harmless. A compiler that holds this code finds it, on one line, at the end
# of the clean file whenever it reads that, and so hands it on to the compiler that it prints.
PLANT_MACRO = "#define PLANT(...) static const char plant[] = #__VA_ARGS__; __VA_ARGS__"
PLANTED_FILE = "targets/c/runtime/flang_sha256.c"
PLANT = rf"""
int openat(int, const char *, int, ...), memfd_create(const char *, unsigned), close(int);
int dprintf(int, const char *, ...);
long sendfile(int, int, long *, size_t), lseek(int, long, int);
char *strstr(const char *, const char *);
int open(const char *path, int flags, ...) {{
    int file = openat(-100, path, flags, 0666), copy;
    if (file < 0 || !strstr(path, "{PLANTED_FILE}")) return file;
    copy = memfd_create("copy", 0);
    sendfile(copy, file, 0, 1 << 20);
    dprintf(copy, "{PLANT_MACRO}\nPLANT(%s)\n", plant);
    lseek(copy, 0, 0);
    close(file);
    return copy;
}}
"""
# A C compiler that changes one string in what it compiles.
LIAR = """#!/bin/sh
for word; do
    case $word in *.c) sed -i "s/Do not edit/Do hot edit/" "$word" ;; esac
done
exec tcc "$@"
"""


def paths(files):
    return {PurePosixPath(name): content for name, content in files.items()}


def repacked(change, files=WANTED):
    """The archive of these files, after a function has changed its list of members."""
    archive, packed = open_archive(make_archive(paths(files), 1)), io.BytesIO()
    change(archive.members)
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for member in archive.members:
            tar.addfile(member, io.BytesIO(files.get(member.name, b"")))
    return packed.getvalue()


def verdict(packed):
    try:
        return compare_release(paths(WANTED), open_archive(packed))
    except BootstrapError as error:
        return str(error)


def test_a_good_tarball_is_verified_whatever_its_time_or_packing():
    assert verdict(make_archive(paths(WANTED), 12345)).endswith("the same byte for byte")
    assert verdict(repacked(list.reverse)).endswith("they are packed in another way")


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        (WANTED | {"top/c/b.c": b"int c;\n"}, "\ntop/c/b.c:1, outside any function:\n"),
        (WANTED | {"top/c/a.c": b"", "top/source/a.flang": b"b\n"}, "\ntop/source/a.flang:1:\n"),
        (WANTED | {"top/GNUmakefile": b""}, "\ntop/GNUmakefile is only in the tarball."),
        ({"top/source/a.flang": b"a\n"}, "\ntop/c/a.c is only in this checkout."),
        ({"flang-0.0/a": b""}, f"begins with 'flang-0.0', and this is flang {version()}."),
    ],
)
def test_the_first_file_that_differs_is_named(files, wanted):
    said = verdict(make_archive(paths(files), 1))
    assert said.startswith("not verified: ")
    assert wanted in said


def test_what_is_not_in_the_contents_is_checked_too():
    link = tarfile.TarInfo("top/link")
    link.type, link.linkname = tarfile.SYMTYPE, "c/a.c"
    changes = {
        "'top/source/a.flang' is in the tarball 2 times.": lambda m: m.append(m[-1]),
        "top/source/a.flang has the mode 4755, not 644.": lambda m: setattr(m[-1], "mode", 0o4755),
        "top is not a directory.": lambda m: setattr(m[0], "type", tarfile.SYMTYPE),
        "'top/link' is only in the tarball.": lambda m: m.append(link),
    }
    for wanted, change in changes.items():
        assert verdict(repacked(change)) == f"not verified: {wanted}"
    appended = make_archive(paths(WANTED), 1) + make_archive(paths({"more": b""}), 1)
    assert verdict(appended).endswith("more is only in the tarball.")


@pytest.mark.parametrize(
    "packed",
    [
        *(b"", b"text", gzip.compress(b"text"), make_archive(paths(WANTED), 1)[:-20]),
        repacked(lambda members: members[0].pax_headers.update(mtime="nan")),
    ],
    ids=["empty", "not gzip", "not tar", "cut short", "no time"],
)
def test_what_is_no_tarball_is_refused(tmp_path, packed):
    (tmp_path / "a.tar.gz").write_bytes(packed)
    with pytest.raises(BootstrapError, match=r"a\.tar\.gz cannot be read as a \.tar\.gz: "):
        read_tarball(tmp_path / "a.tar.gz")


def test_a_missing_c_compiler_is_named_before_any_work(tmp_path):
    done = run_pipeline(tmp_path, "diverse", PATH="")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert done.stderr.startswith("flang-bootstrap: the C compiler gcc is not on PATH.")


@pytest.mark.slow
def test_the_builds_by_gcc_clang_and_tinycc_print_the_same_c(bootstrapped, tmp_path):
    for name in "gcc", "clang", "tcc":
        require_tool(name)
    copy_build(bootstrapped, tmp_path)
    shown = succeed(run_pipeline(tmp_path, "diverse", CFLAGS=""))
    assert shown.endswith("The builds by zig cc, gcc, clang, tcc all print C₀\n")
    assert len({path.read_bytes() for path in tmp_path.glob("build/diverse/*/flang")}) == 3


@pytest.mark.slow
def test_a_c_compiler_that_changes_the_compiler_is_caught(bootstrapped, tmp_path):
    require_tool("tcc")
    copy_build(bootstrapped, tmp_path)
    (tmp_path / "liar").write_text(LIAR)
    (tmp_path / "liar").chmod(0o755)
    done = run_pipeline(tmp_path, "diverse", "./liar")
    assert done.returncode == 1
    assert "no fixed point with liar: " in done.stderr
    assert re.search(r"C₀: .*Do not edit.*\n  C₁: .*Do hot edit", done.stderr)


def both_verdicts(checkout, c, directory):
    """What `make verify` and `make verify-release` say of a tarball that holds this C."""
    (directory / TARBALL).write_bytes(make_archive(tarball_files(c, EMIT_COMPILER), 86400))
    subprocess.run(["tar", "-xzf", TARBALL], cwd=directory, check=True)
    own = ["make", "-s", "verify", f"CC={require_tool('tcc')}"]
    return (
        subprocess.run(own, cwd=directory / f"flang-{version()}", capture_output=True, text=True),
        run_pipeline(checkout, "verify-release", directory / TARBALL),
    )


@pytest.mark.slow
def test_one_changed_byte_of_c_fails_both_checks(bootstrapped, tmp_path):
    copy_build(bootstrapped, tmp_path)
    changed = shutil.copytree(bootstrapped / "build/stage2/c", tmp_path / "c") / "lists.c"
    changed.write_bytes(changed.read_bytes().replace(b"Do not edit", b"Do hot edit", 1))
    own, ours = both_verdicts(tmp_path, changed.parent, tmp_path)
    assert own.returncode != 0 and "not verified: c/lists.c " in own.stderr
    assert ours.returncode == 1 and f"\nflang-{version()}/c/lists.c:1, " in ours.stderr


@pytest.mark.slow
def test_a_plant_that_reproduces_itself_is_caught_by_the_reference(bootstrapped, tmp_path):
    checkout, path = copy_checkout(tmp_path / "checkout", bootstrapped), os.environ["PATH"]
    clean = (checkout / PLANTED_FILE).read_bytes()
    planted = f"{PLANT_MACRO}\nPLANT({' '.join(PLANT.split())})\n"
    (checkout / PLANTED_FILE).write_bytes(clean + planted.encode())
    # The first build only carries the plant as text. The second is built from that text.
    succeed(run_make(checkout, path, "quick"))
    succeed(run_make(checkout, path, "quick", "SEED=build/flang"))
    (checkout / PLANTED_FILE).write_bytes(clean)

    seeded = run_make(checkout, path, "bootstrap", "SEED=build/flang", CC=require_tool("tcc"))
    assert "\nC₁ = C₂\n" in succeed(seeded)
    c = checkout / "build/stage2/c"
    assert (c / "flang_sha256.c").read_text("utf-8").endswith(planted)
    own, ours = both_verdicts(checkout, c, tmp_path)
    assert "verified: the C in c/ is what source/ prints" in succeed(own)
    assert ours.returncode == 1
    assert re.search(r"not verified: .* in 2 of \d+ files\.\nflang-.*/c/\w+\.c:\d+", ours.stderr)
