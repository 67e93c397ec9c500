"""What a name means in a module (checking 1.2).

Names are never qualified, so one table maps a name to its declarations in the whole program.
Most names have one. A module sees those of them that some `uses` line in its reach admits, and
the nearest win: its own, then a user module's, then the library's.

A module follows those that it loads, so what it reaches is a few runs of consecutive modules.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from flang.check.linked import Module
from flang.syntax.tree import FileSyntax, SumDefinition


class Kind(Enum):
    TYPE = "type"
    VARIANT = "variant"
    FUNCTION = "function"


@dataclass(slots=True, frozen=True)
class Declared:
    """A position in the module's `types` or `functions`, and of a variant in its sum."""

    module: int
    position: int
    variant: int


@dataclass(slots=True)
class Entry:
    """A declaration with the `uses` lines that admit it, each as the module it stands in.

    The lines without `only` are one rising list, and those with it another. Neither is empty.
    """

    declared: Declared
    is_exported: bool
    admitters: list[list[int]]


@dataclass(slots=True)
class Stretch:
    """The modules from `first` to `last`."""

    first: int
    last: int


@dataclass(slots=True)
class Scopes:
    modules: list[Module]
    entries: dict[tuple[Kind, str], list[Entry]]
    offers: dict[tuple[Kind, str], list[Entry]]  # The entries that some line admits.
    reaches: list[list[Stretch]]  # For each module, itself and those that it leads to, in order.


FROM_USER, FROM_LIBRARY, THROUGH_LIBRARY, HIDDEN = range(4)


def declarations(module: int, file: FileSyntax) -> Iterator[tuple[Kind, str, str, Declared]]:
    """Each declaration's kind and name, and the name by which a list of names covers it."""
    for position, declaration in enumerate(file.types):
        yield (
            Kind.TYPE,
            declaration.name,
            declaration.name,
            Declared(module, position, 0),
        )
        if isinstance(declaration.definition, SumDefinition):
            for index, variant in enumerate(declaration.definition.variants):
                declared = Declared(module, position, index)
                yield Kind.VARIANT, variant.name, declaration.name, declared
    for position, function in enumerate(file.functions):
        yield Kind.FUNCTION, function.name, function.name, Declared(module, position, 0)


def stretch_start(stretch: Stretch) -> int:
    return stretch.first


def merge_stretches(stretches: list[Stretch]) -> list[Stretch]:
    merged: list[Stretch] = []
    for stretch in sorted(stretches, key=stretch_start):
        if not merged or stretch.first > merged[-1].last + 1:
            merged.append(stretch)
        elif stretch.last > merged[-1].last:
            merged[-1] = Stretch(merged[-1].first, stretch.last)
    return merged


def is_in_reach(reach: list[Stretch], module: int) -> bool:
    count = bisect_right(reach, module, key=stretch_start)
    return count > 0 and module <= reach[count - 1].last


def build_scopes(modules: list[Module]) -> Scopes:
    reaches: list[list[Stretch]] = []
    open_lines: list[list[int]] = [[] for _ in modules]
    only_lines: dict[tuple[int, str], list[int]] = {}
    for index, module in enumerate(modules):
        reach = [Stretch(index, index)]
        for line in module.imports:
            reach += reaches[line.module]
            if line.admitted is None:
                open_lines[line.module].append(index)
            for name in line.admitted or ():
                only_lines.setdefault((line.module, name), []).append(index)
        reaches.append(merge_stretches(reach))

    entries: dict[tuple[Kind, str], list[Entry]] = {}
    for index, module in enumerate(modules):
        exported = None if module.syntax.exported is None else set(module.syntax.exported)
        for kind, name, cover, declared in declarations(index, module.syntax):
            rivals = entries.setdefault((kind, name), [])
            if rivals and rivals[-1].declared.module == index:
                continue
            is_exported = exported is None or cover in exported
            lines = [open_lines[index], only_lines.get((index, cover), [])] if is_exported else []
            admitters = [each for each in lines if each]
            rivals.append(Entry(declared, is_exported, admitters))
    offers = {key: [each for each in rivals if each.admitters] for key, rivals in entries.items()}
    return Scopes(modules, entries, offers, reaches)


def distance(scopes: Scopes, module: int, entry: Entry) -> int:
    """The step of the search at which `module` finds another module's declaration."""
    reach = scopes.reaches[module]
    is_library = scopes.modules[entry.declared.module].is_library
    nearest = HIDDEN
    for admitters in entry.admitters:
        # The likeliest to be in reach are the module itself and those just before it.
        for position in reversed(range(bisect_right(admitters, module))):
            admitter = admitters[position]
            if is_in_reach(reach, admitter):
                if not is_library:
                    return FROM_USER
                if admitter == module or not scopes.modules[admitter].is_library:
                    return FROM_LIBRARY
                nearest = THROUGH_LIBRARY
    return nearest


def entry_home(entry: Entry) -> int:
    return entry.declared.module


def resolve(scopes: Scopes, module: int, kind: Kind, name: str) -> list[Declared]:
    """The nearest declarations of a name: none when it is unknown, several when ambiguous."""
    entries = scopes.entries.get((kind, name), [])
    count = bisect_right(entries, module, key=entry_home)
    if count and entries[count - 1].declared.module == module:
        return [entries[count - 1].declared]
    found: list[Declared] = []
    nearest = THROUGH_LIBRARY
    for entry in scopes.offers.get((kind, name), ()):
        step = distance(scopes, module, entry)
        if step < nearest:
            found, nearest = [entry.declared], step
        elif step == nearest:
            found.append(entry.declared)
    return found
