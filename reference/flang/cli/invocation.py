"""Read the words of a command line into an invocation, as the table of commands directs.

Reading goes on after a mistake, so that `--json` and `--lang` shape its report wherever they stand.
"""

import re
from dataclasses import dataclass, field

from flang.cli.table import Usage, find_usage, synopsis
from flang.library.json import quote
from flang.messages import Message, say

MAX_COUNT = 2**53 - 1


@dataclass(slots=True)
class Invocation:
    """`flags` has each flag by its full name, with `""` for one that takes no value."""

    command: str = ""
    paths: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)  # What follows `--`, for a plan.
    flags: dict[str, str] = field(default_factory=dict)
    mistakes: list[Message] = field(default_factory=list)


def flag_count(invocation: Invocation, flag: str, default: int) -> int:
    return int(float(invocation.flags[flag])) if flag in invocation.flags else default


def wants_json(invocation: Invocation) -> bool:
    flags, command = invocation.flags, invocation.command
    only_json = command == "ast" or (command == "emit" and "--out" not in flags)
    is_asked = "--json" in flags or "--pretty" in flags
    return is_asked or command == "facts" or (only_json and not invocation.mistakes)


def value_mistake(flag: Usage, value: str) -> Message | None:
    if flag.takes == "N":
        is_count = re.fullmatch("[0-9]{1,16}", value) and float(value) <= MAX_COUNT
        return None if is_count else say("cli-bad-count", flag.name, quote(value))
    choices = flag.takes.split("|")
    if flag.takes[0].islower() and value not in choices:
        return say("cli-bad-choice", flag.name, quote(value), ", ".join(choices))
    if flag.takes == "DIR" and not value:
        return say("cli-missing-value", flag.name, flag.takes)
    return None


def set_flag(invocation: Invocation, flag: Usage, value: str | None) -> None:
    mistake: Message | None
    if flag.takes == "-":
        mistake = None if value is None else say("cli-surplus-value", flag.name)
    elif value is None:
        mistake = say("cli-missing-value", flag.name, flag.takes)
    else:
        mistake = value_mistake(flag, value)
    if mistake is None:
        invocation.flags[flag.name] = value or ""
    else:
        invocation.mistakes.append(mistake)


def read_words(usages: list[Usage], words: list[str]) -> Invocation:
    """Sort the words into flags and the rest, which for now all count as paths."""
    invocation = Invocation()
    rest = iter(words)
    for word in rest:
        if word == "--":
            invocation.arguments = list(rest)
        elif word == "-" or not word.startswith("-"):
            invocation.paths.append(word)
        else:
            name, has_value, value = word.partition("=")
            flag = find_usage(usages, False, name)
            if flag is None:
                invocation.mistakes.append(say("cli-unknown-flag", quote(name)))
            elif has_value:
                set_flag(invocation, flag, value)
            else:
                set_flag(invocation, flag, None if flag.takes == "-" else next(rest, None))
    return invocation


def unknown_command(usages: list[Usage], word: str) -> Message:
    commands = ", ".join(usage.name for usage in usages if usage.is_command)
    return say("cli-unknown-command", quote(word), commands)


def topics(command: Usage) -> list[str]:
    """The words of which one must come before a command's file, if it has any."""
    return command.takes.split(" ")[0].split("|") if command.takes[0].islower() else []


def command_mistakes(usages: list[Usage], command: Usage, invocation: Invocation) -> list[Message]:
    mistakes: list[Message] = []
    paths = invocation.paths
    words = topics(command)
    count = 1 if words else 0
    most = {"-": 0, "PATH...": len(paths)}.get(command.takes, count + 1)
    if words and paths and paths[0] not in words:
        return [say("cli-bad-choice", command.name, quote(paths[0]), ", ".join(words))]
    if len(paths) > most:
        mistakes.append(say("cli-surplus-word", quote(paths[most]), synopsis(usages, command)))
    if command.name == "help":
        unknown = [word for word in paths if find_usage(usages, True, word) is None]
        return mistakes + [unknown_command(usages, word) for word in unknown]
    if command.takes.split(" ")[count][0] not in "-[" and len(paths) <= count:
        mistakes.append(say("cli-missing-file", command.name, command.example))
    for flag in usages:
        is_given = flag.name in invocation.flags
        if is_given and flag.scope != "*" and command.name not in flag.scope.split("|"):
            mistakes.append(say("cli-foreign-flag", flag.name, flag.scope, command.name))
        if not is_given and flag.is_required and flag.scope == command.name:
            mistakes.append(say("cli-missing-flag", command.name, flag.name, flag.takes))
    return mistakes


def parse_invocation(usages: list[Usage], words: list[str]) -> Invocation:
    invocation = read_words(usages, words)
    paths = invocation.paths
    if "--version" in invocation.flags:
        return Invocation("version", flags=invocation.flags, mistakes=invocation.mistakes)
    if "--help" in invocation.flags and paths[:1] != ["help"]:
        paths = ["help", *paths[:1]]
    invocation.command, *invocation.paths = paths or ["help"]
    command = find_usage(usages, True, invocation.command)
    if command is None:
        invocation.mistakes.insert(0, unknown_command(usages, invocation.command))
        return invocation
    if "--" not in command.takes:
        invocation.paths += invocation.arguments
        invocation.arguments = []
    invocation.mistakes += command_mistakes(usages, command, invocation)
    return invocation
