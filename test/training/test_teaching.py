import pytest

from gesture_spotting import GestureSpottingError, Model
from gesture_spotting.spotting import spot_tracks
from gesture_spotting.synthesis import Performer
from gesture_spotting.training import forget, teach

SHIPPED = Model.default()


def heard(model, names, seed):
    return [event.label for event in spot_tracks(model, [Performer(seed).perform(names).track])]


@pytest.fixture(scope="module")
def lesson():
    return teach(SHIPPED, "shrug", [Performer(0).perform(["shrug"] * 3).track])


def test_three_repeats_teach_a_gesture_that_other_people_can_use(lesson):
    assert (lesson.examples, lesson.warnings) == (3, [])
    script = ["wave", "shrug", "point_left", "bend"]
    assert sum(heard(lesson.model, script, seed) == script for seed in range(1, 6)) >= 4


def test_teaching_leaves_the_other_gestures_exactly_as_they_were(lesson):
    track = Performer(8).perform(SHIPPED.gestures).track
    assert [e for e in spot_tracks(lesson.model, [track]) if e.label != "shrug"] == spot_tracks(SHIPPED, [track])


def test_a_second_lesson_keeps_the_first_and_says_what_is_wrong_with_it(lesson, tmp_path):
    lesson.model.save(tmp_path / "first.npz")
    clips = [Performer(0).perform([name]).track for name in ("point_left", "point_left", "touch_knee_and_waist")]
    second = teach(Model.load(tmp_path / "first.npz"), "over there", clips)
    assert second.model.gestures[-2:] == ("over there", "shrug")
    assert heard(second.model, ["shrug"], 0) == ["shrug"]
    assert "over there resembles point_left" in second.warnings[0]
    assert "the examples disagree: example 3" in second.warnings[1]


def test_a_forgotten_gesture_is_passed_over_and_not_taken_for_another(lesson, tmp_path):
    forget(forget(lesson.model, "wave"), "shrug").save(tmp_path / "less.npz")
    model = Model.load(tmp_path / "less.npz")
    assert set(SHIPPED.gestures) - set(model.gestures) == {"wave"}
    assert heard(model, ["wave", "raise_hand", "shrug", "point_left"], 1) == ["raise_hand", "point_left"]


def test_mistakes_are_named():
    still = Performer(0).perform([], pause=(5, 5)).track
    with pytest.raises(GestureSpottingError, match="no example of 'nothing' was found"):
        teach(SHIPPED, "nothing", [still])
    with pytest.raises(GestureSpottingError, match="already knows 'wave'"):
        teach(SHIPPED, "Wave", [still])
    with pytest.raises(GestureSpottingError, match="knows no 'shrug'"):
        forget(SHIPPED, "shrug")
