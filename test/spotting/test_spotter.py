"""The shipped model, on the synthetic performer."""

import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gesture_spotting import Body, Frame, GestureSpottingError, Model, Spotter, SpotterSettings
from gesture_spotting.body import ANKLES, CORE_JOINTS, HIPS, JOINTS, KNEES, tracks_of
from gesture_spotting.evaluation import evaluate
from gesture_spotting.features import FeatureExtractor
from gesture_spotting.spotting import GestureDecoder, spot_tracks
from gesture_spotting.synthesis import COMMANDS, MOTIONS, Performer, perform_together

MODEL = Model.default()
SCRIPT = ["wave", "point_left", "bend", "raise_hand"]
VISIT = Performer(1).perform(SCRIPT)


def streamed(frames, **options):
    spotter = Spotter(MODEL, SpotterSettings(**options))
    return [event for frame in frames for event in spotter.update(frame)]


def labels(track, **options):
    return [event.label for event in spot_tracks(MODEL, [track], SpotterSettings(**options))]


def assert_same(first, second):
    assert [(e.person, e.label, e.time) for e in first] == [(e.person, e.label, e.time) for e in second]
    for a, b in zip(first, second, strict=True):
        assert (a.start, a.end, a.confidence, *a.position) == pytest.approx(
            (b.start, b.end, b.confidence, *b.position), abs=2e-3
        )


def test_it_finds_all_its_gestures():
    assert set(MODEL.gestures) == {*COMMANDS, *MOTIONS}
    result = evaluate(MODEL, [Performer(seed).perform(MODEL.gestures) for seed in range(4)])
    assert result.score().f1 > 0.9
    assert all(result.score(name).right >= 2 for name in MODEL.gestures)


@given(st.integers(0, 1000), st.sampled_from([8, 15, 30, 50]), st.floats(0, 0.4))
@settings(max_examples=6)
def test_frame_by_frame_gives_what_the_whole_recording_gives(seed, rate, dropped):
    track = Performer(seed, frame_rate=rate).perform(SCRIPT[:2]).track
    rng = np.random.default_rng(seed)
    frames = [f for f in track.frames() for _ in range(rng.choice(3, p=[dropped, 0.95 - dropped, 0.05]))]
    del frames[5 : 5 + int(seed % 2 * 1.5 * rate)]
    events = streamed(frames)
    assert events
    assert_same(events, spot_tracks(MODEL, tracks_of(frames)))


@given(st.floats(0, float(VISIT.track.times[-1])))
def test_cutting_a_recording_short_changes_nothing_before_the_cut(cut):
    before = [event for event in spot_tracks(MODEL, [VISIT.track]) if event.time <= cut]
    assert_same(spot_tracks(MODEL, [VISIT.track.between(0, cut)]), before)


def test_a_clock_that_starts_in_1970_changes_nothing():
    later = spot_tracks(MODEL, [replace(VISIT.track, times=VISIT.track.times + 1.8e9)])
    assert [e.time - 1.8e9 for e in later] == pytest.approx([e.time for e in streamed(VISIT.track.frames())], abs=1e-4)


@pytest.mark.parametrize("name", ["raise_hand", "stop", "point_left", "point_right"])
def test_a_held_gesture_is_one_event_soon_after_its_pose(name):
    delays = []
    for seed in range(5):
        recording = Performer(seed).perform([name], hold=10, include_return=False)
        (event,) = spot_tracks(MODEL, [recording.track])
        assert event.label == name
        delays.append(event.time - (recording.labels[0].end - 10))
    assert np.median(delays) <= 0.6


@pytest.mark.parametrize("name", ["wave", "come"])
def test_a_repeating_gesture_is_one_event_by_its_second_cycle(name):
    delays = []
    for seed in range(5):
        (event,) = spot_tracks(MODEL, [Performer(seed).perform([name], cycles=5).track])
        assert event.label == name
        delays.append(event.time - Performer(seed).perform([name], cycles=2, include_return=False).labels[0].end)
    assert np.median(delays) <= 0


