from dataclasses import replace

import numpy as np
import pytest

from gesture_spotting import GestureSpottingError, Model, Spotter, SpotterSettings
from gesture_spotting.body import Recording
from gesture_spotting.features.resampling import track_of
from gesture_spotting.spotting import Reason, confidence_traces, spot_tracks
from gesture_spotting.synthesis import COMMANDS, Performer
from gesture_spotting.training import extend, forget, teach, train
from gesture_spotting.training.examples.corpus import examples_by_name, locate
from gesture_spotting.training.examples.limbs import mirror
from gesture_spotting.training.examples.mirroring import mirror_names, names_a_side
from gesture_spotting.training.teaching.sides import decide_sides

SHIPPED = Model.default()


def performed(names, seed=0):
    return Performer(seed).perform(names).track


def heard(model, names, seed):
    return [event.label for event in spot_tracks(model, [performed(names, seed)])]


@pytest.fixture(scope="module")
def lesson():
    return teach(SHIPPED, "shrug", [performed(["shrug"] * 3)])


@pytest.fixture(scope="module")
def rival(lesson, tmp_path_factory):
    """A second lesson, of a gesture that the shipped model takes for a command."""
    lesson.model.save(path := tmp_path_factory.mktemp("taught") / "first.npz")
    return teach(Model.load(path), "over there", [performed(["point_left"] * 3)])


def test_three_repeats_teach_a_gesture_that_other_people_can_use(lesson):
    assert (lesson.examples, lesson.warnings) == (3, [])
    script = ["wave", "shrug", "point_left", "bend"]
    assert sum(heard(lesson.model, script, seed) == script for seed in range(1, 6)) >= 4


def test_teaching_leaves_the_other_gestures_as_they_were(lesson):
    track = performed(SHIPPED.gestures, 8)
    assert [e for e in spot_tracks(lesson.model, [track]) if e.label != "shrug"] == spot_tracks(SHIPPED, [track])


def test_a_second_lesson_keeps_the_first_and_says_what_it_resembles(rival):
    assert rival.model.gestures[-2:] == ("over there", "shrug")
    assert heard(rival.model, ["shrug"], 0) == ["shrug"]
    assert "over there resembles point_left" in rival.warnings[0]
    assert rival.notes == ["over there counts only on the side shown, since its mirror image looks like point_right"]


def test_one_motion_gives_one_command_and_the_next_motion_another(rival):
    assert heard(rival.model, ["point_left", "point_right", "stop"], 0) == ["over there", "point_right", "stop"]
    for seed in range(1, 5):
        assert heard(rival.model, ["point_left"], seed) in (["over there"], ["point_left"])
    track = performed(["point_left"])
    assert [(e.label, e.rejected) for e in spot_tracks(rival.model, [track], explain=True) if e.rejected] == [
        ("point_left", Reason.OTHER_COMMAND)
    ]
    without = SpotterSettings(disabled={"over there"})
    assert [event.label for event in spot_tracks(rival.model, [track], without)] == ["point_left"]


def test_a_stream_and_a_recording_give_the_same_events(rival):
    track, spotter = performed(["point_left", "shrug", "wave", "point_left"], 2), Spotter(rival.model)
    streamed = [(event.label, event.time) for frame in track.frames() for event in spotter.update(frame)]
    assert streamed == [(event.label, event.time) for event in spot_tracks(rival.model, [track])]


def test_teaching_a_shipped_name_adds_a_way_of_making_it():
    lesson = teach(SHIPPED, "Stop", [performed(["cross_arms_overhead"] * 3 + ["stop"])])
    assert lesson.model.gestures == SHIPPED.gestures
    assert "stop keeps its old way" in lesson.notes[0]
    assert heard(lesson.model, ["stop", "cross_arms_overhead", "wave"], 0) == ["stop", "stop", "wave"]
    assert confidence_traces(lesson.model, performed(["cross_arms_overhead"]))[1]["stop"].max() > 0.9
    assert "stop" not in heard(forget(lesson.model, "stop"), ["stop", "cross_arms_overhead"], 0)


def test_examples_that_disagree_are_named():
    clips = [performed([name]) for name in ("shrug", "shrug", "touch_knee_and_waist")]
    assert any("the examples disagree: example 3" in warning for warning in teach(SHIPPED, "odd", clips).warnings)


