"""The pages link only to what is there, and what the README and the tutorial show works."""

import os
import re
import subprocess

import pytest

from flang.root import data_root
from support.command_line import run_reference
from support.tools import require_tool

ROOT = data_root()
PATTERNS = ["*.md", "docs/**/*.md", "language/**/*.md", "tests/**/*.md"]
PAGES = sorted(page for pattern in PATTERNS for page in ROOT.glob(pattern))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_found(tmp_path):
    (tmp_path / "a.md").write_text("# 1. Top\n[a](a.md#1-top) [b](b.md) [c](#end)")
    assert list(broken_links(tmp_path / "a.md")) == ["b.md", "#end"]


def test_the_program_in_the_readme_passes_its_example():
    (program,) = blocks(ROOT / "README.md", "flang")
    reply = run_reference(["test", "-", "--json"], program.encode())
    assert (reply.status, reply.json["passed"]) == (0, 1)


def test_the_first_steps_in_the_readme_work(flang, tmp_path):
    require_tool("cc")
    script = "".join(block for block in blocks(ROOT / "README.md", "sh") if "examples/" in block)
    links = {
        "build/flang": flang,
        "examples": ROOT / "examples",
        "LICENSE": ROOT / "LICENSE",
    }
    for name, target in links.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).symlink_to(target)
    environment = {"PATH": os.environ["PATH"], "CFLAGS": "-O0"}
    shown = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, env=environment, text=True)
    assert "[2, 3, 5, 7, 11, 13, 17, 19, 23, 29]\n" in shown
    assert "\n     8 the\n" in shown
    assert '{"ok":true,' in shown


def patched(source, difference):
    """The source after the change in a `diff` block, whose old lines it must hold once."""
    lines = difference.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert source.count(old) == 1, old
    return source.replace(old, new)


def transcript(session, directory, environment):
    """A `console` block's commands, each with what it prints now on both streams."""
    shown = ""
    for command in re.findall(r"^\$ (.*)", session, re.M):
        printed = subprocess.check_output(
            ["sh", "-c", f"exec 2>&1; {command}; true"], cwd=directory, env=environment, timeout=120
        )
        shown += f"$ {command}\n{printed.decode()}"
    return shown


def follow(page, file, flang, directory):
    """Write a page's program into a file, block by block, and try each command on the way.

    A block that has a name after its language is a file of its own.
    """
    (directory / "bin").mkdir()
    (directory / "bin/flang").symlink_to(flang)
    environment = {"PATH": f"{directory / 'bin'}:{os.environ['PATH']}", "CFLAGS": "-O0"}
    source = ""
    for language, name, block in re.findall(
        r"^```(\w*) ?(\S*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S
    ):
        match language:
            case _ if name:
                (directory / name).write_text(block, "utf-8")
            case "flang" | "fts":
                source = f"{source}\n{block}" if source else block
            case "diff":
                source = patched(source, block)
            case _:
                (directory / file).write_text(source, "utf-8")
                assert transcript(block, directory, environment) == block


def test_the_tutorial_shows_what_its_reader_sees(flang, tmp_path):
    require_tool("cc")
    follow(ROOT / "docs/tutorial.md", "chart.flang", flang, tmp_path)
    assert os.access(tmp_path / "chart", os.X_OK)


def test_the_page_on_processes_shows_what_its_reader_sees(flang, tmp_path):
    follow(ROOT / "docs/processes.md", "bank.flang", flang, tmp_path)


@pytest.mark.slow
def test_the_page_on_models_shows_what_its_reader_sees(flang, tmp_path):
    require_tool("cc")
    (tmp_path / "self").symlink_to(ROOT / "self")
    follow(ROOT / "docs/models.md", "hire.fts", flang, tmp_path)


def test_the_page_on_checks_shows_the_real_report(flang, tmp_path):
    page = ROOT / "docs/checks.md"
    (tmp_path / "crates.flang").write_text(blocks(page, "flang")[0], "utf-8")
    session = blocks(page, "console")[0]
    environment = {"PATH": f"{flang.parent}:{os.environ['PATH']}"}
    assert transcript(session, tmp_path, environment) == session
