"""The keywords of the four surfaces, from `language/keywords.tsv`."""

from dataclasses import dataclass
from functools import cache

from flang.root import data_text
from flang.syntax.tree import Surface

SURFACES = list(Surface)  # In the order of the table's columns.


@dataclass(slots=True)
class Spelt:
    """Some lower-case words: the keyword that they spell, if any, and the words that go on."""

    keyword: str
    followers: list[str]
    surfaces: list[Surface]


@dataclass(slots=True)
class Lexicon:
    spellings: dict[str, Spelt]
    rows: dict[str, list[str]]


@cache
def load_lexicon() -> Lexicon:
    lexicon = Lexicon({}, {})
    for row in data_text("language/keywords.tsv").split("\n")[1:-1]:
        keyword, *cells = row.split("\t")
        lexicon.rows[keyword] = cells
        for surface, cell in zip(SURFACES, cells, strict=False):
            if cell and not keyword.startswith("range"):
                for spelling in cell.split("|"):
                    add_spelling(lexicon.spellings, spelling, keyword, surface)
    return lexicon


def add_spelling(spellings: dict[str, Spelt], text: str, keyword: str, surface: Surface) -> None:
    words = text.split(" ")
    for count in range(1, len(words)):
        prefix = spellings.setdefault(" ".join(words[:count]), Spelt("", [], []))
        prefix.followers.append(words[count])
    spelt = spellings.setdefault(text, Spelt("", [], []))
    spelt.keyword = keyword
    spelt.surfaces.append(surface)


def keyword_spelling(lexicon: Lexicon, keyword: str, surface: Surface) -> str:
    cells = lexicon.rows[keyword]
    return (cells[SURFACES.index(surface)] or cells[0]).split("|")[0]
