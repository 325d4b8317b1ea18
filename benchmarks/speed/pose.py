"""Video to gestures against stock MediaPipe's pose, as each whole process's CPU time on the same 30 Hz video.

unshare --map-root-user --net python -m benchmarks.speed.pose [SCENE...] [--seconds 180]
"""

import argparse
import itertools
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks.speed.inputs import IRI, RATE, SHARED, images_of, nobody, people, write_video
from benchmarks.speed.rows import command, python, row
from gesture_spotting.geometry.camera import Image

STOCK = """
import pathlib, sys
from gesture_spotting.io.imaging.video import read_video
from gesture_spotting.pose import PoseSettings
from gesture_spotting.pose.networks.mediapipe_backend import MediaPipeBackend
stock = MediaPipeBackend(PoseSettings(max_people=int(sys.argv[2])))
for stamped in read_video(pathlib.Path(sys.argv[1])):
    stock.detect(stamped.time, stamped.image())
"""
# Stock cannot be held to AVX2, so on a processor that has more this understates our lead.
AVX2 = """
import os, runpy
os.environ["ONEDNN_MAX_CPU_ISA"] = "AVX2"
from gesture_spotting.pose.networks import runtime
runtime.trunk_precision = lambda core: "f32"
runpy.run_module("gesture_spotting", run_name="__main__")
"""
SUBJECTS = (("s01", "1m"), ("s02", "4m"), ("s05", "6m"), ("s08", "1m"), ("s10", "4m"), ("s04", "6m"))


class Scene(NamedTuple):
    title: str
    parts: list[Callable[[], Iterable[Image]]]  # each fills an equal share of the time, over and over if it is short
    people: int
    goals: tuple[float, float]  # in 32 bits, and with bfloat16


def gestures(subject: str, distance: str) -> Iterator[Image]:
    return images_of(sorted((IRI / subject).glob(f"[a-z]*/*_{distance}_*.mp4")))


def letterboxed(pattern: str) -> Iterator[Image]:
    for image in images_of(sorted(SHARED.glob(pattern))):
        size = np.array(image.shape[1::-1])
        zoom = min((640, 480) / size)
        yield cv2.warpAffine(image, np.c_[zoom * np.eye(2), ((640, 480) - zoom * size) / 2], (640, 480))


ORDINARY = ("data/corridor/*/*/*.mp4", "data/home/*/*/*.mp4", "samples/video/enter_and_leave.mp4")
SCENES = {
    "iri": Scene("Somebody gesturing all the time", [partial(gestures, *each) for each in SUBJECTS], 1, (4, 5)),
    "ordinary": Scene("Ordinary scenes", [partial(letterboxed, each) for each in ORDINARY], 1, (6, 8)),
    "three": Scene("Three people gesturing", [partial(people, 3)], 3, (6, 8)),
    "empty": Scene("An empty room", [partial(nobody, panning=False)], 1, (15, 15)),
    "panning": Scene("An empty room, the camera turning", [partial(nobody, panning=True)], 1, (15, 15)),
}


def measure(scene: Scene, seconds: float, folder: Path) -> None:
    repeated = (itertools.chain.from_iterable(each() for each in itertools.repeat(part)) for part in scene.parts)
    parts = (itertools.islice(images, round(seconds * RATE / len(scene.parts))) for images in repeated)
    video = write_video(folder / "scene.mp4", itertools.chain.from_iterable(parts))
    stock, spot = python("-c", STOCK, video, scene.people).cpu, ("spot", video, "--jobs", 1)
    ours = {"32 bits, AVX2": python("-c", AVX2, *spot).cpu, "default precision": command(*spot).cpu}
    for (precision, cost), goal in zip(ours.items(), scene.goals, strict=True):
        detail = f"{1000 * cost / seconds:.0f} / {1000 * stock / seconds:.0f} ms a second"
        row(f"{scene.title}, {precision}", stock / cost, "x less", detail, at_least=goal)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=", ".join(SCENES))
    parser.add_argument("--seconds", type=float, default=180)
    options = parser.parse_args()
    if unknown := set(options.scenes) - set(SCENES):
        parser.error(f"no scene is called {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.scenes or SCENES:
            measure(SCENES[name], options.seconds, Path(folder))


if __name__ == "__main__":
    main()
