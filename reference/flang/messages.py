"""Messages, and the catalogue that words them.

A stage names a message by its key and fills its holes; the language is chosen only when the
message is shown. The catalogue is the rows of `language/messages/*.tsv`: a key, a code (`-` for
a fragment of another message), and the English and Russian texts, with holes `{0}` to `{9}`.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from flang.root import data_root, data_text

HOLE = re.compile(r"\{([0-9])\}")


@dataclass(slots=True, frozen=True)
class Phrase:
    key: str
    parts: tuple[Message, ...]


@dataclass(slots=True, frozen=True)
class Series:
    parts: tuple[Message, ...]
    separator: str


Message = str | Phrase | Series


@dataclass(slots=True, frozen=True)
class Wording:
    key: str
    area: str
    code: str
    template: str


Catalogue = dict[str, Wording]


def say(key: str, *parts: Message) -> Phrase:
    return Phrase(key, parts)


@cache
def load_catalogue(language: str) -> Catalogue:
    """The wordings in `language`, "en" or "ru", by file name and then as written."""
    catalogue: Catalogue = {}
    for path in sorted((data_root() / "language/messages").glob("*.tsv")):
        for row in data_text(f"language/messages/{path.name}").split("\n")[1:-1]:
            key, code, english, russian = row.split("\t")
            catalogue[key] = Wording(key, path.stem, code, russian if language == "ru" else english)
    return catalogue


def render_message(catalogue: Catalogue, message: Message) -> str:
    match message:
        case str():
            return message
        case Series(parts, separator):
            return separator.join(render_message(catalogue, part) for part in parts)
        case Phrase(key, parts):
            texts = [render_message(catalogue, part) for part in parts]
            return fill_holes(catalogue[key].template, texts)


def fill_holes(template: str, texts: list[str]) -> str:
    return HOLE.sub(lambda hole: texts[int(hole[1])], template)


def message_code(catalogue: Catalogue, message: Message) -> str:
    return catalogue[message.key].code if isinstance(message, Phrase) else "-"
