"""The typing stage: its messages, what it elaborates, its limits, its cost, and its twin."""

import random
import re
import sys
from pathlib import Path

import pytest

from flang.check import demands
from flang.check.disk import Disk
from flang.check.load import open_entry
from flang.check.program import type_program
from flang.check.search import open_library
from flang.check.show import show_type
from flang.check.stages import check_path, link_program
from flang.check.typed import CONTINUATION, FILE, NUMBER_OUTCOME, ORDER, RESPONSE
from flang.check.types import UnknownType
from flang.check.unify import follow
from flang.messages import load_catalogue
from support.cases import CASES
from support.command_line import run_both, run_reference

ROOT = Path(__file__).parents[1]

PRELUDE = """\
object «Guest»
  name: string
  room may be number
object «Pair» of «A» and «B»
  left: «A»
  right: «B»
type «Parsed» of «T»
  variant Got contains value: «T»
  variant Failed contains reason: string, line: number
function «Same» of «T» accepts x: «T» returns «T»
  x
"""


def function(body, header="returns number"):
    lines = "".join(f"  {line}\n" for line in body.split("\n"))
    return f"{PRELUDE}function «F» {header}\n{lines}".encode()


def check(source, *flags):
    return run_reference(["check", "--json", *flags, "-"], source)


GUEST = "accepts g: «Guest» returns number"
CHAINED = "accepts c: «Chain» returns number"
PARSED = "accepts p: «Parsed» of string returns number"
MESSAGES = [
    (function('"a"'), "expected `number` as the result of «F», found `string`"),
    (function("«Same» of 1 and 2"), "wrong number of arguments for «Same»: expected 1, found 2"),
    (function("length 1"), "expected `list` or `string` as operand 1 of `length`, found `number`"),
    (function("head true"), "expected `list ?` as operand 1 of `head`, found `boolean`"),
    (function("g.age", GUEST), "`«Guest»` has no field «age»"),
    (function("length [record «Guest»]"), "«Guest» needs a value for its field «name»"),
    (
        function("match p\n  case Got then 1", PARSED),
        "this match on `«Parsed» of string` has no case for: «Failed»",
    ),
    (
        function("match -0\n  case -0 then 1\n  case 0 then 2\n  case -0 then 3\n  case n then n"),
        "the case -0 is never taken: the case on line 14 takes it first",
    ),
    (
        function("let Got with value from p else return\n1", PARSED),
        "`else return` gives `«Parsed» of ?`, but `number` is expected here; "
        "write what to give after `else`",
    ),
    (
        function("«F» of 0.5", "accepts n: hundredths returns number"),
        "0.5 does not fit `nat`, which holds the whole numbers from 0 to 9007199254740991",
    ),
    (
        function("x", f"accepts x: {'list ' * 50}null returns number"),
        f"expected `number` as the result of «F», found `{'list ' * 40}…`",
    ),
]


@pytest.mark.parametrize(("source", "message"), MESSAGES, ids=range(len(MESSAGES)))
def test_a_message_says_what_was_found_and_wanted(source, message):
    assert check(source).messages == [message]


def test_types_follow_the_language_of_the_message():
    source = function("x", "accepts x: function from «Order» and string to string returns number")
    assert check(source, "--lang", "ru").messages == [
        "для результата функции «F» ожидался тип `число`, "
        "найден `функция из «Поручение» и строки в строку`"
    ]


def test_both_compilers_use_every_wording():
    keys = {key for key, wording in load_catalogue("en").items() if wording.area == "types"}
    built = ("unknown-", "numbers-of-", "spelling-")
    for folder, suffix in [("reference/flang/check", "py"), ("self/check", "flang")]:
        text = "".join(path.read_text() for path in (ROOT / folder).glob(f"*.{suffix}"))
        assert {
            key for key in keys if f'"{key}"' not in text and not key.startswith(built)
        } == set()


@pytest.mark.parametrize("is_russian", [False, True])
@pytest.mark.parametrize(
    "written",
    [
        "«Pair» of (list «Parsed» of nat) and (string → boolean)",
        "(number → string) → list weight",
        "function from (function to null) and «Response» to «Pair» of integer and string",
    ],
)
def test_a_shown_type_reads_back_as_itself(tmp_path, written, is_russian):
    def parameter(text):
        (tmp_path / "t.flang").write_bytes(function("1", f"accepts x: {text} returns number"))
        program = check_path(str(tmp_path / "t.flang"))
        return program, program.functions[-1].parameters[0].type

    program, type_ = parameter(written)
    assert parameter(show_type(program.definitions, [], type_, is_russian))[1] == type_


