"""The two written forms of a run's outcome: JSON, and a timeline for people."""

from flang.check.typed import Strategy, System
from flang.evaluate.processes.scene import Actor, Scene, Turn
from flang.evaluate.writing import display, plain_json
from flang.library.json import Json, quote
from flang.library.numbers import number_text
from flang.messages import Catalogue, Message, message_code, render_message, say


def strategy_phrase(strategy: Strategy) -> Message:
    return say(f"timeline-{strategy.value}")


def event_json(turn: Turn, actor: Actor, **more: Json) -> Json:
    """What one process did or underwent in a turn."""
    return {"time": turn.time, "process": actor.name, **more}


def outcome_json(
    catalogue: Catalogue, system: System, name: str, seed: int, outcome: Scene
) -> Json:
    failures, decisions = [], []
    for turn in outcome.log:
        if turn.failure is None:
            continue
        code, text = message_code(catalogue, turn.failure), render_message(catalogue, turn.failure)
        failures.append(event_json(turn, turn.actor, code=code, message=text))
        for each in turn.decisions:
            overseer, strategy = system.supervisions[each.overseer].name, each.strategy.value
            decisions.append(
                event_json(turn, each.actor, supervision=overseer, strategy=strategy, code=code)
            )
    return {
        "run": name,
        "seed": seed,
        "ending": outcome.ending,
        "time": outcome.time,
        "turns": len(outcome.log),
        "states": {actor.name: plain_json(actor.state) for actor in outcome.actors},
        "living": [actor.name for actor in outcome.actors if actor.is_alive],
        "failures": failures,
        "decisions": decisions,
        "log": [
            event_json(turn, turn.actor, message=plain_json(turn.message), result=turn.fate)
            for turn in outcome.log
        ],
    }


def shown_name(name: str) -> str:
    """A spawned process may have any name, even one with a line break."""
    return name if len(quote(name)) == len(name) + 2 else quote(name)


def timeline_word(catalogue: Catalogue, word: str, *parts: Message) -> str:
    return render_message(catalogue, say("timeline-" + word.replace(" ", "-"), *parts))


def aligned_rows(rows: list[list[str]]) -> list[str]:
    """Each row as a line, with all but its last cell padded to the widest in their column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, [*widths[:-1], 0])) for row in rows]


def turn_rows(catalogue: Catalogue, system: System, turn: Turn) -> list[list[str]]:
    """A turn's failure and decisions stand under its message."""
    notes = []
    if turn.failure is not None:
        code = message_code(catalogue, turn.failure)
        notes.append(f"{code}: {render_message(catalogue, turn.failure)}")
    for each in turn.decisions:
        parts = system.supervisions[each.overseer].name, strategy_phrase(each.strategy)
        notes.append(timeline_word(catalogue, "decision", *parts, shown_name(each.actor.name)))
    fate = timeline_word(catalogue, turn.fate)
    row = [number_text(turn.time), shown_name(turn.actor.name), fate, display(turn.message)]
    return [row, *(["", "", "", note] for note in notes)]


def outcome_timeline(
    catalogue: Catalogue, system: System, name: str, seed: int, outcome: Scene
) -> str:
    heading = timeline_word(catalogue, "columns").split(", ")
    turns = [row for turn in outcome.log for row in turn_rows(catalogue, system, turn)]
    states = []
    for actor in outcome.actors:
        health = timeline_word(catalogue, "alive" if actor.is_alive else "dead")
        states.append([shown_name(actor.name), health, display(actor.state)])
    ending = timeline_word(catalogue, outcome.ending)
    counts = number_text(outcome.time), str(len(outcome.log))
    lines = [
        timeline_word(catalogue, "title", name, str(seed)),
        *aligned_rows([heading, *turns]),
        timeline_word(catalogue, "ending", ending, *counts),
        *aligned_rows(states),
    ]
    return "".join(line + "\n" for line in lines)
