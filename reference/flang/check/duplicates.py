"""Find the names that two user modules both bring to the flat namespace (checking 1.3)."""

from flang.check.load import module_file
from flang.check.scope import Declared, Kind, Scopes
from flang.library.json import quote
from flang.messages import say
from flang.problem import Problem, Span
from flang.syntax.tree import FileSyntax, SumDefinition


def declared_span(file: FileSyntax, kind: Kind, declared: Declared) -> Span:
    if kind is Kind.FUNCTION:
        return file.functions[declared.position].span
    declaration = file.types[declared.position]
    if kind is Kind.VARIANT and isinstance(declaration.definition, SumDefinition):
        return declaration.definition.variants[declared.variant].span
    return declaration.span


def flat_declarations(scopes: Scopes, kind: Kind, name: str) -> list[Declared]:
    last = len(scopes.modules) - 1
    return [
        entry.declared
        for entry in scopes.entries[kind, name]
        if not scopes.modules[entry.declared.module].is_library
        and (entry.admitters or (entry.is_exported and entry.declared.module == last))
    ]


def is_of_reported_sum(scopes: Scopes, variant: Declared) -> bool:
    name = scopes.modules[variant.module].syntax.types[variant.position].name
    later = flat_declarations(scopes, Kind.TYPE, name)[1:]
    return any(declared.module == variant.module for declared in later)


def find_duplicates(scopes: Scopes) -> list[Problem]:
    problems = []
    for (kind, name), rivals in scopes.entries.items():
        flat = flat_declarations(scopes, kind, name) if len(rivals) > 1 else []
        for later in flat[1:]:
            if kind is Kind.VARIANT and is_of_reported_sum(scopes, later):
                continue
            first, second = scopes.modules[flat[0].module], scopes.modules[later.module]
            files = quote(module_file(first)), quote(module_file(second))
            message = say(f"duplicate-{kind.value}", name, *files)
            problems.append(
                Problem(later.module, declared_span(second.syntax, kind, later), message)
            )
    return problems
