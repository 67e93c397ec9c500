"""Hazards of running emitted C: numbers, undefined behaviour, depth, growth and output."""

import json
import math
import os
import random
import re
import signal
import struct
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from flang.library.numbers import exact_number_text, number_text
from support.c_tools import ZIG, Failed, emit, make, replies, request, under_limit, wrong_answers
from support.command_line import run_reference
from support.compiled import FLAVOURS, QUICK, Flavour, build_file
from support.hazard_programs import EDGES, HAZARDS, NUMBER_TEXTS, REFUSED, WILD_POSITIONS, function
from support.random_updates import UPDATES

OPTIMISED = Flavour("optimised", ("gcc", "-O2"))
LIFTED = {"steps": 0, "depth": 0}
TOO_DEEP = Failed("FLANG_RECURSION_LIMIT")
MILLION = 1_000_000
GROWING = [
    "Add", "Prepend", "Tail", "Both ends", "Stack", "Queue", "Field",
    "Join after", "Join before", "Join around", "Text tail", "Scan", "Mirror", "Measured",
]  # fmt: skip
UPDATING = [
    "In the update", "Before a branch", "Through a call", "After a look", "Inside a field",
    "Out of a list",
]  # fmt: skip
MALFORMED = ["1e99999999999999999999", "0x1p3", "1\0", "-", ".", "1.", "1.2.3", "--1", "1-2"]
ETERNITY = "модуль «Часы»\nфункция «Вечность»\n  возвращает число\n  «Вечность»\n"

every_flavour = pytest.mark.parametrize("flavour", FLAVOURS, ids=str)


@pytest.fixture
def driver():
    return build_file(HAZARDS).driver


@contextmanager
def serving(driver):
    """A driver that has answered once, so that its start is not measured."""
    command = under_limit("-t 60", driver)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            ask(process, request("Add", 1))
            yield process
        finally:
            process.kill()


def ask(process, line, times=1):
    """The last reply. All the replies must fit in a pipe."""
    process.stdin.write(f"{line}\n".encode() * times)
    process.stdin.flush()
    return json.loads([process.stdout.readline() for _ in range(times)][-1])


