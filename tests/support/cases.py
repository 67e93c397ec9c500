"""The conformance cases, and programs made ready to be asked the same by both executors."""

import json
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from flang.check.stages import check_path
from flang.check.typed import Call
from flang.check.types import substitute, without_ranges
from flang.evaluate.driver import answer
from flang.evaluate.entry import Entry
from flang.evaluate.machine import DEFAULT_LIMITS
from flang.evaluate.reading import compound, parse_json, read_plain
from flang.evaluate.values import EvaluationError, fields_of
from flang.evaluate.writing import tagged_json
from flang.messages import load_catalogue
from flang.stack import on_large_stack

from .compiled import build

CONFORMANCE = Path(__file__).parents[1] / "conformance"
ERROR = re.compile(r"// error: ([A-Z][A-Z_]+)")
RUN = re.compile(r"\s*// run: «([^»]*)» (\{.*?\})((?: --max-(?:steps|depth) \d+)*) => (.+?)\s*")


@dataclass(frozen=True)
class RunMarker:
    function: str
    arguments: str
    flags: str
    expected: str


@dataclass(frozen=True)
class Case:
    path: Path
    errors: frozenset
    runs: tuple

    def __str__(self):
        return str(self.path.relative_to(CONFORMANCE).with_suffix(""))

    @property
    def is_accepted(self):
        """A skipped declaration is only a warning, and so is all that a `…-warns` case marks."""
        codes = {code for _, code in self.errors}
        return codes <= {"FLANG_NOT_CHECKED"} or self.path.stem.endswith("-warns")


def declares_a_process(path):
    """Such a program has no code in C, or in any target but one."""
    return bool(re.search("^(process|процесс) ", path.read_text("utf-8", "replace"), re.M))


def imports_a_model(path):
    """flang0 cannot read such a program."""
    return bool(re.search(r'^ *uses .*\.fts"', path.read_text("utf-8", "replace"), re.M))


def read_case(path):
    lines = re.split(r"\r\n|\r|\n", path.read_bytes().decode(errors="replace"))
    errors = {(at, code) for at, line in enumerate(lines, 1) for code in ERROR.findall(line)}
    runs = [RUN.fullmatch(line) for line in lines if line.lstrip().startswith("// run:")]
    return Case(path, frozenset(errors), tuple(RunMarker(*run.groups()) for run in runs))


SOURCES = sorted(CONFORMANCE.rglob("*.flang"))
CASES = [read_case(path) for path in SOURCES if "parts" not in path.relative_to(CONFORMANCE).parts]
# Those that every target prints.
VALID_CASES = [c for c in CASES if c.is_accepted and not declares_a_process(c.path)]


@dataclass
class Subject:
    """`examples` has, for each function that stands for an example, its expected value."""

    entry: Entry
    language: str
    examples: dict

    def evaluate(self, requests):
        """The evaluator's reply to each request line."""
        catalogue = load_catalogue(self.language)
        return on_large_stack(
            lambda: [answer(self.entry, catalogue, DEFAULT_LIMITS, line) for line in requests]
        )

    def build(self, flavour):
        return build(self.entry.program, flavour, self.language)


def example_function(program, at, example):
    """A function with no parameters that makes the call of an example, and costs no step."""
    function = program.functions[at]
    outcome = without_ranges(substitute(function.outcome, example.type_arguments))
    body = Call(example.span, outcome, 0, at, example.type_arguments, example.arguments)
    return replace(
        function, module=len(program.origins) - 1, name=f"example {len(program.functions)}",
        is_exported=False, has_twin=False, type_parameters=[], parameters=[], outcome=outcome,
        measure=None, preconditions=[], postconditions=[], examples=[], body=body,
        is_recursive=False, guards=[],
    )  # fmt: skip


def subject_of(program, language):
    """Adds to the program a function for each example of its user modules."""
    constants, examples = Entry(program, False).machine, {}
    for at, function in enumerate(list(program.functions)):
        if not program.origins[function.module].is_library:
            for example in function.examples:
                added = example_function(program, at, example)
                examples[added.name] = constants.constant(at, example.wanted)
                program.visible.append(len(program.functions))
                program.functions.append(added)
    return Subject(Entry(program, language == "ru"), language, examples)


@cache
def file_subject(path):
    """Half of all files get their messages in Russian, so that both wordings are compared."""
    return subject_of(check_path(str(path)), "ru" if len(path.name) % 2 else "en")


@cache
def built_subject(path, flavour):
    return file_subject(path).build(flavour)


def request_line(name, arguments, **limits):
    request = {"fn": name, "args": [tagged_json(each) for each in arguments]} | limits
    return json.dumps(request, ensure_ascii=False)


def with_variants(data):
    """Plain JSON read without its type, for arguments that fit none."""
    if not isinstance(data, tuple):
        return data
    fields = {name: with_variants(field) for name, field in fields_of(data).items()}
    if "variant" not in fields:
        return compound(None, fields)
    return compound(fields["variant"], fields_of(fields.get("fields", compound(None, {}))))


def marker_request(entry, marker):
    given = read_plain(parse_json(marker.arguments))
    flags = marker.flags.replace("--max-", "").split()
    limits = dict(zip(flags[::2], flags[1::2], strict=True))
    try:
        arguments = entry.admit_by_name(entry.program.functions[entry.find(marker.function)], given)
    except EvaluationError:
        arguments = [with_variants(argument) for argument in given[1:]]
    return request_line(marker.function, arguments, **limits)
