"""What a run works on: the stage, which is set up once, and the scene, which each turn changes.

An actor is a process as it runs, declared or spawned.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from flang.check.typed import Process, Run, Strategy, System
from flang.evaluate.entry import Entry
from flang.evaluate.host.loop import response_value
from flang.evaluate.machine import Limits
from flang.evaluate.processes.ready import count_ready
from flang.evaluate.values import Value
from flang.messages import Catalogue, Message, message_code, render_message, say


@dataclass(slots=True)
class Stage:
    """`limits` and `starts` go by declared process. `no_host` is the response to any order."""

    entry: Entry
    system: System
    limits: list[Limits]
    starts: list[Value]
    no_host: Value


@dataclass(slots=True)
class Actor:
    """`kind` is its declared process. `is_ready` says whether the scene counts it as ready."""

    name: str
    position: int
    kind: int
    state: Value
    is_alive: bool = True
    is_ready: bool = False
    queue: deque[Value] = field(default_factory=deque)
    reserved: int = 0


@dataclass(slots=True, order=True)
class Timer:
    """`order` counts the timers that were set before it. `has_place` is true if it reserved one."""

    due: float
    order: int
    recipient: str
    message: Value
    has_place: bool


@dataclass(slots=True)
class Decision:
    actor: Actor
    overseer: int
    strategy: Strategy


@dataclass(slots=True)
class Turn:
    time: float
    actor: Actor
    message: Value
    fate: Literal["handled", "postponed", "continued", "stopped", "failed"] = "handled"
    failure: Message | None = None
    decisions: list[Decision] = field(default_factory=list)


@dataclass(slots=True)
class Scene:
    """`histories` and `instances` go by supervision. `timers` is a heap."""

    histories: list[deque[float]]
    instances: list[list[Actor]]
    actors: list[Actor] = field(default_factory=list)
    names: dict[str, Actor] = field(default_factory=dict)
    ready: list[int] = field(default_factory=lambda: [0])
    timers: list[Timer] = field(default_factory=list)
    timer_count: int = 0
    time: float = 0.0
    log: list[Turn] = field(default_factory=list)
    ending: Literal["", "quiet", "turn limit", "escalated"] = ""


# Each given message, after the position of its process.
Opening = list[tuple[int, Value]]


def set_stage(entry: Entry, catalogue: Catalogue, limits: Limits) -> Stage:
    """The checker has seen each start function succeed, so it needs no limits."""
    machine, system = entry.machine, entry.program.system
    starts = [machine.call(each.start, [], Limits(0, 0)) for each in system.processes]
    own = [Limits(int(each.budget or limits.steps), limits.depth) for each in system.processes]
    refusal = say("turn-no-host")
    response = "Failure", message_code(catalogue, refusal), render_message(catalogue, refusal)
    return Stage(entry, system, own, starts, response_value(machine, response))


def opening_messages(stage: Stage, run: Run) -> Opening:
    machine, processes = stage.entry.machine, stage.system.processes
    return [
        (each.process, machine.constant(processes[each.process].start, each.message))
        for each in run.givens
    ]


def opening_scene(stage: Stage, opening: Opening) -> Scene:
    supervisions = stage.system.supervisions
    scene = Scene([deque() for _ in supervisions], [[] for _ in supervisions])
    for kind, process in enumerate(stage.system.processes):
        add_actor(stage, scene, kind, process.name)
    for position, message in opening:
        post_message(scene, scene.actors[position], message, False)
    return scene


def add_actor(stage: Stage, scene: Scene, kind: int, name: str) -> Actor:
    scene.names[name] = actor = Actor(name, len(scene.actors), kind, stage.starts[kind])
    scene.actors.append(actor)
    return actor


def process_of(stage: Stage, actor: Actor) -> Process:
    return stage.system.processes[actor.kind]


def put_actor(scene: Scene, actor: Actor) -> None:
    """Bring the scene up to date with an actor whose life or mailbox has changed."""
    is_ready = actor.is_alive and bool(actor.queue)
    if is_ready != actor.is_ready:
        actor.is_ready = is_ready
        count_ready(scene.ready, actor.position, 1 if is_ready else -1)


def post_message(scene: Scene, actor: Actor, message: Value, is_first: bool) -> None:
    (actor.queue.appendleft if is_first else actor.queue.append)(message)
    put_actor(scene, actor)


def kill_actor(scene: Scene, actor: Actor) -> None:
    actor.is_alive = False
    put_actor(scene, actor)
