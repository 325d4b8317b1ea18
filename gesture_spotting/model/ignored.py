"""Telling a gesture from motions that were taken for it, and that its user wants ignored."""

from collections.abc import Sequence

import numpy as np

from gesture_spotting.body import Floats

LONGEST = 30  # ticks of a performance that are looked at
_NEWEST = 3


def descriptors(angles: Floats, embedding: Floats) -> Floats:
    """All that is known of each tick (T, F), with zero for an angle that was not seen."""
    return np.concatenate([np.where(np.isnan(angles), 0, angles), embedding], axis=1, dtype=np.float32)


def summary(ticks: Floats | Sequence[Floats]) -> Floats:
    """A performance so far, from its `descriptors`: how it is now, how it has been, and a constant (2 F + 1,)."""
    recent = np.asarray(ticks[-LONGEST:])
    return np.concatenate([recent[-_NEWEST:].mean(axis=0), recent.mean(axis=0), np.ones(1, np.float32)])


def is_ignored(discriminants: Sequence[Floats], summarised: Floats) -> bool:
    """Whether any of a gesture's linear discriminants takes this `summary` for its ignored motion."""
    return any(weights @ summarised > 0 for weights in discriminants)
