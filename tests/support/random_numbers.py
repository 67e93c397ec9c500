"""Seeded programs that tempt the compiler to prove too much about numbers and lengths.

They compare, divide and index with what is nearly whole, nearly in range and nearly exact.
"""

import math
import random

from flang.evaluate.lists import list_of

from .cases import request_line

LITERALS = [
    *map(str, [0, 0, 1, 1, 1, 2, 2, 3, 4, 10, -1, -2, "-0", 0.5, 48271, 1664525]),
    *map(str, [2**26, 2**32, 2**48, 2**52, 2**53 - 1]),
]
USUAL = [0.0, 1.0, 1.0, 2.0, 2.0, 3.0, 4.0, 5.0, 6.0, 27.0, 1000.0]
EDGES = [
    -0.0, -1.0, -6.0, 0.5, 1.5, 2.0**26, 2.0**26 + 1, 2.0**32, 2.0**32 + 1, 2.0**48 - 1, 2.0**48,
    2.0**48 + 1, 2.0**51, 2.0**52 + 1, 2.0**53 - 1, 2.0**53, 2.0**63, -(2.0**53) + 1, 1e300,
    math.nan, math.nan, math.nan, math.inf, -math.inf,
]  # fmt: skip
ORDERS = ["is less than", "is at most", "is greater than", "is at least"]
TYPES = ["number", "number", "number", "nat", "integer", "weight"]
RECORDS = ["object «Cell»\n  size: nat", "object «Load»\n  mass: weight"]
# Each is right only if the compiler minds one thing: -0, rounding, NaN, the last position.
TRAPS = [
    "(a modulo 7 minus 7) times (b modulo 2)",
    "(a times 1001 plus 1) modulo 10",
    "if a is less than 0 then 0 else (record «Load» with mass equal to a).mass",
    "fold «Positions» of xs starting with 0 as sum and p → sum plus (item (p plus 1) in xs)",
    "fold «Positions» of xs starting with 0 as n and p → n plus (item (a times b plus p) in xs)",
    "fold [1, 2, 3] starting with 4294967296 as n and each → (n times 4194305) modulo 4294967295",
    "(fold xs starting with 1 as n and each → n minus 1) modulo 2",
    "fold [3, -0] starting with 1 as sum and each → sum times (each modulo 2)",
    "fold [3, 0.5] starting with 0 as sum and each → sum plus each modulo 2",
    "(item (a modulo 2 plus 1) in [1, 9007199254740991] times 3) modulo 10",
    "let held equals «Numbers from» of 0.5 and 3\n  (item a in held) modulo 2 plus length held",
    "let x equals (length xs minus 2) divided by 3\n  let whole equals «Floor» of x\n"
    "  (whole plus 1) modulo 2 plus whole times 0",
    "let x equals (length s) divided by 3 times (length xs minus 2)\n"
    "  let whole equals «Floor» of x\n  (whole plus 9) modulo 4",
    "let row equals fold «Positions» of xs starting with [a] as row and p\n"
    "    add (item (p minus length s modulo 2) in row plus b) to row\n  «Sum» of row",
    "«Sum» of fold «Positions» of xs starting with [] as row and p\n"
    "    add (if p equals length s then a else item (p minus 1) in row) to row",
]
BITS = ["Bit and", "Bit or", "Bit xor", "Shift left", "Shift right"]


def heading(name, a, b, outcome):
    accepts = f"a: {a}, b: {b}, xs: list number, s: string, fuel: number"
    return f"function «{name}»\n  accepts {accepts}\n  returns {outcome}"


