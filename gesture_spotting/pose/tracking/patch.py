"""A small grey copy of the part of an image where a person is, to compare later images with."""

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.landmarks import Landmarks
from gesture_spotting.pose.view import View, thumbnail

MARGIN = 0.25  # metres


class Patch:
    def __init__(self, view: View, pose: Landmarks, resolution: float) -> None:
        """`resolution` is the patch's pixels a metre."""
        self.time, self.resolution = view.time, resolution
        self._box = rows, columns = pose.box(MARGIN)
        shape = np.array(view.image[self._box].shape[1::-1])
        self._size = np.clip(shape * resolution / pose.scale, 8, 512).astype(int)
        self._zoom = np.maximum(shape, 1) / self._size
        self._corner = np.array([columns.start, rows.start]) + (self._zoom - 1) / 2
        self.grey = self.cut(view)

    def cut(self, view: View) -> Image:
        """The same part of another image."""
        part = view.image[self._box]
        return thumbnail(part, *self._size.tolist()) if part.size else np.zeros(self._size[::-1], np.uint8)

    def from_image(self, pixels: Floats) -> Floats:
        return np.asarray((pixels - self._corner) / self._zoom)

    def to_image(self, points: Floats) -> Floats:
        return np.asarray(points * self._zoom + self._corner)
