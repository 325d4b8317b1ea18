"""Video files, turned upright and on their own clock."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from gesture_spotting.atomic import replacing
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.imaging.containers import declared_size
from gesture_spotting.io.imaging.shots import Shot
from gesture_spotting.pose.settings import check_image_size

SUFFIXES = (".mp4", ".m4v", ".mov", ".3gp", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".wmv", ".ogv", ".flv")
WRITABLE = (".mp4", ".mov", ".avi", ".mkv")


def is_video(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def silence_opencv() -> None:
    """OpenCV and FFmpeg print their own account of each fault, which our one line replaces."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # it moved in OpenCV 4.13


def read_video(path: Path) -> Iterator[Shot]:
    """Every frame with its presentation time, so that a variable frame rate is honoured."""
    with _opened(path) as capture:

        def image() -> Image:
            decoded, pixels = capture.retrieve()
            if not decoded:
                raise GestureSpottingError(f"the frame at {time:.2f} s is damaged")
            return np.asarray(pixels)

        period, time = 1 / frame_rate(capture), -math.inf
        while capture.grab():
            stamp = round(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 6)
            time = stamp if stamp > time else time + period  # some containers leave the last frames unstamped
            yield Shot(time, image)
        if time == -math.inf:
            raise GestureSpottingError(f"{path}: no frame can be decoded; the video is empty, or convert it to H.264")


def video_timing(path: Path) -> tuple[float, float]:
    """The frame rate and the length in seconds that the file declares."""
    with _opened(path) as capture:
        return frame_rate(capture), max(capture.get(cv2.CAP_PROP_FRAME_COUNT), 0) / frame_rate(capture)


def frame_rate(capture: cv2.VideoCapture) -> float:
    rate = capture.get(cv2.CAP_PROP_FPS)
    return rate if 0 < rate < math.inf else 30.0


@contextmanager
def _opened(path: Path) -> Iterator[cv2.VideoCapture]:
    if (missing := declared_size(path) - path.stat().st_size) > 0:
        raise GestureSpottingError(f"{path}: the video is cut short, by {missing} bytes or more; copy it again")
    silence_opencv()
    # An absolute path cannot be taken for a URL.
    capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    try:
        if not capture.isOpened():
            raise GestureSpottingError(f"{path}: not a readable video; it may be damaged or cut short")
        try:
            check_image_size(int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT)))
        except GestureSpottingError as error:
            raise GestureSpottingError(f"{path}: {error}") from error
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        yield capture
    finally:
        capture.release()


@contextmanager
def writing_video(path: Path, rate: float) -> Iterator[Callable[[float, Image], None]]:
    """Yield a function that adds an image at a time. Images are repeated or left out to keep a constant rate."""
    if path.suffix.lower() not in WRITABLE:
        raise GestureSpottingError(f"{path}: a video's name must end in {', '.join(WRITABLE)}")
    silence_opencv()
    writer, size, count, due = cv2.VideoWriter(), (0, 0), 0, -math.inf

    def add(time: float, image: Image) -> None:
        nonlocal size, count, due
        if not count:
            size = image.shape[1] // 2 * 2, image.shape[0] // 2 * 2  # the codec needs even sides
            writer.open(str(draft.absolute()), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"mp4v"), rate, size)
        due = due if -2 / rate <= time - due < 2 else time  # a jump of the clock is a cut
        while due < time + 0.5 / rate:
            writer.write(cv2.resize(image, size))
            count, due = count + 1, due + 1 / rate

    with replacing(path) as draft:
        try:
            yield add
        finally:
            writer.release()
        if not _holds(draft, count):  # OpenCV's writer reports no fault
            raise GestureSpottingError(f"{path}: the video could not be written; is the disk full?")


def _holds(path: Path, count: int) -> bool:
    try:
        with _opened(path) as capture:
            return abs(capture.get(cv2.CAP_PROP_FRAME_COUNT) - count) <= 1
    except (GestureSpottingError, FileNotFoundError):
        return False
