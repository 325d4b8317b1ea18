"""Cameras, videos, bags and pose recordings behind one reader."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from gesture_spotting.body import Frame
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.addresses import is_camera, source_path
from gesture_spotting.io.bags import bag_duration, is_bag, read_bag
from gesture_spotting.io.imaging.camera import Camera
from gesture_spotting.io.imaging.stamped import StampedImage
from gesture_spotting.io.imaging.video import is_video, read_video, video_timing
from gesture_spotting.io.recordings import is_recording, read_frames
from gesture_spotting.pose import PoseSettings, PoseTracker

KINDS = "video, bag or pose recording"

logger = logging.getLogger(__name__)


def read_poses(
    source: Path | str | int, settings: PoseSettings | None = None, *, topic: str | None = None
) -> Iterator[Frame]:
    """The frames of a camera (its number, device or URL), video, bag or pose recording. `topic` is for a bag."""
    return estimate_poses(read_source(source, topic, settings), settings, name=str(source_path(source)))


def read_source(
    source: Path | str | int, topic: str | None = None, settings: PoseSettings | None = None
) -> Iterator[StampedImage | Frame]:
    """A source as it is: images, or poses that need no estimating."""
    path, settings = _existing(source), settings or PoseSettings()
    if is_camera(path):
        return iter(Camera(path))
    if is_bag(path):
        return read_bag(path, topic)
    if path.is_dir():
        raise GestureSpottingError(f"{path} is a folder, and no bag; give one {KINDS}")
    if is_video(path):
        return read_video(path, settings.frame_rate)
    if is_recording(path):
        return read_frames(path, frame_rate=settings.frame_rate, aspect_ratio=settings.aspect_ratio)
    raise GestureSpottingError(f"{path}: not named like a {KINDS}, such as .mp4, .mcap or .csv")


def estimate_poses(
    items: Iterable[StampedImage | Frame], settings: PoseSettings | None, *, name: str
) -> Iterator[Frame]:
    """Frames pass through, and images are tracked. Like the camera node, this drops an image that it cannot read."""
    tracker, faults, any_read = None, 0, False
    for item in items:
        if isinstance(item, Frame):
            yield item
            continue
        tracker = tracker or PoseTracker(settings)
        if not tracker.wants(item.time):
            continue
        try:
            frame = tracker.update(item.time, item.image(), item.lens)
        except GestureSpottingError as error:
            faults, fault = faults + 1, error
            continue
        if frame:
            any_read = True
            yield frame
    if faults and not any_read:
        raise GestureSpottingError(f"{name}: {fault}")
    if faults:
        logger.warning("%s: dropped %d unreadable images: %s", name, faults, fault)


def find_sources(paths: Iterable[Path | str | int]) -> list[Path]:
    """The sources named, and those in the folders named. Hidden files and files of other kinds are passed over."""
    sources = []
    for path in map(_existing, paths):
        found = list(_walk(path, set())) if path.is_dir() else [path]
        if not found:
            raise GestureSpottingError(f"{path} holds no {KINDS}")
        sources += found
    return list(dict.fromkeys(sources))


def duration_of(source: Path) -> float | None:
    """The seconds that a video or a bag says it lasts."""
    if is_video(source):
        return video_timing(source, frame_rate=1)[1] or None
    return bag_duration(source) if is_bag(source) else None


def _existing(source: Path | str | int) -> Path:
    path = source_path(source)
    if not (path.exists() or is_camera(path)):
        raise GestureSpottingError(f"{path} does not exist")
    return path


def _walk(path: Path, ancestors: set[Path]) -> Iterator[Path]:
    if is_bag(path) or (not path.is_dir() and (is_video(path) or is_recording(path))):
        yield path
    elif path.is_dir() and path.resolve() not in ancestors:  # a link may lead back up
        for child in sorted(path.iterdir()):
            if not child.name.startswith("."):
                yield from _walk(child, ancestors | {path.resolve()})
