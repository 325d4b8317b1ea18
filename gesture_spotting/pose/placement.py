"""A pose placed in the room. The network's landmarks are relative to the hips; the image says where those are."""

import math

import numpy as np

from gesture_spotting.body import FINGERS, INDEX, JOINTS, MIN_VISIBILITY, SIDES, WRISTS, Body
from gesture_spotting.geometry.camera import Intrinsics, Mount, rotation
from gesture_spotting.pose.landmarks import NOSE, PARTS, TORSO
from gesture_spotting.pose.networks.hands import FINGER_LANDMARKS
from gesture_spotting.pose.tracking.people import Person

LANDMARK_OF = {"head": NOSE} | {
    f"{side}_{part}": landmark for part, both in PARTS.items() for side, landmark in zip(SIDES, both, strict=True)
}
_JOINTS = [INDEX[name] for name in JOINTS if name in LANDMARK_OF]
_LANDMARKS = [LANDMARK_OF[JOINTS[joint]] for joint in _JOINTS]
_FINGER_JOINTS = [[INDEX[f"{side}_{finger}"] for finger in FINGERS] for side in SIDES]
_FINGER_LANDMARKS = [FINGER_LANDMARKS[finger] for finger in FINGERS]


def place(person: Person, lens: Intrinsics, mount: Mount) -> Body:
    """The body in level axes. `lens` describes the upright image."""
    pose = person.pose
    joints, pixels = np.full((len(JOINTS), 3), np.nan), np.full((len(JOINTS), 2), np.nan)
    visibility = np.zeros(len(JOINTS))
    joints[_JOINTS] = pose.world[_LANDMARKS] - pose.world[TORSO].mean(axis=0)
    pixels[_JOINTS], visibility[_JOINTS] = pose.pixels[_LANDMARKS], pose.visibility[_LANDMARKS]
    for hand, wrist, fingers in zip(person.hands, WRISTS, _FINGER_JOINTS, strict=True):
        if hand and hand.presence >= MIN_VISIBILITY:
            joints[fingers] = joints[wrist] + hand.offsets[_FINGER_LANDMARKS]
            pixels[fingers], visibility[fingers] = hand.pixels[_FINGER_LANDMARKS], hand.presence
    torso = np.array([*(pose.centre - [lens.cx, lens.cy]) / [lens.fx, lens.fy], 1.0]) * lens.fy / person.scale
    # The network takes its crop for the middle of the picture, so its depth axis is the line of sight.
    joints = torso + joints @ rotation(1, math.atan2(torso[0], torso[2])).T
    pixels = mount.original_pixels(pixels, lens.width, lens.height)
    return Body(person.id, mount.from_upright(joints), visibility, pixels)
