import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting.pose import Intrinsics, Mount

mounts = st.builds(Mount, mirrored=st.booleans(), roll=st.floats(-360, 360), pitch=st.floats(-90, 90))
LENS = Intrinsics(64, 48, 50.0, 55.0, 30.0, 20.0)


def project(point, lens):
    return np.array([lens.fx, lens.fy]) * point[:2] / point[2] + [lens.cx, lens.cy]


def test_a_camera_that_looks_down_sees_the_floor_ahead():
    assert Mount(pitch=30).from_optical(np.array([0, 0, 2.0])) == pytest.approx([3**0.5, 0, -1])


def test_a_camera_turned_clockwise_has_its_right_side_down():
    assert Mount(roll=90).from_optical(np.array([1.0, 0, 0])) == pytest.approx([0, 0, -1])


@given(mounts)
def test_to_optical_undoes_from_optical(mount):
    assert mount.to_optical(mount.from_optical(np.eye(3))) == pytest.approx(np.eye(3))


@given(mounts)
def test_a_point_in_the_upright_image_is_where_the_real_camera_sees_it(mount):
    point, upright = np.array([0.2, -0.3, 2.0]), mount.upright_lens(LENS)
    pixel = mount.original_pixels(project(point, upright)[None], upright.width, upright.height)[0]
    optical = mount.to_optical(mount.from_upright(point))
    assert pixel == pytest.approx(project(optical * [-1 if mount.mirrored else 1, 1, 1], LENS))
    assert mount.upright(np.zeros((48, 64, 3), np.uint8)).shape == (upright.height, upright.width, 3)


@pytest.mark.parametrize("k", [[0] * 9, [np.nan] * 9, np.eye(3).ravel()])
def test_an_uncalibrated_camera_gives_no_lens(k):
    assert Intrinsics.from_camera_info(640, 480, k) is None
