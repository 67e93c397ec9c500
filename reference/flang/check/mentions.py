"""Find what typing must know of a program's actions before it starts.

Whether `delegate` is mentioned decides the sum «Action», and the literal names of `spawn` are
among the recipients. Both are read from the written trees.
"""

from dataclasses import dataclass

from flang.check.linked import Module
from flang.check.scope import Kind, Scopes, resolve
from flang.syntax.bulk import function_trees, syntax_parts
from flang.syntax.tree import (
    InitSyntax,
    LiteralSyntax,
    MatchSyntax,
    Syntax,
    VariantPatternSyntax,
    VariantSyntax,
)


@dataclass(slots=True)
class Spawning:
    kind: str
    name: str


@dataclass(slots=True)
class Mentions:
    has_delegate: bool
    spawnings: list[Spawning]


def find_mentions(modules: list[Module], scopes: Scopes) -> Mentions:
    mentions = Mentions(False, [])
    for module, linked in enumerate(modules):
        file = linked.syntax
        trees = [tree for function in file.functions for tree in function_trees(function)]
        trees += [tree for each in file.system for line in each.lines for tree in line.values]
        add_mentions(scopes, module, mentions, trees)
    return mentions


def add_mentions(scopes: Scopes, module: int, mentions: Mentions, trees: list[Syntax]) -> None:
    for syntax in trees:
        for name in named_variants(syntax):
            if resolve(scopes, module, Kind.VARIANT, name):
                continue
            if name in ("delegate", "поручить"):
                mentions.has_delegate = True
            elif name in ("spawn", "породить") and isinstance(syntax, VariantSyntax):
                kind = "".join(written_texts(syntax.inits, ["kind", "вид"]))
                names = written_texts(syntax.inits, ["name", "имя"])
                mentions.spawnings += [Spawning(kind, each) for each in names]
        add_mentions(scopes, module, mentions, syntax_parts(syntax))


def named_variants(syntax: Syntax) -> list[str]:
    match syntax:
        case VariantSyntax(name=name):
            return [name]
        case MatchSyntax(cases=cases):
            patterns = [pattern for case in cases for pattern in case.patterns]
            return [each.name for each in patterns if isinstance(each, VariantPatternSyntax)]
        case _:
            return []


def written_texts(inits: list[InitSyntax], names: list[str]) -> list[str]:
    """The string literal that a field with one of these names is given, if it is one."""
    values = [init.value for init in inits if init.name in names]
    return [x.value for x in values if isinstance(x, LiteralSyntax) and isinstance(x.value, str)]
