"""A program after linking: its modules in program order, the entry last."""

from dataclasses import dataclass

from flang.syntax.tree import FileSyntax


@dataclass(slots=True)
class Import:
    module: int
    admitted: list[str] | None


@dataclass(slots=True)
class TextFile:
    path: str
    text: str


@dataclass(slots=True)
class Module:
    """A diagnostic calls the file `path` in text and `place` in JSON, which omits the entry's."""

    place: str
    is_library: bool
    source: str
    syntax: FileSyntax
    imports: list[Import]
    embedded_files: dict[str, str]
    embedded_folders: dict[str, list[TextFile]]
    path: str = ""
