from array import array
from dataclasses import replace

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from gesture_spotting_msgs.msg import Activities, Bodies, Features, Gesture, PersonFeatures, Rejection
from std_msgs.msg import String

from gesture_spotting import Model
from gesture_spotting.body import CameraPose, Frame
from gesture_spotting.features import FeatureExtractor
from gesture_spotting.io.messages import seconds
from gesture_spotting.nodes.common.convert import features_message
from gesture_spotting.synthesis import perform_together


@pytest.fixture
def spotter(bench):
    bench.node("feature")
    return bench.node("spotter")


@pytest.fixture
def gestures(bench, spotter):
    return bench.listen(Gesture, "gestures")


def test_events_are_the_librarys_on_the_images_clock_and_in_their_frame(bench, gestures, perform, spot):
    labels, frames, epoch = bench.listen(String, "gesture_label"), perform("wave", "point_left"), 1.8e9
    bench.play(frames, offset=epoch)
    assert [g.label for g in gestures] == [label.data for label in labels] == ["wave", "point_left"]
    for sent, found in zip(gestures, spot(frames), strict=True):
        times = [seconds(stamp) - epoch for stamp in (sent.start, sent.end, sent.header.stamp)]
        assert times == pytest.approx([found.start, found.end, found.time], abs=2e-4)
        assert (sent.person, sent.header.frame_id) == (7, "lens")
        assert sent.confidence == pytest.approx(found.confidence, abs=0.002)
        assert (sent.position.x, sent.position.z) == pytest.approx((-0.5, 3.0), abs=0.2)
    assert gestures[1].direction.x > 0.8  # their left is the picture's right


def test_each_person_has_a_decoder_of_their_own(bench, gestures):
    frames, _ = perform_together([["wave"], [], ["point_right"]], seed=1)
    bench.play(frames[::2])
    assert {(g.person, g.label) for g in gestures} == {(0, "wave"), (2, "point_right")}


def test_a_held_gesture_is_one_event_and_an_activity_for_as_long_as_it_is_held(bench, gestures, perform):
    activities = bench.listen(Activities, "activities")
    frames = perform("point_left", hold=4.0)
    bench.play(frames)
    held = [m for m in activities if any(a.label == "point_left" and a.reported for a in m.activities)]
    assert len(gestures) == 1
    assert len(activities) == len(frames)
    assert seconds(held[-1].header.stamp) - seconds(held[0].header.stamp) > 3
    assert held == activities[activities.index(held[0]) :][: len(held)]
    assert not activities[-1].activities


def test_a_late_subscriber_gets_no_stale_event(bench, gestures, perform):
    bench.play(perform("wave"))
    late = bench.listen(Gesture, "gestures")
    bench.wait(0.5)
    assert (len(gestures), late) == (1, [])


def test_no_gesture_spans_a_jump_back_in_time(bench, gestures, perform, spot):
    frames = perform("wave")
    (whole,) = spot(frames)
    bench.play([frame for frame in frames if frame.time < whole.time], offset=100)
    bench.play(frames)
    assert [seconds(g.start) for g in gestures] == pytest.approx([whole.start], abs=1e-3)


@pytest.mark.parametrize(("stamp", "fault"), [(0.0, "stamps are zero"), (5.0, "stamps repeat")])
def test_stamps_that_stand_still_give_no_event_and_are_reported(bench, gestures, perform, stamp, fault):
    frames = [Frame(stamp, frame.bodies) for frame in perform("wave")]
    bench.play(frames)
    feeder = bench.publisher(Bodies, "bodies")
    bench.probe.create_timer(0.1, lambda: feeder.publish(bench.bodies(frames[0])))
    assert bench.status("feature_node", fault)["level"] == DiagnosticStatus.ERROR
    assert not gestures


@pytest.mark.filterwarnings("ignore:invalid value encountered in matmul")
def test_malformed_poses_and_features_stop_nothing(bench, gestures, perform):
    frames = perform("wave")
    (body,) = frames[0].bodies
    for step, junk in enumerate([np.nan, np.inf, 1e300, 0.0]):
        bench.play([Frame(step / 15, (replace(body, joints=np.full(body.joints.shape, junk)),))])
    short, unlevel = bench.bodies(frames[0]), bench.bodies(frames[0])
    short.bodies[0].joints = array("d", [1.0, 2.0])
    unlevel.level.w = float("nan")
    for message in (short, unlevel):
        bench.send(bench.publisher(Bodies, "bodies"), message)
    for counts in ({"angle_count": 9}, {}):
        people = [PersonFeatures(times=[1.0], **counts)]
        message = Features(codebook=Model.default().codebook.fingerprint, people=people)
        bench.send(bench.publisher(Features, "features"), message)
    bench.play(frames, offset=10)
    assert [g.label for g in gestures] == ["wave"]
    assert [bench.status(node)["frames dropped as unusable"] for node in ("feature_node", "spotter_node")] == ["2", "2"]


