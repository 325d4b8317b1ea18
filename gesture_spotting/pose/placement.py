"""A pose placed in the room. The network's landmarks are relative to the hips; the image says where those are."""

import math

import numpy as np

from gesture_spotting.body import FINGERS, INDEX, JOINTS, MIN_VISIBILITY, SIDES, WRISTS, Body
from gesture_spotting.geometry.camera import Depth, rotation
from gesture_spotting.pose.depth import HALF_THICKNESS, torso_depths
from gesture_spotting.pose.landmarks import NOSE, PARTS, TORSO
from gesture_spotting.pose.networks.hands import FINGER_LANDMARKS
from gesture_spotting.pose.tracking.people import Person
from gesture_spotting.pose.view import View

LANDMARK_OF = {"head": NOSE} | {
    f"{side}_{part}": landmark for part, both in PARTS.items() for side, landmark in zip(SIDES, both, strict=True)
}
SIZE_GAIN = 0.1  # the weight of one image in a person's size

_JOINTS = [INDEX[name] for name in JOINTS if name in LANDMARK_OF]
_LANDMARKS = [LANDMARK_OF[JOINTS[joint]] for joint in _JOINTS]
_FINGER_JOINTS = [[INDEX[f"{side}_{finger}"] for finger in FINGERS] for side in SIDES]
_FINGER_LANDMARKS = [FINGER_LANDMARKS[finger] for finger in FINGERS]


def place(person: Person, view: View, depth: Depth | None) -> Body:
    """The body in level axes. A depth image gives its distance, and updates the person's size and correction."""
    pose = person.pose
    joints, pixels = np.full((len(JOINTS), 3), np.nan), np.full((len(JOINTS), 2), np.nan)
    visibility = np.zeros(len(JOINTS))
    joints[_JOINTS] = pose.world[_LANDMARKS] - pose.world[TORSO].sum(axis=0) / len(TORSO)
    pixels[_JOINTS], visibility[_JOINTS] = pose.pixels[_LANDMARKS], pose.visibility[_LANDMARKS]
    for hand, wrist, fingers in zip(person.hands, WRISTS, _FINGER_JOINTS, strict=True):
        if hand and hand.presence >= MIN_VISIBILITY:
            joints[fingers] = joints[wrist] + hand.offsets[_FINGER_LANDMARKS]
            pixels[fingers], visibility[fingers] = hand.pixels_in(pose)[_FINGER_LANDMARKS], hand.presence

    above, ray, below = view.rays(pose.centre + person.scale * np.array([[0, -0.25], [0, 0], [0, 0.25]]))
    apparent = 0.5 / max(math.dist(above, below), 1e-3)  # the depth at which an average adult would look this large
    torso = None if depth is None else torso_depths(depth, view, pose, apparent)
    measured = None if torso is None else float(np.median(torso[np.isfinite(torso)]))
    if measured:
        size = measured / max(apparent - HALF_THICKNESS, apparent / 2)
        person.size = person.size + SIZE_GAIN * (size - person.size) if person.size else size
    size = person.size or 1.0
    # The network takes its crop for the middle of the picture, so its depth axis is the line of sight.
    joints = (
        ray * (measured + size * HALF_THICKNESS if measured else size * apparent)
        + size * joints @ rotation(1, math.atan(ray[0])).T
    )
    if depth is not None and torso is not None:
        person.correction.update(joints, size, pose, view, depth, torso)
        joints += person.correction.offsets()
    return Body(
        person.id, view.mount.from_upright(joints), visibility, view.original_pixels(pixels), person.liveness.has_moved
    )
