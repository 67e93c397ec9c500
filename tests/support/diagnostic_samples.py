"""For each diagnostic code, a small program and a command line that end in it."""

from dataclasses import dataclass, field

from .command_line import module


@dataclass
class Sample:
    """`source` is saved as a.flang, next to `files`."""

    source: str
    command: str = "check a.flang"
    files: dict = field(default_factory=dict)
    stdin: bytes = b""
    line_count: int | None = None  # How much of a long output is kept.


def function(*lines, name="F", accepts="n: nat", mark="total "):
    clauses = "".join(f"  {line}\n" for line in [f"accepts {accepts}", "returns number", *lines])
    return f"{mark}function «{name}»\n{clauses}"


def called(source, flags=""):
    return Sample(source, f'run a.flang --function F --args {{"n":3}} {flags}')


def plan(start):
    """A plan that begins so, and ends with the failure that it is answered."""
    return f"""\
plan «Main»
  state number
  starts with «Begin»
  handles «Step»
function «Begin» returns number
  0
function «Step»
  accepts count: number, response: «Response»
  returns «Continuation»
  match response
    case «Failure» with code, message then variant «Fail» with code, message
    case any then {start}
"""


def ordered(order, flags="", **more):
    start = f"variant «Do» with order equal to (variant {order}), later equal to 1"
    return Sample(plan(start), f"io a.flang {flags}", **more)


def ended(ending):
    start = f'variant «{ending}» with code equal to "", message equal to "42"'
    return Sample(plan(start), "io a.flang")


def replayed(action, state="count plus 1"):
    """The timeline of a process that answers its first message with this action."""
    source = f"""\
object «Reply»
  «state»: number
  «actions»: list «Action»
process «Worker»
  state number
  starts with «Zero»
  accepts «Response» with mailbox 1 message
  handles «Work» with budget 5 steps
supervision «Boss»
  process «Worker» strategy «stop»
total function «Zero» returns number
  0
function «Spin»
  accepts n: number
  returns number
  «Spin» of n
function «Work»
  accepts count: number, message: «Response»
  returns «Reply»
  let actions equals if count equals 0 then [(variant {action})] else []
  record «Reply» with «state» equal to {state}, «actions» equal to actions
run «once»
  seed 1
  given «Worker» accepts (variant «Nothing yet»)
  expected «Worker» equals 1
"""
    return Sample(source, "run a.flang --run once")


SEND = '«send» with recipient equal to "Worker", message'
SPAWN = '«spawn» with kind equal to "Worker", message, name equal to '


def crowded():
    """Its timeline ends with 100,000 states."""
    births = f"map «Numbers from» of 1 and 100000 as each → (variant {SPAWN}to text each)"
    source = replayed("«continue»").source.replace("[(variant «continue»)]", f"({births})")
    source = module("A", "uses «Lists»") + source.replace("«stop»", "«escalate»")
    return Sample(source, "run a.flang --run once", line_count=5)


def counter(old, new):
    """A process that adds up what it is sent, with one change."""
    source = """\
object «Reply»
  «state»: number
  «actions»: list «Action»
process «Counter»
  state number
  starts with «Zero»
  accepts number
  handles «Add»
total function «Zero» returns number
  0
total function «Add»
  accepts sum: number, n: number
  returns «Reply»
  record «Reply» with «state» equal to sum plus n, «actions» equal to []
"""
    assert old in source
    return Sample(source.replace(old, new))


SHAPE = "type «Shape»\n  variant Circle\n  variant Square\n  variant Star\n"
SLEEP = '«Run process» with program equal to "sleep", arguments equal to ["9"]'
RATES = module("Rates", functions=["Rate"])
MUTUAL = function("decreases n", "if n equals 0 then 0 else «G» of n") + function(
    "decreases n", "if n equals 0 then 0 else «F» of (n modulo 2)", name="G"
)
# Ten gigabytes in one allocation.
HUGE = function(
    'let rows equals «Repeat» of "" and 100000',
    'length (join rows by («Repeat text» of "x" and 100000))',
)

