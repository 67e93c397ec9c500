"""Carry out the actions that a handler returned, and fire the timers that they set.

An action that cannot be carried out raises `EvaluationError`.
"""

from contextlib import suppress
from heapq import heappop, heappush

from flang.check import typed
from flang.check.show import cut_short
from flang.evaluate.processes.scene import (
    Actor,
    Scene,
    Stage,
    Timer,
    Turn,
    add_actor,
    kill_actor,
    post_message,
    process_of,
)
from flang.evaluate.ropes import text_of
from flang.evaluate.values import EvaluationError, Value
from flang.evaluate.writing import display
from flang.library.json import quote
from flang.messages import Message, say

MAX_PROCESSES = 100_000
MAX_DELAY = 2.0**32 - 1  # The most that OTP is sure to take. Below it, whole times stay exact.


def carry_out_action(stage: Stage, scene: Scene, turn: Turn, action: Value) -> None:
    match action[0].constructor, *action[1:]:
        case typed.SEND, recipient, message:
            send_message(stage, scene, text_of(recipient), message)
        case typed.SEND_AFTER, delay, recipient, message:
            set_timer(stage, scene, delay, text_of(recipient), message)
        case typed.STOP, reason:
            if text_of(reason) in ("normal", "норма"):
                turn.fate = "stopped"
            else:
                turn.failure = say("turn-stopped", text_of(reason))
            kill_actor(scene, turn.actor)
        case [typed.POSTPONE]:
            keep_message(scene, turn, False)
        case [typed.CONTINUE]:
            keep_message(scene, turn, True)
        case typed.SPAWN, kind, name, message:
            spawn_actor(stage, scene, text_of(kind), text_of(name), message)
        case typed.DELEGATE, recipient, _:
            send_message(stage, scene, text_of(recipient), stage.no_host)


def fail_turn(scene: Scene, turn: Turn, failure: Message) -> None:
    """Only the first failure of a turn counts."""
    turn.failure = turn.failure or failure
    kill_actor(scene, turn.actor)


def is_full(stage: Stage, actor: Actor) -> bool:
    bound = process_of(stage, actor).mailbox
    return bound is not None and len(actor.queue) + actor.reserved >= bound


def admit_message(stage: Stage, kind: int, name: str, sent: Value) -> Value:
    """`sent` as a message of the declared process `kind`, to be delivered to `name`."""
    try:
        return stage.entry.admit_value(sent, stage.system.processes[kind].message)
    except EvaluationError:
        raise EvaluationError(say("turn-accepts", name, cut_short(display(sent)))) from None


def send_message(stage: Stage, scene: Scene, name: str, sent: Value) -> None:
    if target := scene.names.get(name):
        message = admit_message(stage, target.kind, name, sent)
        if target.is_alive:
            if is_full(stage, target):
                raise EvaluationError(say("turn-full", name))
            post_message(scene, target, message, False)


def set_timer(stage: Stage, scene: Scene, delay: float, recipient: str, message: Value) -> None:
    delay = min(delay, MAX_DELAY) if delay > 0 else 0
    timer = Timer(scene.time + delay, scene.timer_count, recipient, message, False)
    if target := scene.names.get(recipient):
        admit_message(stage, target.kind, recipient, message)
        if is_full(stage, target):
            raise EvaluationError(say("turn-full", recipient))
        timer.has_place = process_of(stage, target).mailbox is not None
        target.reserved += timer.has_place
    scene.timer_count += 1
    heappush(scene.timers, timer)


def fire_timers(stage: Stage, scene: Scene) -> None:
    """The timers whose time has come fire in the order that they were set."""
    due = []
    while scene.timers and scene.timers[0].due <= scene.time:
        due.append(heappop(scene.timers))
    for timer in sorted(due, key=lambda timer: timer.order):
        fire_timer(stage, scene, timer)


def fire_timer(stage: Stage, scene: Scene, timer: Timer) -> None:
    """The recipient may have been spawned since the timer was set, so the message is tested now."""
    if target := scene.names.get(timer.recipient):
        target.reserved -= timer.has_place
        if target.is_alive and (timer.has_place or not is_full(stage, target)):
            with suppress(EvaluationError):
                message = admit_message(stage, target.kind, target.name, timer.message)
                post_message(scene, target, message, False)


def keep_message(scene: Scene, turn: Turn, is_first: bool) -> None:
    if turn.fate != "stopped":
        turn.fate = "continued" if is_first else "postponed"
    post_message(scene, turn.actor, turn.message, is_first)


def spawn_actor(stage: Stage, scene: Scene, kind_name: str, name: str, sent: Value) -> None:
    if not name or "\0" in name:
        raise EvaluationError(say("turn-bad-name", quote(name)))
    if len(scene.actors) >= MAX_PROCESSES:
        raise EvaluationError(say("turn-process-limit", name, str(MAX_PROCESSES)))
    if name in scene.names:
        raise EvaluationError(say("turn-name-taken", name))
    # An action that came as a message has escaped the checker.
    model = scene.names.get(kind_name)
    if model is None or model.position != model.kind:
        raise EvaluationError(say("turn-unknown-kind", name, kind_name))
    message = admit_message(stage, model.kind, name, sent)
    born = add_actor(stage, scene, model.kind, name)
    post_message(scene, born, message, False)
    if oversight := process_of(stage, born).oversight:
        scene.instances[oversight.supervision].append(born)
