"""Seeded mutations of flang source.

Most edits keep the grammar, by swapping like for like, so that many mutants parse and reach the
checker. The rest damage tokens, lines, indentation or characters. The text is cut up by a pattern
of its own, so a fault in the lexer under test cannot hide itself.
"""

import random
import re
from functools import cache
from pathlib import Path

from .cases import imports_a_model

ROOT = Path(__file__).parents[2]
FOLDERS = ["examples", "language/library", "tests/programs", "tests/conformance"]

PIECE = re.compile(
    r"""(?P<comment> //[^\n]* | /\*.*?\*/ )
      | (?P<quoted> «[^»\n]*» )
      | (?P<string> "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' )
      | (?P<number> -?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)? )
      | (?P<word> \w(?:\w|-(?!>))* )
      | (?P<sign> -> | => | \S )""",
    re.VERBOSE | re.DOTALL,
)
ALIKE = [
    "opAdd opSub opMul opDiv opMod opPercent",
    "cmpEq cmpNeq cmpGt cmpLt cmpLte cmpGte contains beginsWith",
    "andAlso or",
    "litTrue litFalse litNull emptyList",
    "tNumber tString tFlag rangeNat rangeInteger rangeWeight",
    "length head tail empty toText toNumber charCode charFromCode hash256",
    "add prepend item char",
    "requires ensures",
]
LITERALS = ["0", "-0", "1", "-1", "0.5", "1e21", "5e-324", '""', '"я\\n"', "true", "null", "[]"]
ODDITIES = [
    *"()[]{},.:=-/#«»\"'\\\t\r\n\0（：→éЁ中\u0301\u00a0\u200b\u2028\ufeff\U0001f30d",
    *['"""', '"""\n', "/*", "*/", "/*\n*/", "//", "${", "\\u", "\\ud83d", "1e999", "07"],
]


@cache
def spellings():
    """By the id of each keyword, its spellings on all surfaces."""
    rows = (ROOT / "language/keywords.tsv").read_text(encoding="utf-8").splitlines()[1:]
    cells = [row.split("\t") for row in rows]
    return {
        row[0]: [text for cell in row[1:5] for text in cell.split("|") if text] for row in cells
    }


@cache
def keyword_ids():
    return {text: keyword for keyword, texts in spellings().items() for text in texts}


@cache
def keyword_pattern():
    longest_first = sorted(keyword_ids(), key=len, reverse=True)
    return re.compile(rf"(?:{'|'.join(longest_first)})(?![\w-])")


def pieces(text):
    """The kind, start and end of each token. A keyword of several words is one."""
    found, at = [], 0
    while piece := PIECE.search(text, at):
        keyword = keyword_pattern().match(text, piece.start())
        kind, at = ("keyword", keyword.end()) if keyword else (piece.lastgroup, piece.end())
        if kind == "word" and piece[0][0].isupper():
            kind = "capitalised"
        if kind != "comment":
            found.append((kind, piece.start(), at))
    return found


def rewrite(text, chance, kinds, replacement):
    """Replace one token of these kinds, or of any kind, by a function of it and of its like."""
    tokens = [token for token in pieces(text) if not kinds or token[0] in kinds]
    if not tokens:
        return text
    position = chance.randrange(len(tokens))
    kind, start, end = tokens[position]
    nearby = tokens[max(position - 20, 0) : position + 20]
    like = [text[first:last] for other, first, last in nearby if other == kind]
    return text[:start] + replacement(text[start:end], like) + text[end:]


def swap_name(text, chance):
    def other_name(name, like):
        return chance.choice([other for other in like if other != name] or [name + "я"])

    return rewrite(text, chance, ["word", "capitalised", "quoted"], other_name)


def swap_literal(text, chance):
    return rewrite(text, chance, ["number", "string"], lambda *_: chance.choice(LITERALS))


