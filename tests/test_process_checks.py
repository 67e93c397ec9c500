"""The static checks of processes, beyond the lines and codes that their conformance cases pin."""

import re
import shutil

import pytest

from flang.evaluate import constants
from flang.messages import load_catalogue
from flang.root import data_root
from flang.syntax.keywords import keyword_spelling, load_lexicon
from flang.syntax.parser import file_tokens
from flang.syntax.tokens import is_keyword, whole_tokens
from flang.syntax.tree import Surface
from support.cases import CASES, CONFORMANCE
from support.command_line import run_both, run_native, run_reference, run_with_hints
from support.large_programs import SYSTEMS, write_program
from support.mutations import mutate
from test_agreement import CHECKS, MESSAGES, disagreement

FOLDER = CONFORMANCE / "processes"
CHAPTER = (data_root() / "docs/language/processes.md").read_text("utf-8")
BAKERY = re.search("```flang\n(module «Bakery».*?)```", CHAPTER, re.S)[1]
ENGLISH_CASES = [c for c in CASES if c.path.parent == FOLDER and c.path.stem != "russian"]


def check(text, *flags):
    return run_reference(["check", "-", "--json", *flags], text.encode())


def case_messages(name):
    reply = run_reference(["check", str(FOLDER / f"{name}.flang"), "--json", "--lang", "en"])
    return reply.messages


def in_russian(text):
    """The same program on the same lines, with each keyword on the Russian surface."""
    lexicon, lines = load_lexicon(), text.split("\n")
    for token in reversed(whole_tokens(file_tokens(lexicon, 0, text))):
        if is_keyword(token):
            line, start = lines[token.span.line - 1], token.span.column - 1
            word = keyword_spelling(lexicon, token.kind, Surface.RUSSIAN)
            lines[token.span.line - 1] = line[:start] + word + line[start + len(token.text) :]
    return "\n".join(lines)


@pytest.fixture(scope="module")
def russian_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("russian")
    shutil.copytree(FOLDER / "parts", folder / "parts")
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("case", ENGLISH_CASES, ids=str)
def test_a_case_means_the_same_in_russian(flang, russian_folder, case):
    path = russian_folder / case.path.name
    path.write_text(in_russian(case.path.read_text("utf-8")), encoding="utf-8")
    reply = run_both(flang, "check", str(path), "--json")
    assert {(line, code) for _, line, code in reply.places} == case.errors
    assert all(re.search("[а-я]", message) for message in reply.messages)


def test_the_bakery_has_its_typed_form(flang):
    dump = run_both(flang, "dump", "--stage", "typed", "-", stdin=BAKERY.encode()).out
    assert [line for line in dump[dump.index("process «") :].split("\n") if " : " not in line] == [
        *(
            f"process «{name}» with state «Tally», message «{message}», start «No loaves», "
            f"handler «{handler}», fields 1 and 2, budget none, mailbox none"
            for name, message, handler in [
                ("Left", "Job", "Work"),
                ("Right", "Job", "Work"),
                ("Shelf", "Tally", "Keep"),
            ]
        ),
        "supervision «Kitchen»",
        "  process «Left»: restart",
        "  process «Right»: restart",
        "  past 1 within 100: stop",
        "run «a restart forgets the count but keeps the queue» on seeds 1 to 1000",
        *["  given «Left»"] * 3,
        "  given «Right»",
        "  expected «Left» restart 1",
        "  expected «Left» equals",
        "  expected «Shelf» any of",
        "",
    ]


def test_the_tree_has_every_line():
    source = "run «R»\n  seed from 0 to 2\n  expected «P» any of [1, Idle]\n"
    source += "  expected «P» strategy «stop» 3 times\n"
    idle = {"variant": "Idle", "fields": {}}
    lines = [
        {"kind": "seed", "numbers": [0, 2]},
        {"kind": "expected", "name": "P", "verb": "any", "values": [1, idle]},
        {"kind": "expected", "name": "P", "verb": "strategy", "strategy": "stop", "numbers": [3]},
    ]
    lines = [line | {"span": {"line": at, "column": 3}} for at, line in enumerate(lines, 2)]
    assert run_reference(["ast", "-"], source.encode()).json["system"] == [
        {"kind": "run", "name": "R", "lines": lines, "span": {"line": 1, "column": 1}}
    ]


def test_a_warning_names_its_cause_and_function():
    pattern = "process «(.*?)»: a turn can fail through (.*) in the function «(.*?)»"
    found = [
        re.search(pattern, each).groups() for each in case_messages("unsupervised-failure-warns")
    ]
    assert found == [
        ("Form", "the form `item`", "Form"),
        ("Deep", "the form `head`", "Risky"),
        ("Applied", "the form `head`", "Risky"),
        ("Measured", "a run-time check of a measure", "Halve"),
        ("Absent", "a read of the optional field «size»", "Absent"),
        ("Stopped", 'a «stop» whose reason is not "normal"', "Stopped"),
        ("Prepared", 'a «stop» whose reason is not "normal"', "Prepared"),
        ("Parent", "a «spawn»", "Parent"),
        ("Computed", "a message to a computed recipient", "Computed"),
        ("Bounded", "a message to the bounded mailbox of «Small»", "Bounded"),
        ("Young", "a message to the bounded mailbox of «young»", "Young"),
    ]


