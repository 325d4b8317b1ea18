"""What a depth image says about a body: its distance, its lean, and where an outstretched arm points.

The network's depth axis is weak. It puts a wrist some 0.2 m wrong, which moves a target on the floor by a metre.
"""

import numpy as np

from gesture_spotting.body import ELBOWS, FINGERS, HAND, HIPS, INDEX, JOINTS, LEG, SHOULDERS, SIDES, Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Depth
from gesture_spotting.pose.landmarks import PARTS, Landmarks, samples_between
from gesture_spotting.pose.view import View

SIZES = (0.3, 2.0)  # of a person, over the average adult's; a depth that implies another is of something else
# These four are in metres, for an average adult.
HALF_THICKNESS = 0.1  # from the surface of the torso, which a depth camera sees, to its middle
ARM_RADII = np.array([0.055, 0.03])  # the same at the shoulder and the wrist
STRAIGHT_ARM = (0.4, 0.7)  # from shoulder to wrist
REACH = 0.8  # what lies further than this before or behind the torso is not part of the body

LEAN_GAIN, ARM_GAIN = 0.2, 0.5  # the weight of one image
ARM_FADING = 0.85  # the share of a correction that is kept through an image with a hole at the wrist

_TORSO_SAMPLES = samples_between(PARTS["shoulder"], PARTS["hip"], np.linspace(0.1, 0.9, 9), np.linspace(0.2, 0.8, 7))
_WINDOW = np.mgrid[-2:3, -2:3].reshape(2, -1).T * 0.012  # metres about a joint
_LEGS = [INDEX[f"{side}_{part}"] for side in SIDES for part in LEG]
_HANDS = [[INDEX[f"{side}_{part}"] for part in ("wrist", *HAND, *FINGERS)] for side in SIDES]


def torso_depths(depth: Depth, view: View, pose: Landmarks, apparent: float) -> Floats | None:
    """Metres to the torso's surface on a grid (9, 7) from shoulders to hips, NaN in holes; None if nearly all are.

    `apparent` is the depth at which an average adult would look this large.
    """
    if depth.ndim != 2 or not (depth.dtype.kind == "f" or depth.dtype.str[1:] == "u2"):
        raise GestureSpottingError(
            f"a depth image must be (height, width) uint16 mm or float metres, not {depth.dtype} {depth.shape}"
        )
    metres = _sample(depth, view, _TORSO_SAMPLES @ pose.pixels, SIZES[0] * apparent, SIZES[1] * apparent)
    return metres.reshape(9, 7) if np.isfinite(metres).sum() >= 5 else None


class DepthCorrection:
    """One person's joints as measured less those that the network gave, smoothed so that holes make no jumps."""

    def __init__(self) -> None:
        self._lean = 0.0  # metres by which the shoulders are further away, relative to the hips
        self._wrists = np.zeros((2, 3))

    def update(self, joints: Floats, size: float, pose: Landmarks, view: View, depth: Depth, torso: Floats) -> None:
        """Compare joints (J, 3), in the upright image's optical frame, with the image and its `torso_depths`."""
        upper, lower = (_median(half) for half in (torso[:4], torso[5:]))
        if np.isfinite(upper + lower):
            measured = 2 * (upper - lower)  # the halves' middles are half a torso apart
            estimated = (joints[SHOULDERS, 2] - joints[HIPS, 2]).mean()
            self._lean += LEAN_GAIN * (float(np.clip(measured - estimated, -0.25, 0.25)) - self._lean)
        middle = _median(torso)
        for side, (shoulder, (wrist, *_)) in enumerate(zip(SHOULDERS, _HANDS, strict=True)):
            ends = pose.pixels[[PARTS["shoulder"][side], PARTS["wrist"][side]]]
            windows = (ends[:, None] + _WINDOW * pose.scale).reshape(-1, 2)
            metres = _sample(depth, view, windows, middle - REACH * size, middle + REACH * size).reshape(2, -1)
            start, end = view.rays(ends) * ([_median(each) for each in metres] + ARM_RADII * size)[:, None]
            if STRAIGHT_ARM[0] < np.linalg.norm(end - start) / size < STRAIGHT_ARM[1]:
                self._wrists[side] += ARM_GAIN * (end - start - (joints[wrist] - joints[shoulder]) - self._wrists[side])
            else:
                self._wrists[side] *= ARM_FADING

    def offsets(self) -> Floats:
        """What to add to the joints, (J, 3) in metres."""
        offsets = np.zeros((len(JOINTS), 3))
        offsets[:, 2] = self._lean / 2
        offsets[_LEGS, 2] = -self._lean / 2
        for hand, elbow, wrist in zip(_HANDS, ELBOWS, self._wrists, strict=True):
            offsets[hand] += wrist
            offsets[elbow] += wrist / 2
        return offsets


def _sample(depth: Depth, view: View, pixels: Floats, nearest: float, furthest: float) -> Floats:
    """Metres (n,) at pixels (n, 2) of the upright image; NaN for a hole, or outside the image or these limits."""
    shares = (view.original_pixels(pixels) + 0.5) / (view.calibration.width, view.calibration.height)
    inside = ((shares >= 0) & (shares < 1)).all(axis=1)
    x, y = (np.where(inside[:, None], shares, 0) * depth.shape[::-1]).astype(int).T
    metres = depth[y, x] / (1.0 if depth.dtype.kind == "f" else 1000.0)
    return np.where(inside & (metres > max(nearest, 0)) & (metres < furthest), metres, np.nan)


def _median(metres: Floats) -> float:
    """Of those that are known; NaN if there are too few to trust."""
    known = np.sort(metres[np.isfinite(metres)])
    return float(known[len(known) // 2]) if len(known) >= 3 else np.nan
