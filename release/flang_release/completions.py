"""Completions for bash, zsh and fish. Each is a template, with the table's part filled in.

All three let flags stand before the command, and so know which flags are followed by a value.
"""

import re
from shlex import quote

from flang.cli.table import Usage
from flang.messages import fill_holes
from flang.root import data_text
from flang_release.commands import Command, Flag, Value, read_commands, read_flags


def valued_names(commands: list[Command], common: list[Flag]) -> list[str]:
    flags = [*(flag for command in commands for flag in command.flags), *common]
    return sorted({name for f in flags if f.value != Value.NOTHING for name in f.names})


def bash_completion(usages: list[Usage]) -> str:
    commands, common = read_commands(usages), read_flags(usages, "*")

    def names(flags: list[Flag]) -> str:
        return quote(" ".join(name for flag in flags for name in flag.names))

    def value_case(flag: Flag) -> str:
        choices = f" choices={quote(' '.join(flag.choices))}" if flag.choices else ""
        return f"        {'|'.join(flag.names)}) value={flag.value.value}{choices} ;;"

    flags = [*(flag for command in commands for flag in command.flags), *common]
    value_cases = dict.fromkeys(value_case(f) for f in flags if f.value != Value.NOTHING)
    command_cases = [
        f"        {c.name}) flags={names(c.flags)} choices={quote(' '.join(c.choices))}"
        f" value={'source' if c.takes_sources else 'text'} ;;"
        for c in commands
    ]
    holes = [
        "|".join(valued_names(commands, common)),
        quote(" ".join(command.name for command in commands)),
        "\n".join(command_cases),
        "\n".join(value_cases),
        names(common),
    ]
    return fill_holes(data_text("release/tarball/flang.bash.in"), holes)


def zsh_completion(usages: list[Usage]) -> str:
    commands, common = read_commands(usages), read_flags(usages, "*")
    cases = []
    for command in commands:
        specs = [spec for flag in command.flags for spec in zsh_specs(flag)]
        if command.choices:
            specs.append(f"2:{command.name}:({' '.join(command.choices)})")
        if command.takes_sources:
            specs.append('*:source:_files -g "*.(flang|fts)(-.)"')
        cases.append(f"  ({command.name}) own=({zsh_words(specs, 4)}\n  ) ;;")
    holes = [
        zsh_words([f"{command.name}:{command.summary}" for command in commands], 2),
        zsh_words([spec for flag in common for spec in zsh_specs(flag)], 2),
        "|".join(valued_names(commands, common)),
        "\n".join(cases),
    ]
    return fill_holes(data_text("release/tarball/flang.zsh.in"), holes)


def zsh_words(words: list[str], indent: int) -> str:
    return "".join(f"\n{' ' * indent}{quote(word)}" for word in words)


def zsh_specs(flag: Flag) -> list[str]:
    summary = re.sub(r"[][\\:]", r"\\\g<0>", flag.summary)
    if flag.value == Value.NOTHING:
        return [f"{name}[{summary}]" for name in flag.names]
    actions = {Value.FILE: "_files", Value.DIRECTORY: "_files -/", Value.TEXT: " "}
    action = f"({' '.join(flag.choices)})" if flag.choices else actions[flag.value]
    return [f"{name}=[{summary}]:{flag.value.value}:{action}" for name in flag.names]


def fish_completion(usages: list[Usage]) -> str:
    commands, common = read_commands(usages), read_flags(usages, "*")
    lines = [f"complete -c flang {fish_flag(flag)}" for flag in common]
    for command in commands:
        within = f"complete -c flang -n '__flang_in {command.name}'"
        lines.append("")
        lines.append(
            f"complete -c flang -n '__flang_at 1' -a {command.name} -d {fish_word(command.summary)}"
        )
        if command.choices:
            first = f"complete -c flang -n '__flang_in {command.name}; and __flang_at 2'"
            lines.append(f"{first} -a {fish_word(' '.join(command.choices))}")
        if command.takes_sources:
            later = "; and not __flang_at 2" if command.choices else ""
            sources = "(__fish_complete_suffix .flang; __fish_complete_suffix .fts)"
            lines.append(f"{within[:-1]}{later}' -k -a '{sources}'")
        lines += [f"{within} {fish_flag(flag)}" for flag in command.flags]
    holes = [" ".join(valued_names(commands, common)), "\n".join(lines)]
    return fill_holes(data_text("release/tarball/flang.fish.in"), holes)


def fish_word(text: str) -> str:
    return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"


def fish_flag(flag: Flag) -> str:
    words = [f"-l {name[2:]}" if name[1] == "-" else f"-s {name[1:]}" for name in flag.names]
    values = {
        Value.NOTHING: [],
        Value.TEXT: ["-x"],
        Value.FILE: ["-r -F"],
        Value.DIRECTORY: ["-x -a '(__fish_complete_directories)'"],
    }
    choices = ["-a", fish_word(" ".join(flag.choices))] if flag.choices else []
    return " ".join([*words, *values[flag.value], *choices, "-d", fish_word(flag.summary)])
