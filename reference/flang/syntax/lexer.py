"""Turn text into tokens. After an error, the tokens before it are still given."""

import re
from dataclasses import dataclass
from math import isinf

from flang.limits import MAX_COMBINING_MARKS
from flang.messages import Message, say
from flang.problem import Span
from flang.syntax.keywords import Lexicon
from flang.syntax.layout import Flow, break_line, end_file, has_open_line, note_sign, start_line
from flang.syntax.literals import BadEscape, cut_margin, decode_escapes
from flang.syntax.tokens import JOINED_WORD, WORD, Token, fold_keywords
from flang.syntax.unicode import (
    CONTINUES_WORD,
    STARTS_WORD,
    display_width,
    is_plain,
    longest_marks,
    normalise,
    word_class,
)

SIGNS = "()[]{}<>:;,.?=|&+*%!"
FULL_WIDTH = 0xFEE0
# Blanks, and then the start of whatever follows them. Rarer letters go on from `other`.
NEXT = re.compile(
    r"""[ \t]*(?:
      (?P<word>[A-Za-z_$\u0400-\u045f](?:[A-Za-z0-9_$\u0400-\u045f]+|-(?!>))*+)
    | (?P<newline>\n)
    | (?P<quoted>«(?:[^»\\]+|\\.)*+»|"(?!"")(?:[^"\\]+|\\.)*+"|'(?:[^'\\]+|\\.)*+')
    | (?P<remark>//[^\n]*) | (?P<comment>/\*.*?\*/) | (?P<arrow>→|->|=>)
    | (?P<number>-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)
    | (?P<block>\"\"\"(?:[^"\\]+|\\.|"(?!""))*+\"\"\") | (?P<other>.) | (?P<end>))""",
    re.VERBOSE | re.DOTALL,
)
SIMPLE = re.compile(
    r" *+(?:([A-Za-z_\u0400-\u045f][A-Za-z0-9_\u0400-\u045f]*+)(?=[ \n,.:)\]])"
    r"|(«[ A-Za-z0-9_\u0400-\u045f]*+»)|([,.:]))"
)


@dataclass(slots=True)
class Lexed:
    tokens: list[Token]
    fault: tuple[Span, Message] | None


