"""A stream of images becomes a stream of frames."""

import itertools
import math
from collections.abc import Callable

import cv2
import numpy as np

from gesture_spotting.body import Frame
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Image, Intrinsics
from gesture_spotting.pose.landmarks import Backend
from gesture_spotting.pose.networks.hands import HandLandmarker
from gesture_spotting.pose.networks.mediapipe_backend import MediaPipeBackend
from gesture_spotting.pose.placement import place
from gesture_spotting.pose.settings import PoseSettings, check_image_size
from gesture_spotting.pose.tracking.blazepose import BlazePose
from gesture_spotting.pose.tracking.people import LONGEST_ABSENCE, People

BACKENDS: dict[str, Callable[[PoseSettings], Backend]] = {"openvino": BlazePose, "mediapipe": MediaPipeBackend}
EARLINESS = 0.2  # of a period: how much before its turn an image may be taken


class PoseTracker:
    """Finds and follows people. It never downloads; missing weights raise an error that says what to run.

    What it skips depends only on the images and their times, so the same stream always gives the same frames.
    """

    def __init__(self, settings: PoseSettings | None = None) -> None:
        self.settings = settings = settings or PoseSettings()
        cv2.setNumThreads(settings.threads)  # OpenCV's default pool spins on every core for each small crop
        self._mount = settings.mount
        self._hands = HandLandmarker(settings) if settings.hands else None
        self._ids = itertools.count()
        self._latest = self._due = -math.inf
        self._reset(-math.inf, (0, 0))

    def wants(self, time: float) -> bool:
        """Whether `update` would use an image of this time. One that it would not need not be decoded."""
        return math.isfinite(time) and (time < self._latest or time >= self._due - EARLINESS / self.settings.rate)

    def update(self, time: float, image: Image, lens: Intrinsics | None = None) -> Frame | None:
        """Everybody in a uint8 BGR image (height, width, 3) of `time` seconds, or None if it is skipped.

        Without `lens`, distances follow from the settings' field of view.
        """
        if not self.wants(time):
            return None
        width, height = _size_of(image)
        if not 0 < time - self._latest <= LONGEST_ABSENCE or (width, height) != self._size:
            self._reset(time, (width, height))
        period = 1 / self.settings.rate
        self._latest, self._due = time, max(self._due, time - period / 2) + period

        lens = lens.resized(width, height) if lens else Intrinsics.assumed(width, height, self.settings.field_of_view)
        image, lens = self._mount.upright(image), self._mount.upright_lens(lens)
        people = self._people.update(time, image, self._backend.estimate(time, image, lens))
        if self._hands:
            for person in people:
                person.hands = self._hands.update(time, image, person.pose, person.hands)
        return Frame(time, tuple(place(person, lens, self._mount) for person in people))

    def _reset(self, time: float, size: tuple[int, int]) -> None:
        self._backend: Backend = BACKENDS[self.settings.backend](self.settings)
        self._people = People(self._ids)
        self._size, self._latest, self._due = size, time, time


def _size_of(image: Image) -> tuple[int, int]:
    if image.dtype != np.uint8 or image.shape[2:] != (3,):
        raise GestureSpottingError(f"an image must be uint8 BGR, (height, width, 3), not {image.dtype} {image.shape}")
    check_image_size(image.shape[1], image.shape[0])
    return image.shape[1], image.shape[0]
