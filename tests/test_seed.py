"""`make bootstrap SEED=…` and `make quick`, on a PATH that has no Python.

The quick tests use a stand-in for the compiler: a line of C that has self/print.sh print it again.
"""

import shutil
import subprocess

import pytest

from flang.root import data_root
from flang_bootstrap.differences import read_files
from flang_bootstrap.pipeline import locked
from support.checkouts import (
    SEED_TOOLS,
    TARBALL,
    copy_checkout,
    edit,
    linked_tools,
    run_make,
    succeed,
    times_under,
)
from support.tools import require_tool

# Its arguments are the generation of the compiler that runs it, and the words that that was given.
PRINT = r"""
generation=$1 && shift
[ "$1" != --version ] || { echo "flang 0.0.$generation"; exit; }
echo "$* ${FLANG_MODULE_DIR-alone}" >>calls
for out; do :; done
mkdir -p "$out" && cp self/*.[ch] "$out"
printf '/* «Age» in «Main» */\nint age(void) {\n    return %s;\n}\n' $((1)) >"$out/age.c"
"""
MAIN = """
#include <stdio.h>
#include <unistd.h>
int age(void);
int main(int count, char **words) {
    char generation[9], *all[32] = {"sh", "self/print.sh", generation};
    sprintf(generation, "%d", age());
    while (--count) all[count + 2] = words[count];
    return execvp("sh", all);
}
"""


@pytest.fixture(scope="module")
def bare_path(tmp_path_factory):
    """BSD make runs `uname` when it starts."""
    return linked_tools(
        tmp_path_factory.mktemp("seed") / "bin", *SEED_TOOLS, "cc", "as", "ld", "uname"
    )


@pytest.fixture
def stand_in(tmp_path):
    root = tmp_path / "мой каталог"
    for name in "Makefile", "bootstrap/seed.sh", "bootstrap/objects.mk", "self/main.args":
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(data_root() / name, root / name)
    (root / "self/print.sh").write_text(PRINT, "utf-8")
    (root / "self/main.c").write_text(MAIN)
    (root / "self/main.h").touch()
    for name, script in (
        ("it's a seed", 'exec sh self/print.sh 0 "$@"'),
        ("llvm", "echo flang version 20"),
    ):
        (root / name).write_text(f"#!/bin/sh\n{script}\n")
        (root / name).chmod(0o755)
    return root


SEED = "SEED=it's a seed"


def compiled_since(before, objects):
    now = times_under(objects)
    return sorted(p.name for p in now if p.suffix == ".o" and now[p] != before.get(p))


def test_a_seed_leads_to_the_fixed_point_and_then_to_quick_builds(stand_in, bare_path):
    def make(*words):
        before = times_under(stand_in)
        shown = succeed(run_make(stand_in, bare_path, *words, FLANG_MODULE_DIR="/"))
        return shown, compiled_since(before, stand_in / "build")

    assert "\nC₁ = C₂\n" in make("bootstrap", SEED)[0]
    calls = (stand_in / "calls").read_text().splitlines()
    assert len(calls) == 3
    assert all(" --library language/library " in call and call.endswith(" alone") for call in calls)
    assert not (stand_in / "dist").exists() and not (stand_in / ".venv").exists()
    assert make("bootstrap", SEED) == ("C₁ = C₂, and nothing has changed\n", [])

    edit(stand_in / "self", "$((1))", "$((7))", "*.sh")
    assert make("quick")[1] == ["age.o"]
    version = subprocess.check_output(["build/flang", "--version"], cwd=stand_in)
    assert version == b"flang 0.0.7\n"
    assert make("quick")[1] == []
    assert make("quick", "CFLAGS=-g -DQUOTED='\"a b\"'")[1] == ["age.o", "main.o"]
    assert "\nC₁ = C₂\n" in make("bootstrap", SEED)[0]
    (stand_in / "self/main.h").write_text("\n")
    assert make("quick")[1] == ["age.o", "main.o"]


def test_a_compiler_that_does_not_reproduce_itself_is_refused(stand_in, bare_path):
    edit(stand_in / "self", "$((1))", "$((generation + 1))", "*.sh")
    done = run_make(stand_in, bare_path, "bootstrap", SEED)
    assert done.returncode != 0
    assert done.stderr.startswith("no fixed point at stage 2: ")
    wanted = "age.c:3, in the function «Age» in «Main»:\n  C₁:     return 2;\n  C₂:     return 3;\n"
    assert wanted in done.stderr
    assert not (stand_in / "build/flang").exists()


