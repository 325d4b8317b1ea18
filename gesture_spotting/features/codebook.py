"""Angles as codewords: for each stream of angles, the probability of each component of its GMM."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gesture_spotting.body import Floats, Ints
from gesture_spotting.features.angles import DESCRIPTORS
from gesture_spotting.mixtures import Mixture


@dataclass(frozen=True, eq=False)
class Codebook:
    descriptor: str  # a key of DESCRIPTORS
    mixtures: dict[str, Mixture]  # by stream
    softness: float  # divides the log densities, so that a pose between two codewords shows both

    def __len__(self) -> int:
        return sum(map(len, self.mixtures.values()))

    @cached_property
    def fingerprint(self) -> str:
        """Equal for codebooks that give equal codewords."""
        digest = hashlib.sha256(f"{self.descriptor} {self.softness} {list(self.mixtures)}".encode())
        for mixture in self.mixtures.values():
            for values in (mixture.weights, mixture.means, mixture.variances):
                digest.update(values.astype("<f8").tobytes())
        return digest.hexdigest()[:16]

    def describe(self, joints: Floats) -> Floats:
        """Angles (T, D) of consecutive ticks (T, J, 3)."""
        return DESCRIPTORS[self.descriptor].describe(joints).astype(np.float32, copy=False)

    def encode(self, angles: Floats) -> Floats:
        """Codewords (T, K). Each stream's sum to one, or are all zero if none of its angles was seen."""
        columns, terms, bias, sizes, starts = self._all_streams
        used = angles.T.take(columns, axis=0)
        seen = ~np.isnan(used)
        used[~seen] = 0
        energy = terms @ np.concatenate([used * used, used, seen])
        odds = energy + bias
        odds -= np.maximum.reduceat(odds, starts).repeat(sizes, axis=0)
        np.exp(np.maximum(odds, -20, out=odds), out=odds)
        odds /= np.add.reduceat(odds, starts).repeat(sizes, axis=0)
        odds *= energy != 0
        return np.asarray(odds.T)

    @cached_property
    def _all_streams(self) -> tuple[Ints, Floats, Floats, Ints, Ints]:
        """Every mixture's log density as one matrix, since a call for each would cost more than the arithmetic."""
        streams = [DESCRIPTORS[self.descriptor].streams[name] for name in self.mixtures]
        sizes = np.array([len(mixture) for mixture in self.mixtures.values()])
        starts, columns = np.cumsum(sizes) - sizes, np.concatenate(streams)
        terms, row = np.zeros((3, len(columns), len(self))), 0
        for start, mixture in zip(starts, self.mixtures.values(), strict=True):
            means, variances = mixture.means.T, mixture.variances.T
            block = [-0.5 / variances, means / variances, -0.5 * (means**2 / variances + np.log(2 * np.pi * variances))]
            terms[:, row : row + len(means), start : start + len(mixture)] = block
            row += len(means)
        bias = np.log(np.concatenate([mixture.weights for mixture in self.mixtures.values()]))
        matrix, bias = ((x / self.softness).astype(np.float32) for x in (terms.reshape(-1, len(self)).T, bias[:, None]))
        return columns, matrix, bias, sizes, starts
