"""Real videos, disturbed as a robot's camera disturbs them."""

import cv2
import numpy as np
import pytest

from benchmarks import disturbances as disturb
from gesture_spotting import GestureSpottingError
from gesture_spotting.body import HIPS, SHOULDERS, WRISTS
from gesture_spotting.geometry.camera import LEVEL_FROM_OPTICAL, OpticalPose, rotation
from gesture_spotting.pose import PoseSettings, PoseTracker


@pytest.fixture(scope="module")
def raised(clip):
    """A person 3 m away lifts a hand, and holds it up from the 25th image to the 45th."""
    return clip("data/iri/s07/attention/*_4m_*")


def track(images, tracker=None, **inputs):
    tracker = tracker or PoseTracker(PoseSettings(hands=False))
    return [frame for index, image in enumerate(images) if (frame := tracker.update(index / 20, image, **inputs))]


def in_fixed_frame(frame, joints):
    return (frame.camera.matrix @ [*frame.bodies[0].joints[joints].mean(axis=0), 1])[:3]


def lift(body):
    return (body.joints[WRISTS] - body.joints[SHOULDERS])[:, 2].max()


@pytest.mark.parametrize("change", [disturb.dark, disturb.backlit, disturb.grey, disturb.dotted])
def test_a_raised_hand_is_seen_at_once_in_poor_images(raised, change):
    [body] = track(change(raised[30:33]))[-1].bodies
    assert lift(body) > 0.25


@pytest.mark.parametrize("sway", [0, 2])
def test_a_poster_has_not_moved(raised, sway):
    frames = track(disturb.noisy(disturb.turned([raised[30]] * 40, yaw=sway, pitch=sway / 2, hertz=0.4)))
    assert [body.has_moved for frame in frames for body in frame.bodies] == [False] * len(frames)


def test_somebody_who_holds_still_has_moved_within_a_second(raised):
    assert track(raised[25:45])[-1].bodies[0].has_moved


@pytest.mark.parametrize("swing", [{"yaw": 8}, {"pitch": 5}])
def test_the_camera_s_turns_are_taken_out(raised, swing):
    frames = track(disturb.turned([raised[0]] * 30, hertz=0.7, **swing))
    assert np.ptp([frame.bodies[0].joints[SHOULDERS[0]] for frame in frames], axis=0).max() > 0.5
    assert np.ptp([in_fixed_frame(frame, SHOULDERS) for frame in frames], axis=0)[1:].max() < 0.08
    assert {frame.camera.fixed_frame for frame in frames} == {""}


def test_a_still_camera_is_not_moved_by_a_person(raised):
    assert track(raised[:30])[-1].camera.matrix == pytest.approx(np.eye(4), abs=1e-3)


def test_a_walker_keeps_their_height_before_a_camera_that_looks_down(raised):
    def at(distance):
        """They recede from 3 m, with the horizon 140 pixels above the middle: a pitch of 14 degrees."""
        warp = cv2.getRotationMatrix2D((340, 100), 0, 3 / distance)
        image = np.full_like(raised[0], 128)
        figure = np.zeros((480, 640), np.uint8)
        figure[100:440, 290:390] = 1
        return cv2.copyTo(*(cv2.warpAffine(each, warp, (640, 480)) for each in (raised[0], figure)), image)

    frames = track(map(at, np.linspace(2.8, 5.5, 60)))
    assert 8 < np.degrees(-np.arcsin(frames[-1].camera.matrix[2, 0])) < 18
    assert abs(in_fixed_frame(frames[-1], HIPS)[2] - in_fixed_frame(frames[20], HIPS)[2]) < 0.15


@pytest.mark.parametrize(("roll", "setting", "advice"), [(180, 0, 180), (90, 0, 90), (0, 90, 0), (90, 90, None)])
def test_a_turned_camera_is_told_its_roll(raised, roll, setting, advice):
    tracker = PoseTracker(PoseSettings(roll=setting, hands=False))
    track((np.ascontiguousarray(np.rot90(image, roll // 90)) for image in raised[:30]), tracker)
    assert tracker.suggested_roll == advice


@pytest.mark.parametrize("backward", [False, True])
def test_a_hand_stays_up_and_keeps_its_id_while_somebody_passes_in_front(raised, clip, backward):
    held = disturb.to_and_fro(raised[25:45], 3.5)
    frames = track(held[:10] + disturb.crossed(held, clip("data/iri/s04/no/*_4m_*")[0], 420, backward=backward))
    assert frames[-1].bodies[0].person == 0
    dropped = [lift(body) < 0.2 for frame in frames for body in frame.bodies if body.person == 0]
    assert np.convolve(dropped, np.ones(3)).max() < 3  # the network's glitches are shorter


def test_a_pose_from_tf_gives_gravity_and_estimates_go_on_from_it(scene):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation(2, 1.0) @ rotation(1, np.radians(20)) @ LEVEL_FROM_OPTICAL, (1, 2, 1.5)
    tracker = PoseTracker(PoseSettings(pitch=-30))
    known, missing = tracker.update(0, scene(220), camera=OpticalPose(matrix, "odom")), tracker.update(0.1, scene(220))
    [expected] = track([scene(220)], PoseTracker(PoseSettings(pitch=20)))[0].bodies
    assert known.bodies[0].joints[SHOULDERS] == pytest.approx(expected.joints[SHOULDERS])
    assert (known.camera.fixed_frame, missing.camera.fixed_frame) == ("odom", "")
    assert in_fixed_frame(missing, SHOULDERS) == pytest.approx(in_fixed_frame(known, SHOULDERS), abs=0.01)


@pytest.mark.parametrize(("metres", "unit", "hole"), [(1.9, np.uint16(1000), 0), (3.5, np.float32(1), np.nan)])
def test_depth_places_a_child_and_a_tall_adult_and_outlasts_its_own_loss(raised, metres, unit, hole):
    depth = np.full((240, 320), 7.0)
    depth[50:220, 150:190] = metres
    depth = np.where(np.random.default_rng(0).random(depth.shape) < 0.5, hole, depth * unit).astype(unit.dtype)
    tracker = PoseTracker(PoseSettings(hands=False))
    measured = track(raised[:6], tracker, depth=lambda: depth)[-1].bodies[0].joints
    lost = tracker.update(0.35, raised[7], depth=np.full_like(depth, hole)).bodies[0].joints
    guessed = track(raised[:6])[-1].bodies[0].joints
    distance, width = (lambda j: j[SHOULDERS + HIPS, 0].mean()), (lambda j: np.linalg.norm(np.subtract(*j[SHOULDERS])))
    size = distance(measured) / distance(guessed)
    assert distance(measured) == pytest.approx(metres + 0.1 * size, abs=0.01)
    assert width(measured) == pytest.approx(size * width(guessed), rel=0.03)
    assert distance(lost) == pytest.approx(distance(measured), abs=0.05)


@pytest.mark.parametrize("depth", [np.zeros((4, 4), np.uint8), np.zeros((4, 4, 3), np.float32)])
def test_refuses_what_is_no_depth_image(scene, depth):
    with pytest.raises(GestureSpottingError, match="depth image must be"):
        PoseTracker().update(0, scene(100), depth=depth)


def test_an_empty_room_is_decoded_five_times_a_second(scene):
    decoded, tracker = [], PoseTracker()
    frames = [tracker.update(tick / 15, lambda tick=tick: decoded.append(tick) or scene()) for tick in range(90)]
    assert all(frames)
    assert sum(tick >= 60 for tick in decoded) == 10
