"""Making dark, backlit and infrared images look like the photographs that the networks learned from."""

import math
from functools import lru_cache

import cv2
import numpy as np

from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.view import NOISE, is_grey

DARK = 48  # grey level of the midtones, below which they are lifted
MIDTONE = 110  # the level that they are lifted to
MAX_GAIN = 12.0
DOT_SIZE = 1 / 128  # of the image's longer side, which a depth camera's projected dots are smaller than


class Enhancer:
    """Leaves a well-lit colour image as it is. The gain changes only in steps, so that a still scene stays still."""

    def __init__(self) -> None:
        self._gain = 1.0

    def __call__(self, image: Image) -> Image:
        """A uint8 BGR image of the same size."""
        samples = cv2.resize(image, (32, 24), interpolation=cv2.INTER_NEAREST)
        self._meter(np.asarray(cv2.cvtColor(samples, cv2.COLOR_BGR2GRAY), np.uint8))
        if is_grey(image):
            image = np.asarray(cv2.cvtColor(_without_dots(np.ascontiguousarray(image[..., 1])), cv2.COLOR_GRAY2BGR))
        return np.asarray(cv2.LUT(image, _tone_curve(self._gain))) if self._gain > 1 else image

    def _meter(self, levels: Image) -> None:
        # Windows and black borders say nothing of the light on a person.
        midtones = np.sort(levels[(levels > 1) & (levels < 200)])
        level = float(midtones[len(midtones) // 2]) if len(midtones) else MIDTONE
        gain = min(MIDTONE / level * (255 - level) / (255 - MIDTONE), MAX_GAIN)
        if level > (1.25 * DARK if self._gain > 1 else DARK):
            self._gain = 1.0
        elif abs(math.log(gain / self._gain)) > 0.3:
            self._gain = gain


@lru_cache(maxsize=4)
def _tone_curve(gain: float) -> Image:
    """A table that multiplies the shadows by `gain`, and flattens toward white without clipping."""
    levels = np.arange(256.0)
    return np.asarray((gain * levels / (1 + (gain - 1) * levels / 255)).round(), np.uint8)


def _without_dots(grey: Image) -> Image:
    """Fill in bright spots that are short both across and down. A finger is long one way, and stays."""
    length = round(max(grey.shape) * DOT_SIZE) | 1
    shapes = (1, length), (length, 1), (length, length)
    across, down, filled = (cv2.morphologyEx(grey, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in shapes)
    _, dots = cv2.threshold(cv2.subtract(grey, cv2.max(across, down)), NOISE, 255, cv2.THRESH_BINARY)
    return np.asarray(cv2.copyTo(filled, cv2.dilate(dots, np.ones((3, 3), np.uint8)), grey.copy()))
