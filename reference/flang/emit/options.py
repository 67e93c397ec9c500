"""What the command line tells a printer."""

from dataclasses import dataclass


@dataclass(slots=True)
class EmitOptions:
    language: str
    has_driver: bool
    max_steps: int
    max_depth: int


def is_counting(options: EmitOptions) -> bool:
    """A driver's request can set a limit, even where the defaults set none."""
    return options.has_driver or options.max_steps > 0 or options.max_depth > 0
