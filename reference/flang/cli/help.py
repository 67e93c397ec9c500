"""The commands `help` and `version`. Help is a view of the table of commands."""

from flang.cli.invocation import Invocation
from flang.cli.output import FINE, plain_catalogue, write_output
from flang.cli.table import Usage, find_usage, load_usages, synopsis, written_usage
from flang.messages import Message, Series, render_message, say
from flang.root import version

SUMMARY_COLUMN = 24


def summary(usage: Usage, language: str) -> str:
    return usage.russian if language == "ru" else usage.english


def help_row(usage: Usage, language: str) -> str:
    form = "  " + ("" if usage.alias == "-" else f"{usage.alias}, ") + written_usage(usage)
    if len(form) + 2 > SUMMARY_COLUMN:
        return f"{form}\n{' ' * SUMMARY_COLUMN}{summary(usage, language)}"
    return form.ljust(SUMMARY_COLUMN) + summary(usage, language)


def help_section(usages: list[Usage], language: str, title: str, scope: str) -> list[Message]:
    rows = [help_row(usage, language) for usage in usages if scope in usage.scope.split("|")]
    return [Series((say(title), *rows), "\n")] if rows else []


def overview(usages: list[Usage], language: str) -> list[Message]:
    return [
        say("help-usage", "flang COMMAND [FILE] [FLAGS]"),
        *help_section(usages, language, "help-commands", "both"),
        *help_section(usages, language, "help-native", "flang"),
        *help_section(usages, language, "help-common", "*"),
        say("help-more"),
    ]


def command_help(usages: list[Usage], language: str, command: Usage) -> list[Message]:
    return [
        say("help-usage", f"{synopsis(usages, command)}\n  {summary(command, language)}"),
        *help_section(usages, language, "help-flags", command.name),
        *help_section(usages, language, "help-common", "*"),
        Series((say("help-example"), command.example), "\n  "),
    ]


def help_command(invocation: Invocation) -> int:
    usages, language = load_usages(), invocation.flags.get("--lang", "en")
    topic = find_usage(usages, True, invocation.paths[0]) if invocation.paths else None
    parts = overview(usages, language) if topic is None else command_help(usages, language, topic)
    write_output(render_message(plain_catalogue(invocation), Series(tuple(parts), "\n\n")) + "\n")
    return FINE


def version_command(_: Invocation) -> int:
    write_output(f"flang {version()}\n")
    return FINE
