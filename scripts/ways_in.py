"""Print what much data costs through the driver, a plan and `flang.load`: `make ways-in`.

Each way runs at its full size and at a tenth of it, and must give back what it was given.
"""

import argparse
import filecmp
import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import flang
from figures import MEGABYTE, measure
from support.costs import run_measured

FOLDER = Path(__file__).with_name("ways_in")
MAX_GROWTH = 15
# With its comma, a parcel takes 100 bytes of a request.
PARCEL = {"r": [["name", {"s": "п" * 25}], ["grams", {"n": "1250.5"}]]}

# CPU seconds for a size, and the peak of memory in bytes if it is known.
Way = Callable[[int], tuple[float, int | None]]


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def exchange(parcels: int) -> tuple[str, str]:
    items = {"l": [PARCEL] * parcels}
    request, reply = {"fn": "Parcels", "args": [items]}, {"ok": True, "value": items}
    return compact(request) + "\n", compact(reply) + "\n"


def small_exchanges(count: int) -> tuple[str, str]:
    request, reply = exchange(1)
    return request * count, reply * count


def lines(count: int) -> tuple[str, str]:
    text = "".join(f"строка {each} of a long file\n" for each in range(count))
    return text, text


def through_process(
    words: list[str | Path], texts: Callable[[int], tuple[str, str]], scratch: Path, size: int
) -> tuple[float, int]:
    feed, wanted, output = (scratch / name for name in ("feed", "wanted", "output"))
    for path, text in zip((feed, wanted), texts(size), strict=True):
        path.write_text(text, "utf-8")
    cost = run_measured(words, scratch, feed=feed, output=output)
    if cost.status != 0 or not filecmp.cmp(wanted, output, shallow=False):
        sys.exit(f"{cost.errors}ways_in: {words[0]} did not give back its input")
    return cost.seconds, cost.peak_bytes


def through_python(name: str, item: object, size: int) -> tuple[float, None]:
    function, items = flang.load(FOLDER / "echo.flang")[name], [item] * size
    start = time.process_time()
    returned = function(items)
    spent = time.process_time() - start
    if returned != items:
        sys.exit(f"ways_in: «{name}» did not give back its argument")
    return spent, None


def all_ways(compiler: Path, scratch: Path) -> dict[str, Way]:
    for name in "echo", "copy":
        measure([compiler, "build", FOLDER / f"{name}.flang", "-o", name], scratch)
    driver: list[str | Path] = [scratch / "echo"]
    server: list[str | Path] = [compiler, "serve", FOLDER / "echo.flang"]
    plan: list[str | Path] = [compiler, "io", FOLDER / "copy.flang"]
    parcel = {"name": "посылка", "grams": 1250.5}
    return {
        "The driver, records in one request": partial(through_process, driver, exchange, scratch),
        "The driver, small requests": partial(through_process, driver, small_exchanges, scratch),
        "`flang serve`, records in one request": partial(
            through_process, server, exchange, scratch
        ),
        "`flang serve`, small requests": partial(through_process, server, small_exchanges, scratch),
        "A built plan, lines copied": partial(through_process, [scratch / "copy"], lines, scratch),
        "`flang io`, lines copied": partial(through_process, plan, lines, scratch),
        "`flang.load`, numbers": partial(through_python, "Numbers", 0.5),
        "`flang.load`, strings": partial(through_python, "Texts", "посылка"),
        "`flang.load`, records": partial(through_python, "Parcels", parcel),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", type=Path, default=Path("build/flang"))
    parser.add_argument("--size", type=int, default=1_000_000, help="records, requests or lines")
    options = parser.parse_args()
    if options.size < 10:
        parser.error("--size must be at least 10")
    print(f"| {options.size:,} of them | CPU time | Against a tenth | Peak memory |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="flang-ways-in-") as scratch:
        for name, way in all_ways(options.compiler.resolve(), Path(scratch)).items():
            tenth, (spent, peak) = way(options.size // 10)[0], way(options.size)
            growth = spent / max(tenth, 0.001)
            verdict = ", **missed**" if growth > MAX_GROWTH else ""
            memory = "" if peak is None else f"{peak / MEGABYTE:,.0f} MB"
            print(f"| {name} | {spent:.2f} s | {growth:.1f}×{verdict} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
