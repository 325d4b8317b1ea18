"""Poses as angles that do not depend on where a person stands or how tall they are.

A descriptor maps ticks (T, J, 3) to columns (T, D), with NaN for what was not seen, and names the
streams of columns that get a codebook each. It may use the HISTORY ticks before the one it describes.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gesture_spotting.body import (
    ANKLES,
    CORE_JOINTS,
    ELBOWS,
    HIPS,
    INDEX,
    JOINTS,
    KNEES,
    SHOULDERS,
    SIDES,
    WRISTS,
    Floats,
    Ints,
)

HISTORY = 2

_POINTS = {**INDEX, "neck": len(JOINTS), "pelvis": len(JOINTS) + 1}


def _sided(*segments: str) -> list[list[str]]:
    return [[segment.replace("*", f"{side}_") for segment in segments] for side in SIDES]


_TRUNK = ["pelvis>neck", "neck>head", "right_shoulder>left_shoulder", "right_hip>left_hip"]
_ARMS = _sided("*shoulder>*elbow", "*elbow>*wrist", "neck>*wrist", "head>*wrist")
_LEGS = _sided("*hip>*knee", "*knee>*ankle")
_HANDS = _sided("*wrist>*index", "*pinky>*index", "*pinky>*thumb")
_FINGERS = _sided(
    "*wrist>*index_base",
    "*pinky_base>*index_base",
    "*index_base>*thumb_tip",
    "*index_base>*index_tip",
    "*index_base>*middle_tip",
    "*pinky_base>*pinky_tip",
)
_SEGMENTS = [segment for part in (_TRUNK, *_ARMS, *_LEGS, *_HANDS, *_FINGERS) for segment in part]
_TAILS, _HEADS = np.array([[_POINTS[point] for point in segment.split(">")] for segment in _SEGMENTS]).T
_MOVING = [_TRUNK[0], *_ARMS[0][:3], *_ARMS[1][:3], *_LEGS[0], *_LEGS[1], *_FINGERS[0][::4], *_FINGERS[1][::4]]


def _rows(segments: list[str]) -> Ints:
    return np.array([_SEGMENTS.index(segment) for segment in segments])


def _columns(segments: list[str], *, speed: bool = False) -> Ints:
    rows = len(_SEGMENTS) + np.array([_MOVING.index(s) for s in segments]) if speed else _rows(segments)
    return np.asarray(3 * rows[:, None] + np.arange(3)).ravel()


_UPPER_ARMS, _FOREARMS, _REACHES = (_rows([arm[k] for arm in _ARMS]) for k in range(3))
_ACROSS, _MOVING_ROWS = _rows(_TRUNK[2:]), _rows(_MOVING)
_FINGER_ROWS = np.array([_rows(fingers) for fingers in _FINGERS])
_HAND_SHAPES = 3 * (len(_SEGMENTS) + len(_MOVING)) + np.arange(12).reshape(2, 6)
_TRAVEL = _HAND_SHAPES.max() + 1 + np.arange(4)
# Models name columns by number, so new ones go last.
_OTHER_ROWS = np.setdiff1d(np.arange(len(_SEGMENTS)), _MOVING_ROWS)
_OTHER_SPEEDS = _TRAVEL.max() + 1 + np.arange(3 * len(_OTHER_ROWS))
_PLACES = _OTHER_SPEEDS.max() + 1 + np.arange(3 * len(CORE_JOINTS))
_USUAL_LENGTHS = np.zeros(len(_SEGMENTS), np.float32)  # metres, of the segments that tell a person's size
_USUAL_LENGTHS[_rows([_TRUNK[0], *_TRUNK[2:]])] = 0.5, 0.33, 0.22
_USUAL_LENGTHS[np.r_[_UPPER_ARMS, _FOREARMS]], _USUAL_LENGTHS[_rows([*_LEGS[0], *_LEGS[1]])] = 0.26, 0.41
_TELLS_SIZE = np.sign(_USUAL_LENGTHS)
_LEFTS, _RIGHTS = np.array([SHOULDERS, HIPS]).T
_LIMB_JOINTS = [INDEX["head"], *ELBOWS, *WRISTS, *KNEES, *ANKLES]
_SUM = np.ones(3, np.float32)
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).reshape(9, 3).astype(np.float32)  # of two vectors' outer product

UPPER_BODY_COLUMNS = _columns([*_TRUNK[:3], *_ARMS[0], *_ARMS[1]])
WHOLE_BODY_COLUMNS = _columns([*_TRUNK, *_ARMS[0], *_ARMS[1], *_LEGS[0], *_LEGS[1]])
HAND_COLUMNS = np.r_[_columns([s for part in (*_HANDS, *_FINGERS) for s in part]), _HAND_SHAPES.ravel()]
MOVEMENT_COLUMNS = np.r_[_columns(_MOVING, speed=True), _TRAVEL, _OTHER_SPEEDS, _PLACES]
DIRECTION_COLUMNS = np.arange(_TRAVEL.max() + 1)  # with the main ones' change, the hands' shapes and the travel
LIMB_COLUMNS = {
    "left_arm": _columns(_ARMS[0][:2]),
    "right_arm": _columns(_ARMS[1][:2]),
    "legs": _columns([*_LEGS[0], *_LEGS[1]]),
    "trunk": _columns(_TRUNK[:1]),
}


def limb_angles(joints: Floats) -> Floats:
    """Each segment's direction cosines and their change, the body's travel, and each joint's place about the neck.

    The body is turned to face along x, and brought to a usual size.
    """
    # A stream comes a tick at a time, where each NumPy call costs more than its arithmetic: hence `take`.
    count = len(joints)
    centres = np.add(joints.take(_LEFTS, axis=1), joints.take(_RIGHTS, axis=1)) / 2
    points = np.concatenate([joints, centres], axis=1)
    segments = points.take(_HEADS, axis=1) - points.take(_TAILS, axis=1)
    lengths = np.sqrt((segments * segments) @ _SUM) + 1e-6
    # How far a wrist reaches tells as much as which way, so these keep their length, in arms.
    lengths[:, _REACHES] = lengths.take(_UPPER_ARMS, axis=1) + lengths.take(_FOREARMS, axis=1)
    turn = _turn_to_face(segments.take(_ACROSS, axis=1))
    directions = (segments / lengths[..., None]) @ turn

    earlier = np.maximum(np.arange(-HISTORY, count - HISTORY), 0)
    speeds, neck, forward = directions - directions.take(earlier, axis=0), centres[:, :1], turn[:, :, :1]
    step = (neck - neck.take(earlier, axis=0)) @ turn
    spin = turn.take(earlier, axis=0)[:, None, :, 1] @ forward
    shapes = _hand_shapes(directions.take(_FINGER_ROWS, axis=1))
    scale = 2 * ((lengths > 0) @ _USUAL_LENGTHS) / (np.fmax(lengths, 1e-6) @ _TELLS_SIZE)
    places = (joints[:, : len(CORE_JOINTS)] - neck) @ turn * scale[:, None, None]
    main, other = speeds.take(_MOVING_ROWS, axis=1), speeds.take(_OTHER_ROWS, axis=1)
    parts = (directions, main, shapes, np.tanh(3 * step), np.tanh(spin), other, places)
    return np.concatenate([part.reshape(count, -1) for part in parts], axis=1)


def _hand_shapes(fingers: Floats) -> Floats:
    """From the directions (T, 2, 6, 3) in each hand: which way its palm faces, and how straight three fingers are."""
    along, across = fingers[:, :, 0, :, None], fingers[:, :, 1, None, :]
    palm = (along * across).reshape(-1, 2, 9) @ _CROSS
    return np.concatenate([palm, (fingers[:, :, 3:] @ along)[..., 0]], axis=2)


def body_axes(joints: Floats) -> Floats:
    """Matrices (T, 3, 3) whose columns are the person's forward, left and up."""
    return _turn_to_face(joints.take(_HEADS[_ACROSS], axis=1) - joints.take(_TAILS[_ACROSS], axis=1))


