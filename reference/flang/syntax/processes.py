"""Parse the declarations `process`, `supervision` and `run` (processes.md).

Each is a name and a block of lines in any order, so one loop reads all three.
"""

from flang.messages import say
from flang.syntax.cursor import (
    Parser,
    accept,
    advance,
    close_block,
    either,
    end_line,
    expect,
    expect_one_of,
    is_at_block,
    next_kind,
    open_block,
    parse_name,
    peek,
    refuse,
)
from flang.syntax.functions import admit_line, parse_constant, wanted_line
from flang.syntax.locals import forget_locals
from flang.syntax.tree import ListSyntax, SystemDeclaration, SystemLine
from flang.syntax.types import parse_type

LINE_KINDS = {
    "process": ["state", "startsWith", "accepts", "handles"],
    "supervision": ["process", "supervision", "failureThreshold"],
    "run": ["seed", "given", "expected"],
}
REPEATABLE_KINDS = ("process", "supervision", "given", "expected")


# System = ( "process" | "supervision" | "run" ) Name OPEN { Line END } CLOSE
def parse_system(parser: Parser) -> SystemDeclaration:
    forget_locals(parser)
    token, name = advance(parser), parse_name(parser)
    kinds, lines, seen = LINE_KINDS[token.kind], [], set[str]()
    if is_at_block(parser) or next_kind(parser) != "newline":
        open_block(parser)
        while (kind := next_kind(parser)) != "dedent":
            admit_line(parser, name, kinds, kind in seen and kind not in REPEATABLE_KINDS)
            seen.add(kind)
            lines.append(parse_system_line(parser))
            end_line(parser)
        close_block(parser)
    if token.kind != "supervision":
        for kind in kinds:
            if kind not in seen and kind != "given":
                refuse(parser, token.span, say("parse-missing", name, wanted_line(parser, kind)))
    elif "process" not in seen and "supervision" not in seen:
        wanted = say("wanted-line", either(parser, "process", "supervision"))
        refuse(parser, token.span, say("parse-missing", name, wanted))
    return SystemDeclaration(token.span, token.kind, name, lines)


# Line = "state" Type | "starts with" Name | "accepts" Type [ "with mailbox" Amount ]
#      | "handles" Name [ "with budget" Amount ] | ( "process" | "supervision" ) Name Strategy
#      | "failure threshold" Amount Amount "else" Name | "seed" ( NUMBER | From Amount Amount )
#      | "given" Name "accepts" Expr | "expected" Name Claim
def parse_system_line(parser: Parser) -> SystemLine:
    token = advance(parser)
    line = SystemLine(token.span, token.kind, "", "", "", None, [], [])
    if line.kind in ("state", "accepts"):
        line.written = parse_type(parser)
    elif line.kind not in ("failureThreshold", "seed"):
        line.name = parse_name(parser)
    match line.kind:
        case "accepts" | "handles":
            if accept(parser, "mailbox" if line.kind == "accepts" else "budget"):
                parse_amounts(parser, line, 1)
        case "process" | "supervision":
            parse_strategy(parser, line, "strategy")
        case "failureThreshold":
            parse_amounts(parser, line, 2)
            parse_strategy(parser, line, "else")
        case "seed":
            if accept(parser, "from") or accept(parser, "of"):
                parse_amounts(parser, line, 2)
            else:
                parse_number(parser, line)
        case "given":
            expect(parser, "accepts")
            line.values = [parse_constant(parser)]
        case "expected":
            parse_claim(parser, line)
    return line


def parse_number(parser: Parser, line: SystemLine) -> None:
    token = peek(parser)
    expect(parser, "number")
    line.numbers.append(float(token.text))


# Amount = NUMBER { any unquoted word but "else" }
def parse_amounts(parser: Parser, line: SystemLine, count: int) -> None:
    for _ in range(count):
        parse_number(parser, line)
        while peek(parser).can_join and next_kind(parser) != "else":
            advance(parser)


# Strategy = "strategy" Name
def parse_strategy(parser: Parser, line: SystemLine, keyword: str) -> None:
    expect(parser, keyword)
    line.verb, line.strategy = "strategy", parse_name(parser)


# Claim = "equals" Expr | "any" From List | Strategy Amount ;  From = "from" | "of"
def parse_claim(parser: Parser, line: SystemLine) -> None:
    line.verb = next_kind(parser)
    if accept(parser, "cmpEq"):
        line.values = [parse_constant(parser)]
    elif accept(parser, "any"):
        if not accept(parser, "from"):
            expect(parser, "of")
        span, listed = peek(parser).span, parse_constant(parser)
        line.values = listed.items if isinstance(listed, ListSyntax) else []
        if not line.values:
            refuse(parser, span, say("parse-no-states", line.name))
    elif line.verb == "strategy":
        parse_strategy(parser, line, "strategy")
        parse_amounts(parser, line, 1)
    else:
        expect_one_of(parser, ["cmpEq", "any", "strategy"])
