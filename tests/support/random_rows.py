"""Seeded random functions that replace an item of a list by something made from that item.

In between they may read the list, the item or a record that holds the list, and they may keep any
of those to the end. So an item that was taken out too soon, or changed while shared, shows.
"""

import random

from .random_types import indented
from .random_updates import UPDATES

# For each type of item: some values, and ways to change the one called `x`.
ITEMS = {
    "list number": (
        ["[]", "[1, 2]", "(add 1 to [n])"],
        ["add n to x", "«Replace item» of x and 1 and n", "map x as y → y plus 1",
         "fold [1, 2] starting with x as y and z → add z to y"],
    ),
    "string": (
        ['""', '"я"', "(to text (n plus 1000))"],
        ['join x with "ж"', 'string from "${x}, ${n}"', 'string from "${x}${x}"',
         'join (map decompose x into characters as y → join y with y) by ""'],
    ),
    "«Pair»": (
        ["«Constant».pair", '(«Wide» of [n] and "a").pair'],
        ["record «Pair» from x with numbers equal to add n to x.numbers",
         'record «Pair» from x with word equal to string from "${x.word}!"'],
    ),
    "«Wide»": (
        ["«Constant»", '(«Wide» of [n] and "a")'],
        ["«In the update» of x", "«Before a branch» of x", "«Inside a field» of x"],
    ),
    "«Chain»": (
        ["End", '(Link with text equal to (to text (n plus 1000)), rest equal to End)'],
        ['Link with text equal to (join "a" with (to text n)), rest equal to x'],
    ),
    "«Optional» of list number": (
        ["None", "(Some with value equal to [n])"],
        ["Some with value equal to add n to («Value or» of x and [])"],
    ),
}  # fmt: skip
ASIDES = [
    "let n equals n plus length rows",
    "let n equals n plus length holder.rows",
    "let n equals if item 1 in rows equals x then n else 7",
    "let n equals fold [1, 2] starting with length rows as sum and each → sum plus each",
    "let n equals fold rows starting with n as sum and each → sum plus 1",
    "let n equals n plus length (add n to [])",
]


def random_function(seed):
    draw = random.Random(seed)
    item = sorted(ITEMS)[seed % len(ITEMS)]
    values, changes = ITEMS[item]
    steps = [f"let x equals ({draw.choice(changes)})" for _ in range(draw.randint(1, 2))]
    steps += draw.sample(ASIDES, draw.choice([0, 0, 1, 2]))
    draw.shuffle(steps)
    kept = "".join(f", {each}" for each in ("rows", "[old]") if draw.random() < 0.2)
    steps.append(f"[(«Replace item» of rows and place and x){kept}]")
    if draw.random() < 0.3:
        steps = ["if n equals 2 then [rows] else", *indented(steps)]
    reads = ["let rows from holder", "let old equals item place in rows", "let x equals old"]
    rows = ", ".join(draw.choices(values, k=2))
    return [
        f"object «Holder {seed}»",
        f"  rows: list {item}",
        f"function «Change {seed}»",
        f"  accepts holder: «Holder {seed}», place: number, n: number",
        f"  returns list list {item}",
        *indented(reads + steps),
        f"function «Probe {seed}»",
        "  accepts place: number, n: number, is_shared: boolean",
        f"  returns list list {item}",
        f"  let rows equals [{rows}]",
        f"  let holder equals record «Holder {seed}» with rows",
        f"  if is_shared then add rows to («Change {seed}» of holder and place and n)",
        f"    else «Change {seed}» of holder and place and n",
    ]


def row_declarations():
    uses = "  uses «Lists»\n  uses «Optional values»\n"
    return UPDATES.read_text("utf-8").replace("  uses «Lists»\n", uses)


def random_rows(seeds):
    """A module with a function «Probe N» for each seed, of a position, a number and a flag."""
    lines = [line for seed in seeds for line in random_function(seed)]
    return row_declarations() + "\n".join([*lines, ""])
