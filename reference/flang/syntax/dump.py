"""The stages `tokens` and `tree` as text. The tree is an outline of its JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from flang.library.json import Json, print_json, quote
from flang.syntax.ast import function_json, program_json
from flang.syntax.keywords import Lexicon
from flang.syntax.parser import file_tokens
from flang.syntax.tokens import Token, whole_tokens
from flang.syntax.tree import FileSyntax

DEEPEST_INDENT = 100  # Past it lines are indented no further, so that the text stays linear.


def dump_tokens(lexicon: Lexicon, module: int, text: str) -> str:
    return "".join(map(token_line, whole_tokens(file_tokens(lexicon, module, text))))


def token_line(token: Token) -> str:
    text = f" {quote(token.text)}" if token.text else ""
    return f"{token.span.line}:{token.span.column} {token.kind}{text}\n"


def dump_tree(file: FileSyntax) -> str:
    lines: list[str] = []
    add_outline(lines, "", "file", program_json([replace(file, functions=[])]))
    for function in file.functions:
        add_outline(lines, "", f"function «{function.name}»", function_json(function))
    return "".join(lines)


def outline_members(value: Json) -> list[tuple[str, Json]]:
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [(str(position), each) for position, each in enumerate(value, 1)]
    return []


def add_outline(lines: list[str], indent: str, label: str, value: Json) -> None:
    """Spans and scalars stand on the line of the label, and other members on lines below it."""
    members = outline_members(value)
    flat = [(name, each) for name, each in members if name == "span" or not outline_members(each)]
    shown = "".join(f" {name}={print_json(each, False)}" for name, each in flat)
    lines.append(f"{indent}{label}{shown}\n")
    for name, each in members:
        if name != "span" and outline_members(each):
            add_outline(lines, (indent + " ")[:DEEPEST_INDENT], name, each)
