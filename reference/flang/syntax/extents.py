"""Cut a text into the things that it is written with, by one regular expression."""

import re
from functools import cache

from flang.syntax.unicode import CONTINUES_WORD, STARTS_WORD, table, word_class

RARE = re.compile("[^\0-\x7f«»→\u0400-\u045f]")
# Blanks, and then either one thing or, where there is none, all the rest.
EXTENT = r"""([ \t]*+)(?:(
      [STARTING] (?:[CONTINUING]++ | -(?!>))*+
    | \n | «(?:[^»\\]++|\\.)*+» | → | -> | => | [()\[\]{}<>:;,.?=|&+*%!]
    | "(?!"")(?:[^"\\]++|\\.)*+" | '(?:[^'\\]++|\\.)*+' | \"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\"
    | //[^\n]* | /\*.*?\*/
    | -?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?
    | [（）［］｛｝＜＞：；，．？＝｜＆＋＊％！]
    ) | (.*))"""


def extents(text: str) -> list[tuple[str, str, str]]:
    """Each is blanks, what is written after them, and what is stray. The end has only blanks."""
    has_rare_letters = any(map(word_class, set(RARE.findall(text))))
    return extent_pattern(has_rare_letters).findall(text)


@cache
def extent_pattern(has_rare_letters: bool) -> re.Pattern[str]:
    """All the letters of Unicode take long to compile, and few texts need them."""
    starting = "A-Za-z_$\u0400-\u045f"
    continuing = starting + "0-9"
    if has_rare_letters:
        starting += rare_letters(STARTS_WORD)
        continuing += rare_letters(CONTINUES_WORD)
    pattern = EXTENT.replace("STARTING", starting).replace("CONTINUING", continuing)
    return re.compile(pattern, re.VERBOSE | re.DOTALL)


def rare_letters(least_class: int) -> str:
    rows = [row for row in table("words") if row[0] > 0x7F and row[2] >= least_class]
    return "".join(f"{chr(first)}-{chr(last)}" for first, last, _ in rows)
