"""What a stage reports: a message and its place. The command line makes diagnostics of these."""

from dataclasses import dataclass

from flang.messages import Message


@dataclass(slots=True, unsafe_hash=True)
class Span:
    """Never changed, but not frozen: that would treble the cost of making one for every token."""

    line: int
    column: int


NO_SPAN = Span(0, 0)


@dataclass(slots=True, frozen=True)
class Problem:
    module: int
    span: Span
    message: Message
    is_warning: bool = False


class RefusalError(Exception):
    """A problem that ends its stage at once. In flang it is the `Refused` outcome."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem
