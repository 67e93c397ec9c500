"""The native compiler's `= help:` lines and colour. Each trap gets the hint that mends it."""

import os
import pty
import re
import subprocess

import pytest

from flang.root import data_root
from support.command_line import (
    module,
    run_both,
    run_native,
    run_with_hints,
    without_hints,
    write_files,
)

PRELUDE = """\
object «Parcel»
  grams: number
  zone: number
type «Shape»
  variant Circle contains radius: number
  variant Square
total function «Postage»
  accepts grams: number
  returns number
  grams
total function «Both»
  accepts left: number, right: number
  returns number
  left
total function «Is big»
  accepts size: number
  returns boolean
  true
total function «F»
  accepts n: nat, parcel: «Parcel», shape: «Shape»
  returns number
"""


def body(text):
    return PRELUDE + "".join(f"  {line}\n" for line in text.split("\n"))


def recursive(parameters, text, mark="total "):
    return f"{mark}function «F»\n  accepts {parameters}\n  returns number\n  {text}\n"


def mutual(even_measure, odd_measure):
    return f"""\
total function «Even»
  accepts n: number
  returns boolean
  {even_measure}
  if n is at most 0 then true else «Odd» of n
total function «Odd»
  accepts n: number
  returns boolean
  {odd_measure}
  if n is at most 0 then false else «Even» of (n divided by 2 minus n modulo 2 divided by 2)
"""


COUNTDOWN = "if n equals 0 then 0 else «F» of "
RISING = "if i is at least limit then 0 else «F» of (i plus 1) and limit"
NEW_PARCEL = "let made equals record «Parcel» with grams equal to {} and zone equal to 2\n1"
MATCH = "match shape\n  case Circle then 1\n  case Square then 2"

