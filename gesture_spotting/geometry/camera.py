"""The camera's geometry: its lens, and how it is mounted.

The optical frame is x right, y down, z forward. The level frame is that of `body`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from gesture_spotting.body import Floats

type Image = NDArray[np.uint8]  # (height, width, 3), in OpenCV's BGR order

LEVEL_FROM_OPTICAL = np.array([[0.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0]])
QUARTER_TURNS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}


def rotation(axis: int, angle: float | Floats) -> Floats:
    """The matrices (..., 3, 3) of right-handed turns by `angle` (...) radians about a coordinate axis, 0 to 2."""
    matrix, first, second = np.zeros((*np.shape(angle), 3, 3)), (axis + 1) % 3, (axis + 2) % 3
    matrix[..., axis, axis] = 1
    matrix[..., first, first] = matrix[..., second, second] = np.cos(angle)
    matrix[..., second, first], matrix[..., first, second] = np.sin(angle), -np.sin(angle)
    return matrix


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera: focal lengths and principal point in the pixels of an image of this size."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def assumed(cls, width: int, height: int, field_of_view: float) -> Self:
        """A centred lens with so many degrees across the image's longer side."""
        focal = max(width, height) / 2 / math.tan(math.radians(field_of_view) / 2)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    @classmethod
    def from_camera_info(cls, width: int, height: int, k: Sequence[float]) -> Self | None:
        """From a CameraInfo's fields. None if the camera is not calibrated, which drivers say with zeros."""
        fx, fy, cx, cy = (float(k[index]) for index in (0, 4, 2, 5))
        calibrated = 1 < fx < 1e6 and 1 < fy < 1e6 and 0 < cx < width and 0 < cy < height
        return cls(int(width), int(height), fx, fy, cx, cy) if calibrated else None

    def resized(self, width: int, height: int) -> Self:
        across, down = width / self.width, height / self.height
        return type(self)(width, height, self.fx * across, self.fy * down, self.cx * across, self.cy * down)


@dataclass(frozen=True, kw_only=True)
class Mount:
    """How the camera differs from a level one: REP-103's roll and pitch, in degrees.

    The networks need people roughly upright, so an image is unmirrored and given whole quarter turns.
    The rest of the roll, and the pitch, are taken out of the vectors.
    """

    mirrored: bool = False
    roll: float = 0.0
    pitch: float = 0.0

    def to_optical(self, vectors: Floats) -> Floats:
        """Vectors (..., 3) of the level frame, in the physical camera's optical frame."""
        return vectors @ self._level_from(self.roll)

    def from_optical(self, vectors: Floats) -> Floats:
        """The inverse of `to_optical`."""
        return vectors @ self._level_from(self.roll).T

    def from_upright(self, vectors: Floats) -> Floats:
        """Vectors (..., 3) in the optical frame of the `upright` image, in the level frame."""
        return vectors @ self._level_from_upright.T

    def upright(self, image: Image) -> Image:
        if self.mirrored:
            image = np.asarray(cv2.flip(image, 1))
        return np.asarray(cv2.rotate(image, QUARTER_TURNS[self._quarters])) if self._quarters else image

    def upright_lens(self, lens: Intrinsics) -> Intrinsics:
        if self.mirrored:
            lens = Intrinsics(lens.width, lens.height, lens.fx, lens.fy, lens.width - 1 - lens.cx, lens.cy)
        for _ in range(self._quarters):
            lens = Intrinsics(lens.height, lens.width, lens.fy, lens.fx, lens.height - 1 - lens.cy, lens.cx)
        return lens

    def original_pixels(self, pixels: Floats, width: int, height: int) -> Floats:
        """Where pixels (n, 2) of an `upright` image of this size lie in the camera's own image."""
        x, y = pixels.T
        for _ in range(self._quarters):
            x, y, width, height = y, width - 1 - x, height, width
        return np.column_stack([width - 1 - x if self.mirrored else x, y])

    @cached_property
    def _quarters(self) -> int:
        return round(self.roll / 90) % 4

    @cached_property
    def _level_from_upright(self) -> Floats:
        return self._level_from(self.roll - 90 * self._quarters)

    def _level_from(self, roll: float) -> Floats:
        return np.asarray(rotation(1, math.radians(self.pitch)) @ rotation(0, math.radians(roll)) @ LEVEL_FROM_OPTICAL)
