"""Video files and streams, turned upright and on their own clock."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from gesture_spotting.atomic import replacing
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.addresses import StreamAddress
from gesture_spotting.io.imaging.stamped import StampedImage
from gesture_spotting.pose.settings import check_image_size

SUFFIXES = (".mp4", ".m4v", ".mov", ".3gp", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".wmv", ".ogv", ".flv")
RAW_SUFFIXES = (".h264", ".264", ".h265", ".265", ".hevc", ".mjpeg", ".mjpg")
WRITABLE = (".mp4", ".mov", ".avi", ".mkv")
TIMEOUT = 5.0  # seconds of silence after which a network stream has dropped

_STREAM_OPTIONS = {
    "protocol_whitelist": "rtsp,rtsps,rtp,http,https,tcp,tls,udp,crypto",
    "analyzeduration": "500000",  # microseconds
}
_SLACK = 0.25  # seconds by which a whole file may fall short of the length in its header

logger = logging.getLogger(__name__)


def is_video(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES + RAW_SUFFIXES and not isinstance(path, StreamAddress)


def read_video(path: Path, frame_rate: float | None = None) -> Iterator[StampedImage]:
    """Every frame with its presentation time, in seconds from the first, so that a variable rate is honoured.

    `frame_rate`, in frames a second, is for a raw stream, which has no times.
    """
    with _opened(path) as video:
        yield from stamped_images(video, _frame_rate(video, frame_rate), str(path))


def video_timing(path: Path, frame_rate: float | None = None) -> tuple[float, float]:
    """The frame rate and the length in seconds that the file declares. A raw stream's length is 0."""
    with _opened(path) as video:
        return _frame_rate(video, frame_rate), (video.duration or 0) / av.time_base


@contextmanager
def open_video(path: Path) -> Iterator[InputContainer]:
    """A file or a network stream that holds video of a size within the limit. FFmpeg's errors pass through."""
    # FFmpeg's guessed stamps would scramble an AVI's. A playlist must not lead from a file to the network, or back.
    options = {"fflags": "-genpts", "protocol_whitelist": "file"}
    if isinstance(path, StreamAddress):
        if path.url.lower().startswith("rtsp"):
            options["rtsp_flags"] = "prefer_tcp"  # lost UDP packets smear the picture
        opened = av.open(path.url, container_options=options | _STREAM_OPTIONS, timeout=TIMEOUT)
    else:
        opened = av.open(path, container_options=options)
    with opened as video:
        if not (video.streams.video and (codec := video.streams.video[0].cctx) and codec.width):
            raise GestureSpottingError("holds no video that can be decoded; it may be damaged or cut short")
        check_image_size(codec.width, codec.height)
        codec.thread_count = 1
        yield video


def stamped_images(video: InputContainer, frame_rate: float, name: str) -> Iterator[StampedImage]:
    """An open video's frames. One that has no time follows the last at `frame_rate` frames a second."""
    converter, time_base = VideoReformatter(), video.streams.video[0].time_base or 0
    time, origin = -math.inf, None
    for frame in _decoded(video, name):
        ticks = 0 if _is_raw(video) else frame.best_effort_timestamp or 0
        origin = ticks if origin is None else origin
        stamp = round(float((ticks - origin) * time_base), 6)
        time = stamp if stamp > time else time + 1 / frame_rate
        yield StampedImage(time, partial(_upright_bgr, frame, converter))
    if origin is None:
        raise GestureSpottingError("no frame can be decoded; the video is empty, or convert it to H.264")


def declared_rate(video: InputContainer) -> float:
    """Frames a second, as FFmpeg judges them."""
    return float(video.streams.video[0].guessed_rate or 30)


@contextmanager
def writing_video(path: Path, rate: float) -> Iterator[Callable[[float, Image], None]]:
    """Yield a function that adds a BGR image at a time in seconds. Images are repeated or left out to keep `rate`."""
    if path.suffix.lower() not in WRITABLE:
        raise GestureSpottingError(f"{path}: a video's name must end in {', '.join(WRITABLE)}")
    with replacing(path) as draft, av.open(draft, "w") as video:
        stream = video.add_stream("h264", Fraction(rate).limit_denominator(1001), {"preset": "ultrafast", "crf": "20"})
        due = -math.inf

        def add(time: float, image: Image) -> None:
            nonlocal due
            if due == -math.inf:
                stream.cctx.height, stream.cctx.width = (side // 2 * 2 for side in image.shape[:2])  # H.264 needs that
            due = due if -2 / rate <= time - due < 2 else time  # a jump of the clock is a cut
            while due < time + 0.5 / rate:
                video.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
                due += 1 / rate

        yield add
        video.mux(stream.encode())


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    try:
        with open_video(path) as video:
            yield video
    except av.FFmpegError as error:
        cause = f"not a readable video; it may be damaged or cut short ({error.strerror})"
        raise GestureSpottingError(f"{path}: {cause}") from error
    except GestureSpottingError as error:
        raise GestureSpottingError(f"{path}: {error}") from error


def _decoded(video: InputContainer, name: str) -> Iterator[av.VideoFrame]:
    """The frames that decode. FFmpeg ends a truncated file as though it were whole, so its length is checked."""
    stream, end, damaged = video.streams.video[0], 0.0, 0
    for packet in video.demux():
        if ticks := packet.pts or packet.dts:
            end = max(end, float((ticks + (packet.duration or 0)) * packet.time_base))
        try:
            yield from stream.decode(packet) if packet.stream is stream else ()
        except av.InvalidDataError:
            damaged += 1
    if end < (declared := _declared_length(video)) - max(_SLACK, 1.5 / declared_rate(video)):
        raise GestureSpottingError(f"the video is cut short, at {end:.2f} of {declared:.2f} s; copy it again")
    if damaged:
        logger.warning("%s: passed over %d damaged frames", name, damaged)


def _declared_length(video: InputContainer) -> float:
    """Seconds, for the containers whose header gives them. For the others FFmpeg only estimates a length."""
    stream = video.streams.video[0]
    if video.format.name == "avi":  # FFmpeg shortens its duration to suit the file's size, but not its frame count
        return float(stream.frames * (stream.time_base or 0)) if stream.frames < 2**30 else 0.0  # 2**30: from a pipe
    return (video.duration or 0) / av.time_base if video.format.name.startswith(("mov", "matroska")) else 0.0


def _frame_rate(video: InputContainer, given: float | None) -> float:
    if not _is_raw(video):
        return declared_rate(video)
    if rate := given or video.streams.video[0].cctx.framerate:
        return float(rate)
    raise GestureSpottingError("this raw stream has no times; give its --frame-rate")


def _is_raw(video: InputContainer) -> bool:
    return bool(video.format.flags & av.format.Flags.no_timestamps.value)


def _upright_bgr(frame: av.VideoFrame, converter: VideoReformatter) -> Image:
    pixels = converter.reformat(frame, format="bgr24", interpolation="BICUBIC", threads=1).to_ndarray()
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)), np.uint8)
