"""What a utility gives, worked out from its document by fts.md 5: the judge of every executor."""

import operator
from dataclasses import dataclass

KINDS = {
    "Число": "number", "Деньги": "number", "number": "number",
    "Строка": "string", "Дата": "string", "string": "string",
    "Признак": "boolean", "boolean": "boolean",
}  # fmt: skip
ORDERS = {"gt": operator.gt, "lt": operator.lt, "gte": operator.ge, "lte": operator.le}


@dataclass
class Stopped(Exception):  # noqa: N818
    """The code with which an evaluation ended."""

    code: str


def kind_of_type(written):
    return KINDS.get(written.removesuffix(" | undefined"), "opaque")


def kind_of(value):
    kinds = {bool: "boolean", int: "number", float: "number", str: "string"}
    return kinds.get(type(value), "opaque")


def identical(left, right):
    """0 is not -0 or false, and NaN is NaN."""
    spelt = [repr(float(side) if kind_of(side) == "number" else side) for side in (left, right)]
    return spelt[0] == spelt[1]


def fits(value, kind):
    unfit = kind == "number" and repr(value) in ("-0.0", "inf", "-inf", "nan")
    return kind in ("opaque", kind_of(value)) and not unfit


def numbers(code, *values):
    if any(kind_of(value) != "number" for value in values):
        raise Stopped(code)
    return map(float, values)


def holds(left, name, right):
    if name in ORDERS:
        return ORDERS[name](*numbers("FTS_UTILITY_COMPARE_TYPE", left, right))
    return identical(left, right) == (name == "eq")


def read(given, name):
    if name not in given:
        raise Stopped("FTS_UTILITY_INPUT")
    return given[name]


def value_of(operand, given, result):
    match operand:
        case {"kind": "value", "value": value}:
            return value
        case {"kind": "field", "field": name}:
            return read(given, name)
        case {"kind": "percent", "percent": percent, "field": name}:
            return percent / 100 * read(given, name)
    return result


def run_rules(utility, given):
    """The result before the properties are tested, and the positions of the rules that fired."""
    result, fired = utility["initial"], []
    for position, rule in enumerate(utility["rules"]):
        if all(
            holds(
                read(given, each["field"]), each["operator"], value_of(each["value"], given, result)
            )
            for each in rule["when"]
        ):
            value = value_of(rule["action"]["value"], given, result)
            if rule["action"]["kind"] == "add":
                value = operator.add(*numbers("FTS_UTILITY_ADD_TYPE", result, value))
            result = value
            fired.append(position)
    return result, fired


def fields_of(document, utility):
    (found,) = [each for each in document["structures"] if each["name"] == utility["input"]]
    return {field["name"]: field["type"] for field in found["fields"]}


def evaluate(document, utility, given):
    """The result, or a `Stopped`. `utility` is an item of the document's `utilities`."""
    fields = fields_of(document, utility)
    for name, written in fields.items():
        if name not in given and "undefined" not in written:
            return Stopped("FTS_UTILITY_INPUT")
        if name in given and not fits(given[name], kind_of_type(written)):
            return Stopped("FTS_UTILITY_INPUT_TYPE")
    if given.keys() - fields.keys():
        return Stopped("FTS_UTILITY_INPUT_FIELD")
    try:
        result, _ = run_rules(utility, given)
        for each in utility["properties"]:
            if not holds(result, each["operator"], value_of(each["value"], given, result)):
                return Stopped("FTS_UTILITY_PROPERTY")
    except Stopped as stopped:
        return stopped
    return result
