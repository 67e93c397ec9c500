"""Make Python functions of the functions in a library.

A call takes an idle caller, which holds a context, and puts it back when it has read the reply. So
threads share nothing, and neither does a signal handler that calls in the middle of a call.
"""

import marshal
import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from inspect import Parameter, Signature
from keyword import iskeyword
from typing import Any

from flang.binding.arguments import argument_bytes
from flang.binding.errors import FlangError
from flang.binding.library import Library, interface
from flang.emit.identifiers import claim_all, snake_case
from flang.messages import Message, load_catalogue, message_code, render_message, say

STACK_BUDGET = 128 * 1024
MAX_IDLE_REPLY = 64 * 1024  # The room for a larger reply is given back once it is read.
MAX_SCALARS = 6
MARSHAL_VERSION = 3  # The first that notices a cycle, and the last with one form of string.

Function = Callable[..., Any]
Caller = Any

# Only positions are written into this, never a name from the program.
SCALAR_CALL = """
def call({defaults}*surplus, **named):
    if {tests}not surplus and not named:
        try:
            caller = take()
        except IndexError:
            caller = open_caller()
        try:
            result = enter(caller, position, {arguments})
            if result == result or not caller.status:
                return {result}
            raise failure(caller)
        except OverflowError:
            pass
        finally:
            give_back(caller)
    given = [each for each in ({arguments}) if each is not MISSING]
    return general(*given, *surplus, **named)
"""
SCALAR_TESTS = {
    "n": "(type({0}) is float or type({0}) is int) and ",
    "w": "(type({0}) is int or type({0}) is float) and ",
    "b": "type({0}) is bool and ",
}
SCALAR_RESULTS = {"n": "result", "w": "int(result)", "b": "result != 0.0"}


@dataclass(slots=True)
class Described:
    """A function of the library. The letters are those of `fl_caller_describe`."""

    position: int
    name: str
    outcome: str
    parameters: list[str]
    letters: str


@dataclass(slots=True)
class Callers:
    library: Library
    language: str
    max_steps: int
    max_depth: int
    idle: list[Caller] = field(default_factory=list)

    def open(self) -> Caller:
        caller = self.library.fl_caller_open(self.max_steps, self.max_depth, STACK_BUDGET)
        if not caller:
            raise FlangError(*rendered(self.language, say("out-of-memory")))
        return interface().gc(caller, self.library.fl_caller_close)


def rendered(language: str, message: Message) -> tuple[str, str]:
    catalogue = load_catalogue(language)
    return message_code(catalogue, message), render_message(catalogue, message)


def failure(caller: Caller) -> FlangError:
    message = interface().unpack(caller.message, caller.message_size)
    return FlangError(interface().string(caller.code).decode(), message.decode())


def python_names(names: list[str]) -> list[str]:
    return claim_all([name + "_" * iskeyword(name) for name in map(snake_case, names)])


def describe(callers: Callers) -> list[Described]:
    caller = callers.open()
    if callers.library.fl_caller_describe(caller):
        raise failure(caller)
    rows = pickle.loads(interface().unpack(caller.reply, caller.reply_size))
    return [
        Described(at, name, outcome, [each[0] for each in rest], "".join(each[1] for each in rest))
        for at, (name, outcome, *rest) in enumerate(rows)
    ]


def general_call(callers: Callers, function: Described) -> Function:
    library, position, parameters = callers.library, function.position, function.parameters
    enter, not_plain, view = library.fl_caller_call, library.FL_NOT_PLAIN, interface().buffer
    take, give_back = callers.idle.pop, callers.idle.append
    places = {
        n: at for names in (python_names(parameters), parameters) for at, n in enumerate(names)
    }

    def in_order(arguments: tuple[object, ...], named: dict[str, object]) -> tuple[object, ...]:
        """The arguments up to the first that is missing, which the entry then reports."""
        given = dict(enumerate(arguments))
        for name, value in named.items():
            if name not in places:
                message = say("entry-unknown-argument", function.name, name)
                raise FlangError(*rendered(callers.language, message))
            if places[name] in given:
                text = f"function «{function.name}»: the argument {name} is given twice"
                raise FlangError("FLANG_TYPE", text)
            given[places[name]] = value
        count = next(at for at in range(len(given) + 1) if at not in given)
        return tuple([given[at] for at in range(count)])

    def call(*arguments: Any, **named: object) -> Any:
        if named:
            arguments = in_order(arguments, named)
        try:
            written = marshal.dumps(arguments, MARSHAL_VERSION)
        except ValueError:
            written = b""
        try:
            caller = take()
        except IndexError:
            caller = callers.open()
        try:
            status = enter(caller, position, written) if written else not_plain
            if status == not_plain:
                written = argument_bytes(function.name, parameters, arguments)
                status = enter(caller, position, written)
            if status:
                raise failure(caller)
            size = caller.reply_size
            result = pickle.loads(view(caller.reply, size))
            if size > MAX_IDLE_REPLY:
                library.fl_caller_free_reply(caller)
            return result
        finally:
            give_back(caller)

    return call


def scalar_source(letters: str, outcome: str) -> str:
    names = [f"a{at}" for at in range(len(letters))]
    return SCALAR_CALL.format(
        defaults="".join(f"{name}=MISSING, " for name in names) + "/, " * bool(names),
        tests="".join(SCALAR_TESTS[x].format(name) for x, name in zip(letters, names, strict=True)),
        arguments="".join(f"{name}, " for name in names),
        result=SCALAR_RESULTS[outcome],
    )


def scalar_call(callers: Callers, function: Described, general: Function) -> Function:
    """Numbers and booleans go straight to C. Any other call, a wrong one too, is `general`'s."""
    scope: dict[str, Any] = {
        "take": callers.idle.pop,
        "give_back": callers.idle.append,
        "open_caller": callers.open,
        "enter": getattr(callers.library, f"fl_caller_call{len(function.letters)}"),
        "position": function.position,
        "failure": failure,
        "general": general,
        "MISSING": object(),
    }
    exec(scalar_source(function.letters, function.outcome), scope)
    call: Function = scope.pop("call")
    return call


def python_function(callers: Callers, function: Described, name: str) -> Function:
    call: Any = general_call(callers, function)
    if "-" not in function.letters + function.outcome and len(function.letters) <= MAX_SCALARS:
        call = scalar_call(callers, function, call)
    call.__name__ = call.__qualname__ = name
    call.__doc__ = f"The flang function «{function.name}»."
    kind = Parameter.POSITIONAL_OR_KEYWORD
    call.__signature__ = Signature([Parameter(n, kind) for n in python_names(function.parameters)])
    made: Function = call
    return made
