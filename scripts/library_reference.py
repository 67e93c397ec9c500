"""Write `docs/library-reference.md` from the library's sources.

The parser says what a module exports and on which line each part starts. The page quotes those
lines as they are written, under the comment that stands above them.
"""

import sys
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from flang.root import data_root
from flang.syntax.keywords import load_lexicon
from flang.syntax.parser import parse_file
from flang.syntax.tree import FileSyntax, FunctionDeclaration, TypeDeclaration

PAGE = "docs/library-reference.md"
OPENING = """\
# Library reference

Every type and function that [the library](library.md) exports. `make test` runs the examples.
`python scripts/library_reference.py` writes this page from the sources, so edit those.

| Module | Exports |
|---|---|"""

Declaration = TypeDeclaration | FunctionDeclaration


class UndocumentedError(Exception):
    """An export lacks its comment or its example."""


def prose(comments: list[str], owner: str) -> str:
    """Comment lines as Markdown, in which the indented ones are a block of code."""
    if not comments:
        raise UndocumentedError(f"«{owner}» has no comment above it")
    lines = [line.removeprefix("//").removeprefix(" ") for line in comments]
    return "\n".join("  " + line if line.startswith(" ") else line for line in lines)


def is_comment(line: str) -> bool:
    return line.startswith("//")


def block(lines: list[str], start: int) -> list[str]:
    """The line at this index, and those after it that are indented further."""
    indent = lines[start].removesuffix(lines[start].lstrip())
    return [
        lines[start],
        *takewhile(lambda line: line.startswith(indent + " "), lines[start + 1 :]),
    ]


def quoted(declaration: Declaration, lines: list[str]) -> list[str]:
    """A whole type, or a function without its body."""
    start = declaration.span.line - 1
    match declaration:
        case TypeDeclaration():
            return block(lines, start)
        case FunctionDeclaration(examples=[*_, last]):
            return lines[start : last.span.line - 1] + block(lines, last.span.line - 1)
    raise UndocumentedError(f"«{declaration.name}» has no example")


def exports(file: FileSyntax) -> list[Declaration]:
    declarations: list[Declaration] = [*file.types, *file.functions]
    return [each for each in declarations if file.exported is None or each.name in file.exported]


def section(path: Path, file: FileSyntax, lines: list[str]) -> Iterator[str]:
    yield f"## «{file.name}»"
    yield prose(list(takewhile(is_comment, lines)), file.name)
    yield f"Source: [{path.name}](../language/library/{path.name})"
    for each in exports(file):
        above = list(takewhile(is_comment, reversed(lines[: each.span.line - 1])))
        yield f"### {'Type ' if isinstance(each, TypeDeclaration) else ''}«{each.name}»"
        yield prose(above[::-1], each.name)
        yield "\n".join(["```flang", *quoted(each, lines), "```"])


def reference_page(library: Path) -> str:
    lexicon = load_lexicon()
    index, sections = [OPENING], list[str]()
    for path in sorted(library.glob("*.flang")):
        text = path.read_text("utf-8")
        file = parse_file(lexicon, 0, text)
        names = ", ".join(dict.fromkeys(f"«{each.name}»" for each in exports(file)))
        index.append(f"| [«{file.name}»](#{file.name.lower().replace(' ', '-')}) | {names} |")
        try:
            sections += section(path, file, text.split("\n"))
        except UndocumentedError as error:
            raise UndocumentedError(f"{path.name}: {error}") from None
    return "\n\n".join(["\n".join(index), *sections]) + "\n"


def main() -> None:
    try:
        page = reference_page(data_root() / "language/library")
    except UndocumentedError as error:
        sys.exit(str(error))
    (data_root() / PAGE).write_bytes(page.encode())


if __name__ == "__main__":
    main()
