"""Where a person is, which way they face, and where their arms point."""

import math
from typing import NamedTuple

import numpy as np

from gesture_spotting.body import HIPS, SHOULDERS, WRISTS, Floats

_POINTS = np.array([*SHOULDERS, *HIPS, *WRISTS])


class Bearing(NamedTuple):
    position: Floats  # (3,) between the hips, or the shoulders when the hips are out of view
    arms: Floats  # (2, 3) unit vectors from shoulder to wrist, left and right
    facing: float  # radians from facing the camera, positive when turned to their left


def bearing(joints: Floats) -> Bearing:
    """From one pose's seen joints (J, 3). What cannot be told is NaN."""
    shoulders, hips, wrists = joints.take(_POINTS, axis=0).astype(float).reshape(3, 2, 3)
    position = (hips[0] + hips[1]) / 2
    if math.isnan(position[0]):
        position = (shoulders[0] + shoulders[1]) / 2
    arms = wrists - shoulders
    arms /= np.sqrt((arms * arms).sum(axis=1, keepdims=True)) + 1e-9
    left_x, left_y, _ = (shoulders[0] - shoulders[1]).tolist()
    # Poses centred on the hips say nothing of where the camera is, so it is taken to be straight ahead.
    x, y = position[:2].tolist() if position[0] > 0.3 else (1.0, 0.0)
    return Bearing(position, arms, math.atan2(left_x * x + left_y * y, left_x * y - left_y * x))
