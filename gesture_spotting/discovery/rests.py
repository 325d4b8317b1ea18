"""Step 5: the positions to which the body keeps returning."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from gesture_spotting.body import Bools, Floats
from gesture_spotting.discovery.segmentation import slow_ticks, stretches
from gesture_spotting.discovery.trajectory import Span, Trajectory
from gesture_spotting.features.resampling import RATE
from gesture_spotting.mixtures import fit_mixtures

REACH = 0.3  # metres within which the body is at a position
LONGEST_GESTURE = int(15 * RATE)  # ticks

_SIZES = (1, 2, 3, 5, 8, 12, 17, 24)
_MAX_FITTED = 2000  # ticks
_GRAIN = 0.03  # metres


@dataclass(frozen=True, eq=False)
class Rests:
    ticks: list[int]  # a moment that shows each rest position
    distances: Floats  # (T,) from the nearest of them
    description_lengths: dict[int, float]  # by number of positions at which the body pauses


def find_rests(trajectory: Trajectory, seed: int) -> Rests:
    """The paper keeps the likeliest pause, but a gesture may be held for longer than people rest between gestures.

    What sets a rest apart is that the body is never away from it for long. So the first is the one with the shortest
    absences, and another is added for as long as one explains an absence that is too long for a gesture.
    """
    slow = trajectory.poses[slow_ticks(trajectory.speeds)]
    fitted = np.random.default_rng(seed).permutation(slow)[:_MAX_FITTED]
    mixtures = fit_mixtures(fitted, _SIZES, seed, min_variance=_GRAIN**2)
    lengths = {len(mixture): mixture.description_length(fitted) for mixture in mixtures}
    distances = cdist(min(mixtures, key=lambda mixture: lengths[len(mixture)]).means, trajectory.poses)
    there = distances < REACH
    chosen: list[int] = []
    while True:
        resting = there[chosen].any(axis=0)
        absences = [span for span in stretches(~resting) if span.last - span.first > LONGEST_GESTURE]
        candidates = [k for k, at in enumerate(there) if not chosen or any(_is_base(at, span) for span in absences)]
        if not candidates:
            return Rests(distances[chosen].argmin(axis=1).tolist(), distances[chosen].min(axis=0), lengths)
        chosen.append(min(candidates, key=lambda k: _absence(resting | there[k])))


def _absence(resting: Bools) -> float:
    return float(np.sum(np.diff(np.flatnonzero(resting), prepend=-1, append=len(resting)) ** 2.0))


def _is_base(there: Bools, absence: Span) -> bool:
    """Whether the body stays at this position for long, or pauses at it again and again."""
    stays = np.array([stay.last - stay.first for stay in stretches(there[absence.ticks])])
    return bool(stays.sum() > LONGEST_GESTURE or np.sum(stays > RATE / 2) >= 4)
