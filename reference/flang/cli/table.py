"""The commands and flags, as the rows of `language/commands.tsv`.

`takes` is `-` for nothing, `N` for a whole number, lower-case choices between `|`, or the
upper-case name of any text. The `scope` of a command is `both` compilers or `flang` alone; that
of a flag is its command, or `*` for all. `{targets}` stands for the folders of `targets/`.
"""

from dataclasses import dataclass

from flang.root import data_root, data_text


@dataclass(slots=True, frozen=True)
class Usage:
    is_command: bool
    name: str
    alias: str
    takes: str
    scope: str
    is_required: bool
    example: str
    english: str
    russian: str


def target_names() -> list[str]:
    return sorted(path.name for path in (data_root() / "targets").iterdir() if path.is_dir())


def load_usages() -> list[Usage]:
    usages = []
    text = data_text("language/commands.tsv").replace("{targets}", "|".join(target_names()))
    for row in text.split("\n")[1:-1]:
        kind, name, alias, takes, scope, need, example, english, russian = row.split("\t")
        is_command, is_required = kind == "command", need == "required"
        usages.append(
            Usage(
                is_command,
                name,
                alias,
                takes,
                scope,
                is_required,
                example,
                english,
                russian,
            )
        )
    return usages


def find_usage(usages: list[Usage], is_command: bool, word: str) -> Usage | None:
    for usage in usages:
        if usage.is_command == is_command and word in (usage.name, usage.alias) and word != "-":
            return usage
    return None


def written_usage(usage: Usage) -> str:
    return usage.name if usage.takes == "-" else f"{usage.name} {usage.takes}"


def synopsis(usages: list[Usage], command: Usage) -> str:
    required = [written_usage(u) for u in usages if u.scope == command.name and u.is_required]
    return " ".join(["flang", written_usage(command), *required])
