"""What is tried on the simulated robot. The operator stands at the origin of the fixed frame, facing along -x."""

import json
import math
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gesture_spotting_msgs.msg import Gesture

from benchmarks.robot.people import RATE, Actor
from benchmarks.robot.simulation import Sensor, Simulation
from gesture_spotting.behaviour.driving import Pose, Velocity
from gesture_spotting.body import HIPS

RADIUS = 3.2  # metres from the operator
SPEED = 0.25  # metres a second


class Obedience(NamedTuple):
    """Distances in metres."""

    labels: list[tuple[int, str]]  # people are numbered in the order of their first event
    moved_for_stranger: float
    from_operator_after_come: float
    from_target_after_pointing: float
    moved_before_stop: float
    moved_after_stop: float


def circling(sensor: Sensor, bag: Path | None = None) -> Simulation:
    """A base that drives along a circle round the operator."""
    start = math.radians(-12)
    robot = Pose(-RADIUS * math.cos(start), RADIUS * math.sin(start), math.pi / 2 - start)
    simulation = Simulation(sensor, robot, bag=bag)
    simulation.velocity = Velocity(SPEED, -SPEED / RADIUS)
    return simulation


def point_at_each(simulation: Simulation, actor: Actor, targets: Sequence[Sequence[float]]) -> list[Gesture | None]:
    """The first event with a target for each of the targets (x, y). The base turns back after each."""
    found = []
    for target in targets:
        events = simulation.play(actor.point_at(target))
        found.append(next((event for event in events if math.isfinite(event.distance)), None))
        simulation.velocity = Velocity(*(-value for value in simulation.velocity))
    return found


def miss(event: Gesture, target: Sequence[float]) -> float:
    """Metres between an event's target and the true one."""
    assert event.target.header.frame_id == "odom"
    return math.dist((event.target.point.x, event.target.point.y, event.target.point.z), (*target, 0))


def spot_bag(bag: Path) -> list[dict[str, object]]:
    options = ("--topic", "/image", "--fixed-frame", "odom", "--depth-topic", "/depth", "--format", "jsonl")
    lines = subprocess.check_output([sys.executable, "-m", "gesture_spotting", "spot", bag, *options]).splitlines()
    return [json.loads(line) for line in lines]


def place_error(sensor: Sensor, size: float, seed: int) -> float:
    """Metres between the `place` of a person's raised hand and their hips, or NaN if there is no such event."""
    joints = Actor(seed, (0, 0), size).perform("raise_hand")
    with circling(sensor) as simulation:
        for pose in joints:
            simulation.step([pose])
            for event in simulation.gestures:
                point = event.place.point
                return math.dist((point.x, point.y, point.z), pose[HIPS].mean(axis=0))
    return math.nan


def obey(sensor: Sensor, seed: int) -> Obedience:
    """The operator takes control, a stranger beckons, the operator beckons and points, and the stranger says stop."""
    operator, stranger, target = Actor(seed, (0, 0)), Actor(seed + 100, (0.3, 1.2)), (-1.8, -1.2)
    with Simulation(sensor, Pose(-3.2, -0.3, 0.4), commander=True) as simulation:

        def act(actor: Actor, joints: np.ndarray) -> float:
            """Play one person's part while the other stands, and return the metres driven."""
            parts = [joints if each is actor else each.stand(len(joints) / RATE) for each in (operator, stranger)]
            start = len(simulation.path) - 1
            simulation.play(*parts)
            return sum(map(math.dist, *([p.point for p in simulation.path[start + shift :]] for shift in (0, 1))))

        act(operator, operator.perform("raise_hand"))
        for_stranger = act(stranger, stranger.perform("come"))
        act(operator, operator.point_at(target))
        act(operator, operator.stand(12))
        from_target = math.dist(simulation.robot.point, target)
        act(operator, operator.perform("come"))
        act(operator, operator.stand(4))
        from_operator = math.hypot(*simulation.robot.point)
        before_stop = act(operator, operator.point_at((0.3, -2.2)))
        before_stop += act(stranger, stranger.perform("stop", pause=0.5, hold=2.0))
        after_stop = act(operator, operator.stand(3))
    people = list(dict.fromkeys(event.person for event in simulation.gestures))
    labels = [(people.index(event.person), event.label) for event in simulation.gestures]
    return Obedience(labels, for_stranger, from_operator, from_target, before_stop, after_stop)