def test_the_built_in_sums_are_those_of_the_definition(tmp_path):
    (tmp_path / "t.flang").write_text("")
    definitions = check_path(str(tmp_path / "t.flang")).definitions
    assert [definitions[NUMBER_OUTCOME].name, definitions[FILE].alias] == ["Исход числа", "File"]
    chapter = (ROOT / "docs/language/io.md").read_text()
    for title, position in [
        ("Order", ORDER),
        ("Response", RESPONSE),
        ("Continuation", CONTINUATION),
    ]:
        section = chapter.split(f"### {title}\n")[1].split("\n#")[0].replace("#", "")
        rows = re.findall(r"^\| (.+?) \| (.+?) \| ([^|]*?) ?\|", section, re.MULTILINE)[1:]
        constructors = definitions[position].constructors
        assert rows == [
            (each.alias, each.name, ", ".join(member.alias for member in each.members))
            for each in constructors
        ]
        members = [member for each in constructors for member in each.members]
        assert all(f"{member.alias} `{member.name}`" in chapter for member in members)


def body_dump(source):
    reply = run_reference(["dump", "--stage", "typed", "-"], source)
    assert reply.status == 0, reply.err
    lines = reply.out.split("function «F»")[1].split(" slots\n")[1].splitlines()
    return [re.sub(r" @\d+:\d+$", "", line[4:]) for line in lines]


def test_an_equality_with_an_optional_read_compares_optional_values():
    assert body_dump(function("1 equals g.room", "accepts g: «Guest» returns boolean")) == [
        "eq : boolean",
        "  present : may be number",
        "    1 : number",
        "  field room : may be number",
        "    local #2 : «Guest»",
    ]


def test_an_update_names_only_the_written_fields_and_may_change_a_type_argument():
    header = "accepts p: «Pair» of nat and string returns «Pair» of boolean and string"
    assert body_dump(function("record «Pair» from p with left equal to true", header)) == [
        "complete «Pair» with left : «Pair» of boolean and string",
        "  local #2 : «Pair» of number and string",
        "  true : boolean",
    ]


def test_a_constructor_names_only_the_written_fields():
    source = function('record «Guest» with name equal to "Ann"', "returns «Guest»")
    assert body_dump(source) == [
        "complete «Guest» with name : «Guest»",
        "  absent : null",
        '  "Ann" : string',
    ]


def test_else_return_rebuilds_the_other_variants_at_the_wanted_type():
    header = "accepts p: «Parsed» of string returns «Parsed» of null"
    source = function("let Got with value from p else return\nGot with value equal to null", header)
    assert body_dump(source)[-4:] == [
        "  case «Failed» [reason as reason'#4, line as line'#5]",
        "    make «Failed» with reason, line : «Parsed» of null",
        "      local #4 : string",
        "      local #5 : number",
    ]


def doubling_aliases(count):
    aliases = [f"type «T{n + 1}» is «Pair» of «T{n}» and «T{n}»\n" for n in range(count)]
    return f"{PRELUDE}type «T0» is number\n{''.join(aliases)}".encode()


def doubling_values(count):
    return (
        function("let a equals 1\n" + "let a equals «Two» of a\n" * count + "1")
        + (
            "function «Two» of «T» accepts x: «T» returns «Pair» of «T» and «T»\n"
            "  record «Pair» with left equal to x, right equal to x\n"
        ).encode()
    )


def doubling_unknowns(count):
    """Each type is small when its unknown is bound, and grows only as later ones are."""
    names = [f"let u{n} equals head []" for n in range(count + 1)]
    pair = "let e equals u{0} equals record «Pair» with left equal to u{1}, right equal to u{1}"
    return function("\n".join([*names, *(pair.format(n, n + 1) for n in range(count)), "1"]))


def doubling_reads(count):
    nest = "object «Nest» of «T»\n  inner: «Nest» of («Pair» of «T» and «T»)\n".encode()
    return (
        function(f"length [n{'.inner' * count}]", "accepts n: «Nest» of null returns number") + nest
    )


DOUBLINGS = [doubling_aliases, doubling_values, doubling_unknowns, doubling_reads]


@pytest.mark.parametrize("source", DOUBLINGS)
def test_a_type_past_the_limit_is_the_only_problem(flang, source):
    def codes(count):
        reply = run_both(flang, "check", "--json", "-", stdin=source(count))
        return [code for _, _, code in reply.places]

    assert "FLANG_LIMIT" not in codes(12)  # 8,191 nodes.
    assert codes(13) == codes(200) == ["FLANG_LIMIT"]


def waiting_chain(count):
    """Each read can be met only after the one that is written below it."""
    names = [f"let u{n} equals head []" for n in range(count + 1)]
    reads = [f"let e equals u{n} equals u{n + 1}.link" for n in range(count)]
    source = function("\n".join([*names, *reads, f"length [u{count}, c]"]), CHAINED)
    return source + "object «Chain»\n  link: «Chain»\n".encode()


def defaulted_lists(count):
    return function(f"length [{', '.join(['length head []'] * count)}]")


def wide_record(count):
    fields = "".join(f"  f{n}: number\n" for n in range(count))
    reads = ", ".join(f"f{n} equal to w.f{n}" for n in range(count))
    source = function(f"record «Wide» with {reads}", "accepts w: «Wide» returns «Wide»")
    return source + f"object «Wide»\n{fields}".encode()


