"""Every target behaves as the evaluator does. The targets are the folders of `targets/`.

Each test's id names its target, so `-k 'to_js and grid'` runs one part for one.
"""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
import tempfile
from collections import deque
from functools import cache
from pathlib import Path

import pytest

import test_driver
from flang.library.numbers import number_text
from flang.lower.operations import table_rows
from flang.root import data_root, data_text
from support import hazard_programs as hazards
from support.c_tools import request, wrong_answers
from support.cases import VALID_CASES
from support.command_line import run_reference, run_with_hints
from support.compiled import workspace
from support.corpus import BATCHES, batch_named
from support.target_programs import write_outlined, write_own_words
from support.targets import TABLED, TARGETS, emit_to, target_file, target_rows, tool_environment
from test_hazards_c import DEEP_CALLS, GROWING, LIFTED, MILLION, TOO_DEEP, some_doubles

HERE = Path(__file__).parent
CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
# What the common passes put in the place of these operations has rows of its own.
REPLACED = {"enclose"}

slow = pytest.mark.slow
every_target = pytest.mark.parametrize("target", TARGETS, ids="to_{}".format)
tabled_targets = pytest.mark.parametrize("target", TABLED, ids="to_{}".format)


@cache
def built(flang, target, source, *flags):
    return emit_to(flang, target, source, *flags).build()


def scratch():
    return Path(tempfile.mkdtemp(dir=workspace()))


@cache
def runtime_program():
    """The programs that lean on a runtime, as one."""
    directory = scratch()
    modules = {"Hazards": hazards.HAZARDS, "Shared": HERE / "targets/shared.flang"}
    modules["Sharing"] = hazards.HAZARDS.with_name("sharing.flang")
    for path in modules.values():
        shutil.copy(path, directory)
    uses = "".join(f'  uses «{name}» from "{path.name}"\n' for name, path in modules.items())
    (directory / "leaning.flang").write_text(f"module «Leaning»\n{uses}", "utf-8")
    return directory / "leaning.flang"


@pytest.fixture
def leaning(flang, target):
    return built(flang, target, runtime_program(), "--lang", "ru")


@pytest.fixture
def served(flang, target):
    return built(flang, target, test_driver.SERVED).driver


def missing_rows(rows):
    operations = [row[0] for row in table_rows(data_text("language/operations.tsv"))]
    listed = [row[0] for row in table_rows(data_text("targets/rows.tsv")) if row[1] == "always"]
    if "routine" in rows:
        listed += [
            row[0] for row in table_rows(data_text("targets/rows.tsv")) if row[1] == "blocks"
        ]
    return [name for name in operations + listed if name not in rows and name not in REPLACED]


@tabled_targets
def test_a_target_has_every_row(target):
    assert missing_rows(target_rows(target)) == []


def test_a_missing_row_is_found():
    rows = {name: row for name, row in target_rows("js").items() if name not in ("mod", "else")}
    assert missing_rows(rows) == ["mod", "else"]


@tabled_targets
def test_a_folder_has_its_printer_its_page_and_its_host(flang, target):
    reply = run_with_hints(flang, ["emit", test_driver.SERVED, "--target", target])
    listed = table_rows(target_file(target, "files.tsv").read_text())
    listed = [row for row in listed if row[2] != "processes"]
    paths = [row[1].replace("{{m}}", "served").replace("{{M}}", "Served") for row in listed]
    assert [file["path"] for file in reply.json["files"]] == paths
    for file in reply.json["files"]:
        assert "for the module «Served». Do not edit." in file["content"][:200], file["path"]
    assert f"({target}.md)" in data_text("docs/targets/README.md")
    assert (data_root() / "examples/hosts" / target).is_dir()


def test_help_and_mistakes_list_the_targets(flang):
    assert f"--target {'|'.join(TARGETS)}" in run_with_hints(flang, ["help", "emit"]).out
    reply = run_with_hints(flang, ["emit", "a.flang", "--target", "cobol"])
    assert reply.status == 2
    assert f"the choices are: {', '.join(TARGETS)}" in reply.err


@tabled_targets
def test_the_reference_leaves_other_targets_to_flang(target):
    reply = run_reference(["emit", str(test_driver.SERVED), "--target", target])
    assert reply.status == 2
    assert f"--target {target} belongs to the native compiler only; use flang" in reply.err


@slow
@pytest.mark.parametrize("name", BATCHES)
@every_target
def test_the_grid(flang, target, name):
    batch = batch_named(name)
    assert batch.differences(built(flang, target, batch.path, "--lang", batch.language))[:5] == []


