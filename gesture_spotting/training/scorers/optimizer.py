"""Fitting the state network by gradient descent."""

from collections.abc import Sequence

import numpy as np

from gesture_spotting.body import Bools, Floats, Ints
from gesture_spotting.model.scorers import TAPS, Inputs, StateNetwork, forward, silence
from gesture_spotting.training.examples.targets import TRANSITION
from gesture_spotting.training.settings import NetworkSettings


class MemberOptimizer:
    """One member's weights, and the running moments of their gradients.

    The hidden layers take orthogonalised steps (Muon), which need about half as many as Adam's. The rest take Adam's.
    """

    def __init__(self, view: Bools, gesture_of: Ints, settings: NetworkSettings, rng: np.random.Generator) -> None:
        """`view` marks the ensemble's inputs that this member is given; `gesture_of` is each state's gesture."""
        self.view, self.settings = view, settings
        width, depth = settings.width, len(settings.dilations)
        shapes = [(int(view.sum()), width), *[(TAPS * width, width)] * depth, (width, len(gesture_of))]
        gains = [1.0, *[0.5] * depth, 0.1]
        self.weights: list[Floats] = [
            rng.standard_normal(shape, np.float32) * np.float32(gain / np.sqrt(shape[0]))
            for shape, gain in zip(shapes, gains, strict=True)
        ]
        self.biases: list[Floats] = [np.zeros((1, shape[1]), np.float32) for shape in shapes]
        self._moments = [(np.zeros_like(values), np.zeros_like(values)) for values in self.weights + self.biases]
        self.states_a_gesture = (gesture_of >= 0).sum() / (gesture_of.max() + 1)
        self._same_gesture = (gesture_of[:, None] == gesture_of).astype(np.float32)
        self._rng, self._steps = rng, 0

    def spread_weights(self) -> list[Floats]:
        """Its weights, with zeros for the inputs outside its view."""
        first = np.zeros((len(self.view), self.settings.width), self.weights[0].dtype)
        first[self.view] = self.weights[0]
        return [first, *self.weights[1:]]

    def step(self, inputs: Floats, targets: Ints, rate: float) -> None:
        """Learn from sequences side by side: the inputs in its view (T, B, I) and states (T, B)."""
        dropout = self.settings.dropout
        kept = (self._rng.random(inputs.shape[1:], np.float32) > dropout) / np.float32(1 - dropout)
        _, gradients = self.gradients(inputs * kept, targets)
        self._steps += 1
        for index, (values, gradient) in enumerate(zip(self.weights + self.biases, gradients, strict=True)):
            mean, square = self._moments[index]
            mean += 0.1 * (gradient - mean)
            values *= 1 - rate * self.settings.weight_decay
            if index < len(self.weights) - 1:
                values -= 0.4 * rate * len(values) ** 0.5 * _orthogonal(mean)
            else:
                square += 0.02 * (gradient * gradient - square)
                pace = rate * (1 - 0.98**self._steps) ** 0.5 / (1 - 0.9**self._steps)
                values -= pace * mean / (np.sqrt(square) + 1e-7)

    def gradients(self, inputs: Floats, targets: Ints) -> tuple[float, list[Floats]]:
        """The mean loss, and its gradient for the weights and then the biases."""
        # Rows run through the batch and then through time, so a tick back is `batch` rows back.
        batch, count = targets.shape[1], targets.size
        dilations = [dilation * batch for dilation in self.settings.dilations]
        pasts = silence(self.biases[0].shape, dilations)
        hidden, layers = forward(inputs.reshape(count, -1), self.weights, self.biases, dilations, pasts)
        loss, error = self._loss(hidden @ self.weights[-1] + self.biases[-1], targets.ravel())

        rows = np.ones((1, count), np.float32)  # a product with this sums them several times faster than `sum`
        weights, biases = [hidden.T @ error], [rows @ error]
        carried = error @ self.weights[-1].T
        for layer, (read, found) in reversed(list(enumerate(layers))):
            error = carried * (found > 0)
            weights.insert(0, read.T @ error)
            biases.insert(0, rows @ error)
            for tap, matrix in enumerate(np.split(self.weights[layer], TAPS) if layer else []):
                back = (TAPS - 1 - tap) * dilations[layer - 1]
                carried[: count - back] += error[back:] @ matrix.T
        return loss, [*weights, *biases]

    def _loss(self, log_odds: Floats, targets: Ints) -> tuple[float, Floats]:
        """The mean cross-entropy of the state and of its gesture, and its gradient for the log odds (N, S)."""
        # Numbers smaller than the floor are subnormal by the end, and slow.
        posteriors = np.exp(np.maximum(log_odds - log_odds.max(axis=1, keepdims=True), -25))
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        own = posteriors * self._same_gesture[targets]
        named, right = own.sum(axis=1, keepdims=True), (np.arange(len(targets)), targets)
        weight = self.settings.gesture_loss
        error = (1 + weight) * posteriors - own * (weight / named)
        error[right] -= 1
        return float(-np.log(posteriors[right]).mean() - weight * np.log(named).mean()), error / len(targets)


def ensemble(members: Sequence[MemberOptimizer], inputs: Inputs) -> StateNetwork:
    """A copy of their weights, rounded to half precision, which halves the file."""
    weights, biases = (
        [np.array(layer, np.float16).astype(np.float32) for layer in zip(*layers, strict=True)]
        for layers in ([each.spread_weights() for each in members], [each.biases for each in members])
    )
    # Viterbi compares single states. A gesture's probability is spread over its own, and the transition model has one.
    biases[-1][..., TRANSITION] -= np.log(members[0].states_a_gesture)
    return StateNetwork(inputs, tuple(weights), tuple(biases), members[0].settings.dilations)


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
