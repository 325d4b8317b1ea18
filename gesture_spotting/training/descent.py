"""Fitting the state network by gradient descent."""

from __future__ import annotations

import numpy as np

from gesture_spotting.body import Floats, Ints
from gesture_spotting.spotting.scorers import TAPS, Inputs, StateNetwork, log_softmax, taps
from gesture_spotting.training.knobs import K

DILATIONS = tuple(K["dil"])


class Learner:
    """The network's weights, and Adam's running moments of their gradients."""

    def __init__(self, inputs: int, states: int, rng: np.random.Generator, start: StateNetwork | None = None) -> None:
        width = len(start.biases[0]) if start else K["width"]
        shapes = [(inputs, width), *[(TAPS * width, width)] * len(DILATIONS), (width, states)]
        gains = [1.0, *[0.5] * len(DILATIONS), 0.1]
        self.weights = [
            rng.standard_normal(shape, np.float32) * np.float32(gain / np.sqrt(shape[0]))
            for shape, gain in zip(shapes, gains, strict=True)
        ]
        self.biases = [np.zeros(shape[1], np.float32) for shape in shapes]
        if start:
            self.weights[:-1], self.biases[:-1] = (
                [a.copy() for a in each[:-1]] for each in (start.weights, start.biases)
            )
        self._means = [np.zeros_like(p) for p in self.weights + self.biases]
        self._squares = [np.zeros_like(p) for p in self.weights + self.biases]
        self._rng, self._steps = rng, 0

    def network(self, inputs: Inputs) -> StateNetwork:
        """A copy of the weights, rounded to half precision, which halves the file and changes no decision."""
        weights, biases = (
            [a.astype(np.float16).astype(np.float32) for a in each] for each in (self.weights, self.biases)
        )
        biases[-1][0] -= K["boost"]
        return StateNetwork(inputs, tuple(weights), tuple(biases), DILATIONS)

    def step(self, inputs: Floats, targets: Ints, rate: float) -> float:
        """Learn from sequences side by side: inputs (T, B, I) and states (T, B). Return the loss."""
        kept = (self._rng.random(inputs.shape[1:], np.float32) > K["drop"]) / np.float32(1 - K["drop"])
        loss, gradients = self.gradients(inputs * kept, targets)
        self._steps += 1
        for index, (values, gradient, mean, square) in enumerate(
            zip(self.weights + self.biases, gradients, self._means, self._squares, strict=True)
        ):
            mean += 0.1 * (gradient - mean)
            values *= 1 - rate * K["wd"]
            if K["muon"] and index < len(self.weights) - 1:
                values -= (rate * K["muon"] * 0.2 * len(values) ** 0.5) * _orthogonal(mean)
                continue
            square += 0.02 * (gradient * gradient - square)
            pace = rate * (1 - 0.98**self._steps) ** 0.5 / (1 - 0.9**self._steps)
            values -= pace * mean / (np.sqrt(square) + 1e-7)
        return loss

    def gradients(self, inputs: Floats, targets: Ints) -> tuple[float, list[Floats]]:
        """The mean cross-entropy, and its gradient for the weights and then the biases."""
        batch, count = targets.shape[1], targets.size
        read = [inputs.reshape(count, -1)]
        hidden = np.maximum(read[0] @ self.weights[0] + self.biases[0], 0)
        fired = [hidden > 0]
        for layer, dilation in enumerate(DILATIONS, start=1):
            # Rows run through the batch and then through time, so a tick back is `batch` rows back.
            silence = np.zeros(((TAPS - 1) * dilation * batch, hidden.shape[1]), hidden.dtype)
            read.append(taps(np.concatenate([silence, hidden]), dilation * batch))
            found = read[-1] @ self.weights[layer]
            found += self.biases[layer]
            fired.append(found > 0)
            if K["hdrop"]:
                fired[-1] = (
                    fired[-1].reshape(-1, batch, hidden.shape[1])
                    * ((self._rng.random((batch, hidden.shape[1])) > K["hdrop"]) / np.float32(1 - K["hdrop"]))
                ).reshape(count, -1)
            found *= fired[-1]
            hidden += found
        log_posteriors = log_softmax(hidden @ self.weights[-1] + self.biases[-1])

        right = np.arange(count), targets.ravel()
        error = np.exp(np.maximum(log_posteriors, -25))
        error[right] -= 1 - K["smooth"]
        error -= K["smooth"] / error.shape[1]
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
    """The matrix with its singular values brought near one."""
    gram = matrix.T @ matrix
    scale = np.float32(np.sqrt(np.linalg.norm(gram)) + 1e-12)
    gram /= scale * scale
    total = None
    for _ in range(3):
        factor = -4.775 * gram + 2.0315 * gram @ gram
        factor.flat[:: len(gram) + 1] += 3.4445
        total = factor if total is None else total @ factor
        gram = factor @ gram @ factor
    return np.asarray(matrix @ (total / scale))