def test_only_the_labelled_intervals_of_a_recording_are_examples():
    visit = Performer(0).perform(["shrug", "clap", "drink"] * 3)
    visit = replace(visit, labels=tuple(label for label in visit.labels if label.name != "drink"))
    lesson = teach(SHIPPED, "shrug", [visit, Recording("empty", performed(["cross_arms_overhead"] * 3))])
    assert lesson.counts == {"shrug": 3}
    assert [x for x in heard(lesson.model, ["clap", "shrug", "cross_arms_overhead"], 0) if x == "shrug"] == ["shrug"]


def test_extending_learns_each_labelled_gesture_and_adds_to_one_taught_before(lesson):
    more = extend(lesson.model, [Performer(seed).perform(["clap", "shrug"] * 6) for seed in (1, 2)])
    assert more.counts == {"clap": 12, "shrug": 12}
    assert [len(gesture.examples) for gesture in more.model.groups[-1].gestures] == [12, 15]
    assert heard(more.model, ["clap", "wave", "shrug"], 3) == ["clap", "wave", "shrug"]


def test_a_model_of_the_papers_method_can_be_taught():
    paper = train([Performer(seed).perform(["bend", "point_left"] * 3) for seed in range(2)], "paper").model
    assert "shrug" in heard(teach(paper, "shrug", [performed(["shrug"] * 3)]).model, ["shrug"], 0)


@pytest.fixture(scope="module")
def sided():
    """Examples of a one-armed motion, of its mirror image, and of a symmetric one."""
    reach = Performer(0, frame_rate=15).perform(["point_left"] * 3).track
    tracks = {
        "one": reach,
        "other": track_of(mirror(reach.joints.astype(np.float32))),
        "both": performed(["shrug"] * 3),
    }
    return examples_by_name(locate(Recording.clip(name, track, name) for name, track in tracks.items()))


@pytest.mark.parametrize(
    ("shown", "images"),
    [
        ({"salute": "one"}, {"salute": "salute"}),
        ({"swipeLeft": "one"}, {"swipeLeft": None}),
        ({"all right": "both"}, {"all right": "all right"}),
        ({"next": "one", "back": "other"}, {"next": "back", "back": "next"}),
        ({"swipeLeft": "one", "swipeRight": "both"}, {"swipeLeft": "swipeRight", "swipeRight": "swipeLeft"}),
    ],
)
def test_the_examples_and_the_other_gestures_decide_mirroring_before_the_name(sided, shown, images):
    no_pointing = forget(forget(SHIPPED, "point_left"), "point_right")
    sides = decide_sides(no_pointing, {name: sided[kind] for name, kind in shown.items()})
    assert {name: side.image for name, side in sides.items()} == images


def test_a_side_is_found_in_any_spelling(sided):
    assert all(map(names_a_side, ["swipeLeft", "SWIPE_RIGHT", "turnright", "antiClockwise"]))
    assert not any(map(names_a_side, ["upright", "Alright", "stand upright", "wave"]))
    assert mirror_names({"swipeLeft": sided["one"]}) == {}


def test_a_forgotten_gesture_is_passed_over_and_not_taken_for_another(lesson, tmp_path):
    forget(forget(lesson.model, "wave"), "shrug").save(tmp_path / "less.npz")
    model = Model.load(tmp_path / "less.npz")
    assert set(SHIPPED.gestures) - set(model.gestures) == {"wave"}
    assert heard(model, ["wave", "raise_hand", "shrug", "point_left"], 1) == ["raise_hand", "point_left"]


def test_a_taught_gesture_outlives_the_group_whose_network_it_reads(lesson, tmp_path):
    model = lesson.model
    for name in COMMANDS:
        model = forget(model, name)
    model.save(tmp_path / "less.npz")
    assert heard(Model.load(tmp_path / "less.npz"), ["wave", "shrug", "bend"], 0) == ["shrug", "bend"]


def test_mistakes_are_named():
    still = Performer(0).perform([], pause=(5, 5)).track
    with pytest.raises(GestureSpottingError, match="no example of 'nothing' was found"):
        teach(SHIPPED, "nothing", [still])
    with pytest.raises(GestureSpottingError, match="no example of 'shrug' was found"):
        teach(SHIPPED, "shrug", [Recording("background", performed(["shrug"] * 3))])
    with pytest.raises(GestureSpottingError, match="knows no 'shrug'"):
        forget(SHIPPED, "shrug")
