"""Reading a file: tokens, Unicode, trees, errors and limits, in the reference and in its twin."""

import json
import random
import runpy
import unicodedata
from pathlib import Path

import pytest

from flang.library.json import print_json
from flang.messages import load_catalogue, message_code, render_message
from flang.problem import RefusalError
from flang.stack import on_large_stack
from flang.syntax.ast import program_json
from flang.syntax.dump import dump_tokens, dump_tree
from flang.syntax.keywords import load_lexicon
from flang.syntax.parser import module_line, parse_file, text_surface
from flang.syntax.unicode import display_width, normalise
from support.command_line import run_both, write_files
from support.mutations import mutate, mutation, spellings
from support.syntax_cases import ERRORS, LIMITS, SAME_TREES, function, monad
from support.tools import report_missing

ROOT = Path(__file__).parents[1]
LEXICON = load_lexicon()
LAYOUT = 'a\r\n\t/* c */b (c\n d) [e\n\n f]\r  x-1->y -0.5e3 07 // c\n"s"'
PREAMBLE = "// A line of the opening comment.\n"

# A source, and the name on its module line.
MODULE_LINES = [
    ("\ufeffмодуль «M»\r\n", "M"),
    ("module M", "M"),
    ('module «M»\n  # "', "M"),
    (function("a") + "module «M»\nmodule «N»\n", "M"),
    ("category «C»\n  module «N»\nmodule «M»\n", "M"),
    (PREAMBLE * 1000 + "module «M»\n", "M"),
    ("\n" * 504 + "module Mx\n", "Mx"),
    ('note "\nmodule «M»\n"\n', None),
    ("#\nmodule «M»\n", None),
    ("module 1\n", None),
    ("", None),
]


def parse(text):
    return on_large_stack(lambda: parse_file(LEXICON, 0, text))


def refusal(text):
    """The code, line, column and English message of the error in a source."""
    with pytest.raises(RefusalError) as caught:
        parse(text)
    problem, catalogue = caught.value.problem, load_catalogue("en")
    message = render_message(catalogue, problem.message)
    return message_code(catalogue, problem.message), problem.span.line, problem.span.column, message


def tree_without_spans(text):
    printed = print_json(program_json([parse(text)]), False)
    return json.loads(printed, object_hook=lambda members: members | {"span": None})


def token_kinds(text):
    return [line.split(" ")[1] for line in dump_tokens(LEXICON, 0, text).splitlines()]


def hard_texts(count):
    """Strings of what composes, decomposes or is reordered. No later Unicode changes their NFC."""
    chance = random.Random(1)
    letters = [
        chr(code) for code in range(0x80, 0x3100) if unicodedata.ucd_3_2_0.name(chr(code), "")
    ]
    composite = [letter for letter in letters if not unicodedata.is_normalized("NFD", letter)]
    marks = [letter for letter in letters if unicodedata.combining(letter)]
    hangul = "\u1100\u1112\u1161\u1175\u11a7\u11a8\u11c2가각힣"
    pools = [composite, [unicodedata.normalize("NFD", each) for each in composite], marks, hangul]
    return composite + [
        "".join(chance.choice(chance.choice(pools)) for _ in range(chance.randint(1, 5)))
        for _ in range(count)
    ]


def test_tokens_have_their_places_and_layout():
    assert dump_tokens(LEXICON, 0, LAYOUT).splitlines() == [
        *['1:1 name "a"', "1:2 newline", "2:9 indent", '2:9 name "b"', '2:11 ( "("'],
        *['2:12 name "c"', '3:2 name "d"', '3:3 ) ")"', '3:5 [ "["', '3:6 name "e"'],
        *["3:7 newline", '5:2 name "f"', '5:3 ] "]"', "5:4 newline", '6:3 name "x-1"'],
        *['6:6 arrow "->"', '6:8 name "y"', '6:10 number "-0.5e3"', '6:17 number "0"'],
        *['6:18 number "7"', "6:24 newline", "7:1 dedent", '7:1 string "s"', "7:4 newline"],
        "7:4 end",
    ]


def test_every_spelling_is_one_token_in_any_case():
    for keyword, texts in spellings().items():
        wanted = "name" if keyword.startswith("range") else keyword
        for text in [*texts, *map(str.upper, texts)]:
            assert token_kinds(f"case {text}") == ["case", wanted, "newline", "end"], text


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("is /*\n*/ not equal to", "cmpNeq"),
        ("is not equal", "is not name"),
        ("(and\nalso)", "( and name )"),
        ("and «also»", "and name"),
        ("head and tail", "head and tail"),
        ("头和尾", "name"),
    ],
)
def test_what_a_phrase_may_cross(text, kinds):
    assert token_kinds(text)[:-2] == kinds.split()


@pytest.mark.parametrize(
    ("text", "surface"),
    [
        ("if then если", "en"),
        ("if если", "ru"),
        ("is not equal to если то", "ru"),
        ("plus se", "eo"),
        ("如果 # if then", "zh"),
        ("# если", "en"),
    ],
)
def test_the_surface_spells_most_keywords(text, surface):
    assert text_surface(LEXICON, text).value == surface


def test_normal_form_is_that_of_unicode():
    for text in hard_texts(3000):
        assert normalise(text) == unicodedata.normalize("NFC", text), ascii(text)


def test_display_width():
    assert [display_width(text) for text in ["aя", "中🌍", "e\u0301\u200d"]] == [2, 4, 1]


