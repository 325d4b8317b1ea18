"""The files beside this were saved by version 0.1.0. Never write them again."""

import shutil
from pathlib import Path

import pytest

from gesture_spotting import Model
from gesture_spotting.io.dataset import load_recordings
from gesture_spotting.io.recordings import write_recording
from gesture_spotting.spotting import spot_tracks
from gesture_spotting.synthesis import Performer
from gesture_spotting.training import teach

FOLDER = Path(__file__).parent / "format_1"


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """The performance that the saved labels are of. Recordings stay out of the repository, so it is made here."""
    path = tmp_path_factory.mktemp("released") / "visit.csv.gz"
    write_recording(path, Performer(11, frame_rate=15).perform(["wave", "bend"]).track.frames())
    shutil.copy(FOLDER / "visit.labels.csv", path.parent)
    (recording,) = load_recordings([path])
    return recording


def test_a_recording_and_its_labels_open_whole(visit):
    assert len(visit.track) == 174
    assert visit.track.joints[20, 3] == pytest.approx([2.736, -0.164, -0.269], abs=1e-3)
    assert [(x.name, round(x.start, 2), round(x.end, 2)) for x in visit.labels] == [
        ("wave", 2.04, 5.3),
        ("bend", 7.03, 9.09),
    ]


@pytest.mark.parametrize(
    ("name", "fingerprint", "angles", "gestures", "examples", "times"),
    [("shipped", "41ca4cefce631727", 163, 14, 118, [2.8, 7.87]), ("paper", "4428cdd823e785eb", 54, 2, 16, [5.13, 7.8])],
)
def test_a_model_opens_whole_and_spots_as_it_did(visit, name, fingerprint, angles, gestures, examples, times):
    model = Model.load(FOLDER / f"{name}.npz")
    kept = [len(gesture.examples) for group in model.groups for gesture in group.gestures]
    assert (model.codebook.fingerprint, len(kept), sum(kept)) == (fingerprint, gestures, examples)
    assert model.codebook.describe(visit.track.joints).shape[1] == angles  # as in recorded `features` messages
    events = spot_tracks(model, [visit.track])
    assert [event.label for event in events] == ["wave", "bend"]
    assert [event.time for event in events] == pytest.approx(times, abs=0.15)


def test_a_model_can_still_be_taught(tmp_path):
    lesson = teach(Model.load(FOLDER / "shipped.npz"), "shrug", [Performer(0).perform(["shrug"] * 3).track])
    lesson.model.save(tmp_path / "taught.npz")
    events = spot_tracks(Model.load(tmp_path / "taught.npz"), [Performer(0).perform(["wave", "shrug"]).track])
    assert [event.label for event in events] == ["wave", "shrug"]
