from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_spotting.geometry.camera import OpticalPose, rotation
from gesture_spotting.pose import Intrinsics, Mount
from gesture_spotting.pose.view import View

mounts = st.builds(Mount, mirrored=st.booleans(), roll=st.floats(-360, 360), pitch=st.floats(-90, 90))
LENS = Intrinsics(64, 48, 50.0, 55.0, 30.0, 20.0)
K = [500.0, 0, 322, 0, 505, 238, 0, 0, 1]


def info(**fields):
    roi, p = SimpleNamespace(x_offset=0, y_offset=0, width=0, height=0), [450.0, 0, 320, 0, 0, 450, 240, 0, 0, 0, 1, 0]
    usual = {"width": 640, "height": 480, "k": K, "p": p, "d": [], "distortion_model": "plumb_bob", "roi": roi}
    return SimpleNamespace(**usual | {"binning_x": 0, "binning_y": 0} | fields)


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
    assert Intrinsics.from_camera_info(info(k=k)) is None


@pytest.mark.parametrize(
    ("model", "d"),
    [
        ("plumb_bob", [-0.2, 0.05, 0.002, -0.001, 0.0]),
        ("rational_polynomial", [0.3, -0.1, 0.001, 0.0, 0.02, 0.5, -0.05, 0.01]),
        ("equidistant", [0.05, -0.02, 0.0, 0.0]),
        ("equidistant", [0.0] * 4),
    ],
)
def test_a_distorted_pixel_gives_the_ray_that_made_it(model, d):
    points = np.array([[[0.45, -0.3, 1.0]], [[-0.2, 0.1, 1.0]]])
    projection = cv2.fisheye.projectPoints if model == "equidistant" else cv2.projectPoints
    pixels, _ = projection(points, np.zeros(3), np.zeros(3), np.reshape(K, (3, 3)), np.array(d))
    lens = Intrinsics.from_camera_info(info(distortion_model=model, d=d), "/camera/image_raw")
    assert lens.rays(pixels.reshape(-1, 2)) == pytest.approx(points[:, 0], abs=1e-3)


@pytest.mark.parametrize(
    ("topic", "fx"), [("/a/image_rect_color", 450), ("/a/rect/image/compressed", 450), ("/direct/image", 500)]
)
def test_rectified_images_are_described_by_p(topic, fx):
    lens = Intrinsics.from_camera_info(info(d=[-0.2, 0, 0, 0, 0]), topic)
    assert (lens.fx, bool(lens.distortion)) == (fx, fx == 500)


def test_binning_and_a_region_of_interest_keep_each_ray():
    roi = SimpleNamespace(x_offset=400, y_offset=40, width=200, height=400)
    whole, part = (Intrinsics.from_camera_info(each) for each in (info(), info(roi=roi, binning_x=2, binning_y=4)))
    assert (part.width, part.height) == (100, 100)
    assert part.rays(np.array([[10.0, 20.0]])) == pytest.approx(whole.rays(np.array([[420.0, 120.0]])))


def test_ros_1_spells_the_matrices_in_capitals():
    old = SimpleNamespace(**{name.upper() if len(name) == 1 else name: value for name, value in vars(info()).items()})
    assert Intrinsics.from_camera_info(old) == Intrinsics.from_camera_info(info())


@given(mounts, st.floats(-3.1, 3.1))
def test_a_pose_from_tf_is_split_into_a_mount_and_a_level_frame(mount, heading):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation(2, heading) @ mount.from_optical(np.eye(3)).T, (1, 2, 3)
    pose, point = OpticalPose(matrix, "odom"), np.array([0.2, -0.3, 2.0])
    level = pose.level()
    assert level.fixed_frame == "odom"
    assert level.matrix[2, :3] == pytest.approx([0, 0, 1], abs=1e-6)
    assert level.matrix @ [*pose.mount().from_optical(point), 1] == pytest.approx(matrix @ [*point, 1])


@given(mounts)
def test_an_upright_pixel_gives_its_ray(mount):
    point, view = np.array([0.1, -0.15, 1.0]), View(0.0, np.zeros((48, 64, 3), np.uint8), LENS, mount)
    assert view.rays(project(point, view.lens)[None])[0] == pytest.approx(point)
