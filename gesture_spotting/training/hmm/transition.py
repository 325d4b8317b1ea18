"""The paper's transition model: smoothed copies of every gesture state, then merged down to fewer."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from gesture_spotting.body import Floats
from gesture_spotting.training.hmm.left_right import LeftRight

_WIDTH = 1.5  # of the Gaussian filter, in distances between neighbouring codewords
_FLOOR = 0.3  # share of each state's outputs that is spread evenly


def transition_states(gestures: Sequence[LeftRight], codeword_means: Floats) -> LeftRight:
    """Copy every gesture state, keeping its self-transition and blurring its outputs toward similar codewords."""
    distances = cdist(codeword_means, codeword_means)
    spacing = np.median(np.sort(distances, axis=1)[:, :2].max(axis=1)) + 1e-9
    kernel = np.exp(-0.5 * (distances / (_WIDTH * spacing)) ** 2)
    blurred = np.vstack([g.outputs for g in gestures]) @ (kernel / kernel.sum(axis=1, keepdims=True))
    outputs = (1 - _FLOOR) * blurred + _FLOOR / len(distances)
    return LeftRight(np.concatenate([g.stay for g in gestures]), outputs, np.concatenate([g.counts for g in gestures]))


def reduce_states(model: LeftRight, size: int) -> LeftRight:
    """Merge the two states of least relative entropy, weighted by their counts, until `size` are left."""
    states, counts = np.column_stack([model.stay, model.outputs]), model.counts.astype(float)
    while len(states) > size:
        distances = relative_entropies(states[:, 1:])
        np.fill_diagonal(distances, np.inf)
        pair = sorted(divmod(int(distances.argmin()), len(states)))
        states[pair[0]], counts[pair[0]] = np.average(states[pair], axis=0, weights=counts[pair]), counts[pair].sum()
        states, counts = np.delete(states, pair[1], axis=0), np.delete(counts, pair[1])
    return LeftRight(states[:, 0], states[:, 1:], counts)


def relative_entropies(outputs: Floats) -> Floats:
    """D(p, q) = 1/2 sum (p - q) log(p / q), for every pair of rows."""
    cross = outputs @ np.log(outputs).T
    own = np.diag(cross)
    return np.asarray((own[:, None] + own - cross - cross.T) / 2)
