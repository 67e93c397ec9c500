"""The reference implementation of flang: the command `flang0`, and `load` for Python programs."""

import os
from typing import TYPE_CHECKING

from flang.binding.errors import BuildError, CheckError, FlangError
from flang.limits import DEFAULT_MAX_DEPTH, DEFAULT_MAX_STEPS

if TYPE_CHECKING:
    from flang.binding.module import Module

__all__ = ["BuildError", "CheckError", "FlangError", "load"]


def load(
    path: str | os.PathLike[str],
    *,
    language: str | None = None,
    max_steps: int = DEFAULT_MAX_STEPS,
    max_depth: int = DEFAULT_MAX_DEPTH,
) -> "Module":
    """Compile the module in a file, or take it from the cache, and give its exported functions.

    `language`, "en" or "ru", is that of messages: by default, the file's. The limits hold for each
    call, and 0 lifts one.
    """
    from flang.binding.module import load_module  # Not at the top: `flang0` must start quickly.

    return load_module(path, language, max_steps, max_depth)
