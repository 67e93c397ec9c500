"""Seeded chains of `map`, `filter` and `fold` that tempt the compiler to fuse or reuse too much.

Stages fail in different ways, cost steps, or read the very list that they run over. Lists are
fresh, constant, sliced or still in use, and their items are plain, counted or held twice.
"""

import random

from flang.evaluate.lists import list_of

from .cases import request_line
from .random_numbers import EDGES, USUAL

HEADER = """module «Chains»
  uses «Lists»
  uses «Numbers»

object «Bag»
  size: nat
  items: list number

type «Rope»
  variant End
  variant Knot contains value: number, rest: «Rope»

function «Spin»
  accepts n: number
  returns number
  if n is greater than 0 then 1 plus «Spin» of (n minus 1) else n

function «Twice»
  accepts n: number
  returns number
  n times 2

function «Natural»
  accepts n: nat
  returns number
  n

function «Small»
  accepts n: number
  returns number
  requires «small» n is less than 6
  n

function «Wrapped»
  accepts n: number
  returns number
  «Small» of («Twice» of n)

function «Composed»
  accepts outer: function from number to number, inner: function from number to number, n: number
  returns number
  outer of (inner of n)

// A function value that calls `count` more, by tail calls or not.
function «Tower»
  accepts count: number, is_tail: boolean
  returns function from number to number
  fold «Numbers from» of 1 and (count modulo 9) starting with function «Spin» as tower and each
    if is_tail
      then function «Composed» with outer equal to tower, inner equal to function «Twice»
      else function «Composed» with outer equal to function «Natural», inner equal to tower

function «Top»
  accepts rope: «Rope»
  returns number
  let Knot with value from rope else -0
  value
"""
ACCEPTS = "accepts a: number, b: number, xs: list number, s: string"
# For each type of item: how one is made from the number `#`, and read as a number from `@`.
MAKERS = {
    "number": "#",
    "string": 'string from "${s}${#}"',
    "list number": "[#, a]",
    "«Bag»": "record «Bag» with size equal to 2, items equal to (add (#) to xs)",
    "«Rope»": "Knot with value equal to (#), rest equal to End",
}
READERS = {
    "number": "@",
    "string": "length @",
    "list number": "length @",
    "«Bag»": "length @.items",
    "«Rope»": "«Top» of @",
}
# Each changes its item in place, if it may.
GROWERS = {
    "number": "@ plus (#)",
    "string": "join @ with (to text (#))",
    "list number": "add (#) to @",
    "«Bag»": "record «Bag» from @ with items equal to (prepend (#) to @.items)",
    "«Rope»": "Knot with value equal to (#), rest equal to @",
}
SEPARATORS = ['"a"', '"aa"', '" "', '"🌍"', '"р 🌍"', '""', "s"]
TEXTS = ["", "a", "oak", "мир 🌍", "aaa", " a 🌍 after more than twelve bytes of no letter, a "]
QUIET = ["#", "# times -1", "# divided by a", "# modulo 3", "«Twice» of #", "# plus length xs"]
LOUD = [
    "item # in xs",
    "«Spin» of #",
    "«Natural» of #",
    "«Wrapped» of #",
    "(«Tower» of b and (a is less than 3)) of #",
    "(record «Bag» with size equal to (# times 1), items equal to []).size",
    "character code (char # in s)",
]
# Each is right only if the compiler minds one thing: which fails first, sharing, rounding.
TRAPS = [
    ("list number", "map (map xs as x → «Natural» of x) as y → «Small» of y"),
    (
        "number",
        "fold (map xs as x → «Small» of x) starting with head [a] as n and y → «Natural» of y",
    ),
    ("list list number", "let ys equals add a to xs\n  [(map ys as y → y plus 1), ys]"),
    (
        "list number",
        "let ys equals add a to xs\n  let pairs equals «Zip» of ys and (tail ys)\n"
        "  fold pairs starting with ys as ys and y → «Replace item» of ys and 2 and y.left",
    ),
    ("list number", "map «Numbers from» of a and (a plus 40) as n → n"),
    ("list number", "map «Numbers from» of (b divided by -7) and 40 as n → n"),
    *(
        ("list string", f"fold split s by {each} starting with [] as ys and y → add y to ys")
        for each in SEPARATORS
    ),
    (
        "list list number",
        "let ys equals «Numbers from» of a and (a plus 3)\n  let zs equals «Positions» of xs\n"
        "  [(map ys as y → y), (filter zs where y → y is less than b), ys, (add b to xs)]",
    ),
]


