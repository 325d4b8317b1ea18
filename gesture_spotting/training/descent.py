"""Fitting the state network by gradient descent."""

from __future__ import annotations

import numpy as np
from scipy.special import log_softmax

from gesture_spotting.body import Floats, Ints
from gesture_spotting.spotting.scorers import TAPS, Inputs, StateNetwork, taps
from gesture_spotting.training.targets import TRANSITION

DILATIONS = (1, 2, 4, 8)  # together they reach two seconds back
WIDTH = 96

_DROPOUT = 0.2
_DECAY = 0.2
# A gesture's probability is spread over its states, and the transition model's is not. This evens the contest.
_TRANSITION_HANDICAP = 1.5


class Learner:
    """The network's weights, and the running moments of their gradients.

    The hidden layers take orthogonalised steps (Muon), which need about half as many as Adam's. The rest take Adam's.
    """

    def __init__(self, inputs: int, states: int, rng: np.random.Generator, start: StateNetwork | None = None) -> None:
        shapes = [(inputs, WIDTH), *[(TAPS * WIDTH, WIDTH)] * len(DILATIONS), (WIDTH, states)]
        gains = [1.0, *[0.5] * len(DILATIONS), 0.1]
        self.weights: list[Floats] = [
            rng.standard_normal(shape, np.float32) * np.float32(gain / np.sqrt(shape[0]))
            for shape, gain in zip(shapes, gains, strict=True)
        ]
        self.biases: list[Floats] = [np.zeros(shape[1], np.float32) for shape in shapes]
        if start:
            self.weights[:-1], self.biases[:-1] = ([a.copy() for a in x[:-1]] for x in (start.weights, start.biases))
        self._moments = [(np.zeros_like(values), np.zeros_like(values)) for values in self.weights + self.biases]
        self._rng, self._steps = rng, 0

    def network(self, inputs: Inputs) -> StateNetwork:
        """A copy of the weights, rounded to half precision, which halves the file."""
        weights, biases = ([a.astype(np.float16).astype(np.float32) for a in x] for x in (self.weights, self.biases))
        biases[-1][TRANSITION] -= _TRANSITION_HANDICAP
        return StateNetwork(inputs, tuple(weights), tuple(biases), DILATIONS)

    def step(self, inputs: Floats, targets: Ints, rate: float) -> None:
        """Learn from sequences side by side: inputs (T, B, I) and states (T, B)."""
        kept = (self._rng.random(inputs.shape[1:], np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        _, gradients = self.gradients(inputs * kept, targets)
        self._steps += 1
        for index, (values, gradient) in enumerate(zip(self.weights + self.biases, gradients, strict=True)):
            mean, square = self._moments[index]
            mean += 0.1 * (gradient - mean)
            values *= 1 - rate * _DECAY
            if index < len(self.weights) - 1:
                values -= 0.4 * rate * len(values) ** 0.5 * _orthogonal(mean)
            else:
                square += 0.02 * (gradient * gradient - square)
                pace = rate * (1 - 0.98**self._steps) ** 0.5 / (1 - 0.9**self._steps)
                values -= pace * mean / (np.sqrt(square) + 1e-7)

    def gradients(self, inputs: Floats, targets: Ints) -> tuple[float, list[Floats]]:
        """The mean cross-entropy, and its gradient for the weights and then the biases."""
        # Rows run through the batch and then through time, so a tick back is `batch` rows back.
        batch, count = targets.shape[1], targets.size
        read = [inputs.reshape(count, -1)]
        hidden = np.maximum(read[0] @ self.weights[0] + self.biases[0], 0)
        fired = [hidden > 0]
        for layer, dilation in enumerate(DILATIONS, start=1):
            silence = np.zeros(((TAPS - 1) * dilation * batch, WIDTH), hidden.dtype)
            read.append(taps(np.concatenate([silence, hidden]), dilation * batch))
            found = read[-1] @ self.weights[layer]
            found += self.biases[layer]
            fired.append(found > 0)
            found *= fired[-1]
            hidden += found
        log_posteriors = log_softmax(hidden @ self.weights[-1] + self.biases[-1], axis=1)

        right = np.arange(count), targets.ravel()
        error = np.exp(np.maximum(log_posteriors, -25))  # smaller numbers are subnormal by the end, and slow
        error[right] -= 1
        error /= count
        weights, biases = [hidden.T @ error], [error.sum(axis=0)]
        carried = error @ self.weights[-1].T
        for layer in range(len(DILATIONS), -1, -1):
            error = carried * fired[layer]
            weights.insert(0, read[layer].T @ error)
            biases.insert(0, error.sum(axis=0))
            for tap, matrix in enumerate(np.split(self.weights[layer], TAPS) if layer else []):
                back = (TAPS - 1 - tap) * DILATIONS[layer - 1] * batch
                carried[: count - back] += error[back:] @ matrix.T
        return float(-log_posteriors[right].mean()), weights + biases


def _orthogonal(matrix: Floats) -> Floats:
    """The matrix with its singular values brought near one, by Newton-Schulz steps on its Gram matrix."""
    gram = matrix.T @ matrix
    scale = np.float32(np.sqrt(np.linalg.norm(gram)) + 1e-12)
    gram /= scale * scale
    identity = np.eye(len(gram), dtype=gram.dtype)
    product = identity / scale
    for _ in range(3):
        factor = 3.4445 * identity - 4.775 * gram + 2.0315 * gram @ gram
        product, gram = product @ factor, factor @ gram @ factor
    return np.asarray(matrix @ product)