def swap_keyword(text, chance):
    """Put a keyword of the same role in its place, or else another spelling of it."""

    def other_keyword(spelling, _):
        keyword = keyword_ids()[spelling]
        alike = next((row.split() for row in ALIKE if keyword in row.split()), [keyword])
        return chance.choice([str, str, str.upper])(
            chance.choice(spellings()[chance.choice(alike)])
        )

    return rewrite(text, chance, ["keyword"], other_keyword)


def wrap_operand(text, chance):
    forms = ["({})", "[{}]", "({} plus 1)", "(to text {})", "(not {})", "({}.x)", "({} of 1)"]
    forms += ["(if true then {0} else {0})", "(let x = {} x)", "(string from '${{{}}}')"]
    return rewrite(
        text, chance, ["number", "word"], lambda old, _: chance.choice(forms).format(old)
    )


def toggle_total(text, chance):
    heads = list(re.finditer(r"^(total |тотальная )?(?=function|функция)", text, re.MULTILINE))
    if not heads:
        return text
    head = chance.choice(heads)
    return text[: head.start()] + ("" if head[0] else "total ") + text[head.end() :]


def damage_token(text, chance):
    keyword = chance.choice(list(keyword_ids()))
    forms = ["", "{0} {0}", "{1}", "{1} {0}", "{0}\n", "{0} ,", "{0} )", "[ {0}"]
    return rewrite(text, chance, [], lambda old, _: chance.choice(forms).format(old, keyword))


def damage_character(text, chance):
    def damaged(old, _):
        at = chance.randrange(len(old) + 1)
        return old[:at] + chance.choice(ODDITIES) + old[at + chance.randrange(2) :]

    return rewrite(text, chance, [], damaged)


def edit_lines(text, chance, edit):
    """Replace a line of code and the next by a function of the two."""
    lines = [*text.split("\n"), ""]
    code = [at for at, line in enumerate(lines) if line.strip() and not line.startswith("//")]
    if not code:
        return text
    at = chance.choice(code)
    lines[at : at + 2] = edit(*lines[at : at + 2])
    return "\n".join(lines).removesuffix("\n")


def move_line(text, chance):
    order = chance.choice([[1], [1], [0, 0, 1], [1, 0]])
    return edit_lines(text, chance, lambda *pair: [pair[position] for position in order])


def join_lines(text, chance):
    return edit_lines(text, chance, lambda line, below: [f"{line} {below.lstrip()}"])


def shift_line(text, chance):
    blanks, cut = chance.choice([(" ", 0), ("  ", 0), ("", 1), ("", 2), ("\t", 2)])
    margin = re.compile(f"^ {{0,{cut}}}")
    return edit_lines(text, chance, lambda line, below: [margin.sub(blanks, line), below])


def truncate(text, chance):
    return text[: chance.randrange(len(text) + 1)]


EDITS = {
    swap_name: 10,
    swap_literal: 4,
    swap_keyword: 8,
    wrap_operand: 3,
    toggle_total: 2,
    damage_token: 4,
    damage_character: 3,
    move_line: 4,
    join_lines: 1,
    shift_line: 2,
    truncate: 1,
}


def mutate(text: str, seed: int) -> str:
    """The text after one to three edits. It is never the text itself."""
    chance = random.Random(seed)
    mutant = text
    for edit in chance.choices(list(EDITS), EDITS.values(), k=chance.choice([1, 1, 1, 2, 3])):
        mutant = edit(mutant, chance)
    return mutant if mutant != text else f"{text}\n{chance.choice(LITERALS)}"


@cache
def corpus():
    paths = [path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.flang"))]
    return [path for path in paths if not imports_a_model(path)]


def mutation(seed: int) -> tuple[Path, bytes]:
    """A program of the repository, and a mutant of it."""
    path = random.Random(f"program {seed}").choice(corpus())
    return path, mutate(path.read_bytes().decode(errors="replace"), seed).encode()
