"""Programs that are awkward to print as C, each with questions whose answers are known."""

from pathlib import Path

from support.c_tools import Failed, request

HAZARDS = Path(__file__).parents[1] / "hazards/hazards.flang"

TEXTS = [
    "??/", "???=", "*/", "/*", "//", "\\", "%s%n", "$(x)", "$(shell touch escaped)", "#{x}",
    "\\u000a", "a\nb", "a\rb", "a\\\nb", "\0", "a\0" "7", "\x01" "1", "\x7f" "f", "\u2028" "8",
    "\u202e", "\u2066", '"', "'", "`touch escaped`", "»", "{0}", "\x01\x02\x03", "я" "1", "🌍",
]  # fmt: skip
NAMES = [
    "errno", "linux", "unix", "stdin", "main", "bool", "int", "y1", "self", "type", "class",
    "flang runtime", "flang cli", "flang code", "fl text", "fl_fail", "FL_TEXT", "NULL", "size_t",
    "uint32_t", "cx", "depth", "value", "tag", "as", "head", "outcome", "arguments", "Makefile",
    "string", "all", "7", "щи", "schi", "Schi",
]  # fmt: skip
MODULE_NAME = "".join(TEXTS) + "\\"
GREETING = "".join(TEXTS)


def escaped(text):
    return "".join(f"\\u{ord(c):04x}" if c < " " or c in '\\"»' else c for c in text)


def string(text):
    return f'"{escaped(text)}"'


def name(text):
    return f"«{escaped(text)}»"


def function(title, accepts, returns, body):
    lines = [f"accepts {accepts}"] * bool(accepts) + [f"returns {returns}", *body]
    return f"function {name(title)}\n" + "".join(f"  {line}\n" for line in lines)


def named_everywhere(title):
    """A record, its field, a sum, its variant, a function, a parameter and a local of one name."""
    it, choice = name(title), name("sum " + title)
    holder = name(title + "!" if title in ("bool", "string") else title)  # Those are built in.
    declarations = f"object {holder}\n  {it}: string\n"
    declarations += f"type {choice}\n  variant «No {escaped(title)}»\n"
    declarations += f"  variant {name('V' + title)} contains {it}: {holder}, more: {choice}\n"
    body = [
        f"let {it} equals record {holder} with {it} equal to (join {it} with {string(title)})",
        f"variant {name('V' + title)} with {it} equal to {it}, more equal to «No {escaped(title)}»",
    ]
    record = {"r": [[title, {"s": "<" + title}]]}
    value = {"v": "V" + title, "f": [[title, record], ["more", {"v": "No " + title, "f": []}]]}
    text = declarations + function(title, f"{it}: string", choice, body)
    return text, (request(title, "<"), value)


IDLE = """
object «Unread»
  unread: list string
function «Spin»
  returns number
  «Spin»
function «Sink»
  accepts unread: string
  returns number
  1 plus («Sink» of unread)
total function «Ignore»
  accepts unread: string, count: number
  returns number
  let copy equals record «Unread» with unread equal to [unread]
  let twice equals count times 2
  let ratio equals count divided by 0
  if count equals count then 1 else 2
"""
PLAN = f"""
plan «Greet»
  state number
  starts with «Begin»
  handles «Step»
total function «Begin»
  returns number
  0
total function «Step»
  accepts stage: number, answer: «Response»
  returns «Continuation»
  let greeting equals variant «Write output» with text equal to {string(GREETING)}
  if stage equals 0
    then variant «Do» with order equal to greeting, later equal to 1
    else variant «Done» with value equal to 0
"""


def write_awkward(directory):
    """Awkward names and strings, unused things, a plan, and the functions of hazards.flang."""
    (directory / "hazards.flang").write_bytes(HAZARDS.read_bytes())
    (directory / "bare.flang").write_text("module «Bare»\nobject «Alone»\n  size: number\n")
    header = f'module {name(MODULE_NAME)}\n  uses «Hazards» from "hazards.flang"\n'
    header += '  uses «Bare» from "bare.flang"\n'
    parts = [IDLE, PLAN]
    questions = [
        (request("Spin"), Failed("FLANG_RECURSION_LIMIT")),
        (request("Sink", ""), Failed("FLANG_RECURSION_LIMIT")),
        (request("Ignore", "", 1), 1),
    ]
    for at, title in enumerate(NAMES):
        member = function(f"Member {at}", "", "number", [str(at)])
        (directory / f"{at}.flang").write_text(f"module {name(title)}\n{member}", "utf-8")
        header += f'  uses {name(title)} from "{at}.flang"\n'
        questions.append((request(f"Member {at}"), at))
    for title in NAMES + TEXTS:
        text, question = named_everywhere(title)
        parts.append(text)
        questions.append(question)
    (directory / "awkward.flang").write_text(header + "".join(parts), "utf-8")
    return directory / "awkward.flang", questions


