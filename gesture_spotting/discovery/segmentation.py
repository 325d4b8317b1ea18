"""Step 1: cut the trajectory at pauses and corners."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from gesture_spotting.body import Bools, Floats, Ints
from gesture_spotting.discovery.trajectory import Span, Trajectory

_PAUSE = 1 / 20  # of the top speed
_STEP = 0.02  # metres along the path between the points at which its direction is taken
_SCALES = (1.5, 3.0, 6.0)  # steps
_CORNER = np.radians(50)
_MIN_EXTENT = 0.08  # metres; anything smaller is jitter


def slow_ticks(speeds: Floats) -> Bools:
    """The pauses among speeds (T,). Jitter can exceed the paper's threshold, so the slowest fifth always counts."""
    return np.asarray(speeds <= max(_PAUSE * np.quantile(speeds, 0.999), np.quantile(speeds, 0.2)))


def cut_into_pieces(trajectory: Trajectory) -> list[Span]:
    """The stretches of movement between pauses and corners, in order."""
    moving, pieces = ~slow_ticks(trajectory.speeds), []
    for run in trajectory.runs:
        for stroke in stretches(moving[run.ticks], run.first):
            if extent(trajectory.poses[stroke.ticks]) > _MIN_EXTENT:
                cuts = np.unique([stroke.first, *stroke.first + corners(trajectory.poses[stroke.ticks]), stroke.last])
                pieces += [Span(first, last) for first, last in pairwise(cuts.tolist())]
    return [piece for piece in pieces if extent(trajectory.poses[piece.ticks]) > _MIN_EXTENT]


def corners(path: Floats) -> Ints:
    """The curvature primal sketch: ticks at which a path (T, D), in metres, turns sharply at every scale.

    Direction is taken along the path's length, not along time. A corner turns through the same angle however
    closely one looks, while an arc flattens out at fine scales and jitter at coarse ones.
    """
    along = arc_lengths(path)
    samples = np.arange(0, along[-1], _STEP)
    if len(samples) < 3:
        return np.zeros(0, int)
    ticks = np.interp(samples, along, np.arange(len(path)))
    tangents = np.gradient(at_ticks(path, ticks), _STEP, axis=0)
    persistent = np.ones(len(samples), bool)
    for scale in reversed(_SCALES):
        response = np.linalg.norm(gaussian_filter1d(tangents, scale, axis=0, order=1, mode="nearest"), axis=1)
        turn = 2 * np.arcsin(np.minimum(response * scale * np.sqrt(np.pi / 2), 1))
        peaks = (turn > _CORNER) & (turn == maximum_filter1d(turn, int(2 * scale) + 1))
        persistent &= peaks if scale == _SCALES[0] else maximum_filter1d(peaks, int(2 * scale) + 1)
    return np.asarray(ticks[persistent].round().astype(int))


def stretches(mask: Bools, offset: int = 0) -> list[Span]:
    """Each unbroken stretch in which the mask holds."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)) + offset
    return [Span(first, stop - 1) for first, stop in edges.reshape(-1, 2).tolist()]


def at_ticks(path: Floats, ticks: Floats) -> Floats:
    """The path (T, D) at fractional ticks."""
    before = np.minimum(ticks.astype(int), len(path) - 2)
    return np.asarray(path[before] + (ticks - before)[:, None] * (path[before + 1] - path[before]))


def arc_lengths(path: Floats, epsilon: float = 0.0) -> Floats:
    """Metres along the path (T, D) at each tick, (T,). `epsilon` is added to each step."""
    return np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1) + epsilon)])


def extent(path: Floats) -> float:
    """The diagonal of the box round a path."""
    return float(np.linalg.norm(np.ptp(path, axis=0)))
