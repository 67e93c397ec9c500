"""The command `run`: one call from outside, with its arguments in plain JSON, or a replay."""

import json

from flang.check.disk import error_cause
from flang.cli.evaluating import call_limits, collect_cycles, flag_name
from flang.cli.invocation import Invocation, wants_json
from flang.cli.output import (
    FINE,
    WRONG_PROGRAM,
    failure,
    timed,
    write_json,
    write_output,
    wrong_call,
)
from flang.cli.replay import replay_run
from flang.cli.sources import check_file
from flang.evaluate.entry import Entry
from flang.evaluate.reading import Members, has_lone_surrogate, parse_json, read_plain
from flang.evaluate.values import EvaluationError, Value
from flang.evaluate.writing import display, plain_json
from flang.library.json import Json, quote
from flang.messages import Message, say


def arguments_text(invocation: Invocation) -> str:
    text = invocation.flags.get("--args", "{}")
    if not text.startswith("@"):
        return text
    cause: Message
    try:
        with open(text[1:].encode(), "rb") as file:
            return file.read().decode("utf-8-sig")
    except OSError as error:
        cause = error_cause(error)
    except UnicodeDecodeError:
        cause = say("args-not-text")
    raise wrong_call(invocation, say("cli-unreadable", quote(text[1:]), cause))


def read_arguments(text: str) -> Value:
    """The record that the text of `--args` stands for."""
    try:
        node = parse_json(text)
        if not isinstance(node, Members):
            raise EvaluationError(say("args-not-object"))
        if has_lone_surrogate(text):
            raise EvaluationError(say("args-surrogate"))
        return read_plain(node)
    except json.JSONDecodeError as error:
        raise EvaluationError(say("args-not-json", str(error.lineno), str(error.colno))) from error
    except RecursionError:
        raise EvaluationError(say("host-stack")) from None


def call_and_print(invocation: Invocation, entry: Entry, given: Value) -> None:
    name = flag_name(invocation, "--function")
    at = entry.find(name)
    function = entry.program.functions[at]
    arguments = entry.admit_by_name(function, given)
    with timed(invocation, "evaluate"):
        result = entry.machine.call(at, arguments, call_limits(invocation))
    if wants_json(invocation):
        pairs = zip(function.parameters, arguments, strict=True)
        shown: Json = {parameter.binder.name: plain_json(value) for parameter, value in pairs}
        write_json(
            invocation, {"function": name, "args": shown, "result": plain_json(result)}, True
        )
    else:
        write_output(display(result) + "\n")


def run_mistakes(invocation: Invocation) -> list[Message]:
    """A call and a replay each have flags of their own."""
    flags = invocation.flags
    if "--run" in flags:
        chosen, foreign = "--run", ["--function", "--args", "--native"]
    elif "--function" in flags:
        chosen, foreign = "--function", ["--seed"]
    else:
        return [say("cli-nothing-to-run")]
    return [say("cli-clashing-flags", flag, chosen) for flag in foreign if flag in flags]


def run_command(invocation: Invocation) -> int:
    if mistakes := run_mistakes(invocation):
        raise wrong_call(invocation, mistakes[0])
    try:
        given = read_arguments(arguments_text(invocation))
    except EvaluationError as error:
        raise wrong_call(invocation, error.message) from error
    checked = check_file(invocation, invocation.paths[0])
    collect_cycles()
    message: Message
    try:
        if "--run" in invocation.flags:
            replay_run(invocation, checked)
        else:
            call_and_print(invocation, Entry(checked.program, checked.language == "ru"), given)
    except EvaluationError as error:
        message = error.message
    except RecursionError:
        message = say("host-stack")
    else:
        return FINE
    raise failure(checked.catalogue, message, WRONG_PROGRAM)
