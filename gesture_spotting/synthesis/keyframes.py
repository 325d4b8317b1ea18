"""The notation in which moves are written.

Angles are degrees, and all zero is standing straight with the arms down and the palms facing the thighs.
A value is a number, or a pair between which each person has a habit. What a key leaves out is at rest.

| Part | Channel | Positive is |
|---|---|---|
| arm | forward, side | the upper arm lifted that way, relative to the trunk |
| | twist | the upper arm turned outward |
| | elbow | bent |
| | palm | turned down, with the forearm pointing forward |
| | wrist | bent back |
| | curl, index | the fingers, and the index finger, closed: 90 is a fist |
| leg | forward, side | the thigh lifted that way, relative to the vertical |
| | knee | bent |
| trunk | lean, tilt, twist | forward, to the left, to the left |
| | nod | the head forward |
| | shrug, hop | centimetres up, of the shoulders and of the whole body |
| | speed | centimetres a second forward |
| | turn | the whole body to the left |
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gesture_spotting.body import SIDES, Floats

type Value = float | tuple[float, float]
type Part = dict[str, Value]

_ARM = {"forward": 2, "side": 7, "twist": -10, "elbow": 12, "palm": 15, "wrist": 0, "curl": 30, "index": 25}
_LEG = {"forward": 1, "side": 2, "knee": 3}
_TRUNK = dict.fromkeys(("lean", "tilt", "twist", "nod", "shrug", "hop", "speed", "turn"), 0)
_LIMBS = {f"{side}_{limb}": rest for limb, rest in (("arm", _ARM), ("leg", _LEG)) for side in SIDES}
_REST = {f"{part}.{name}": value for part, rest in {"trunk": _TRUNK, **_LIMBS}.items() for name, value in rest.items()}

CHANNEL = {name: index for index, name in enumerate(_REST)}
REST = np.array(list(_REST.values()), dtype=float)

_OPPOSITE = [CHANNEL[n.replace("left", "right") if "left" in n else n.replace("right", "left")] for n in CHANNEL]
_MIRROR_SIGN = np.array([-1 if name in ("trunk.tilt", "trunk.twist", "trunk.turn") else 1 for name in CHANNEL])


def channels(part: str) -> list[int]:
    """The channels of `trunk`, `left_arm` and so on, in the order of the table above."""
    return [index for name, index in CHANNEL.items() if name.startswith(f"{part}.")]


def mirrored(poses: Floats) -> Floats:
    return np.asarray(poses[..., _OPPOSITE] * _MIRROR_SIGN)


@dataclass(frozen=True, eq=False)
class Key:
    """A pose, as the two ends of its range, and the seconds taken to reach it."""

    seconds: float
    low: Floats
    high: Floats

    def pose(self, habit: Floats) -> Floats:
        return self.low + habit * (self.high - self.low)

    def mirror(self) -> Key:
        return Key(self.seconds, mirrored(self.low), mirrored(self.high))


@dataclass(frozen=True)
class Move:
    """From rest through `enter`, then held or round `loop`, then through `leave` back to rest."""

    enter: Sequence[Key]
    hold: tuple[float, float] = (0, 0)  # seconds
    loop: Sequence[Key] = ()
    cycles: tuple[int, int] = (3, 5)
    leave: Sequence[Key] = ()
    settle: float = 0.6  # seconds from the last key to rest
    either_side: bool = True
    is_posture: bool = False  # getting up again is no part of it


def key(seconds: float, *parts: Part) -> Key:
    low, high = REST.copy(), REST.copy()
    for part in parts:
        for name, value in part.items():
            low[CHANNEL[name]], high[CHANNEL[name]] = value if isinstance(value, tuple) else (value, value)
    return Key(seconds, low, high)


class _Parts:
    def __init__(self, *names: str) -> None:
        self._names = names

    def __call__(self, base: Part | None = None, /, **values: Value) -> Part:
        """These channels of the part, over those of `base`."""
        return {**(base or {}), **{f"{part}.{name}": v for part in self._names for name, v in values.items()}}


trunk = _Parts("trunk")
arm, other_arm, arms = _Parts("right_arm"), _Parts("left_arm"), _Parts("left_arm", "right_arm")
leg, other_leg, legs = _Parts("right_leg"), _Parts("left_leg"), _Parts("left_leg", "right_leg")
