"""How far apart a gesture's examples lie."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from gesture_spotting.body import Floats
from gesture_spotting.training.examples.corpus import Example

_COMPARED = 60  # examples of a gesture


def subsample[T](examples: Sequence[T], count: int = _COMPARED) -> list[T]:
    return [examples[i] for i in np.linspace(0, len(examples) - 1, min(count, len(examples))).astype(int)]


def signatures(examples: Sequence[Example]) -> Floats:
    return np.array([example.signature for example in examples])


def spacing(known: Floats) -> float:
    """How far a new example's signature can be expected to lie from these."""
    rank = min(1 + len(known) // 12, len(known) - 1)
    return float(np.median(np.sort(cdist(known, known), axis=1)[:, rank]))
