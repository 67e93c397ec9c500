"""Room to recurse: every stage recurses over trees that may be 10,000 levels deep.

Only a new thread can be given a larger stack than the one that the process started with.
"""

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

STACK_BYTES = 2**30  # Address space: a page costs memory only once it is touched.
LEAST_STACK_BYTES = 2**20
STACK_BYTES_PER_FRAME = 512
# CPython keeps frames in chunks of 16 KB, and maps and unmaps one whenever a call crosses their
# edge, so a loop that happens to stand there is ten times slower. A frame of this many words gets
# a chunk of twice the size, and the frames after it have the other half.
ROOMY_FRAME_WORDS = 2**21


def on_large_stack(work: Callable[[], T]) -> T:
    """The result of `work`, or its exception, from a thread with the largest stack granted."""
    results: list[T] = []
    errors: list[BaseException] = []

    def roomy() -> T:
        return work()

    roomy.__code__ = roomy.__code__.replace(co_stacksize=ROOMY_FRAME_WORDS)

    def attempt() -> None:
        try:
            results.append(roomy())
        except BaseException as error:
            errors.append(error)

    size = STACK_BYTES
    usual_size, usual_limit = threading.stack_size(), sys.getrecursionlimit()
    while True:
        threading.stack_size(size)
        sys.setrecursionlimit(size // STACK_BYTES_PER_FRAME)
        thread = threading.Thread(target=attempt, daemon=True)
        try:
            thread.start()
            break
        except RuntimeError:
            if size == LEAST_STACK_BYTES:
                raise
            size //= 2
    threading.stack_size(usual_size)
    try:
        thread.join()
    finally:
        sys.setrecursionlimit(usual_limit)
    if errors:
        raise errors[0]
    return results[0]
