"""Step 6: sequences of atomic components from rest to rest."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from gesture_spotting.body import Floats
from gesture_spotting.discovery.components import CLUTTER, Components
from gesture_spotting.discovery.rests import LONGEST_GESTURE, REACH
from gesture_spotting.discovery.trajectory import Span, Trajectory

_MIN_DEPTH = 0.25  # metres that the body must leave rest by
_UNDER_WAY = 0.15  # of an excursion's height
_MARGIN = 3  # ticks
_MAX_COMPARED = 400


def find_excursions(trajectory: Trajectory, unrest: Floats) -> list[Span]:
    """Each departure from rest and return to it. People in a hurry only come near it, so any deep valley counts."""
    excursions = []
    for run in trajectory.runs:
        # A clip may be cut before the arm comes down, so its ends count as rest.
        profile = np.pad(gaussian_filter1d(unrest[run.ticks], 1), 1)
        valleys, shapes = find_peaks(-np.pad(profile, 1, constant_values=np.inf), prominence=_MIN_DEPTH)
        floors = profile[valleys - 1]
        returns = valleys[(shapes["prominences"] > floors) & (floors < 2 * REACH)] - 1
        for left, right in pairwise(returns.tolist()):
            first, last = np.clip(np.add(_under_way(profile[left : right + 1]), run.first + left - 1), *run).tolist()
            if _MARGIN < last - first < LONGEST_GESTURE:
                excursions.append(Span(first, last))
    return excursions


def sequence_of(excursion: Span, components: Components) -> tuple[int, ...]:
    return tuple(components.kinds[components.within(excursion)].tolist())


def representatives(
    excursions: list[Span], components: Components, seed: int, *, keep_clutter: bool = False
) -> list[Span]:
    """The excursions to compare with one another: a bounded number, drawn evenly from the sequences that recur.

    The paper drops a sequence for one piece of clutter. Among a real tracker's, few would be left.
    """
    by_sequence: dict[tuple[int, ...], list[Span]] = {}
    for index in np.random.default_rng(seed).permutation(len(excursions)):
        sequence = sequence_of(excursions[index], components)
        if keep_clutter or any(kind != CLUTTER for kind in sequence):
            by_sequence.setdefault(sequence, []).append(excursions[index])
    # A sequence seen once takes its turn with the common ones' eighth performances.
    turns = [(turn if len(spans) > 1 else 8, span) for spans in by_sequence.values() for turn, span in enumerate(spans)]
    return [span for _, span in sorted(turns, key=lambda pair: pair[0])[:_MAX_COMPARED]]


def _under_way(profile: Floats) -> Span:
    first, last = (
        np.flatnonzero(profile >= floor + _UNDER_WAY * (profile.max() - floor)) for floor in profile[[0, -1]]
    )
    return Span(max(int(first[0]) - _MARGIN, 0), min(int(last[-1]) + _MARGIN, len(profile) - 1))
