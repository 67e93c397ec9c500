"""Seeded random functions that read a key of a table and put it, in and around branches and loops.

The keys may be equal under different names, and older tables and values are kept to the end. So a
slot that is used for the wrong table or out of its scope shows, and so does a missed value.
"""

import random

from .random_rows import ITEMS, row_declarations
from .random_types import indented

KEYS = ["a", "a", "a", "b", '"k1"', "holder.key"]


def random_steps(draw, item, depth):
    """Lines that give the table `t` and the value `x` new meanings."""
    values, changes = ITEMS[item]
    key, lines = draw.choice(KEYS), []
    for _ in range(draw.randint(1, 3)):
        key = key if draw.random() < 0.8 else draw.choice(KEYS)
        change, value = f"let x equals ({draw.choice(changes)})", draw.choice(values)
        read = f"let x equals «Get or» of t and {key} and {value}"
        put = f"«Put» of t and {key} and x"
        forms = [
            *[[read, change, f"let t equals {put}"]] * 3,
            [read, change, "let n equals n plus length («Keys» of t)", f"let t equals {put}"],
            [read, "let old equals t", change, f"let t equals {put}"],
            [read, "let first equals x", change, f"let t equals {put}"],
            [read, f"let t equals «Remove» of t and {draw.choice(KEYS)}", f"let t equals {put}"],
            [f"let t equals if «Has» of t and {key} then t else {put}"],
            [f"let x equals if n equals 2 then «Get or» of t and {key} and x else x", read],
            [f"let n equals n plus length (filter [n] where z → «Has» of t and {key})", read],
            [
                f"let t equals match «Get» of t and {key}",
                f"  case None then {put}",
                "  case Some with value as x",
                *indented(indented([change, put])),
            ],
        ]
        if depth:
            inner = indented([*random_steps(draw, item, depth - 1), "t"])
            forms.append(["let t equals fold [1, 2] starting with t as t and n", *inner])
            forms.append([read, f"let t equals if n equals 1 then {put} else", *inner])
        lines += draw.choice(forms)
    return lines


def random_function(seed):
    draw = random.Random(seed)
    item = sorted(ITEMS)[seed % len(ITEMS)]
    values, table = ITEMS[item][0], f"«Table» of ({item})"
    start = [f"let x equals {draw.choice(values)}", "let first equals x"]
    kept = "".join(f", {each}" for each in ("[first]", "(«Values» of old)") if draw.random() < 0.4)
    steps = [*start, "let old equals t", *random_steps(draw, item, 2), f"[(«Values» of t){kept}]"]
    return [
        f"function «Change {seed}»",
        f"  accepts t: {table}, a: string, b: string, holder: «Keeper», n: number",
        f"  returns list list {item}",
        "  requires «no such key» not «Has» of t and a or n is greater than 0",
        *indented(steps),
        f"function «Probe {seed}»",
        "  accepts count: number, a: string, b: string, n: number",
        f"  returns list list {item}",
        "  let t equals fold «Numbers from» of 1 and count starting with «Empty table» as t and n",
        f'    «Put» of t and (join "k" with (to text n)) and {draw.choice(values)}',
        f"  «Change {seed}» of t and a and b and (record «Keeper» with key equal to a) and n",
    ]


def random_tables(seeds):
    """A module with a function «Probe N» for each seed, of a size, two keys and a number."""
    lines = ["object «Keeper»", "  key: string"]
    lines += [line for seed in seeds for line in random_function(seed)]
    uses = "  uses «Tables»\n  uses «Lists»\n"
    return row_declarations().replace("  uses «Lists»\n", uses) + "\n".join([*lines, ""])
