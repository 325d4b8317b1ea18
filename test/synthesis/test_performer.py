import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting.body import ANKLES, BONES, CORE_JOINTS, HIPS, INDEX, SHOULDERS
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.synthesis import COMMANDS, EVERYDAY, EXTRAS, MOTIONS, Performer, perform_together
from gesture_spotting.synthesis.performer import CAMERA_HEIGHT

seeds = st.integers(0, 10_000)
CORE = slice(len(CORE_JOINTS))


def stroke(name, seed=0, **options):
    """The joints during a gesture made facing the camera, up to the end of its hold."""
    recording = Performer(seed, heading=0, noise=0).perform([name], include_return=False, **options)
    return recording.track.between(recording.labels[0].start, recording.labels[0].end).joints


def test_the_same_seed_gives_the_same_motion():
    first, second, other = (Performer(seed).perform(["wave", "random"]).track.joints[:60] for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, second)
    assert not np.allclose(first[:, CORE], other[:, CORE])


@given(seeds, st.lists(st.sampled_from([*COMMANDS, *MOTIONS, *EXTRAS, *EVERYDAY, "random"]), max_size=3))
def test_any_script_is_a_rigid_body_moving_smoothly_above_the_floor(seed, names):
    recording = Performer(seed, noise=0).perform(names)
    joints = recording.track.joints[:, CORE]
    limbs = np.array(BONES[2:6] + BONES[8:])
    assert np.ptp(np.linalg.norm(joints[:, limbs[:, 0]] - joints[:, limbs[:, 1]], axis=2), axis=0).max() < 1e-9
    assert np.linalg.norm(np.diff(joints, axis=0), axis=2).max() < 0.45
    assert np.median(joints[:, ANKLES + HIPS, 2].min(axis=1)) == pytest.approx(0.08 - CAMERA_HEIGHT, abs=0.05)
    assert [label.name for label in recording.labels] == [n for n in names if n not in (*EVERYDAY, "random")]


@given(seeds, st.sampled_from(list(COMMANDS)))
def test_a_label_spans_the_movement(seed, name):
    recording = Performer(seed, noise=0).perform([name])
    (label,), track = recording.labels, recording.track
    away = np.linalg.norm(track.joints[:, CORE] - track.joints[0, CORE], axis=2).max(axis=1)
    moved = track.times[away > 0.15]
    assert 0 < moved[0] - label.start < 0.5
    assert 0 < label.end - moved[-1] < 0.5


@given(seeds)
def test_left_is_the_persons_own(seed):
    pose = stroke("point_left", seed)[-1]
    assert pose[INDEX["left_wrist"], 1] < pose[INDEX["left_shoulder"], 1] - 0.35
    pose = stroke("raise_hand", seed, side="right")[-1]
    assert pose[INDEX["right_wrist"], 2] > pose[INDEX["head"], 2] > pose[INDEX["left_wrist"], 2]


@given(seeds)
def test_stop_shows_the_palm_with_the_fingers_up(seed):
    pose = stroke("stop", seed, side="right")[-1]
    wrist, index, pinky = (pose[INDEX[f"right_{name}"]] for name in ("wrist", "index_base", "pinky_base"))
    palm = np.cross(index - wrist, pinky - wrist)
    assert palm[0] < -0.6 * np.linalg.norm(palm)
    assert pose[INDEX["right_middle_tip"], 2] > wrist[2] + 0.1
    assert np.isnan(pose[INDEX["left_middle_tip"]]).all()


@pytest.mark.parametrize("name", ["sit_on_floor", "lie_down", "get_down"])
@pytest.mark.parametrize("seed", range(4))
def test_postures_end_on_the_floor(name, seed):
    heights = stroke(name, seed)[-1, :, 2] + CAMERA_HEIGHT
    assert heights[HIPS].mean() < 0.35
    assert (heights[SHOULDERS].mean() > 0.45) == (name == "sit_on_floor")


@pytest.mark.parametrize(("name", "slowest", "fastest"), [("walk", 0.7, 1.6), ("run", 1.6, 3.5), ("wave", 0, 0.02)])
def test_the_body_travels_at_a_human_speed(name, slowest, fastest):
    hips = stroke(name)[:, HIPS].mean(axis=1)
    assert slowest < np.linalg.norm(hips[-1] - hips[0]) / (len(hips) / 30) < fastest


def test_a_jump_leaves_the_floor():
    assert np.ptp(stroke("jump")[:, ANKLES, 2].min(axis=1)) > 0.12


def test_hold_and_cycles_set_the_length():
    assert len(stroke("stop", hold=10)) / 30 == pytest.approx(10.6, abs=0.3)
    assert len(stroke("wave", cycles=12)) > 3 * len(stroke("wave", cycles=2))


@given(seeds)
def test_a_command_is_made_inside_a_walk(seed):
    recording = Performer(seed).perform(["walk+raise_hand"], side="left")
    walk, command = recording.labels
    assert walk.start < command.start < command.end < walk.end
    joints = recording.track.between(command.start, command.end).joints
    assert (joints[:, INDEX["left_wrist"], 2] > joints[:, INDEX["head"], 2]).any()
    assert np.linalg.norm(joints[-1, HIPS[0]] - joints[0, HIPS[0]]) > 1


def test_a_command_is_made_seated():
    hips = stroke("sit_on_chair+wave")[:, HIPS, 2] + CAMERA_HEIGHT
    assert hips.max() < 0.65


def test_background_has_the_asked_length_and_no_labels():
    recording = Performer().background(120)
    assert recording.track.times[-1] == pytest.approx(120, abs=0.04)
    assert recording.labels == ()


def test_people_stand_side_by_side_throughout():
    frames, labels = perform_together([["wave"], ["stop", "come"]])
    assert {(label.person, label.name) for label in labels} == {(0, "wave"), (1, "stop"), (1, "come")}
    assert frames[-1].time > max(label.end for label in labels)
    assert all(left.joints[0, 1] > right.joints[0, 1] + 1 for left, right in (frame.bodies for frame in frames))


@pytest.mark.parametrize("name", ["moonwalk", "jump+wave", "walk+bend"])
def test_an_unknown_move_is_named(name):
    with pytest.raises(GestureSpottingError, match=name.split("+")[0]):
        Performer().perform([name])
