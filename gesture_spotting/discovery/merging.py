"""Step 7: join the sequences that are one gesture, with the number of gestures chosen by MDL."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from gesture_spotting.body import Floats, Ints
from gesture_spotting.discovery.segmentation import at_ticks, extent
from gesture_spotting.discovery.trajectory import Span, Trajectory

MIN_REPEATS = 2

_POINTS = 20
_NEIGHBOUR = 4
_DIMENSIONS = 13  # ways in which performances of one gesture differ; warped distances have no coordinates to count
_GRAIN = 0.04  # metres
_MAX_GESTURES = 60
_TIGHT, _LOOSE = 0.17, 0.25
_APART, _CHANCE = 0.88, 0.7


@dataclass(frozen=True, eq=False)
class Merged:
    examples: list[Span]  # the most typical performance of each gesture
    description_lengths: dict[int, float]  # by number of clusters


def merge(trajectory: Trajectory, excursions: list[Span]) -> Merged:
    """Cluster whole excursions. Any motion falls into clusters, so only those that are tight count as gestures."""
    if len(excursions) <= MIN_REPEATS:
        return Merged([], {})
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
            looseness = float(spread) / extent(paths[typical])
            if _recurs(len(members), looseness, separation):
                examples[excursions[typical]] = looseness
    # Aimless motion now and then forms a loose cluster, so one tight gesture must show that the person repeats things.
    return Merged(list(examples) if min(examples.values(), default=np.inf) < _TIGHT else [], lengths)


def _recurs(count: int, looseness: float, separation: float) -> bool:
    """Whether so many movements are too alike for chance.

    The distance between them is `looseness` of their extent, and `separation` of their distance from other motion.
    """
    stands_apart = separation < _APART - _CHANCE / count
    if count == MIN_REPEATS:
        return looseness < _TIGHT and stands_apart
    return looseness < (_LOOSE if stands_apart else _TIGHT)


def resampled(path: Floats, count: int = _POINTS) -> Floats:
    """Points spaced half by time and half by distance, so that a long hold does not crowd out the movement."""
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1) + 1e-9)])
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
    """Each path's cluster, and the description length at each number of clusters."""
    # A kick varies more than a bow does, so distances count relative to those between near neighbours.
    ranked = np.sort(distances, axis=1)
    local = ranked[:, np.clip(len(distances) // 12, 2, _NEIGHBOUR)] + 1e-6
    tree = linkage(squareform(distances / np.sqrt(local * local[:, None]), checks=False), "ward")
    sizes = range(1, min(len(distances), _MAX_GESTURES) + 1)
    cuts = {size: fcluster(tree, size, "maxclust") for size in sizes}
    prior = max(float(np.quantile(ranked[:, 1], 0.4)), 2 * _GRAIN) ** 2  # a looped recording repeats itself exactly
    lengths = {size: _description_length(distances**2, clusters, prior) for size, clusters in cuts.items()}
    return cuts[min(lengths, key=lengths.__getitem__)], lengths


def _description_length(squares: Floats, clusters: Ints, prior: float) -> float:
    """MDL of one round Gaussian a cluster. The prior variance keeps a cluster of one from looking perfect."""
    members = (clusters == np.unique(clusters)[:, None]).astype(float)
    counts, total = members.sum(axis=1), len(clusters)
    scatter = ((members @ squares) * members).sum(axis=1) / (2 * counts)
    variances = (scatter + prior) / counts + _GRAIN**2
    fit = counts @ (_DIMENSIONS / 2 * np.log(variances) - np.log(counts / total))
    return float(fit + len(counts) * (_DIMENSIONS + 2) / 2 * np.log(total))
