"""The file beside this was trained, taught and saved in model format 2. Never write it again."""

from pathlib import Path

import numpy as np
import pytest

from gesture_spotting import Model
from gesture_spotting.model.migrations import FORMAT_VERSION
from gesture_spotting.spotting import spot_tracks
from gesture_spotting.synthesis import Performer

FILE = Path(__file__).parent / "format_2" / "taught.npz"


def test_a_taught_model_opens_whole_and_spots_as_it_did():
    model = Model.load(FILE)
    assert (model.codebook.fingerprint, model.gestures) == ("7b43ce8016aad8ae", ("bend", "wave", "shrug"))
    assert [len(gesture.examples) for group in model.groups for gesture in group.gestures] == [4, 4, 3]
    events = spot_tracks(model, [Performer(0).perform(["wave", "bend", "shrug"]).track])
    assert [event.label for event in events] == ["wave", "bend", "shrug"]
    assert [event.time for event in events] == pytest.approx([2.4, 10.2, 13.87], abs=0.15)


def test_it_is_saved_again_with_the_names_of_its_features(tmp_path):
    Model.load(FILE).save(tmp_path / "new.npz")
    with np.load(tmp_path / "new.npz") as arrays:
        assert arrays["format_version"] == FORMAT_VERSION
    model = Model.load(tmp_path / "new.npz")
    layout = model.codebook.layout
    assert (layout.features[0], layout.features[-1]) == ("direction:pelvis>neck", "place:right_ankle")
    assert (len(layout.columns(layout.features)), model.version) == (259, "0.1.0")
