"""Step 6: sequences of atomic components from rest to rest."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from gesture_spotting.body import Floats
from gesture_spotting.discovery.components import CLUTTER, Components
from gesture_spotting.discovery.rests import LONGEST_GESTURE, REST_RADIUS
from gesture_spotting.discovery.trajectory import Span, Trajectory

_MIN_DEPTH = 0.25  # metres that the body must leave rest by
_ONSET_SHARE = 0.15  # of an excursion's height
_MARGIN = 3  # ticks
_MAX_COMPARED = 400


def find_excursions(trajectory: Trajectory, from_rest: Floats) -> list[Span]:
    """Each departure and return, from the metres to rest (T,). Hurried people only come near, so a valley counts."""
    excursions = []
    for run in trajectory.runs:
        # A clip may be cut before the arm comes down, so its ends count as rest.
        profile = np.pad(gaussian_filter1d(from_rest[run.ticks], 1), 1)
        valleys, shapes = find_peaks(-np.pad(profile, 1, constant_values=np.inf), prominence=_MIN_DEPTH)
        floors = profile[valleys - 1]
        returns = valleys[(shapes["prominences"] > floors) & (floors < 2 * REST_RADIUS)] - 1
        for left, right in pairwise(returns.tolist()):
            first, last = np.clip(np.add(_active_part(profile[left : right + 1]), run.first + left - 1), *run).tolist()
            if _MARGIN < last - first < LONGEST_GESTURE:
                excursions.append(Span(first, last))
    return excursions


def representatives(
    excursions: list[Span], components: Components, seed: int, *, keep_clutter: bool = False
) -> list[Span]:
    """The excursions to compare with one another: a bounded number, drawn evenly from the sequences that recur.

    The paper drops a sequence for one piece of clutter. Among a real tracker's, few would be left.
    """
    by_sequence: dict[tuple[int, ...], list[Span]] = {}
    for index in np.random.default_rng(seed).permutation(len(excursions)):
        sequence = components.sequence(excursions[index])
        if keep_clutter or any(kind != CLUTTER for kind in sequence):
            by_sequence.setdefault(sequence, []).append(excursions[index])
    # A sequence seen once takes its turn with the common ones' eighth performances.
    turns = [(turn if len(spans) > 1 else 8, span) for spans in by_sequence.values() for turn, span in enumerate(spans)]
    return [span for _, span in sorted(turns, key=lambda pair: pair[0])[:_MAX_COMPARED]]


def _active_part(profile: Floats) -> Span:
    first, last = (
        np.flatnonzero(profile >= floor + _ONSET_SHARE * (profile.max() - floor)) for floor in profile[[0, -1]]
    )
    return Span(max(int(first[0]) - _MARGIN, 0), min(int(last[-1]) + _MARGIN, len(profile) - 1))
