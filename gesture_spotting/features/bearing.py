"""Where a person is, which way they face, and where their arms point."""

import math
from typing import NamedTuple

import numpy as np

from gesture_spotting.body import ANKLES, HIPS, SHOULDERS, WRISTS, Floats

ANKLE_HEIGHT = 0.08  # metres above the floor
_POINTS = np.array([*SHOULDERS, *HIPS, *WRISTS, *ANKLES])


class Bearing(NamedTuple):
    """In metres in the frame of the level camera. What cannot be told is NaN."""

    position: Floats  # (3,) between the hips, or the shoulders when the hips are out of view
    facing: float  # radians from facing the camera, positive when turned to their left
    shoulders: Floats  # (2, 3), left and right
    wrists: Floats  # (2, 3)
    floor: float  # its z, from the lower foot
    has_moved: bool = True  # as in Body

    @property
    def arms(self) -> Floats:
        """Unit vectors (2, 3) from shoulder to wrist."""
        arms = self.wrists - self.shoulders
        return np.asarray(arms / (np.sqrt((arms * arms).sum(axis=1, keepdims=True)) + 1e-9))


def bearing(joints: Floats, has_moved: bool = True) -> Bearing:
    """From one pose's seen joints (J, 3)."""
    shoulders, hips, wrists, ankles = joints.take(_POINTS, axis=0).astype(float).reshape(4, 2, 3)
    position = (hips[0] + hips[1]) / 2
    if math.isnan(position[0]):
        position = (shoulders[0] + shoulders[1]) / 2
    left_x, left_y, _ = (shoulders[0] - shoulders[1]).tolist()
    # Poses centred on the hips say nothing of where the camera is, so it is taken to be straight ahead.
    x, y = position[:2].tolist() if position[0] > 0.3 else (1.0, 0.0)
    facing = math.atan2(left_x * x + left_y * y, left_x * y - left_y * x)
    return Bearing(position, facing, shoulders, wrists, float(np.fmin(*ankles[:, 2])) - ANKLE_HEIGHT, has_moved)
