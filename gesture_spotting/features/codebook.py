"""Angles as codewords: for each stream of angles, the probability of each component of its GMM."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gesture_spotting.body import Floats, Ints
from gesture_spotting.features.layout import FeatureLayout
from gesture_spotting.mixtures import Mixture, sufficient_statistics


@dataclass(frozen=True, eq=False)
class Codebook:
    layout: FeatureLayout
    mixtures: dict[str, Mixture]  # by stream
    softness: float  # divides the log densities, so that a pose between two codewords shows both

    def __len__(self) -> int:
        return sum(map(len, self.mixtures.values()))

    @cached_property
    def fingerprint(self) -> str:
        """Equal for codebooks that give equal codewords."""
        digest = hashlib.sha256(f"{self.layout.name} {self.softness} {list(self.mixtures)}".encode())
        for mixture in self.mixtures.values():
            for values in (mixture.weights, mixture.means, mixture.variances):
                digest.update(values.astype("<f8").tobytes())
        return digest.hexdigest()[:16]

    def describe(self, joints: Floats) -> Floats:
        """Angles (T, D) of consecutive ticks (T, J, 3)."""
        return self.layout.compute(joints).astype(np.float32, copy=False)

    def encode(self, angles: Floats) -> Floats:
        """Codewords (T, K). Each stream's sum to one, or are all zero if none of its angles was seen."""
        columns, terms, bias, sizes, starts = self._all_streams
        energy = terms @ sufficient_statistics(angles.T.take(columns, axis=0))
        odds = energy + bias
        odds -= np.maximum.reduceat(odds, starts).repeat(sizes, axis=0)
        np.exp(np.maximum(odds, -20, out=odds), out=odds)
        odds /= np.add.reduceat(odds, starts).repeat(sizes, axis=0)
        odds *= energy != 0
        return np.asarray(odds.T)

    @cached_property
    def _all_streams(self) -> tuple[Ints, Floats, Floats, Ints, Ints]:
        """Every mixture's log density as one matrix, since a call for each would cost more than the arithmetic."""
        streams = [self.layout.columns(self.layout.streams[name]) for name in self.mixtures]
        sizes = np.array([len(mixture) for mixture in self.mixtures.values()])
        starts, columns = np.cumsum(sizes) - sizes, np.concatenate(streams)
        terms, first = np.zeros((3, len(columns), len(self))), 0
        for start, stream, mixture in zip(starts, streams, self.mixtures.values(), strict=True):
            terms[:, first : first + len(stream), start : start + len(mixture)] = mixture.coefficients.transpose(
                1, 2, 0
            )
            first += len(stream)
        bias = np.log(np.concatenate([mixture.weights for mixture in self.mixtures.values()]))
        matrix, bias = ((x / self.softness).astype(np.float32) for x in (terms.reshape(-1, len(self)).T, bias[:, None]))
        return columns, matrix, bias, sizes, starts
