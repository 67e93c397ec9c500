"""Seeded random FTS models that are valid and whose examples pass, on three surfaces.

A model is made as its document, and written from that in English and in Russian.
"""

import copy
import json
import math
import random
from dataclasses import dataclass

from .fts_meaning import ORDERS, Stopped, evaluate, fields_of, fits, kind_of, kind_of_type

NAMES = [
    "fare", "сумма", "Ёлка", "top-left", "$x", "_", "if", "result", "field", "равно", "rule",
    "вход", "то", "type", "length", "two words", "Срок «А»", "it's", 'say "hi"', "back\\slash",
    "a // b", "/* c */", "${x}", "%s", "7", "10", "名前", "é🌍", "null", "и", "a.b[0]", "class",
]  # fmt: skip
PLAIN = {"fare", "сумма", "Ёлка", "top-left", "$x", "_", "type", "length", "名前", "class", "вход"}
# The type, and its words in English, in Russian after `является`, and after `возвращает`.
TYPES = {
    "Число": ("number", "числом", "число"), "Деньги": ("money", "деньгами", "деньги"),
    "Строка": ("string", "строкой", "строку"), "Дата": ("date", "датой", "дату"),
    "Признак": ("boolean", "признаком", "признак"),
}  # fmt: skip
STATES = ["Docked", "В пути"]
VALUES = {
    "number": [0, 1, -1, 2, 3, 7, 10, 45, 100, 0.1, 0.5, -2.5, 300, 1e21, 2.5e-7, 1.5e308],
    "string": ["", "a", "gold", "Южный", "q\"«»'", "7", "true", "null", "${x}\\n", "2024-02-29"],
    "boolean": [True, False],
}
VALUES["opaque"] = [None, None, True, False, 0, 7, -2.5, "", "gold", "7"]
PERCENTS = [7, 10, 12.5, 100, -5, 0, 0.1, 250]
OPERATORS = {
    "eq": ("equals", "равно"), "neq": ("is not equal to", "не равен"),
    "gt": ("is greater than", "больше"), "lt": ("is less than", "меньше"),
    "gte": ("is at least", "не меньше"), "lte": ("is at most", "не больше"),
}  # fmt: skip


def quoted(text):
    if len(text) % 2 and not {"«", "»"} & set(text):
        return f"«{text}»"
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def name(text):
    return text if text in PLAIN else quoted(text)


@dataclass(frozen=True, slots=True)
class Writer:
    is_russian: bool

    def say(self, english, russian):
        return russian if self.is_russian else english

    def scalar(self, value):
        if isinstance(value, str):
            return quoted(value)
        text = json.dumps(value)
        return self.say(text, {"true": "да", "false": "нет", "null": "ничто"}.get(text, text))

    def operand(self, operand):
        match operand:
            case {"kind": "value", "value": value}:
                return self.scalar(value)
            case {"kind": "field", "field": field}:
                return f"{self.say('field', 'поле')} {name(field)}"
            case {"kind": "percent", "percent": percent, "field": field}:
                return (
                    f"{percent} {self.say('percent of field', 'процентов от поля')} {name(field)}"
                )
        return "результат"

    def comparison(self, holder):
        return f"{self.say(*OPERATORS[holder['operator']])} {self.operand(holder['value'])}"

    def structure(self, structure):
        yield f"  {self.say('object', 'объект')} {name(structure['name'])}"
        for field in structure["fields"]:
            written = field["type"].removesuffix(" | undefined")
            is_required = written == field["type"]
            verb = self.say(*(("is", "является") if is_required else ("may be", "иногда является")))
            state = f"state {quoted(written)}", f"состоянием {quoted(written)}"
            yield f"    {name(field['name'])} {verb} {self.say(*TYPES.get(written, state)[:2])}"

    def utility(self, utility):
        say, output = self.say, utility["output"]
        english, _, russian = TYPES.get(output, [quoted(output)] * 3)
        yield f"  {say('utility', 'утилита')} {name(utility['name'])}"
        yield f"    {say('accepts', 'принимает')} {name(utility['input'])}"
        yield f"    {say('returns', 'возвращает')} {say(english, russian)}"
        yield f"    {say('starts with', 'начинает с')} {self.scalar(utility['initial'])}"
        for rule in utility["rules"]:
            yield f"    {say('rule', 'правило')} {name(rule['name'])}"
            for position, each in enumerate(rule["when"]):
                word = say("and", "и") if position else say("if", "если")
                yield f"      {word} {name(each['field'])} {self.comparison(each)}"
            is_adding = rule["action"]["kind"] == "add"
            verb = ("add", "добавить") if is_adding else ("result equals", "результат равен")
            yield f"      {say('then', 'то')} {say(*verb)} {self.operand(rule['action']['value'])}"
        for each in utility["properties"]:
            yield f"    {say('property', 'свойство')} {name(each['name'])}"
            yield f"      {say('result', 'результат')} {self.comparison(each)}"
        for each in utility["examples"]:
            yield f"    {say('example', 'пример')} {name(each['name'])}"
            equals = say("equals", "равно")
            for field, value in each["input"].items():
                yield f"      {say('given', 'дано')} {name(field)} {equals} {self.scalar(value)}"
            expected = say("expected result", "ожидается результат")
            yield f"      {expected} {equals} {self.scalar(each['expected'])}"

    def model(self, document):
        lines = [f"{self.say('category', 'категория')} {name(document['category'])}"]
        lines += [line for each in document["structures"] for line in self.structure(each)]
        lines += [line for each in document["utilities"] for line in self.utility(each)]
        return "\n".join(lines) + "\n"


