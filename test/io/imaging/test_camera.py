"""A video file stands in for the device."""

import threading
import time

import numpy as np
import pytest

from gesture_spotting import GestureSpottingError, read_poses
from gesture_spotting.io.imaging.camera import Camera
from gesture_spotting.io.imaging.video import writing_video


def plug_in(path, level, count=5):
    with writing_video(path, 100) as add:
        for index in range(count):
            add(index / 100, np.full((16, 16, 3), level, np.uint8))
    return path


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_slow_reader_gets_the_newest_image(tmp_path):
    camera = Camera(plug_in(tmp_path / "device.avi", 0, count=500), clock=time.monotonic)
    images = iter(camera)
    next(images)
    dropped, asked = camera.dropped, time.monotonic()
    wait_until(lambda: camera.dropped > dropped + 5)
    assert next(images).time > asked + 0.04
    images.close()


def test_an_unplugged_device_is_taken_up_again(tmp_path):
    camera = Camera(device := plug_in(tmp_path / "device.avi", 50))
    images = iter(camera)
    first = next(images)
    device.unlink()
    wait_until(lambda: not camera.connected)
    plug_in(device, 200)
    assert next(stamped for stamped in images if stamped.image().mean() > 150).time > first.time


def test_closing_ends_the_wait_for_an_absent_device(tmp_path):
    camera = Camera(tmp_path / "absent", wait=True)
    threading.Timer(0.1, camera.close).start()
    assert list(camera) == []


def test_an_absent_camera_is_named():
    with pytest.raises(GestureSpottingError, match="/dev/video987 does not exist"):
        next(read_poses(987))