@slow
def test_the_grid_is_large():
    batches = [batch_named(name) for name in BATCHES]
    replies = [json.loads(reply) for batch in batches for reply in batch.replies]
    assert sum(batch.programs for batch in batches) >= 40
    assert sum(reply["ok"] for reply in replies) >= 10_000
    assert sum(reply.get("code") == "FLANG_TYPE" for reply in replies) >= 2_000
    # Joining the programs has lost none of the functions that the cases run.
    unknown = sum(run.expected == "FLANG_UNKNOWN_NAME" for case in VALID_CASES for run in case.runs)
    assert sum(reply.get("code") == "FLANG_UNKNOWN_NAME" for reply in replies) == unknown


@slow
def test_the_grid_finds_a_fault_planted_in_a_runtime(flang):
    batch = batch_named("library")
    emitted = emit_to(flang, "js", batch.path, "--lang", batch.language)
    module = emitted.directory / "library.js"
    faulty = module.read_text("utf-8").replace("min(Math.floor(last)", "min(Math.ceil(last)")
    module.write_text(faulty, "utf-8")
    assert "Call Slice" in {json.loads(point)["fn"] for point, _, _ in batch.differences(emitted)}


@slow
def test_a_warning_fails_the_build(flang):
    emitted = emit_to(flang, "js", test_driver.SERVED)
    with (emitted.directory / "served.d.ts").open("a") as declarations:
        declarations.write("export function loose(untyped): void;\n")
    with pytest.raises(AssertionError, match="implicitly has an 'any' type"):
        emitted.build()


@slow
@every_target
def test_bidirectional_controls_never_stand_raw(flang, target, leaning):
    for name, text in emit_to(flang, target, runtime_program()).texts().items():
        assert not set(text) & set(CONTROLS), name
    assert not wrong_answers(leaning.driver, [(request("Controls \u202a"), CONTROLS)])


def eternity_message(emitted):
    return json.loads(emitted.ask([request("Вечность")])[0])["message"]


@slow
@every_target
def test_eternity_uses_up_its_steps(flang, target, leaning):
    limited = built(flang, target, HERE / "targets/shared.flang", "--lang=ru", "--max-steps=4242")
    for emitted, limit in (leaning, MILLION), (limited, 4242):
        message = f"функция «Вечность» исчерпала лимит шагов ({limit}) на глубине вызовов 1"
        assert eternity_message(emitted) == message


@slow
@every_target
def test_a_million_mutual_tail_calls(leaning):
    questions = [
        (request("Is even", n, steps=0, depth=1), n == MILLION) for n in (MILLION, MILLION + 1)
    ]
    assert not wrong_answers(leaning.driver, questions)


@slow
@every_target
def test_numbers_and_positions(leaning):
    texts = [(request("Text", x), number_text(x)) for x in some_doubles()[::5]]
    known = hazards.UNFUSED + hazards.NUMBER_TEXTS + hazards.WILD_POSITIONS + hazards.EDGES
    assert not wrong_answers(leaning.driver, known + texts)


@slow
@every_target
def test_a_scan_keeps_its_place(leaning):
    rests = {"": "", "  ": "", " 🌍a b": "a b", " ' 🌍": " 🌍", "  !a": "spare", " '": ""}
    rests[" " * 600 + "a🌍" * 300] = "a🌍" * 300
    questions = [(request("Unspaced", text, " spare"), rest) for text, rest in rests.items()]
    assert not wrong_answers(leaning.driver, questions)


@slow
@every_target
def test_long_chains_and_deep_calls(leaning):
    questions = [
        *DEEP_CALLS,
        (request("Stairs", 1e15, **LIFTED), TOO_DEEP),
        (request("Stairs", 5), 5),
    ]
    assert not wrong_answers(leaning.driver, questions)