@dataclass(frozen=True, slots=True)
class Model:
    seed: int
    parts: dict

    @property
    def utilities(self):
        """As in the document."""
        return self.parts["utilities"]

    def document(self):
        return copy.deepcopy(self.parts)

    def english(self):
        return Writer(is_russian=False).model(self.parts)

    def russian(self):
        return Writer(is_russian=True).model(self.parts)

    def expected(self, utility, given):
        return evaluate(self.parts, utility, given)

    def inputs(self, utility, *, misfits=True):
        """Inputs at and around each constant in the conditions, and without each optional field.

        `misfits` adds, for each field, one that lacks it and some where it does not fit, and one
        with an undeclared key.
        """
        chance = random.Random(self.seed)
        fields = fields_of(self.parts, utility)

        def anything():
            return {key: chance.choice(VALUES[kind_of_type(fields[key])]) for key in fields}

        inputs = [anything() for _ in range(3)]
        for rule in utility["rules"]:
            # The other conditions are met where that is easy, so that each one decides.
            choices = [(each, around(each, fields)) for each in rule["when"]]
            base = anything() | {
                each["field"]: values[{"gt": -1, "lt": 1, "neq": -1}.get(each["operator"], 0)]
                for each, values in choices
                if len(values) > 1
            }
            inputs += [
                base | {each["field"]: value} for each, values in choices for value in values
            ]
        for key, written in fields.items():
            given = chance.choice(inputs[:3])
            if misfits or "undefined" in written:
                inputs.append({other: given[other] for other in given if other != key})
            if misfits:
                wrong = [
                    each for each in (None, "1", 1, -0.0) if not fits(each, kind_of_type(written))
                ]
                inputs += [given | {key: value} for value in wrong]
        return [*inputs, anything() | {"stray": 1}] if misfits else inputs


def around(condition, fields):
    """The constant of a condition, then values below it, and last those above it."""
    value = condition["value"].get("value", 0)
    match kind_of(value):
        case "number":
            nearest = [math.nextafter(value, side) for side in (-math.inf, math.inf)]
            values = [value, value - 1, *nearest, value + 1]
        case "string":
            values = [value, value + "x"]
        case _:
            values = [value, not value]
    return [each for each in values if fits(each, kind_of_type(fields[condition["field"]]))]


def random_operand(chance, kind, kinds, output):
    """An operand that does not clash with `kind`. Most are constants of that kind."""
    agreeing = {kind, "opaque"} if kind != "opaque" else set(VALUES)
    others = [{"kind": "field", "field": key} for key in kinds if kinds[key] in agreeing]
    if "number" in agreeing:
        others += [
            {"kind": "percent", "percent": chance.choice(PERCENTS), "field": key}
            for key in kinds
            if kinds[key] == "number"
        ]
    if output in agreeing:
        others.append({"kind": "result"})
    roll = chance.random()
    if roll < 0.35 and others:
        return chance.choice(others)
    return {"kind": "value", "value": None if roll > 0.96 else chance.choice(VALUES[kind])}


def random_comparison(chance, kind, kinds, output):
    operator = chance.choice(["eq", "neq", *(ORDERS if kind == "number" else [])])
    return {"operator": operator, "value": random_operand(chance, kind, kinds, output)}


def random_utility(chance, title, structure):
    kinds = {field["name"]: kind_of_type(field["type"]) for field in structure["fields"]}
    written = chance.choice([*TYPES, *["Число", "Деньги"] * 2, STATES[0]])
    output = kind_of_type(written)
    rules = [
        {
            "name": each,
            "when": [
                {"field": key} | random_comparison(chance, kinds[key], kinds, output)
                for key in chance.choices(list(kinds), k=chance.choice([1, 1, 2, 3]))
            ],
            "action": {
                "kind": "add" if output == "number" and chance.random() < 0.65 else "set",
                "value": random_operand(chance, output, kinds, output),
            },
        }
        for each in chance.choices(NAMES, k=chance.randint(0, 6))
    ]
    properties = [
        {"name": each} | random_comparison(chance, output, kinds, output)
        for each in chance.choices(NAMES, k=chance.choice([0, 0, 1, 1, 2]))
    ]
    return {
        "name": title, "input": structure["name"], "output": written,
        "initial": chance.choice(VALUES[output]),
        "rules": rules, "properties": properties, "examples": [],
    }  # fmt: skip


def random_structure(chance, title):
    types = [*TYPES, "Число", "Деньги", "Число", *STATES]
    fields = [
        {"name": each, "type": chance.choice(types) + " | undefined" * (chance.random() < 0.2)}
        for each in chance.sample(NAMES, chance.randint(1, 5))
    ]
    return {"name": title, "fields": fields}


def random_model(seed):
    chance = random.Random(seed)
    structures = [
        random_structure(chance, each) for each in chance.sample(NAMES, chance.randint(1, 2))
    ]
    utilities = [
        random_utility(chance, each, chance.choice(structures))
        for each in chance.sample(NAMES, chance.randint(1, 3))
    ]
    parts = {
        "category": chance.choice(NAMES), "structures": structures, "functors": [],
        "proposition": None, "ts_compat": {}, "utilities": utilities,
    }  # fmt: skip
    model = Model(seed, parts)
    for utility in utilities:
        for given in chance.sample(model.inputs(utility, misfits=False), 3):
            result = model.expected(utility, given)
            kinds = kind_of_type(utility["output"]), kind_of(result)
            if not isinstance(result, Stopped) and all(fits(result, kind) for kind in kinds):
                example = {"name": chance.choice(NAMES), "input": given, "expected": result}
                utility["examples"].append(example)
    return model
