"""A linear discriminant between a gesture's performances and those of an ignored motion, by ridge regression."""

from collections.abc import Sequence

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.training.teaching.performances import Performance

_MOMENTS = (0, 4, 10)  # ticks into its hold at which a performance is learned from
_RIDGE = 3.0
_LEAST_SPREAD = 0.15  # of a feature, so that one that hardly varies in these few examples does not decide
_THRESHOLD = -0.2  # between -1, the gesture, and 1, the ignored motion: a false command is worse than a missed one
_SHOWN_SHARE = 0.3  # the weight of the motion as it was shown, beside that of its variants
_MARGIN = 0.1
_FOLDS = 3


def discriminant(real: Sequence[Performance], variants: Sequence[Performance], shown: Sequence[Performance]) -> Floats:
    """Weights whose product with a `summary` is above zero for the ignored motion, and certainly where it was shown."""
    kinds = [(real, -1.0, 1.0), (variants, 1.0, 1.0), (shown, 1.0, _SHOWN_SHARE)]
    tables = [(_moments(each), target, share) for each, target, share in kinds if each]
    rows = np.vstack([table for table, _, _ in tables])
    targets = np.concatenate([np.full(len(table), target) for table, target, _ in tables])
    shares = np.concatenate([np.full(len(table), share / len(table)) for table, _, share in tables])
    centre, spread = np.average(rows, axis=0, weights=shares).astype(np.float32), rows.std(axis=0) + _LEAST_SPREAD
    usual, scaled = np.average(targets, weights=shares), (rows - centre) / spread
    # There are fewer rows than features, so the dual form is the smaller.
    dual = np.linalg.solve(scaled @ scaled.T + np.diag(_RIDGE / shares), targets - usual)
    weights = dual.astype(np.float32) @ scaled / spread
    weights[-1] = usual - _THRESHOLD - weights @ centre
    weights[-1] += max([0.0, *(_MARGIN - float(each.scores(weights).min()) for each in shown)])
    return np.asarray(weights)


def share_lost(real: Sequence[Performance], variants: Sequence[Performance], shown: Sequence[Performance]) -> float:
    """The share of real performances that are never reported, each judged without the example that it came from."""
    lost = 0.0
    for fold in range(_FOLDS):
        weights = discriminant([each for each in real if each.motion % _FOLDS != fold], variants, shown)
        lost += sum(each.scores(weights).min() > 0 for each in real if each.motion % _FOLDS == fold)
    return lost / len(real) if real else 1.0


def _moments(found: Sequence[Performance]) -> Floats:
    return np.array([each.summaries[tick] for each in found for tick in _MOMENTS if tick < len(each.summaries)])
