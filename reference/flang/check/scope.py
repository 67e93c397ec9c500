"""What a name means in a module (checking 1.2).

Names are never qualified, so one table maps a name to its declarations in the whole program.
Most names have one. A module sees those of them that some `uses` line in its reach admits, and
the nearest win: its own, then a user module's, then the library's.
"""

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
    """A declaration with the `uses` lines that admit it, each as the module it stands in."""

    declared: Declared
    is_exported: bool
    admitters: list[int]


@dataclass(slots=True)
class Scopes:
    modules: list[Module]
    entries: dict[tuple[Kind, str], list[Entry]]
    reaches: list[int]  # For each module, a bit for itself and for every module it leads to.


OWN, FROM_USER, FROM_LIBRARY, THROUGH_LIBRARY, HIDDEN = range(5)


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


def build_scopes(modules: list[Module]) -> Scopes:
    reaches: list[int] = []
    open_lines: list[list[int]] = [[] for _ in modules]
    only_lines: dict[tuple[int, str], list[int]] = {}
    for index, module in enumerate(modules):
        reach = 1 << index
        for line in module.imports:
            reach |= reaches[line.module]
            if line.admitted is None:
                open_lines[line.module].append(index)
            for name in line.admitted or ():
                only_lines.setdefault((line.module, name), []).append(index)
        reaches.append(reach)

    entries: dict[tuple[Kind, str], list[Entry]] = {}
    for index, module in enumerate(modules):
        exported = None if module.syntax.exported is None else set(module.syntax.exported)
        for kind, name, cover, declared in declarations(index, module.syntax):
            rivals = entries.setdefault((kind, name), [])
            if rivals and rivals[-1].declared.module == index:
                continue
            is_exported = exported is None or cover in exported
            admitters = open_lines[index] if is_exported else []
            if is_exported and (index, cover) in only_lines:
                admitters = admitters + only_lines[index, cover]
            rivals.append(Entry(declared, is_exported, admitters))
    return Scopes(modules, entries, reaches)


def distance(scopes: Scopes, module: int, entry: Entry) -> int:
    """The step of the search at which `module` finds this declaration."""
    if entry.declared.module == module:
        return OWN
    reach = scopes.reaches[module]
    is_library = scopes.modules[entry.declared.module].is_library
    nearest = HIDDEN
    for admitter in entry.admitters:
        if reach >> admitter & 1:
            if not is_library:
                return FROM_USER
            if admitter == module or not scopes.modules[admitter].is_library:
                return FROM_LIBRARY
            nearest = THROUGH_LIBRARY
    return nearest


def resolve(scopes: Scopes, module: int, kind: Kind, name: str) -> list[Declared]:
    """The nearest declarations of a name: none when it is unknown, several when ambiguous."""
    found: list[Declared] = []
    nearest = THROUGH_LIBRARY
    for entry in scopes.entries.get((kind, name), ()):
        step = distance(scopes, module, entry)
        if step < nearest:
            found, nearest = [entry.declared], step
        elif step == nearest:
            found.append(entry.declared)
    return found
