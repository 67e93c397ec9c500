"""The manual page: its prose is a template, and its commands and flags come from the table."""

import re
import textwrap

from flang.cli.table import Usage, synopsis
from flang.messages import fill_holes
from flang.root import data_text, version
from flang_release.commands import flag_names, flag_usages

LONGEST_LINE = 76  # mandoc wants at most 80, with the escape that may start a line.


def manual_page(usages: list[Usage]) -> str:
    commands = [line for u in usages if u.is_command for line in describe_command(usages, u)]
    common = [line for flag in flag_usages(usages, "*") for line in describe_flag(flag)]
    holes = [version(), "\n".join(commands), "\n".join(common)]
    return fill_holes(data_text("release/tarball/flang.1.in"), holes)


def describe_command(usages: list[Usage], command: Usage) -> list[str]:
    flags = flag_usages(usages, command.name.split()[0])
    return [
        f".SS {roff(command.name)}",
        marked_up(synopsis(usages, command)),
        ".PP",
        sentence(command.english),
        *(line for flag in flags for line in describe_flag(flag)),
        *(".PP", "Example:", ".RS", ".nf", roff(command.example), ".fi", ".RE"),
    ]


def describe_flag(flag: Usage) -> list[str]:
    written = ", ".join(flag_names(flag)) + ("" if flag.takes == "-" else f" {flag.takes}")
    need = ["It is required."] if flag.is_required else []
    return [".TP", marked_up(written), sentence(flag.english), *need]


def marked_up(form: str) -> str:
    """What is typed as it stands is bold, and what is to be replaced is italic."""
    words = re.split(r"([A-Z]+|[a-z-][a-z0-9-]*)", form)
    return "".join(
        f"\\f{'I' if word.isupper() else 'B'}{roff(word)}\\fR" if index % 2 else roff(word)
        for index, word in enumerate(words)
    )


def sentence(summary: str) -> str:
    text = roff(summary[0].upper() + summary[1:] + ".")
    lines = textwrap.wrap(text, LONGEST_LINE, break_long_words=False, break_on_hyphens=False)
    return "\n".join(lines).replace("\n.", "\n\\&.")


def roff(text: str) -> str:
    """Text that shows as it is: a hyphen or a quote in it can be pasted into a shell."""
    names = {"\\": r"\e", "-": r"\-", "'": r"\(aq", '"': r"\(dq", "`": r"\(ga", "~": r"\(ti"}
    escaped = "".join(names.get(c, c if c.isascii() else f"\\[u{ord(c):04X}]") for c in text)
    return "\\&" + escaped if text.startswith(".") else escaped