def _turn_to_face(across: Floats) -> Floats:
    lines = np.where(np.isnan(across), 0, across)
    leftward = lines[:, 0] + lines[:, 1]
    heading = np.arctan2(-leftward[:, 0], leftward[:, 1] - 1e-6)
    turn = np.zeros((len(across), 3, 3), np.float32)
    turn[:, 0, 0] = turn[:, 1, 1] = np.cos(heading)
    turn[:, 1, 0] = sine = np.sin(heading)
    turn[:, 0, 1] = -sine
    turn[:, 2, 2] = 1
    return turn


def mid_back_angles(joints: Floats) -> Floats:
    """The paper's features: the head's and each limb joint's angle about the mid-back in the body's three planes.

    An angle is given as its sine and cosine, which do not jump at 180 degrees.
    """
    corners = joints[:, SHOULDERS + HIPS]
    rays = joints[:, _LIMB_JOINTS] - corners.mean(axis=1, keepdims=True)
    planes = (rays @ body_axes(joints))[:, :, [[0, 2], [1, 2], [0, 1]]]
    # A ray that nearly pierces a plane has no angle in it, only noise; the half metre lets that fade.
    return np.asarray(planes / np.sqrt((planes**2).sum(axis=-1, keepdims=True) + 0.5**2)).reshape(len(joints), -1)


@dataclass(frozen=True)
class Descriptor:
    describe: Callable[[Floats], Floats]
    streams: dict[str, Ints]


_LIMB_STREAMS = {
    "trunk_and_legs": _columns([_TRUNK[0], *_LEGS[0], *_LEGS[1]]),
    "trunk_and_legs_speed": np.r_[_columns([_TRUNK[0], *_LEGS[0], *_LEGS[1]], speed=True), _TRAVEL],
    **{f"{side}_arm": _columns(arm) for side, arm in zip(SIDES, _ARMS, strict=True)},
    **{f"{side}_arm_speed": _columns(arm[:3], speed=True) for side, arm in zip(SIDES, _ARMS, strict=True)},
    **{f"{side}_hand": np.r_[_columns(_FINGERS[k]), _HAND_SHAPES[k]] for k, side in enumerate(SIDES)},
}
DESCRIPTORS = {
    "mid_back": Descriptor(mid_back_angles, {"body": np.arange(6 * len(_LIMB_JOINTS))}),
    "limbs_and_places": Descriptor(limb_angles, _LIMB_STREAMS),
    "limbs": Descriptor(lambda joints: limb_angles(joints)[:, : len(DIRECTION_COLUMNS)], _LIMB_STREAMS),  # format 1
}
