"""Every kind of feature that can be computed from poses, in body axes: forward, left and up.

A feature is named `kind:subject`, as in `direction:left_elbow>left_wrist`. Stored models ask for features by these
names, so a kind never changes its meaning: a new formula is a new kind.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gesture_spotting.body import ANKLES, CORE_JOINTS, HIPS, INDEX, JOINTS, SHOULDERS, SIDES, Floats, Ints

HISTORY = 2  # ticks before the one described that a feature may use


def _sided(*segments: str) -> list[list[str]]:
    return [[segment.replace("*", f"{side}_") for segment in segments] for side in SIDES]


# A segment is written `from>to`. Those of the limbs are listed for the left side and then the right.
TRUNK = ["pelvis>neck", "neck>head", "right_shoulder>left_shoulder", "right_hip>left_hip"]
ARMS = _sided("*shoulder>*elbow", "*elbow>*wrist", "neck>*wrist", "head>*wrist")
LEGS = _sided("*hip>*knee", "*knee>*ankle")
HANDS = _sided("*wrist>*index", "*pinky>*index", "*pinky>*thumb")
FINGERS = _sided(
    "*wrist>*index_base",
    "*pinky_base>*index_base",
    "*index_base>*thumb_tip",
    "*index_base>*index_tip",
    "*index_base>*middle_tip",
    "*pinky_base>*pinky_tip",
)
SEGMENTS = [segment for part in (TRUNK, *ARMS, *LEGS, *HANDS, *FINGERS) for segment in part]


def _rows(segments: Sequence[str]) -> Ints:
    return np.array([SEGMENTS.index(segment) for segment in segments])


_POINTS = {**INDEX, "neck": len(JOINTS), "pelvis": len(JOINTS) + 1}
_TAILS, _HEADS = np.array([[_POINTS[point] for point in segment.split(">")] for segment in SEGMENTS]).T
_UPPER_ARMS, _FOREARMS, _REACHES = (_rows([arm[k] for arm in ARMS]) for k in range(3))
_ACROSS = _rows(TRUNK[2:])
_FINGER_ROWS = np.array([_rows(fingers) for fingers in FINGERS])
_USUAL_LENGTHS = np.zeros(len(SEGMENTS), np.float32)  # metres, of the segments that tell a person's size
_USUAL_LENGTHS[_rows([TRUNK[0], *TRUNK[2:]])] = 0.5, 0.33, 0.22
_USUAL_LENGTHS[np.r_[_UPPER_ARMS, _FOREARMS]], _USUAL_LENGTHS[_rows([*LEGS[0], *LEGS[1]])] = 0.26, 0.41
_TELLS_SIZE = np.sign(_USUAL_LENGTHS)
_LEFTS, _RIGHTS = np.array([SHOULDERS, HIPS]).T
_SUM = np.ones(3, np.float32)
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).reshape(9, 3).astype(np.float32)  # of two vectors' outer product


class Kinematics:
    """The features of consecutive ticks (T, J, 3). Each method gives (T, subjects, width), NaN where not seen.

    A stream comes a tick at a time, where each NumPy call costs more than its arithmetic: hence `take`.
    """

    def __init__(self, joints: Floats) -> None:
        self._joints = joints
        centres = np.add(joints.take(_LEFTS, axis=1), joints.take(_RIGHTS, axis=1)) / 2
        points = np.concatenate([joints, centres], axis=1)
        self._neck = centres[:, :1]
        self._segments = points.take(_HEADS, axis=1) - points.take(_TAILS, axis=1)
        self._lengths = lengths = np.sqrt((self._segments * self._segments) @ _SUM) + 1e-6
        # How far a wrist reaches tells as much as which way, so these keep their length, in arms.
        lengths[:, _REACHES] = lengths.take(_UPPER_ARMS, axis=1) + lengths.take(_FOREARMS, axis=1)
        self._axes = _axes_from(self._segments.take(_ACROSS, axis=1))
        self._earlier = np.maximum(np.arange(-HISTORY, len(joints) - HISTORY), 0)

    @cached_property
    def _directions(self) -> Floats:
        return np.asarray((self._segments / self._lengths[..., None]) @ self._axes)

    def direction(self) -> Floats:
        """Each segment's direction cosines."""
        return self._directions

    def change(self) -> Floats:
        """Their change over HISTORY ticks."""
        return self._directions - self._directions.take(self._earlier, axis=0)

    def hand_shape(self) -> Floats:
        """Which way each palm faces, and how straight three of its fingers are."""
        fingers = self._directions.take(_FINGER_ROWS, axis=1)
        along, across = fingers[:, :, 0, :, None], fingers[:, :, 1, None, :]
        palm = (along * across).reshape(-1, 2, 9) @ _CROSS
        return np.concatenate([palm, (fingers[:, :, 3:] @ along)[..., 0]], axis=2)

    def travel(self) -> Floats:
        """The neck's step and the body's turn over HISTORY ticks, bounded."""
        step = (self._neck - self._neck.take(self._earlier, axis=0)) @ self._axes
        turn = self._axes.take(self._earlier, axis=0)[:, None, :, 1] @ self._axes[:, :, :1]
        return np.concatenate([np.tanh(3 * step), np.tanh(turn)], axis=2)

    def step(self) -> Floats:
        """Each ankle's own step over HISTORY ticks, bounded. It tells a jump from standing up."""
        ankles = self._joints.take(ANKLES, axis=1)
        return np.asarray(np.tanh(5 * (ankles - ankles.take(self._earlier, axis=0)) @ self._axes))

    def place(self) -> Floats:
        """Each joint's place about the neck, with the body brought to a usual size."""
        scale = 2 * ((self._lengths > 0) @ _USUAL_LENGTHS) / (np.fmax(self._lengths, 1e-6) @ _TELLS_SIZE)
        return np.asarray((self._joints[:, : len(CORE_JOINTS)] - self._neck) @ self._axes * scale[:, None, None])

    def mid_back_angle(self) -> Floats:
        """The paper's: each joint's angle about the mid-back in three planes, as sine and cosine, which never jump."""
        rays = self._joints[:, : len(CORE_JOINTS)] - self._joints[:, SHOULDERS + HIPS].mean(axis=1, keepdims=True)
        planes = (rays @ self._axes)[:, :, [[0, 2], [1, 2], [0, 1]]]
        # A ray that nearly pierces a plane has no angle in it, only noise; the half metre lets that fade.
        return np.asarray(planes / np.sqrt((planes**2).sum(axis=-1, keepdims=True) + 0.5**2)).reshape(len(rays), -1, 6)