@pytest.mark.parametrize("name", ["wave", "raise_hand", "point_left"])
def test_two_performances_are_two_events(name):
    heard = [labels(Performer(seed).perform([name, name], pause=(0.3, 0.5)).track) for seed in range(10)]
    assert heard.count([name, name]) >= 8


@pytest.mark.parametrize("side", ["left", "right"])
def test_either_hand_may_signal(side):
    assert labels(Performer(3).perform(["wave", "stop", "come"], side=side).track) == ["wave", "stop", "come"]


def test_a_wave_while_walking_gives_both_events():
    heard = [sorted(labels(Performer(seed, distance=7).perform(["walk+wave"]).track)) for seed in range(10)]
    assert heard.count(["walk", "wave"]) >= 8


def test_a_seated_person_can_signal():
    assert "raise_hand" in labels(Performer(4).perform(["sit_on_chair+raise_hand"]).track)


def test_everyday_motion_is_no_command():
    heard = [name for seed in range(3) for name in labels(Performer(seed).background(120, random_share=0).track)]
    assert not set(heard) & set(COMMANDS)


@pytest.mark.parametrize("seed", range(4))
def test_standing_still_before_a_camera_that_drives_turns_and_jolts_gives_no_event(seed):
    track, rng = Performer(seed).perform([], pause=(30, 30)).track, np.random.default_rng(seed)
    t = track.times[:, None]
    jolts = rng.normal(0, 1, (len(t), 3)) * (rng.random((len(t), 1)) < 0.1)
    camera = np.hstack([1.5 * np.sin(0.7 * t), np.sin(0.5 * t), 0 * t]) + 0.02 * jolts
    turns = Rotation.from_euler("xyz", np.radians(2 * jolts + np.hstack([0 * t, 0 * t, 30 * np.sin(t)])))
    assert labels(replace(track, joints=(track.joints - camera[:, None]) @ turns.as_matrix())) == []


@pytest.mark.parametrize("hidden", [KNEES + ANKLES, HIPS + KNEES + ANKLES])
def test_joints_out_of_view_are_missing_and_not_evidence(hidden):
    track = Performer(5).perform(["wave", "point_right", "raise_hand"]).track
    joints, visibility = track.joints.copy(), track.visibility.copy()
    visibility[:, hidden] = 0.05
    unseen = spot_tracks(MODEL, [replace(track, visibility=visibility)])
    joints[:, hidden] += np.random.default_rng(0).normal(0, 0.5, joints[:, hidden].shape)
    invented = spot_tracks(MODEL, [replace(track, joints=joints, visibility=visibility)])
    assert [e.label for e in unseen] == ["wave", "point_right", "raise_hand"]
    assert [(e.time, e.confidence) for e in unseen] == [(e.time, e.confidence) for e in invented]


def test_each_person_has_a_decoder_of_their_own():
    frames, _ = perform_together([["wave"], ["point_left"], []], seed=1)
    assert sorted((e.person, e.label) for e in streamed(frames)) == [(0, "wave"), (1, "point_left")]


def test_an_event_says_where_the_person_is_and_points():
    (event,) = spot_tracks(MODEL, [Performer(1, distance=3, offset=1, heading=0).perform(["point_left"]).track])
    assert event.position[:2] == pytest.approx((3, 1), abs=0.2)
    assert event.direction[1] < -0.8  # their left is the camera's right


def test_commands_from_far_away_or_from_behind_are_not_reported():
    far, turned = (
        Performer(1, **place).perform(["wave", "bend"]).track for place in ({"distance": 7}, {"heading": 180})
    )
    assert labels(far) == ["wave", "bend"]
    assert labels(far, max_range=5) == labels(turned) == ["bend"]
    assert labels(turned, max_facing=math.pi) == ["wave", "bend"]


def test_gestures_can_be_switched_off_by_name():
    assert labels(VISIT.track, disabled={"bend", "wave"}) == ["point_left", "raise_hand"]
    with pytest.raises(GestureSpottingError, match="cannot disable 'wav'"):
        Spotter(MODEL, SpotterSettings(disabled={"wav"}))


