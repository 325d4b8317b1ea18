"""Scoring all of a model's groups, so that what lessons added shares the work of the networks that it was added to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.model.scorers import Scoring

if TYPE_CHECKING:
    from gesture_spotting.model.model import Group


class ModelScorer:
    """One person's running scorers."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self._groups = groups
        self._running = list(map(_start, groups))
        self._embedding: list[Floats] = []

    def __call__(self, angles: Floats, codewords: Floats) -> list[Floats]:
        """Each group's log scores (T, S) for the next ticks' angles (T, D) and codewords (T, K)."""
        self._embedding, scores = [codewords], []
        for group, run in zip(self._groups, self._running, strict=True):
            if encoder := group.encoder:
                self._embedding.append(run(angles, codewords))
                scores.append(encoder.output(self._embedding[-1]))
            else:
                scores.append(run(angles, self.embedding() if group.is_head else codewords))
        return scores

    def embedding(self) -> Floats:
        """The codewords of the last call, and the hidden values of each encoder, side by side (T, E)."""
        return np.concatenate(self._embedding, axis=1, dtype=np.float32)

    def restart(self, index: int) -> None:
        """Make one group's scorer forget the past."""
        self._running[index] = _start(self._groups[index])


def _start(group: Group) -> Scoring:
    return group.encoder.start_hidden() if group.encoder else group.scorer.start()
