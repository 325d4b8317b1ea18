import numpy as np
import pytest
from scipy.stats import norm

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.mixtures import Mixture, fit_mixture

MIXTURE = Mixture(np.array([0.25, 0.75]), np.array([[0.0, 1.0], [2.0, -1.0]]), np.array([[1.0, 4.0], [0.25, 1.0]]))


@pytest.mark.parametrize("count", [1, 3, 6])
def test_mdl_finds_the_number_of_clusters(count):
    points = np.random.default_rng(0).normal(size=(600, 3)) + 10 * (np.arange(600) % count)[:, None]
    assert len(fit_mixture(points, range(1, 10))) == count


def test_density_is_scipys_and_ignores_unknown_coordinates():
    each = norm.pdf([0.5, 0.2], MIXTURE.means, np.sqrt(MIXTURE.variances))
    density = np.exp(MIXTURE.log_density(np.array([[0.5, 0.2], [0.5, np.nan], [np.nan, np.nan]])))
    assert density == pytest.approx([MIXTURE.weights @ each.prod(axis=1), MIXTURE.weights @ each[:, 0], 1])


def test_description_length_charges_half_log_n_a_parameter():
    points = np.zeros((100, 2))
    assert MIXTURE.description_length(points) + MIXTURE.log_density(points).sum() == pytest.approx(9 / 2 * np.log(100))


@pytest.mark.parametrize("distinct", [1, 2])
def test_there_are_never_more_components_than_distinct_points(distinct):
    mixture = fit_mixture(np.repeat(np.arange(distinct, dtype=float), 20)[:, None], [5])
    assert len(mixture) == distinct
    assert (mixture.variances > 0).all()


@pytest.mark.parametrize("points", [np.zeros((0, 2)), np.array([[np.nan, 1.0]])])
def test_unusable_points_are_refused(points):
    with pytest.raises(GestureSpottingError):
        fit_mixture(points, [1])
