"""Fitting the GMM codebook."""

from collections.abc import Sequence

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.features import Codebook
from gesture_spotting.features.angles import DESCRIPTORS
from gesture_spotting.mixtures import fit_mixture

_SAMPLE = 3000  # ticks that EM sees
_FEWEST = 3  # ticks in which a stream must be seen to get codewords


def fit_codebook(
    descriptor: str, angles: Floats, *, sizes: Sequence[int], softness: float, breadth: float, seed: int
) -> Codebook:
    """One mixture for each stream that the angles (T, D) show, of the size with the shortest description.

    No codeword is narrower than `breadth` times the angles' mean variance, or codewords would tell people apart by
    the joints that never move.
    """
    rng, mixtures = np.random.default_rng(seed), {}
    for stream, columns in DESCRIPTORS[descriptor].streams.items():
        seen = angles[:, columns][~np.isnan(angles[:, columns]).all(axis=1)]
        if len(seen) >= _FEWEST:
            points = seen[rng.permutation(len(seen))[: max(_SAMPLE, 100 * max(sizes))]]
            usual = np.nansum(points, axis=0) / np.maximum((~np.isnan(points)).sum(axis=0), 1)
            points = np.where(np.isnan(points), usual, points)
            mixtures[stream] = fit_mixture(
                points, sizes, seed, min_variance=breadth * float(points.var(axis=0).mean()) + 1e-4
            )
    if not mixtures:
        raise GestureSpottingError("too little of the body is seen to learn from; record at least a few seconds of it")
    return Codebook(descriptor, mixtures, softness)
