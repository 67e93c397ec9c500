"""Time what users do all day: check, test, build and run small programs, and call them."""

import shutil
import subprocess
import sys
import timeit
from pathlib import Path
from statistics import median

import flang
from figures import Figure, measure
from flang.root import data_root

PROGRAMS = Path(__file__).with_name("programs")
SIZES = {"collatz": 50_000, "tree": 100_000, "vowels": 100_000}
# The evaluator was not tuned on these.
SIZES |= {"gcd": 1000, "scanner": 5000, "words": 500_000}
# Not the same algorithm: CPython's dictionary is C, and the evaluator runs «Tables» as flang.
UNBUDGETED = {"words"}
SHORT_RUNS = 21
CALLS = 1_000_000


def median_milliseconds(words: list[str | Path], directory: Path) -> float:
    return 1000 * median(measure(words, directory).seconds for _ in range(SHORT_RUNS))


def small_file_figures(compiler: Path, scratch: Path, count: int) -> list[Figure]:
    source = Path(shutil.copy(data_root() / "examples/delivery.flang", scratch))
    text = source.read_text("utf-8")
    build: list[str | Path] = [compiler, "build", source]
    measure(build, scratch)
    rebuilds = []
    for number in range(count):
        added = f"\nfunction «Added» returns number\n  {number}\n"
        source.write_text(text + added, "utf-8")
        rebuilds.append(measure(build, scratch).seconds)
    unchanged = median_milliseconds(build, scratch)
    source.write_text(text, "utf-8")
    return [
        *(
            Figure(
                f"`flang {command}` of {len(text.splitlines())} lines",
                median_milliseconds([compiler, command, source], scratch),
                " ms",
                10,
            )
            for command in ("check", "test")
        ),
        Figure("`flang build` of them, after an edit", median(rebuilds), " s", 0.5),
        Figure("`flang build` of them, unchanged", unchanged, " ms", 50),
    ]


def evaluator_figure(compiler: Path, name: str, count: int) -> Figure:
    call = ["--function", "Answer", "--args", f'{{"size":{SIZES[name]}}}', "--max-steps", "0"]
    ours: list[str | Path] = [compiler, "run", PROGRAMS / name / "main.flang", *call]
    peer: list[str | Path] = [sys.executable, "-I", PROGRAMS / name / "main.py", str(SIZES[name])]
    if subprocess.check_output(ours) != subprocess.check_output(peer):
        sys.exit(f"benchmark: the two {name} programs give different answers")
    ratios = [
        measure(ours, PROGRAMS).seconds / measure(peer, PROGRAMS).seconds for _ in range(count)
    ]
    most = None if name in UNBUDGETED else 2
    return Figure(f"`flang run` of the {name} program, against CPython", median(ratios), "×", most)


def python_call_figure(count: int) -> Figure:
    postage = flang.load(data_root() / "examples/rates.flang")["Postage"]
    times = timeit.repeat("postage(250)", globals={"postage": postage}, number=CALLS, repeat=count)
    return Figure("A call from Python, with one number", median(times) * 1e6 / CALLS, " µs", 1)


def command_figures(compiler: Path, scratch: Path, count: int) -> list[Figure]:
    return [
        *small_file_figures(compiler, scratch, count),
        *(evaluator_figure(compiler, name, count) for name in SIZES),
        python_call_figure(count),
    ]
