"""The types of a random program, and the writer that collects its text.

Everything is written with English keywords, which the writer turns into Russian ones as it goes.
A type is a kind with parts. The kind is a word, the name of a type parameter, or a declaration.
"""

import random
import re
from collections import namedtuple
from functools import cache

from flang.root import data_text

Type = namedtuple("Type", "kind parts", defaults=[()])
Field = namedtuple("Field", "name type range is_optional", defaults=[None, False])
Constructor = namedtuple("Constructor", "name fields")

NUMBER, STRING, BOOLEAN, NULL = map(Type, ["number", "string", "boolean", "null"])
T, U = Type("«T»"), Type("«U»")
SCALARS = (NUMBER, STRING, BOOLEAN, NULL)
RANGES = ["nat", "integer", "weight", "hundredths"]

# Names that are hard on a target: reserved there, not ASCII, or alike once transliterated.
AWKWARD_NAMES = ["int", "errno", "main", "bool", "self", "ёж", "yozh", "größe", "名", "a-b", "a_b"]


class Declaration:
    """A record or a sum. Its first constructor never needs a value of the type itself."""

    def __init__(self, name, variables, is_record, constructors=()):
        self.name = name
        self.variables = variables
        self.is_record = is_record
        self.constructors = list(constructors)


NUMBER_OUTCOME = Declaration("«Исход числа»", (), False)
NUMBER_OUTCOME.constructors = [
    Constructor("«Разобрано»", [Field("значение", NUMBER)]),
    Constructor("«Не разобрано»", [Field("код", STRING), Field("сообщение", STRING)]),
]


@cache
def russian_spellings():
    rows = [row.split("\t") for row in data_text("language/keywords.tsv").splitlines()[1:]]
    return {
        english: row[1].split("|")[0] for row in rows if row[1] for english in row[2].split("|")
    }


@cache
def in_russian(template):
    spellings = russian_spellings()
    phrases = sorted(filter(None, spellings), key=len, reverse=True)
    pattern = rf"«[^»]*»|\b({'|'.join(phrases)})\b"
    return re.sub(pattern, lambda found: spellings.get(found[0], found[0]), template)


class Writer:
    """One random program in the making. Its declarations carry its seed, and so never clash."""

    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.russian_share = self.random.choice([0, 0, 1, 1, 0.5])
        self.has_library = seed % 4 == 3
        self.count = 0
        self.declarations = []
        self.aliases = {}
        self.list_alias = None
        self.maybe = None
        self.palette = [NUMBER, STRING, list_of(NUMBER), list_of(STRING)]
        self.functions = []
        self.helpers = {}

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, choices):
        return self.random.choice(choices)

    def some(self, choices, probability):
        return [choice for choice in choices if self.chance(probability)]

    def say(self, template, *parts):
        is_russian = self.chance(self.russian_share)
        return (in_russian(template) if is_russian else template).format(*parts)

    def declared_name(self, english, russian):
        self.count += 1
        word = russian if self.chance(self.russian_share) else english
        return f"«{word} {self.seed}.{self.count}»"

    def local_name(self):
        self.count += 1
        return f"{'з' if self.chance(self.russian_share) else 'v'}{self.count}"

    def field_names(self, count):
        awkward = self.random.sample(AWKWARD_NAMES, count)
        return [name if self.chance(0.2) else self.local_name() for name in awkward]

    def declare(self, header, lines=()):
        self.declarations.append("\n".join([header, *indented(lines)]))


def indented(lines):
    return [f"  {line}" for line in lines]


def list_of(element):
    return Type("list", (element,))


def table_of(element):
    return Type("table", (element,))


def function_type(parameters, outcome):
    return Type("function", (*parameters, outcome))


def is_named(type_):
    return isinstance(type_.kind, Declaration)


def is_record(type_):
    return is_named(type_) and type_.kind.is_record


def mentions(type_, kind):
    return type_.kind == kind or any(mentions(part, kind) for part in type_.parts)


def variables_in(types):
    return tuple(each for each in (T, U) if any(mentions(type_, each.kind) for type_ in types))


def substitute(type_, bindings):
    if type_ in bindings:
        return bindings[type_]
    return Type(type_.kind, tuple(substitute(part, bindings) for part in type_.parts))


def match_type(pattern, type_, bindings):
    """Extend `bindings` so that `pattern` becomes `type_`, and say whether it can."""
    if pattern in (T, U):
        return bindings.setdefault(pattern, type_) == type_
    if pattern.kind != type_.kind or len(pattern.parts) != len(type_.parts):
        return False
    pairs = zip(pattern.parts, type_.parts, strict=True)
    return all(match_type(one, other, bindings) for one, other in pairs)


def fields_of(type_, constructor):
    bindings = dict(zip(type_.kind.variables, type_.parts, strict=True))
    return [field._replace(type=substitute(field.type, bindings)) for field in constructor.fields]


