"""Turn flang names into ASCII identifiers, and keep those of one scope distinct."""

import re
from functools import cache

MAX_IDENTIFIER = 100
LATIN = [
    "a",
    "b",
    "v",
    "g",
    "d",
    "e",
    "zh",
    "z",
    "i",
    "y",
    "k",
    "l",
    "m",
    "n",
    "o",
    "p",
    "r",
    "s",
    "t",
    "u",
    "f",
    "h",
    "c",
    "ch",
    "sh",
    "sch",
    "",
    "y",
    "",
    "e",
    "yu",
    "ya",
]
SMALL_A, CAPITAL_A = 0x430, 0x410  # Of the Russian alphabet, which runs on without ё.
WORD = re.compile("[A-Za-z0-9]+")

Claims = dict[str, int]  # Each identifier in use, and the last number given to a rival.


def transliterate(character: str) -> str:
    code = ord(character)
    if code < 128:
        return character
    if SMALL_A <= code < SMALL_A + 32:
        return LATIN[code - SMALL_A]
    if CAPITAL_A <= code < SMALL_A:
        return LATIN[code - CAPITAL_A].capitalize()
    return {"ё": "yo", "Ё": "Yo"}.get(character, f"u{code:x}")


def name_words(name: str) -> list[str]:
    return WORD.findall("".join(map(transliterate, name))) or ["value"]


@cache
def snake_case(name: str) -> str:
    text = "_".join(name_words(name)).lower()
    return shorten("v" + text if text[0].isdigit() else text)


@cache
def pascal_case(name: str) -> str:
    text = "".join(word[0].upper() + word[1:] for word in name_words(name))
    return shorten("V" + text if text[0].isdigit() else text)


def shorten(identifier: str) -> str:
    return identifier[:MAX_IDENTIFIER]


def claim(claims: Claims, wanted: str) -> str:
    """The identifier itself if it is free, and otherwise numbered from 2."""
    number = claims.get(wanted, 0)
    identifier = wanted
    while identifier in claims:
        number += 1
        identifier = f"{wanted}_{number}"
    claims[identifier] = 1
    claims[wanted] = max(number, 1)
    return identifier


def claim_all(wanted: list[str]) -> list[str]:
    claims: Claims = {}
    return [claim(claims, each) for each in wanted]
