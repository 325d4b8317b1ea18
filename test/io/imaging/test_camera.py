"""A video file stands in for the device."""

import threading
import time

import cv2
import numpy as np
import pytest

from gesture_spotting import GestureSpottingError, read_poses
from gesture_spotting.io.imaging.camera import Camera
from gesture_spotting.io.imaging.video import writing_video
from gesture_spotting.io.settings import CaptureSettings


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
    with pytest.raises(GestureSpottingError, match="/dev/video987 gives no images: it is not plugged in"):
        next(read_poses(987))


class Webcam:
    """Stands in for OpenCV's Video4Linux capture, as a camera whose largest mode is 1280x720 at 30 Hz in MJPEG."""

    def __init__(self, *_):
        self.format, self.asked = "YUYV", {}
        self.isOpened = self.release = lambda: True

    def set(self, key, value):
        if key == cv2.CAP_PROP_FOURCC:
            self.format = int(value).to_bytes(4, "little").decode()
        self.asked[key] = value

    def get(self, key):
        usual, most = {
            cv2.CAP_PROP_FRAME_WIDTH: (640, 1280),
            cv2.CAP_PROP_FRAME_HEIGHT: (480, 720),
            cv2.CAP_PROP_FPS: (15, 30 if self.format == "MJPG" else 15),
            cv2.CAP_PROP_FOURCC: (cv2.VideoWriter.fourcc(*self.format), 2**32),
        }[key]
        return float(min(self.asked.get(key, usual), most))

    def grab(self):
        return time.sleep(0.01) is None

    def retrieve(self):
        return True, np.zeros((2, 2, 3), np.uint8)


@pytest.mark.parametrize(
    ("asked", "mode"),
    [({}, "640x480 at 15 Hz, YUYV"), ({"width": 1920, "height": 1080, "fps": 60}, "1280x720 at 30 Hz, MJPG")],
)
def test_the_mode_that_the_device_gave_is_logged(tmp_path, monkeypatch, caplog, asked, mode):
    monkeypatch.setattr(cv2, "VideoCapture", Webcam)
    caplog.set_level("INFO")
    next(iter(camera := Camera(tmp_path, CaptureSettings(**asked))))
    assert camera.mode == mode
    assert mode in caplog.text


@pytest.mark.parametrize("asked", [{"width": 640}, {"width": 9000, "height": 9}, {"fps": -1}, {"fps": np.nan}])
def test_an_impossible_mode_is_refused(asked):
    with pytest.raises(GestureSpottingError, match=r"width|fps"):
        CaptureSettings(**asked)
