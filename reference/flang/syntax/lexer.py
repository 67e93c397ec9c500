"""Turn text into tokens. After an error, the tokens before it are still given."""

from dataclasses import dataclass
from math import isinf

from flang.limits import MAX_COMBINING_MARKS
from flang.messages import Message, say
from flang.problem import Span
from flang.syntax.extents import extents
from flang.syntax.keywords import Lexicon
from flang.syntax.layout import Flow, add_sign, break_line, end_file, has_open_line, start_line
from flang.syntax.literals import BadEscape, cut_margin, decode_escapes
from flang.syntax.tokens import Token, fold_keywords, word_token
from flang.syntax.unicode import (
    STARTS_WORD,
    display_width,
    is_plain,
    longest_marks,
    normalise,
    word_class,
)

FULL_WIDTH = 0xFEE0
BRACKETS = set("()[]{}")


@dataclass(slots=True)
class Lexed:
    tokens: list[Token]
    fault: tuple[Span, Message] | None


def lex(lexicon: Lexicon, text: str) -> Lexed:
    flow = Flow([], [], [0], None)
    scan(lexicon, flow, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    if flow.fault:
        flow.tokens.append(Token("end", "", flow.fault[0]))
    return Lexed(fold_keywords(lexicon, flow.tokens), flow.fault)


def scan(lexicon: Lexicon, flow: Flow, text: str) -> None:
    """`width` sums the blanks of a line up to its first token.

    Most tokens are written like an earlier one, and are copied from that `model`.
    """
    tokens = flow.tokens
    models: dict[str, Token] = {}
    line, column, width, is_first = 1, 1, 0, True
    for blanks, written, stray in extents(text):
        column += len(blanks)
        span = Span(line, column)
        column += len(written)
        model = models.get(written)
        if model and not is_first:
            tokens.append(
                Token(
                    model.kind, model.text, span, 1, model.surfaces, model.followers, model.can_join
                )
            )
            continue
        if written == "\n":
            break_line(flow, span)
            line, column, width, is_first = line + 1, 1, 0, True
            continue
        if is_first:
            width += len(blanks) + blanks.count("\t")
        if not (written or stray):
            end_file(flow, span)
            return
        if not written.startswith("/"):
            if is_first and not flow.brackets and not has_open_line(flow):
                start_line(flow, width, span)
            if flow.fault:
                return
            if written in BRACKETS:
                add_sign(flow, written, span)
            elif model:
                tokens.append(
                    Token(model.kind, model.text, span, 1, model.surfaces, model.followers)
                )
            else:
                scan_token(lexicon, flow, written, stray, span)
                if flow.fault:
                    return
                if is_first:
                    tokens[-1].can_join = False
                elif "\n" not in written and tokens[-1].kind not in BRACKETS:
                    models[written] = tokens[-1]
            if flow.fault:
                return
            is_first = False
        if "\n" in written:
            end = span_after(span, written)
            line, column, width = end.line, end.column, 0


def add_text(flow: Flow, kind: str, text: str, span: Span) -> None:
    if not text.isascii() and not is_plain(text):
        if longest_marks(text) > MAX_COMBINING_MARKS:
            flow.fault = span, say("limit-marks", str(MAX_COMBINING_MARKS))
            return
        text = normalise(text)
    flow.tokens.append(Token(kind, text, span))


def add_word(lexicon: Lexicon, flow: Flow, written: str, span: Span) -> None:
    add_text(flow, "name", written, span)
    if not flow.fault:
        flow.tokens[-1] = word_token(lexicon, flow.tokens[-1].text, span)


def scan_token(lexicon: Lexicon, flow: Flow, written: str, stray: str, span: Span) -> None:
    """One of `written` and `stray` is empty."""
    letter = written[:1]
    if (written or stray).startswith('"""'):
        scan_block(flow, written or stray, bool(written), span)
    elif stray:
        flow.fault = span, stray_message(stray[:2])
    elif word_class(letter) >= STARTS_WORD:
        add_word(lexicon, flow, written, span)
    elif letter in "«\"'":
        add_decoded(flow, "name" if letter == "«" else "string", written[1:-1], span, 1)
    elif written in ("→", "->", "=>"):
        flow.tokens.append(Token("arrow", written, span))
    elif letter not in "-0123456789":
        add_sign(flow, chr(ord(letter) - FULL_WIDTH * (ord(letter) > FULL_WIDTH)), span)
    elif isinf(float(written)):
        flow.fault = span, say("lex-infinite", written)
    else:
        flow.tokens.append(Token("number", written, span))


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


def scan_block(flow: Flow, text: str, is_closed: bool, span: Span) -> None:
    opening = len(text) - len(text[3:].lstrip(" \t"))
    if text[opening : opening + 1] not in ("\n", ""):
        message = say("lex-block-text", show_character(text[opening]))
        flow.fault = span_after(span, text[:opening]), message
    elif is_closed:
        add_decoded(flow, "string", text[3:-3], span, 3)
    else:
        flow.fault = span, say("lex-open-block")