def test_codewords_from_another_codebook_are_refused_as_an_error(bench, spotter):
    features = bench.publisher(Features, "features")
    bench.probe.create_timer(0.1, lambda: features.publish(Features(codebook="other")))
    assert bench.status("spotter_node", "the same model")["level"] == DiagnosticStatus.ERROR


def test_a_nan_codeword_costs_one_tick(bench, perform):
    bench.node("spotter")
    gestures, features = bench.listen(Gesture, "gestures"), bench.publisher(Features, "features")
    extractor = FeatureExtractor(Model.default().codebook)
    for number, frame in enumerate(perform("wave")):
        message = features_message(bench.bodies(frame), extractor.update(frame))
        if number in (5, 30):
            message.people[0].codewords[0] = np.nan if number == 5 else np.inf
        bench.send(features, message)
    assert [gesture.label for gesture in bench.until(lambda: gestures)] == ["wave"]


@pytest.mark.parametrize("spoil", [lambda time: time - 0.077, lambda time: time - 1 / 15, lambda _: 0.0])
def test_one_bad_stamp_is_dropped_and_counted_and_repeats_no_event(bench, gestures, perform, spoil):
    frames = [replace(frame, time=frame.time + 100) for frame in perform("point_left", hold=3.0)]
    frames[55] = replace(frames[55], time=spoil(frames[55].time) - 1e-9)
    bench.play(frames)
    assert [gesture.label for gesture in gestures] == ["point_left"]
    assert bench.status("feature_node")["frames dropped for their stamps"] == "1"


@pytest.mark.parametrize(("setting", "reason"), [({"max_range": 2}, "range"), ({"disabled": ["wave"]}, "disabled")])
def test_a_candidate_that_is_turned_down_comes_with_its_reason(bench, spotter, gestures, perform, setting, reason):
    rejections = bench.listen(Rejection, "rejections")
    assert bench.set(spotter, **setting).successful
    bench.play(perform("wave"))
    assert (7, "wave", reason) in {(r.person, r.label, r.rejected) for r in rejections}
    assert not gestures


def test_a_place_is_in_the_fixed_frame_if_that_is_named(bench, gestures, perform):
    turned = np.array([[0, -1, 0, 10], [1, 0, 0, 20], [0, 0, 1, 1], [0, 0, 0, 1.0]])
    for offset, name in ((0, "map"), (100, "")):
        bench.play([replace(frame, camera=CameraPose(turned, name)) for frame in perform("wave")], offset)
    named, unnamed = gestures
    assert (named.place.header.frame_id, named.header.frame_id) == ("map", "lens")
    assert (named.place.point.x, named.place.point.y) == pytest.approx((9.5, 23), abs=0.2)
    assert (unnamed.place.header, unnamed.place.point) == (unnamed.header, unnamed.position)
    assert np.isnan([named.target.point.x, named.origin.x, named.distance]).all()


def test_a_figure_that_has_never_moved_gives_no_command(bench, gestures, perform):
    frames = perform("point_left")
    bench.play([replace(frame, bodies=(replace(frame.bodies[0], has_moved=False),)) for frame in frames])
    assert not gestures


@pytest.mark.parametrize(
    ("name", "strict", "lenient"), [("disabled", ["point_left"], []), ("max_range", 2, 5), ("max_facing", 1, 90.0)]
)
def test_settings_change_while_running(bench, spotter, gestures, perform, name, strict, lenient):
    frames = perform("point_left")
    for value, count in ((strict, 0), (lenient, 1)):
        assert bench.set(spotter, **{name: value}).successful
        bench.play(frames)
        assert len(gestures) == count


def test_min_confidence_changes_while_running(bench, spotter, gestures, perform):
    assert bench.set(spotter, min_confidence=1).successful
    bench.play(perform("point_left"))
    assert all(gesture.confidence == 1 for gesture in gestures)
    assert bench.set(spotter, min_confidence=0.3).successful
    bench.play(perform("point_left"))
    assert 0.3 <= gestures[-1].confidence <= 1


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"min_confidence": 1.5}, "between 0 and 1"),
        ({"min_confidence": float("nan")}, "between 0 and 1"),
        ({"max_range": "far"}, "must be a number"),
        ({"disabled": ["wvae"]}, "cannot disable 'wvae'"),
        ({"model": "other.npz"}, "clean up the node first"),
    ],
)
def test_bad_settings_are_refused_with_the_reason(bench, spotter, change, reason):
    before = dict(spotter.values)
    result = bench.set(spotter, **change)
    assert not result.successful
    assert reason in result.reason
    assert spotter.values == before
