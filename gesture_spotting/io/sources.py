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
    source: Path | str | int,
    settings: PoseSettings | None = None,
    *,
    topic: str | None = None,
    depth_topic: str | None = None,
    fixed_frame: str | None = None,
) -> Iterator[Frame]:
    """The frames of a camera (its number, device or URL), a video, a bag or a pose recording.

    In a bag, `topic` chooses the images, `depth_topic` the depth that is aligned with them, and `fixed_frame` the frame
    in which its transforms place the camera.
    """
    items = read_source(source, topic, settings, depth_topic=depth_topic, fixed_frame=fixed_frame)
    return estimate_poses(items, settings, name=str(source_path(source)))


def read_source(
    source: Path | str | int,
    topic: str | None = None,
    settings: PoseSettings | None = None,
    *,
    depth_topic: str | None = None,
    fixed_frame: str | None = None,
) -> Iterator[StampedImage | Frame]:
    """A source as it is: images, or poses that need no estimating. The arguments are those of `read_poses`."""
    path, settings = _existing(source), settings or PoseSettings()
    if is_camera(path):
        return iter(Camera(path))
    if is_bag(path):
        return read_bag(path, topic, depth_topic=depth_topic, fixed_frame=fixed_frame)
    if path.is_dir():
        raise GestureSpottingError(f"{path} is a folder, and no bag; give one {KINDS}")
    if is_video(path):
        return read_video(path, settings.frame_rate)
    if is_recording(path):
        return read_frames(path, frame_rate=settings.frame_rate, aspect_ratio=settings.aspect_ratio)
    raise GestureSpottingError(f"{path}: not named like a {KINDS}, such as .mp4, .mcap or .csv")


def estimate_poses(
    items: Iterable[StampedImage | Frame],
    settings: PoseSettings | None,
    *,
    name: str,
    tracker: PoseTracker | None = None,
) -> Iterator[Frame]:
    """Frames pass through, and images are tracked. Like the camera node, this drops an image that it cannot read.

    `name` begins each warning. Without a `tracker`, one is made for the first image.
    """
    faults, any_read, roll = 0, False, None
    for item in items:
        if isinstance(item, Frame):
            yield item
            continue
        tracker = tracker or PoseTracker(settings)
        try:
            frame = tracker.update(item.time, item.image, item.lens, depth=item.depth, camera=item.camera)
        except GestureSpottingError as error:
            faults, fault = faults + 1, error
            continue
        if roll is None and (roll := tracker.suggested_roll) is not None:
            logger.warning("%s: %s", name, roll_advice(roll))
        if frame:
            any_read = True
            yield frame
    if faults and not any_read:
        raise GestureSpottingError(f"{name}: {fault}")
    if faults:
        logger.warning("%s: dropped %d unreadable images: %s", name, faults, fault)
    warn_of_bad_stamps(name, tracker.stamps.dropped if tracker else 0)


def roll_advice(roll: float) -> str:
    return f"people appear only on their side or upside down; if the camera is mounted so, give --roll {roll:g}"


def warn_of_bad_stamps(name: str, count: int) -> None:
    if count:
        logger.warning("%s: dropped %d frames whose stamps repeat or are out of line", name, count)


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
