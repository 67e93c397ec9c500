"""Take a failure up the supervisions until one of them settles it, or none is left."""

from collections import deque

from flang.check.typed import Oversight, Strategy
from flang.evaluate.processes.scene import (
    Actor,
    Decision,
    Scene,
    Stage,
    Turn,
    kill_actor,
    process_of,
    put_actor,
)


def supervise(stage: Stage, scene: Scene, turn: Turn) -> None:
    if oversight := process_of(stage, turn.actor).oversight:
        consult_overseer(stage, scene, turn, oversight, None)


def consult_overseer(
    stage: Stage, scene: Scene, turn: Turn, oversight: Oversight, subject: int | None
) -> None:
    """The subject is the supervision that has escalated, or else the process itself."""
    overseer, strategy = oversight.supervision, oversight.strategy
    supervision, history = stage.system.supervisions[overseer], scene.histories[overseer]
    if threshold := supervision.threshold:
        note_failure(history, turn.time, threshold.window)
        if len(history) > threshold.failures:
            strategy = threshold.strategy
    actors = [turn.actor]
    if subject is not None and strategy is not Strategy.ESCALATE:
        actors = actors_under(stage, scene, subject)
    for actor in actors:
        carry_out_decision(stage, scene, turn, Decision(actor, overseer, strategy))
    if strategy is not Strategy.ESCALATE:
        return
    if supervision.oversight:
        consult_overseer(stage, scene, turn, supervision.oversight, overseer)
    else:
        scene.ending = "escalated"
        for actor in scene.actors:
            kill_actor(scene, actor)


def note_failure(history: deque[float], time: float, window: float) -> None:
    while history and history[0] <= time - window:
        history.popleft()
    history.append(time)


def actors_under(stage: Stage, scene: Scene, overseer: int) -> list[Actor]:
    children = stage.system.supervisions[overseer].children
    actors = [scene.actors[child.position] for child in children if child.is_process]
    actors += scene.instances[overseer]
    for child in children:
        if not child.is_process:
            actors += actors_under(stage, scene, child.position)
    return actors


def carry_out_decision(stage: Stage, scene: Scene, turn: Turn, decision: Decision) -> None:
    turn.decisions.append(decision)
    actor = decision.actor
    actor.is_alive = decision.strategy is Strategy.RESTART
    if actor.is_alive:
        actor.state = stage.starts[actor.kind]
    put_actor(scene, actor)
