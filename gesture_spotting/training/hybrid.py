"""The default method: the paper's network of HMMs, with state scores from a neural network."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.features import Codebook
from gesture_spotting.features.angles import limb_angles
from gesture_spotting.spotting.model import GestureModel, Group
from gesture_spotting.spotting.scorers import Inputs, StateNetwork
from gesture_spotting.training.calibration import PRIOR
from gesture_spotting.training.codebooks import fit_codebook
from gesture_spotting.training.corpus import Example, Take, examples_by_name
from gesture_spotting.training.descent import Learner
from gesture_spotting.training.knobs import K
from gesture_spotting.training.rehearsal import Rehearsal
from gesture_spotting.training.vocabulary import Vocabulary

_CHUNK = 20  # batches of fresh motion made at a time
_CACHED = 768  # ticks whose angles fit the processor's cache


def limb_codebook(takes: Sequence[Take], seed: int) -> Codebook:
    """A codebook of the poses and movements in the examples and their mirror images."""
    from gesture_spotting.training.limbs import mirror
    from gesture_spotting.training.vocabulary import spread

    examples = [example for each in examples_by_name(takes).values() for example in spread(each, 25)]
    motions = [example.take.joints[max(example.start - 5, 0) : example.end + 5] for example in examples]
    angles = np.vstack([limb_angles(joints) for motion in motions for joints in (motion, mirror(motion))])
    return fit_codebook("limbs", angles, sizes=K["sizes"], softness=K["soft"], seed=seed)


def usual_steps(takes: Sequence[Take]) -> int:
    """More examples repay more steps, though far from in proportion."""
    return int(K["steps"] * 200 * sum(len(take.examples) for take in takes) ** 0.26)


class GroupTrainer:
    """Trains one group's state network, in one stretch or several."""

    def __init__(
        self, name: str, takes: Sequence[Take], codebook: Codebook, seed: int, start: StateNetwork | None = None
    ) -> None:
        """`start` is a network for the same codebook, whose hidden layers are the starting point."""
        self._name, self._codebook, self._rng = name, codebook, np.random.default_rng(seed)
        self._vocabulary = Vocabulary.of(takes)
        self._inputs = start.inputs if start else None
        self._start = start
        self._learner: Learner | None = None

    def learn(
        self, takes: Sequence[Take], steps: int, progress: Callable[[], None] = lambda: None, rates=(1.0, 0.0)
    ) -> Group:
        """Take so many steps on these takes, and return the group as it then is, not yet calibrated."""
        rng, batch, length = self._rng, K["batch"], K["length"]
        rehearsal = Rehearsal(takes, self._vocabulary, steps * batch * length, rng)
        self._inputs = self._inputs or _usual_inputs(self._codebook.describe(rehearsal.stream(6000)[0]))
        for step in range(steps):
            if step % (K["reuse"] * _CHUNK) == 0:
                joints, states = rehearsal.stream(_CHUNK * batch * length)
                inputs = self._read(joints, self._inputs)
            self._learner = self._learner or Learner(inputs.shape[1], self._vocabulary.size, rng, self._start)
            ticks = np.arange(length)[:, None] + rng.integers(len(states) - length, size=batch)
            rate = K["lr"] * min((step + 1) / 25, 1, (steps - step) / (0.7 * steps))
            self._learner.step(inputs[ticks], states[ticks], rate)
            progress()
        return Group(self._name, self._vocabulary.gestures, np.array([0.9]), self._learner.network(self._inputs), PRIOR)

    def _read(self, joints: Floats, inputs: Inputs) -> Floats:
        parts = map(self._codebook.describe, np.array_split(joints, len(joints) // _CACHED))
        return np.vstack([inputs(angles, self._codebook.encode(angles)) for angles in parts])


def _usual_inputs(angles: Floats) -> Inputs:
    columns = np.flatnonzero((~np.isnan(angles)).sum(axis=0) >= 20)
    seen = angles[:, columns]
    return Inputs(columns, np.nanmean(seen, axis=0), 1 / (np.nanstd(seen, axis=0) + np.float32(0.15)))
