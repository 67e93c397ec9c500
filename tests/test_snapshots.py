"""Every diagnostic code has an entry in the manual, and a snapshot of its text in each language.

After a deliberate change, run these with FLANG_UPDATE_SNAPSHOTS=1, without -n, and read the diff.
"""

import os
import pty
import re
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from flang.root import data_root
from support.command_line import run_with_hints, write_files
from support.diagnostic_samples import SAMPLES

SNAPSHOTS = Path(__file__).parent / "snapshots/diagnostics.txt"
LANGUAGES = ["en", "ru"]
REFERENCE = [sys.executable, "-m", "flang"]


def catalogue_codes():
    tables = [path.read_text("utf-8") for path in data_root().glob("language/messages/*.tsv")]
    codes = {row.split("\t")[1] for table in tables for row in table.split("\n")[1:-1]} - {"-"}
    # The codes of models have their own chapter, and their samples in test_fts_*.py.
    return {code for code in codes if not code.startswith("FTS_")}


def snapshots():
    pieces = re.split(r"^=== (.*)\n", SNAPSHOTS.read_text("utf-8"), flags=re.M)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def interrupted(command):
    """What a command says when Ctrl-C answers its prompt."""
    keyboard, terminal = pty.openpty()
    streams = {"stdin": terminal, "stdout": terminal, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **streams) as child:
        os.close(terminal)
        while b"?" not in os.read(keyboard, 4096):
            pass
        os.write(keyboard, b"\x03")
        shown = child.communicate(timeout=60)[1].decode()
    os.close(keyboard)
    return shown


def starved(command):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (6 << 30, 6 << 30))

    return subprocess.run(command, capture_output=True, preexec_fn=limit).stderr.decode()


def shown_by(flang, code, language):
    sample = SAMPLES[code]
    write_files({"a.flang": sample.source, **sample.files})
    words = [*sample.command.split(), "--lang", language]
    if code == "FLANG_IO_INTERRUPTED":
        return interrupted([flang, *words])
    if code == "FLANG_MEMORY":
        return starved([*REFERENCE, *words])
    reply = run_with_hints(flang, words, sample.stdin)
    return "".join((reply.err + reply.out).splitlines(keepends=True)[: sample.line_count])


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("code", SAMPLES)
def test_the_text_of_a_code(flang, tmp_path, monkeypatch, code, language):
    monkeypatch.chdir(tmp_path)
    shown, title = shown_by(flang, code, language), f"{code} {language}"
    assert re.search(rf"\b{code}\b", shown), shown
    if os.environ.get("FLANG_UPDATE_SNAPSHOTS"):
        updated = sorted((snapshots() | {title: shown}).items())
        SNAPSHOTS.write_text("".join(f"=== {name}\n{text}" for name, text in updated), "utf-8")
    assert shown == snapshots()[title]


def test_every_code_has_its_snapshots():
    codes = catalogue_codes()
    assert set(SAMPLES) == codes
    assert set(snapshots()) == {f"{code} {language}" for code in codes for language in LANGUAGES}


def test_every_code_has_an_entry_in_the_manual():
    manual = (data_root() / "docs/errors.md").read_text("utf-8")
    assert set(re.findall(r"^\| `([A-Z_]+)` \| .+ \| .+ \|$", manual, re.M)) == catalogue_codes()
