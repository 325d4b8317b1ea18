"""The same motion as another person, camera or robot would give it."""

from __future__ import annotations

import numpy as np

from gesture_spotting.body import HAND, HIPS, INDEX, JOINTS, SIDES, Floats
from gesture_spotting.training.limbs import FINGER_JOINTS, LIMB_JOINTS, PARENT, bones_of, shift_bones
from gesture_spotting.training.knobs import K

_BONE = np.where(np.arange(len(JOINTS)) < INDEX[f"left_{HAND[0]}"], np.arange(len(JOINTS)), PARENT)
_HANDS = [
    [INDEX[f"{side}_{part}"] for part in HAND] + fingers for side, fingers in zip(SIDES, FINGER_JOINTS, strict=True)
]
_IDENTITY = np.eye(3, dtype=np.float32)


def _normal(rng: np.random.Generator, *shape: int) -> Floats:
    return rng.standard_normal(shape, np.float32)


def retime(start: int, end: int, rng: np.random.Generator) -> Floats:
    """Fractional ticks that play [start, end) at another, gently changing speed."""
    speed = np.exp(K["speed"] * rng.uniform(-1, 1) + 0.2 * wander(3 * (end - start), 10, rng)[:, 0])
    ticks = start + np.cumsum(speed) - speed[0]
    return np.asarray(ticks[ticks <= end - 1])


def wander(count: int, period: int, rng: np.random.Generator, columns: int = 1) -> Floats:
    """Smooth noise (count, columns) of about unit size that changes course every `period` ticks."""
    knots = _normal(rng, count // period + 2, columns)
    index, share = np.divmod(np.arange(count), period)
    return np.asarray(knots[index] + (share / period).astype(np.float32)[:, None] * (knots[index + 1] - knots[index]))


def restyle(joints: Floats, rng: np.random.Generator) -> Floats:
    """Another build and manner: each bone a little skewed, and the movement larger or smaller."""
    bones = bones_of(joints)
    skew = K["skew"] * _normal(rng, len(JOINTS), 3, 3)[_BONE]
    change = (bones.transpose(1, 0, 2) @ skew).transpose(1, 0, 2)
    change += np.float32(K["amp"] * rng.uniform(-1, 0.7)) * np.nan_to_num(bones - bones[0])
    return shift_bones(joints, change)


def refilm(joints: Floats, rng: np.random.Generator) -> Floats:
    """Another camera: pitched, rolled, wrong about depth, and noisy."""
    pitch, roll = rng.normal(0, (K["pitch"], 0.05))
    view = _IDENTITY + np.float32([[rng.normal(0, K["depth"]), 0, pitch], [0, 0, roll], [-pitch, -roll, 0]])
    noise = _normal(rng, len(joints), len(JOINTS), 3)[:, _BONE] * np.float32(K["noise"] * rng.random() ** 2)
    if K["fnoise"] and not np.isnan(joints[:, FINGER_JOINTS]).all():
        noise[:, FINGER_JOINTS[0] + FINGER_JOINTS[1]] += np.float32(K["fnoise"] * rng.random()) * _normal(
            rng, len(joints), 12, 3
        )
    return np.asarray((joints.reshape(-1, 3) @ view).reshape(joints.shape) + noise)


def ride(joints: Floats, rng: np.random.Generator) -> Floats:
    """Seen from a robot that drives, turns and jolts."""
    count = len(joints)
    velocity = rng.normal(0, 0.05, 3) * (1, 1, 0) + 0.02 * wander(count, 15, rng, 3) * (1, 1, 0)
    yaw = np.cumsum(rng.normal(0, 0.02) + 0.01 * wander(count, 15, rng)[:, 0])
    pitch = rng.uniform(0, 0.04) * wander(count, int(rng.integers(1, 6)), rng)[:, 0]
    cos, sin = np.cos(yaw), np.sin(yaw)
    view = np.array([[cos, sin, pitch], [-sin, cos, 0 * yaw], [-pitch * cos, -pitch * sin, 1 + 0 * yaw]], np.float32)
    return np.asarray((joints + np.cumsum(velocity, axis=0, dtype=np.float32)[:, None]) @ view.transpose(2, 0, 1))


def hide(joints: Floats, rng: np.random.Generator, *, legs: bool) -> None:
    """Lose sight of some joints, in place."""
    chances = rng.random(5)
    if legs and chances[0] < 0.15:
        joints[:, LIMB_JOINTS["legs"] + (HIPS if chances[0] < 0.05 else [])] = np.nan
    if chances[1] < 0.08:
        joints[:, _HANDS[0] + _HANDS[1]] = np.nan
    elif chances[1] < 0.3:
        lost = np.flatnonzero(wander(len(joints), 4, rng)[:, 0] > rng.normal())
        joints[lost[:, None], FINGER_JOINTS[0] + FINGER_JOINTS[1]] = np.nan
