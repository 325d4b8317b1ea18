"""A source as the page shows it: its frames' times, each person's poses, and a small copy of its video."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from gesture_spotting.body import CORE_JOINTS, Floats, Frame, Track, tracks_of
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.dataset import SLACK, load_tracks
from gesture_spotting.io.imaging.stamped import StampedImage
from gesture_spotting.io.recordings import is_recording
from gesture_spotting.io.sources import duration_of, estimate_poses
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.stamps import StampFilter, Step

MAX_HOURS = 2
MAX_POSES = 500_000
MAX_VIDEO_BYTES = 100e6
_LONGEST_SIDE = 640  # pixels
_MAX_BITRATE = 1e6  # a second
_TIME_BASE = Fraction(1, 10_000)  # seconds


@dataclass(frozen=True, eq=False)
class Footage:
    source: Path
    times: Floats  # (F,) of every frame, rising, in seconds on the source's clock
    tracks: list[Track]
    video: bytes | None = None  # an MP4 of those frames, whose clock starts at the first
    # With a video, each person's (T, core joints, 2), as shares of the image's width and height.
    pixels: dict[int, Floats] = field(default_factory=dict)


def read_footage(source: Path, items: Iterable[StampedImage | Frame], settings: PoseSettings) -> Footage:
    """`items` are the source's images or frames. A pose recording is read whole instead, which is faster."""
    if is_recording(source):
        tracks, times = load_tracks(source, settings=settings)
        for track in tracks:
            _check_forward(source, track.times)
        footage = Footage(source, np.unique(times), tracks)
    else:
        footage = _read_stream(source, items, settings)
    if not footage.tracks:
        raise GestureSpottingError(f"{source}: nobody is in it, so there is nothing to review")
    _check_size(source, float(np.ptp(footage.times)), sum(map(len, footage.tracks)))
    return footage


def _read_stream(source: Path, items: Iterable[StampedImage | Frame], settings: PoseSettings) -> Footage:
    _check_size(source, seconds := duration_of(source) or 3600.0 * MAX_HOURS, 0)
    frames: list[Frame] = []
    pixels: dict[int, list[Floats]] = {}
    stamps, poses, video = StampFilter(), 0, None
    for frame, image in _frames_with_images(source, items, settings):
        if stamps.check(frame.time) is Step.DROP:
            continue
        frames.append(frame)
        _check_forward(source, np.array([known.time for known in frames[-2:]]), slack=0)
        _check_size(source, elapsed := frame.time - frames[0].time, poses := poses + len(frame.bodies))
        if image is not None:
            video = video or VideoCopy(image, min(8 * MAX_VIDEO_BYTES / seconds, _MAX_BITRATE))
            video.add(elapsed, image)
            for body in frame.bodies:
                points = np.asarray(body.pixels)[: len(CORE_JOINTS)] / image.shape[1::-1]
                pixels.setdefault(body.person, []).append(points)
    times, shares = np.array([frame.time for frame in frames]), {p: np.array(rows) for p, rows in pixels.items()}
    return Footage(source, times, tracks_of(frames), video.finish() if video else None, shares)


def _frames_with_images(
    source: Path, items: Iterable[StampedImage | Frame], settings: PoseSettings
) -> Iterator[tuple[Frame, Image | None]]:
    latest: StampedImage | Frame | None = None
    for frame in estimate_poses((latest := item for item in items), settings, name=str(source)):
        image = None
        with suppress(GestureSpottingError):  # in an empty room, the tracker does not open every image
            image = latest.image() if isinstance(latest, StampedImage) else None
        yield frame, image


def _check_forward(source: Path, times: Floats, slack: float = SLACK) -> None:
    if (backwards := np.diff(times) < -slack).any():
        raise GestureSpottingError(
            f"{source}: time runs backwards after {times[backwards.argmax()]:.2f} s, so labels would be ambiguous; "
            "cut it there"
        )


def _check_size(source: Path, seconds: float, poses: int) -> None:
    if seconds > 3600 * MAX_HOURS or poses > MAX_POSES:
        excess = f"lasts {seconds / 3600:.2f} hours" if poses <= MAX_POSES else "holds too many poses"
        raise GestureSpottingError(
            f"{source} {excess}; a page holds {MAX_HOURS} hours and {MAX_POSES:,} poses, so cut it into parts"
        )


class VideoCopy:
    """H.264 in memory, with each frame at its own time and a key frame every second or two for seeking."""

    def __init__(self, first: Image, bitrate: float) -> None:
        scale = min(_LONGEST_SIDE / max(first.shape[:2]), 1)
        width, height = (max(round(side * scale / 2), 1) * 2 for side in first.shape[1::-1])
        options = {"preset": "veryfast", "crf": "27", "g": "30", "bf": "0", "threads": "1"}
        options |= {"maxrate": f"{bitrate:.0f}", "bufsize": f"{2 * bitrate:.0f}"}
        self._size, self._file, self._tick = (width, height), io.BytesIO(), -1
        self._container = av.open(self._file, "w", "mp4")
        self._stream = self._container.add_stream("h264", 15, options, width=width, height=height, time_base=_TIME_BASE)

    def add(self, seconds: float, image: Image) -> None:
        small = np.asarray(cv2.resize(image, self._size, interpolation=cv2.INTER_AREA), np.uint8)
        frame = av.VideoFrame.from_ndarray(small, "bgr24")
        self._tick = max(int(seconds / _TIME_BASE), self._tick + 1)
        frame.pts, frame.time_base = self._tick, _TIME_BASE
        self._container.mux(self._stream.encode(frame))

    def finish(self) -> bytes:
        with self._container:
            self._container.mux(self._stream.encode())
        return self._file.getvalue()