def wide_sum(count):
    variants = "".join(f"  variant V{n}\n" for n in range(count))
    cases = "".join(f"\n  case V{n} then V{n}" for n in range(count))
    source = function(f"match w{cases}", "accepts w: «Wide» returns «Wide»")
    return source + f"type «Wide»\n{variants}".encode()


@pytest.mark.parametrize("source", [waiting_chain, defaulted_lists, wide_record, wide_sum])
def test_work_grows_linearly(monkeypatch, source):
    counts = []

    def counted(modules, scopes):
        def count(frame, event, argument):
            counts[-1] += 1
            return count

        counts.append(0)
        sys.settrace(count)
        try:
            return type_program(modules, scopes)
        finally:
            sys.settrace(None)

    monkeypatch.setattr("flang.check.program.type_program", counted)
    for size in (1, 101, 1001):
        assert check(source(size)).status == 0
    base, small, large = counts
    assert large - base < 12 * (small - base)


def tangle(seed):
    """Unknowns, demands on them, and equalities that tie them together, in a random order."""
    rng = random.Random(seed)
    forms = ["{}.left", "{}.right", "{}.room", "{}.name", "length {}", "to text {}", "{}", "[{}]"]
    forms += ["{} contains 1", "null", '"a"', "g", "p"]

    def side():
        return f"({rng.choice(forms).format(f'u{rng.randrange(6)}')})"

    lines = [f"let u{n} equals head []" for n in range(6)]
    lines += [f"let e equals {side()} equals {side()}" for _ in range(12)]
    header = "accepts g: «Guest», p: «Pair» of «Guest» and list «Guest» returns number"
    return function("\n".join([*lines, "1"]), header)


def test_waking_demands_agrees_with_retrying_them_in_rounds(monkeypatch, tmp_path):
    def in_rounds(setting, solver, agenda):
        """Checking 3, step 1, word for word. The agenda only remembers which still wait."""
        waiting, count = agenda.queue, None
        while count != len(waiting):
            count = len(waiting)
            for position in list(waiting):
                demand = solver.demands[position]
                subject = follow(solver.unifier.bindings, demand.subject)
                if not isinstance(subject, UnknownType):
                    demands.meet_demand(setting, solver, demand, subject)
                    waiting.remove(position)

    bodies = [tangle(seed).decode().removeprefix(PRELUDE) for seed in range(300)]
    text = PRELUDE + "".join(body.replace("«F»", f"«F{n}»") for n, body in enumerate(bodies))
    (tmp_path / "t.flang").write_text(text)
    disk = Disk()
    entry = open_entry(disk, str(tmp_path / "t.flang"), None)
    linking = link_program(disk, open_library(disk, None), entry)
    woken = type_program(linking.modules, linking.scopes)
    assert len(woken[1]) > 1000
    monkeypatch.setattr(demands, "retry_demands", in_rounds)
    assert type_program(linking.modules, linking.scopes) == woken


WORD_CLASSES = [
    r"«[^»\n]+»",
    r"(?<=[ .(])[a-zа-я]{1,2}\b(?<! of)(?<! to)(?<! as)(?<! if)(?<! in)(?<! от)(?<! то)(?<! и)",
    r"(?<=\.)[^\W\d]\w*",
    r'"[^"\n]*"|(?<![\w.])\d+\b|\b(?:true|false|null|да|нет|ничто)\b|\[\]',
    r"\b(?:number|string|boolean|nat|число|строка|признак)\b",
    r"\b(?:length|head|tail|empty|to text|длина|голова|хвост)\b",
    r"\b(?:plus|times|contains|is at most|плюс|содержит|больше)\b",
    r"(?<=case )\w+|(?<=variant )\w+|(?<=случай )\w+",
]
TYPED_CASES = [
    case.path
    for case in CASES
    if case.path.parent.name in ("types", "shorthands", "evaluation")
    and b"uses" not in case.path.read_bytes()
]


def mistyped(seed):
    """A case with words exchanged for others of their class, so that it mostly still parses."""
    rng = random.Random(seed)
    text = re.sub(r"//.*", "", rng.choice(TYPED_CASES).read_text())
    for words in rng.choices(WORD_CLASSES, k=5):
        if found := list(re.finditer(words, text)):
            old, new = rng.choices(found, k=2)
            text = text[: old.start()] + new[0] + text[old.end() :]
    return text.encode()


def test_the_twin_gives_the_same_messages(flang):
    sources = [source for source, _ in MESSAGES] + [tangle(seed) for seed in range(40)]
    sources += [mistyped(seed) for seed in range(200)]
    codes = set()
    for index, source in enumerate(sources):
        language = "ru" if index % 2 else "en"
        reply = run_both(flang, "dump", "--stage", "typed", "--lang", language, "-", stdin=source)
        codes.update(re.findall(r"error\[FLANG_(\w+)\]", reply.err))
    assert codes >= {"TYPE", "TYPE_ARGS", "TYPE_PARAM", "APPLY", "BUILTIN_ARGS", "UNKNOWN_NAME"}
    assert codes >= {"MATCH_NOT_EXHAUSTIVE", "MATCH_UNREACHABLE"}
