import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gesture_spotting.body import CameraPose
from gesture_spotting.features.bearing import Bearing
from gesture_spotting.spotting.pointing import Observation, is_pointing, pointing_ray

SHOULDERS = np.array([[3, -0.18, 1.4], [3, 0.18, 1.4]])
HANGING, CARRYING, OVERHEAD = (0.03, 0.05, -0.52), (-0.3, 0, -0.22), (0, 0.05, 0.52)


def seen(target, other=HANGING, *, yaw=0.0, fixed_frame=None, feet=True):
    """The left arm points at a place in the room. The camera is 1 m above the floor, and may be turned."""
    arm = np.subtract(target, SHOULDERS[0])
    wrists = SHOULDERS + np.array([0.53 * arm / np.linalg.norm(arm), other])
    camera = np.eye(4)
    camera[:3, :3], camera[2, 3] = Rotation.from_euler("z", yaw).as_matrix(), 1
    shoulders, wrists = ((points - camera[:3, 3]) @ camera[:3, :3] for points in (SHOULDERS, wrists))
    where = Bearing(shoulders.mean(axis=0), 0.0, shoulders, wrists, -1.0 if feet else np.nan)
    return Observation(0.0, where, None if fixed_frame is None else CameraPose(camera, fixed_frame))


@given(st.floats(1, 4), st.floats(-np.pi, np.pi), st.sampled_from([HANGING, CARRYING, OVERHEAD]))
def test_the_target_is_where_the_straight_arm_meets_the_floor(distance, azimuth, other):
    target = np.array([3 + distance * np.cos(azimuth), distance * np.sin(azimuth), 0])
    ray = pointing_ray([seen(target, other)] * 8)
    assert ray.origin == pytest.approx(SHOULDERS[0] - [0, 0, 1])
    assert ray.target == pytest.approx(target - [0, 0, 1], abs=1e-6)


def test_the_ray_is_the_mean_over_the_hold_and_leaves_out_the_lift():
    lift = [seen((3, -y, 0)) for y in (0.2, 0.6, 1.0)]
    hold = [seen((3 + jitter, -3, 0)) for jitter in (0.3, -0.3) * 4]
    assert pointing_ray(lift + hold).target == pytest.approx([3, -3, -1], abs=0.03)


def test_a_turning_camera_with_transforms_needs_no_feet():
    observations = [seen((2, -2, 0), yaw=yaw, fixed_frame="odom", feet=False) for yaw in np.linspace(-0.5, 0, 8)]
    assert pointing_ray(observations).target == pytest.approx([2, -2, -1], abs=1e-6)


@pytest.mark.parametrize(("target", "feet"), [((3, -3, 1.5), True), ((3, -30, 0), True), ((3, -2, 0), False)])
def test_a_ray_that_misses_the_floor_or_has_none_has_no_target(target, feet):
    ray = pointing_ray([seen(target, feet=feet)] * 5)
    assert np.isnan(ray.target).all()
    assert ray.direction[1] < -0.7


def test_names_that_point():
    assert all(map(is_pointing, ["point_down", "pointLeft", "Pointing", "far point"]))
    assert not any(map(is_pointing, ["wave", "disappointed"]))
