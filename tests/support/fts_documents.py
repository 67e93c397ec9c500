"""Short ways to write FTS documents, and to hand them to `flang fts`."""

import json

from .command_line import run_with_hints

FIELDS = {"n": "Число", "m": "Деньги", "s": "Строка", "b": "Признак", "o": "Docked"}
RESULT = {"kind": "result"}


def field(name):
    return {"kind": "field", "field": name}


def percent(rate, name):
    return {"kind": "percent", "percent": rate, "field": name}


def operand(value):
    return value if isinstance(value, dict) else {"kind": "value", "value": value}


def rule(*conditions, name="R", **action):
    """As in `rule(("n", "gt", 5), add=1)`."""
    ((kind, value),) = action.items()
    when = [
        {"field": key, "operator": how, "value": operand(what)} for key, how, what in conditions
    ]
    return {"name": name, "when": when, "action": {"kind": kind, "value": operand(value)}}


def limit(operator, value, name="P"):
    return {"name": name, "operator": operator, "value": operand(value)}


def utility(*rules, **parts):
    return {"name": "U", "input": "O", "output": "Число", "initial": 0, "rules": rules} | parts


def document(*utilities, fields=FIELDS, **parts):
    declared = [{"name": name, "type": written} for name, written in fields.items()]
    structures = [{"name": "O", "fields": declared}]
    return {"category": "C", "structures": structures, "utilities": utilities} | parts


def spelt(value):
    return json.dumps(value).replace("Infinity", "1e999")


def ask(flang, model, *words):
    return run_with_hints(flang, ["fts", *words], spelt(model).encode())


def call(flang, tmp_path, model, given, name="U"):
    (tmp_path / "input.json").write_text(spelt(given))
    return ask(flang, model, "run", "--utility", name, "--input", tmp_path / "input.json")
