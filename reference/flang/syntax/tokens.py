"""Tokens, and the folding of words into keywords.

Every word keeps a token, which holds the longest keyword that starts there. The parser steps over
a phrase by its `size`, or takes it apart by stepping over one word.
"""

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


def is_keyword(token: Token) -> bool:
    return token.kind not in PLAIN_KINDS and len(token.kind) > 1


def fold_keywords(lexicon: Lexicon, tokens: list[Token]) -> list[Token]:
    folded: list[Token] = []
    for position, token in enumerate(tokens):
        if token.kind in (WORD, JOINED_WORD):
            follows_case = bool(folded) and folded[-1].kind == "case"
            token = longest_phrase(lexicon, tokens, position, follows_case)
        folded.append(token)
    return folded


def longest_phrase(lexicon: Lexicon, tokens: list[Token], start: int, follows_case: bool) -> Token:
    text, span = tokens[start].text, tokens[start].span
    best, size = Token("name", text, span, 1), 1
    while spelt := lexicon.spellings.get(lower_case(text)):
        if spelt.keyword and (follows_case or spelt.keyword != "headTail"):
            best = Token(spelt.keyword, text, span, size)
        if not spelt.is_prefix or tokens[start + size].kind != JOINED_WORD:
            break
        text, size = f"{text} {tokens[start + size].text}", size + 1
    return best


def whole_tokens(tokens: list[Token]) -> list[Token]:
    """The tokens as read from left to right, with no phrase taken apart."""
    whole, position = [], 0
    while position < len(tokens):
        whole.append(tokens[position])
        position += tokens[position].size
    return whole


def main_surface(lexicon: Lexicon, tokens: list[Token]) -> Surface:
    """The surface that spells the most keywords, or Russian on a tie."""
    spelt = [
        surface
        for token in whole_tokens(tokens)
        if is_keyword(token)
        for surface in lexicon.spellings[lower_case(token.text)].surfaces
    ]
    counts = [spelt.count(surface) for surface in SURFACES]
    return SURFACES[counts.index(max(counts))] if counts.count(max(counts)) == 1 else SURFACES[0]
