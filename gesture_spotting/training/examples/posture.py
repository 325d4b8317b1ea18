"""A coarse view of a pose, for finding and comparing examples: which way each limb and the trunk point."""

import numpy as np
from scipy.ndimage import median_filter

from gesture_spotting.body import Floats
from gesture_spotting.features.arc_length import waypoints
from gesture_spotting.features.kinematics import ARMS, LEGS, TRUNK
from gesture_spotting.features.layout import FeatureLayout, named

_LAYOUT = FeatureLayout("posture", named("direction", ARMS[0][:2], ARMS[1][:2], *LEGS, TRUNK[:1]))
LIMBS = {"left_arm": slice(0, 6), "right_arm": slice(6, 12), "legs": slice(12, 24), "trunk": slice(24, 27)}

STANDING = np.tile(np.array([0, 0, -1], np.float32), len(_LAYOUT.features))
STANDING[LIMBS["trunk"]] *= -1
_WEIGHTS = np.ones_like(STANDING)
_WEIGHTS[LIMBS["trunk"]] = 1.5

_SIGNATURE_SHARES = np.linspace(0.25, 0.999, 6)


def postures(joints: Floats) -> Floats:
    """(T, J, 3) to (T, P), free of one-tick glitches. A limb that is out of view counts as hanging."""
    angles = _LAYOUT.compute(joints)
    return np.asarray(median_filter(np.where(np.isnan(angles), STANDING, angles), size=(3, 1), mode="nearest"))


def posture_distance(first: Floats, second: Floats) -> Floats:
    """The distance between postures. One straight arm lifted to the horizontal is 2."""
    return np.asarray(np.linalg.norm((first - second) * _WEIGHTS, axis=-1))


def signature(posture: Floats) -> Floats:
    """A movement as one vector, whose distance to another is their postures' root-mean-square distance."""
    return waypoints(posture * _WEIGHTS / np.sqrt(len(_SIGNATURE_SHARES)), _SIGNATURE_SHARES)
