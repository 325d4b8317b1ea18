"""How a body is turned into a stick figure: its lines, their colours, and the view."""

import numpy as np

from gesture_spotting.body import BONES, HIPS, JOINTS, SHOULDERS, WRISTS, Floats, pair

LEFT_COLOUR, RIGHT_COLOUR, TRUNK_COLOUR = "#d55e00", "#0072b2", "#444444"
HEAD_RADIUS = 0.09
LINES = (*BONES, *zip(WRISTS, pair("index"), strict=True))


def line_colour(line: tuple[int, ...]) -> str:
    sides = {JOINTS[joint].split("_")[0] for joint in line}
    if len(sides) > 1 or set(line) <= {*SHOULDERS, *HIPS}:
        return TRUNK_COLOUR
    return LEFT_COLOUR if sides == {"left"} else RIGHT_COLOUR


def project(joints: Floats, view: float) -> Floats:
    """(..., 3) to (..., 2), rightward and up, as seen from `view` degrees round the person from the camera."""
    rightward = joints[..., 0] * np.sin(np.radians(view)) - joints[..., 1] * np.cos(np.radians(view))
    return np.stack([rightward, joints[..., 2]], axis=-1)


def best_view(joints: Floats) -> float:
    """The view, from nearly in front or from the side, that shows most of the motion in (T, joints, 3)."""
    limbs = joints - joints[:, SHOULDERS].mean(axis=1, keepdims=True)
    moves = np.nan_to_num(limbs - limbs[0])
    return max((20.0, 65.0), key=lambda view: project(moves, view)[..., 0].var(axis=0).sum() * (3 if view < 45 else 1))
