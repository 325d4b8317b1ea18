"""Pose and the whole path against stock MediaPipe. The two take turns, a second of decoded video at a time."""

import itertools
import time
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from benchmarks.speed.inputs import RATE, nobody, one_person, people
from benchmarks.speed.rows import cpu, row
from gesture_spotting import Model, Spotter
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose import Intrinsics, PoseSettings, PoseTracker
from gesture_spotting.pose.networks.mediapipe_backend import MediaPipeBackend
from gesture_spotting.pose.tracking.blazepose import BlazePose

Step = Callable[[float, Image], object]
SUBJECTS = (("s01", "1m"), ("s02", "4m"), ("s05", "4m"), ("s08", "1m"))


def in_turns(images: Iterable[Image], steps: list[Step]) -> list[float]:
    """Each step's CPU seconds for a second of video, after a first second to warm up."""
    stamped, costs = ((index / RATE, image) for index, image in enumerate(images)), []
    while len(second := list(itertools.islice(stamped, round(RATE)))) == RATE:
        costs.append([cpu(list, itertools.starmap(step, second)) for step in steps])
    return list(np.mean(costs[1:], axis=0))


def stock(count: int) -> Step:
    return MediaPipeBackend(PoseSettings(max_people=count)).detect


def whole_path(settings: PoseSettings) -> Step:
    tracker, spotter = PoseTracker(settings), Spotter(Model.default())
    return lambda moment, image: (frame := tracker.update(moment, image)) and spotter.update(frame)


def per_frame() -> float:
    """Compare the back ends on every image that ours does not find unchanged. Returns stock's cost."""
    settings, lens = PoseSettings(max_people=1), Intrinsics.assumed(640, 480, 60)
    costs, gaps = [], []
    for subject in SUBJECTS:
        ours, theirs, previous = BlazePose(settings), MediaPipeBackend(settings), None
        images = list(itertools.islice(one_person(*subject), 240))
        for first in range(0, len(images), 30):
            second = [(index / RATE, images[index], lens) for index in range(first, first + 30)]
            ours_seen, theirs_seen = ([timed(partial(b.estimate, *each)) for each in second] for b in (ours, theirs))
            for (our_cost, [our]), (their_cost, their) in zip(ours_seen, theirs_seen, strict=True):
                gaps += [np.linalg.norm(our.world - pose.world, axis=1).mean() for pose in their]
                if first and our is not previous:
                    costs.append((our_cost, their_cost))
                previous = our
    our_cost, their_cost = np.mean(costs, axis=0) * 1000
    row("Pose, a frame processed", their_cost / our_cost, "x less", f"{our_cost:.1f} / {their_cost:.1f} ms", at_least=2)
    row("World landmarks from stock's", np.mean(gaps) * 100, "cm", f"{len(gaps)} frames", at_most=4)
    return float(their_cost)


def timed(work: Callable[[], list]) -> tuple[float, list]:
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def per_second(what: str, scenes: list[Iterable[Image]], count: int, goal: float) -> None:
    variants = {"": PoseSettings()} | ({} if "nobody" in what else {", --no-hands": PoseSettings(hands=False)})
    costs = [in_turns(scene, [stock(count), *map(whole_path, variants.values())]) for scene in scenes]
    theirs, *ours = np.mean(costs, axis=0) * 1000
    for variant, cost in zip(variants, ours, strict=True):
        detail = f"{cost:.0f} / {theirs:.0f} ms a second"
        row(f"Video to gestures, {what}{variant}", theirs / cost, "x less", detail, at_least=0 if variant else goal)


def streaming(stock_frame: float) -> None:
    tracker = PoseTracker()
    frames = [frame for index, image in enumerate(one_person()) if (frame := tracker.update(index / RATE, image))]
    cost = min(cpu(list, map(Spotter(Model.default()).update, frames)) for _ in range(3)) / len(frames) * 1000
    detail = f"{cost:.2f} ms"
    row("Angles, codewords and Viterbi, of a stock pose frame", 100 * cost / stock_frame, "%", detail, at_most=2)


if __name__ == "__main__":
    stock_frame = per_frame()
    per_second("one person", [one_person(*subject) for subject in SUBJECTS], 1, 3)
    per_second("three people", [people(3)], 3, 2.5)
    per_second("nobody", [nobody(panning=False)], 1, 4)
    per_second("nobody, camera turning", [nobody(panning=True)], 1, 4)
    streaming(stock_frame)
