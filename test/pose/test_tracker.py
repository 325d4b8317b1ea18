import cv2
import numpy as np
import pytest

from gesture_spotting import GestureSpottingError
from gesture_spotting.body import CORE_JOINTS, FINGERS, HIPS, INDEX, SHOULDERS
from gesture_spotting.pose import Intrinsics, PoseSettings, PoseTracker
from gesture_spotting.pose.networks.runtime import InferenceSession

BLANK = np.zeros((48, 64, 3), np.uint8)
CORE = slice(len(CORE_JOINTS))


def track(images, rate=15, lens=None, **settings):
    tracker = PoseTracker(PoseSettings(**settings))
    return [frame for index, image in enumerate(images) if (frame := tracker.update(index / rate, image, lens))]


def ids(frames):
    return [[body.person for body in frame.bodies] for frame in frames]


def middle(body):
    return body.joints[SHOULDERS].mean(axis=0)


@pytest.fixture
def network_runs(monkeypatch):
    runs, run = [], InferenceSession.__call__
    monkeypatch.setattr(
        InferenceSession, "__call__", lambda network, square: runs.append(network) or run(network, square)
    )
    return runs


@pytest.mark.parametrize("rate", [10, 15, 20, 24, 25, 29.97, 30, 60])
@pytest.mark.parametrize("start", [0, 1.8e9])
def test_takes_about_fifteen_images_a_second_from_any_faster_camera(rate, start):
    tracker = PoseTracker()
    times = start + np.arange(round(10 * rate)) / rate + np.random.default_rng(0).normal(0, 0.002, round(10 * rate))
    taken = [time for time in times if tracker.update(time, BLANK)]
    assert len(taken) == pytest.approx(10 * min(rate, 15), abs=2)
    assert np.diff(taken).max() < 0.115


def test_repeated_and_missing_stamps_are_skipped():
    tracker = PoseTracker()
    assert [bool(tracker.update(time, BLANK)) for time in (0, 0, np.nan, np.inf, 0.1)] == [1, 0, 0, 0, 1]


@pytest.mark.parametrize("stamp", [5.09, 5.1, 0.0, 1e9, np.nan])
def test_one_bad_stamp_is_dropped_and_counted(scene, stamp):
    tracker = PoseTracker()
    frames = [tracker.update(time, scene(100)) for time in (5.0, 5.1, stamp, 5.2)]
    assert frames.pop(2) is None
    assert (ids(frames), tracker.stamps.dropped) == ([[0]] * 3, 1)


@pytest.mark.parametrize("restart", [0.0, 1.8e9])
def test_a_person_keeps_their_id_when_the_clock_jumps(scene, restart):
    tracker = PoseTracker()
    frames = [tracker.update(time, scene(100)) for time in (5.0, 5.1, restart, restart + 0.1, restart + 0.2)]
    assert frames.pop(2) is None
    assert ids(frames) == [[0]] * 4
    assert frames[-1].time == restart + 0.2


def test_ids_from_stamps_repeat_in_a_replay_and_differ_after_a_restart(scene):
    first, replayed, restarted = (
        ids([PoseTracker(ids_from_stamps=True).update(1.8e9 + later, scene(20, 400))])[0] for later in (0, 0, 1)
    )
    assert first == replayed
    assert first[-1] < restarted[0] < 2**31


def test_survives_a_change_of_resolution(scene):
    frames = track([scene(100), cv2.resize(scene(100), (960, 720))])
    assert middle(frames[1].bodies[0]) == pytest.approx(middle(frames[0].bodies[0]), abs=0.2)


@pytest.mark.parametrize("image", [BLANK[..., 0], BLANK.astype(float), BLANK[:0], np.zeros((1, 9000, 3), np.uint8)])
def test_refuses_what_is_no_usable_image(image):
    with pytest.raises(GestureSpottingError, match="image"):
        PoseTracker().update(0, image)


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2)])
def test_odd_shapes_show_nobody(shape):
    assert ids(track([np.zeros((*shape, 3), np.uint8)] * 2)) == [[], []]