def lex(lexicon: Lexicon, text: str) -> Lexed:
    flow = Flow([], [], [0], None)
    scan(flow, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    if flow.fault:
        flow.tokens.append(Token("end", "", flow.fault[0], 1))
    return Lexed(fold_keywords(lexicon, flow.tokens), flow.fault)


def scan(flow: Flow, text: str) -> None:
    """`width` sums the blanks of this line, and a word `is_joined` to the word before it."""
    position, line, line_start, width, is_joined = 0, 1, 0, 0, False
    while not flow.fault:
        if flow.tokens and flow.tokens[-1].kind != "newline":
            position, is_joined = scan_words(flow, text, position, line, line_start, is_joined)
        found = NEXT.match(text, position)
        assert found
        assert found.lastgroup
        kind, (start, end) = found.lastgroup, found.span(found.lastgroup)
        span, is_first = Span(line, start - line_start + 1), not has_open_line(flow)
        if is_first:
            width += start - position + text.count("\t", position, start)
        if kind == "end":
            end_file(flow, span)
            return
        if kind == "newline":
            break_line(flow, span)
            is_joined = False
        elif kind not in ("remark", "comment"):
            if is_first and not flow.brackets:
                start_line(flow, width, span)
            if flow.fault:
                return
            if kind == "word" or (kind == "other" and word_class(text[start]) >= STARTS_WORD):
                end = word_end(text, end)
                add_text(flow, JOINED_WORD if is_joined else WORD, text[start:end], span)
                position, is_joined = end, True
                continue
            scan_token(flow, kind, text, start, end, span)
            is_joined = False
        if breaks := text.count("\n", start, end):
            line, line_start, width = line + breaks, text.rindex("\n", start, end) + 1, 0
        position = end


def scan_words(
    flow: Flow, text: str, position: int, line: int, line_start: int, is_joined: bool
) -> tuple[int, bool]:
    """The fast path within a line: words, names and signs that need no layout, escapes or NFC."""
    add = flow.tokens.append
    while found := SIMPLE.match(text, position):
        word, name, sign = found.groups()
        position = found.end()
        written = word or name or sign
        span = Span(line, position - len(written) - line_start + 1)
        if word:
            add(Token(JOINED_WORD if is_joined else WORD, word, span, 1))
        else:
            add(Token("name", name[1:-1], span, 1) if name else Token(sign, sign, span, 1))
        is_joined = word is not None
    return position, is_joined


def word_end(text: str, end: int) -> int:
    if text[end : end + 1] in " \n":
        return end
    while (
        end < len(text) and word_class(text[end]) >= CONTINUES_WORD and text[end : end + 2] != "->"
    ):
        end += 1
    return end


def add_text(flow: Flow, kind: str, text: str, span: Span) -> None:
    if not text.isascii() and not is_plain(text):
        if longest_marks(text) > MAX_COMBINING_MARKS:
            flow.fault = span, say("limit-marks", str(MAX_COMBINING_MARKS))
            return
        text = normalise(text)
    flow.tokens.append(Token(kind, text, span, 1))


def scan_token(flow: Flow, kind: str, text: str, start: int, end: int, span: Span) -> None:
    written = text[start:end]
    if kind == "quoted":
        add_decoded(flow, "name" if written[0] == "«" else "string", written[1:-1], span, 1)
    elif text.startswith('"""', start):
        scan_block(flow, text, start, end, span)
    elif kind == "number" and isinf(float(written)):
        flow.fault = span, say("lex-infinite", written)
    elif kind != "other":
        flow.tokens.append(Token(kind, written, span, 1))
    elif (sign := chr(ord(written) - FULL_WIDTH * (ord(written) > FULL_WIDTH))) in SIGNS:
        flow.tokens.append(Token(sign, sign, span, 1))
        note_sign(flow, sign, span)
    else:
        flow.fault = span, stray_message(text[start : start + 2])


def stray_message(text: str) -> Message:
    letter = text[0]
    if letter in "\"'":
        return say("lex-open-string", letter)
    if letter == "«":
        return say("lex-open-name")
    if text == "/*":
        return say("lex-open-comment")
    return say("lex-stray", show_character(letter))


def show_character(letter: str) -> str:
    code = f"U+{ord(letter):04X}"
    is_visible = " " < letter < "\x7f" or (letter > "\xa0" and not is_blank(letter))
    return f"`{letter}` ({code})" if is_visible else code


def is_blank(letter: str) -> bool:
    is_space = "\u2000" <= letter <= "\u200a" or letter in "\u1680\u2028\u2029\u202f\u205f\u3000"
    return is_space or display_width(letter) == 0


def span_after(span: Span, text: str) -> Span:
    """The place just after `text`, which starts at `span`."""
    lines = text.split("\n")
    column = span.column if len(lines) == 1 else 1
    return Span(span.line + len(lines) - 1, column + len(lines[-1]))


def add_decoded(flow: Flow, kind: str, content: str, span: Span, quotes: int) -> None:
    """The content follows `quotes` characters. A text block has three."""
    value = decode_escapes(content) if "\\" in content else content
    if isinstance(value, BadEscape):
        flow.fault = span_after(span, " " * quotes + content[: value.offset]), say(value.key)
    else:
        add_text(
            flow, kind, str(decode_escapes(cut_margin(content))) if quotes == 3 else value, span
        )


def scan_block(flow: Flow, text: str, start: int, end: int, span: Span) -> None:
    after = start + 3
    while text[after : after + 1] in (" ", "\t"):
        after += 1
    if text[after : after + 1] not in ("\n", ""):
        message = say("lex-block-text", show_character(text[after]))
        flow.fault = span_after(span, text[start:after]), message
    elif end == start + 1:
        flow.fault = span, say("lex-open-block")
    else:
        add_decoded(flow, "string", text[start + 3 : end - 3], span, 3)
