"""The programs of the benchmark, and how each language builds and runs one.

A hand-written peer takes the size as its argument and prints the answer. flang's driver takes a
request and prints a reply.
"""

import csv
import json
import math
import resource
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

PROGRAMS = Path(__file__).with_name("programs")


class BenchError(Exception):
    """A program could not be built or run, or gave another answer than the rest."""


@dataclass(frozen=True, slots=True)
class Program:
    name: str
    group: str
    size: int


@dataclass(frozen=True, slots=True)
class Start:
    words: list[str]
    folder: Path
    request: str = ""


@dataclass(frozen=True, slots=True, order=True)
class Usage:
    seconds: float
    megabytes: float
    answer: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class Entrant:
    """Its commands run beside a copy of `source`. The word `flang` is the compiler under test."""

    name: str
    source: str
    builds: tuple[str, ...]
    run: str
    manifests: tuple[str, ...] = ()

    def prepare(self, program: Program, compiler: Path, size: int, folder: Path) -> Start:
        shutil.copy(PROGRAMS / program.name / self.source, folder)
        for manifest in self.manifests:
            shutil.copy(PROGRAMS / manifest, folder)
        for build in self.builds:
            words = [str(compiler) if word == "flang" else word for word in build.split()]
            run_command(Start(words, folder))
        if not self.source.endswith(".flang"):
            return Start([*self.run.split(), str(size)], folder)
        request = json.dumps({"fn": "Answer", "args": [{"n": str(size)}]})
        return Start(self.run.split(), folder, request + "\n")


@dataclass(frozen=True, slots=True)
class Peer:
    """The goals are flang's, against this peer: by geometric mean, and on each program."""

    entrant: Entrant
    mean_speed: float
    each_speed: float = 0
    each_memory: float = math.inf


@dataclass(frozen=True, slots=True)
class Target:
    """Code emitted to it may take `slowest` times as long as the peer, by geometric mean.

    A slow language runs each program at its size divided by `shrink`.
    """

    name: str
    peer: Entrant
    slowest: float = 2
    shrink: int = 1

    @property
    def entrant(self) -> Entrant:
        emit = f"flang emit main.flang --target {self.name} --max-steps 0 --out ."
        return Entrant("flang", "main.flang", (emit, "make -s"), "make -s run")


NODE = Entrant("Node", "main.js", (), "node main.js")
JAVA = Entrant("Java", "Main.java", ("javac Main.java",), "java -XX:+UseSerialGC Main")
DOTNET_BUILD = "dotnet build --disable-build-servers -c Release -o bin"
CSHARP = Entrant("C#", "Main.cs", (DOTNET_BUILD,), "dotnet bin/main.dll", ("main.csproj",))
ELIXIR = Entrant("Elixir", "main.ex", ("elixirc main.ex",), "elixir -e Main.main() --")
FLANG = Entrant("flang", "main.flang", ("flang build main.flang --max-steps 0 -o main",), "./main")
PEERS = (
    Peer(NODE, 4, each_speed=1),
    Peer(Entrant("OCaml", "main.ml", ("ocamlopt main.ml -o main",), "./main"), 2, 0, 1),
    # The other languages never fuse a multiplication with an addition, and the answers must agree.
    Peer(Entrant("C", "main.c", ("cc -O2 -ffp-contract=off main.c -lm -o main",), "./main"), 0.5),
)
# Each runs the programs that have its peer's source.
TARGETS = (
    Target("csharp", CSHARP),
    Target("elixir", ELIXIR, 3),
    Target("go", Entrant("Go", "main.go", ("go build -o main main.go",), "./main")),
    Target("java", JAVA),
    Target("js", NODE),
    Target("python", Entrant("CPython", "main.py", (), "python3 main.py"), 3, 10),
    Target("rust", Entrant("Rust", "main.rs", ("rustc -C opt-level=3 main.rs",), "./main")),
)


def read_programs() -> list[Program]:
    with (PROGRAMS / "programs.tsv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t")
        return [Program(row["name"], row["set"], int(row["size"])) for row in rows]


def run_command(start: Start) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        start.words, cwd=start.folder, input=start.request, capture_output=True, encoding="utf-8"
    )
    if done.returncode != 0:
        command = " ".join(start.words)
        raise BenchError(f"`{command}` ended with status {done.returncode}\n{done.stderr}".strip())
    return done


def spent_by_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(start: Start) -> Usage:
    """A process's peak is never below that of the one that forked it, and any Python is larger than
    most of these programs. So GNU time, which is tiny, stands in between."""
    before = spent_by_children()
    done = run_command(Start(["time", "-f", "%M", *start.words], start.folder, start.request))
    seconds = spent_by_children() - before
    answer = done.stdout.strip()
    if start.request and (reply := json.loads(answer))["ok"]:
        answer = reply["value"]["n"]
    return Usage(seconds, int(done.stderr.split()[-1]) * 1024 / 1e6, answer)
