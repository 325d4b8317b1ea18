"""One image as the tracker's parts see it, and the cheap tests of whether something in it has changed."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from gesture_spotting.body import Bools, Floats
from gesture_spotting.geometry.camera import Image, Intrinsics, Mount

NOISE = 16  # grey levels
THUMBNAIL = 160  # pixels along the longer side


@dataclass(eq=False)
class View:
    """An upright image. All pixel coordinates inside the tracker are those of this image."""

    time: float  # seconds on a clock that never jumps
    image: Image
    calibration: Intrinsics  # of the camera's own image, before it was turned upright
    mount: Mount = field(default_factory=Mount)
    warp: Floats = field(default_factory=lambda: np.eye(3))  # takes the background's pixels from the first image here

    @cached_property
    def lens(self) -> Intrinsics:
        """The upright image's size and focal lengths."""
        return self.mount.upright_lens(self.calibration)

    @cached_property
    def thumbnail(self) -> Image:
        shrink = THUMBNAIL / max(self.lens.width, self.lens.height)
        return thumbnail(self.image, max(round(self.lens.width * shrink), 2), max(round(self.lens.height * shrink), 2))

    def original_pixels(self, pixels: Floats) -> Floats:
        """Where pixels (n, 2) lie in the camera's own image."""
        return self.mount.original_pixels(pixels, self.lens.width, self.lens.height)

    def rays(self, pixels: Floats) -> Floats:
        """The points (n, 3) at a depth of one metre that pixels (n, 2) show: x right, y down, z away."""
        return self.mount.to_upright(self.calibration.rays(self.original_pixels(pixels)))


def thumbnail(image: Image, width: int, height: int) -> Image:
    """A small grey copy, each pixel the mean of several samples, which evens out noise."""
    sampled = cv2.resize(image, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.cvtColor(cv2.resize(sampled, (width, height)), cv2.COLOR_BGR2GRAY))


def is_grey(image: Image) -> bool:
    samples = cv2.resize(image, (32, 24), interpolation=cv2.INTER_NEAREST)
    return bool(cv2.absdiff(samples[..., 0], samples[..., 2]).max() <= 2)


def changes(before: Image, after: Image) -> Bools:
    return np.asarray(cv2.absdiff(before, after) > NOISE)


def flow(before: Image, after: Image, points: Floats, *, levels: int = 2) -> tuple[Floats, Floats]:
    """Where points (n, 2) of one grey image went in another, by Lucas and Kanade's method.

    It reaches about 4 pixels, and twice as far for each of the pyramid's `levels`.
    Also returns the mean difference (n,) in grey levels around each point, which is infinite if it was lost.
    """
    start = points.astype(np.float32)
    criteria = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02)
    moved, found, errors = cv2.calcOpticalFlowPyrLK(
        before, after, start, start.copy(), winSize=(9, 9), maxLevel=levels, criteria=criteria
    )
    return np.asarray(moved, float), np.where(found.ravel(), errors.ravel(), np.inf)


def corners(grey: Image, mask: Image, count: int, spacing: float) -> Floats:
    """Up to `count` points (n, 2) inside a mask that `flow` can follow, at least `spacing` pixels apart."""
    found = cv2.goodFeaturesToTrack(grey, count, 0.01, spacing, mask=mask)
    return np.zeros((0, 2)) if found is None else np.asarray(found, float).reshape(-1, 2)
