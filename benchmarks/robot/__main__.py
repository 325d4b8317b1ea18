"""From a gesture to a place, through the real nodes on a simulated robot.

python -m benchmarks.robot [targets] [standing] [places] [obeying] [--sensor joints|colour|depth]
"""

import argparse
import math
from collections import Counter

import numpy as np
import rclpy

from benchmarks.robot.people import Actor
from benchmarks.robot.simulation import Sensor
from benchmarks.robot.trials import circling, miss, obey, place_error, point_at_each
from gesture_spotting.nodes.dds import isolate

DISTANCES = (1, 2, 3, 4)  # metres from the person
BEARINGS = (-110, -60, 30, 80)  # degrees from straight ahead of them


def targets(sensor: Sensor) -> None:
    misses: dict[int, list[float]] = {distance: [] for distance in DISTANCES}
    labels: Counter[str] = Counter()
    with circling(sensor) as simulation:
        for seed, angle in enumerate(map(math.radians, BEARINGS)):
            places = [(-distance * math.cos(angle), -distance * math.sin(angle)) for distance in DISTANCES]
            simulation.play((actor := Actor(seed, (0, 0))).stand(0.5))
            for distance, place, event in zip(DISTANCES, places, point_at_each(simulation, actor, places), strict=True):
                labels[event.label if event else "none"] += 1
                misses[distance] += [miss(event, place)] if event else []
    for distance, errors in misses.items():
        print(f"  targets {distance} m away are missed by {', '.join(f'{error:.2f}' for error in errors)} m")
    print(f"  median {np.median([error for errors in misses.values() for error in errors]):.2f} m; {dict(labels)}")


def standing(sensor: Sensor) -> None:
    with circling(sensor) as simulation:
        events = simulation.play(Actor(1, (0, 0)).stand(30))
    print(f"  events in 30 s of driving round a standing person: {[event.label for event in events]}")


def places(sensor: Sensor) -> None:
    for name, size in (("a child", 0.7), ("a tall adult", 1.15)):
        errors = ", ".join(f"{100 * place_error(sensor, size, seed):.1f}" for seed in range(3))
        print(f"  {name} is misplaced by {errors} cm")


def obeying(sensor: Sensor) -> None:
    for name, value in obey(sensor, seed=1)._asdict().items():
        print(f"  {name.replace('_', ' ')}: {f'{value:.2f} m' if isinstance(value, float) else value}")


if __name__ == "__main__":
    trials = {trial.__name__: trial for trial in (targets, standing, places, obeying)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", choices=list(trials))
    parser.add_argument("--sensor", action="append", choices=["joints", "colour", "depth"])
    arguments = parser.parse_args()
    isolate()
    rclpy.init(args=[])
    for sensor in arguments.sensor or ("joints", "colour", "depth"):
        print(sensor, flush=True)
        for name in arguments.trials or trials:
            trials[name](sensor)
