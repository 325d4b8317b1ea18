"""How well each state explains a tick. A scorer's `start` gives one person's running instance."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gesture_spotting.body import Bools, Floats, Ints

# Angles (T, D) and codewords (T, K) to log scores (T, S), up to a constant.
type Scoring = Callable[[Floats, Floats], Floats]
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

    def made_of(self, columns: Ints, codewords: Bools) -> Bools:
        """Which inputs come from these angles, or are the chosen codewords."""
        chosen = np.isin(self.columns, columns)
        return np.concatenate([chosen, chosen[::3], codewords])


@dataclass(frozen=True, eq=False)
class StateNetwork:
    """An ensemble of causal convolutional networks, whose mean gives the states' log odds from the last seconds.

    Between the first layer and the last, each adds what it finds in TAPS ticks, `dilations` apart.
    """

    inputs: Inputs
    weights: tuple[Floats, ...]  # for each layer, (members, inputs, outputs)
    biases: tuple[Floats, ...]  # ... and (members, 1, outputs)
    dilations: tuple[int, ...]

    def start(self) -> Scoring:
        hidden = self.start_hidden()
        return lambda angles, codewords: self.output(hidden(angles, codewords))

    def start_hidden(self) -> Scoring:
        """A running instance that stops short of the last layer, and gives the members' hidden values (T, H)."""
        pasts = silence(self.biases[0].shape, self.dilations)

        def hidden(angles: Floats, codewords: Floats) -> Floats:
            values, _ = forward(self.inputs(angles, codewords), self.weights, self.biases, self.dilations, pasts)
            return values.transpose(1, 0, 2).reshape(len(angles), -1)

        return hidden

    def output(self, hidden: Floats) -> Floats:
        """Log scores (T, S) from hidden values (T, H)."""
        weights, biases = self._mean_output
        return np.asarray(hidden @ weights + biases)

    @property
    def hidden_size(self) -> int:
        """H, the hidden values of all members."""
        return len(self._mean_output[0])

    @cached_property
    def _mean_output(self) -> tuple[Floats, Floats]:
        """The members' last layers and their mean, as one layer."""
        return np.vstack(list(self.weights[-1])) / len(self.weights[-1]), self.biases[-1].mean(axis=0)

    def reordered(self, states: Ints) -> StateNetwork:
        weights, biases = ((*each[:-1], each[-1][..., states]) for each in (self.weights, self.biases))
        return replace(self, weights=weights, biases=biases)


def silence(shape: tuple[int, ...], dilations: Sequence[int]) -> list[Floats]:
    """Each layer's past before the first tick. `shape` is that of a hidden layer's biases."""
    return [np.zeros((*shape[:-2], (TAPS - 1) * dilation, shape[-1]), np.float32) for dilation in dilations]


def forward(
    inputs: Floats, weights: Sequence[Floats], biases: Sequence[Floats], dilations: Sequence[int], pasts: list[Floats]
) -> tuple[Floats, list[tuple[Floats, Floats]]]:
    """Run ticks (T, I) through the hidden layers of one network, or of several stacked, and move `pasts` on.

    Returns the last hidden values (..., T, width), and for back-propagation what each layer read and gave.
    """
    hidden = np.maximum(inputs @ weights[0] + biases[0], _ZERO)
    layers = [(inputs, hidden)]
    for layer, dilation in enumerate(dilations):
        recent = np.concatenate([pasts[layer], hidden], axis=-2)
        pasts[layer], read = recent[..., len(inputs) :, :], _taps(recent, dilation)
        found = read @ weights[layer + 1]
        found += biases[layer + 1]
        hidden = hidden + np.maximum(found, _ZERO, out=found)
        layers.append((read, found))
    return hidden, layers


def _taps(sequence: Floats, dilation: int) -> Floats:
    """Each tick beside its earlier ones: (..., reach + T, C) to (..., T, TAPS * C)."""
    count = sequence.shape[-2] - (TAPS - 1) * dilation
    if count == 1:  # a stream's one tick, at a third of the cost
        return sequence[..., ::dilation, :].reshape(*sequence.shape[:-2], 1, -1)
    return np.concatenate([sequence[..., k * dilation : k * dilation + count, :] for k in range(TAPS)], axis=-1)
