"""The tree as the JSON that `flang ast` prints (syntax 11)."""

from collections.abc import Mapping

from flang.library.json import Json
from flang.problem import Span
from flang.syntax.tree import (
    AliasDefinition,
    AnyPatternSyntax,
    ApplySyntax,
    CallSyntax,
    CaseSyntax,
    CompileTimeSyntax,
    ConsPatternSyntax,
    ContractSyntax,
    EmbedSyntax,
    EmptyPatternSyntax,
    ExampleSyntax,
    FieldDeclaration,
    FieldSyntax,
    FileSyntax,
    FoldSyntax,
    FunctionDeclaration,
    FunctionTypeSyntax,
    IfSyntax,
    ImportDeclaration,
    InitSyntax,
    LetSyntax,
    ListSyntax,
    ListTypeSyntax,
    LiteralPatternSyntax,
    LiteralSyntax,
    LocalSyntax,
    MatchSyntax,
    MonadDeclaration,
    NamedTypeSyntax,
    NameSyntax,
    Operator,
    OperatorSyntax,
    PatternSyntax,
    PlanDeclaration,
    RecordDefinition,
    RecordSyntax,
    ScalarTypeSyntax,
    StateTypeSyntax,
    SumDefinition,
    Syntax,
    SystemDeclaration,
    SystemLine,
    TagSyntax,
    TypeDeclaration,
    TypeSyntax,
    VariantPatternSyntax,
    VariantSyntax,
    WalkSyntax,
)

Members = dict[str, Json]
BINARY_OPERATORS = list(Operator)[: list(Operator).index(Operator.LENGTH)]


def present(members: Mapping[str, Json]) -> Members:
    """Those of the optional members that have something to say."""
    return {name: value for name, value in members.items() if value not in (None, False, [], {})}


def span_json(span: Span) -> Json:
    return {"line": span.line, "column": span.column}


def program_json(files: list[FileSyntax]) -> Json:
    entry = files[-1]
    header = {"imports": [import_json(each) for each in entry.imports], "exports": entry.exported}
    others: Members = {
        "monads": [monad_json(each) for file in files for each in file.monads],
        "notes": [
            {"kind": "note", "text": each.text, "span": span_json(each.span)}
            for file in files
            for each in file.notes
        ],
        "skipped": [
            {"kind": each.kind, "name": each.name, "span": span_json(each.span)}
            for file in files
            for each in file.skipped
        ],
        "plans": [plan_json(each) for each in entry.plans],
        "system": [system_json(each) for file in files for each in file.system],
    }
    return {
        "flang": 1,
        "module": entry.name,
        **present(header),
        "types": [declaration_json(each) for file in files for each in file.types],
        "functions": [function_json(each) for file in files for each in file.functions],
        **present(others),
    }


def import_json(line: ImportDeclaration) -> Json:
    options = present({"from": line.path, "only": line.admitted})
    return {"module": line.name, **options, "span": span_json(line.span)}


def monad_json(monad: MonadDeclaration) -> Json:
    parts = {"param": monad.parameter, "unit": monad.unit, "join": monad.flattener}
    return {"kind": "monad", "name": monad.name, **parts, "span": span_json(monad.span)}


def plan_json(plan: PlanDeclaration) -> Json:
    parts = {"state": type_json(plan.written), "start": plan.start, "step": plan.step}
    return {"kind": "plan", "name": plan.name, **parts, "span": span_json(plan.span)}


def system_json(declaration: SystemDeclaration) -> Json:
    lines, span = [line_json(each) for each in declaration.lines], span_json(declaration.span)
    return {"kind": declaration.kind, "name": declaration.name, "lines": lines, "span": span}


def line_json(line: SystemLine) -> Json:
    texts = {"name": line.name, "verb": line.verb, "strategy": line.strategy}
    options: Members = {
        **{key: text for key, text in texts.items() if text},
        "type": type_json(line.written) if line.written else None,
        "numbers": line.numbers,
        "values": [constant_json(each) for each in line.values],
    }
    return {"kind": line.kind, **present(options), "span": span_json(line.span)}


