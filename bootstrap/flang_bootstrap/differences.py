"""Compare two sets of files, byte for byte, and say where they first differ.

The printer puts a comment with the flang name above each C function, and closes the function with a
brace in the first column. That is all that is needed to name the function that a line is in.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

Files = Mapping[str, bytes]
Labels = tuple[str, str]

FUNCTION_COMMENT = re.compile(r"/\* («.*» in «.*»).* \*/")
SHOWN_WIDTH = 100


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    function: str | None


@dataclass(frozen=True, slots=True)
class Difference:
    """Two lines that should be equal. One is None if its file has ended."""

    earlier: Line | None
    later: Line | None

    @property
    def place(self) -> Line:
        line = self.earlier or self.later
        assert line is not None
        return line

    @property
    def column(self) -> int:
        if self.earlier is None or self.later is None:
            return 0
        pairs = zip_longest(self.earlier.text, self.later.text)
        return next(column for column, (our, their) in enumerate(pairs) if our != their)


def differing_names(ours: Files, theirs: Files) -> list[str]:
    return sorted(name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name))


def describe_files(names: list[str], ours: Files, theirs: Files, labels: Labels) -> list[str]:
    """Where the first of the differing files `names` begins to differ."""
    first = names[0]
    if first not in ours or first not in theirs:
        return [f"{first} is only in {labels[0] if first in ours else labels[1]}."]
    difference = next(compare_lines(split_lines(ours[first]), split_lines(theirs[first])))
    report = describe_difference(first, difference, labels)
    if first.endswith((".c", ".h")) and difference.place.function is None:
        report += describe_first_function(names, ours, theirs, labels)
    return report


def read_files(directory: Path) -> dict[str, bytes]:
    files = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in files}


def split_lines(content: bytes) -> Iterator[Line]:
    function = None
    for number, text in enumerate(content.decode(errors="surrogateescape").split("\n"), 1):
        if comment := FUNCTION_COMMENT.fullmatch(text):
            function = comment[1]
        yield Line(number, text, function)
        if text.startswith("}"):
            function = None


def compare_lines(ours: Iterator[Line], theirs: Iterator[Line]) -> Iterator[Difference]:
    for our, their in zip_longest(ours, theirs):
        if our is None or their is None or our.text != their.text:
            yield Difference(our, their)


def describe_first_function(
    names: list[str], ours: Files, theirs: Files, labels: Labels
) -> list[str]:
    """A declaration that differs often only echoes a function that does, further down."""

    def function_lines(content: bytes) -> Iterator[Line]:
        return (line for line in split_lines(content) if line.function)

    for name in names:
        if name in ours and name in theirs:
            for found in compare_lines(function_lines(ours[name]), function_lines(theirs[name])):
                return describe_difference(name, found, labels)
    return []


def describe_difference(file: str, found: Difference, labels: Labels) -> list[str]:
    line = found.place
    outside = ", outside any function" if file.endswith(".c") else ""
    where = f", in the function {line.function}" if line.function else outside
    width = max(map(len, labels)) + 1
    return [
        f"{file}:{line.number}{where}:",
        f"  {labels[0] + ':':<{width}} {show_line(found.earlier, found.column)}",
        f"  {labels[1] + ':':<{width}} {show_line(found.later, found.column)}",
    ]


def show_line(line: Line | None, column: int) -> str:
    """The part of the line around a column, with what cannot be seen written as an escape."""
    if line is None:
        return "(no more lines)"
    start = max(0, min(column - SHOWN_WIDTH // 2, len(line.text) - SHOWN_WIDTH))
    end = start + SHOWN_WIDTH
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line.text[start:end])
    return ("…" if start else "") + shown + ("…" if end < len(line.text) else "")
