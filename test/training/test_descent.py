import numpy as np
import pytest
from scipy.special import log_softmax

from gesture_spotting.spotting.scorers import Inputs, StateNetwork
from gesture_spotting.training.descent import DILATIONS, Learner


@pytest.fixture
def lesson():
    rng = np.random.default_rng(0)
    learner = Learner(5, 4, rng)
    learner.weights, learner.biases = ([a.astype(float) for a in each] for each in (learner.weights, learner.biases))
    return learner, rng.normal(size=(40, 2, 5)), rng.integers(4, size=(40, 2))


def test_gradients_match_finite_differences(lesson):
    learner, inputs, states = lesson
    loss, gradients = learner.gradients(inputs, states)
    for values, gradient in zip(learner.weights + learner.biases, gradients, strict=True):
        steepest = np.abs(gradient).argmax()
        values.flat[steepest] += 1e-6
        assert (learner.gradients(inputs, states)[0] - loss) / 1e-6 == pytest.approx(gradient.flat[steepest], rel=1e-3)
        values.flat[steepest] -= 1e-6


def test_the_spotter_runs_the_network_that_was_trained(lesson):
    learner, inputs, states = lesson
    no_angles = Inputs(np.zeros(0, int), np.zeros(0), np.zeros(0))
    score = StateNetwork(no_angles, tuple(learner.weights), tuple(learner.biases), DILATIONS).start()
    streamed = np.vstack([score(np.zeros((len(part), 0)), part) for part in np.split(inputs[:, 0], [1, 2, 17])])
    loss, _ = learner.gradients(inputs[:, :1], states[:, :1])
    assert -log_softmax(streamed, axis=1)[np.arange(40), states[:, 0]].mean() == pytest.approx(loss, rel=1e-5)