SAMPLES = {
    "FLANG_LEX": Sample(function("n / 2")),
    "FLANG_PARSE": Sample(function("if n == 0 then 1 else 2")),
    "FLANG_MONAD": Sample(function("in monad «Lookup»", "  return n")),
    "FLANG_LIMIT": Sample(function("(" * 20_000 + "n" + ")" * 20_000)),
    "FLANG_IMPORT_NOT_FOUND": Sample(module("A", "uses «Tabels»")),
    "FLANG_IMPORT_AMBIGUOUS": Sample(
        module("A", "uses «Rates»"), files={"b.flang": RATES, "c.flang": RATES}
    ),
    "FLANG_IMPORT_NAME": Sample(module("A", 'uses «B» from "b.flang"'), files={"b.flang": RATES}),
    "FLANG_IMPORT_CYCLE": Sample(module("A", "uses «B»"), files={"b.flang": module("B", "uses A")}),
    "FLANG_DUPLICATE_NAME": Sample(
        module("A", "uses «Rates»", functions=["Rate"]), files={"b.flang": RATES}
    ),
    "FLANG_EMBED": Sample(function('length embedded file "rates.txt"')),
    "FLANG_COMPILE_TIME": Sample(function("at compile time (n plus 1)")),
    "FLANG_UNKNOWN_NAME": Sample(function("«Postge» of n") + function("n", name="Postage")),
    "FLANG_AMBIGUOUS_NAME": Sample(function("цены", accepts="цена: number, цену: number")),
    "FLANG_TYPE": Sample(function("«G» of «G» of n and 2") + function("n", name="G")),
    "FLANG_TYPE_ARGS": Sample(SHAPE + function("1", accepts="shape: «Shape» of number")),
    "FLANG_TYPE_PARAM": Sample("object «Pair» of «T» and «T»\n  left: «T»\n"),
    "FLANG_APPLY": Sample(function("n of 1")),
    "FLANG_BUILTIN_ARGS": Sample(function("head n")),
    "FLANG_MATCH_NOT_EXHAUSTIVE": Sample(
        SHAPE + function("match shape", "  case Circle then 1", accepts="shape: «Shape»")
    ),
    "FLANG_MATCH_UNREACHABLE": Sample(function("match n", "  case any then 1", "  case 0 then 2")),
    "FLANG_NOT_TOTAL": Sample(function("if n equals 0 then 1 else n times «F» of n minus 1")),
    "FLANG_PLAN": Sample(ended("Fail").source.replace("state number", "state string")),
    "FLANG_PROCESS": counter("accepts number", "accepts number with mailbox 0"),
    "FLANG_UNKNOWN_PROCESS": counter("with «Zero»", "with «Zeor»"),
    "FLANG_PROCESS_ACCEPTS": counter(
        "[]", '[variant «send» with recipient equal to "Counter" and message equal to "one"]'
    ),
    "FLANG_HANDLER_NOT_TOTAL": counter("total function «Add»", "function «Add»"),
    "FLANG_INITIAL_FAILURE": counter("  0\n", "  head []\n"),
    "FLANG_NO_SCHEDULER": Sample(counter("", "").source, "emit a.flang --target c"),
    "FLANG_STOPPED": replayed('«stop» with reason equal to "out of paper"'),
    "FLANG_BUDGET_EXHAUSTED": replayed("«continue»", "«Spin» of 1"),
    "FLANG_MAILBOX_FULL": replayed(f"{SEND}), (variant {SEND}"),
    "FLANG_BAD_NAME": replayed(SPAWN + '""'),
    "FLANG_NAME_TAKEN": replayed(SPAWN + '"Worker"'),
    "FLANG_PROCESS_LIMIT": crowded(),
    "FLANG_IO_NO_HOST": replayed(
        '«delegate» with recipient equal to "Worker", order equal to (variant «Current time»)'
    ),
    "FLANG_UNCOVERED_FAILURE": counter("[]", '[variant «stop» with reason equal to "full"]'),
    "FLANG_NOT_CHECKED": Sample("theorem «Commutes»\n" + function("n")),
    "FLANG_EXAMPLE": Sample(
        function("example «one»", "  given n equals 1", "  expected 2", "n"), "test a.flang"
    ),
    "FLANG_PRECONDITION": called(function("requires «small» n is less than 3", "n")),
    "FLANG_PROPERTY": called(function("ensures «small» result is less than 3", "n")),
    "FLANG_MEASURE": called(MUTUAL),
    "FLANG_RECURSION_LIMIT": called(function("«F» of (n plus 1)", mark=""), "--max-steps 100"),
    "FLANG_MEMORY": called(module("A", "uses «Lists»", "uses «Text»") + HUGE),
    "FLANG_CLI": Sample("", "check a.flang --jsno"),
    "CLI": Sample(function("n"), "serve a.flang", stdin=b"{}\n"),
    "FLANG_UNKNOWN_PLAN": ordered("«Read line»", "--plan Mian"),
    "FLANG_IO_READ": ordered('«Read file» with path equal to "gone"'),
    "FLANG_IO_WRITE": ordered('«Write file» with path equal to "gone/a", content equal to ""'),
    "FLANG_IO_LIST": ordered('«List directory» with path equal to "a.flang"'),
    "FLANG_IO_REMOVE": ordered('«Remove file» with path equal to "gone"'),
    "FLANG_IO_TEMPDIR": ordered('«Make temporary directory» with prefix equal to "a/b"'),
    "FLANG_IO_PATH": ordered('«Read file» with path equal to ""'),
    "FLANG_IO_NOT_TEXT": ordered('«Read file» with path equal to "b"', files={"b": b"a\xff"}),
    "FLANG_IO_ENV": ordered('«Read variable» with name equal to "A=B"'),
    "FLANG_IO_SPAWN": ordered(SLEEP.replace("sleep", "./gone"), "--allow-spawn"),
    "FLANG_IO_TIMEOUT": ordered(SLEEP, "--allow-spawn --timeout 20"),
    "FLANG_IO_INTERRUPTED": ordered('«Read edited line» with text equal to "?", names equal to []'),
    "FLANG_IO_EXIT": ordered("«Exit» with code equal to 256"),
    "FLANG_IO_DENIED": ordered(SLEEP),
    "FLANG_IO_LIMIT": ordered("«Current time»", "--max-orders 3"),
    "FLANG_IO_FAILED": ended("Fail"),
    "FLANG_IO_NOT_CHECKED": ended("Unchecked"),
}
