"""How much of what a network learns from is no gesture, and how much of that has to be made up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gesture_spotting.training.examples.corpus import Take
from gesture_spotting.training.examples.posture import apart


@dataclass(frozen=True, kw_only=True)
class Mix:
    background: float = 0.15  # share of the stream that is recorded motion to ignore
    invention: float = 1.0  # from 0 to 1: how far made-up motion must stand in for what people really do

    @classmethod
    def suited_to(cls, takes: Sequence[Take]) -> Mix:
        """Less is made up where the recordings move much between gestures, or many gestures bound one another."""
        movements = np.zeros(2)
        for take in takes:
            is_gesture = np.zeros(len(take.times), int)
            for example in take.examples:
                is_gesture[example.start : max(example.end, example.shown + 2)] = 1
            movements += np.bincount(is_gesture[3:], apart(take.posture[3:], take.posture[:-3]) ** 2, minlength=2)
        background = float(np.clip(0.7 * movements[0] / (movements.sum() + 1e-9), cls.background, 0.35))
        gestures = len({example.name for take in takes for example in take.examples})
        invention = (1 - (background - cls.background) / 0.16) * min(6 / gestures, 1)
        return cls(background=background, invention=max(invention, 0.2))

    @property
    def near_misses(self) -> float:
        return 0.15 * self.invention

    @property
    def stray_arms(self) -> float:
        return 0.05 * self.invention