def test_min_confidence_trades_misses_against_false_events():
    track = Performer(7, noise=0.04).perform([*MODEL.gestures, *["random"] * 20]).track
    counts = []
    for least in (0.05, 0.5, 0.99):
        events = spot_tracks(MODEL, [track], SpotterSettings(min_confidence=least))
        assert all(event.confidence >= least for event in events)
        counts.append(len(events))
    assert counts[0] > counts[1] > counts[2]


def test_a_held_gesture_stays_active_until_the_arm_comes_down():
    recording, spotter, held = Performer(1).perform(["stop"], hold=6, include_return=False), Spotter(MODEL), []
    for frame in recording.track.frames():
        spotter.update(frame)
        held += [frame.time for activity in spotter.activities() if activity.reported and activity.label == "stop"]
    end = recording.labels[0].end
    assert held[0] < end - 5
    assert end < held[-1] < end + 1.5
    assert np.diff(held).max() < 0.1


def test_no_gesture_spans_a_jump_back_in_time():
    frames = list(VISIT.track.frames())
    (wave, *_) = once = streamed(frames)
    unfinished = [frame for frame in frames if frame.time < wave.time - 0.1]
    assert_same(streamed(unfinished + frames), once)


def test_poses_that_are_not_finite_stop_nothing():
    frames = list(VISIT.track.frames())
    for index, junk in ((3, np.nan), (6, np.inf), (9, 1e30), (12, 0.0)):
        (body,) = frames[index].bodies
        frames[index] = Frame(frames[index].time, (Body(0, np.full_like(body.joints, junk), body.visibility),))
    frames.insert(20, Frame(math.nan, frames[20].bodies))
    assert [event.label for event in streamed(frames)] == SCRIPT


def test_codewords_from_another_codebook_are_refused():
    other = FeatureExtractor(replace(MODEL.codebook, softness=1.5))
    with pytest.raises(GestureSpottingError, match="same model"):
        GestureDecoder(MODEL).update(other.update(next(VISIT.track.frames())))


def test_memory_stays_flat_as_people_come_and_go():
    spotter, frames, sizes = Spotter(MODEL), list(VISIT.track.between(0, 6).frames())[::2], []
    tracemalloc.start()
    for visit in range(8):
        for frame in frames:
            (body,) = frame.bodies
            spotter.update(Frame(6.05 * visit + frame.time, (body, replace(body, person=visit + 1))))
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] - sizes[3] < 50_000


def test_an_arm_that_goes_straight_down_again_is_no_command_though_it_shows_as_a_candidate():
    for seed in range(5):
        spotter, events, candidates = Spotter(MODEL), [], set()
        for frame in Performer(seed, tempo=1.2).perform(["raise_hand"], hold=0).track.frames():
            events += spotter.update(frame)
            candidates |= {activity.label for activity in spotter.activities()}
        assert events == []
        assert candidates


@pytest.mark.parametrize("joints", [[], ["left_index", "right_index"]])
def test_a_body_with_thirteen_joints_or_one_more_for_each_hand_can_signal(joints):
    script, heard = ["wave", "stop", "come", "raise_hand", "point_left"], []
    for seed in range(5):
        track = Performer(seed).perform(script, hold=1.5, cycles=4).track
        heard.append(labels(replace(track, visibility=track.visibility * np.isin(JOINTS, [*CORE_JOINTS, *joints]))))
    assert heard.count(script) >= 4


def test_sitting_down_and_standing_up_is_no_jump_and_a_fall_is_noticed():
    heard = [labels(Performer(seed).perform(["sit_on_chair", "fall"]).track) for seed in range(5)]
    assert heard.count(["fall"]) >= 4
    assert not any("jump" in each for each in heard)


def test_pointing_at_the_floor_is_mostly_found_and_then_has_a_target_there():
    tracks = (Performer(seed).perform(["point_down"], hold=3).track for seed in range(12))
    events = [event for track in tracks for event in spot_tracks(MODEL, [track])]
    assert 7 <= len(events) <= 12
    assert [event.target[2] for event in events] == pytest.approx([-1] * len(events), abs=0.06)
