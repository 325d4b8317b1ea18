"""How much of what a network learns from is no gesture, and how much of that has to be made up."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gesture_spotting.training.examples.corpus import PoseSequence
from gesture_spotting.training.examples.posture import posture_distance
from gesture_spotting.training.settings import SampleMix


def suited_mix(sequences: Sequence[PoseSequence]) -> SampleMix:
    """Less is made up where the recordings move much between gestures, or many gestures bound one another."""
    movements = np.zeros(2)
    for sequence in sequences:
        is_gesture = np.zeros(len(sequence.times), int)
        for example in sequence.examples:
            is_gesture[example.start : max(example.end, example.due + 2)] = 1
        movements += np.bincount(
            is_gesture[3:], posture_distance(sequence.posture[3:], sequence.posture[:-3]) ** 2, minlength=2
        )
    background = float(np.clip(0.7 * movements[0] / (movements.sum() + 1e-9), SampleMix.background, 0.35))
    gestures = len({example.name for sequence in sequences for example in sequence.examples})
    synthetic = (1 - (background - SampleMix.background) / 0.16) * min(6 / gestures, 1)
    return SampleMix(background=background, synthetic=max(synthetic, 0.2))
