"""Find the data folders, which are siblings under a root marked by `.flang-root`."""

from functools import cache
from pathlib import Path


@cache
def data_root() -> Path:
    return next(p for p in Path(__file__).resolve().parents if (p / ".flang-root").is_file())


def data_text(path: str) -> str:
    """The text of a data file, as `embedded file` gives it to the compiler in flang."""
    return (data_root() / path).read_bytes().decode()


def version() -> str:
    return data_text("language/VERSION").strip()
