"""One event for each performance and none without one, whatever happens to stamps, the view or the camera."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gesture_spotting import Frame, Model, Spotter, SpotterSettings
from gesture_spotting.body import ELBOWS, WRISTS, tracks_of
from gesture_spotting.features import FeatureExtractor
from gesture_spotting.spotting import GestureDecoder, Reason, RecordingSpotter, spot_tracks
from gesture_spotting.synthesis import MOTIONS, Performer

MODEL = Model.default()
HELD = {
    name: Performer(1, frame_rate=15).perform([name], hold=8, cycles=16, include_return=False)
    for name in ("stop", "raise_hand", "wave")
}
STOP = HELD["stop"].track
MIDDLE = HELD["stop"].labels[0].end - 5


def run(frames, **options):
    """The events, the rejections, and the times at which a reported gesture was being held."""
    spotter, events, rejections, held = Spotter(MODEL, SpotterSettings(**options)), [], [], []
    for frame in frames:
        events += spotter.update(frame)
        rejections += spotter.rejections()
        held += [frame.time for activity in spotter.activities() if activity.reported]
    return events, rejections, held


def labels(events):
    return [event.label for event in events]


@pytest.mark.parametrize("fault", [lambda before: before - 0.01, lambda before: before, lambda _: 0.0])
@pytest.mark.parametrize("row", [35, 42, 90])
def test_one_bad_stamp_neither_loses_nor_repeats_a_command(fault, row):
    times = STOP.times + 1.8e9
    times[row] = fault(times[row - 1])
    track = replace(STOP, times=times)
    assert labels(run(track.frames())[0]) == labels(spot_tracks(MODEL, [track])) == ["stop"]


SHIFTS = st.sampled_from([-1e3, -3, -0.7, -0.2, -0.01, 0.3, 1.5, 4, 1e3])


@given(st.sampled_from(list(HELD)), st.lists(st.tuples(st.integers(0, 160), st.integers(1, 200), SHIFTS), max_size=4))
@settings(max_examples=30)
def test_whatever_is_done_to_stamps_one_performance_never_gives_two_events(name, faults):
    times = HELD[name].track.times + 5e3
    for first, count, shift in faults:
        times[first : first + count] += shift
    track = replace(HELD[name].track, times=times)
    assert labels(run(track.frames())[0]) in ([], [name])
    assert labels(spot_tracks(MODEL, [track])) in ([], [name])


@pytest.mark.parametrize("seconds", [0.5, 1.6, 2.5])
@pytest.mark.parametrize("what", ["person", "arms"])
def test_a_hidden_hold_is_one_event_and_stays_active(seconds, what):
    def hidden(frame):
        visibility = frame.bodies[0].visibility.copy()
        visibility[ELBOWS + WRISTS] = 0
        return Frame(frame.time, (replace(frame.bodies[0], visibility=visibility),) if what == "arms" else ())

    frames = (hidden(frame) if 0 < frame.time - MIDDLE < seconds else frame for frame in STOP.frames())
    events, _, held = run(frames, disabled=set(MOTIONS))
    assert labels(events) == ["stop"]
    assert held[-1] > MIDDLE + 4
    assert np.diff(held).max() < 0.1


def test_a_hold_is_released_when_the_person_stays_away():
    _, _, held = run(frame if frame.time < MIDDLE else Frame(frame.time) for frame in STOP.frames())
    assert held[-1] == pytest.approx(MIDDLE + 3, abs=0.2)


def test_a_stop_held_while_coming_into_range_is_reported_there():
    approach = np.clip(MIDDLE + 1 - STOP.times, 0, 3)[:, None, None] * [0.5, 0, 0]
    limit = float(np.linalg.norm(STOP.joints[0, 7:11].mean(axis=0))) + 0.5
    track = replace(STOP, joints=STOP.joints + approach)
    events, rejections, held = run(track.frames(), max_range=limit, disabled={"walk", "run"})
    assert [(e.label, e.rejected) for e in rejections if e.label == "stop"] == [("stop", Reason.RANGE)]
    assert labels(events) == ["stop"]
    assert math.hypot(*events[0].position) == pytest.approx(limit, abs=0.1)
    assert held[0] == events[0].time


def test_a_figure_is_obeyed_only_once_it_has_moved_by_itself():
    poster = replace(STOP, has_moved=np.zeros(len(STOP), bool))
    assert [event.rejected for event in spot_tracks(MODEL, [poster], explain=True)] == [Reason.MOTIONLESS]
    (event,) = spot_tracks(MODEL, [replace(STOP, has_moved=STOP.times > MIDDLE)])
    assert event.time == pytest.approx(MIDDLE, abs=0.15)


@pytest.mark.parametrize("junk", [np.nan, np.inf])
def test_a_tick_with_broken_codewords_is_unknown_and_the_next_is_decoded(junk):
    extractor, decoder, events = FeatureExtractor(MODEL.codebook), GestureDecoder(MODEL), []
    for index, frame in enumerate(Performer(1, frame_rate=15).perform(["stop", "wave"]).track.frames()):
        features = extractor.update(frame)
        if index % 20 == 5:
            features.people[0].codewords[:, 3] = junk
        events += decoder.update(features)
    assert labels(events) == ["stop", "wave"]


def test_the_cameras_own_movement_is_taken_out():
    track = Performer(2, frame_rate=15).perform(["bend", "point_left", "jump"]).track
    t = track.times[:, None]
    cameras = np.tile(np.eye(4), (len(t), 1, 1))
    cameras[:, :3, :3] = Rotation.from_euler("yz", np.hstack([0.1 * np.sin(6 * t), 0.4 * np.sin(2 * t)])).as_matrix()
    cameras[:, :3, 3] = np.hstack([np.sin(t), np.cos(t), 0.2 * np.sin(9 * t)])
    moving = replace(track, joints=(track.joints - cameras[:, None, :3, 3]) @ cameras[:, :3, :3], cameras=cameras)
    expected = [(e.label, e.time, pytest.approx(e.confidence, abs=0.01)) for e in spot_tracks(MODEL, [track])]
    for events in (run(moving.frames())[0], spot_tracks(MODEL, tracks_of(moving.frames()))):
        assert [(e.label, e.time, e.confidence) for e in events] == expected != []


@given(st.integers(1, 200))
@settings(max_examples=8)
def test_a_recording_in_parts_gives_what_it_gives_whole(size):
    spotter = RecordingSpotter(MODEL)
    parts = [STOP.rows(slice(first, first + size)) for first in range(0, len(STOP), size)]
    events = [event for part in parts for event in spotter.update([part])]
    assert [(e.label, e.time) for e in events] == [(e.label, e.time) for e in spot_tracks(MODEL, [STOP])]


def test_a_candidate_that_is_not_reported_has_its_reason():
    def reasons(track, **options):
        return [e.rejected for e in spot_tracks(MODEL, [track], SpotterSettings(**options), explain=True)]

    assert reasons(STOP) == [None]
    assert reasons(STOP, min_confidence=1) == [Reason.CONFIDENCE]
    assert reasons(STOP, disabled={"stop"}) == [Reason.DISABLED]
    assert reasons(Performer(1, heading=180).perform(["stop"], hold=2).track) == [Reason.FACING]
