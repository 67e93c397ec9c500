"""Run one command line in both compilers, which must answer alike."""

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from flang.cli.main import run_command_line


@dataclass
class Reply:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out if self.status == 0 else self.err)

    @property
    def places(self):
        """Each diagnostic as (file, line, code), the entry's file being None."""
        found = self.json["diagnostics"]
        return [(d["span"].get("file"), d["span"]["line"], d["code"]) for d in found]

    @property
    def messages(self):
        return [diagnostic["message"] for diagnostic in self.json["diagnostics"]]


def run_reference(words, stdin=b""):
    """flang0, in this process, with its three streams pointed at files."""
    saved = [os.dup(stream) for stream in range(3)]
    with tempfile.TemporaryDirectory() as directory:
        paths = [Path(directory, name) for name in ("in", "out", "err")]
        paths[0].write_bytes(stdin)
        try:
            for stream, path in enumerate(paths):
                with open(path, "wb" if stream else "rb") as file:
                    os.dup2(file.fileno(), stream)
            status = run_command_line(list(words))
        finally:
            for stream, copy in enumerate(saved):
                os.dup2(copy, stream)
                os.close(copy)
        return Reply(status, paths[1].read_bytes().decode(), paths[2].read_bytes().decode())


def run_with_hints(flang, words, stdin=b""):
    done = subprocess.run(
        [flang, *words], input=stdin, capture_output=True, timeout=60, check=False
    )
    return Reply(done.returncode, done.stdout.decode(), done.stderr.decode())


def without_hints(text):
    return re.sub(r"^ += help: .*\n", "", text, flags=re.M)


def run_native(flang, words, stdin=b""):
    """The native compiler, less its hints, which flang0 does not give."""
    reply = run_with_hints(flang, words, stdin)
    return Reply(reply.status, reply.out, without_hints(reply.err))


def run_both(flang, *words, stdin=b""):
    reply = run_reference(words, stdin)
    assert run_native(flang, words, stdin) == reply
    return reply


def write_files(files):
    """Write text or bytes at paths from the working directory."""
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def module(name, *headers, functions=()):
    """A module with these header lines, whose functions each return 1."""
    lines = [f"module «{name}»", *(f"  {header}" for header in headers)]
    lines += [f"total function «{function}»\n  returns number\n  1" for function in functions]
    return "\n".join(lines) + "\n"


def written(directory, text):
    (directory / "program.flang").write_text(text, encoding="utf-8")
    return str(directory / "program.flang")