def type_json(written: TypeSyntax) -> Json:
    match written:
        case ScalarTypeSyntax(kind):
            return {"kind": kind}
        case ListTypeSyntax(element):
            return {"kind": "list", "of": type_json(element)}
        case NamedTypeSyntax(name, arguments):
            return {
                "kind": "named",
                "name": name,
                **present({"args": [*map(type_json, arguments)]}),
            }
        case StateTypeSyntax(name):
            return {"kind": "named", "name": name, "state": True}
        case FunctionTypeSyntax(parameters, outcome):
            listed = [type_json(each) for each in parameters]
            return {"kind": "fn", "params": listed, "returns": type_json(outcome)}


def field_json(field: FieldDeclaration, has_span: bool) -> Json:
    place = span_json(field.span) if has_span else None
    options = present({"span": place, "optional": field.is_optional})
    return {"name": field.name, "type": type_json(field.written), **options}


def declaration_json(declaration: TypeDeclaration) -> Json:
    content: Json
    match declaration.definition:
        case RecordDefinition(fields):
            kind, key, content = "record", "fields", [field_json(each, True) for each in fields]
        case SumDefinition(variants):
            kind, key = "sum", "variants"
            content = [
                {
                    "name": variant.name,
                    "fields": [field_json(each, False) for each in variant.fields],
                    "span": span_json(variant.span),
                }
                for variant in variants
            ]
        case AliasDefinition(written):
            kind, key, content = "alias", "of", type_json(written)
    members = {
        "kind": kind,
        "name": declaration.name,
        key: content,
        "span": span_json(declaration.span),
    }
    return {**members, **present({"typeParams": declaration.type_parameters})}


def function_json(function: FunctionDeclaration) -> Json:
    options: Members = {
        "typeParams": function.type_parameters,
        "decreases": syntax_json(function.measure) if function.measure else None,
        "postconditions": [contract_json(each) for each in function.postconditions],
        "preconditions": [contract_json(each) for each in function.preconditions],
    }
    return {
        "name": function.name,
        "total": function.is_total,
        "params": [
            {
                "name": each.binder.name,
                "type": type_json(each.written),
                "span": span_json(each.span),
            }
            for each in function.parameters
        ],
        "returns": type_json(function.outcome) if function.outcome else None,
        "body": syntax_json(function.body),
        "examples": [example_json(each) for each in function.examples],
        **present(options),
        "span": span_json(function.span),
    }


def contract_json(contract: ContractSyntax) -> Json:
    return {
        "name": contract.name,
        "expr": syntax_json(contract.test),
        "span": span_json(contract.span),
    }


def example_json(example: ExampleSyntax) -> Json:
    return {
        "name": example.name,
        "args": constants_json(example.givens),
        "expected": constant_json(example.wanted),
        "span": span_json(example.span),
    }


def constants_json(inits: list[InitSyntax]) -> Json:
    return {init.name: constant_json(init.value) for init in inits}


def constant_json(syntax: Syntax) -> Json:
    match syntax:
        case LiteralSyntax(value=value):
            return value
        case ListSyntax(items=items):
            return [constant_json(each) for each in items]
        case RecordSyntax(inits=inits):
            return constants_json(inits)
        case VariantSyntax(name=name, inits=inits) | TagSyntax(name=name, inits=inits):
            return {"variant": name, "fields": constants_json(inits)}
        case NameSyntax(name=name):
            return {"variant": name, "fields": {}}
        case _:
            return None


