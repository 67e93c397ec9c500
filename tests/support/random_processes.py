"""Programs whose processes obey scripts, written by hand or drawn from a seed.

A message is a label and a list of steps, most of which stand for one action. The state is the list
of the labels handled so far, so it shows what came in which order.
"""

import json
from random import Random

HANDLERS = """\
object «Labels»
  seen: list number
object «Script»
  label: number
  steps: list «Step»
object «Lookalike»
  label: number
  steps: list «Step»
type «Step»
  variant Tell contains whom: string, message: «Script»
  variant Later contains delay: number, divisor: number, whom: string, message: «Script»
  variant Quit contains reason: string
  variant Again contains is_first: boolean, turn: number
  variant Bear contains kind: string, name: string, message: «Script»
  variant Ask contains whom: string
  variant Junk contains whom: string
  variant Mimic contains whom: string, label: number
  variant Crash
  variant Dive contains depth: nat
  variant Spin
object «Reply» of «S»
  «actions»: list «Action»
  «state»: «S»
total function «Blank» returns «Labels»
  record «Labels» with seen equal to []
total function «Depth»
  accepts depth: nat
  returns number
  if depth is at most 0 then 0 else 1 plus «Depth» of (depth minus 1)
function «Forever»
  accepts count: number
  returns number
  «Forever» of (count plus 1)
total function «Actions of»
  accepts step: «Step», turns: number
  returns list «Action»
  match step
    case Tell with whom, message then [(variant «send» with recipient equal to whom, message)]
    case Later with delay, divisor, whom, message
      let delay equals delay divided by divisor
      [(variant «send after» with delay, recipient equal to whom, message)]
    case Quit with reason then [(variant «stop» with reason)]
    case Again with is_first, turn
      if turn is greater than 0 and also turn is not equal to turns then [] else
        if is_first then [(variant «continue»)] else [(variant «postpone»)]
    case Bear with kind, name, message
      if kind equals "A"
        then [(variant «spawn» with kind equal to "A", name, message)]
        else [(variant «spawn» with kind equal to "B", name, message)]
    case Ask with whom
      [(variant «delegate» with recipient equal to whom, order equal to (variant «Current time»))]
    case Junk with whom then [(variant «send» with recipient equal to whom, message equal to 7)]
    case Mimic with whom, label
      let message equals record «Lookalike» with label, steps equal to []
      [(variant «send» with recipient equal to whom, message)]
    case Crash then if to number "x" equals 0 then [] else []
    case Dive with depth then if «Depth» of depth equals 0 then [] else []
    case Spin then []
total function «Obey»
  accepts labels: «Labels», script: «Script»
  returns «Reply» of «Labels»
  let seen equals add script.label to labels.seen
  let actions equals fold script.steps starting with [] as actions and step
    fold «Actions of» of step and (length seen) starting with actions as more and action
      add action to more
  record «Reply» with «state» equal to (record «Labels» with seen), «actions» equal to actions
function «Obey loosely»
  accepts labels: «Labels», script: «Script»
  returns «Reply» of «Labels»
  let spins equals filter script.steps where step → step is variant Spin
  if not empty spins and also «Forever» of 0 equals 0
    then «Obey» of «Blank» and script
    else «Obey» of labels and script
total function «Listen»
  accepts labels: «Labels», response: «Response»
  returns «Reply» of «Labels»
  let seen equals add 0 to labels.seen
  record «Reply» with «state» equal to (record «Labels» with seen), «actions» equal to []
process «Ear»
  state «Labels»
  starts with «Blank»
  accepts «Response» with mailbox 2 responses
  handles «Listen»
"""
STRATEGIES = ["restart", "stop", "escalate"]


class Written(str):
    """A value in flang, where a plain `str` is the text of a string."""


def written(value):
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(written, value))}]"
    return value if isinstance(value, Written) else json.dumps(value, ensure_ascii=False)


def built(what, **fields):
    given = ", ".join(f"{name} equal to {written(value)}" for name, value in fields.items())
    return Written(f"({what} with {given})" if fields else f"({what})")


def script(label, *steps):
    return built("record «Script»", label=label, steps=steps)


def labels(*seen):
    return built("record «Labels»", seen=seen)


def tell(whom, label, *steps):
    return built("variant Tell", whom=whom, message=script(label, *steps))


def later(delay, whom, label, *steps, divisor=1):
    message = script(label, *steps)
    return built("variant Later", delay=delay, divisor=divisor, whom=whom, message=message)


