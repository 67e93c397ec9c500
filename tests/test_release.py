"""The C release: its archive, its checksum and formula, and its Makefile with no Python around."""

import gzip
import io
import re
import shutil
import stat
import subprocess
import tarfile
import zipfile
from hashlib import sha256
from pathlib import Path, PurePosixPath

import pytest

from flang.root import version
from flang_bootstrap.differences import read_files
from flang_bootstrap.stages import EMIT_COMPILER
from flang_release.archive import make_archive, make_zip
from flang_release.manifest import Build, Provenance, start_release
from flang_release.package import read_settings, write_release
from flang_release.tarball import installed_files
from support.tools import require_tool

NAME = f"flang-{version()}"
TARBALL = f"{NAME}-c.tar.gz"
# All that is on PATH while the release is built.
BARE_TOOLS = ["make", "sh", "cc", "as", "ld", "chmod", "cmp", "cp", "echo", "mkdir", "mv", "rm"]
BARE_TOOLS += ["uname"]  # BSD make runs it when it starts.
SANITIZERS = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"


def unpack(bootstrapped, directory):
    subprocess.run(["tar", "-xzf", bootstrapped / "dist" / TARBALL], cwd=directory, check=True)
    return directory / NAME


def run(words, directory, path, **variables):
    environment = {"PATH": str(path)} | variables
    return subprocess.run(
        words, cwd=directory, env=environment, capture_output=True, text=True, umask=0o077
    )


def succeed(words, directory, path, **variables):
    done = run(words, directory, path, **variables)
    assert (done.returncode, done.stderr[:4000]) == (0, "")
    return done.stdout


def needed_libraries(binary):
    dynamic = subprocess.check_output([require_tool("readelf"), "-d", binary], text=True)
    return set(re.findall(r"\(NEEDED\).*\[(\w+)", dynamic))


@pytest.fixture(scope="module")
def bare_path(tmp_path_factory):
    directory = tmp_path_factory.mktemp("bin")
    for name in BARE_TOOLS:
        (directory / name).symlink_to(require_tool(name))
    return directory


@pytest.fixture(scope="module")
def built(bootstrapped, bare_path, tmp_path_factory):
    """The release, unpacked and built. Optimising is left to the slow tests."""
    directory = tmp_path_factory.mktemp("release") / "с пробелом"
    directory.mkdir()
    release = unpack(bootstrapped, directory)
    succeed(["make", "-j2", "CFLAGS=-O0"], release, bare_path)
    return release


def test_an_archive_depends_only_on_names_contents_and_the_time():
    files = {PurePosixPath("top/я.txt"): b"1", PurePosixPath("top/a/b.c"): b""}
    packed = make_archive(files, 86400)
    assert packed == make_archive(dict(reversed(files.items())), 86400)
    assert packed[3:8] == bytes(5), "the gzip header holds a name or a time"
    with tarfile.open(fileobj=io.BytesIO(gzip.decompress(packed))) as archive:
        members = archive.getmembers()
    assert [(member.name, member.mode) for member in members] == [
        *[("top", 0o755), ("top/a", 0o755)],
        *[("top/a/b.c", 0o644), ("top/я.txt", 0o644)],
    ]
    assert {(m.mtime, m.uid, m.gid, m.uname, m.gname) for m in members} == {(86400, 0, 0, "", "")}


@pytest.mark.parametrize(("time", "year"), [(0, 1980), (1_700_000_000, 2023), (10**11 - 1, 2107)])
def test_so_does_a_zip(time, year):
    files = {PurePosixPath("top/я.txt"): b"1", PurePosixPath("top/bin/b"): b""}
    packed = make_zip(files, time)
    assert packed == make_zip(dict(reversed(files.items())), time)
    members = zipfile.ZipFile(io.BytesIO(packed)).infolist()
    assert [(m.filename, m.external_attr >> 16 & 0o777, m.date_time[0]) for m in members] == [
        ("top/bin/b", 0o755, year),
        ("top/я.txt", 0o644, year),
    ]


def test_the_url_and_the_time_come_from_the_environment(tmp_path):
    url = "https://example.org/flang.tar.gz"
    settings = read_settings({"RELEASE_URL": url, "SOURCE_DATE_EPOCH": "1700000000"})
    start_release(tmp_path / "dist", Provenance(version(), "", Build("cc", ()), {}))
    write_release(tmp_path / "dist", tmp_path, EMIT_COMPILER, settings)
    assert f'  url "{url}"\n' in (tmp_path / "dist/flang.rb").read_text("utf-8")
    with tarfile.open(tmp_path / "dist" / TARBALL) as archive:
        assert {member.mtime for member in archive} == {1_700_000_000}


def test_the_checksum_and_the_formula_describe_the_tarball(bootstrapped):
    dist = bootstrapped / "dist"
    checksum = sha256((dist / TARBALL).read_bytes()).hexdigest()
    assert {path.name for path in dist.iterdir()} == {
        TARBALL,
        "SHA256SUMS",
        "flang.rb",
        "manifest.json",
    }
    assert (dist / "SHA256SUMS").read_text() == f"{checksum}  {TARBALL}\n"
    wanted = f'  url "{(dist / TARBALL).as_uri()}"\n  sha256 "{checksum}"\n'
    assert wanted in (dist / "flang.rb").read_text("utf-8")