@cache
def churned(size, turns):
    """What «Churn» gives, worked out on a real double-ended queue."""
    outcomes = []
    for adds_last, drops_last in [(True, False), (False, True), (True, True), (False, False)]:
        text, seen = deque("ab" * (size // 2)), 0
        for turn in range(turns, 0, -1):
            added = str(100 + turn % 900) if turn % 3 else "a🌍b"
            text.extend(added) if adds_last else text.extendleft(added[::-1])
            read = [text.pop() if drops_last else text.popleft() for _ in range(2)]
            seen = (seen * 31 + ord(read[0]) + (not drops_last and read == ["a", "🌍"])) % 1000003
        outcomes.append([len(text), seen, ord(text[0])])
    return outcomes


@slow
@every_target
def test_growing_and_shrinking_are_linear(leaning):
    """Were any quadratic, it would move a terabyte, and pass the limit on the processor's time."""
    count = 2**19
    questions = [(request(name, count, **LIFTED), count) for name in GROWING]
    questions.append((request("Astral", count, **LIFTED), [count, count // 2, count // 2]))
    for size, turns in [(2, 3000), (1024, 3000), (2**23, 2**15)]:
        questions.append((request("Churn", size, turns, **LIFTED), churned(size, turns)))
    limited = ["sh", "-c", 'ulimit -t 60 && exec "$@"', "sh", *leaning.driver]
    assert not wrong_answers(limited, questions)


@cache
def sharing_batch():
    draw = random.Random(1)
    requests = [
        request(name, draw.choices(range(11), [draw.random() for _ in range(11)], k=moves))
        for name, moves in [("Texts", 120), ("Words", 120), ("Trees", 14)]
        for _ in range(100)
    ]
    words = ["serve", str(runtime_program()), "--lang", "ru"]
    return requests, run_reference(words, "\n".join(requests).encode()).out.splitlines()


@slow
@every_target
def test_updates_never_show_through_another_value(leaning):
    requests, wanted = sharing_batch()
    assert all(reply.startswith('{"ok":true') for reply in wanted)
    assert leaning.ask(requests) == wanted


@slow
@pytest.mark.parametrize(
    "write",
    [hazards.write_awkward, hazards.write_large, write_outlined],
    ids=lambda f: f.__name__[6:],
)
@tabled_targets
def test_hazards(flang, target, write, tmp_path):
    source, questions = write(tmp_path)
    emitted = emit_to(flang, target, source)
    assert not set("".join(emitted.texts().values())) & set(CONTROLS)
    assert not wrong_answers(emitted.build().driver, questions)
    assert not list(emitted.directory.rglob("escaped"))


@slow
@tabled_targets
def test_the_words_of_a_target_are_free_as_names(flang, target, tmp_path):
    source, questions = write_own_words(tmp_path, target)
    assert not wrong_answers(built(flang, target, source).driver, questions)


@slow
@pytest.mark.parametrize("name", ["json", "stdio", "speed test", "on windows"])
@every_target
def test_awkward_module_names(flang, target, name, tmp_path):
    source = tmp_path / "module.flang"
    source.write_text(f"module «{name}»\n{hazards.function('One', '', 'number', ['1'])}", "utf-8")
    assert not wrong_answers(built(flang, target, source).driver, [(request("One"), 1)])


@slow
@every_target
def test_a_module_with_no_functions_and_no_driver(flang, target, tmp_path):
    (tmp_path / "bare.flang").write_text("module «Bare»\nobject «Alone»\n  size: number\n", "utf-8")
    emitted = emit_to(flang, target, tmp_path / "bare.flang", "--no-cli")
    assert not [name for name in emitted.texts() if "cli" in name.lower()]
    assert "\nrun:" not in emitted.texts()["Makefile"]
    emitted.build()


@slow
@pytest.mark.parametrize("part", ["VALUES", "MALFORMED", "ENTRY", "LIMITS", "DEEP"], ids=str.lower)
@tabled_targets
def test_the_protocol(served, part):
    test_driver.expect(served, getattr(test_driver, part))


@slow
@tabled_targets
def test_the_streams_of_the_driver(served):
    test_driver.test_values_that_are_too_deep(served)
    test_driver.test_a_mark_blank_lines_and_no_final_line_feed_are_fine(served)
    test_driver.test_a_line_that_is_not_text_ends_the_driver(served, b"\xed\xa0\x80")
    test_driver.test_each_reply_comes_before_the_next_request(served)
    test_driver.test_a_request_over_the_size_limit_is_refused(served)
    test_driver.test_a_full_disk_is_an_error(served)


@slow
@tabled_targets
def test_a_closed_pipe_ends_the_driver_quietly(served):
    reading, writing = os.pipe()
    os.close(reading)
    done = test_driver.serve(served, b'{"fn":"Takes"}\n', stdout=writing)
    os.close(writing)
    assert (done.returncode in (-13, 128 + 13), done.stderr) == (True, b"")


@slow
@every_target
def test_the_core_of_the_compiler_prints_the_same_c(flang, target):
    sample = test_driver.SERVED
    native = run_with_hints(flang, ["emit", sample, "--target", "c", "--lang", "en"]).json["files"]
    core = built(flang, target, HERE / "targets/core.flang")
    question = request("Print c", sample.read_text("utf-8"), **LIFTED)
    assert not wrong_answers(core.driver, [(question, [[f["path"], f["content"]] for f in native])])


@slow
@tabled_targets
def test_the_host_runs_as_its_page_says(flang, target, tmp_path):
    shutil.copytree(data_root() / "examples", tmp_path / "examples")
    page = data_text(f"docs/targets/{target}.md")
    session = re.search(r"^```console\n(.*?)^```", page, re.M | re.S)[1].splitlines()
    commands = [line[2:] for line in session if line.startswith("$ ")]
    script = "\n".join([f'flang() {{ {shlex.quote(str(flang))} "$@" >/dev/null; }}', *commands])
    done = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=tool_environment(target), capture_output=True,
        encoding="utf-8", timeout=600,
    )  # fmt: skip
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert done.stdout.splitlines() == [line for line in session if not line.startswith("$ ")]
