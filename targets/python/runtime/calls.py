"""{{banner}}

Failures and limits. The wording of a failure is in the description of the program that runs.
"""

import re
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn, TypeVar

T = TypeVar("T")

MAX_WHOLE = 2**53 - 1
# A call from Python to Python takes no C stack, so this bounds only memory.
MAX_FRAMES = 2_500_000


class FlangError(Exception):
    """What a function raises when its evaluation fails."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


@dataclass(frozen=True, slots=True)
class Message:
    code: str
    wording: str


@dataclass(slots=True)
class Call:
    messages: dict[str, Message] = field(default_factory=dict)
    steps: float = 0.0
    max_steps: float = 0.0
    max_depth: float = 0.0
    in_clause: bool = False


call = Call()
# Threads take turns: they share `call`, and the arrays of the constants.
turn = threading.RLock()


def render(key: str, *holes: object) -> str:
    return re.sub(r"\{(\d)\}", lambda hole: str(holes[int(hole[1])]), call.messages[key].wording)


def failure(key: str, *holes: object) -> FlangError:
    return FlangError(call.messages[key].code, render(key, *holes))


def pass_limit(key: str, name: str, limit: float, depth: float) -> NoReturn:
    raise failure(key, name, int(limit), int(depth))


def guarded(messages: dict[str, Message], work: Callable[[], T]) -> T:
    with turn:
        call.messages = messages
        usual_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual_limit, MAX_FRAMES))
        try:
            return work()
        except FlangError as error:
            # Its traceback may be as long as the recursion was deep.
            refusal = error.with_traceback(None)
        except RecursionError:
            refusal = failure("host-stack")
        except MemoryError:
            refusal = failure("out-of-memory")
        finally:
            sys.setrecursionlimit(usual_limit)
    raise refusal