# A program, words of its hint, and an edit that the hint asks for: what to replace, and by what.
TRAPS = {
    "a call stops at minus": (
        recursive("n: nat", COUNTDOWN + "n minus 1"),
        "`«F» of n minus 1` means `(«F» of n) minus 1`; write `«F» of (n minus 1)`",
        ("n minus 1", "(n minus 1)"),
    ),
    "the same under times": (
        recursive("n: nat", "if n equals 0 then 1 else n times «F» of n minus 1"),
        "write `«F» of (n minus 1)`",
        ("n minus 1", "(n minus 1)"),
    ),
    "the same in a last argument": (
        recursive("sum: number, n: nat", COUNTDOWN + "(sum plus n) and n minus 1"),
        "write `«F» of … and (n minus 1)`",
        ("n minus 1", "(n minus 1)"),
    ),
    "the same in a first argument": (
        recursive("n: nat, sum: number", COUNTDOWN + "n minus 1 and sum"),
        "write `«F» of (n minus 1)`",
        ("n minus 1", "(n minus 1)"),
    ),
    "a call takes the next field": (
        body(NEW_PARCEL.format("«Postage» of 1")),
        "the field «zone» became its argument; put the call in parentheses: `(«Postage» of …)`",
        ("«Postage» of 1", "(«Postage» of 1)"),
    ),
    "a call takes the next argument": (
        body("«Both» of «Postage» of 1 and 2"),
        "the inner call takes every `and`",
        ("«Postage» of 1", "(«Postage» of 1)"),
    ),
    "and between conditions": (
        body("if n equals 1 and n equals 2 then 1 else 2"),
        "write `and also`",
        ("1 and", "1 and also"),
    ),
    "and after a call": (
        body("if «Is big» of n and «Is big» of 2 then 1 else 2"),
        "write `and also`",
        ("n and", "n and also"),
    ),
    "plus": (body("n + 1"), "write `plus` for `+`", (r"\+", "plus")),
    "minus": (body("n - 1"), "write `minus` for `-`", (" - ", " minus ")),
    "a negative literal": (body("n -1"), "write `minus` for `-`", ("-1", "minus 1")),
    "a hyphen": (body("n-1"), "write `n minus 1`", ("n-1", "n minus 1")),
    "equals": (body("if n == 1 then 1 else 2"), "write `equals` for `==`", ("==", "equals")),
    "less": (body("if n < 1 then 1 else 2"), "`is less than` for `<`", ("<", "is less than")),
    "at most": (body("if n <= 1 then 1 else 2"), "`is at most` for `<=`", ("<=", "is at most")),
    "is": (body("if n is 1 then 1 else 2"), "write `equals`", ("n is", "n equals")),
    "a keyword as a name": (
        body("let by equals 1\nby plus 1"),
        "`by` is a keyword: choose another name, or write «by»",
        ("by plus", "«by» plus"),
    ),
    "a missing else": (
        body("if n equals 1 then 2"),
        "needs both branches",
        ("then 2", "then 2 else 3"),
    ),
    "a missing else in a block": (
        body("if n equals 1\n  then 2"),
        "needs both branches",
        ("then 2", "then 2\n    else 3"),
    ),
    "an else out of line": (
        body("if n equals 1\n  then 2\n   else 3"),
        "`else` must begin one at the same indentation",
        ("     else", "    else"),
    ),
    "a match in parentheses": (
        body(f"1 plus ({MATCH})"),
        "`match` cannot stand there",
        (r"1 plus \((?s:(.*))\)", r"let x equals \1\n  1 plus x"),
    ),
    "a block in parentheses": (
        body("length (map [1] as x\n  x)"),
        "put `→` before the body",
        ("as x", "as x →"),
    ),
    "a mutual recursion": (
        mutual("", ""),
        "give it `decreases 2 times n plus 1`, and its callee `decreases 2 times n`",
        (r"(?s)  \n(.*)  \n", r"  decreases 2 times n plus 1\n\1  decreases 2 times n\n"),
    ),
    "no lower bound": (
        recursive("n: number", COUNTDOWN + "(n minus 1)"),
        "`if n is at most 0 then …`",
        ("n equals", "n is at most"),
    ),
    "a rising counter": (
        recursive("i: number, limit: number", RISING),
        "`decreases limit minus i`",
        ("  if", "  decreases limit minus i\n  if"),
    ),
    "nothing shrinks": (
        recursive("n: nat", COUNTDOWN + "n"),
        "or `(n minus 1)` for a `nat`",
        ("of n", "of (n minus 1)"),
    ),
    "an ordinary callee": (
        "function «G» returns number\n  1\n" + recursive("n: nat", "«G»"),
        "write `total function «G»`",
        ("function «G»", "total function «G»"),
    ),
    "missing cases": (
        body("match shape\n  case Circle then 1"),
        "`case any then …`",
        ("then 1", "then 1\n    case any then 2"),
    ),
    "a call as in C": (body("«Postage»(1)"), "`«F» of x and y`", (r"\(1\)", " of 1")),
    "return": (body("return 1"), "leave `return` out", ("return 1", "1")),
    "a comment": (body("# one\n1"), "starts with `//`", ("#", "//")),
    "curly quotes": (body("length “a”"), "straight quotes", ("[“”]", '"')),
    "a semicolon": (body("1;"), "no sign at its end", (";", "")),
    "angle brackets": (recursive("n: list<nat>", "1"), "`list of number`", ("<nat>", " of nat")),
    "plus on strings": (
        body('length ("a" plus "b")'),
        "`join a with b`",
        ('"a" plus', 'join "a" with'),
    ),
    "a variant called": (
        body("let made equals Circle of 1\n1"),
        "`variant «Circle» with field equal to …`",
        ("Circle of", "variant Circle with radius equal to"),
    ),
    "too few arguments": (body("«Both» of 1"), "takes «left», «right»", ("of 1", "of 1 and 2")),
    "a far field": (body("parcel.mass"), "are «grams», «zone»", ("mass", "zone")),
    "a library function": (
        "module «M»\n" + body("length («Reverse» of [1])"),
        "«Reverse» is in the library: add `uses «Lists»`",
        ("«M»", "«M»\n  uses «Lists»"),
    ),
    "a name left out": (
        "module «M»\n  uses «Lists» only «Last»\n" + body("length («Reverse» of [1])"),
        "`uses «Lists»` leaves «Reverse» out",
        ("«Last»", "«Reverse»"),
    ),
    "nearly a library function": (
        "module «M»\n" + body("length («Revers» of [1])"),
        "did you mean «Reverse» from the library? It needs `uses «Lists»`",
        ("(?s)«M»(.*)Revers", r"«M»\n  uses «Lists»\1Reverse"),
    ),
}