@pytest.mark.slow
def test_the_unicode_tables_are_those_that_the_script_writes(tmp_path):
    script = tmp_path / "scripts/unicode_tables.py"
    write_files({script: (ROOT / "scripts/unicode_tables.py").read_bytes()})
    (tmp_path / "language/unicode").mkdir(parents=True)
    names = runpy.run_path(str(script))
    if unicodedata.unidata_version != names["UNICODE_VERSION"]:
        report_missing("Python 3.11, for its version of Unicode")
    names["main"]()
    written, kept = [
        {path.name: path.read_bytes() for path in root.glob("language/unicode/*.txt")}
        for root in (tmp_path, ROOT)
    ]
    assert written
    assert written == kept


@pytest.mark.parametrize(("written", "meant"), SAME_TREES)
def test_a_form_has_the_tree_of_what_it_means(written, meant):
    assert tree_without_spans(function(written)) == tree_without_spans(function(meant))


def test_the_spans_of_operators_fields_and_calls():
    body = program_json([parse(function("(«G») of a.k plus 1"))])["functions"][0]["body"]
    nodes = [body, body["left"], body["left"]["args"][0], body["right"]]
    assert [(node["kind"], node["span"]["column"]) for node in nodes] == [
        ("binary", 16),
        ("call", 4),
        ("field", 13),
        ("literal", 21),
    ]


def test_each_function_starts_a_line_of_the_dump():
    lines = dump_tree(parse(function("function «G»") + "function «G»\n  1")).splitlines()
    assert [line[:12] for line in lines if line.startswith("function")] == [
        "function «F»",
        "function «G»",
    ]


@pytest.mark.parametrize(("text", "code", "line", "column", "part"), ERRORS, ids=range(len(ERRORS)))
def test_an_error_has_its_place_and_cause(text, code, line, column, part):
    *place, message = refusal(text)
    assert place == [code, line, column]
    assert part in message


@pytest.mark.parametrize(("text", "name"), MODULE_LINES, ids=range(len(MODULE_LINES)))
def test_module_line(text, name):
    assert module_line(LEXICON, text) == name


def test_a_module_name_is_never_cut_short():
    for blanks in range(480, 520):
        assert (
            module_line(LEXICON, "\n" * blanks + "module is not equal to\nx") == "is not equal to"
        )


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_is_exact(name):
    source, limit = LIMITS[name]
    assert parse(source(limit)).functions
    code, _, _, message = refusal(source(limit + 1))
    assert code == "FLANG_LIMIT"
    assert str(limit) in message


def test_a_monad_block_that_doubles_at_each_line_meets_the_limit_on_nodes():
    variants = "variant V with v: «A»\n  variant W with w: «A»"
    code, _, _, message = refusal(monad(variants, "  let a = b\n" * 60))
    assert code == "FLANG_LIMIT"
    assert "1000000 nodes" in message


def test_mutants_are_read_or_refused_and_many_are_read():
    read = 0
    for seed in range(300):
        try:
            dump_tree(parse(mutation(seed)[1].decode()))
            read += 1
        except RefusalError as error:
            assert error.problem.span.line > 0
    assert 100 < read < 250


def test_a_mutant_differs_from_its_source_and_depends_only_on_the_seed():
    for text in ["", function("a plus b")]:
        mutants = [mutate(text, seed) for seed in range(100)]
        assert mutants == [mutate(text, seed) for seed in range(100)]
        assert text not in mutants
    assert len(set(mutants)) > 70


def test_the_twin_reads_each_case_alike(flang):
    literals = function("[" + "\n".join(f'"{text}"' for text in hard_texts(1000)) + "]")
    keywords = "\n".join(text.upper() for texts in spellings().values() for text in texts)
    for text in [LAYOUT, literals, keywords]:
        assert run_both(flang, "dump", "--stage", "tokens", "-", stdin=text.encode()).status == 0
    bodies = "".join(function(body) for pair in SAME_TREES for body in pair)
    bodies += "plan «P»\n  handles «H»\n  state list число\n  starts with «S»\n"
    assert run_both(flang, "dump", "--stage", "tree", "-", stdin=bodies.encode()).status == 0
    for text, *_ in ERRORS:
        assert run_both(flang, "check", "-", stdin=text.encode()).status == 1


def test_the_twin_finds_the_same_module_lines(flang, tmp_path):
    for text, name in MODULE_LINES:
        write_files({tmp_path / "main.flang": "module «A»\n  uses «M»", tmp_path / "m.flang": text})
        reply = run_both(flang, "ast", str(tmp_path / "main.flang"))
        assert ("FLANG_IMPORT_NOT_FOUND" in reply.err) == (name != "M")


@pytest.mark.parametrize("name", LIMITS)
def test_the_twin_has_the_same_limits(flang, name):
    source, limit = LIMITS[name]
    for size, status in [(limit, 0), (limit + 1, 1)]:
        assert run_both(flang, "ast", "-", stdin=source(size).encode()).status == status


@pytest.mark.slow
@pytest.mark.parametrize("first", range(1000, 4000, 500))
def test_the_twin_reads_thousands_of_mutants_alike(flang, first):
    for seed in range(first, first + 500):
        for stage in ["tokens", "tree"]:
            run_both(flang, "dump", "--stage", stage, "-", stdin=mutation(seed)[1])


def test_a_repeated_field_of_a_monad_is_rebuilt_once_and_refused_at_its_declaration(flang):
    source = """type «Box» of «A»
  variant Full contains value: number, value: «A»
monad «Box» of «A»
  return «Pure»
  flatten «Flat»
function «F» returns number
  in monad «Box»
    let x equals 1
    return x
""".encode()
    assert 'bind value="x"\n' in run_both(flang, "dump", "--stage", "tree", "-", stdin=source).out
    assert run_both(flang, "check", "--json", "-", stdin=source).places[0][1] == 2