def peak_bytes(process):
    """The peak that `wait4` reports would include this Python, from before the `exec`."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024


def processor_seconds(process):
    """Unlike the wall's clock, it ignores other work. This is Linux's `clock_getcpuclockid`."""
    return time.clock_gettime(~process.pid << 3 | 2)


def cost(driver, name, count, *more):
    """The best time of three calls, and the memory that they took."""
    with serving(driver) as process:
        before, times = peak_bytes(process), []
        for _ in range(3):
            start = processor_seconds(process)
            reply = ask(process, request(name, count, *more))
            times.append(processor_seconds(process) - start)
            assert reply == {"ok": True, "value": {"n": str(count)}}
        return min(times), peak_bytes(process) - before


def is_linear(driver, name, count, *more):
    """Ten times the work takes 10 times as long, or 100 if quadratic. The rest is for noise."""
    short, _ = cost(driver, name, count // 10, *more)
    long, memory = cost(driver, name, count, *more)
    return long < 30 * short + 0.05 and memory < 200 * count


def some_doubles():
    draw = random.Random(1)
    powers = [2.0**exponent for exponent in range(-1074, 1024)]
    powers += [float(f"1e{exponent}") for exponent in range(-323, 309)]
    neighbours = [math.nextafter(x, side) for x in powers for side in (0, math.inf)]
    patterns = [struct.unpack("d", draw.randbytes(8))[0] for _ in range(2_000)]
    decimals = [round(draw.uniform(-1e6, 1e6), draw.randrange(12)) for _ in range(2_000)]
    fractions = [draw.uniform(1, 2) * 2.0 ** draw.randrange(-22, 54) for _ in range(4_000)]
    ties = [2.0**power + draw.randrange(64) / 8 for power in range(46, 52) for _ in range(40)]
    numbers = powers + neighbours + patterns + decimals + fractions + ties
    return [x for x in numbers if math.isfinite(x)]


@every_flavour
def test_wild_positions_and_empty_values_are_not_undefined(flavour):
    assert not wrong_answers([build_file(HAZARDS, flavour).driver], WILD_POSITIONS + EDGES)


@every_flavour
def test_numbers_print_in_the_fewest_digits(flavour):
    questions = [(request("Text", x), number_text(x)) for x in some_doubles()]
    assert not wrong_answers([build_file(HAZARDS, flavour).driver], NUMBER_TEXTS + questions)


@every_flavour
def test_numerals_read_as_the_nearest_double(flavour):
    tie = "9007199254740993"
    numerals = [
        tie, f"{tie}.{'0' * 2_000}1", f"0.{'0' * 5_000}1e5001", f"1{'0' * 5_000}e-5000",
        "2.4703282292062327e-324", "2.4703282292062328e-324", "1.7976931348623158e308",
        "-1e-99999999999999999999", "0e99999999999999999999", "8.41e21", "+.5",
        "-.5", "-0.0", " 1.5\t",
    ]  # fmt: skip
    draw = random.Random(1)
    numerals += [f"{draw.uniform(-1e7, 1e7):.{draw.randrange(11)}f}" for _ in range(1_000)]
    questions = [(request("Read", x), exact_number_text(float(x)).encode()) for x in numerals]
    questions += [(request("Read", x), REFUSED) for x in MALFORMED]
    assert not wrong_answers([build_file(HAZARDS, flavour).driver], questions)


def near_multiples():
    """Dividends at, just under and just over multiples of their divisors, of every size."""
    draw = random.Random(1)
    for _ in range(1_000):
        divisor = float(draw.randrange(1, 2 ** draw.choice([2, 4, 14, 32, 52])))
        multiple = divisor * draw.randrange(2 ** draw.choice([1, 4, 20, 38, 48]))
        nearest = [math.nextafter(multiple, side) for side in (0, math.inf)]
        for dividend in (multiple, multiple - 1, multiple + 0.875, -multiple, *nearest):
            yield dividend, divisor


@every_flavour
def test_remainders_and_floors_of_ratios_are_exact(flavour):
    questions = []
    for x, y in near_multiples():
        floor = math.floor(x / y) if x / y else x / y
        questions.append((request("Remainder", x, y), exact_number_text(math.fmod(x, y)).encode()))
        questions.append((request("Quotient", x, y), exact_number_text(float(floor)).encode()))
    assert not wrong_answers([build_file(HAZARDS, flavour).driver], questions)


def test_every_early_code_gives_its_character(driver):
    questions = [(request("Character", code), chr(code)) for code in range(0x810)]
    assert not wrong_answers([driver], questions)


@every_flavour
def test_a_huge_string_that_grows_where_it_stands_keeps_its_letters(flavour):
    questions = [(request("Last letters", 400_000), "две буквы" * 2)]
    assert not wrong_answers([build_file(HAZARDS, flavour).driver], questions)


DEEP_CALLS = [
    (request("Drop chain", MILLION, **LIFTED), True),
    (request("Drop nest", MILLION, **LIFTED), 1),
    (request("Compare chains", MILLION, MILLION, **LIFTED), True),
    (request("Compare chains", MILLION, MILLION + 1, **LIFTED), False),
    (request("Compare nests", MILLION, MILLION, **LIFTED), True),
    (request("Stairs", 99_999), 99_999),
    (request("Stairs", 100_000), TOO_DEEP),
]


@every_flavour
def test_deep_values_and_deep_calls_need_no_stack_from_the_shell(flavour):
    assert not wrong_answers(
        under_limit("-s 1024", build_file(HAZARDS, flavour).driver), DEEP_CALLS
    )


@every_flavour
def test_updates_in_place_never_show_through_another_value(flavour):
    draw, program = random.Random(1), HAZARDS.with_name("sharing.flang")
    requests = [
        request(name, draw.choices(range(kinds), [draw.random() for _ in range(kinds)], k=moves))
        for name, kinds, moves in [("Texts", 14, 120), ("Words", 11, 120), ("Trees", 11, 14)]
        for _ in range(100)
    ]
    wanted = run_reference(["serve", str(program)], "\n".join(requests).encode()).out.splitlines()
    assert all(reply.startswith('{"ok":true') for reply in wanted)
    assert build_file(program, flavour).ask(requests) == wanted


def test_running_out_of_stack_or_memory_is_a_failure_with_a_code(driver):
    questions = [
        (request("Stairs", 1e15, **LIFTED), TOO_DEEP),
        (request("Joined", 100_000, "", "x" * 100_000), Failed("FLANG_MEMORY")),
        (request("Drop chain", 1e15, **LIFTED), Failed("FLANG_MEMORY")),
        (request("Stairs", 1_000), 1_000),
    ]
    assert not wrong_answers(under_limit("-v 300000", driver), questions)


def test_the_stack_leaves_most_of_a_limited_address_space_to_the_heap(driver):
    questions = [(request("Add", 3 * MILLION, **LIFTED), 3 * MILLION)]
    assert not wrong_answers(under_limit("-v 290000", driver), questions)


@pytest.mark.slow
def test_all_of_the_large_stack_can_be_used_up(driver):
    questions = [(request("Stairs", 1e15, **LIFTED), TOO_DEEP), (request("Stairs", 5), 5)]
    assert not wrong_answers(under_limit("-s 1024", driver), questions)


@pytest.mark.parametrize("name", [*GROWING, "Template", "Row", "Inner table"])
def test_growing_and_shrinking_are_linear(driver, name):
    assert is_linear(driver, name, 200_000)


@pytest.mark.slow
@pytest.mark.parametrize("name", GROWING)
def test_growing_and_shrinking_are_linear_in_the_native_evaluator(flang, name):
    """Were it quadratic, it would move a terabyte, and pass the limit on the processor's time."""
    server = [*under_limit("-t 30", flang), "serve", HAZARDS]
    assert not wrong_answers(server, [(request(name, 2**19, **LIFTED), 2**19)])


