"""Write the arguments that `marshal` cannot: subclasses, huge integers and very deep values.

This is the slow way, and the one that says what is wrong with a value that flang does not have.
It writes what `marshal` would, and keeps its own stack, so that depth is no limit.
"""

import math
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Real

from flang.binding.errors import FlangError

CONSTANTS = {None: b"N", False: b"F", True: b"T"}


class NotPlainError(Exception):
    pass


@dataclass(slots=True)
class Container:
    """One that is being written. `step` names the part in hand: a key, or a position from 1."""

    value: object
    parts: Iterator[tuple[object, object]]
    is_record: bool
    step: object = None


def text_bytes(text: str) -> bytes:
    try:
        encoded = str.encode(text)
    except UnicodeEncodeError:
        raise NotPlainError("has a lone surrogate, which is not text") from None
    return struct.pack("<cI", b"u", len(encoded)) + encoded


def key_bytes(key: object) -> bytes:
    if not isinstance(key, str):
        raise NotPlainError(f"has a key of the Python type {type(key).__name__}, not a string")
    return text_bytes(key)


def scalar_bytes(value: object) -> bytes:
    if value is None or isinstance(value, bool):
        return CONSTANTS[value]
    if isinstance(value, str):
        return text_bytes(value)
    if isinstance(value, Real):
        try:
            return struct.pack("<cd", b"g", float(value))
        except OverflowError:
            return scalar_bytes(-math.inf if value < 0 else math.inf)
    raise NotPlainError(
        f"is of the Python type {type(value).__name__}; "
        "give a number, a str, a bool, None, a list or a dict"
    )


def open_container(written: bytearray, value: object) -> Container | None:
    if isinstance(value, list | tuple):
        items = list(value)
        written += struct.pack("<cI", b"[", len(items))
        return Container(value, enumerate(items, 1), False)
    if isinstance(value, Mapping):
        written += b"{"
        return Container(value, iter(value.items()), True)
    return None


def write_parts(written: bytearray, stack: list[Container]) -> None:
    """After a NotPlainError, the steps on the stack lead to the value at fault."""
    inside: set[int] = set()
    while stack:
        top = stack[-1]
        part = next(top.parts, None)
        if part is None:
            written += b"0" if top.is_record else b""
            inside.discard(id(stack.pop().value))
            continue
        top.step = None
        written += key_bytes(part[0]) if top.is_record else b""
        top.step, value = part
        if id(value) in inside:
            raise NotPlainError("holds itself")
        if opened := open_container(written, value):
            inside.add(id(value))
            stack.append(opened)
        else:
            written += scalar_bytes(value)


def argument_bytes(function: str, parameters: list[str], arguments: tuple[object, ...]) -> bytes:
    """Surplus arguments are only counted, so None stands for each."""
    surplus = max(len(arguments) - len(parameters), 0)
    written = bytearray(struct.pack("<cI", b"[", len(arguments)))
    stack = [Container(arguments, zip(parameters, arguments, strict=False), False)]
    try:
        write_parts(written, stack)
    except NotPlainError as error:
        steps = [
            f".{each.step}" if each.is_record else f"[{each.step}]"
            for each in stack[1:]
            if each.step is not None
        ]
        path = f"{stack[0].step}{''.join(steps)}"
        raise FlangError("FLANG_TYPE", f"function «{function}»: {path} {error}") from None
    return bytes(written) + CONSTANTS[None] * surplus
