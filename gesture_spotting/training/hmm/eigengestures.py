"""New examples of a gesture, drawn from the principal components of those at hand."""

from collections.abc import Sequence

import numpy as np

from gesture_spotting.body import Floats

_KEPT_VARIANCE = 0.95


def draw_examples(examples: Sequence[Floats], count: int, rng: np.random.Generator) -> list[Floats]:
    """From sequences of angles (T, D), new ones of their lengths: the mean plus Gaussian multiples of components."""
    lengths = [len(example) for example in examples]
    length = int(np.median(lengths))
    table = np.ma.masked_invalid([_stretch(example, length).ravel() for example in examples])
    mean = table.mean(axis=0)
    _, spreads, components = np.linalg.svd((table - mean).filled(0), full_matrices=False)
    kept = np.searchsorted(np.cumsum(spreads**2), _KEPT_VARIANCE * (spreads**2).sum()) + 1
    multiples = rng.normal(size=(count, kept)) * spreads[:kept] / np.sqrt(max(len(examples) - 1, 1))
    drawn = mean.filled(np.nan) + multiples @ components[:kept]
    return [_stretch(row.reshape(length, -1), int(rng.choice(lengths))) for row in drawn]


def _stretch(sequence: Floats, length: int) -> Floats:
    return np.asarray(sequence[np.linspace(0, len(sequence) - 1, length).round().astype(int)])
