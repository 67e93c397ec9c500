"""Find the first stage, and the first function, in which the two compilers differ on a program.

Each stage is dumped by both. Those that read one file at a time are dumped for every module. The
reference runs inside the workers, since starting it takes longer than most of its dumps.
"""

import gc
import json
import os
import re
import subprocess
import tempfile
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

from flang.check.disk import Disk
from flang.cli.main import read_invocation, run_command_line
from flang.cli.output import CommandError
from flang.cli.sources import link_file
from flang.cli.table import load_usages
from flang.root import data_root
from flang.stack import on_large_stack
from flang_bootstrap.differences import (
    Line,
    compare_lines,
    describe_difference,
    describe_files,
    differing_names,
)
from flang_bootstrap.steps import CORES, BootstrapError, describe_ending, step

LABELS = ("flang0", "flang")
SYNTAX_STAGES = ("tokens", "tree")
HINT = re.compile(r"^ += help: .*\n", re.MULTILINE)
# In the dump of tokens, a function is its keyword and the name after it.
HEADING = re.compile(r'function («.*?»\S*?)(?:[ (\n]|$)|\d+:\d+ function .*\n\d+:\d+ name "(.*)"')


@dataclass(frozen=True, slots=True)
class Dump:
    stage: str
    path: str


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    text: str


def compare_compilers(native: Path, path: str, flags: Sequence[str]) -> str:
    """Gives the verdict if they agree."""
    (stages,) = [usage.takes.split("|") for usage in load_usages() if usage.name == "--stage"]
    modules = module_paths(path)
    dumps = [
        Dump(stage, module)
        for stage in [*stages, "emit"]
        for module in (modules if stage in SYNTAX_STAGES else [path])
    ]
    pool = ProcessPoolExecutor(CORES, initializer=gc.disable)
    try:
        answers = pool.map(partial(run_both, native, flags), dumps)
        for stage, of_stage in groupby(dumps, lambda dump: dump.stage):
            with step(f"compare the stage {stage}"):
                for dump in of_stage:
                    ours, theirs = next(answers)
                    if ours != theirs:
                        raise BootstrapError(describe_replies(dump, ours, theirs))
            if ours.status != 0:
                return f"The compilers agree, and both refuse {path}:\n{ours.text}".rstrip()
    finally:
        pool.shutdown(cancel_futures=True)
    return f"The compilers agree on {path} at every stage."


def module_paths(path: str) -> list[str]:
    """The files of the program, with the entry last. It is alone if it cannot be linked."""
    invocation = read_invocation(["check", path])
    try:
        modules = on_large_stack(lambda: link_file(invocation, Disk(), path)).modules
    except CommandError:
        return [path]
    library = {f.read_bytes(): str(f) for f in data_root().glob("language/library/*.flang")}
    return [library.get(module.source.encode(), module.path) for module in modules]


def run_both(native: Path, flags: Sequence[str], dump: Dump) -> tuple[Reply, Reply]:
    command = ["emit", "--target", "c"] if dump.stage == "emit" else ["dump", "--stage", dump.stage]
    words = [*command, dump.path, "--library", str(data_root() / "language/library"), *flags]
    done = subprocess.run([native, *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    theirs = Reply(done.returncode, HINT.sub("", done.stdout.decode(errors="replace")))
    return run_reference(words), theirs


def run_reference(words: list[str]) -> Reply:
    """It takes over the output streams of the worker."""
    with tempfile.TemporaryFile() as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
        try:
            status = run_command_line(words)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            return Reply(1, f"crashed at {Path(place.filename).name}:{place.lineno}: {error!r}")
        output.seek(0)
        return Reply(status, output.read().decode(errors="replace"))


def describe_replies(dump: Dump, ours: Reply, theirs: Reply) -> str:
    report = [f"the compilers first differ at the stage {dump.stage}, on {dump.path}."]
    if ours.status != theirs.status:
        for label, reply in zip(LABELS, (ours, theirs), strict=True):
            said = reply.text.splitlines() if reply.status else []
            report += [f"{label} {describe_ending(reply.status)}.", *(f"  {s}" for s in said[:10])]
        return "\n".join(report)
    if dump.stage == "emit" and ours.status == 0:
        files = emitted_files(ours), emitted_files(theirs)
        if names := differing_names(*files):
            return "\n".join([*report, *describe_files(names, *files, LABELS)])
    found = next(compare_lines(dump_lines(ours.text), dump_lines(theirs.text)))
    return "\n".join([*report, *describe_difference("the dump", found, LABELS)])


def emitted_files(reply: Reply) -> dict[str, bytes]:
    listed = json.loads(reply.text.rstrip("\n").rpartition("\n")[2])["files"]
    return {file["path"]: file["content"].encode() for file in listed}


def dump_lines(text: str) -> Iterator[Line]:
    """A function lasts until the next line at the margin, or the next token there."""
    lines = text.split("\n")
    function = None
    for number, line in enumerate(lines, 1):
        if heading := HEADING.match("\n".join(lines[number - 1 : number + 1])):
            function = heading[1] or f"«{heading[2]}»"
        elif re.match(r"\w+ «|\d+:1 (?!dedent)", line):
            function = None
        yield Line(number, line, function)
