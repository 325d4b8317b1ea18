"""A live camera that never lags, and that may be unplugged and plugged in again."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.imaging.stamped import StampedImage

RETRY = 0.5  # seconds between attempts to open a device that has gone

logger = logging.getLogger(__name__)


def device_path(name: Path | str | int) -> Path:
    """A camera's number as its device. Any other name, and a file that is called a number, stays as it is."""
    is_number = isinstance(name, int) or (str(name).isdecimal() and not Path(name).exists())
    return Path(f"/dev/video{name}" if is_number else str(name))


def is_camera(path: Path) -> bool:
    return str(path).startswith(("/dev/video", "/dev/v4l/")) or path.is_char_device()


class Camera:
    """Iterating yields the newest image each time, until `close` is called from any thread.

    A video file can stand in for the device, and then plays in a loop at its own pace.
    """

    def __init__(
        self, device: Path | str | int, *, clock: Callable[[], float] | None = None, wait: bool = False
    ) -> None:
        """`clock` stamps the images, by default from 0. With `wait`, a device that is not there yet is no error."""
        started = time.monotonic()
        self.path = device_path(device)
        self.connected = False
        self.dropped = 0
        self._clock = clock or (lambda: time.monotonic() - started)
        self._wait = wait
        self._newest: deque[tuple[float, Image]] = deque(maxlen=1)
        self._arrived, self._closed = threading.Event(), threading.Event()

    def __iter__(self) -> Iterator[StampedImage]:
        capture = self._open()
        if not (capture.isOpened() or self._wait):
            state = "cannot be opened: is it in use, and are you in the group `video`?"
            raise GestureSpottingError(f"the camera {self.path} {state if self.path.exists() else 'does not exist'}")
        reader = threading.Thread(target=self._read_until_closed, args=(capture,), daemon=True)
        reader.start()
        try:
            while not self._closed.is_set():
                self._arrived.wait(0.1)
                self._arrived.clear()
                if self._newest:
                    stamp, image = self._newest.pop()
                    yield StampedImage(stamp, image.view)
        finally:
            self.close()
            reader.join(2.0)

    def close(self) -> None:
        self._closed.set()

    def _open(self) -> cv2.VideoCapture:
        if not self.path.exists():
            return cv2.VideoCapture()
        return cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG if self.path.is_file() else cv2.CAP_V4L2)

    def _read_until_closed(self, capture: cv2.VideoCapture) -> None:
        while True:
            self._read_while_connected(capture)
            capture.release()
            if self.connected and not self._closed.is_set():
                logger.warning("the camera %s has stopped; waiting for it to return", self.path)
            self.connected = False
            if self._closed.wait(RETRY):
                return
            capture = self._open()

    def _read_while_connected(self, capture: cv2.VideoCapture) -> None:
        pause = 1 / max(capture.get(cv2.CAP_PROP_FPS), 1) if self.path.is_file() else 0.0
        while not self._closed.wait(pause) and capture.grab():
            stamp = self._clock()
            decoded, image = capture.retrieve()
            if decoded:
                self.connected = True
                self.dropped += len(self._newest)
                self._newest.append((stamp, np.asarray(image)))
                self._arrived.set()
