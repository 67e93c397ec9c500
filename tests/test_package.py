"""The Python package, installed in each of three ways into a clean environment."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from flang.root import data_root, version
from support.checkouts import RELEASE_SETTINGS, TARBALL, commit_checkout, succeed

pytestmark = pytest.mark.slow
LOAD = "import flang; print(flang.__file__, flang.load('primes.flang').primes(12))"


def run(*words, directory, **variables):
    """pip needs the user's environment, but nothing may find the checkout through it."""
    left_out = "PYTHONPATH", *RELEASE_SETTINGS
    environment = {name: text for name, text in os.environ.items() if name not in left_out}
    done = subprocess.run(
        words, cwd=directory, env=environment | variables, capture_output=True, encoding="utf-8"
    )
    return succeed(done)


def environment_with(requirement, directory):
    """Gives the directory of its commands."""
    run(sys.executable, "-m", "venv", "--without-pip", directory, directory=directory.parent)
    pip = [sys.executable, "-m", "pip", "--python", directory / "bin/python"]
    run(*pip, "install", "--quiet", requirement, directory=directory)
    return directory / "bin"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A repository, and the wheel and the sdist from a checkout that was built once before."""
    base = tmp_path_factory.mktemp("package")
    checkout = commit_checkout(base / "checkout")
    (checkout / "build/lib/flang/self").mkdir(parents=True)
    (checkout / "build/lib/flang/self/deleted.flang").touch()
    python = environment_with("build", base / "builder") / "python"
    run(python, "-m", "build", "--sdist", "--wheel", "--outdir", base, directory=checkout)
    return base


@pytest.mark.parametrize("way", ["wheel", "sdist", "git"])
def test_an_installed_copy_does_everything(bootstrapped, made, tmp_path, way):
    requirement = {
        "wheel": made / f"flang_toolchain-{version()}-py3-none-any.whl",
        "sdist": made / f"flang_toolchain-{version()}.tar.gz",
        "git": f"git+{(made / 'checkout').as_uri()}",
    }[way]
    commands, work = environment_with(requirement, tmp_path / "среда"), tmp_path / "work"
    # Only the objects are lent. Each stage is printed, linked and compared by the installed copy.
    for objects in "build/stage1/objects", "build/stage2/objects":
        shutil.copytree(bootstrapped / objects, work / objects)
    (work / "build/stage1/objects/lists.o").unlink()
    shutil.copy(data_root() / "examples/primes.flang", work)

    call = ["run", "primes.flang", "--function", "Primes", "--args", '{"limit": 12}']
    assert run(commands / "flang0", *call, directory=work) == "[2, 3, 5, 7, 11]\n"
    zig = {"ZIG_GLOBAL_CACHE_DIR": str(made / "zig"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    place, primes = run(commands / "python", "-c", LOAD, directory=work, **zig).split(" ", 1)
    assert place.startswith(str(tmp_path))
    assert json.loads(primes) == [2, 3, 5, 7, 11]

    shown = run(commands / "flang-bootstrap", "install", "--prefix", "prefix", directory=work)
    assert "\nC₀ = C₁ = C₂, in " in shown
    for path in f"dist/{TARBALL}", "dist/manifest.json", "build/flang":
        assert (work / path).read_bytes() == (bootstrapped / path).read_bytes(), path
    assert run(work / "prefix/bin/flang", *call, directory=work) == "[2, 3, 5, 7, 11]\n"
    shutil.rmtree(commands.parent)
