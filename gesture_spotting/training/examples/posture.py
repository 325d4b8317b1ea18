"""A coarse view of a pose, for finding and comparing examples: which way each limb and the trunk point."""

import numpy as np
from scipy.ndimage import median_filter

from gesture_spotting.body import Floats
from gesture_spotting.features.angles import LIMB_COLUMNS, limb_angles
from gesture_spotting.features.course import waypoints

_COLUMNS = np.concatenate(list(LIMB_COLUMNS.values()))
_ENDS = np.cumsum([len(columns) for columns in LIMB_COLUMNS.values()])
LIMBS = {limb: slice(end - len(LIMB_COLUMNS[limb]), end) for limb, end in zip(LIMB_COLUMNS, _ENDS, strict=True)}

STANDING = np.tile(np.array([0, 0, -1], np.float32), len(_COLUMNS) // 3)
STANDING[LIMBS["trunk"]] *= -1
_WEIGHTS = np.ones_like(STANDING)
_WEIGHTS[LIMBS["trunk"]] = 1.5

_SIGNATURE_SHARES = np.linspace(0.25, 0.999, 6)


def postures(joints: Floats) -> Floats:
    """(T, J, 3) to (T, P), free of one-tick glitches. A limb that is out of view counts as hanging."""
    angles = limb_angles(joints)[:, _COLUMNS]
    return np.asarray(median_filter(np.where(np.isnan(angles), STANDING, angles), size=(3, 1), mode="nearest"))


def apart(first: Floats, second: Floats) -> Floats:
    """The distance between postures. One straight arm lifted to the horizontal is 2."""
    return np.asarray(np.linalg.norm((first - second) * _WEIGHTS, axis=-1))


def signature(posture: Floats) -> Floats:
    """A movement as one vector, whose distance to another is their postures' root-mean-square distance."""
    return waypoints(posture * _WEIGHTS / np.sqrt(len(_SIGNATURE_SHARES)), _SIGNATURE_SHARES)