def bear(kind, name, label, *steps):
    return built("variant Bear", kind=kind, name=name, message=script(label, *steps))


def again(is_first, turn):
    """`continue` or else `postpone`, on that turn of the process's life, or on all if it is 0."""
    return built("variant Again", is_first=is_first, turn=turn)


def step(name, **fields):
    return built(f"variant {name}", **fields)


def stop(reason):
    return step("Quit", reason=reason)


def process(name, mailbox=None, budget=None):
    bound = f" with mailbox {mailbox} messages" if mailbox else ""
    handler = f"«Obey loosely» with budget {budget} steps" if budget else "«Obey»"
    lines = ["state «Labels»", "starts with «Blank»", f"accepts «Script»{bound}"]
    return "\n  ".join([f"process «{name}»", *lines, f"handles {handler}\n"])


def supervision(name, threshold=None, **children):
    """A child with a name of one letter is a process. `threshold` is (count, window, strategy)."""
    lines = [
        f"{'process' if len(child) == 1 else 'supervision'} «{child}» strategy «{strategy}»"
        for child, strategy in children.items()
    ]
    if threshold:
        lines.append("failure threshold {} within {} else «{}»".format(*threshold))
    return "\n  ".join([f"supervision «{name}»", *lines]) + "\n"


def run(givens, expected=None, name="R", seeds="1"):
    """Each given is a process, a label and steps."""
    lines = [f"given «{whom}» accepts {script(*rest)}" for whom, *rest in givens]
    lines.append(f"expected {expected or f'«A» equals {labels()}'}")
    return "\n  ".join([f"run «{name}»", f"seed {seeds}", *lines]) + "\n"


def program(*declarations):
    """The processes A and B are there even if they are not among the declarations."""
    text = "".join(declarations)
    missing = [process(name) for name in "AB" if f"process «{name}»\n" not in text]
    return "".join(missing) + text + HANDLERS


def random_steps(random, names, depth):
    def inner():
        return random.randrange(100), *random_steps(random, names, depth - 1)

    def whom():
        return random.choice([*names, *names, "x", "y", "Ear"])

    delays = [(0, 1), (1, 1), (3, 1), (9, 1), (-2, 1), (3, 2), (1, 3), (0, 0), (1, 0)]
    delay, divisor = random.choice(delays)
    makers = {
        lambda: tell(whom(), *inner()): 8 * depth,
        lambda: later(delay, whom(), *inner(), divisor=divisor): 5 * depth,
        lambda: bear(random.choice("AB"), random.choice(["", "A", *"xxyyz"]), *inner()): 3 * depth,
        lambda: stop(random.choice(["normal", "норма", "boom", "bang"])): 3,
        lambda: again(random.random() < 0.5, random.randint(2, 3)): 3,
        lambda: step("Ask", whom=random.choice(["Ear", "Ear", whom()])): 2,
        lambda: step("Mimic", whom=whom(), label=random.randrange(100)): 1,
        lambda: step("Junk", whom=whom()): 1,
        lambda: step("Crash"): 1,
        lambda: step("Spin"): 2,
    }
    count = random.randint(min(depth, 1), depth + 1)
    return [make() for make in random.choices([*makers], [*makers.values()], k=count)]


def random_processes(seed, last_seed):
    """A program with one run, «R», over the seeds from 1 to `last_seed`."""
    random = Random(seed)
    names = "ABCDE"[: random.randint(2, 5)]
    overseers = [f"S{number}" for number in range(random.randint(1, 3))]
    children = {overseer: {} for overseer in overseers}
    declarations, givens = [], []
    for name in names:
        is_supervised, mailbox = random.random() < 0.85, random.choice([None, None, 2, 3])
        if is_supervised:
            children[random.choice(overseers)][name] = random.choices(STRATEGIES, [5, 1, 2])[0]
        budget = random.choice([None, 5]) if is_supervised else None
        declarations.append(process(name, mailbox, budget))
        for label in range(random.randint(1, 2)):
            givens.append((name, label, *random_steps(random, names, 2)))
    while overseers:
        overseer = overseers.pop()
        if children[overseer]:
            limits = random.randint(1, 3), random.choice([2, 5, 100]), random.choice(STRATEGIES)
            threshold = random.choice([None, limits])
            declarations.append(supervision(overseer, threshold, **children[overseer]))
            if overseers:
                strategy = random.choices(STRATEGIES, [4, 1, 1])[0]
                children[random.choice(overseers)][overseer] = strategy
    random.shuffle(givens)
    return program(*declarations, run(givens, seeds=f"from 1 to {last_seed}"))
