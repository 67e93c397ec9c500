"""A loaded module: its exported functions, by flang name and as attributes."""

import os
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from flang.binding.calls import Callers, Function, describe, python_function, python_names, rendered
from flang.binding.errors import UnknownFunctionError
from flang.binding.library import open_library
from flang.binding.sources import link_sources
from flang.messages import say
from flang.stack import on_large_stack

MAX_LIMIT = 2**53 - 1

# `on_large_stack` changes settings of the whole process for a while, so loads take turns.
loading = threading.Lock()


class Module:
    """It has no public member of its own, so that every name is free for a function."""

    def __init__(self, name: str, callers: Callers) -> None:
        self._name, self._language = name, callers.language
        self._functions: dict[str, Function] = {}
        functions = describe(callers)
        attributes = python_names([function.name for function in functions])
        for function, attribute in zip(functions, attributes, strict=True):
            self._functions[function.name] = call = python_function(callers, function, attribute)
            setattr(self, attribute, call)

    def __getitem__(self, name: str) -> Function:
        if name not in self._functions:
            message = say("entry-unknown-function", str(name))
            raise UnknownFunctionError(*rendered(self._language, message))
        return self._functions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __repr__(self) -> str:
        return f"<flang module «{self._name}»>"

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Function: ...


def load_module(
    path: str | os.PathLike[str], language: str | None, max_steps: int, max_depth: int
) -> Module:
    if language not in (None, "en", "ru"):
        raise ValueError(f"language must be 'en' or 'ru', not {language!r}")
    for name, limit in ("max_steps", max_steps), ("max_depth", max_depth):
        if type(limit) is not int or not 0 <= limit <= MAX_LIMIT:
            raise ValueError(f"{name} must be a whole number from 0 to {MAX_LIMIT}, not {limit!r}")
    with loading:
        sources = on_large_stack(lambda: link_sources(os.fsdecode(path), language))
        library = open_library(sources)
    callers = Callers(library, sources.language, max_steps, max_depth)
    return Module(sources.linking.modules[-1].syntax.name, callers)
