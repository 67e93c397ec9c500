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


@dataclass(slots=True)
class Token:
    """Only a keyword has `surfaces`: those that have its spelling.

    A word that may start a phrase has the `followers` that can come next in one. A word `can_join`
    a phrase unless it starts its line.
    """

    kind: str
    text: str
    span: Span
    size: int = 1
    surfaces: Sequence[Surface] = ()
    followers: Sequence[str] = ()
    can_join: bool = False


def word_token(lexicon: Lexicon, text: str, span: Span) -> Token:
    """An unquoted word, as the name or keyword that it is alone."""
    if spelt := lexicon.spellings.get(lower_case(text)):
        return Token(spelt.keyword or "name", text, span, 1, spelt.surfaces, spelt.followers, True)
    return Token("name", text, span, can_join=True)


def is_keyword(token: Token) -> bool:
    return bool(token.surfaces)


def fold_keywords(lexicon: Lexicon, tokens: list[Token]) -> list[Token]:
    """Give each word the longest keyword there. `head and tail` is one only after `case`."""
    for start, token in enumerate(tokens):
        if token.followers and joins(tokens[start + 1], token.followers):
            longest_phrase(lexicon, tokens, start)
        elif token.kind == "headTail" and not follows_case(tokens, start):
            tokens[start] = Token("name", token.text, token.span)
    return tokens


def joins(token: Token, followers: Sequence[str]) -> bool:
    return token.can_join and lower_case(token.text) in followers


def longest_phrase(lexicon: Lexicon, tokens: list[Token], start: int) -> None:
    """The first token is changed in place. The second is known to join it."""
    token = tokens[start]
    text, size = token.text, 1
    while True:
        text, size = f"{text} {tokens[start + size].text}", size + 1
        spelt = lexicon.spellings[lower_case(text)]
        if spelt.keyword and (spelt.keyword != "headTail" or follows_case(tokens, start)):
            token.kind, token.text, token.size = spelt.keyword, text, size
            token.surfaces = spelt.surfaces
        if not (spelt.followers and joins(tokens[start + size], spelt.followers)):
            return


def follows_case(tokens: list[Token], start: int) -> bool:
    return tokens[start - 1].kind == "case"


def whole_tokens(tokens: list[Token]) -> list[Token]:
    """The tokens as read from left to right, with no phrase taken apart."""
    whole, passed = [], 0
    for token in tokens:
        if not passed:
            whole.append(token)
        passed = (passed or token.size) - 1
    return whole


def main_surface(tokens: list[Token]) -> Surface:
    """The surface that spells the most keywords: Russian on a tie, and English with none."""
    spelt = [surface for token in whole_tokens(tokens) for surface in token.surfaces]
    if not spelt:
        return Surface.ENGLISH
    counts = [spelt.count(surface) for surface in SURFACES]
    return SURFACES[counts.index(max(counts))] if counts.count(max(counts)) == 1 else SURFACES[0]
