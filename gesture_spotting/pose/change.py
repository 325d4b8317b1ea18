"""Whether a part of the image has changed: far cheaper to ask than what it shows."""

import cv2
import numpy as np

from gesture_spotting.body import Bools
from gesture_spotting.geometry.camera import Image

NOISE = 16  # grey levels
LONGEST_REUSE = 0.3  # seconds for which an estimate of something unchanged stands


def thumbnail(image: Image, width: int, height: int) -> Image:
    """A small grey copy, each pixel the mean of several samples, which evens out noise."""
    sampled = cv2.resize(image, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.cvtColor(cv2.resize(sampled, (width, height)), cv2.COLOR_BGR2GRAY))


def changes(before: Image, after: Image) -> Bools:
    return np.asarray(cv2.absdiff(before, after) > NOISE)