def write_large(directory):
    """Long literals, and long chains of every kind."""
    ascii_text, wide_text = "0123456789" * 7_000, "длинная строка\n" * 2_600
    numbers, words = list(range(10_000)), [f"w{at}" for at in range(10_000)]
    choices = [f"if x equals {at} then {at * 2} else" for at in range(300)]
    lets = [f"let x{at + 1} equals x{at} plus 1" for at in range(2_000)]
    joins = [f'let x{at + 1} equals join x{at} with "."' for at in range(2_000)]
    cases = [f"  case {at} then {at * 2}" for at in range(500)]
    variants = [f"  case V{at} with x then x plus {at}" for at in range(500)]
    parts = [
        "module «Large»\ntype «Wide»\n",
        *(f"  variant V{at} contains x: number\n" for at in range(500)),
        function("Ascii", "", "string", [string(ascii_text)]),
        function("Cyrillic", "", "string", [string(wide_text)]),
        function("Numbers", "", "list number", [str(numbers)]),
        function("Words", "", "list string", [str(words)]),
        function("Computed", "x: number", "list number", [f"[x, {str(numbers)[1:]}"]),
        function("Sum", "x: number", "number", [" plus ".join(["x"] * 1_000)]),
        function("Choices", "x: number", "number", [" ".join([*choices, "-1"])]),
        function("Lets", "x0: number", "number", [*lets, "x2000"]),
        function("Joins", "x0: string", "string", [*joins, "x2000"]),
        function("Cases", "x: number", "number", ["match x", *cases, "  case any then -1"]),
        function("Variants", "wide: «Wide»", "number", ["match wide", *variants]),
    ]
    (directory / "large.flang").write_text("".join(parts), "utf-8")
    return directory / "large.flang", [
        (request("Ascii"), ascii_text),
        (request("Cyrillic"), wide_text),
        (request("Numbers"), numbers),
        (request("Words"), words),
        (request("Computed", 7), [7, *numbers]),
        (request("Sum", 3), 3_000),
        *((request("Choices", x), y) for x, y in [(0, 0), (299, 598), (300, -1)]),
        (request("Lets", 1), 2_001),
        (request("Joins", "x"), "x" + "." * 2_000),
        *((request("Cases", x), y) for x, y in [(0, 0), (499, 998), (500, -1)]),
        (request("Variants", {"v": "V499", "f": [["x", {"n": "1"}]]}), 500),
    ]


# The rest are questions for hazards.flang.
REFUSED = Failed("FLANG_BUILTIN_ARGS")
UNFUSED = [(request("Residue", 0.03, 3, 0.01), 0)]
NUMBER_TEXTS = [
    (request("Text", number), text)
    for number, text in [
        (2.0**-44, "5.684341886080802e-14"),
        (5e-324, "5e-324"),
        (1e21, "1e+21"),
        (1e23, "1e+23"),
        (123456789012345680000, "123456789012345680000"),
    ]
]
WILD_POSITIONS = [
    (line, REFUSED)
    for wild in [b"NaN", b"Infinity", b"-Infinity", 1e300, -1e300, 2**32 + 1, 2**63, -1, 1.5]
    for line in [
        request("Item", wild, [1, 2]),
        request("Character", wild),
        *(request("Char", wild, text) for text in ["ab", "яя"]),
        *(request("Substring", "яя", *ends) for ends in [(wild, 2), (1, wild), (wild, wild)]),
    ]
]
EDGES = [
    (request("Emptiness", [], ""), [[], [], [], [], [], [], ["", "", ""], [""]]),
    (request("Item", 1, []), REFUSED),
    (request("Char", 1, ""), REFUSED),
    *(
        (request("Remainder", a, b), remainder)
        for a, b, remainder in [
            (-(2**63), -1, b"-0"),
            (2**63, 7, 1),
            (1e300, 7, int(1e300) % 7),
            (-7, 3, -1),
            (-6, 3, b"-0"),
            (b"-0", 3, b"-0"),
            (5.5, 2, 1.5),
            (1, 0, b"NaN"),
            (1, 0.5, 0),
            (b"Infinity", 2, b"NaN"),
            (2, b"Infinity", 2),
        ]
    ),
]
