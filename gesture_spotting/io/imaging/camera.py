"""A live camera that never lags, and that may be unplugged and plugged in again."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import astuple
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.addresses import StreamAddress, source_path
from gesture_spotting.io.imaging.stamped import StampedImage
from gesture_spotting.io.settings import CaptureSettings

RETRY = 0.5  # seconds between attempts to open a camera that has gone

type _Connection = tuple[str, Iterator[Callable[[], Image]]]  # the camera's mode, and its images as they come

logger = logging.getLogger(__name__)


class Camera:
    """Iterating yields the newest image each time, until `close` is called from any thread."""

    def __init__(
        self,
        device: Path | str | int,
        settings: CaptureSettings | None = None,
        *,
        clock: Callable[[], float] | None = None,
        wait: bool = False,
    ) -> None:
        """`device` is a number, a device, an rtsp or http URL, or a video file, which plays in a loop at its own pace.

        `clock` gives the stamps in seconds, by default from 0. With `wait`, a camera that is not there yet is no error.
        """
        started = time.monotonic()
        self._path, self._settings, self._wait = source_path(device), settings or CaptureSettings(), wait
        self.name = str(self._path)  # holds no password
        self.mode = ""  # what the camera gives, as in "1280x720 at 30 Hz, MJPG"
        self.fault = "it has sent nothing yet"  # why there are no images, while it is not connected
        self.connected = False
        self.dropped = 0  # images that a newer one replaced
        self._clock = clock or (lambda: time.monotonic() - started)
        self._newest: deque[StampedImage] = deque(maxlen=1)
        self._arrived, self._closed = threading.Event(), threading.Event()

    def __iter__(self) -> Iterator[StampedImage]:
        reader = threading.Thread(target=self._read_until_closed, daemon=True)
        reader.start()
        try:
            while not self._closed.is_set():
                self._arrived.wait(0.1)
                self._arrived.clear()
                if self._newest:
                    yield self._newest.pop()
                elif not (reader.is_alive() or self._closed.is_set()):
                    raise GestureSpottingError(f"the camera {self.name} gives no images: {self.fault}")
        finally:
            self.close()
            reader.join(2.0)

    def close(self) -> None:
        self._closed.set()

    def _read_until_closed(self) -> None:
        while not self._closed.is_set():
            try:
                self._read_while_connected()
                self.fault = "its images have ended"
            except GestureSpottingError as error:
                self.fault = str(error)
            if self.connected and not self._closed.is_set():
                logger.warning("the camera %s has stopped (%s); waiting for it to return", self.name, self.fault)
            self.connected = False
            if not (self._wait or self.mode):
                return
            self._closed.wait(RETRY)

    def _read_while_connected(self) -> None:
        is_stream = isinstance(self._path, StreamAddress) or self._path.is_file()
        with _stream(self._path) if is_stream else _device(self._path, self._settings) as (mode, images):
            for image in images:
                if self._closed.is_set():
                    return
                if mode != self.mode:
                    logger.info("The camera %s gives %s", self.name, mode)
                self.mode, self.connected = mode, True
                self.dropped += len(self._newest)
                self._newest.append(StampedImage(self._clock(), image))
                self._arrived.set()


@contextmanager
def _device(path: Path, settings: CaptureSettings) -> Iterator[_Connection]:
    """A Video4Linux device, in the mode nearest to the one asked for."""
    if not path.exists():
        raise GestureSpottingError("it is not plugged in")
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_V4L2)

    def images() -> Iterator[Callable[[], Image]]:
        while capture.grab():
            is_whole, image = capture.retrieve()
            if is_whole:
                yield partial(np.asarray, image)

    try:
        if not capture.isOpened():
            raise GestureSpottingError("it cannot be opened; is it in use, and are you in the group `video`?")
        keys = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS
        asked = {key: value for key, value in zip(keys, astuple(settings), strict=True) if value}
        if asked:  # USB 2 carries large images at full rate only as MJPEG; a device without it keeps its format
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        for key, value in asked.items():
            capture.set(key, value)
        width, height, rate = map(capture.get, keys)
        code = (int(capture.get(cv2.CAP_PROP_FOURCC)) % 2**32).to_bytes(4, "little").decode("latin-1")
        yield f"{width:.0f}x{height:.0f} at {rate:.3g} Hz, {code}", images()
    finally:
        capture.release()


@contextmanager
def _stream(path: Path) -> Iterator[_Connection]:
    """A network stream, or a video file in place of one."""
    import av  # which a node with an image topic does not need

    from gesture_spotting.io.imaging import video

    def images() -> Iterator[Callable[[], Image]]:
        began = time.monotonic()
        for stamped in video.stamped_images(container, video.declared_rate(container), str(path)):
            if container.duration or path.is_file():  # a recording comes as fast as it is read
                time.sleep(max(began + stamped.time - time.monotonic(), 0))
            yield stamped.image

    try:
        with video.open_video(path) as container:
            codec = container.streams.video[0].cctx
            rate = f" at {float(codec.framerate):.3g} Hz" if codec.framerate else ""
            yield f"{codec.width}x{codec.height}{rate}, {codec.name}", images()
    except av.ExitError:
        raise GestureSpottingError(f"it has sent nothing for {video.TIMEOUT:g} s") from None
    except av.FFmpegError as error:
        raise GestureSpottingError(error.strerror) from None  # FFmpeg's error holds the URL, password and all