def type_text(w, type_):
    if type_ in w.aliases and w.chance(0.5):
        return w.aliases[type_]
    parts = [type_text(w, part) for part in type_.parts]
    if is_named(type_):
        return f"({type_.kind.name}{arguments_text(w, parts)})"
    if type_.kind == "list" and w.list_alias and w.chance(0.2):
        return w.say("({} of {})", w.list_alias, *parts)
    if type_.kind == "list":
        return w.say("(list {})", *parts)
    if type_.kind == "table":
        return w.say("(«Table» of {})", *parts)
    if type_.kind == "function" and len(parts) == 2:
        return f"({parts[0]} → {parts[1]})"
    if type_.kind == "function":
        return w.say("(function from {} to {})", w.say(" and ").join(parts[:-1]), parts[-1])
    return w.say(type_.kind)


def arguments_text(w, texts):
    return w.say(" of {}", w.say(" and ").join(texts)) if texts else ""


def variables_text(w, variables):
    return arguments_text(w, [variable.kind for variable in variables])


def field_text(w, field):
    written = w.say(field.range) if field.range else type_text(w, field.type)
    return w.say("{} may be {}" if field.is_optional else "{}: {}", field.name, written)


def random_type(w, variables=()):
    """Mostly a type that the program already has, so that values can flow between functions."""
    base = w.pick(variables) if variables and w.chance(0.5) else w.pick(w.palette)
    if w.chance(0.1):
        return w.pick([BOOLEAN, BOOLEAN, BOOLEAN, NULL, Type(NUMBER_OUTCOME)])
    if w.chance(0.15):
        return list_of(base)
    if w.chance(0.07):
        return Type(w.maybe, (base,))
    return base


def random_field(w, name, variables=(), may_be_optional=False):
    type_ = random_type(w, variables)
    range_ = w.pick(RANGES) if type_ == NUMBER and w.chance(0.3) else None
    return Field(name, type_, range_, may_be_optional and type_ != NULL and w.chance(0.25))


def random_fields(w, declaration, may_recur):
    """A field for each type parameter comes first, so that a construction fixes them all."""
    variables = declaration.variables
    itself = Type(declaration, variables)
    # The wide ones are too large for a struct, and so live in counted cells.
    names = w.field_names(len(variables) + w.pick([1, 1, 2, 2, 3, 6, 7]))
    fields = [Field(names.pop(), variable) for variable in variables]
    for name in names:
        if not may_recur or not w.chance(0.3):
            fields.append(random_field(w, name, variables, declaration.is_record))
        elif w.chance(0.4):
            fields.append(Field(name, list_of(itself)))
        else:
            fields.append(Field(name, itself, is_optional=declaration.is_record))
    return fields


def write_declaration(w, declaration):
    header = declaration.name + variables_text(w, declaration.variables)
    if declaration.is_record:
        fields = declaration.constructors[0].fields
        w.declare(w.say("object {}", header), [field_text(w, field) for field in fields])
        return
    lines = [
        w.say("variant {} contains {}", name, ", ".join(field_text(w, each) for each in fields))
        if fields
        else w.say("variant {}", name)
        for name, fields in declaration.constructors
    ]
    w.declare(w.say("type {}", header), lines)


def declare_random_type(w):
    variables = w.pick([(), (), (), (T,), (T,), (T, U)])
    if w.chance(0.5):
        declaration = Declaration(w.declared_name("Record", "Запись"), variables, True)
        fields = random_fields(w, declaration, w.chance(0.3))
        declaration.constructors.append(Constructor(declaration.name, fields))
    else:
        declaration = Declaration(w.declared_name("Sum", "Сумма"), variables, False)
        count = w.pick([1, 2, 2, 3, 4])
        share_with_fields = w.pick([0, 0.7, 0.7, 0.7])
        for position in range(count):
            has_fields = w.chance(share_with_fields) or (variables and position == count - 1)
            fields = random_fields(w, declaration, position > 0) if has_fields else []
            declaration.constructors.append(Constructor(w.declared_name("Case", "Вид"), fields))
    write_declaration(w, declaration)
    for _ in range(2):
        w.palette.append(Type(declaration, tuple(w.pick(w.palette) for _ in variables)))


def declare_types(w):
    nothing, just = w.declared_name("Nothing", "Нисколько"), w.declared_name("Just", "Ровно")
    constructors = [Constructor(nothing, []), Constructor(just, [Field("content", T)])]
    w.maybe = Declaration(w.declared_name("Maybe", "Возможно"), (T,), False, constructors)
    write_declaration(w, w.maybe)
    if w.chance(0.3):
        w.list_alias = w.declared_name("Many", "Много")
        w.declare(w.say("type {} of «T» is list «T»", w.list_alias))
    for _ in range(w.pick([1, 2, 2, 3])):
        if w.chance(0.3):
            parameters = [w.pick(w.palette) for _ in range(w.pick([1, 1, 2]))]
            w.palette.append(function_type(parameters, w.pick(w.palette)))
        declare_random_type(w)
    if w.has_library:
        w.palette += [table_of(w.pick(w.palette))] * 2
    w.palette.append(list_of(w.pick(w.palette)))
    if w.chance(0.5):
        name, type_ = w.declared_name("Alias", "Имя"), w.pick(w.palette)
        w.declare(w.say("type {} is {}", name, type_text(w, type_)))
        w.aliases[type_] = name
