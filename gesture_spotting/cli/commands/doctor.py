"""`doctor`: checks everything between a camera and a gesture, and says what to do about each fault."""

import importlib
import importlib.util
import itertools
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from gesture_spotting.cli.options import source_argument, with_source_options
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.cli.terminal import describe, printable
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.addresses import is_camera
from gesture_spotting.pose.networks import weights
from gesture_spotting.pose.settings import PoseSettings

LIBRARIES = ("numpy", "scipy", "cv2", "openvino", "av", "rosbags", "joblib", "sklearn", "hmmlearn", "matplotlib")
LOOK = 3.0  # seconds of the source to try
SLOWEST_RATE = 10.0  # images a second, below which gestures are missed


class AbsentError(GestureSpottingError):
    """A part that not every user needs."""


@with_source_options
def doctor(
    reader: SourceReader,
    source: Annotated[
        Path | None, source_argument("A camera, video or bag to try; by default the first camera.")
    ] = None,
) -> None:
    """Check the install, the weights, the speed and a camera, and say what to do about each fault."""
    checks: dict[str, Callable[[], str]] = {
        "libraries": _libraries,
        "model": _model,
        "weights": lambda: _weights(reader.settings),
        "speed": lambda: _speed(reader.settings),
        "camera": lambda: _source(source, reader),
        "ROS 2": _ros,
    }
    failed = []
    for name, check in checks.items():
        try:
            verdict, text = "ok", check()
        except AbsentError as absence:
            verdict, text = "--", str(absence)
        except (GestureSpottingError, OSError, ImportError) as error:
            verdict, text = "FAIL", describe(error)
            failed.append(name)
        print(f"{verdict:5}{name:11}{printable(text)}", flush=True)
    if failed:
        raise typer.Exit(1)


def _libraries() -> str:
    versions = {}
    for name in LIBRARIES:
        try:
            if name == "openvino":
                importlib.import_module("gesture_spotting.pose.networks.runtime").import_openvino()
            versions[name] = str(getattr(importlib.import_module(name), "__version__", "")).partition("-")[0]
        except (ImportError, ValueError) as error:  # a build for another NumPy raises either
            cause = str(error).strip().partition("\n")[0]
            advice = "install opencv-python-headless alone" if name == "cv2" else "install gesture_spotting again"
            raise GestureSpottingError(f"{name} cannot load ({cause}): {advice}") from error
    return ", ".join(f"{name} {versions[name]}" for name in LIBRARIES[:4])


def _model() -> str:
    from gesture_spotting.spotting import Model

    return f"the shipped model knows {len(Model.default().gestures)} gestures"


def _weights(settings: PoseSettings) -> str:
    paths = [network.path(settings.weights) for network in weights.ALL]
    return f"{len(paths)} networks in {paths[0].parent}"


def _speed(settings: PoseSettings) -> str:
    import numpy as np

    from gesture_spotting.pose.networks.crops import Crop
    from gesture_spotting.pose.networks.landmarker import Landmarker

    _need_weights(settings)
    landmarker, image, crop = Landmarker(settings), np.zeros((480, 640, 3), np.uint8), Crop(np.array([320, 240]), 480)
    costs = []
    for _ in range(15):
        began = time.perf_counter()
        landmarker.fit(image, crop)
        costs.append(time.perf_counter() - began)
    cost = float(np.median(costs))
    rate = 1 / (cost * (2.5 if settings.hands else 1.5))  # a hand and the search for newcomers cost about as much
    text = f"{cost * 1000:.1f} ms a pose on {settings.device}"
    if rate < SLOWEST_RATE:
        raise GestureSpottingError(f"{text} is too slow to follow a gesture: try --threads 2 or --device GPU")
    return f"{text}, enough for about {max(int(rate / settings.rate), 1)} moving at once"


def _source(source: Path | None, reader: SourceReader) -> str:
    from gesture_spotting.io.imaging.camera import Camera
    from gesture_spotting.io.sources import estimate_poses, roll_advice
    from gesture_spotting.pose import PoseTracker

    path = source or min(Path("/dev").glob("video*"), default=None)
    if path is None:
        raise AbsentError("none is plugged in; a ROS image topic, a video or a bag needs none")
    _need_weights(reader.settings)
    camera = Camera(path, reader.capture) if is_camera(path) else None
    if camera:
        deadline = threading.Timer(4 * LOOK, camera.close)
        deadline.daemon = True
        deadline.start()
    tracker = PoseTracker(reader.settings)
    poses = estimate_poses(camera or reader.items(path), reader.settings, name=str(path), tracker=tracker)
    frames = list(itertools.islice(poses, round(LOOK * reader.settings.rate)))
    if tracker.suggested_roll is not None:
        raise GestureSpottingError(f"{path}: {roll_advice(tracker.suggested_roll)}")
    if len(frames) < 2 or frames[-1].time <= frames[0].time:
        raise GestureSpottingError(f"{path} gives no stream of images: try another, as a camera may have several")
    rate = (len(frames) - 1) / (frames[-1].time - frames[0].time)
    if rate < 0.95 * SLOWEST_RATE:
        raise GestureSpottingError(f"{path} gives {rate:.1f} frames a second: add light, or lower the resolution")
    people = max(len(frame.bodies) for frame in frames)
    advice = "" if people else "; if somebody was there, check the light and the distance"
    return f"{path}: {rate:.0f} frames a second, {people} in view{advice}"


def _need_weights(settings: PoseSettings) -> None:
    if weights.missing_weights(settings.weights):
        raise AbsentError("not tried without the weights")


def _ros() -> str:
    if not importlib.util.find_spec("rclpy"):
        raise AbsentError("not found, and only the nodes need it: source a distribution, or run `make setup`")
    messages = importlib.util.find_spec("gesture_spotting_msgs")
    if not (messages and messages.origin):  # without an origin, it is the unbuilt folder of a checkout
        raise GestureSpottingError("gesture_spotting_msgs is not built: run colcon build and source install/setup.sh")
    return "rclpy and gesture_spotting_msgs are installed"