# A program, its slip, and the name that was meant.
SLIPS = [
    (body("«Postge» of 1"), "Postge", "Postage"),
    (body("«postage» of 1"), "postage", "Postage"),
    (body("parcle.grams"), "parcle", "parcel"),
    (body("let weight equals 1\nwieght"), "wieght", "weight"),
    (body("fold [1] starting with 0 as sum and each → sum plus eahc"), "eahc", "each"),
    (body(MATCH.replace("Circle then 1", "Circle with radius then radios")), "radios", "radius"),
    (body(MATCH.replace("Circle", "Cirlce")), "Cirlce", "Circle"),
    (body(MATCH.replace("Circle", "Circle with raduis")), "raduis", "radius"),
    (body("if shape equals Sqare then 1 else 2"), "Sqare", "Square"),
    (body("parcel.grems"), "grems", "grams"),
    (body(NEW_PARCEL.format(1).replace("zone", "zome")), "zome", "zone"),
    (PRELUDE + "  1\n" + "object «Van»\n  load: «Parcell»\n", "Parcell", "Parcel"),
    (recursive("n: nubmer", "1"), "nubmer", "number"),
    (recursive("n: float", "1"), "float", "number"),
    (module("M", "uses «Tabels»"), "Tabels", "Tables"),
    (module("M", "uses «Tarifs»"), "Tarifs", "Tariffs"),
    ("functoin «G» returns number\n  1\n", "functoin", "function"),
    ("function «G»\n  retruns number\n  1\n", "retruns", "returns"),
    (body("if true thne 1 else 2"), "thne", "then"),
    ("функция «Сбор» возвращает число\n  пусть масса равно 1\n  маска\n", "маска", "масса"),
]


@pytest.fixture(autouse=True)
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files({"tariffs.flang": module("Tariffs", "exports «Rate»", functions=["Rate", "Own"])})


def hints(flang, *words):
    return re.findall(r"^ += help: (.*)", run_with_hints(flang, words).err, re.M)


def program_hints(flang, text, *flags):
    write_files({"a.flang": text})
    return hints(flang, "check", "a.flang", *flags)


def is_valid(flang, text):
    return run_native(flang, ["check", "-"], text.encode()).status == 0


@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_gets_the_hint_that_mends_it(flang, name):
    text, wanted, (old, new) = TRAPS[name]
    english = program_hints(flang, text, "--lang", "en")
    assert wanted in "\n".join(english)
    russian = program_hints(flang, text, "--lang", "ru")
    assert len(russian) == len(english)
    assert all(re.search("[а-я]", hint) for hint in russian)
    assert is_valid(flang, re.sub(old, new, text))
    assert "help" not in run_both(flang, "check", "a.flang", "--json").err


@pytest.mark.parametrize(("text", "slip", "meant"), SLIPS, ids=[slip[1] for slip in SLIPS])
def test_a_slip_gets_the_nearest_name(flang, text, slip, meant):
    found = program_hints(flang, text, "--lang", "en")
    assert {f"did you mean «{meant}»?", f"did you mean `{meant}`?"} & set(found)
    assert is_valid(flang, text.replace(slip, meant))


@pytest.mark.parametrize(
    "text",
    [
        body("«Nothing like it» of 1"),
        body("m"),
        body("let sum equals (let weight equals 1 weight)\nwieght"),
        body("top-left"),
        body("value"),
        module("M", "uses «Tariffs»") + recursive("n: nat", "«Owm»"),
    ],
    ids=["far", "short", "out of scope", "no subtraction", "no local", "private"],
)
def test_no_hint_is_better_than_a_wrong_one(flang, text):
    assert program_hints(flang, text) == []
    assert not is_valid(flang, text)


def test_a_private_name_is_said_to_be_so(flang):
    (hint,) = program_hints(flang, module("M", "uses «Tariffs»") + recursive("n: nat", "«Own»"))
    assert hint.startswith("«Own» is private to the module «Tariffs»")


def test_code_in_a_hint_is_on_the_surface_of_the_file(flang):
    start = "тотальная функция «Ф»\n  принимает н: нат\n  возвращает число\n  "
    (hint,) = program_hints(flang, start + "если н равно 0 то 0 иначе «Ф» от н минус 1\n")
    assert hint.endswith("напишите `«Ф» от (н минус 1)`")
    assert program_hints(flang, start + "н + 1\n", "--lang", "en")[0].endswith("`плюс` for `+`")


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("chekc a.flang", "did you mean `check`?"),
        ("help emti", "did you mean `emit`?"),
        ("check a.flang --jsno", "did you mean `--json`?"),
        ("check a.flang -json", "did you mean `--json`?"),
        ("check a.flang --colour=never", "did you mean `--color`?"),
        ("check a.flang --color alwyas", "did you mean `always`?"),
        ("dump a.flang --stage tokns --lang ru", "может быть, `tokens`?"),
        ("emit a.flang --target C", "did you mean `c`?"),
        ("a.flang", "the command comes first: `flang check a.flang`"),
    ],
)
def test_a_slip_on_the_command_line(flang, line, hint):
    assert hints(flang, *line.split()) == [hint]


EXAMPLE = "example «three»\n    given n equals 3\n    expected 0\n  "
CALL = 'run a.flang --function F --args {"n":3}'
LONG = recursive("n: nat", EXAMPLE + COUNTDOWN + "(n minus 1)", mark="")
ENDLESS = recursive("n: nat", EXAMPLE + COUNTDOWN + "n minus 1", mark="")
STUCK = recursive("n: number", f"decreases n\n  {COUNTDOWN}(n times 1)")


