"""Tokens, and the folding of words into keywords.

Every word keeps a token, which holds the longest keyword that starts there. The parser steps over
a phrase by its `size`, or takes it apart by stepping over one word.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from flang.problem import Span
from flang.syntax.keywords import SURFACES, Lexicon
from flang.syntax.tree import Surface
from flang.syntax.unicode import lower_case

# The other kinds are a sign itself, or the id of a keyword.
PLAIN_KINDS = {"name", "string", "number", "arrow", "newline", "indent", "dedent", "end"}
# Before folding, an unquoted word. It is joined when it can continue a phrase.
WORD, JOINED_WORD = "word", "joined word"


@dataclass(slots=True)
class Token:
    kind: str
    text: str
    span: Span
    size: int
    surfaces: Sequence[Surface] = ()  # Those that have this spelling, if it is a keyword.


def is_keyword(token: Token) -> bool:
    return bool(token.surfaces)


def fold_keywords(lexicon: Lexicon, tokens: list[Token]) -> list[Token]:
    """Each word is changed in place, when the words before it no longer need it."""
    for position, token in enumerate(tokens):
        if token.kind in (WORD, JOINED_WORD):
            longest_phrase(lexicon, tokens, position, tokens[position - 1].kind == "case")
    return tokens


def longest_phrase(lexicon: Lexicon, tokens: list[Token], start: int, follows_case: bool) -> None:
    token = tokens[start]
    token.kind, text, size = "name", token.text, 1
    while spelt := lexicon.spellings.get(lower_case(text)):
        if spelt.keyword and (follows_case or spelt.keyword != "headTail"):
            token.kind, token.text, token.size = spelt.keyword, text, size
            token.surfaces = spelt.surfaces
        following = tokens[start + size]
        if following.kind != JOINED_WORD or lower_case(following.text) not in spelt.followers:
            break
        text, size = f"{text} {following.text}", size + 1


def whole_tokens(tokens: list[Token]) -> list[Token]:
    """The tokens as read from left to right, with no phrase taken apart."""
    whole, position = [], 0
    while position < len(tokens):
        whole.append(tokens[position])
        position += tokens[position].size
    return whole


def main_surface(tokens: list[Token]) -> Surface:
    """The surface that spells the most keywords: Russian on a tie, and English with none."""
    spelt = [surface for token in whole_tokens(tokens) for surface in token.surfaces]
    if not spelt:
        return Surface.ENGLISH
    counts = [spelt.count(surface) for surface in SURFACES]
    return SURFACES[counts.index(max(counts))] if counts.count(max(counts)) == 1 else SURFACES[0]
