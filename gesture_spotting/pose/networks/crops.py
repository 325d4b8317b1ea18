"""Turned squares of an image, which is what each network looks at."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.geometry.camera import Image, rotation


@dataclass(frozen=True, eq=False)
class Crop:
    """A square in pixels, turned clockwise by `angle` radians."""

    centre: Floats
    side: float
    angle: float = 0.0

    @classmethod
    def toward(cls, centre: Floats, up: Floats, side: float) -> Self:
        """The square whose top lies in the direction `up`."""
        return cls(centre, max(side, 1.0), math.atan2(up[0], -up[1]))

    def cut(self, image: Image, size: int, *, border: int = cv2.BORDER_REPLICATE) -> Image:
        """The square, upright, as `size` by `size` pixels."""
        axes = self._turn[:2, :2] * (self.side / size)
        placement = np.column_stack([axes, self.centre - axes.sum(axis=1) * size / 2])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(image, placement, (size, size), flags=flags, borderMode=border))

    def to_image(self, points: Floats, size: int) -> Floats:
        """Where points (..., 2) of the cut square lie in the image."""
        return self.centre + (points / size - 0.5) * self.side @ self._turn[:2, :2].T

    def turn_back(self, vectors: Floats) -> Floats:
        """Vectors (..., 3) along the cut square's axes, along the image's."""
        return vectors @ self._turn.T

    @cached_property
    def _turn(self) -> Floats:
        return rotation(2, self.angle)
