"""The grid for all targets: many programs joined into a few, since each build is slow.

Programs clash in their names, so each is copied with a number after those that are taken. The
evaluator answers for the joined program, once for all targets.
"""

import re
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from flang.check.stages import check_path
from flang.evaluate.entry import Entry
from flang.root import data_root

from .cases import CONFORMANCE, VALID_CASES, Subject, marker_request, read_case
from .command_line import run_reference
from .compiled import workspace
from .grid import grid_points
from .random_programs import random_module

# The cases about syntax spell names in odd ways, so they come first and keep theirs.
FILES = sorted((case.path for case in VALID_CASES), key=lambda path: path.parent.name != "syntax")
FILES += sorted(data_root().glob("examples/*.flang"))
LIBRARY = sorted(data_root().glob("language/library/*.flang"))
RANDOM_PROGRAMS = 20
NAME = re.compile(r"//[^\n]*?(?=«|\n)|\"(?:[^\"\\]|\\.)*\"|«([^»]*)»|([^\W\d][\w-]*)")
PLAN = re.compile(r"^(?:plan|план) .*\n(?:[ \t].*\n)*", re.M)
SIGNATURE = re.compile(r"^(?:total )?function «(.*?)».*\n(?:  (?:accepts|returns) .*\n)*", re.M)
EXAMPLE = re.compile(r"^  example .*\n(?:    .*\n)+", re.M)


@dataclass
class Batch:
    """`programs` is how many were joined."""

    path: Path
    language: str
    programs: int
    points: list
    replies: list

    def differences(self, built):
        replies = zip(self.points, self.replies, built.ask(self.points), strict=True)
        return [(point, ours, theirs) for point, ours, theirs in replies if ours != theirs]


def numbered(text, names, number):
    def renamed(found):
        name = found[1] or found[2]
        # After `case`, this word is the literal, even where a variant has it for a name.
        is_literal = found[2] == "Нет" and text.endswith("case ", 0, found.start())
        return f"«{name} {number}»" if name in names and not is_literal else found[0]

    return NAME.sub(renamed, text)


def declared_names(program):
    def is_own(declared):
        return declared.module >= 0 and not program.origins[declared.module].is_library

    types = [each for each in program.definitions if is_own(each)]
    named = [*filter(is_own, program.functions), *types]
    named += [constructor for each in types for constructor in each.constructors]
    named += [origin for origin in program.origins if not origin.is_library]
    return {each.name for each in named}


def copy_numbered(path, directory, number, taken):
    """The copy's path and the name of its module."""
    program = check_path(str(path))
    names = declared_names(program) & taken
    taken |= declared_names(program)
    home = directory / str(number)
    home.mkdir()
    if path.is_relative_to(CONFORMANCE) and (path.parent / "parts").is_dir():
        shutil.copytree(path.parent / "parts", home / "parts")
    copy = Path(shutil.copy(path, home))
    openings = {f"module «{origin.name}»" for origin in program.origins}
    for sibling in path.parent.glob("*.flang"):
        if openings & set(sibling.read_text("utf-8", "replace").splitlines()):
            shutil.copy(sibling, home)
    for source in home.rglob("*.flang"):
        text = numbered(PLAN.sub("", source.read_text("utf-8-sig")), names, number)
        source.write_text(text, "utf-8")
    name = program.origins[-1].name
    if name in names or not name:
        name = f"{name} {number}"
    if not program.origins[-1].name:
        copy.write_text(f"module «{name}»\n{copy.read_text('utf-8')}", "utf-8")
    return copy, name


def unmark_unproved(path):
    """Function values of one type now meet, so some functions are no longer proved total."""
    while (reply := run_reference(["check", str(path), "--json"])).status:
        places = {(file, line) for file, line, code in reply.places if code == "FLANG_NOT_TOTAL"}
        assert places, reply.messages
        for file, line in places:
            lines = (path.parent / file).read_text("utf-8").split("\n")
            start = next(at for at in reversed(range(line)) if lines[at][:1].isalpha())
            lines[start] = re.sub("^(total|тотальная) ", "", lines[start])
            (path.parent / file).write_text("\n".join(lines), "utf-8")


def library_callers():
    """A module that hands on every function of the library, since only a user's can be called."""
    uses, functions = "", ""
    for path in LIBRARY:
        text = path.read_text("utf-8")
        uses += f"  uses {re.search('^module (.*)', text, re.M)[1]}\n"
        exported = "".join(re.findall("^  exports .*", text, re.M))
        for declaration in re.split(r"\n\n(?=\S)", text):
            found = SIGNATURE.search(declaration)
            if found and (not exported or f"«{found[1]}»" in exported):
                parameters = " and ".join(re.findall(r"(?:accepts|,) (\S+):", found[0]))
                examples = [e for e in EXAMPLE.findall(declaration + "\n") if "function «" not in e]
                functions += found[0].replace(f"«{found[1]}»", f"«Call {found[1]}»", 1)
                functions += f"{''.join(examples)}  «{found[1]}»"
                functions += f" of {parameters}\n" if parameters else "\n"
    return f"module «Library»\n{uses}{functions}"


def answered(path, language, programs, count, more_points):
    """`count` is the number of calls on edge values for each function."""
    entry = Entry(check_path(str(path)), language == "ru")
    subject = Subject(entry, language, {})
    points = more_points(entry) + grid_points(subject, path.name, count)
    return Batch(path, language, programs, points, subject.evaluate(points))


def repository_batch(directory):
    library = "".join(path.read_text("utf-8") for path in LIBRARY)
    taken = set(re.findall(r"«(.*?)»", library)) | set(re.findall(r"variant (\w+)", library))
    copies = [copy_numbered(path, directory, at, taken) for at, path in enumerate(FILES)]
    uses = [f'  uses «{name}» from "{copy.relative_to(directory)}"\n' for copy, name in copies]
    (directory / "repository.flang").write_text(f"module «Repository»\n{''.join(uses)}", "utf-8")
    unmark_unproved(directory / "repository.flang")
    markers = [marker for copy, _ in copies for marker in read_case(copy).runs]
    return answered(
        directory / "repository.flang", "ru", len(copies), 24,
        lambda entry: [marker_request(entry, marker) for marker in markers],
    )  # fmt: skip


def library_batch(directory):
    (directory / "library.flang").write_text(library_callers(), "utf-8")
    return answered(directory / "library.flang", "en", 1, 80, lambda _: [])


def random_batch(directory):
    module = random_module(range(RANDOM_PROGRAMS))
    (directory / "random.flang").write_text(module.text, "utf-8")
    return answered(directory / "random.flang", "en", RANDOM_PROGRAMS, 8, lambda _: module.requests)


BATCHES = {"repository": repository_batch, "library": library_batch, "random": random_batch}


@cache
def batch_named(name):
    return BATCHES[name](Path(tempfile.mkdtemp(dir=workspace())))
