import numpy as np
import pytest

from benchmarks.robot.people import RATE, Actor
from benchmarks.robot.rendering import render
from gesture_spotting.body import HIPS, SHOULDERS, WRISTS
from gesture_spotting.geometry.camera import LEVEL_FROM_OPTICAL, Intrinsics
from gesture_spotting.pose import PoseSettings, PoseTracker

LENS, EYE = Intrinsics.assumed(640, 480, 75.0), np.array([-3.2, 0.0, 1.1])


@pytest.fixture(scope="module")
def tracked():
    """The true joints of a rendered person who points toward the camera, and those found before and in a hole."""
    camera = np.eye(4)
    camera[:3, :3], camera[:3, 3] = LEVEL_FROM_OPTICAL, EYE
    tracker, poses = PoseTracker(PoseSettings(hands=False)), Actor(2, (0, 0)).point_at((-1.7, 1.0))[14:38:2]
    for tick, pose in enumerate(poses):
        image, depth = render([pose], camera, LENS)
        frame = tracker.update(tick / RATE, image, LENS, depth=depth)
    x, y = frame.bodies[0].pixels[WRISTS[1]].round().astype(int)
    depth[y - 8 : y + 9, x - 8 : x + 9] = 0
    holed = tracker.update(len(poses) / RATE, image, LENS, depth=depth)
    return poses[-1], frame.bodies[0].joints + EYE, holed.bodies[0].joints + EYE


def test_depth_places_the_hips_and_a_straight_arm(tracked):
    true, found, _ = tracked
    assert found[HIPS].mean(axis=0) == pytest.approx(true[HIPS].mean(axis=0), abs=0.04)
    assert (found[WRISTS] - found[SHOULDERS])[1] == pytest.approx((true[WRISTS] - true[SHOULDERS])[1], abs=0.05)


def test_a_hole_at_the_wrist_does_not_make_the_arm_jump(tracked):
    _, found, holed = tracked
    assert holed[WRISTS[1]] == pytest.approx(found[WRISTS[1]], abs=0.08)
