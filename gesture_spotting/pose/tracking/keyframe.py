"""Carrying landmarks from one run of the network to the next by optical flow, at a twentieth of the cost."""

from dataclasses import replace

import numpy as np

from gesture_spotting.pose.landmarks import LANDMARK_COUNT, NOSE, PARTS, TORSO, Landmarks
from gesture_spotting.pose.networks.landmarker import Fit
from gesture_spotting.pose.tracking.patch import Patch
from gesture_spotting.pose.view import View, flow

RESOLUTION = 64  # pixels a metre
LONGEST_CARRY = 0.5  # seconds
LONGEST_ROUGH_CARRY = 0.1  # seconds, while both arms hang, even if the flow has lost a limb
MAX_ERROR = 9.0  # grey levels by which a joint's surroundings may differ from the keyframe's
MAX_TRAVEL = 0.1  # metres of a joint against the torso; flow cannot see the change in depth that goes with more

_FOLLOWED = [*TORSO, NOSE, *(each for part in ("elbow", "wrist", "index", "knee", "ankle") for each in PARTS[part])]
_TRUNK = len(TORSO) + 1
_REACH = np.where(np.arange(len(_FOLLOWED)) < _TRUNK, MAX_TRAVEL, 0.25)  # metres; any further, flow found a look-alike
_LEADERS = {"pinky": "index", "thumb": "index", "heel": "ankle", "toe": "ankle"}
_LEADER_OF = {each: PARTS[leader][side] for part, leader in _LEADERS.items() for side, each in enumerate(PARTS[part])}
# For each landmark, the followed one that it moves with.
_ROWS = [_FOLLOWED.index(each if each in _FOLLOWED else _LEADER_OF.get(each, NOSE)) for each in range(LANDMARK_COUNT)]


class Keyframe:
    """A pose from the network, and how the person looked then."""

    def __init__(self, view: View, fit: Fit) -> None:
        self._fit = fit
        self._patch = Patch(view, fit.pose, RESOLUTION)
        pixels = fit.pose.pixels[_FOLLOWED]
        self._points = self._patch.from_image(pixels)
        inside = ((pixels >= 0) & (pixels < (view.lens.width, view.lens.height))).all(axis=1)
        self._visible = inside & (fit.pose.visibility[_FOLLOWED] > 0.5)

    def carry(self, view: View) -> Fit | None:
        """The pose in a later image, or None if it takes the network to tell."""
        pose, age = self._fit.pose, view.time - self._patch.time
        if age > LONGEST_CARRY:
            return None
        moved, errors = flow(self._patch.grey, self._patch.cut(view), self._points)
        steps = self._patch.to_image(moved) - pose.pixels[_FOLLOWED]
        followed = self._visible & (errors < 2 * MAX_ERROR)
        if np.count_nonzero(followed) < max(3, 0.6 * np.count_nonzero(self._visible)):
            return None
        trunk = steps[:_TRUNK][followed[:_TRUNK]]
        if not len(trunk):
            return None
        shift = np.sort(trunk, axis=0)[len(trunk) // 2]
        distances = np.hypot(*(steps - shift).T) / pose.scale
        is_close = errors[self._visible].max() < MAX_ERROR and distances[self._visible].max() < MAX_TRAVEL
        if not is_close and (age > LONGEST_ROUGH_CARRY or pose.is_lifted(0) or pose.is_lifted(1)):
            return None
        steps[~followed | (distances > _REACH)] = shift
        world = pose.world.copy()
        world[:, :2] += (steps[_ROWS] - shift) / pose.scale
        crop = replace(self._fit.crop, centre=self._fit.crop.centre + shift)
        return replace(self._fit, pose=Landmarks(pose.pixels + steps[_ROWS], world, pose.visibility), crop=crop)
