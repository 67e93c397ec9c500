"""The manual page under mandoc, and the completions in the real shells.

They are made here from the table with some rows added, as a later version might add them.
"""

import os
import pty
import re
import select
import subprocess
from dataclasses import replace

import pytest

from flang.cli.table import Usage, load_usages
from flang_release.completions import bash_completion, fish_completion, zsh_completion
from flang_release.manual import manual_page
from support.tools import require_tool

pytestmark = pytest.mark.slow

AWKWARD = '.it\'s [a]: \\n "$(touch hurt)" `touch hurt` «{0}»' + " .dot" * 20
ADDED = [
    Usage(True, "survey paths", "-", "FILE", "both", False, "flang survey paths", AWKWARD, ""),
    Usage(True, "weigh", "-", "heavy|light FILE", "flang", False, "flang weigh", "weigh it", ""),
    Usage(False, "--scale", "-", "grams|ounces", "weigh|survey paths", False, "-", AWKWARD, ""),
]
USAGES = [
    *(replace(u, takes=f"{u.takes}|zeta") if u.name == "--target" else u for u in load_usages()),
    *ADDED,
]
# What is typed before Tab, and the line after it.
COMPLETED = {
    "flang che": "flang check",
    "flang bui": "flang build",
    "flang --lang ru em": "flang --lang ru emit",
    "flang --lang=ru em": "flang --lang=ru emit",
    "flang help du": "flang help dump",
    "flang check pa": "flang check parcels.flang",
    "flang check parcels.flang мо": "flang check parcels.flang мой\\ файл.flang",
    "flang emit --no-c": "flang emit --no-cli",
    "flang io --no-c": "flang io --no-clock",
    "flang check --no-cl": "flang check --no-cl",
    "flang check --timi": "flang check --timings",
    "flang emit --target z": "flang emit --target zeta",
    "flang emit --target=z": "flang emit --target=zeta",
    "flang emit --out ou": "flang emit --out outside/",
    "flang build -o outl": "flang build -o outline.txt",
    "flang run --max-steps parc": "flang run --max-steps parc",
    "flang fts co": "flang fts compile",
    "flang fts run fe": "flang fts run fees.fts",
    "flang fts run --input outl": "flang fts run --input outline.txt",
    "flang sur": "flang survey",
    "flang survey p": "flang survey paths",
    "flang survey paths pa": "flang survey paths parcels.flang",
    "flang weigh --scale ou": "flang weigh --scale ounces",
    "flang weigh --scale grams li": "flang weigh --scale grams light",
}
# Each shell binds Ctrl-T to append the line being edited to a file, and to clear it.
SHELLS = {
    "bash": (
        ["--noprofile", "--rcfile", "../start"],
        bash_completion,
        """source ../_flang
        bind -x '"\\C-t": echo "$READLINE_LINE" >> ../lines; READLINE_LINE='""",
    ),
    "zsh": (
        ["-d"],
        zsh_completion,
        """fpath=(~ $fpath); autoload compinit; compinit -u -D; bindkey -e
        note() { print -r -- $BUFFER >> ../lines; BUFFER= }; zle -N note; bindkey '^T' note""",
    ),
    "fish": (
        ["--init-command", "source ../start"],
        fish_completion,
        """source ../_flang; function flang; end
        bind \\ct 'commandline >> ../lines; commandline ""'""",
    ),
}


def run_mandoc(page, *flags):
    command = [require_tool("mandoc"), *flags]
    return subprocess.run(command, input=page, capture_output=True, text=True)


def test_the_page_passes_the_lint():
    for usages in load_usages(), USAGES:
        done = run_mandoc(manual_page(usages), "-Tlint")
        assert (done.returncode, done.stdout + done.stderr) == (0, "")
    assert run_mandoc(manual_page(USAGES) + ".RE\n", "-Tlint").returncode != 0


def test_the_page_shows_every_row_as_it_is_written():
    shown = " ".join(
        re.sub(".\b", "", run_mandoc(manual_page(USAGES), "-Tutf8", "-Owidth=999").stdout).split()
    )
    for usage in USAGES:
        assert usage.english[1:] in shown
        assert (usage.name if usage.takes == "-" else f"{usage.name} {usage.takes}") in shown
        assert usage.example in shown


def read_until(terminal, is_done):
    """Keep the terminal drained. The wait is long only if the shell has stopped answering."""
    shown = b""
    for _ in range(6000):
        if is_done():
            return shown
        if select.select([terminal], [], [], 0.01)[0]:
            shown += os.read(terminal, 65536)
    pytest.fail(f"the shell did not answer: {shown.decode(errors='replace')}")


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(shell, tmp_path):
    flags, make_completion, start = SHELLS[shell]
    (tmp_path / "_flang").write_text(make_completion(USAGES))
    for name in "start", ".zshrc":
        (tmp_path / name).write_text(f"{start}\necho > ../lines\n")
    # Without it, fish starts a reading of all the system's manual pages that outlives the test.
    (tmp_path / ".local/share/fish/generated_completions").mkdir(parents=True)
    work, lines = tmp_path / "work", tmp_path / "lines"
    for name in "build", "outside":
        (work / name).mkdir(parents=True)
    for name in "parcels.flang", "мой файл.flang", "fees.fts", "outline.txt":
        (work / name).touch()
    lines.touch()
    keyboard, terminal = pty.openpty()
    variables = {"HOME": tmp_path, "PATH": os.environ["PATH"], "TERM": "vt100", "LC_ALL": "C.UTF-8"}
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    command = [require_tool("setsid"), "--ctty", require_tool(shell), *flags, "-i"]
    with subprocess.Popen(command, cwd=work, env=variables, **streams) as child:
        try:
            for count, keys in enumerate(["", *(f"{typed}\t\x14" for typed in COMPLETED)], 1):
                os.write(keyboard, keys.encode())
                read_until(keyboard, lambda count=count: lines.read_text().count("\n") >= count)
        finally:
            child.kill()
            os.close(keyboard)
            os.close(terminal)
    found = [line.strip() for line in lines.read_text().splitlines()[1:]]
    assert dict(zip(COMPLETED, found, strict=True)) == COMPLETED
    assert not (work / "hurt").exists()
