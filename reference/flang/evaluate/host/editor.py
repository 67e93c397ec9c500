"""Read one line from a terminal, with a cursor and a history.

The terminal is put in raw mode, so Ctrl-C arrives as a key, and the line is redrawn after each.
"""

import codecs
import os
import termios
from collections.abc import Callable
from dataclasses import dataclass

from flang.evaluate.host.failures import OrderError

LOCAL_MODES, CONTROL_CHARACTERS = 3, 6
ESCAPE, INTERRUPT, END_OF_INPUT = "\x1b", "\x03", "\x04"
ERASE_REST = "\x1b[K"


@dataclass(slots=True)
class Line:
    """`history` ends with the new line, and `at` is the entry that is being edited."""

    history: list[str]
    at: int
    before: str = ""
    after: str = ""

    def recall(self, at: int) -> None:
        if 0 <= at < len(self.history):
            self.history[self.at] = self.before + self.after
            self.at, self.before, self.after = at, self.history[at], ""

    def move(self, cursor: int) -> None:
        text, cursor = self.before + self.after, max(cursor, 0)
        self.before, self.after = text[:cursor], text[cursor:]

    def press(self, key: str) -> None:
        match key:
            case "\x7f" | "\b":
                self.before = self.before[:-1]
            case "[3~" | "\x04":
                self.after = self.after[1:]
            case "[D" | "\x02":
                self.move(len(self.before) - 1)
            case "[C" | "\x06":
                self.move(len(self.before) + 1)
            case "[H" | "[1~" | "\x01":
                self.move(0)
            case "[F" | "[4~" | "\x05":
                self.move(len(self.before + self.after))
            case "[A" | "\x10":
                self.recall(self.at - 1)
            case "[B" | "\x0e":
                self.recall(self.at + 1)
            case "\x0b":
                self.after = ""
            case "\x15":
                self.before = ""
            case _ if len(key) == 1 and key >= " ":
                self.before += key


def read_character() -> str:
    """It is `""` at the end of input."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    while octet := os.read(0, 1):
        if character := decoder.decode(octet):
            return character
    return ""


def read_key() -> str:
    """A character, or an escape sequence from its `[` on."""
    key = read_character()
    if key != ESCAPE:
        return key
    sequence = "["
    if read_character() in ("[", "O"):
        while (last := read_character()) and last < "@":
            sequence += last
        return sequence + last
    return ESCAPE


def edit(prompt: str, line: Line, show: Callable[[str], None]) -> str:
    while True:
        show(f"\r{prompt}{line.before}{line.after}{ERASE_REST}\r{prompt}{line.before}")
        key, text = read_key(), line.before + line.after
        if key in ("\r", "\n", INTERRUPT, "") or (key == END_OF_INPUT and not text):
            show("\n")
            if key == INTERRUPT:
                raise OrderError("io-interrupted")
            return text + "\n" if key in ("\r", "\n") else text
        line.press(key)


def read_edited_line(prompt: str, history: list[str], show: Callable[[str], None]) -> str:
    usual, raw = termios.tcgetattr(0), termios.tcgetattr(0)
    raw[LOCAL_MODES] &= ~(termios.ICANON | termios.ECHO | termios.ISIG | termios.IEXTEN)
    raw[CONTROL_CHARACTERS][termios.VMIN], raw[CONTROL_CHARACTERS][termios.VTIME] = 1, 0
    termios.tcsetattr(0, termios.TCSADRAIN, raw)
    try:
        return edit(prompt, Line([*history, ""], len(history)), show)
    finally:
        termios.tcsetattr(0, termios.TCSADRAIN, usual)
