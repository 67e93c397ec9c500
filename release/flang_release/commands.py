"""The table that `--help` is printed from, in the form that a manual page and a shell want.

A command is known by its first word. Any lower-case words after it, as in `report checks`, are the
choices for its first operand.
"""

from dataclasses import dataclass
from enum import Enum

from flang.cli.table import Usage


class Value(Enum):
    """What may be offered for a word that has no list of choices."""

    NOTHING = "nothing"
    TEXT = "text"
    FILE = "file"
    DIRECTORY = "directory"


@dataclass(frozen=True, slots=True)
class Flag:
    names: list[str]
    summary: str
    value: Value
    choices: list[str]


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    summary: str
    choices: list[str]
    takes_sources: bool
    flags: list[Flag]


def flag_names(usage: Usage) -> list[str]:
    return [usage.name] if usage.alias == "-" else [usage.alias, usage.name]


def flag_usages(usages: list[Usage], command: str) -> list[Usage]:
    """The flags of a command, or with `*` those that every command takes."""
    flags = [usage for usage in usages if not usage.is_command]
    return [flag for flag in flags if command in (s.split()[0] for s in flag.scope.split("|"))]


def choices_in(word: str) -> list[str]:
    return word.split("|") if word[0].islower() else []


def read_flags(usages: list[Usage], command: str) -> list[Flag]:
    values = {"-": Value.NOTHING, "FILE": Value.FILE, "DIR": Value.DIRECTORY}
    return [
        Flag(flag_names(u), u.english, values.get(u.takes, Value.TEXT), choices_in(u.takes))
        for u in flag_usages(usages, command)
    ]


def read_commands(usages: list[Usage]) -> list[Command]:
    rows: dict[str, list[Usage]] = {}
    for usage in usages:
        if usage.is_command:
            rows.setdefault(usage.name.split()[0], []).append(usage)
    commands = []
    for name, forms in rows.items():
        operands = [f"{form.name} {form.takes}".split()[1].strip("[]") for form in forms]
        choices = [choice for operand in operands for choice in choices_in(operand)]
        commands.append(
            Command(
                name,
                "; ".join(form.english for form in forms),
                list(rows) if "COMMAND" in operands else choices,
                any("FILE" in form.takes or "PATH" in form.takes for form in forms),
                read_flags(usages, name),
            )
        )
    return commands
