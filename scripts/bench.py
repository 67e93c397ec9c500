"""Race compiled flang against the same programs written by hand, and print tables in Markdown.

Each folder of `programs/` holds one algorithm in several languages. All must give one answer. They
take turns, so that a slow spell of the machine falls on all alike, and each keeps its best time.
"""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

from bench_chart import Bar, draw_chart
from bench_entrants import (
    FLANG,
    PEERS,
    PROGRAMS,
    TARGETS,
    BenchError,
    Entrant,
    Peer,
    Program,
    Target,
    Usage,
    read_programs,
    run_once,
)

# For each entrant by name, what it used.
Race = dict[str, Usage]
SETS = {"tuning": "The programs that the compiler was tuned on", "later": "Written after tuning"}


def run_race(
    program: Program, entrants: Sequence[Entrant], options: argparse.Namespace, scratch: Path
) -> Race:
    starts = {}
    compiler, size = options.compiler.resolve(), options.size or program.size
    for entrant in entrants:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        starts[entrant.name] = entrant.prepare(program, compiler, size, folder)
    turns = [
        {name: run_once(start) for name, start in starts.items()} for _ in range(options.rounds)
    ]
    answers = {(name, usage.answer) for turn in turns for name, usage in turn.items()}
    if len({answer for _, answer in answers}) > 1:
        listed = ", ".join(f"{name} gives {answer}" for name, answer in sorted(answers))
        raise BenchError(f"the answers of {program.name} differ: {listed}")
    return {name: min(turn[name] for turn in turns) for name in starts}


def speed(race: Race, peer: Peer) -> float:
    """How many times as fast as the peer flang is."""
    return race[peer.entrant.name].seconds / race[FLANG.name].seconds


def memory(race: Race, peer: Peer) -> float:
    """How many times the peer's memory flang takes."""
    return race[FLANG.name].megabytes / race[peer.entrant.name].megabytes


def ratio_cell(ratio: float, is_missed: bool = False) -> str:
    return f"{ratio:.2f}×" + (" **missed**" if is_missed else "")


def table_rows(races: dict[str, Race]) -> Iterator[list[str]]:
    names = [peer.entrant.name for peer in PEERS]
    speeds, sizes = [f"Speed / {name}" for name in names], [f"Memory / {name}" for name in names]
    yield ["Program", "CPU", *speeds, "Peak", *sizes]
    yield ["---"] * (3 + 2 * len(PEERS))
    for name, race in races.items():
        yield [
            name,
            f"{race[FLANG.name].seconds:.3f} s",
            *(ratio_cell(speed(race, each), speed(race, each) < each.each_speed) for each in PEERS),
            f"{race[FLANG.name].megabytes:.1f} MB",
            *(ratio_cell(memory(race, one), memory(race, one) > one.each_memory) for one in PEERS),
        ]
    means = {peer: geometric_mean(speed(race, peer) for race in races.values()) for peer in PEERS}
    yield [
        "Geometric mean",
        "",
        *(ratio_cell(mean, mean < peer.mean_speed) for peer, mean in means.items()),
        "",
        *(
            ratio_cell(geometric_mean(memory(one, peer) for one in races.values()))
            for peer in PEERS
        ),
    ]
    yield ["Goal", "", *(f"{peer.mean_speed:g}×" for peer in PEERS), *[""] * (1 + len(PEERS))]


def target_row(
    target: Target, programs: list[Program], options: argparse.Namespace, scratch: Path
) -> str:
    times = {}
    for program in programs:
        if (PROGRAMS / program.name / target.peer.source).exists():
            sized = replace(program, size=program.size // target.shrink)
            race = run_race(sized, [target.entrant, target.peer], options, scratch)
            times[program.name] = race[FLANG.name].seconds / race[target.peer.name].seconds
    mean = geometric_mean(times.values()) if times else None
    cell = ratio_cell(mean, mean > target.slowest) if mean else ""
    each = ", ".join(f"{name} {ratio:.1f}" for name, ratio in times.items())
    return f"| {target.name} | {cell} | {target.slowest:g}× | {each} |"


def chart_bars(race: Race) -> list[Bar]:
    return [Bar(name, usage.seconds / race[FLANG.name].seconds) for name, usage in race.items()]


def read_options(programs: list[Program]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PROGRAM", help="run only these")
    parser.add_argument("--compiler", type=Path, default=Path("build/flang"), metavar="FILE")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each (default: 5)")
    parser.add_argument("--size", type=int, help="use this size, and not each program's own")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the times there, in SVG")
    names = ["c", *(target.name for target in TARGETS)]
    parser.add_argument("--target", choices=names, help="race only the code of this target")
    options = parser.parse_args()
    known = [program.name for program in programs]
    for name in options.names:
        if name not in known:
            parser.error(f"there is no program {name}; there are {', '.join(known)}")
    if options.rounds < 1 or (options.size is not None and options.size < 1):
        parser.error("--rounds and --size must be at least 1")
    if not options.compiler.is_file():
        parser.error(f"there is no compiler at {options.compiler}: run `make bootstrap` first")
    return options


def main() -> None:
    programs = read_programs()
    options = read_options(programs)
    chosen = [each for each in programs if each.name in options.names or not options.names]
    entrants = [FLANG, *(peer.entrant for peer in PEERS)]
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores;", end=" ")
    print(f"load {os.getloadavg()[0]:.1f}", flush=True)
    charted = {}
    with tempfile.TemporaryDirectory(prefix="flang-bench-") as scratch:
        for group, title in SETS.items():
            races = {
                each.name: run_race(each, entrants, options, Path(scratch))
                for each in chosen
                if each.group == group and options.target in (None, "c")
            }
            if races:
                rows = (f"| {' | '.join(row)} |" for row in table_rows(races))
                print(f"\n{title}:\n", *rows, sep="\n", flush=True)
                charted[title] = {name: chart_bars(race) for name, race in races.items()}
        if targets := [each for each in TARGETS if options.target in (None, each.name)]:
            print("\nThe time of other targets, over that of code written by hand in each:\n")
            print("| Target | Geometric mean | Goal | Programs |\n| --- | --- | --- | --- |")
            for target in targets:
                print(target_row(target, chosen, options, Path(scratch)), flush=True)
    if options.chart:
        options.chart.write_text(draw_chart(charted), "utf-8")


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
