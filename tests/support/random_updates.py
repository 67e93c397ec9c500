"""Seeded random functions that update wide records, which may or may not be shared.

Each keeps a random few of its locals to the end, so that a cell or a field that was wrongly written
in place shows in its result, while the others are unshared and really are written in place.
"""

import random
from pathlib import Path

from .random_types import indented

UPDATES = Path(__file__).parents[1] / "hazards/updates.flang"
FIELDS = {
    "numbers": "list", "others": "list", "word": "text", "count": "nat", "pair": "pair",
    "inner": "inner", "chain": "chain", "note": "text", "earlier": "wides",
}  # fmt: skip
# A hole is a local of that kind; `wide` is mostly the record that is being updated.
FORMS = {
    "list": [
        "{list}", "{wide}.numbers", "{wide}.others", "add 5 to {list}", "add 6 to {wide}.numbers",
        "prepend 7 to {wide}.others", "«Grown» of {wide}", "add 8 to {wide}.inner.numbers",
        "«Replace item» of {wide}.numbers and 1 and 9", "add 4 to (tail (add 3 to {wide}.others))",
    ],
    "text": ["{text}", "{wide}.word", 'join {wide}.word with "a"', "join {text} with {wide}.word"],
    "nat": ["{wide}.count plus 1", "«Size» of {wide}"],
    "pair": [
        "{wide}.pair", "record «Pair» from {wide}.pair with word equal to {text}",
        "record «Pair» from {wide}.pair with numbers equal to add 1 to {wide}.pair.numbers",
    ],
    "inner": [
        "{wide}.inner", "record «Inner» from {wide}.inner with word equal to {wide}.inner.other",
        "record «Inner» from {wide}.inner with numbers equal to add 2 to {wide}.inner.numbers",
    ],
    "chain": ["End", "Link with text equal to {text}, rest equal to {wide}.chain"],
    "wides": ["[]", "[{wide}]", "add {wide} to {wide}.earlier"],
    "wide": [
        "{wide}", "«Constant»", "«Wide» of {list} and {text}", "head [{wide}, {wide}]",
        "«Last» of (prepend {wide} to {wide}.earlier)", "«Before a branch» of {wide}",
        "«Through a call» of {wide}", "«Inside a field» of {wide}",
    ],
}  # fmt: skip


class Holes:
    def __init__(self, draw, scope, wide):
        self.draw, self.scope, self.wide = draw, scope, wide

    def __getitem__(self, kind):
        if kind == "wide" and self.draw.random() < 0.8:
            return self.wide
        return recent(self.draw, self.scope, kind)


def recent(draw, scope, kind):
    names = [name for name, its in scope if its == kind]
    return names[-1] if draw.random() < 0.6 else draw.choice(names)


def value(draw, scope, kind, wide):
    return f"({draw.choice(FORMS[kind]).format_map(Holes(draw, scope, wide))})"


def update(draw, scope):
    wide = recent(draw, scope, "wide")
    fields = draw.sample(sorted(FIELDS), draw.randint(1, 3))
    inits = [f"{name} equal to {value(draw, scope, FIELDS[name], wide)}" for name in fields]
    return f"record «Wide» from {wide} with {', '.join(inits)}"


def wide_lines(draw, scope, depth):
    """An expression that gives a record: an update, or a branch or a loop around blocks."""
    form = draw.choice(["update", "update", "plain", "branch", "loop"][: 5 if depth else 3])
    wide = recent(draw, scope, "wide")
    if form == "update":
        return [update(draw, scope)]
    if form == "plain":
        return [value(draw, scope, "wide", wide)]
    if form == "branch":
        test = draw.choice([f"«Size» of {wide}", f"length {wide}.word", "length numbers"])
        taken, otherwise = (indented(block(draw, scope, depth - 1)) for _ in range(2))
        return [f"if ({test}) modulo 2 equals 0", *indented(["then", *taken, "else", *otherwise])]
    carried = f"v{len(scope)}"
    body = block(draw, [*scope, (carried, "wide")], depth - 1)
    return [f"fold [1, 2] starting with {wide} as {carried} and each", *indented(body)]


def lets(draw, scope, depth, count):
    lines = []
    for _ in range(count):
        kind = draw.choice(["wide", "wide", "list", "text"])
        if kind == "wide":
            first, *rest = wide_lines(draw, scope, depth)
        else:
            first, *rest = [value(draw, scope, kind, recent(draw, scope, "wide"))]
        lines += [f"let v{len(scope)} equals {first}", *rest]
        scope = [*scope, (f"v{len(scope)}", kind)]
    return lines, scope


def block(draw, scope, depth):
    lines, scope = lets(draw, scope, depth, draw.randint(0, 2))
    return lines + wide_lines(draw, scope, depth)


def random_function(seed):
    draw = random.Random(seed)
    scope = [("numbers", "list"), ("word", "text"), ("given", "wide")]
    lines, scope = lets(draw, scope, 2, draw.randint(1, 5))
    shown = {"wide": "{}", "list": '«Wide» of {} and ""', "text": "«Wide» of [] and {}"}
    kept = [shown[kind].format(name) for name, kind in scope[:-1] if draw.random() < 0.2]
    results = ", ".join([*kept, shown[scope[-1][1]].format(scope[-1][0])])
    return [
        f"function «Moves {seed}»",
        "  accepts numbers: list number, word: string, given: «Wide»",
        "  returns list «Wide»",
        *indented([*lines, f"[{results}]"]),
        f"function «Probe {seed}»",
        "  accepts numbers: list number, is_shared: boolean",
        "  returns list «Wide»",
        '  let given equals «Wide» of (add 0 to numbers) and (join "a" with "b")',
        f'  if is_shared then add given to («Moves {seed}» of given.numbers and "c" and given)',
        f'    else «Moves {seed}» of numbers and (join "d" with "e") and given',
    ]


def random_updates(seeds, padding):
    """A module with a function «Probe N» for each seed. It takes a list of numbers and a flag.

    The record gets `padding` more fields.
    """
    lines = [line for seed in seeds for line in random_function(seed)]
    fields = "".join(f"  pad{each} may be number\n" for each in range(padding))
    declarations = UPDATES.read_text("utf-8").replace("object «Wide»\n", "object «Wide»\n" + fields)
    return declarations + "\n".join(lines) + "\n"
