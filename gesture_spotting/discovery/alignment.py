"""Beyond the paper: re-estimation with one left-right HMM a gesture.

Cutting at rests joins gestures that follow without a pause and splits those that pass through rest. Decoding the
whole trajectory with what was found mends both, and recovers the performances that were dropped as clutter.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.spatial.distance import cdist

from gesture_spotting.body import Floats, Ints
from gesture_spotting.discovery.merging import resampled
from gesture_spotting.discovery.trajectory import Span, Trajectory

_TICKS_PER_STATE = 2
_FILLER_COST = 0.8  # what a tick outside every gesture costs, as a share of its distance from rest
_ENTRY_COST = 1.5  # what starting a gesture costs, in metres summed over ticks
_ROUNDS = 2
_INLIER_SHARE = 0.4  # a residual under this share of the distance from rest is never an outlier
_OUTLIER_RATIO = 2.0  # times the residual of a gesture's better performances
_BLOCK = 2048  # ticks


def reestimate(trajectory: Trajectory, from_rest: Floats, examples: Sequence[Span]) -> list[list[Span]]:
    """Every performance of each gesture, by Viterbi training from one example. `from_rest` is in metres, (T,)."""
    if not examples:
        return []
    poses = trajectory.poses
    chains = [resampled(poses[span.ticks], max((span.last - span.first) // _TICKS_PER_STATE, 5)) for span in examples]
    means, firsts = np.vstack(chains), np.cumsum([0, *map(len, chains)])
    for _ in range(_ROUNDS):
        states, spans = _decode_all(trajectory, _FILLER_COST * from_rest, means, firsts)
        residuals = np.linalg.norm(poses - means[states], axis=1)
        performances = [
            _without_outliers([span for span in spans if first <= states[span.first] < stop], residuals, from_rest)
            for first, stop in pairwise(firsts)
        ]
        ticks = np.array([tick for own in performances for a, b in own for tick in range(a, b + 1)], int)
        np.add.at(means, states[ticks], poses[ticks])
        means /= 1 + np.bincount(states[ticks], minlength=len(means))[:, None]
    return performances


def _without_outliers(spans: list[Span], residuals: Floats, from_rest: Floats) -> list[Span]:
    """Other motion may fit a gesture better than it fits rest, but much worse than its true performances do."""
    fits = np.array([residuals[span.ticks].mean() for span in spans])
    good = np.sort(fits)[max(1, len(fits) // 4)] if len(fits) > 1 else np.inf
    limits = [max(_OUTLIER_RATIO * good, _INLIER_SHARE * from_rest[span.ticks].mean()) for span in spans]
    return [span for span, fit, limit in zip(spans, fits, limits, strict=True) if fit < limit]


def _decode_all(trajectory: Trajectory, outside: Floats, means: Floats, firsts: Ints) -> tuple[Ints, list[Span]]:
    states, spans = np.empty(len(outside), int), []
    for run in trajectory.runs:
        states[run.ticks], own = decode(trajectory.poses[run.ticks], outside[run.ticks], means, firsts)
        spans += [Span(run.first + span.first, run.first + span.last) for span in own]
    return states, spans


def decode(poses: Floats, outside: Floats, means: Floats, firsts: Ints) -> tuple[Ints, list[Span]]:
    """The cheapest path: each tick's state, or -1 outside the gestures, and each gesture's span.

    Chain k has the states from `firsts[k]` up to `firsts[k + 1]`. A tick of `poses` (T, D) costs its distance from
    its state's row of `means` (S, D), or else `outside` (T,), and may stay, advance one state or skip one.
    """
    lasts, entries = firsts[1:] - 1, firsts[:-1]
    moves = np.empty((len(poses), len(means)), np.int8)
    exits = np.full(len(poses), -1)
    options, costs, between = np.full((3, len(means)), np.inf), np.full(len(means), np.inf), 0.0
    unskippable = np.concatenate([entries, entries + 1])
    for block in range(0, len(poses), _BLOCK):
        for tick, emission in enumerate(cdist(poses[block : block + _BLOCK], means), start=block):
            options[0], options[1, 1:], options[2, 2:] = costs, costs[:-1], costs[:-2]
            options[1, entries], options[2, unskippable] = between + _ENTRY_COST, np.inf
            moves[tick] = options.argmin(axis=0)
            costs = options.min(axis=0) + emission
            between += outside[tick]
            if costs[best := lasts[costs[lasts].argmin()]] < between:
                between, exits[tick] = costs[best], best
    return _trace_back(moves, exits, set(entries.tolist()))


def _trace_back(moves: Ints, exits: Ints, entries: set[int]) -> tuple[Ints, list[Span]]:
    states, spans, state, last = np.full(len(exits), -1), [], -1, 0
    for tick in reversed(range(len(exits))):
        if state < 0:
            state, last = int(exits[tick]), tick
        if state >= 0:
            states[tick], move = state, int(moves[tick, state])
            if move and state in entries:
                spans.append(Span(tick, last))
                state = -1
            else:
                state -= move
    return states, spans[::-1]
