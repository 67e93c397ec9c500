"""What every part of the C printer reads: the owned program, and the names given to its parts.

A symbol comes from a name and its type arguments, so that an edit renames nothing else. Only a
public function has no capital letter, and only a derived symbol has a double underscore.
"""

from dataclasses import dataclass

from flang.check.typed import Definition, Origin, Program
from flang.emit.identifiers import Claims, claim, claim_all, pascal_case, shorten, snake_case
from flang.emit.options import EmitOptions, is_counting
from flang.lower.layout import Layout
from flang.lower.lowered import Routine
from flang.lower.operations import table_rows
from flang.lower.routines import Lowered
from flang.lower.shapes import Shape, Sort
from flang.lower.special import Outside
from flang.root import data_text


@dataclass(slots=True)
class CaseNames:
    constant: str
    member: str
    fields: list[str]


@dataclass(slots=True)
class ShapeNames:
    symbol: str
    cases: list[CaseNames]


@dataclass(slots=True)
class Printer:
    """`stems` name the modules' files; the last is the prefix of every symbol."""

    options: EmitOptions
    is_counting: bool
    origins: list[Origin]
    definitions: list[Definition]
    outside: Outside
    shapes: list[Shape]
    layouts: list[Layout]
    routines: list[Routine]
    holds_own_list: list[bool]
    templates: dict[str, list[str]]
    reserved: set[str]
    stems: list[str]
    shape_names: list[ShapeNames]
    symbols: list[str]
    public_symbols: list[str]


def start_printer(
    program: Program, options: EmitOptions, outside: Outside, owned: Lowered, layouts: list[Layout]
) -> Printer:
    reserved = set(data_text("targets/c/reserved-names.txt").split())
    stems = module_stems(program.origins)
    prefix = stems[-1]
    modules = claim_all([pascal_case(origin.name) for origin in program.origins])
    wanted = [shape_symbol(prefix, shape) for shape in owned.shapes]
    wanted += [routine_symbol(prefix, modules[each.module], each) for each in owned.routines]
    symbols = claim_all(wanted)
    claims: Claims = {}
    public_symbols = [
        claim(claims, public_symbol(reserved, prefix, entry.name)) if entry.is_public else ""
        for entry in outside.entries
    ]
    return Printer(
        options=options,
        is_counting=is_counting(options),
        origins=program.origins,
        definitions=program.definitions,
        outside=outside,
        shapes=owned.shapes,
        layouts=layouts,
        routines=owned.routines,
        holds_own_list=find_own_lists(owned.shapes, layouts),
        templates=c_templates(),
        reserved=reserved,
        stems=stems,
        shape_names=[
            name_shape(reserved, symbols[number], shape)
            for number, shape in enumerate(owned.shapes)
        ],
        symbols=symbols[len(owned.shapes) :],
        public_symbols=public_symbols,
    )


def c_templates() -> dict[str, list[str]]:
    rows = table_rows(data_text("targets/c/operations.tsv"))
    rows += table_rows(data_text("targets/c/twins.tsv"))
    return {name: template.split("{") for name, template in rows}


def module_stems(origins: list[Origin]) -> list[str]:
    """The entry chooses first, since users know the program by its name."""
    reserved = set(data_text("targets/c/reserved-modules.txt").split())
    wanted = [module_stem(reserved, origin.name) for origin in origins]
    stems = claim_all([wanted[-1], *wanted[:-1]])
    return [*stems[1:], stems[0]]


def module_stem(reserved: set[str], name: str) -> str:
    stem = snake_case(name)
    return f"{stem}_program" if stem in reserved or stem.startswith(("fl_", "flang_")) else stem


def unreserved(reserved: set[str], identifier: str) -> str:
    is_taken = identifier in reserved or identifier.startswith("fl_") or identifier.endswith("_t")
    return identifier + "_" if is_taken else identifier


def public_symbol(reserved: set[str], prefix: str, name: str) -> str:
    return unreserved(reserved, f"{prefix}_{snake_case(name)}")


def shape_symbol(prefix: str, shape: Shape) -> str:
    return joined_symbol(prefix, [pascal_case(word) for word in shape.title])


def routine_symbol(prefix: str, module: str, routine: Routine) -> str:
    labels = [pascal_case(label) for label in routine.labels]
    return joined_symbol(prefix, [module, snake_case(routine.name), *labels])


def joined_symbol(prefix: str, words: list[str]) -> str:
    return f"{prefix}_{shorten('_'.join(words)).rstrip('_')}"


def name_shape(reserved: set[str], symbol: str, shape: Shape) -> ShapeNames:
    constants = claim_all([pascal_case(case.alias) for case in shape.cases])
    members = member_names(reserved, [case.alias for case in shape.cases])
    cases = [
        CaseNames(
            f"{symbol}__{constant}", member, member_names(reserved, [p.alias for p in case.places])
        )
        for constant, member, case in zip(constants, members, shape.cases, strict=True)
    ]
    return ShapeNames(symbol, cases)


def member_names(reserved: set[str], names: list[str]) -> list[str]:
    return claim_all([unreserved(reserved, snake_case(name)) for name in names])


def find_own_lists(shapes: list[Shape], layouts: list[Layout]) -> list[bool]:
    """By shape: whether its values can hold a list of that shape."""
    holds = [False] * len(shapes)
    for shape, layout in zip(shapes, layouts, strict=True):
        if shape.sort is Sort.LIST and layouts[shape.parts[0]].group == layout.group:
            holds[shape.parts[0]] = True
    return holds


def entry_module(printer: Printer) -> int:
    return len(printer.origins) - 1
