"""The reference scheduler: a seed chooses, turn by turn, which ready process goes next."""

from flang.evaluate.host.draws import WORD, draws
from flang.evaluate.lists import items_of
from flang.evaluate.processes.actions import carry_out_action, fail_turn, fire_timers
from flang.evaluate.processes.ready import nth_ready
from flang.evaluate.processes.scene import (
    Actor,
    Opening,
    Scene,
    Stage,
    Turn,
    opening_scene,
    process_of,
    put_actor,
)
from flang.evaluate.processes.supervision import supervise
from flang.evaluate.values import EvaluationError
from flang.messages import Message, Phrase, say

MAX_TURNS = 10_000


def play_seed(stage: Stage, opening: Opening, seed: int) -> Scene:
    """The scene as the run ends, which is its outcome."""
    scene, generator = opening_scene(stage, opening), draws(seed)
    while not scene.ending:
        fire_timers(stage, scene)
        count = scene.ready[-1]
        if count == 0 and scene.timers:
            scene.time = scene.timers[0].due
        elif count == 0:
            scene.ending = "quiet"
        elif len(scene.log) == MAX_TURNS:
            scene.ending = "turn limit"
        else:
            position = nth_ready(scene.ready, next(generator) * count // WORD)
            take_turn(stage, scene, scene.actors[position])
    return scene


def take_turn(stage: Stage, scene: Scene, actor: Actor) -> None:
    turn = Turn(scene.time, actor, actor.queue.popleft())
    put_actor(scene, actor)
    scene.time += 1
    handle_message(stage, scene, turn)
    if turn.failure is not None:
        turn.fate = "failed"
        supervise(stage, scene, turn)
    scene.log.append(turn)


def handle_message(stage: Stage, scene: Scene, turn: Turn) -> None:
    actor, machine = turn.actor, stage.entry.machine
    process, limits = process_of(stage, actor), stage.limits[actor.kind]
    try:
        _, *reply = machine.call(process.handler, [actor.state, turn.message], limits)
    except EvaluationError as error:
        fail_turn(scene, turn, handler_failure(stage, actor, error.message))
        return
    actor.state = reply[process.state_field]
    for action in items_of(reply[process.actions_field]):
        try:
            carry_out_action(stage, scene, turn, action)
        except EvaluationError as error:
            fail_turn(scene, turn, error.message)


def handler_failure(stage: Stage, actor: Actor, error: Message) -> Message:
    is_total = stage.entry.program.functions[process_of(stage, actor).handler].is_total
    is_limit = isinstance(error, Phrase) and error.key in ("step-limit", "depth-limit")
    return say("turn-budget", actor.name, error) if is_limit and not is_total else error
