"""How well each state explains a tick. A scorer's `start` gives one person's running instance."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gesture_spotting.body import Floats, Ints

Scoring = Callable[
    [Floats, Floats], Floats
]  # angles (T, D) and codewords (T, K) to log scores (T, S), up to a constant
TAPS = 3
_ZERO = np.zeros((), np.float32)


@dataclass(frozen=True, eq=False)
class SymbolTable:
    """The paper's discrete outputs: a tick's symbol is its most probable codeword."""

    log_outputs: Floats  # (K, S)

    def start(self) -> Scoring:
        def score(_angles: Floats, codewords: Floats) -> Floats:
            return np.asarray(self.log_outputs[codewords.argmax(axis=1)] * codewords.any(axis=1, keepdims=True))

        return score

    def reordered(self, states: Ints) -> SymbolTable:
        return SymbolTable(self.log_outputs[:, states])


@dataclass(frozen=True, eq=False)
class Inputs:
    """Which angles a network reads, and their usual values. An angle not seen reads as usual, and is flagged."""

    columns: Ints
    mean: Floats
    gain: Floats

    def __call__(self, angles: Floats, codewords: Floats) -> Floats:
        values = (angles.take(self.columns, axis=1) - self.mean) * self.gain
        unseen = np.isnan(values)
        values[unseen] = 0
        return np.concatenate([values, unseen[:, ::3], codewords], axis=1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class StateNetwork:
    """A causal convolutional network that gives the states' log odds from the last seconds.

    Between the first layer and the last, each adds what it finds in TAPS ticks, `dilations` apart.
    """

    inputs: Inputs
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]
    dilations: tuple[int, ...]

    def start(self) -> Scoring:
        width = len(self.biases[0])
        pasts: list[Floats] = [np.zeros(((TAPS - 1) * dilation, width), np.float32) for dilation in self.dilations]

        def score(angles: Floats, codewords: Floats) -> Floats:
            hidden = np.maximum(self.inputs(angles, codewords).dot(self.weights[0]) + self.biases[0], _ZERO)
            count = len(hidden)
            for layer, dilation in enumerate(self.dilations):
                recent = np.concatenate([pasts[layer], hidden])
                pasts[layer] = recent[count:]
                found = taps(recent, dilation).dot(self.weights[layer + 1])
                found += self.biases[layer + 1]
                hidden += np.maximum(found, _ZERO, out=found)
            return np.asarray(hidden.dot(self.weights[-1]) + self.biases[-1])

        return score

    def reordered(self, states: Ints) -> StateNetwork:
        weights, biases = ((*each[:-1], each[-1][..., states]) for each in (self.weights, self.biases))
        return replace(self, weights=weights, biases=biases)


def taps(sequence: Floats, dilation: int) -> Floats:
    """Each tick beside its earlier ones: (reach + T, C) to (T, TAPS * C)."""
    count = len(sequence) - (TAPS - 1) * dilation
    if count == 1:  # a stream's one tick, at a third of the cost
        return sequence[::dilation].reshape(1, -1)
    return np.concatenate([sequence[k * dilation : k * dilation + count] for k in range(TAPS)], axis=1)
