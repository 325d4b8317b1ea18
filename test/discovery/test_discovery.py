import numpy as np
import pytest

from gesture_spotting.body import ANKLES, HIPS, KNEES, Track
from gesture_spotting.discovery import discover
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.synthesis import Performer

SEVEN = ["wave", "raise_hand", "point_left", "point_right", "come", "bend", "shrug"]


def shuffled(names, seed=0):
    return np.random.default_rng(seed).permutation(names).tolist()


def pairs(truth, found):
    """The true and found names of each performance whose middle was found."""
    return [(t.name, f.name) for t in truth for f in found if f.start < (t.start + t.end) / 2 < f.end]


def assert_one_to_one(truth, found, share=1.0):
    matched = pairs(truth, found)
    assert len(set(matched)) == len({label.name for label in truth}) == len({label.name for label in found})
    assert len(matched) >= share * max(len(truth), len(found))


@pytest.mark.parametrize("seed", range(2))
def test_seven_gestures_are_found_in_a_recording_of_the_papers_size(seed):
    recording = Performer(seed).perform(shuffled(SEVEN * 30, seed), side="right", pause=(0.5, 1.8))
    assert 13 < recording.track.times[-1] / 60 < 17
    discovery = discover([recording.track])
    assert [len(gesture.performances) for gesture in discovery.gestures] == [30] * 7
    assert_one_to_one(recording.labels, discovery.labels())


def test_gestures_without_a_pause_between_them_are_separated():
    recording = Performer().perform(shuffled(SEVEN[:4] * 8), side="right", pause=(0, 0))
    assert_one_to_one(recording.labels, discover([recording.track]).labels())


def test_gestures_are_found_among_other_motion():
    recording = Performer().perform(shuffled(["wave", "bend", "shrug"] * 8 + ["random"] * 20), side="right")
    found = discover([recording.track]).labels()
    kept = {name for _, name in pairs(recording.labels, found)}
    assert_one_to_one(recording.labels, [label for label in found if label.name in kept], share=0.85)


@pytest.mark.parametrize("names", [[], ["wave"], SEVEN, ["random"] * 15, ["random"] * 80], ids=len)
def test_motion_in_which_nothing_recurs_gives_no_gestures(names):
    assert discover([Performer().perform(names, side="right", pause=(2, 3)).track]).gestures == []


def test_one_gesture_alone_is_one():
    recording = Performer().perform(["wave"] * 12, side="right")
    assert_one_to_one(recording.labels, discover([recording.track]).labels())


def test_a_second_rest_position_is_found():
    standing, seated = (
        Performer().perform(shuffled(names * 6), side="right") for names in (SEVEN[:2], ["point_left", "shrug"])
    )
    chair = Performer().perform(["sit_on_chair"], hold=10).track.between(8, 8.1).joints[0]
    seated.track.joints[:, KNEES + ANKLES] = seated.track.joints[:, HIPS * 2] + chair[KNEES + ANKLES] - chair[HIPS * 2]
    discovery = discover([standing.track, seated.track])
    assert len(discovery.rests.ticks) == 2
    assert_one_to_one(standing.labels, discovery.labels(0))
    assert_one_to_one(seated.labels, discovery.labels(1))


def test_a_long_hold_is_no_rest():
    recording = Performer().perform(shuffled(["raise_hand", "point_left"] * 6), side="right", hold=7, pause=(0.3, 0.6))
    discovery = discover([recording.track])
    assert len(discovery.rests.ticks) == 1
    assert_one_to_one(recording.labels, discovery.labels())


def test_names_are_shared_by_tracks_on_their_own_clocks_and_without_legs():
    recording = Performer().perform(shuffled(SEVEN[:3] * 6), side="right")
    track, cut = recording.track, recording.labels[8].end + 0.5
    track.visibility[:, KNEES + ANKLES] = 0
    late = track.between(cut, np.inf)
    discovery = discover([track.between(0, cut), Track(0, late.times + 1.8e9, late.joints, late.visibility)])
    moved = [type(x)(x.start - 1.8e9, x.end - 1.8e9, x.name) for x in discovery.labels(1)]
    assert_one_to_one(recording.labels, discovery.labels(0) + moved)


def test_a_frozen_pose_gives_no_gestures():
    track = Performer().background(20).track
    track.joints[:] = track.joints[0]
    assert discover([track]).gestures == []


def test_nobody_is_refused():
    with pytest.raises(GestureSpottingError, match="nobody"):
        discover([])


def test_twice_is_enough_for_a_clear_gesture():
    recording = Performer().perform(["raise_hand", "bend", "point_left"] * 2, side="right")
    assert_one_to_one(recording.labels, discover([recording.track]).labels())


def test_clips_that_end_before_the_arm_comes_down_count():
    performer = Performer()
    clips = [performer.perform([name], side="right", include_return=False) for name in ["raise_hand", "point_left"] * 3]
    discovery = discover([clip.track.between(0, clip.labels[0].end) for clip in clips])
    first, second, *others = ([label.name for label in discovery.labels(index)] for index in range(6))
    assert len({*first, *second}) == 2
    assert others == [first, second] * 2
