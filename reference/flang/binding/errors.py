"""The exceptions that `flang.load` and the loaded functions raise."""


class FlangError(Exception):
    """A failure, with the code and the message that the evaluator would give."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class CheckError(FlangError):
    """The program is refused. `code` is its first error's, and `message` has the diagnostics."""

    def __str__(self) -> str:
        return self.message


class UnknownFunctionError(FlangError, KeyError):
    """The module exports no function of that name."""


class BuildError(Exception):
    """The program is sound, but this machine could not compile or load it."""
