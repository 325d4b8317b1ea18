import numpy as np
import pytest
from scipy.special import softmax

from gesture_spotting.model.scorers import Inputs
from gesture_spotting.training.scorers.optimizer import MemberOptimizer, ensemble
from gesture_spotting.training.settings import DEFAULTS


@pytest.fixture
def lesson():
    rng = np.random.default_rng(0)
    member = MemberOptimizer(np.ones(5, bool), np.array([-1, 0, 0, 1]), DEFAULTS.network, rng)
    member.weights, member.biases = ([a.astype(float) for a in each] for each in (member.weights, member.biases))
    return member, rng.normal(size=(40, 2, 5)), rng.integers(4, size=(40, 2))


def test_gradients_match_finite_differences(lesson):
    member, inputs, states = lesson
    loss, gradients = member.gradients(inputs, states)
    for values, gradient in zip(member.weights + member.biases, gradients, strict=True):
        steepest = np.abs(gradient).argmax()
        values.flat[steepest] += 1e-6
        assert (member.gradients(inputs, states)[0] - loss) / 1e-6 == pytest.approx(gradient.flat[steepest], rel=1e-3)
        values.flat[steepest] -= 1e-6


def streamed(members, inputs):
    score = ensemble(members, Inputs(np.zeros(0, int), np.zeros(0), np.zeros(0))).start()
    return np.vstack([score(np.zeros((len(part), 0)), part) for part in np.split(inputs, [1, 2, 17])])


def test_the_spotter_runs_the_network_that_was_trained(lesson):
    member, inputs, states = lesson
    member.weights = [layer.astype(np.float16).astype(float) for layer in member.weights]  # as a model keeps them
    handicap = streamed([member], np.zeros((40, 5)))
    posteriors = softmax(streamed([member], inputs[:, 0]) - handicap, axis=1)
    of_state = posteriors[np.arange(40), states[:, 0]]
    of_gesture = np.where(np.isin(states[:, 0], [1, 2]), posteriors[:, 1:3].sum(axis=1), of_state)
    loss, _ = member.gradients(inputs[:, :1], states[:, :1])
    assert -np.log(of_state * of_gesture**2).mean() == pytest.approx(loss, rel=1e-5)


def test_a_committee_gives_the_mean_of_its_members(lesson):
    first, inputs, _ = lesson
    second = MemberOptimizer(np.ones(5, bool), np.array([-1, 0, 0, 1]), DEFAULTS.network, np.random.default_rng(1))
    alone = [streamed([member], inputs[:, 0]) for member in (first, second)]
    assert streamed([first, second], inputs[:, 0]) == pytest.approx(np.mean(alone, axis=0), abs=1e-5)


def test_a_member_is_blind_to_inputs_outside_its_view(lesson):
    _, inputs, _ = lesson
    view = np.array([True, False, True, True, False])
    partial = MemberOptimizer(view, np.array([-1, 0]), DEFAULTS.network, np.random.default_rng(0))
    scores = streamed([partial], inputs[:, 0])
    assert (streamed([partial], inputs[:, 0] + ~view) == scores).all()
    assert (streamed([partial], inputs[:, 0] + view) != scores).any()
