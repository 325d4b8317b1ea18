import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from gesture_spotting.geometry.transforms import (
    TransformBuffer,
    TransformError,
    TransformPending,
    quaternion_of,
    rotation_matrix,
)

UNTURNED = (0.0, 0.0, 0.0, 1.0)
rotations = st.tuples(*[st.floats(-math.pi, math.pi)] * 3).map(Rotation.from_rotvec)


def yaw(angle):
    return Rotation.from_euler("z", angle).as_quat().tolist()


@pytest.fixture
def robot():
    """A base that drives along x at 1 m/s for two seconds, with a head 1 m up that turns by 90 degrees a second."""
    buffer = TransformBuffer()
    buffer.add("head", "lens", None, (0.1, 0, 0), UNTURNED)
    for time in (100.0, 101.0, 102.0):
        buffer.add("odom", "base", time, (time - 100, 0, 0), UNTURNED)
        buffer.add("base", "head", time, (0, 0, 1), yaw((time - 100) * math.pi / 2))
    return buffer


@given(rotations)
@example(Rotation.from_rotvec([0, math.pi, 0]))
def test_quaternions_and_matrices_agree_with_scipy(rotation):
    np.testing.assert_allclose(rotation_matrix(rotation.as_quat()), rotation.as_matrix(), atol=1e-12)
    assert abs(np.dot(quaternion_of(rotation.as_matrix()), rotation.as_quat())) == pytest.approx(1, abs=1e-12)


@given(rotations, rotations, st.floats(0, 1), st.sampled_from([1, -1]))
def test_turns_are_interpolated_the_shorter_way(first, second, share, sign):
    if (first.inv() * second).magnitude() > 3.14:
        second = first
    buffer = TransformBuffer()
    buffer.add("a", "b", 0.0, (0, 0, 0), first.as_quat())
    buffer.add("a", "b", 1.0, (0, 0, 0), sign * second.as_quat())
    expected = Slerp([0, 1], Rotation.concatenate([first, second]))(share).as_matrix()
    np.testing.assert_allclose(buffer.lookup("a", "b", share)[:3, :3], expected, atol=1e-6)


def test_a_chain_of_moving_and_static_links_is_followed_either_way(robot):
    odom_from_lens = robot.lookup("odom", "/lens", 100.5)
    assert odom_from_lens[:3, 3] == pytest.approx([0.5 + 0.1 / 2**0.5, 0.1 / 2**0.5, 1])
    np.testing.assert_allclose(robot.lookup("lens", "odom", 100.5) @ odom_from_lens, np.eye(4), atol=1e-12)


def test_links_above_the_common_ancestor_are_not_needed(robot):
    robot.add("map", "odom", 5.0, (9, 9, 9), UNTURNED)
    robot.add("base", "laser", None, (0.3, 0, 0), UNTURNED)
    assert robot.lookup("laser", "head", 101.0)[:3, 3] == pytest.approx([-0.3, 0, 1])


def test_a_sample_that_is_about_to_come_is_told_from_one_that_is_late(robot):
    with pytest.raises(TransformPending):
        robot.lookup("odom", "base", 102.1)
    with pytest.raises(TransformError, match=r"from 'base' to 'odom' is 3.00 s late") as late:
        robot.lookup("odom", "base", 105.0)
    assert late.type is TransformError
    assert robot.lookup("odom", "base", 102.4, max_age=0.5)[0, 3] == 2


@pytest.mark.parametrize(
    ("target", "time", "cause"),
    [("mpa", 101, "no transform names 'mpa'"), ("dock", 101, "'odom' and 'map'"), ("odom", 99, "starts 1.00 s after")],
)
def test_a_missing_transform_is_named(robot, target, time, cause):
    robot.add("map", "dock", None, (0, 0, 0), UNTURNED)
    with pytest.raises(TransformError, match=cause):
        robot.lookup(target, "lens", time)


def test_a_looping_bag_forgets_the_earlier_round_but_not_the_static_links(robot):
    for time in (100.0, 102.0):
        robot.add("odom", "base", time, (7, 0, 0), UNTURNED)
    assert robot.lookup("odom", "base", 101.0)[0, 3] == 7
    assert robot.lookup("head", "lens", 0.0)[0, 3] == 0.1


def test_samples_may_come_out_of_order_and_old_ones_expire(robot):
    robot.add("odom", "base", 101.8, (5, 0, 0), UNTURNED)
    assert robot.lookup("odom", "base", 101.9)[0, 3] == pytest.approx(3.5)
    robot.add("odom", "base", 111.0, (0, 0, 0), UNTURNED)
    with pytest.raises(TransformError, match="starts"):
        robot.lookup("odom", "base", 100.5)


def test_unusable_poses_and_circles_do_no_harm(robot):
    robot.add("odom", "base", 101.0, (math.nan, 0, 0), UNTURNED)
    robot.add("odom", "base", 101.0, (9, 0, 0), (0, 0, 0, 0))
    assert robot.lookup("odom", "base", 101.0)[0, 3] == 1
    robot.add("lens", "odom", None, (0, 0, 0), UNTURNED)
    with pytest.raises(TransformError):
        robot.lookup("map", "lens", 101.0)