def pattern_json(pattern: PatternSyntax) -> Json:
    match pattern:
        case EmptyPatternSyntax():
            return {"kind": "empty"}
        case ConsPatternSyntax(front, rest):
            return {"kind": "cons", "head": front.name, "tail": rest.name}
        case VariantPatternSyntax(name, binds):
            return {"kind": "variant", "name": name, "bind": {x.name: x.binder.name for x in binds}}
        case LiteralPatternSyntax(value):
            return {"kind": "literal", "value": value}
        case AnyPatternSyntax(binder):
            return {"kind": "any", **present({"bind": binder.name if binder else None})}


def case_json(case: CaseSyntax) -> Json:
    patterns = [pattern_json(each) for each in case.patterns]
    pattern = patterns[0] if len(patterns) == 1 else {"kind": "either", "patterns": patterns}
    return {"pattern": pattern, "body": syntax_json(case.body)}


def inits_json(inits: list[InitSyntax]) -> Json:
    return {init.name: syntax_json(init.value) for init in inits}


def syntaxes_json(parts: list[Syntax]) -> Json:
    return [syntax_json(each) for each in parts]


def syntax_json(syntax: Syntax) -> Json:
    return {**form_members(syntax), "span": span_json(syntax.span)}


def form_members(syntax: Syntax) -> Members:
    match syntax:
        case LiteralSyntax(_, value):
            return {"kind": "literal", "value": value}
        case LocalSyntax(_, name) | NameSyntax(_, name):
            return {"kind": "var", "name": name}
        case FieldSyntax(_, target, name):
            return {"kind": "field", "target": syntax_json(target), "field": name}
        case CallSyntax(_, name, arguments):
            return {"kind": "call", "name": name, "args": syntaxes_json(arguments)}
        case ApplySyntax(_, target, arguments):
            return {"kind": "apply", "fn": syntax_json(target), "args": syntaxes_json(arguments)}
        case TagSyntax(_, name, inits):
            return {"kind": "fnref", "name": name, **present({"fields": inits_json(inits)})}
        case OperatorSyntax(_, operator, [left, right]) if operator in BINARY_OPERATORS:
            sides = {"left": syntax_json(left), "right": syntax_json(right)}
            return {"kind": "binary", "op": operator.value, **sides}
        case OperatorSyntax(_, operator, operands):
            name = "add" if operator is Operator.APPEND else operator.value
            return {"kind": "builtin", "name": name, "args": syntaxes_json(operands)}
        case VariantSyntax(_, name, inits):
            return {"kind": "construct", "variant": name, "fields": inits_json(inits)}
        case RecordSyntax(_, name, base, inits):
            options = present({"base": syntax_json(base) if base else None})
            return {"kind": "record", "type": name, **options, "fields": inits_json(inits)}
        case ListSyntax(_, items):
            return {"kind": "list", "items": syntaxes_json(items)}
        case LetSyntax(_, binder, bound, body):
            parts = {"value": syntax_json(bound), "in": syntax_json(body)}
            return {"kind": "let", "name": binder.name, **parts}
        case IfSyntax(_, test, taken, otherwise):
            parts = {"then": syntax_json(taken), "else": syntax_json(otherwise)}
            return {"kind": "if", "cond": syntax_json(test), **parts}
        case MatchSyntax(_, subject, cases, returns_rest):
            parts = {"target": syntax_json(subject), "cases": [case_json(each) for each in cases]}
            return {"kind": "match", **parts, **present({"rest": returns_rest})}
        case WalkSyntax(_, walk, over, element, body):
            parts = {"over": syntax_json(over), "item": element.name, "body": syntax_json(body)}
            return {"kind": walk.value, **parts}
        case FoldSyntax(_, over, start, accumulator, element, body):
            parts = {"over": syntax_json(over), "init": syntax_json(start), "acc": accumulator.name}
            return {"kind": "fold", **parts, "item": element.name, "body": syntax_json(body)}
        case CompileTimeSyntax(_, value, _):
            return {"kind": "compileTime", "value": syntax_json(value)}
        case EmbedSyntax(_, path, is_folder):
            return {"kind": "embeddedFolder" if is_folder else "embeddedFile", "path": path}