def test_each_form_that_can_fail_is_a_cause(flang, tmp_path):
    forms = {
        "head": "head [x]",
        "tail": "tail [x]",
        "item": "item 1 in [x]",
        "char": "char 1 in s",
        "substring": "substring s from 1 to 1",
        "split": 'split s by ""',
        "character code": "character code s",
        "character by code": "character by code 9",
        "to number": "to number s",
        "to text": "to text x",
    }
    text = SYSTEMS["exposed_processes"](len(forms)).split("total function H0")[0]
    for at, form in enumerate(forms.values(), 1):
        text += f"total function H{at} accepts a: number, b: number returns Reply\n"
        text += f'  Keep of (F{at} of a and "") and b\n'
        text += f"total function F{at} of T accepts x: T, s: string returns number\n"
        text += f"  length [{form}]\n"
    reply = run_both(flang, "check", "--json", str(write_program(tmp_path, text)))
    assert [re.search("`(.*)`", each)[1] for each in reply.messages] == list(forms)


@pytest.mark.slow
def test_every_wording_is_shown_by_some_case():
    shown = "\n".join(m for case in ENGLISH_CASES for m in case_messages(case.path.stem))
    wordings = [each for each in load_catalogue("en").values() if each.area == "system"]
    patterns = {w.key: re.sub(r"\\{\d\\}", ".+", re.escape(w.template)) for w in wordings}
    assert [key for key, pattern in patterns.items() if not re.search(pattern, shown)] == []


ENDLESS_START = BAKERY.replace(
    "  record «Tally» with loaves equal to 0\n",
    """  record «Tally» with loaves equal to «Doubling» of 90
total function «Doubling» accepts n: nat returns number
  if n equals 0 then 1 else («Doubling» of (n minus 1)) plus («Doubling» of (n minus 1))
""",
)


def test_a_start_function_cannot_keep_the_reference_busy(monkeypatch):
    monkeypatch.setattr(constants, "MAX_COMPILE_TIME_WORK", 1000)
    assert [code for _, _, code in check(ENDLESS_START).places] == ["FLANG_LIMIT"]


@pytest.mark.parametrize(
    ("meant", "slip", "hint"),
    [
        ("state «Tally»", "state «Talyl»", "Tally"),
        ("starts with «No loaves»", "starts with «No loafs»", "No loaves"),
        ("handles «Keep»", "handles «Kep»", "Keep"),
        ("process «Right» strategy", "process «Rigth» strategy", "Right"),
        ("process «Right» strategy", "supervision «Kitchn» strategy", "Kitchen"),
        ("expected «Shelf»", "expected «shelf»", "Shelf"),
        ('"Shelf"', '"Shefl"', "Shelf"),
        ("variant «send»", "variant «sned»", "send"),
        ("with reason", "with raeson", "reason"),
    ],
)
def test_a_slip_gets_the_nearest_name(flang, meant, slip, hint):
    reply = run_with_hints(flang, ["check", "-"], BAKERY.replace(meant, slip, 1).encode())
    assert re.findall("= help: (.*)", reply.err) == [f"did you mean «{hint}»?"]


def test_a_slip_in_a_spawned_name_gets_a_hint(flang):
    text = SYSTEMS["spawned_names"](1).replace('"p1"', '"worker"', 1).replace('"p1"', '"wroker"')
    assert "did you mean «worker»?" in run_with_hints(flang, ["check", "-"], text.encode()).err


def test_a_process_is_typed_into_the_repl(flang):
    declarations, run = BAKERY.split("\n", 1)[1].replace("\n\n", "\n").split("run «")
    turn = "«Work» of «No loaves» and Burn"
    typed = f"{declarations}\nrun «{run}\nsupervision «Kitchen»\n  process «Oven» strategy «stop»\n"
    reply = run_native(flang, ["repl", "--lang", "en"], f"{typed}\n{turn}\n".encode())
    assert "«a restart forgets the count but keeps the queue» is declared" in reply.out
    assert "остановить" in reply.out.splitlines()[-1]
    assert re.findall(r"error\[(.*?)\]", reply.err)[0] == "FLANG_UNKNOWN_PROCESS"


@pytest.mark.parametrize("name", SYSTEMS)
def test_both_compilers_check_a_wide_system_alike(flang, tmp_path, name):
    path = write_program(tmp_path, SYSTEMS[name](12))
    assert run_both(flang, "dump", "--stage", "typed", str(path)).status == 0


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 200, 50))
def test_mutations(flang, monkeypatch, first):
    monkeypatch.chdir(FOLDER)
    paths = [path for path in sorted(FOLDER.glob("*.flang")) if not path.stem.startswith("parse-")]
    texts = [BAKERY, *(path.read_text("utf-8") for path in paths)]
    commands = [*CHECKS, MESSAGES[0], "dump --stage typed"]
    for seed in range(first, first + 50):
        mutant = mutate(texts[seed % len(texts)], seed).encode()
        assert disagreement(flang, "-", mutant, commands) is None, f"mutation {seed}"
