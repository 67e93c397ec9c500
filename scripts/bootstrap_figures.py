"""The figures of the fast loop and of the release, from a directory that was just bootstrapped."""

import difflib
import re
import shutil
import sys
from pathlib import Path

from figures import MEGABYTE, Figure, measure
from flang.root import data_root, version
from flang_bootstrap.differences import read_files
from flang_release.package import tarball_name

# A function that returns a boolean, and whose body is one line.
PREDICATE = re.compile(r"(\n  returns boolean\n)  (\S.*)\n\n")


def edit_one_function(root: Path) -> None:
    """Negate a predicate in the largest file that has one. That moves the lines below it, too."""
    having = (
        path for path in root.glob("self/**/*.flang") if PREDICATE.search(path.read_text("utf-8"))
    )
    path = max(having, key=lambda path: path.stat().st_size)
    edited = PREDICATE.sub(r"\1  // Edited.\n  not (\2)\n\n", path.read_text("utf-8"), 1)
    path.write_text(edited, "utf-8")


def changed_lines(before: Path, after: Path) -> int:
    """Those that went and those that came."""
    old, new = read_files(before), read_files(after)
    count = 0
    for name in old | new:
        if old.get(name) != new.get(name):
            lines = [files.get(name, b"").splitlines() for files in (old, new)]
            matcher = difflib.SequenceMatcher(None, lines[0], lines[1], autojunk=False)
            kept = sum(block.size for block in matcher.get_matching_blocks())
            count += len(lines[0]) + len(lines[1]) - 2 * kept
    return count


def loop_figures(scratch: Path) -> list[Figure]:
    unchanged = measure([sys.executable, "-m", "flang_bootstrap"], scratch)
    checkout = scratch / "checkout"
    for folder in "bootstrap", "language", "self", "targets":
        shutil.copytree(data_root() / folder, checkout / folder)
    for file in "Makefile", ".flang-root":
        shutil.copy(data_root() / file, checkout)
    shutil.copytree(scratch / "build/quick", checkout / "build/quick")
    edit_one_function(checkout)
    quick = measure(["make", "quick"], checkout)
    lines = changed_lines(scratch / "build/stage2/c", checkout / "build/quick/c")
    return [
        Figure("The bootstrap, unchanged", unchanged.seconds, " s", 1),
        Figure("`make quick`, after an edit of one function", quick.seconds, " s", 5),
        Figure("Lines of C that the edit changed", lines, "", 200),
    ]


def release_figures(scratch: Path) -> list[Figure]:
    tarball, compiler = scratch / "dist" / tarball_name(), scratch / "build/flang"
    measure(["tar", "-xzf", tarball], scratch)
    built = measure(["make", "-j2"], scratch / f"flang-{version()}")
    return [
        Figure("`make -j2` in the tarball", built.seconds, " s", 30),
        Figure("The tarball", tarball.stat().st_size / MEGABYTE, " MB", 1),
        Figure("The native compiler, stripped", compiler.stat().st_size / MEGABYTE, " MB", 2),
    ]