class Writer:
    def __init__(self, seed, callees):
        self.random, self.callees, self.fresh = random.Random(seed), callees, 0
        self.numbers, self.lists, self.tests = ["a", "b"], ["xs"], []

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def atom(self):
        return self.pick(*self.numbers * 4, *self.random.sample(LITERALS, 3), self.length)

    def computed(self, number):
        """The checker refuses a literal that is out of its place's range."""
        is_written = number.strip("()") in LITERALS or number.lstrip("(").startswith("if ")
        return f"({number} times 1)" if is_written else number

    def divisor(self):
        return self.pick("2", "2", "3", "10", "4294967296", self.atom)

    def length(self):
        return f"(length {self.pick('s', *self.lists)})"

    def number(self, depth):
        if depth <= 0:
            return self.atom()
        x, y, d, n = self.number(depth - 1), self.atom(), self.divisor(), self.pick(*self.numbers)
        return "({})".format(
            self.pick(
                f"{x} plus {y}", f"{x} minus {y}", f"{n} plus 1", f"{n} minus 1", f"{x} times {y}",
                f"{x} modulo {d}", f"{x} modulo {d}", f"{n} divided by {d}",
                f"«Floor» of ({x} divided by {d})", f"({n} minus {n} modulo {d}) divided by {d}",
                f"if {n} modulo {d} {self.pick('equals', 'is not equal to')} {self.pick('0', '1')}"
                f" then {n} divided by {d} else {self.pick(x, f'{n} divided by {d}')}",
                lambda: f"if {self.test(depth - 1)} then {x} else {y}",
                lambda: self.guarded(n), lambda: self.access(x, self.pick(*self.lists)),
                f"«{self.pick(*BITS)}» of {x} and {y}",
                lambda: self.call(x, y),
            )
        )  # fmt: skip

    def call(self, x, y):
        if not self.callees:
            return x
        x, y, xs = self.computed(x), self.computed(y), self.pick(*self.lists)
        return f"«{self.pick(*self.callees)}» of {x} and {y} and {xs} and s and 2"

    def access(self, at, xs):
        nearby = f"p plus {self.pick(0, 0, 1, -1)}"
        return self.pick(
            f"item {at} in {xs}",
            f"item {at} in {xs}",
            f"head {xs}",
            f"character code (char {at} in s)",
            f"length (substring s from {at} to {self.atom()})",
            f"item 1 in («Replace item» of {xs} and {at} and 7)",
            f"(record «Cell» with size equal to {self.computed(at)}).size",
            f"(record «Load» with mass equal to {self.computed(at)}).mass",
            f"fold «Positions» of {self.pick(*self.lists)} starting with 0 as sum and p"
            f" → sum plus (item ({nearby}) in {xs})",
            f"fold {xs} starting with {self.pick(*LITERALS)} as sum and each → {self.turn(at)}",
            f"length (filter {xs} where each → each is less than {at})",
            f"fold {xs} starting with 1 as sum and each → sum times ((each times {at}) modulo 7)",
        )

    def turn(self, other):
        """The next `sum` of a fold, which may or may not stay small and whole."""
        factor = self.pick(*LITERALS)
        return self.pick(
            f"(sum times {factor} plus {self.pick('1', 'each', other)}) modulo {self.divisor()}",
            f"if each is less than {other} then sum plus {self.pick(1, -1, factor)} else sum",
            f"if each equals 1 then {other} else sum times {factor}",
        )

    def guarded(self, n):
        """An access under a test that is right, or off by a little."""
        at, xs = self.pick(n, n, f"({n} plus 1)", f"({n} minus 1)"), self.pick(*self.lists)
        low, high = self.pick(0, 1, 1), f"(length {self.pick(xs, xs, 's')})"
        below, above = self.pick(*ORDERS[:2]), self.pick(*ORDERS[2:])
        inside = f"{n} {above} {low} and also {n} {below} {high}"
        outside = f"{n} {below} {low} or {n} {above} {high}"
        refused = self.pick(outside, outside, f"empty {self.pick('s', xs)}")
        return self.pick(
            f"if {inside} then ({self.access(at, xs)}) else -1",
            f"if {refused} then -1 else ({self.access(at, xs)})",
        )

    def test(self, depth):
        x, y, n = self.number(depth), self.atom(), self.pick(*self.numbers)
        order, joint = self.pick(*ORDERS), self.pick("and also", "or")
        tests = [f"{x} {order} {y}", f"{n} {order} {y}", f"{x} equals {y}", f"{x} equals 0"]
        if depth:
            tests.append(f"{self.test(depth - 1)} {joint} not {self.test(0)}")
        return f"({self.pick(*tests, *self.tests)})"

    def binding(self):
        self.fresh += 1
        name, xs = f"v{self.fresh}", self.pick(*self.lists)
        listed = ", ".join(self.random.sample(LITERALS, 3))
        first = self.pick("0", "-0", "-2", "0.5", f"({self.atom()} modulo 5)")
        lists = [f"tail {xs}", f"add {self.atom()} to {xs}", f"[{listed}]"]
        lists.append(f"«Numbers from» of {first} and 4")
        names, value = self.random.choice(
            [(self.numbers, self.number(2))] * 4
            + [(self.tests, self.test(1)), (self.lists, self.pick(*lists))]
        )
        names.append(name)
        return f"  let {name} equals {value}"

    def function(self, name):
        """`fuel` ends the loop, whatever becomes of `a` and `b`."""
        types = [self.pick(*TYPES) for _ in range(3)]
        if self.random.random() < 0.4:
            return f"{heading(name, *types[:2], 'number')}\n  {self.guarded('a')}"
        lines = [heading(name, *types)]
        if self.random.random() < 0.3:
            lines.append(f"  requires «given» {self.test(1)}")
        lines += [self.binding() for _ in range(self.random.randrange(3))]
        a, b, result, other = (self.computed(self.number(depth)) for depth in (1, 1, 2, 2))
        again = f"«{name}» of {a} and {b} and xs and s and (fuel minus 1)"
        twice = f"({again}) {self.pick('plus', 'modulo')} ({again})"
        lines += [
            f"  if not fuel is greater than 0 or {self.test(1)} then {result}",
            f"  else {self.pick(again, again, f'1 plus ({again})', twice, other)}",
        ]
        return "\n".join(lines)


def numeric_module(seed, count):
    """The text of a module of `count` random functions and the traps, and requests for each."""
    chance, names = random.Random(seed), [f"F{number}" for number in range(count)]
    functions = [
        Writer(chance.random(), names[max(0, at - 3) : at] if at % 4 else []).function(name)
        for at, name in enumerate(names)
    ]
    for number, body in enumerate(TRAPS):
        names.append(f"Trap {number}")
        functions.append(f"{heading(names[-1], 'number', 'number', 'number')}\n  {body}")
    header = "module «Numeric»\n  uses «Bits»\n  uses «Lists»\n  uses «Numbers»"
    text = "\n\n".join([header, *RECORDS, *functions]) + "\n"

    def arguments():
        a, b = (chance.choice(chance.choice([USUAL, USUAL, EDGES])) for _ in range(2))
        xs = [chance.choice(USUAL + EDGES[:4]) for _ in range(chance.choice([0, 1, 2, 3, 5]))]
        text = chance.choice(["", "a", "oak", "мир 🌍"])
        return [a, b, list_of(xs), text, chance.choice([0.0, 1.0, 4.0])]

    calls = names[:count] * 40 + names[count:] * 200
    return text, [request_line(name, arguments(), steps=200) for name in calls]
