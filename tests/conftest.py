"""The native compiler for the tests, from one bootstrap per run."""

import compileall
import fcntl
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")
# Where PYTHONDONTWRITEBYTECODE is set, every start of flang0 would compile its source again.
compileall.compile_dir(Path(__file__).parents[1] / "reference", quiet=2)


@pytest.fixture(scope="session")
def bootstrapped(tmp_path_factory):
    """The directory where the bootstrap left build/, dist/ and its output, in `log`."""
    base = tmp_path_factory.getbasetemp()
    # Parallel workers each have a directory inside that of the run. The first to ask does the work.
    directory = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "bootstrap"
    directory.mkdir(exist_ok=True)
    log, status = directory / "log", directory / "status"
    with (directory / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not status.exists():
            defaults = dict.fromkeys(["RELEASE_URL", "RELEASE_HOMEPAGE", "SOURCE_DATE_EPOCH"], "")
            with log.open("wb") as output:
                done = subprocess.run(
                    [sys.executable, "-m", "flang_bootstrap"],
                    cwd=directory,
                    env=os.environ | defaults,
                    stdout=output,
                    stderr=output,
                )
            status.write_text(str(done.returncode))
    if status.read_text() != "0":
        pytest.fail(f"the bootstrap failed:\n{log.read_text()}", pytrace=False)
    return directory


@pytest.fixture(scope="session")
def flang(request):
    """The path of the native compiler. FLANG_UNDER_TEST names one that is already built."""
    if given := os.environ.get("FLANG_UNDER_TEST"):
        return request.config.invocation_params.dir / given
    return Path(request.getfixturevalue("bootstrapped"), "build/flang")


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """The words that run a Windows program."""
    from support.foreign import wine_machine  # After the assertions in `support` are registered.

    with wine_machine(tmp_path_factory.mktemp("wine")) as words:
        yield words