def test_an_object_that_was_half_written_is_not_linked(stand_in, bare_path):
    """The C compiler takes the make that started it down with it, which then cannot clean up."""
    (stand_in / "cc.sh").write_text(
        'if [ -e cut ]; then\n  while [ "$1" != -o ]; do shift; done\n'
        '  echo half >"$2"; kill -9 $PPID; exit 1\nfi\nexec cc "$@"\n'
    )
    words = "quick", SEED, "CC=sh cc.sh"
    (stand_in / "cut").touch()
    assert run_make(stand_in, bare_path, *words).returncode != 0
    (stand_in / "cut").unlink()
    succeed(run_make(stand_in, bare_path, *words))


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (["quick"], "make quick needs a compiler to start from."),
        (["bootstrap", "SEED=lost"], "SEED is 'lost', and there is no such file."),
        (["bootstrap", "SEED=llvm"], "SEED is 'llvm', which is neither a .tar.gz nor a flang"),
        (["bootstrap", "SEED=Makefile"], "SEED is 'Makefile', which is neither"),
        (["bootstrap", "SEED=cut.tar.gz"], "SEED is 'cut.tar.gz', which is damaged."),
        (["bootstrap", "SEED=other.tar.gz"], "which is not a release of flang."),
        (["bootstrap", SEED, "CC=lost -m64"], "there is no C compiler called lost."),
    ],
)
def test_a_bad_start_is_explained(stand_in, bare_path, words, wanted):
    subprocess.run(["tar", "-czf", "other.tar.gz", "self"], cwd=stand_in, check=True)
    (stand_in / "cut.tar.gz").write_bytes((stand_in / "other.tar.gz").read_bytes()[:50])
    done = run_make(stand_in, bare_path, *words)
    assert done.returncode != 0
    assert wanted in done.stderr


def test_the_archive_of_a_prebuilt_binary_is_a_seed(stand_in, bare_path):
    (stand_in / "top/bin").mkdir(parents=True)
    (stand_in / "it's a seed").rename(stand_in / "top/bin/flang")
    subprocess.run(["tar", "-czf", "binary.tar.gz", "top"], cwd=stand_in, check=True)
    succeed(run_make(stand_in, bare_path, "quick", "SEED=binary.tar.gz"))
    assert (stand_in / "build/flang").is_file()


def test_it_waits_its_turn_with_the_pipeline(stand_in, bare_path):
    with locked(stand_in / "build"):
        done = run_make(stand_in, bare_path, "quick", SEED)
    assert done.stderr.startswith("another bootstrap is using build/.")


def test_a_seed_that_is_too_old_says_so(flang, stand_in, bare_path):
    (stand_in / "language/library").mkdir(parents=True)
    (stand_in / "self/main.flang").write_text("module «flang»\n\nfuture syntax\n", "utf-8")
    done = run_make(stand_in, bare_path, "bootstrap", f"SEED={flang}")
    assert done.returncode != 0
    assert "self/main.flang:3:1: error[" in done.stderr
    assert "is too old for these sources" in done.stderr


@pytest.mark.slow
def test_a_release_builds_later_sources_with_bsd_make(bootstrapped, bare_path, tmp_path):
    """They use a function that the library inside the seed does not have."""
    checkout = copy_checkout(tmp_path / "мой каталог")
    module = "module «Novelty»\n\ntotal function «Novel»\n  returns string\n  {}\n"
    (checkout / "language/library/novelty.flang").write_text(module.format('"new"'), "utf-8")
    (tmp_path / "novelty.flang").write_text(module.format("mistaken"), "utf-8")
    main = edit(checkout / "self", "module «flang»\n", "module «flang»\n  uses «Novelty»\n")
    with main.open("a", encoding="utf-8") as file:
        file.write("\ntotal function «Try novelty»\n  returns string\n  «Novel»\n")
    pythons = subprocess.run("command -v python3 python", shell=True, env={"PATH": str(bare_path)})
    assert pythons.returncode != 0

    words = ["-j2", "bootstrap", f"SEED={bootstrapped / 'dist' / TARBALL}"]
    variables = {"CC": require_tool("tcc"), "FLANG_MODULE_DIR": str(tmp_path)}
    succeed(run_make(checkout, bare_path, *words, make="bmake", **variables))
    assert read_files(checkout / "build/stage1/c") == read_files(checkout / "build/stage2/c")
    assert not (checkout / "dist").exists()
    program = "module «A»\n  uses «Novelty»\n\nfunction «F»\n  returns string\n  «Novel»\n"
    run = [checkout / "build/flang", "run", "-", "--function", "F"]
    assert subprocess.check_output(run, input=program.encode(), cwd=bare_path) == b'"new"\n'


@pytest.mark.slow
def test_a_quick_build_after_a_bootstrap_compiles_one_file(bootstrapped, bare_path, tmp_path):
    checkout = copy_checkout(tmp_path / "checkout", bootstrapped)
    edit(checkout / "self/emit/c", "for (;;$", "for ( ;;$")
    before = times_under(checkout / "build")
    succeed(run_make(checkout, bare_path, "quick"))
    assert len(compiled_since(before, checkout / "build")) == 1
    emit = [checkout / "build/flang", "emit", "examples/primes.flang", "--target", "c"]
    assert b"for ( ;;" in subprocess.check_output(emit, cwd=checkout)
