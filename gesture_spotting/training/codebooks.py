"""Fitting the GMM codebook."""

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.features import Codebook
from gesture_spotting.features.layout import FeatureLayout
from gesture_spotting.mixtures import fit_mixture
from gesture_spotting.training.settings import CodebookSettings

_SAMPLE = 3000  # ticks that EM sees
_FEWEST = 3  # ticks in which a stream must be seen to get codewords


def fit_codebook(layout: FeatureLayout, angles: Floats, settings: CodebookSettings, seed: int) -> Codebook:
    """One mixture for each stream that the angles (T, D) show, of the size with the shortest description."""
    rng, mixtures = np.random.default_rng(seed), {}
    for stream, features in layout.streams.items():
        columns = layout.columns(features)
        seen = angles[:, columns][~np.isnan(angles[:, columns]).all(axis=1)]
        if len(seen) >= _FEWEST:
            points = seen[rng.permutation(len(seen))[: max(_SAMPLE, 100 * max(settings.sizes))]]
            usual = np.nansum(points, axis=0) / np.maximum((~np.isnan(points)).sum(axis=0), 1)
            points = np.where(np.isnan(points), usual, points)
            least = settings.breadth * float(points.var(axis=0).mean()) + 1e-4
            mixtures[stream] = fit_mixture(points, settings.sizes, seed, min_variance=least)
    if not mixtures:
        raise GestureSpottingError("too little of the body is seen to learn from; record at least a few seconds of it")
    return Codebook(layout, mixtures, settings.softness)
