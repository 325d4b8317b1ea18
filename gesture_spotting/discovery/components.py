"""Steps 2 to 4: the component space, its clutter, and the atomic components that MDL finds in the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.interpolate import CubicSpline
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from gesture_spotting.body import Bools, Floats, Ints
from gesture_spotting.discovery.trajectory import Span
from gesture_spotting.mixtures import Mixture, fit_mixtures

CLUTTER = -1

_POINTS = 20
_VARIANCE_KEPT = 0.95
_MAX_NEIGHBOURS = 15
_SIZES = (1, 2, 3, 4, 6, 8, 11, 14, 18, 23, 29, 36, 45, 56, 70)
_MAX_FITTED = 3000  # pieces; more would only take longer
_NOISE_FLOOR = 0.02  # metres; finer differences are the tracker's


@dataclass(frozen=True, eq=False)
class Components:
    pieces: list[Span]
    points: Floats  # (pieces, d) in component space
    assignments: Ints  # (pieces,) each one's atomic component, or CLUTTER
    description_lengths: dict[int, float]  # by number of components

    def sequence(self, span: Span) -> tuple[int, ...]:
        """The components of the pieces whose middles lie in this span."""
        return tuple(self.assignments[slice(*np.searchsorted(self._middles, span))].tolist())

    @cached_property
    def _middles(self) -> Floats:
        return np.asarray(np.reshape(self.pieces, (-1, 2)).mean(axis=1))


def find_components(poses: Floats, pieces: list[Span], seed: int) -> Components:
    """Cluster the pieces of a trajectory's poses (T, D)."""
    assignments = np.full(len(pieces), CLUTTER)
    if len(pieces) < 6:
        return Components(pieces, np.zeros((len(pieces), 2)), assignments, {})
    points = component_space(poses, pieces)
    kept = ~is_clutter(points, seed)
    sizes = [size for size in _SIZES if size <= max(kept.sum() / 3, 1)]
    mixture, lengths = select_by_mdl(points[kept], sizes, _MAX_FITTED, _NOISE_FLOOR, seed)
    assignments[kept] = mixture.assign(points[kept])
    return Components(pieces, points, assignments, lengths)


def select_by_mdl(
    points: Floats, sizes: Sequence[int], most: int, noise: float, seed: int
) -> tuple[Mixture, dict[int, float]]:
    """The best mixture for at `most` so many points (N, D), none narrower than `noise`, and each size's length."""
    sample = np.random.default_rng(seed).permutation(points)[:most]
    lengths = {m: m.description_length(sample) for m in fit_mixtures(sample, sizes, seed, min_variance=noise**2)}
    return min(lengths, key=lengths.__getitem__), {len(mixture): length for mixture, length in lengths.items()}


def component_space(poses: Floats, pieces: list[Span]) -> Floats:
    """Each piece as twenty points of its spline and its relative duration, reduced by PCA."""
    durations = np.diff(pieces)[:, 0]
    shapes = np.empty((len(pieces), _POINTS * poses.shape[1]))
    for duration in np.unique(durations):
        alike = np.flatnonzero(durations == duration)
        paths = np.array([poses[pieces[index].ticks] for index in alike])
        spline = CubicSpline(np.linspace(0, 1, duration + 1), paths, axis=1)
        shapes[alike] = spline(np.linspace(0, 1, _POINTS)).reshape(len(alike), -1) / np.sqrt(_POINTS)
    relative = (durations - durations.min()) / max(int(np.ptp(durations)), 1)
    vectors = np.column_stack([shapes, relative / np.sqrt(_POINTS)])
    return np.asarray(PCA(_VARIANCE_KEPT).fit_transform(vectors))


def is_clutter(points: Floats, seed: int) -> Bools:
    """Of two Gaussians fitted to each point's mean distance from its neighbours, those under the wider."""
    count = int(np.clip(len(points) // 50, 2, _MAX_NEIGHBOURS))
    distances = NearestNeighbors(n_neighbors=count).fit(points).kneighbors()[0].mean(axis=1, keepdims=True)
    (mixture,) = fit_mixtures(distances, [2], seed)
    wider = mixture.assign(distances) == mixture.variances.argmax()
    return np.asarray(wider & (distances[:, 0] > np.median(distances)))