@pytest.mark.parametrize(
    ("text", "line", "wanted"),
    [
        (LONG, f"{CALL} --max-steps 2", ["`--max-steps 0`"]),
        (LONG, "test a.flang --max-steps 2", ["`--max-steps 0`"]),
        (ENDLESS, CALL, ["write `«F» of (n minus 1)`", "`--max-depth 0`"]),
        (ENDLESS, "test a.flang", ["write `«F» of (n minus 1)`", "`--max-depth 0`"]),
        (STUCK, CALL, ["must be smaller in every recursive call"]),
        (
            mutual("decreases n", "decreases n"),
            CALL.replace("F", "Even"),
            ["a measure must fall on every call between these functions"],
        ),
        (body("1"), "run a.flang --function Postge", ["did you mean «Postage»?"]),
        (body("1"), 'run a.flang --function Postage --args {"gram":1}', ["did you mean «grams»?"]),
        (body("n-1"), "test a.flang tariffs.flang", ["write `n minus 1`"]),
    ],
)
def test_a_failure_of_run_or_test(flang, text, line, wanted):
    write_files({"a.flang": text})
    found = hints(flang, *line.split())
    assert len(found) == len(wanted)
    assert all(words in hint for words, hint in zip(wanted, found, strict=True)), found
    assert run_both(flang, *line.split()).status == 1


def test_the_flag_in_the_hint_lifts_the_step_limit(flang):
    write_files({"a.flang": LONG})
    words = CALL.replace("3", "1100000").split()
    (flag,) = re.findall("lift it with `(.*)`", hints(flang, *words)[0])
    assert run_native(flang, [*words, *flag.split()]).out == "0\n"


def test_the_form_of_a_hint(flang):
    write_files({"a.flang": body("«Postge» of 1")})
    plain = (
        "a.flang:22:3: error[FLANG_UNKNOWN_NAME]: there is no function «Postge»\n"
        "   22 |   «Postge» of 1\n"
        "      |   ^\n"
    )
    shown = run_with_hints(flang, ["check", "a.flang"]).err
    assert shown == plain + "      = help: did you mean «Postage»?\n"
    assert without_hints(shown) == plain


def errors_on_a_terminal(flang, flags, variables):
    screen, terminal = pty.openpty()
    command = [flang, "check", "a.flang", *flags]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, env=variables, check=False)
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    return shown


@pytest.mark.parametrize(
    ("flags", "variables", "is_coloured"),
    [
        ([], {}, True),
        ([], {"NO_COLOR": "1"}, False),
        ([], {"NO_COLOR": ""}, True),
        (["--color", "never"], {}, False),
        (["--color", "always"], {"NO_COLOR": "1"}, True),
        (["--color", "always", "--json"], {}, False),
    ],
)
def test_colour_on_a_terminal(flang, flags, variables, is_coloured):
    write_files({"a.flang": body("«Postge» of 1")})
    assert ("\x1b[" in errors_on_a_terminal(flang, flags, variables)) == is_coloured


def test_colour_adds_only_renditions_and_a_pipe_gets_none(flang):
    write_files({"a.flang": body("«Postge» of 1")})
    coloured = run_with_hints(flang, ["check", "a.flang", "--color", "always"]).err
    assert "\x1b[1;31merror[FLANG_UNKNOWN_NAME]\x1b[0m" in coloured
    assert re.sub("\x1b.*?m", "", coloured) == run_with_hints(flang, ["check", "a.flang"]).err


def test_a_hundred_hints_cost_little_more_than_the_check(flang):
    def function(number):
        callee = f"Postge {number}" if number % 30 == 1 else f"Postage {number - 1}"
        return f"function «Postage {number}» returns number\n  {f'«{callee}»' if number else 1}\n"

    def seconds(*flags):
        start = os.times()
        found = hints(flang, "check", "a.flang", *flags)
        return sum(os.times()[2:4]) - sum(start[2:4]), found

    write_files({"a.flang": "".join(function(number) for number in range(3000))})
    (bare, _), (hinted, found) = seconds("--json"), seconds()
    assert found == [f"did you mean «Postage {number}»?" for number in range(1, 3000, 30)]
    assert hinted < 10 * bare + 0.5


def test_every_hint_of_the_catalogue_is_given_somewhere():
    sources = "".join(path.read_text("utf-8") for path in data_root().glob("self/hints/*.flang"))
    table = (data_root() / "language/messages/hints.tsv").read_text("utf-8")
    assert set(re.findall('"(hint-.*?)"', sources)) == set(re.findall("^(hint-.*?)\t", table, re.M))
