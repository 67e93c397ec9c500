"""Add the tokens that indentation and line breaks stand for, as the lexer meets them."""

from dataclasses import dataclass

from flang.limits import MAX_NESTING
from flang.messages import Message, say
from flang.problem import Span
from flang.syntax.tokens import Token


@dataclass(slots=True)
class Flow:
    """The tokens so far. The innermost bracket and the widest block come last."""

    tokens: list[Token]
    brackets: list[str]
    widths: list[int]
    fault: tuple[Span, Message] | None


def has_open_line(flow: Flow) -> bool:
    return bool(flow.tokens) and flow.tokens[-1].kind != "newline"


def break_line(flow: Flow, span: Span) -> None:
    if has_open_line(flow) and flow.brackets[-1:] != ["("]:
        flow.tokens.append(Token("newline", "", span))


def start_line(flow: Flow, width: int, span: Span) -> None:
    """Open or close blocks before the first token of a line."""
    if width > flow.widths[-1]:
        flow.widths.append(width)
        flow.tokens.append(Token("indent", "", span))
        check_nesting(flow, span)
    elif width not in flow.widths:
        flow.fault = span, say("lex-width", str(width), ", ".join(map(str, flow.widths)))
    else:
        close_blocks(flow, width, span)


def close_blocks(flow: Flow, width: int, span: Span) -> None:
    while flow.widths[-1] > width:
        flow.widths.pop()
        flow.tokens.append(Token("dedent", "", span))


def add_sign(flow: Flow, sign: str, span: Span) -> None:
    flow.tokens.append(Token(sign, sign, span))
    if sign in "([{":
        flow.brackets.append(sign)
        check_nesting(flow, span)
    elif sign in ")]}" and flow.brackets:
        flow.brackets.pop()


def check_nesting(flow: Flow, span: Span) -> None:
    if len(flow.brackets) + len(flow.widths) - 1 > MAX_NESTING:
        flow.fault = span, say("limit-nesting", str(MAX_NESTING))


def end_file(flow: Flow, span: Span) -> None:
    if not flow.brackets:
        break_line(flow, span)
    close_blocks(flow, 0, span)
    flow.tokens.append(Token("end", "", span))