def test_axes_are_those_of_a_level_camera(scene):
    [body] = track([scene(20)])[0].bodies
    x, y, _ = middle(body)
    assert x > 0.5
    assert y / x == pytest.approx((320 - body.pixels[SHOULDERS, 0].mean()) / 554, abs=0.03)
    assert body.joints[INDEX["head"], 2] > middle(body)[2]
    assert body.joints[INDEX["left_shoulder"], 1] < body.joints[INDEX["right_shoulder"], 1]
    assert body.visibility[INDEX["left_ankle"]] < 0.2 < body.visibility[INDEX["left_shoulder"]]


def test_calibration_sets_the_distance_at_any_resolution(scene):
    long_lens = Intrinsics(1280, 960, 2217, 2217, 640, 480)
    assumed, calibrated = (track([scene(220)], lens=lens)[0].bodies[0] for lens in (None, long_lens))
    assert calibrated.joints[SHOULDERS + HIPS, 0].mean() == pytest.approx(
        2 * assumed.joints[SHOULDERS + HIPS, 0].mean(), rel=0.1
    )


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("roll", [0, 90, 180, -90])
def test_mirrored_and_turned_mounts_are_put_right(scene, mirrored, roll):
    def as_mounted(image):
        image = np.rot90(image, roll // 90)  # a camera turned clockwise shows the room turned anticlockwise
        return np.ascontiguousarray(image[:, ::-1] if mirrored else image)

    [level] = track([scene(50)])[0].bodies
    [body] = track([as_mounted(scene(50))], mirrored=mirrored, roll=roll)[0].bodies
    assert body.joints[CORE] == pytest.approx(level.joints[CORE], abs=1e-6)
    marks = np.zeros((480, 640))
    marks[tuple(level.pixels[0, ::-1].round().astype(int))] = 1
    assert body.pixels[0, ::-1] == pytest.approx(np.argwhere(as_mounted(marks))[0], abs=0.51)


def test_a_slightly_rolled_mount_is_put_right(scene):
    turned = cv2.warpAffine(scene(220), cv2.getRotationMatrix2D((320, 240), 20, 1), (640, 480), borderValue=(128,) * 3)
    level, body = track([scene(220)] * 2)[-1].bodies[0], track([turned] * 2, roll=20)[-1].bodies[0]
    assert body.joints[0, 1:] / body.joints[0, 0] == pytest.approx(level.joints[0, 1:] / level.joints[0, 0], abs=0.04)
    assert abs(np.diff(body.joints[SHOULDERS, 2])) < 0.06


def test_a_close_up_is_found_at_once(portrait):
    assert ids(track([portrait])) == [[0]]


def test_a_newcomer_is_found_within_a_second(scene):
    frames = track([scene(20)] * 20 + [scene(20, 400)] * 15)
    assert ids(frames)[19] == [0]
    assert ids(frames)[-1] == [0, 1]


def test_follows_no_more_people_than_asked(scene):
    assert ids(track([scene(20, 400)] * 15))[-1] == [0, 1]
    assert ids(track([scene(20, 400)] * 15, max_people=1))[-1] == [0]


def test_follows_two_of_three_real_people_if_asked(clip):
    images = clip("samples/video/three_people.avi")[:20]
    assert ids(track(images))[-1] == [0, 1, 2]
    assert ids(track(images, max_people=2))[-1] == [0, 1]


def test_an_id_outlasts_an_occlusion(scene):
    frames = track([scene(100)] * 3 + [scene()] * 24 + [scene(110)] * 6)
    assert ids(frames)[5] == []
    assert ids(frames)[-1] == [0]


@pytest.mark.parametrize(("seconds", "who", "person"), [(10, "s04", 0), (10, "s05", 1), (1, "s05", 1), (125, "s04", 1)])
def test_somebody_who_leaves_is_remembered_for_two_minutes(clip, seconds, who, person):
    before, after = clip("data/iri/s04/no/*_4m_*")[:6], clip(f"data/iri/{who}/stop/*_6m_*")[:6]
    frames = track(before + [np.full_like(before[0], 128)] * 5 * seconds + after, rate=5, hands=False)
    assert ids(frames)[-1] == [person]


@pytest.mark.parametrize(("lefts", "most_runs"), [((), 0), ((100,), 12)])
def test_a_still_scene_costs_little_but_gives_every_frame(scene, network_runs, lefts, most_runs):
    tracker, image = PoseTracker(PoseSettings(hands=False)), scene(*lefts)
    for index in range(45):
        tracker.update(index / 15, image)
    network_runs.clear()
    assert ids(tracker.update(index / 15, image) for index in range(45, 90)) == [[0] * len(lefts)] * 45
    assert len(network_runs) <= most_runs


def test_the_same_images_give_the_same_frames(scene):
    first, second = (track([scene(100 + 5 * step) for step in range(6)]) for _ in range(2))
    np.testing.assert_array_equal([f.bodies[0].joints for f in first], [f.bodies[0].joints for f in second])


def test_an_unknown_device_lists_the_choices():
    with pytest.raises(GestureSpottingError, match=r"'TPU'.*CPU"):
        PoseTracker(PoseSettings(device="TPU"))


@pytest.mark.parametrize("bad", [{"max_people": 0}, {"max_people": 33}, {"pitch": np.nan}, {"backend": "other"}])
def test_refuses_settings_out_of_range(bad):
    with pytest.raises(GestureSpottingError, match=next(iter(bad))):
        PoseSettings(**bad)


def test_real_people_are_found_at_once_alone_and_in_order_of_distance(clip):
    for subject in ("s01", "s07"):  # beside a chair, and in a long skirt: both have passed for a second person
        distances = []
        for distance in ("1m", "4m", "6m"):
            frames = track(clip(f"data/iri/{subject}/no/*_{distance}_*")[:8])
            assert ids(frames) == [[0]] * 8
            depths = [middle(frame.bodies[0])[0] for frame in frames]
            assert np.abs(np.diff(depths[3:])).max() < 0.06
            distances.append(np.median(depths))
        assert distances == sorted(distances)


def test_fingers_are_read_only_on_the_lifted_hand(clip):
    bodies = [frame.bodies[0] for frame in track(clip("data/iri/s02/stop/*_1m_*"), rate=20)]
    left, right = ([INDEX[f"{side}_{finger}"] for finger in FINGERS] for side in ("left", "right"))
    assert np.isnan([body.joints[right] for body in bodies]).all()
    assert np.isnan(bodies[0].joints[left]).all()
    raised = bodies[len(bodies) // 2].joints
    assert 0.1 < raised[INDEX["left_middle_tip"], 2] - raised[INDEX["left_wrist"], 2] < 0.22


def test_a_jump_and_a_walk_move_the_body(clip):
    jump, walk = (
        np.array([middle(frame.bodies[0]) for frame in track(clip(f"data/weizmann/ido/{name}/*"), rate=25)])
        for name in ("pjump", "walk")
    )
    assert np.ptp(jump[:, 2]) > 0.25 > np.ptp(jump[:, 1])
    assert np.ptp(walk[:, 1]) > 1.5 > 5 * np.ptp(walk[:, 2])


def test_three_small_people_keep_their_ids(clip):
    frames = track(clip("samples/video/three_people.avi"), rate=10, hands=False)
    assert np.mean([people == [0, 1, 2] for people in ids(frames)]) >= 0.9
    assert len({tuple(np.argsort([middle(body)[1] for body in frame.bodies])) for frame in frames}) == 1


def test_ids_last_through_a_crossing(clip):
    behind, ahead = (np.array(clip(f"data/weizmann/{name}/walk/*")[:68]) for name in ("daria", "denis"))
    ahead = ahead[:, :, ::-1]
    empty = np.median(ahead[::4], axis=0)
    figures = [np.uint8(np.abs(image - empty).max(axis=2) > 30) for image in ahead]
    masks = np.array([cv2.morphologyEx(figure, cv2.MORPH_CLOSE, np.ones((7, 7))) for figure in figures], bool)
    frames = track(np.where(masks[..., None], ahead, behind), rate=25)
    before, after = ([middle(body)[1] for body in frames[index].bodies] for index in (12, -3))
    assert ids(frames)[12] == ids(frames)[-3] == [0, 1]
    assert (before[0] - before[1]) * (after[0] - after[1]) < -1
