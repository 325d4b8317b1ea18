"""The ray of a pointing arm, and where it meets the floor."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gesture_spotting.body import CameraPose, Floats
from gesture_spotting.features.bearing import Bearing

MAX_DISTANCE = 10.0  # metres along the ray; further out, one degree moves the target by more than a metre
_STEADY = math.cos(math.radians(8))  # an arm within this of where it has been pointing lately is part of the hold
_LATELY = 4  # ticks


class Observation(NamedTuple):
    """A person in one frame."""

    time: float
    bearing: Bearing
    camera: CameraPose | None


class Ray(NamedTuple):
    """Each (3,), in the level camera frame of the newest observation."""

    origin: Floats
    direction: Floats
    target: Floats  # NaN if the ray misses the floor, or the floor's height is not known


def is_pointing(name: str) -> bool:
    """Whether a gesture of this name points somewhere, as `point_down`, `pointLeft` and `pointing` do."""
    return bool(re.search(r"(?<![a-z])point", name, re.IGNORECASE))


def pointing_ray(observations: Sequence[Observation]) -> Ray | None:
    """The mean ray of the arm that points, over those of the last ticks in which it was held; None if none is seen."""
    cameras = np.array([each.camera.matrix if each.camera else np.eye(4) for each in observations])
    to_newest = np.linalg.inv(cameras[-1]) @ cameras
    points = np.array([[*each.bearing.shoulders, *each.bearing.wrists] for each in observations])
    points = points @ to_newest[:, :3, :3].transpose(0, 2, 1) + to_newest[:, None, :3, 3]
    shoulders, arms = points[:, :2], points[:, 2:] - points[:, :2]
    lengths = np.linalg.norm(arms, axis=2) + 1e-9
    # An arm that carries something may reach as far out as one that points at the floor, but it is bent.
    side = np.nan_to_num(np.hypot(arms[..., 0], arms[..., 1]) * lengths**3)[-_LATELY:].sum(axis=0).argmax()
    seen = np.isfinite(lengths[:, side])
    if not seen.any():
        return None
    directions = arms[seen, side] / lengths[seen, side, None]
    closeness = directions @ _unit(directions[-_LATELY:].mean(axis=0))
    held = closeness >= min(_STEADY, closeness.max())
    origin, direction = shoulders[seen, side][held].mean(axis=0), _unit(directions[held].mean(axis=0))

    up = cameras[-1, 2, :3]
    drop = -float(up @ direction)
    height = _height_above_floor(origin, observations)
    meets_floor = 0 < height <= MAX_DISTANCE * drop
    return Ray(origin, direction, origin + direction * (height / drop if meets_floor else math.nan))


def _height_above_floor(point: Floats, observations: Sequence[Observation]) -> float:
    """The floor is where z is zero in a named fixed frame, or else under the feet."""
    if (camera := observations[-1].camera) and camera.fixed_frame:
        return float(camera.matrix[2] @ np.append(point, 1))
    below_shoulders = [float(np.fmax(*each.bearing.shoulders[:, 2])) - each.bearing.floor for each in observations]
    known = [height for height in below_shoulders if math.isfinite(height)]
    return float(np.median(known)) if known else math.nan


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-9))