def test_the_tarball_holds_the_c_of_the_fixed_point_and_its_sources(bootstrapped, tmp_path):
    release = unpack(bootstrapped, tmp_path)
    printed = read_files(bootstrapped / "build/stage2/c")
    del printed["Makefile"]
    assert list(tmp_path.iterdir()) == [release]
    assert read_files(release / "c") == printed
    assert {p.name for p in release.iterdir()} == {
        "LICENSE",
        "Makefile",
        "README.md",
        "c",
        "share",
        "source",
    }
    assert (release / "source/self/main.flang").is_file()
    # The only Python is what the compiler prints for that target.
    folders = {path.parent for path in release.rglob("*.py")}
    assert folders == {release / "source/targets/python/runtime"}


def test_it_builds_and_verifies_with_no_python_or_node(built, bare_path):
    assert run(["sh", "-c", "command -v python3 python node"], built, bare_path).stdout == ""
    assert succeed(["./flang", "--version"], built, bare_path) == f"flang {version()}\n"
    assert "\nverified: " in succeed(["make", "verify"], built, bare_path)


def test_the_binaries_need_only_libc_and_libm(built, bootstrapped):
    for binary in built / "flang", bootstrapped / "build/flang":
        assert needed_libraries(binary) - {"libm", "libpthread"} == {"libc"}


def test_the_binary_is_the_whole_toolchain(built, bare_path, tmp_path):
    shutil.copy(built / "flang", tmp_path)
    shutil.copy(Path(__file__).parents[1] / "examples/primes.flang", tmp_path)
    succeed(["./flang", "emit", "primes.flang", "--target", "c", "--out", "c"], tmp_path, "")
    assert {"flang_runtime.h", "primes.c", "Makefile"} < set(read_files(tmp_path / "c"))


@pytest.mark.parametrize("fault", ["changed", "surplus"])
def test_verify_refuses_c_that_the_source_does_not_print(built, bare_path, tmp_path, fault):
    release = shutil.copytree(built, tmp_path / NAME)
    name = "c/flang_sha256.c" if fault == "changed" else "c/surplus.h"
    with (release / name).open("a") as file:
        file.write("\n")
    done = run(["make", "verify", "CFLAGS=-O0"], release, bare_path)
    assert done.returncode != 0
    assert f"not verified: {name} is not what source/ prints" in done.stderr


def test_install_and_uninstall(built, bare_path, tmp_path):
    places = [f"DESTDIR={tmp_path}/a b", "PREFIX=/мой каталог"]
    succeed(["make", "install", *places], built, bare_path)
    prefix = tmp_path / "a b/мой каталог"
    wanted = installed_files((built / "flang").read_bytes())
    assert read_files(tmp_path) == {f"a b/мой каталог/{path}": wanted[path] for path in wanted}
    assert sorted(path.name for path in wanted) == [
        "_flang",
        *["flang"] * 2,
        "flang.1",
        "flang.fish",
    ]
    for path in tmp_path.rglob("*"):
        is_open = path.is_dir() or path.parent.name == "bin"
        assert (path, stat.S_IMODE(path.stat().st_mode)) == (path, 0o755 if is_open else 0o644)
    assert succeed([prefix / "bin/flang", "--version"], tmp_path, "") == f"flang {version()}\n"
    succeed(["make", "uninstall", *places], built, bare_path)
    assert read_files(tmp_path) == {}


def test_a_killed_build_leaves_nothing_that_looks_finished(built, bare_path, tmp_path):
    release = shutil.copytree(built, tmp_path / NAME)
    (release / "c/flang_sha256.o").unlink()
    (release / "dies").write_text('while [ "$1" != -o ]; do shift; done; echo >"$2"; kill -9 $$')
    assert run(["make", "CC=sh dies"], release, bare_path).returncode != 0
    assert not (release / "c/flang_sha256.o").exists()


@pytest.mark.parametrize("place", ["environment", "command line"])
def test_the_users_compiler_and_flags_are_honoured(bootstrapped, bare_path, tmp_path, place):
    given = {"CC": "ccache gcc", "CPPFLAGS": "-DMINE", "CFLAGS": "-Os", "LDFLAGS": "-s"}
    words = [f"{name}={value}" for name, value in given.items()] if place == "command line" else []
    variables = given if place == "environment" else {}
    release = unpack(bootstrapped, tmp_path)
    lines = succeed(["make", "-n", *words], release, bare_path, **variables).splitlines()
    *compiles, link = (line for line in lines if not line.startswith("mv "))
    assert len(compiles) == len(list(release.glob("c/*.c")))
    assert all(line.startswith("ccache gcc -DMINE -Os -pthread -c ") for line in compiles)
    assert re.fullmatch(r"ccache gcc -Os -s -pthread -o flang\.new .* -lm *", link)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "settings"),
    [("make", []), ("bmake", ["CC=clang", "CFLAGS=-O0 -std=c99 -Wall -Wextra -Werror -pedantic"])],
    ids=["as it comes", "BSD make and a strict Clang"],
)
def test_another_build_verifies(bootstrapped, bare_path, tmp_path, make, settings):
    if "CC=clang" in settings:
        settings = [*settings, f"CC={require_tool('clang')}"]
    release = unpack(bootstrapped, tmp_path)
    words = [require_tool(make), "-j2", "verify", *settings]
    assert "\nverified: " in succeed(words, release, bare_path)


@pytest.mark.slow
def test_the_compiler_compiles_itself_under_the_sanitizers(bootstrapped, bare_path, tmp_path):
    """FL_CHECK_HEAP takes every cell from malloc, and fails if one is live at the end."""
    release = unpack(bootstrapped, tmp_path)
    settings = [f"CC={require_tool('gcc')}", f"CFLAGS=-O0 {SANITIZERS}", "CPPFLAGS=-DFL_CHECK_HEAP"]
    assert "\nverified: " in succeed(["make", "-j2", "verify", *settings], release, bare_path)
    assert "libasan" in needed_libraries(release / "flang")