class Writer:
    def __init__(self, seed):
        self.random, self.lines, self.fresh = random.Random(seed), [], 0
        self.named = [("xs", "number")]

    def name(self):
        self.fresh += 1
        return f"v{self.fresh}"

    def number(self, item, kind):
        """A number that comes of an item."""
        form = self.random.choice(self.random.choice([QUIET, QUIET, LOUD]))
        number = form.replace("#", f"({READERS[kind].replace('@', item)})")
        if self.random.random() < 0.1:
            return f"{number} plus length {self.random.choice(self.named)[0]}"
        return number

    def source(self):
        first = self.random.choice(["1", "1", "0", "-0", "-2", "0.1", "(a modulo 4)"])
        return self.random.choice(
            [
                *self.named * 2,
                ("(add a to xs)", "number"),
                ("(«Slice» of (add b to xs) and 2 and 4)", "number"),
                ("(«Positions» of xs)", "number"),
                (f"(«Numbers from» of {first} and (b modulo 9))", "number"),
                ("[3, 1, 2]", "number"),
                ("(decompose s into characters)", "string"),
                ('(tail (split (join s with " a b") by " "))', "string"),
                (f"(split s by {self.random.choice(SEPARATORS)})", "string"),
                ("(«Repeat» of (add a to xs) and 3)", "list number"),
            ]
        )

    def stage(self, items, kind):
        item, roll = self.name(), self.random.random()
        number = self.number(item, kind)
        if roll > 0.92:
            body = GROWERS[kind].replace("@", item).replace("#", number)
            return f"(«Flatten» of (map {items} as {item} → [({body}), {item}]))", kind
        if roll > 0.84:
            other, other_kind = self.source()
            number = self.number(f"{item}.right", other_kind)
            body = GROWERS[kind].replace("@", f"{item}.left").replace("#", number)
            body = f"{item}.left" if kind == "«Bag»" else body
            return f"(map «Zip» of {items} and {other} as {item} → ({body}))", kind
        if roll < 0.35:
            return f"(filter {items} where {item} → ({number}) is less than b)", kind
        if roll < 0.65:
            body = GROWERS[kind].replace("@", item)
        else:
            kind = self.random.choice(list(MAKERS))
            body = MAKERS[kind]
        return f"(map {items} as {item} → ({body.replace('#', number)}))", kind

    def chain(self):
        items, kind = self.source()
        for _ in range(self.random.choice([0, 1, 1, 2, 3, 4, 10])):
            items, kind = self.stage(items, kind)
            if self.random.random() < 0.35:
                self.named.append((self.name(), kind))
                self.lines.append(f"let {self.named[-1][0]} equals {items}")
                items = self.named[-1][0]
        return items, kind

    def body(self):
        """The type of the result, and the text."""
        items, kind = self.chain()
        again = self.random.choice([each for each, other in self.named if other == kind] or ["[]"])
        number, start = self.number("y", kind), self.number("a", "number")
        outcome, last = self.random.choice(
            [
                (f"list {kind}", items),
                (f"list list {kind}", f"[{items}, {again}]"),
                ("number", f"length {items}"),
                ("boolean", f"empty {items}"),
                ("boolean", f"empty (filter {items} where y → ({number}) is less than a)"),
                ("number", f"«Sum» of (map {items} as y → {number})"),
                ("string", f'join (map {items} as y → to text ({number})) by ""'),
                ("number", f"fold {items} starting with ({start}) as n and y → n minus ({number})"),
                (f"list {kind}", f"fold {items} starting with {again} as ys and y → add y to ys"),
            ]
        )
        return outcome, "\n  ".join([*self.lines, last])


def chain_module(seed, count):
    """The text of a module of `count` random functions and the traps, and requests for each."""
    chance = random.Random(seed)
    bodies = [Writer(chance.random()).body() for _ in range(count)] + TRAPS
    functions = [
        f"function «F{number}»\n  {ACCEPTS}\n  returns {outcome}\n  {body}\n"
        for number, (outcome, body) in enumerate(bodies)
    ]

    def request(number):
        a, b = (chance.choice(chance.choice([USUAL, USUAL, EDGES])) for _ in range(2))
        if number >= count and not abs(b) < 2000:
            b = 0.1
        xs = [chance.choice(USUAL + EDGES[:4]) for _ in range(chance.choice([0, 1, 2, 3, 5]))]
        arguments = [a, b, list_of(xs), chance.choice(TEXTS)]
        steps, depth = chance.choice([6, 20, 200]), chance.choice([3, 100, 100])
        return request_line(f"F{number}", arguments, steps=steps, depth=depth)

    calls = [*range(count)] * 20 + [*range(count, len(bodies))] * 100
    return "\n".join([HEADER, *functions]), [request(number) for number in calls]