class Kind(NamedTuple):
    compute: Callable[[Kinematics], Floats]
    subjects: Sequence[str]
    width: int  # columns for each subject


KINDS = {
    "direction": Kind(Kinematics.direction, SEGMENTS, 3),
    "change": Kind(Kinematics.change, SEGMENTS, 3),
    "hand_shape": Kind(Kinematics.hand_shape, SIDES, 6),
    "travel": Kind(Kinematics.travel, ["body"], 4),
    "step": Kind(Kinematics.step, SIDES, 3),
    "place": Kind(Kinematics.place, CORE_JOINTS, 3),
    "mid_back_angle": Kind(Kinematics.mid_back_angle, CORE_JOINTS, 6),
}


def body_axes(joints: Floats) -> Floats:
    """For poses (T, J, 3), matrices (T, 3, 3) whose columns are the person's forward, left and up."""
    return _axes_from(joints.take(_HEADS[_ACROSS], axis=1) - joints.take(_TAILS[_ACROSS], axis=1))


def _axes_from(across: Floats) -> Floats:
    lines = np.where(np.isnan(across), 0, across)
    leftward = lines[:, 0] + lines[:, 1]
    heading = np.arctan2(-leftward[:, 0], leftward[:, 1] - 1e-6)
    axes = np.zeros((len(across), 3, 3), np.float32)
    axes[:, 0, 0] = axes[:, 1, 1] = np.cos(heading)
    axes[:, 1, 0] = sine = np.sin(heading)
    axes[:, 0, 1] = -sine
    axes[:, 2, 2] = 1
    return axes
