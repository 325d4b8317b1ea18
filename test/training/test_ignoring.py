"""The performer makes no false events to rely on, so a real command stands in for the motion to ignore."""

from dataclasses import replace

import pytest

from gesture_spotting import GestureSpottingError, Model, Spotter
from gesture_spotting.spotting import Reason, spot_tracks
from gesture_spotting.synthesis import Performer
from gesture_spotting.training import ignore, teach

SHIPPED = Model.default()


def heard(model, names, seed):
    return [event.label for event in spot_tracks(model, [Performer(seed).perform(names).track])]


@pytest.fixture(scope="module")
def correction():
    return ignore(SHIPPED, [Performer(0).perform(["walk", "raise_hand", "raise_hand"]).track])


def test_the_motion_stops_firing_and_the_reason_says_why(correction, tmp_path):
    assert ([event.label for event in correction.before], correction.after) == (["raise_hand"] * 2, [])
    correction.model.save(tmp_path / "site.npz")
    track = Performer(0).perform(["raise_hand"]).track
    events = spot_tracks(Model.load(tmp_path / "site.npz"), [track], explain=True)
    assert {event.rejected for event in events if event.label == "raise_hand"} == {Reason.IGNORED}
    spotter = Spotter(correction.model)
    assert not [event for frame in track.frames() for event in spotter.update(frame)]


def test_it_says_what_became_harder_to_find_and_leaves_the_rest(correction):
    assert any("raise_hand is now harder to find" in warning for warning in correction.warnings)
    assert "walk may really have been made" in correction.warnings[-1]
    script = ["point_left", "walk", "wave", "bend"]
    assert heard(correction.model, script, 1) == heard(SHIPPED, script, 1)


def test_labelled_gestures_are_not_ignored_and_neither_are_those_not_named():
    visit = Performer(1).perform(["wave", "point_left", "bend"])
    reviewed = replace(visit, labels=visit.labels[:1])
    assert [e.label for e in spot_tracks(ignore(SHIPPED, [reviewed]).model, [visit.track])] == ["wave", "bend"]
    corrected = ignore(SHIPPED, [visit.track], only=["bend"]).model
    assert [event.label for event in spot_tracks(corrected, [visit.track])] == ["wave", "point_left"]


def test_corrections_and_lessons_outlast_each_other(correction):
    taught = teach(correction.model, "shrug", [Performer(0).perform(["shrug"] * 3).track]).model
    assert heard(taught, ["raise_hand", "shrug"], 0) == ["shrug"]
    again = ignore(taught, [Performer(0).perform(["shrug"]).track])
    assert ([event.label for event in again.before], again.after) == (["shrug"], [])
    assert heard(again.model, ["raise_hand"], 0) == []


def test_nothing_to_ignore_changes_nothing():
    still = Performer(0).perform([], pause=(3, 3)).track
    correction = ignore(SHIPPED, [still])
    assert correction.model is SHIPPED
    assert correction.warnings == ["this motion comes near no gesture, so the model is unchanged"]
    with pytest.raises(GestureSpottingError, match="nobody is in view"):
        ignore(SHIPPED, [still.between(-2, -1)])
    with pytest.raises(GestureSpottingError, match="knows no 'shrug'"):
        ignore(SHIPPED, [still], only=["shrug"])
