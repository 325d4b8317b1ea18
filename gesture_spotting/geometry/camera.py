"""The camera's geometry: its lens, and how it is mounted.

The optical frame is x right, y down, z forward. The level frame is that of `body`.
"""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from gesture_spotting.body import CameraPose, Floats

type Image = NDArray[np.uint8]  # (height, width, 3), in OpenCV's BGR order
type Depth = NDArray[Any]  # (height, width) uint16 millimetres or float metres along the axis; 0, NaN and inf are holes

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
    """A lens: focal lengths and principal point in the pixels of an image of this size."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()  # OpenCV's coefficients, as in CameraInfo's D; empty for none
    fisheye: bool = False  # those are of the equidistant model

    @classmethod
    def assumed(cls, width: int, height: int, field_of_view: float) -> Self:
        """A centred lens with so many degrees across the image's longer side."""
        focal = max(width, height) / 2 / math.tan(math.radians(field_of_view) / 2)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    @classmethod
    def from_camera_info(cls, info: Any, image_topic: str = "") -> Self | None:
        """From a `CameraInfo` of ROS 1 or 2. None if the camera is not calibrated, which drivers say with zeros.

        `P` describes the images if `rect` is a word in their topic's name, as in `image_rect_color`; else `K` and `D`.
        """
        k, p, d = (getattr(info, name if hasattr(info, name) else name.upper()) for name in "kpd")
        is_rectified = bool(re.search(r"(^|[/_])rect(ified)?([/_]|$)", image_topic)) and p[0] > 0
        fx, fy, cx, cy = map(float, (p[0], p[5], p[2], p[6]) if is_rectified else (k[0], k[4], k[2], k[5]))
        if not (k[0] > 0 and 1 < fx < 1e6 and 1 < fy < 1e6 and 0 < cx < info.width and 0 < cy < info.height):
            return None
        roi, across, down = info.roi, max(info.binning_x, 1), max(info.binning_y, 1)
        width, height = max((roi.width or info.width) // across, 1), max((roi.height or info.height) // down, 1)
        fisheye = not is_rectified and info.distortion_model in ("equidistant", "fisheye")
        count = 4 if fisheye else 0 if is_rectified or not any(d) else 8
        distortion = tuple(map(float, np.nan_to_num([*d, *[0.0] * count][:count], posinf=0, neginf=0)))
        cx, cy = (cx - roi.x_offset) / across, (cy - roi.y_offset) / down
        return cls(int(width), int(height), fx / across, fy / down, cx, cy, distortion, fisheye)

    def resized(self, width: int, height: int) -> Self:
        """The same lens for an image that has been scaled to this size."""
        across, down = width / self.width, height / self.height
        fx, fy, cx, cy = self.fx * across, self.fy * down, self.cx * across, self.cy * down
        return type(self)(width, height, fx, fy, cx, cy, self.distortion, self.fisheye)

    def rays(self, pixels: Floats) -> Floats:
        """The points (n, 3) of the optical frame, at a depth of one metre, that pixels (n, 2) show."""
        rays = np.ones((len(pixels), 3))
        rays[:, :2] = (pixels - (self.cx, self.cy)) / (self.fx, self.fy)
        if self.distortion:
            undistort = cv2.fisheye.undistortPoints if self.fisheye else cv2.undistortPoints
            rays[:, :2] = undistort(rays[:, None, :2].copy(), np.eye(3), np.array(self.distortion)).reshape(-1, 2)
        return rays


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

    def to_upright(self, rays: Floats) -> Floats:
        """Vectors (..., 3) along the axes of the camera's own image, along those of the `upright` one."""
        return rays @ self._upright_from_image.T

    def upright(self, image: Image) -> Image:
        if self.mirrored:
            image = np.asarray(cv2.flip(image, 1))
        return np.asarray(cv2.rotate(image, QUARTER_TURNS[self.quarters])) if self.quarters else image

    def upright_lens(self, lens: Intrinsics) -> Intrinsics:
        """The pinhole lens of the `upright` image."""
        if self.mirrored:
            lens = Intrinsics(lens.width, lens.height, lens.fx, lens.fy, lens.width - 1 - lens.cx, lens.cy)
        for _ in range(self.quarters):
            lens = Intrinsics(lens.height, lens.width, lens.fy, lens.fx, lens.height - 1 - lens.cy, lens.cx)
        return lens

    def original_pixels(self, pixels: Floats, width: int, height: int) -> Floats:
        """Where pixels (n, 2) of an `upright` image of this size lie in the camera's own image."""
        x, y = pixels.T
        for _ in range(self.quarters):
            x, y, width, height = y, width - 1 - x, height, width
        return np.column_stack([width - 1 - x if self.mirrored else x, y])

    @cached_property
    def quarters(self) -> int:
        """The clockwise quarter turns that make an image upright."""
        return round(self.roll / 90) % 4

    @cached_property
    def _level_from_upright(self) -> Floats:
        return self._level_from(self.roll - 90 * self.quarters)

    @cached_property
    def _upright_from_image(self) -> Floats:
        return np.asarray(rotation(2, self.quarters * math.pi / 2) * [-1 if self.mirrored else 1, 1, 1])

    def _level_from(self, roll: float) -> Floats:
        return np.asarray(rotation(1, math.radians(self.pitch)) @ rotation(0, math.radians(roll)) @ LEVEL_FROM_OPTICAL)


@dataclass(frozen=True, eq=False)
class OpticalPose:
    """Where the camera's optical frame is in a frame that stands still, and whose z is up."""

    matrix: Floats  # (4, 4), takes points of the optical frame into that one
    fixed_frame: str  # its name in tf

    def mount(self, *, mirrored: bool = False) -> Mount:
        """The camera's roll and pitch."""
        forward, left, up = LEVEL_FROM_OPTICAL @ self.matrix[2, :3]  # how much each of the camera's axes points up
        roll, pitch = math.atan2(left, up), math.atan2(-forward, math.hypot(left, up))
        return Mount(mirrored=mirrored, roll=math.degrees(roll), pitch=math.degrees(pitch))

    def level(self) -> CameraPose:
        """The pose of the level frame, which has the camera's position and heading."""
        matrix = self.matrix.astype(float)
        matrix[:3, :3] = matrix[:3, :3] @ self.mount().to_optical(np.eye(3)).T
        return CameraPose(matrix, self.fixed_frame)
