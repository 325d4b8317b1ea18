import numpy as np
import pytest

from gesture_spotting import Model
from gesture_spotting.evaluation import evaluate
from gesture_spotting.synthesis import Performer
from gesture_spotting.training import train
from gesture_spotting.training.hmm.eigengestures import draw_examples
from gesture_spotting.training.hmm.left_right import LeftRight, grow
from gesture_spotting.training.hmm.transition import reduce_states, relative_entropies, transition_states


@pytest.mark.parametrize("states", [1, 3, 5])
def test_state_splitting_recovers_a_known_hmm(states):
    rng = np.random.default_rng(states)
    outputs = 0.04 + 0.76 * np.eye(6)[:states]
    sequences = [np.concatenate([rng.choice(6, rng.geometric(0.2), p=row) for row in outputs]) for _ in range(150)]
    found = grow(sequences, 6, max_states=12)
    assert found.stay == pytest.approx([0.8] * states, abs=0.05)
    assert found.outputs == pytest.approx(outputs, abs=0.06)
    assert found.counts.sum() == pytest.approx(sum(map(len, sequences)))


def test_reduction_matches_a_worked_example():
    model = LeftRight(np.array([0.5, 0.7, 0.9]), np.array([[0.8, 0.2], [0.1, 0.9], [0.6, 0.4]]), np.array([30, 5, 10]))
    # D(0, 2) = (0.2 ln(0.8 / 0.6) - 0.2 ln(0.2 / 0.4)) / 2, and so on.
    assert relative_entropies(model.outputs)[[0, 0, 1], [2, 1, 2]] == pytest.approx([0.0981, 1.2542, 0.6507], abs=1e-4)
    two = reduce_states(model, 2)
    assert two.outputs == pytest.approx(np.array([[0.75, 0.25], [0.1, 0.9]]))
    assert (two.stay, two.counts) == (pytest.approx([0.6, 0.7]), pytest.approx([40, 5]))
    assert reduce_states(model, 1).outputs == pytest.approx(np.array([[30.5, 14.5]]) / 45)


def test_the_transition_model_blurs_outputs_toward_near_codewords():
    gesture = LeftRight(np.array([0.7]), np.array([[1.0, 0, 0]]), np.ones(1))
    copy = transition_states([gesture], codeword_means=np.array([[0.0], [9.0], [1.0]]))
    own, far, near = copy.outputs[0]
    assert own > near > far > 0
    assert (copy.stay[0], copy.outputs.sum()) == pytest.approx((0.7, 1))


def test_eigengestures_vary_only_as_the_examples_do():
    ramp = np.linspace(0, 1, 20)
    examples = [np.column_stack([size * ramp, ramp]) for size in (1, 2, 3)]
    drawn = np.array(draw_examples(examples, 2000, np.random.default_rng(0)))
    assert drawn[:, :, 1] == pytest.approx(np.tile(ramp, (2000, 1)))
    assert (drawn[:, -1, 0].mean(), drawn[:, -1, 0].std()) == pytest.approx((2, 1), abs=0.1)


def test_the_papers_method_spots_new_performers_from_its_file(tmp_path):
    names = ["wave", "point_left", "bend", "touch_knee_and_waist"]
    train([Performer(seed).perform(names * 2) for seed in range(8)], "paper").model.save(tmp_path / "paper.npz")
    result = evaluate(Model.load(tmp_path / "paper.npz"), [Performer(seed).perform(names) for seed in range(20, 25)])
    assert result.score().f1 > 0.7
