"""Walk a tree: for the limits on its depth and size, and for what is not a constant."""

from flang.limits import MAX_FUNCTION_NODES, MAX_TREE_DEPTH
from flang.syntax.tree import (
    ApplySyntax,
    CallSyntax,
    CompileTimeSyntax,
    FieldSyntax,
    FoldSyntax,
    FunctionDeclaration,
    IfSyntax,
    LetSyntax,
    ListSyntax,
    LiteralSyntax,
    LocalSyntax,
    MatchSyntax,
    NameSyntax,
    OperatorSyntax,
    RecordSyntax,
    Syntax,
    TagSyntax,
    VariantSyntax,
    WalkSyntax,
)

TOO_DEEP = 2 * MAX_FUNCTION_NODES  # A count that only depth can give.


def syntax_parts(syntax: Syntax) -> list[Syntax]:
    match syntax:
        case LocalSyntax() | LiteralSyntax():
            return []
        case CallSyntax():
            return syntax.arguments
        case FieldSyntax():
            return [syntax.target]
        case OperatorSyntax():
            return syntax.operands
        case LetSyntax():
            return [syntax.value, syntax.body]
        case IfSyntax():
            return [syntax.test, syntax.taken, syntax.otherwise]
        case RecordSyntax(base=base) if base is not None:
            return [base, *(init.value for init in syntax.inits)]
        case VariantSyntax() | RecordSyntax() | TagSyntax():
            return [init.value for init in syntax.inits]
        case ListSyntax():
            return syntax.items
        case MatchSyntax():
            return [syntax.subject, *(case.body for case in syntax.cases)]
        case WalkSyntax():
            return [syntax.over, syntax.body]
        case FoldSyntax():
            return [syntax.over, syntax.start, syntax.body]
        case ApplySyntax():
            return [syntax.target, *syntax.arguments]
        case CompileTimeSyntax():
            return [syntax.value]
        case _:
            return []


def function_trees(function: FunctionDeclaration) -> list[Syntax]:
    trees = [each.test for each in function.preconditions + function.postconditions]
    for example in function.examples:
        trees += [*(given.value for given in example.givens), example.wanted]
    trees += [function.measure] if function.measure else []
    return [*trees, function.body]


def count_nodes(count: int, parts: list[Syntax], depth: int) -> int:
    """Add the nodes of these trees to the count, and stop once it is past the limit."""
    for part in parts:
        if count > MAX_FUNCTION_NODES:
            break
        is_too_deep = depth > MAX_TREE_DEPTH
        count = TOO_DEEP if is_too_deep else count_nodes(count + 1, syntax_parts(part), depth + 1)
    return count


def computed_parts(syntax: Syntax) -> list[Syntax]:
    """The outermost parts that are not constants."""
    match syntax:
        case LiteralSyntax() | NameSyntax():
            return []
        case ListSyntax() | VariantSyntax() | TagSyntax() | RecordSyntax(base=None):
            return [found for part in syntax_parts(syntax) for found in computed_parts(part)]
        case _:
            return [syntax]
