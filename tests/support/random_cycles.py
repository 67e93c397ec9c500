"""Seeded pairs of functions that call each other, in tail position or not, under tight limits.

They tempt the compiler to take one into the other, to split off base cases and to borrow a tree
whose strings are used up. Steps, depth, ranges and contracts must fail just where they did.
"""

import random

from .cases import request_line

HEADER = """module «Cycles»

type «Tree»
  variant Leaf contains word: string
  variant Fork contains left: «Tree», right: «Tree»

function «Grown»
  accepts size: number
  returns «Tree»
  if size is at most 1 then Leaf with word equal to string from "<${size}>" else
    let left equals «Grown» of (size divided by 3)
    variant Fork with left, right equal to if size equals 4 then left else «Grown» of (size minus 2)

total function «Weight»
  accepts word: string
  returns number
  length word

function «Spin»
  accepts n: number
  returns number
  if n is greater than 0 then «Spin» of (n minus 1) else 1
"""
LEAVES = [
    "n",
    "«Weight» of word",
    "«Spin» of n",
    "length (join text with word)",
    "length (join word with text) minus n",
    "# of root and root and (n minus 2) and (join text with word)",
]
FORKS = [
    "# of root and left and n and text",
    "# of root and (if n is less than 3 then left else right) and (n minus 1) and text",
    "# of left and right and (n minus 0.5) and text",
    "(# of root and left and n and text) plus (# of root and right and n and text)",
    '# of root and tree and ((# of root and left and 1 and "") minus (# of left and right and n '
    "and text)) and text",
    "if n is less than 2 then n else # of root and right and n and (join text with text)",
]


def member(chance, name, names, outcome):
    def filled(form):
        first, *rest = form.split("#")
        return first + "".join(f"«{chance.choice(names)}»{each}" for each in rest)

    contract = "  requires «short» length text is less than 9\n" if chance.random() < 0.2 else ""
    leaf = f"if n is less than 1 then 0 else {filled(chance.choice(LEAVES))}"
    one, other = (filled(chance.choice(FORKS)) for _ in range(2))
    return f"""function «{name}»
  accepts root: «Tree», tree: «Tree», n: {chance.choice(["number", "number", "nat"])}, text: string
  returns {outcome}
{contract}  match tree
    case Leaf with word then {chance.choice([leaf, filled(chance.choice(LEAVES[:5]))])}
    case Fork with left, right then if n is greater than 3 then ({one}) else ({other})
"""


def pair(chance, number):
    names = [f"Ping {number}", f"Pong {number}"]
    outcome = chance.choice(["number", "number", "nat"])
    guest_callees = chance.choice([names, names[:1], names[:1]])
    return f"""{member(chance, names[0], names, outcome)}
{member(chance, names[1], guest_callees, outcome)}
function «F{number}»
  accepts size: number, n: number
  returns number
  let tree equals «Grown» of size
  «{chance.choice(names)}» of tree and tree and n and ""
"""


def cycle_module(seed, count):
    """The text of a module of `count` pairs, and requests for each."""
    chance = random.Random(seed)

    def request(number):
        arguments = [
            float(chance.choice([1, 2, 4, 6, 9])),
            chance.choice([0.0, 1.0, 2.5, 4.0, 6.0]),
        ]
        steps, depth = chance.randint(8, 45), chance.choice([3, 4, 5, 6, 100])
        return request_line(f"F{number}", arguments, steps=steps, depth=depth)

    text = "\n".join([HEADER, *(pair(chance, number) for number in range(count))])
    return text, [request(number) for number in [*range(count)] * 60]
