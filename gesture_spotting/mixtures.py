"""Gaussian mixtures with diagonal covariances, sized by minimum description length (MDL)."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gesture_spotting.body import Floats, Ints
from gesture_spotting.errors import GestureSpottingError


@dataclass(frozen=True, eq=False)
class Mixture:
    """K Gaussians in D dimensions. Methods take points of shape (N, D), in which NaN is a coordinate not known."""

    weights: Floats  # (K,)
    means: Floats  # (K, D)
    variances: Floats  # (K, D)

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def coefficients(self) -> Floats:
        """(K, 3, D): each component's log density is these times a point's `sufficient_statistics`."""
        constants = self.means**2 / self.variances + np.log(2 * np.pi * self.variances)
        return np.stack([-0.5 / self.variances, self.means / self.variances, -0.5 * constants], axis=1)

    def log_joint(self, points: Floats) -> Floats:
        """Log of each component's weight times its density, (N, K)."""
        log_densities = self.coefficients.reshape(len(self), -1) @ sufficient_statistics(points.T)
        return np.asarray(np.log(self.weights) + log_densities.T)

    def log_density(self, points: Floats) -> Floats:
        return np.asarray(np.logaddexp.reduce(self.log_joint(points), axis=1))

    def posteriors(self, points: Floats) -> Floats:
        """Each component's probability, (N, K)."""
        log_joint = self.log_joint(points)
        odds = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def assign(self, points: Floats) -> Ints:
        """The most probable component, (N,)."""
        return np.asarray(self.log_joint(points).argmax(axis=1))

    def description_length(self, points: Floats) -> float:
        """-ln L + M ln(N) / 2 in nats, where M counts the free parameters."""
        parameters = 2 * self.means.size + len(self) - 1
        return float(-self.log_density(points).sum() + parameters * np.log(len(points)) / 2)


def sufficient_statistics(coordinates: Floats) -> Floats:
    """(D, N) to (3 D, N): squares, values and ones, all zero for a coordinate not known, which marginalises it."""
    known = ~np.isnan(coordinates)
    filled = np.where(known, coordinates, 0)
    return np.concatenate([filled * filled, filled, known])


def fit_mixture(points: Floats, sizes: Iterable[int], seed: int = 0, *, min_variance: float = 1e-4) -> Mixture:
    """The mixture with the shortest description among those of the given sizes."""
    return min(fit_mixtures(points, sizes, seed, min_variance=min_variance), key=lambda m: m.description_length(points))


def fit_mixtures(points: Floats, sizes: Iterable[int], seed: int = 0, *, min_variance: float = 1e-4) -> list[Mixture]:
    """One mixture of each size, by EM on finite (N, D) points. Sizes are capped at the number of distinct points."""
    # Nodes load this module and must start without scikit-learn.
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    points = np.asarray(points, dtype=np.float64)
    if not len(points) or not np.isfinite(points).all():
        raise GestureSpottingError("a mixture needs at least one point, and finite coordinates")
    distinct = len(np.unique(points, axis=0))
    if distinct == 1:
        return [Mixture(np.ones(1), points[:1], np.full_like(points[:1], min_variance))]
    mixtures = []
    for size in sorted({min(size, distinct) for size in sizes}):
        em = GaussianMixture(size, covariance_type="diag", reg_covar=min_variance, tol=1e-2, random_state=seed)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            em.fit(points)
        mixtures.append(Mixture(em.weights_, em.means_, em.covariances_))
    return mixtures
