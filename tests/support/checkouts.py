"""Copies of this checkout, and the pipeline run in them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from flang.root import data_root, version
from support.tools import require_tool

TARBALL = f"flang-{version()}-c.tar.gz"
RELEASE_SETTINGS = ["RELEASE_URL", "RELEASE_HOMEPAGE", "SOURCE_DATE_EPOCH"]
NOT_SOURCES = shutil.ignore_patterns(
    ".git", ".venv", "build", "dist", "*.egg-info", "__pycache__", ".*_cache", "conformance"
)
# All that bootstrap/seed.sh runs, beside the C compiler.
SEED_TOOLS = ["make", "sh", "cat", "cmp", "cp", "mkdir", "mv", "rm", "tar", "gzip"]


def copy_build(bootstrapped, directory):
    """Stamps go by content, so the copy spares its new owner all that has not changed."""
    skipped = shutil.ignore_patterns("*.pid")
    shutil.copytree(bootstrapped / "build", directory / "build", ignore=skipped)


def copy_checkout(target, bootstrapped=None):
    shutil.copytree(data_root(), target, ignore=NOT_SOURCES)
    if bootstrapped:
        copy_build(bootstrapped, target)
    return target


def commit_checkout(target):
    """A repository of the files as they are now, whether or not they are committed."""
    git = [require_tool("git"), "-C", copy_checkout(target)]
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in ["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Copy"]:
        subprocess.run([*git, *words], check=True, capture_output=True)
    return target


def edit(folder, old, new, pattern="*.flang"):
    """Change the one file under a folder that holds a text, and give its path."""
    (path,) = [path for path in folder.rglob(pattern) if old in path.read_text("utf-8")]
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    return path


def linked_tools(directory, *names):
    """A directory for PATH that holds only these programs."""
    directory.mkdir()
    for name in names:
        (directory / name).symlink_to(require_tool(name))
    return directory


def times_under(directory):
    return {path: path.stat().st_mtime_ns for path in directory.rglob("*") if path.is_file()}


def run_pipeline(directory, *words, **variables):
    """`flang-bootstrap`, from the Python sources of a copied checkout if `directory` is one."""
    root = directory if Path(directory, ".flang-root").exists() else data_root()
    folders = (str(root / name) for name in ("reference", "bootstrap", "release"))
    defaults = {"PYTHONPATH": os.pathsep.join(folders)} | dict.fromkeys(RELEASE_SETTINGS, "")
    return subprocess.run(
        [sys.executable, "-m", "flang_bootstrap", *words],
        cwd=directory,
        env=os.environ | defaults | variables,
        capture_output=True,
        encoding="utf-8",
    )


def run_make(directory, path, *words, make="make", **variables):
    """With nothing in its environment but PATH and these variables."""
    return subprocess.run(
        [require_tool(make), *words],
        cwd=directory,
        env={"PATH": str(path)} | variables,
        umask=0o077,
        capture_output=True,
        encoding="utf-8",
    )


def succeed(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
