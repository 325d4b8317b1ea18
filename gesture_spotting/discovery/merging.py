"""Step 7: join the sequences that are one gesture, with the number of gestures chosen by MDL."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from gesture_spotting.body import Floats, Ints
from gesture_spotting.discovery.segmentation import arc_lengths, at_ticks, extent
from gesture_spotting.discovery.trajectory import Span, Trajectory

MIN_REPEATS = 2

_POINTS = 20
_NEIGHBOUR = 4
_DIMENSIONS = 13  # ways in which performances of one gesture differ; warped distances have no coordinates to count
_NOISE_FLOOR = 0.04  # metres
_MAX_GESTURES = 60
_TIGHT_SPREAD, _LOOSE_SPREAD = 0.17, 0.25
_SEPARATION, _SMALL_SAMPLE_PENALTY = 0.88, 0.7


@dataclass(frozen=True, eq=False)
class Clustering:
    examples: list[Span]  # the most typical performance of each gesture
    description_lengths: dict[int, float]  # by number of clusters


def merge(trajectory: Trajectory, excursions: list[Span]) -> Clustering:
    """Cluster whole excursions. Any motion falls into clusters, so only those that are tight count as gestures."""
    if len(excursions) <= MIN_REPEATS:
        return Clustering([], {})
    paths = [trajectory.poses[span.ticks] for span in excursions]
    distances = warped_distances(paths)
    clusters, lengths = cluster(distances)
    # Where gestures come many times each, a mere pair is two slips of one of them.
    fewest = MIN_REPEATS + (np.median(np.bincount(clusters)[clusters]) > 3 * MIN_REPEATS)
    examples: dict[Span, float] = {}
    for members in (np.flatnonzero(clusters == k) for k in np.unique(clusters)):
        if len(members) >= fewest:
            spreads = np.median(np.sort(distances[np.ix_(members, members)])[:, 1:], axis=1)
            typical, spread = members[spreads.argmin()], spreads.min()
            outsiders = np.sort(np.delete(distances[typical], members))[:_NEIGHBOUR]
            separation = spread / outsiders.mean() if len(outsiders) else np.inf
            relative_spread = float(spread) / extent(paths[typical])
            if _recurs(len(members), relative_spread, separation):
                examples[excursions[typical]] = relative_spread
    # Aimless motion now and then forms a loose cluster, so one tight gesture must show that the person repeats things.
    return Clustering(list(examples) if min(examples.values(), default=np.inf) < _TIGHT_SPREAD else [], lengths)


def _recurs(count: int, relative_spread: float, separation: float) -> bool:
    """Whether so many movements are too alike for chance.

    The distance between them is `relative_spread` of their extent, and `separation` of that to other motion.
    """
    is_tight, is_separate = relative_spread < _TIGHT_SPREAD, separation < _SEPARATION - _SMALL_SAMPLE_PENALTY / count
    if count == MIN_REPEATS:
        return is_tight and is_separate
    return is_tight or (is_separate and relative_spread < _LOOSE_SPREAD)


def resampled(path: Floats, count: int = _POINTS) -> Floats:
    """A path (T, D) as (count, D), spaced half by time and half by distance so that a hold does not dominate."""
    along = arc_lengths(path, 1e-9)
    progress = (along / along[-1] + np.linspace(0, 1, len(path))) / 2
    return at_ticks(path, np.interp(np.linspace(0, 1, count), progress, np.arange(len(path))))


def warped_distances(paths: Sequence[Floats]) -> Floats:
    """The mean distance between each two paths under dynamic time warping, (N, N). All pairs advance together."""
    shapes = np.array([resampled(path) for path in paths], np.float32).transpose(1, 0, 2)
    norms = (shapes**2).sum(axis=2)
    pairs = np.triu_indices(len(paths), 1)
    above = np.full((_POINTS + 1, len(pairs[0])), np.inf, np.float32)
    above[0] = 0
    for points, norm in zip(shapes, norms, strict=True):
        squares = norm[:, None] + norms[:, None] - 2 * points @ shapes.transpose(0, 2, 1)
        row = np.full_like(above, np.inf)
        for column, cost in enumerate(np.sqrt(np.maximum(squares[:, pairs[0], pairs[1]], 0))):
            row[column + 1] = cost + np.minimum(np.minimum(above[column + 1], row[column]), above[column] + cost)
        above = row
    return np.asarray(squareform(above[-1].astype(float) / (2 * _POINTS)))


def cluster(distances: Floats) -> tuple[Ints, dict[int, float]]:
    """From distances (N, N): each path's cluster (N,), and the description length at each number of clusters."""
    # A kick varies more than a bow does, so distances count relative to those between near neighbours.
    ranked = np.sort(distances, axis=1)
    local = ranked[:, np.clip(len(distances) // 12, 2, _NEIGHBOUR)] + 1e-6
    tree = linkage(squareform(distances / np.sqrt(local * local[:, None]), checks=False), "ward")
    sizes = range(1, min(len(distances), _MAX_GESTURES) + 1)
    cuts = {size: fcluster(tree, size, "maxclust") for size in sizes}
    prior = max(float(np.quantile(ranked[:, 1], 0.4)), 2 * _NOISE_FLOOR) ** 2  # a looped recording has no spread
    lengths = {size: _description_length(distances**2, clusters, prior) for size, clusters in cuts.items()}
    return cuts[min(lengths, key=lengths.__getitem__)], lengths


def _description_length(squares: Floats, clusters: Ints, prior: float) -> float:
    """MDL of one round Gaussian a cluster. The prior variance keeps a cluster of one from looking perfect."""
    members = (clusters == np.unique(clusters)[:, None]).astype(float)
    counts, total = members.sum(axis=1), len(clusters)
    scatter = ((members @ squares) * members).sum(axis=1) / (2 * counts)
    variances = (scatter + prior) / counts + _NOISE_FLOOR**2
    fit = counts @ (_DIMENSIONS / 2 * np.log(variances) - np.log(counts / total))
    return float(fit + len(counts) * (_DIMENSIONS + 2) / 2 * np.log(total))
