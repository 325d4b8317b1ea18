"""Recordings in other units or axes: put right where a body's size or a frame rate leaves no doubt, else named."""

import logging
from pathlib import Path

import numpy as np

from gesture_spotting.body import BONES, HIPS, SHOULDERS, Floats
from gesture_spotting.errors import GestureSpottingError

# Seconds in each unit, by how a column's name ends.
TIME_UNITS = {
    **dict.fromkeys(("", "_s", "_sec", "_seconds"), 1.0),
    **dict.fromkeys(("_ms", "_msec", "_milliseconds"), 1e-3),
    "_us": 1e-6,
    "_ns": 1e-9,
}

_ENOUGH = 10  # rows to judge by

logger = logging.getLogger(__name__)


def time_unit(path: Path, times: Floats) -> float:
    """Seconds in a unit of a column that names none, from one person's times."""
    steps = np.diff(times)
    steps = steps[steps > 0]
    if len(steps) < _ENOUGH or (step := float(np.quantile(steps, 0.25))) < 1:
        return 1.0
    for unit in (1e-3, 1e-6, 1e-9):
        if 0.004 <= step * unit <= 0.5:
            return unit
    raise GestureSpottingError(
        f"{path}: time steps by {step:g}, which is too long; if it counts frames, name it frame and give --frame-rate"
    )


def length_unit(path: Path, joints: Floats) -> float:
    """Metres in a unit of (N, joints, 3), from the length of the bones, which is about 0.3 m."""
    tails, heads = np.transpose(BONES)
    bone = float(np.nanmedian(np.linalg.norm(joints[:, tails] - joints[:, heads], axis=2)))
    if bone < 3:
        return 1.0
    for name, unit in (("centimetres", 1e-2), ("millimetres", 1e-3)):
        if 0.17 < bone * unit < 0.6:
            logger.warning("%s: positions are in %s; read as such", path, name)
            return unit
    raise GestureSpottingError(f"{path}: a typical bone is {bone:.3g} long; positions must be in metres")


def check_upright(path: Path, joints: Floats) -> None:
    """Name a recording in which the trunk always lies along another axis than z."""
    trunks = joints[:, SHOULDERS].mean(axis=1) - joints[:, HIPS].mean(axis=1)
    lengths = np.linalg.norm(trunks, axis=1, keepdims=True)
    trunks = trunks[lengths[:, 0] > 0] / lengths[lengths[:, 0] > 0]
    if len(trunks) < _ENOUGH or np.mean(trunks[:, 2] > 0.5) > 0.02:
        return
    usual = np.median(trunks, axis=0)
    axis = int(np.abs(usual).argmax())
    if abs(usual[axis]) < 0.85:
        return
    cause = f"{path}: the person's head is always toward {'+' if usual[axis] > 0 else '-'}{'xyz'[axis]}"
    ahead, _, height = np.nanmedian(joints[:, HIPS], axis=(0, 1))
    if axis == 2 or ahead < 0.5 or height > 0.5:
        raise GestureSpottingError(f"{cause}; axes must be x away from the camera, y to its left and z up")
    logger.warning("%s; taken to be lying down, since z must be up", cause)
