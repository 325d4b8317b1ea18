"""What a robot's camera does to a clean video."""

import itertools
import math
from collections.abc import Iterable, Iterator
from functools import cache

import cv2
import numpy as np

from gesture_spotting.geometry.camera import Image, rotation
from gesture_spotting.pose import Intrinsics, PoseSettings
from gesture_spotting.pose.networks import weights
from gesture_spotting.pose.networks.crops import Crop
from gesture_spotting.pose.networks.detector import Detector
from gesture_spotting.pose.networks.landmarker import Landmarker
from gesture_spotting.pose.networks.runtime import import_openvino

RATE = 20.0  # of the `iri` videos
FIELD_OF_VIEW = 50.0  # degrees; not the 60 that the tracker assumes, as no real lens is


def to_and_fro(images: list[Image], seconds: float) -> list[Image]:
    """A short stretch made longer, without a cut."""
    return list(itertools.islice(itertools.cycle(images + images[-2:0:-1]), round(seconds * RATE)))


@cache
def _noise(shape: tuple[int, ...]) -> np.ndarray:
    return np.random.default_rng(0).normal(0, 2, (7, *shape)).round().astype(np.int16)


def noisy(images: Iterable[Image]) -> Iterator[Image]:
    """With a sensor's noise of two grey levels."""
    for index, image in enumerate(images):
        yield cv2.add(image, _noise(image.shape)[index % 7], dtype=cv2.CV_8U)


def turned(images: list[Image], *, yaw: float = 0, pitch: float = 0, hertz: float) -> Iterator[Image]:
    """From a camera that swings by so many degrees either way."""
    lens = Intrinsics.assumed(*images[0].shape[1::-1], FIELD_OF_VIEW)
    k = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
    for index, image in enumerate(images):
        swing = math.radians(math.sin(2 * math.pi * hertz * index / RATE))
        homography = k @ rotation(1, yaw * swing) @ rotation(0, pitch * swing) @ np.linalg.inv(k)
        yield cv2.warpPerspective(image, homography, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def bobbing(images: list[Image]) -> Iterator[Image]:
    """From a legged robot: 20 pixels up and down twice a second, and rocking by two degrees."""
    for index, image in enumerate(images):
        phase = 2 * math.pi * index / RATE
        warp = cv2.getRotationMatrix2D((320, 240), 2 * math.sin(phase), 1)
        warp[1, 2] += 20 * math.sin(2 * phase)
        yield cv2.warpAffine(image, warp, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def dark(images: list[Image]) -> Iterator[Image]:
    """At 15% of the brightness."""
    return (cv2.convertScaleAbs(image, alpha=0.15) for image in noisy(images))


def backlit(images: list[Image]) -> Iterator[Image]:
    """Exposed for the windows: whatever was bright is burnt out, and the rest has a fifth of its brightness."""
    curve = np.interp(np.arange(256), [0, 170, 210, 255], [0, 34, 255, 255]).astype(np.uint8)
    return (cv2.LUT(image, curve) for image in noisy(images))


def grey(images: list[Image]) -> Iterator[Image]:
    return (cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR) for image in images)


def dotted(images: list[Image]) -> Iterator[Image]:
    """Grey, under the 5000 dots that a depth camera projects."""
    dots = np.zeros(images[0].shape[:2], np.float32)
    dots.flat[np.random.default_rng(0).choice(dots.size, 5000)] = 600
    pattern = cv2.cvtColor(cv2.convertScaleAbs(cv2.GaussianBlur(dots, (0, 0), 0.9)), cv2.COLOR_GRAY2BGR)
    return (cv2.add(image, pattern) for image in grey(images))


def crossed(images: list[Image], walker: Image, height: int, *, backward: bool) -> list[Image]:
    """The person in `walker`, cut out and `height` pixels tall, passes in front at a metre a second."""
    figure, mask = _cut_out(walker)
    zoom, crossing = height / np.ptp(np.flatnonzero(mask.any(axis=1))), []
    for index, image in enumerate(images):
        x = 320 + (-1 if backward else 1) * (index / RATE - 1.6) * height / 1.7
        y = max(270, 0.55 * height)
        warp = np.array([[zoom, 0, x - zoom * len(mask) / 2], [0, zoom, y - zoom * len(mask) / 2]])
        front, covered = (cv2.warpAffine(each, warp, image.shape[1::-1]) for each in (figure, mask))
        crossing.append(cv2.copyTo(front, covered, image.copy()))
    return crossing


def _cut_out(image: Image) -> tuple[Image, Image]:
    """A square around the person, and the landmark network's mask of them."""
    settings = PoseSettings()
    crop = Detector(settings).detect(image, Crop(np.array([340.0, 260.0]), 440))[0].body
    crop = Landmarker(settings).fit(image, crop).crop
    logits = _whole_network()(crop.cut(image, 256)[None, :, :, ::-1] / np.float32(255))[2][0]
    return crop.cut(image, 512), (cv2.resize(logits, (512, 512)) > 0).astype(np.uint8)


@cache
def _whole_network() -> object:
    return import_openvino().Core().compile_model(weights.LANDMARKS.path(None), "CPU", {"INFERENCE_NUM_THREADS": 1})
