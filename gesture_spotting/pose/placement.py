"""A pose placed in the room. The network's landmarks are relative to the hips; the image says where those are."""

import math

import numpy as np

from gesture_spotting.body import FINGERS, INDEX, JOINTS, MIN_VISIBILITY, SIDES, WRISTS, Body, Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Depth, rotation
from gesture_spotting.pose.landmarks import NOSE, PARTS, TORSO, samples_between
from gesture_spotting.pose.networks.hands import FINGER_LANDMARKS
from gesture_spotting.pose.tracking.people import Person
from gesture_spotting.pose.view import View

LANDMARK_OF = {"head": NOSE} | {
    f"{side}_{part}": landmark for part, both in PARTS.items() for side, landmark in zip(SIDES, both, strict=True)
}
SIZES = (0.3, 2.0)  # of a person, over the average adult's; a depth that implies another is of something else
HALF_THICKNESS = 0.1  # metres from the surface of an adult's torso, which a depth camera sees, to its middle
SIZE_GAIN = 0.1  # the weight of one image in a person's size

_JOINTS = [INDEX[name] for name in JOINTS if name in LANDMARK_OF]
_LANDMARKS = [LANDMARK_OF[JOINTS[joint]] for joint in _JOINTS]
_FINGER_JOINTS = [[INDEX[f"{side}_{finger}"] for finger in FINGERS] for side in SIDES]
_FINGER_LANDMARKS = [FINGER_LANDMARKS[finger] for finger in FINGERS]
_TORSO_SAMPLES = samples_between(PARTS["shoulder"], PARTS["hip"], np.linspace(0.1, 0.9, 9), np.linspace(0.2, 0.8, 7))


def place(person: Person, view: View, depth: Depth | None) -> Body:
    """The body in level axes. A depth image gives its distance, and updates `person.size`."""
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
    measured = None if depth is None else _torso_depth(depth, view, _TORSO_SAMPLES @ pose.pixels, apparent)
    if measured:
        size = measured / max(apparent - HALF_THICKNESS, apparent / 2)
        person.size = person.size + SIZE_GAIN * (size - person.size) if person.size else size
    size = person.size or 1.0
    # The network takes its crop for the middle of the picture, so its depth axis is the line of sight.
    joints = (
        ray * (measured + size * HALF_THICKNESS if measured else size * apparent)
        + size * joints @ rotation(1, math.atan(ray[0])).T
    )
    return Body(
        person.id, view.mount.from_upright(joints), visibility, view.original_pixels(pixels), person.liveness.has_moved
    )


def _torso_depth(depth: Depth, view: View, pixels: Floats, apparent: float) -> float | None:
    """Metres to the torso's surface: the median over these pixels (n, 2), or None if nearly all are holes."""
    if depth.ndim != 2 or not (depth.dtype.kind == "f" or depth.dtype.str[1:] == "u2"):
        raise GestureSpottingError(
            f"a depth image must be (height, width) uint16 mm or float metres, not {depth.dtype} {depth.shape}"
        )
    shares = (view.original_pixels(pixels) + 0.5) / (view.calibration.width, view.calibration.height)
    x, y = (shares[((shares >= 0) & (shares < 1)).all(axis=1)] * depth.shape[::-1]).astype(int).T
    metres = depth[y, x] / (1.0 if depth.dtype.kind == "f" else 1000.0)
    metres = metres[(metres > SIZES[0] * apparent) & (metres < SIZES[1] * apparent)]
    return float(np.median(metres)) if len(metres) >= 5 else None
