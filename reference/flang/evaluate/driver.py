"""The driver protocol: one JSON request in, one JSON reply out (interfaces 4).

A request is judged in a fixed order, which the driver in C follows: its syntax, `fn`, the limits,
the values of `args`, and only then the entry.
"""

import json
import re
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from flang.check.ranges import MAX_WHOLE
from flang.evaluate.entry import Entry
from flang.evaluate.machine import Limits
from flang.evaluate.reading import Members, Numeral, has_lone_surrogate, parse_json, read_tagged
from flang.evaluate.values import EvaluationError, Value
from flang.evaluate.writing import tagged_json
from flang.library.json import Json, print_json
from flang.messages import Catalogue, Message, message_code, render_message, say

MAX_REQUEST_BYTES = 256 * 1024 * 1024
MAX_JSON_DEPTH = 400_000  # A level of a value takes up to three of JSON.
STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]+|\\.)*+"?|([\[\]{}])')
NESTING = {"": 0, "[": 1, "{": 1, "]": -1, "}": -1}


@dataclass(slots=True)
class Request:
    name: str
    limits: Limits
    arguments: list[Value]


def answer(entry: Entry, catalogue: Catalogue, usual: Limits, line: str) -> str:
    """The reply to one request, without its line feed."""
    message: Message
    try:
        request = read_request(line, usual)
        at = entry.find(request.name)
        arguments = entry.admit_by_position(entry.program.functions[at], request.arguments)
        value = entry.machine.call(at, arguments, request.limits)
        return print_json({"ok": True, "value": tagged_json(value)}, False)
    except EvaluationError as error:
        message = error.message
    except RecursionError:
        message = say("host-stack")
    except MemoryError:
        message = say("out-of-memory")
    return failure_reply(catalogue, message)


def failure_reply(catalogue: Catalogue, message: Message) -> str:
    code, text = message_code(catalogue, message), render_message(catalogue, message)
    reply: Json = {"ok": False, "code": code, "message": text}
    return print_json(reply, False)


def read_request(line: str, usual: Limits) -> Request:
    members = request_members(line)
    if not isinstance(members.get("fn"), str):
        raise EvaluationError(say("driver-no-function"))
    steps = read_limit(members, "steps", usual.steps)
    depth = read_limit(members, "depth", usual.depth)
    arguments = members.get("args", [])
    if not isinstance(arguments, list):
        raise EvaluationError(say("driver-bad-arguments"))
    return Request(members["fn"], Limits(steps, depth), [read_tagged(each) for each in arguments])


def request_members(line: str) -> dict[str, Any]:
    request, sound = None, line
    try:
        request = parse_json(line)
    except json.JSONDecodeError as error:
        sound = line[: error.pos]
    except RecursionError:
        raise EvaluationError(say("driver-too-deep")) from None
    if len(sound) > MAX_JSON_DEPTH and json_depth(sound) > MAX_JSON_DEPTH:
        raise EvaluationError(say("driver-too-deep"))
    if not isinstance(request, Members):
        raise EvaluationError(say("driver-not-object"))
    if has_lone_surrogate(line):
        raise EvaluationError(say("driver-surrogate"))
    return dict(request.pairs)


def json_depth(text: str) -> int:
    return max(accumulate(NESTING[mark] for mark in STRING_OR_BRACKET.findall(text)), default=0)


def read_limit(members: dict[str, Any], key: str, usual: int) -> int:
    match members.get(key, str(usual)):
        case str(text) | Numeral(text) if re.fullmatch("[0-9]{1,16}", text):
            if int(text) <= MAX_WHOLE:
                return int(text)
    raise EvaluationError(say("driver-bad-limit", key))
