from dataclasses import replace

import numpy as np
import pytest

from gesture_spotting import GestureSpottingError
from gesture_spotting.body import CORE_JOINTS, Label
from gesture_spotting.evaluation import evaluate
from gesture_spotting.synthesis import Performer
from gesture_spotting.training import train
from gesture_spotting.training.settings import CalibrationSettings, TrainingSettings

NAMES = ["bend", "point_left", "wave"]


def labelled(recording, *names):
    return replace(recording, labels=tuple(replace(x, name=n) for x, n in zip(recording.labels, names, strict=True)))


def test_one_mislabelled_example_is_named_and_spoils_nothing():
    wrong = replace(labelled(Performer(9).perform(["lie_down"]), "wave"), source="wrong.csv")
    result = train([*(Performer(seed).perform(NAMES) for seed in range(8)), wrong], effort=0.5)
    assert result.examples == {"bend": 8, "point_left": 8, "wave": 9}
    assert [sentence.split()[0] for sentence in result.odd] == ["wrong.csv"]
    assert result.expected.score().right >= 4
    strangers = [Performer(seed).perform([*NAMES, "drink", "jump"]) for seed in range(20, 25)]
    strangers = [replace(r, labels=r.labels[:3]) for r in strangers]
    assert evaluate(result.model, strangers).score().f1 > 0.9


def test_two_names_for_one_movement_are_called_confusable():
    recordings = [
        labelled(Performer(s).perform(["wave", "wave", "bend"]), "hello", "goodbye", "bend") for s in range(6)
    ]
    assert train(recordings, effort=0.05).confusable == [("goodbye", "hello")]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_same_seed_gives_the_same_file(tmp_path, method):
    recordings, files = [Performer(seed).perform(["wave"]) for seed in range(3)], []
    for seed in (0, 0, 1):
        train(recordings, method, seed, effort=0.05).model.save(tmp_path / "model.npz")
        with np.load(tmp_path / "model.npz") as arrays:
            files.append([arrays[name].tobytes() for name in arrays if name != "manifest"])
    assert files[0] == files[1] != files[2]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_one_frozen_example_without_legs_still_gives_finite_scores(method):
    recording = Performer(0, noise=0).perform(["stop"])
    joints = np.broadcast_to(recording.track.joints[0], recording.track.joints.shape).copy()
    joints[:, len(CORE_JOINTS) - 2 :] = np.nan
    model = train([replace(recording, track=replace(recording.track, joints=joints))], method, effort=0.05).model
    angles = model.codebook.describe(recording.track.joints)
    assert np.isfinite(model.groups[0].scorer.start()(angles, model.codebook.encode(angles))).all()


def test_what_cannot_be_learned_is_named():
    recording = Performer(0).perform(["wave"])
    with pytest.raises(GestureSpottingError, match="no gesture to learn"):
        train([replace(recording, labels=())])
    with pytest.raises(GestureSpottingError, match="no example of 'late'"):
        train([replace(recording, labels=(*recording.labels, Label(500, 501, "late")))])
    with pytest.raises(GestureSpottingError, match="at most 250"):
        train([replace(recording, labels=tuple(Label(1, 2, str(n)) for n in range(251)))])


def test_expecting_no_unknown_gestures_lowers_the_threshold_and_leaves_the_network_as_it_is():
    recordings = [Performer(seed).perform(["wave"] * 3) for seed in range(4)]
    choices = (TrainingSettings(calibration=CalibrationSettings(unknown_share=share)) for share in (1, 0))
    wary, easy = (train(recordings, effort=0.4, settings=each).model.groups[0] for each in choices)
    assert easy.gestures[0].calibration[-1] > wary.gestures[0].calibration[-1]
    assert np.array_equal(easy.scorer.weights[-1], wary.scorer.weights[-1])
