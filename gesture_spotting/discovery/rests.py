"""Step 5: the positions to which the body keeps returning."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import find_peaks
from scipy.spatial.distance import cdist

from gesture_spotting.body import Bools, Floats
from gesture_spotting.discovery.components import select_by_mdl
from gesture_spotting.discovery.segmentation import slow_ticks, stretches
from gesture_spotting.discovery.trajectory import NEUTRAL_POSE, Span, Trajectory
from gesture_spotting.features.resampling import RATE

REST_RADIUS = 0.3  # metres within which the body is at a position
LONGEST_GESTURE = int(15 * RATE)  # ticks

_SIZES = (1, 2, 3, 5, 8, 12, 17, 24)
_MAX_FITTED = 2000  # ticks
_NOISE_FLOOR = 0.03  # metres
_GAIN_SHARE = 0.8  # of the best gain, within which candidates count as equal


@dataclass(frozen=True, eq=False)
class Rests:
    ticks: list[int]  # a moment that shows each rest position
    distances: Floats  # (T,) metres from the nearest of them
    description_lengths: dict[int, float]  # by number of positions at which the body pauses


def find_rests(trajectory: Trajectory, seed: int) -> Rests:
    """The paper keeps the likeliest pause, but a gesture may be held for longer than people rest between gestures.

    Here a rest is a pause that the body is seldom away from for longer than a gesture lasts, and of several such the
    one nearest the neutral pose. Another is added while there is one in an absence too long for a gesture.
    """
    pauses = slow_ticks(trajectory.speeds)
    pauses[find_peaks(-trajectory.speeds)[0]] = True
    mixture, lengths = select_by_mdl(trajectory.poses[pauses], _SIZES, _MAX_FITTED, _NOISE_FLOOR, seed)
    distances, offsets = cdist(mixture.means, trajectory.poses), np.linalg.norm(mixture.means - NEUTRAL_POSE, axis=1)
    there = distances < REST_RADIUS
    chosen: list[int] = []
    while True:
        resting = there[chosen].any(axis=0)
        absences = _long_absences(resting)
        candidates = [k for k, at in enumerate(there) if not chosen or any(_dwells(at, span) for span in absences)]
        if not candidates:
            return Rests(distances[chosen].argmin(axis=1).tolist(), distances[chosen].min(axis=0), lengths)
        gains = {k: _explained(resting | there[k]) - (_explained(resting) if chosen else 0) for k in candidates}
        chosen.append(min((k for k in gains if gains[k] >= _GAIN_SHARE * max(gains.values())), key=offsets.item))


def _long_absences(resting: Bools) -> list[Span]:
    return [span for span in stretches(~resting) if span.last - span.first > LONGEST_GESTURE]


def _explained(resting: Bools) -> int:
    """The ticks that are at rest or could belong to a gesture."""
    return len(resting) - sum(span.last - span.first for span in _long_absences(resting))


def _dwells(there: Bools, absence: Span) -> bool:
    """Whether the body stays at this position for long, or pauses at it again and again."""
    stays = np.array([stay.last - stay.first for stay in stretches(there[absence.ticks])])
    return bool(stays.sum() > LONGEST_GESTURE or np.sum(stays > RATE / 2) >= 4)