@pytest.mark.slow
def test_quadratic_growth_is_caught(driver):
    assert not is_linear(driver, "Copy", 10_000)
    assert not is_linear(build_file(UPDATES).driver, "Repeat update", 60_000, "Copy")


@pytest.mark.slow
@pytest.mark.parametrize("way", UPDATING)
def test_a_field_of_a_wide_record_grows_in_place(way):
    assert is_linear(build_file(UPDATES).driver, "Repeat update", 200_000, way)


@pytest.mark.slow
def test_wide_records_from_outside_compare_quickly_in_any_order(driver):
    fields = [[f"field {at}", {"n": str(at)}] for at in range(100_000)]
    others = [fields[::-1], [["other", None], *fields[:0:-1]]]
    questions = [
        (request("Alike", {"r": fields}, {"r": other}), other is others[0]) for other in others
    ]
    assert not wrong_answers(under_limit("-t 10", driver), questions)


@pytest.mark.parametrize(
    ("flavour", "count"),
    [(QUICK, 20_000), pytest.param(OPTIMISED, MILLION, marks=pytest.mark.slow)],
    ids=str,
)
def test_a_server_keeps_its_memory_flat(flavour, count):
    mixture = [
        (request("Serve", 5, 1), None),
        (request("Serve", 5, 6), "FLANG_BUILTIN_ARGS"),
        (request("Serve", 5, 1, steps=8), "FLANG_RECURSION_LIMIT"),
        (request("Item", 1, [1, "two"]), "FLANG_TYPE"),
        ('{"fn":"Serve","args":[{"s":"one"},{"n":"two"}]}', "CLI"),
    ]
    batch, peaks = 100, []
    with serving(build_file(HAZARDS, flavour).driver) as process:
        for _ in range(count // batch // len(mixture)):
            for line, code in mixture:
                assert ask(process, line, batch).get("code") == code
            peaks.append(peak_bytes(process))
    assert peaks[-1] - peaks[2] < 128 * 1024


def test_a_closed_pipe_is_a_quiet_end_even_where_its_signal_was_ignored(driver):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        done = subprocess.run(
            [driver],
            input=request("Add", 1).encode(),
            stdout=pipe,
            stderr=subprocess.PIPE,
            restore_signals=False,
        )
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_a_full_disk_is_an_error_also_in_a_program_with_no_plan(driver):
    with open("/dev/full", "wb") as full:
        given = request("Add", 1).encode()
        done = subprocess.run([driver], input=given, stdout=full, stderr=subprocess.PIPE)
    message = b"FLANG_IO_WRITE: cannot write standard output: no space left on the device\n"
    assert (done.returncode, done.stderr) == (1, message)


def test_input_that_cannot_be_read_is_an_error(driver, tmp_path):
    done = subprocess.run(["sh", "-c", '"$0" < "$1"', driver, tmp_path], capture_output=True)
    message = b"FLANG_IO_READ: cannot read standard input: it is a directory\n"
    assert (done.returncode, done.stdout, done.stderr) == (1, b"", message)


def test_eternity_uses_up_its_steps_and_a_flag_changes_how_many(tmp_path):
    (tmp_path / "eternity.flang").write_text(ETERNITY, "utf-8")
    for flags, limit in [([], MILLION), (["--max-steps", "4242"], 4242)]:
        directory = emit(tmp_path / "eternity.flang", tmp_path / "c", *flags)
        message = f"функция «Вечность» исчерпала лимит шагов ({limit}) на глубине вызовов 1"
        assert replies([make(directory, ZIG, "-O0 -g0")], [request("Вечность")]) == [
            {"ok": False, "code": "FLANG_RECURSION_LIMIT", "message": message}
        ]


def test_functions_of_one_name_in_two_modules_are_not_equal(tmp_path):
    header = "module «Both»\n"
    for side in "Left", "Right":
        private = function("F", "x: number", "number", ["x"])
        public = function(side, "", "number → number", ["function «F»"])
        text = f"module «{side}»\n  exports «{side}»\n{private}{public}"
        (tmp_path / f"{side}.flang").write_text(text, "utf-8")
        header += f'  uses «{side}» from "{side}.flang"\n'
    body = ["[«Left» equals «Right», «Left» equals «Left»]"]
    (tmp_path / "both.flang").write_text(
        header + function("Same", "", "list boolean", body), "utf-8"
    )
    questions = [(request("Same"), [False, True])]
    assert not wrong_answers([build_file(tmp_path / "both.flang").driver], questions)


def test_length_counts_characters():
    line = '{"fn":"Length","args":[{"s":"мир 🌍"}]}'
    assert build_file(HAZARDS).ask([line]) == ['{"ok":true,"value":{"n":"5"}}']


def test_twenty_thousand_appends_stay_under_three_and_a_half_megabytes(driver):
    with serving(driver) as process:
        assert ask(process, request("Add", 20_000))["value"] == {"n": "20000"}
        assert peak_bytes(process) < 3_500_000
