"""Programs that are awkward for the targets other than C, with questions and their answers."""

import re

from .c_tools import request, tagged
from .hazard_programs import function, name
from .targets import target_file

STEPS = 1_500
WIDTH = 300


def own_words(target):
    """What the target's generated code names, and the types that its runtime does."""
    tables = ["operations.tsv", "twins.tsv", "syntax.tsv"]
    rows = [row for each in tables for row in target_file(target, each).read_text().splitlines()]
    text = " ".join(row.partition("\t")[2] for row in rows)
    words = set(re.findall(r"[A-Za-z]\w+", text))
    words |= set(target_file(target, "reserved-names.txt").read_text().split())
    for path in target_file(target, "runtime").iterdir():
        code = re.sub(r"(//|#) .*", "", path.read_text("utf-8"))
        words |= set(re.findall(r"(?<![\w$.\"])[A-Z][a-z]\w+", code))
    return sorted(words)


def write_own_words(directory, target):
    """Each word names a record, a field, a function and a parameter."""
    parts, questions = [], []
    for word in own_words(target):
        it, holder = name(f"{word}?"), name(f"{word}!")
        body = [f"record {holder} with {it} equal to (join {it} with (to text length {it}))"]
        parts += [
            f"object {holder}\n  {it}: string\n",
            function(f"{word}.", f"{it}: string", holder, body),
        ]
        questions.append((request(f"{word}.", "a"), {"r": [[f"{word}?", {"s": "a1"}]]}))
    (directory / "words.flang").write_text(f"module «Words»\n{''.join(parts)}", "utf-8")
    return directory / "words.flang", questions


def wide_parts():
    """More fields, and more live variants, than Java and the BEAM have parameters."""
    names = [f"p{at}" for at in range(WIDTH)]
    places = [f"{each}: number" for each in names[:-2]]
    places += [f"{names[-2]}: string", f"{names[-1]}: list number"]
    listed, given = ", ".join(names), [*range(WIDTH - 2), "a", [5, 6]]
    opening = f"let {listed} from wide"
    mapping = f"map {names[-1]} as p0 → variant Broad with {listed}"
    cells = [f"let p{at} equals «Cell of» of (x plus {at})" for at in range(WIDTH)]
    adding = "let x equals match p{}\n    case Full with size then x plus size\n    case any then 0"
    cells += [adding.format(at) for at in range(WIDTH)]
    parts = [
        "type «Cell»\n  variant Hollow\n  variant Full contains size: number\n",
        "object «Wide»\n" + "".join(f"  {place}\n" for place in places),
        f"type «Span»\n  variant Narrow\n  variant Broad contains {', '.join(places)}\n",
        function("Cell of", "size: number", "«Cell»", ["variant Full with size"]),
        function("Cells", "x: number", "number", [*cells, "x"]),
        function("Turn", "wide: «Wide», p0: number", "«Wide»", ["record «Wide» from wide with p0"]),
        function("Spans", "wide: «Wide»", "list «Span»", [opening, mapping]),
        function("Alike", "left: «Span», right: «Span»", "boolean", ["left equals right"]),
    ]
    rest = [[each, tagged(value)] for each, value in zip(names, given, strict=True)][1:]
    five, six = ([["p0", tagged(first)], *rest] for first in (5, 6))
    spans = [{"v": "Broad", "f": five}, {"v": "Broad", "f": six}]
    return parts, [
        (request("Cells", 1), 1 + sum(range(1, WIDTH + 1))),
        (request("Turn", {"r": five}, 6), {"r": six}),
        (request("Spans", {"r": five}), spans),
        (request("Alike", spans[0], spans[0]), True),
        (request("Alike", *spans), False),
    ]


def write_outlined(directory):
    """Routines that must be cut: in loops, contracts and tail calls, and with many live locals."""
    count = range(STEPS)
    calls = [f"«Next» of (x plus {at})" for at in count]
    lets = [f"let y{at} equals {call}" for at, call in enumerate(calls)]
    total = " plus ".join(f"y{at}" for at in count)
    nested = " ".join(f"if («Next» of x) equals {at} then {at * 2} else" for at in range(300))
    folds = "".join(
        f"(fold xs starting with 0 as s{at} and x{at} → s{at} plus " for at in range(60)
    )
    clause = f"requires «positive» ({' plus '.join(calls)}) is greater than 0"
    again = f"if x is at most 0 then sum else «Again» of (x minus 1) and (sum plus {total})"
    wide, wide_questions = wide_parts()
    parts = [
        "module «Outlined»\n",
        *wide,
        function("Next", "x: number", "number", ["x plus 1"]),
        function("Live", "x: number", "list number", [f"[{', '.join(calls)}]"]),
        function("Again", "x: number, sum: number", "number", [*lets, again]),
        function("Nested", "x: number", "number", [f"1 plus ({nested} -1)"]),
        function("Folds", "xs: list number", "number", [f"{folds}x0{')' * 60}"]),
        function("Clause", "x: number", "number", [clause, "x"]),
    ]
    (directory / "outlined.flang").write_text("".join(parts), "utf-8")
    return directory / "outlined.flang", [
        (request("Live", 1), [at + 2 for at in count]),
        (request("Again", 2, 0), sum(x + at + 1 for x in (1, 2) for at in count)),
        *((request("Nested", x), y) for x, y in [(-1, 1), (298, 599), (299, 0)]),
        (request("Folds", [7]), 7),
        (request("Clause", 1), 1),
        *wide_questions,
    ]
