"""ROS 1 and ROS 2 bags of images, or of our own `bodies` topic, read without ROS."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gesture_spotting.body import Frame
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Intrinsics
from gesture_spotting.io.imaging.images import ImageDecoder
from gesture_spotting.io.imaging.stamped import StampedImage

if TYPE_CHECKING:
    from rosbags.highlevel import AnyReader
    from rosbags.typesys.store import Typestore

SUFFIXES = (".bag", ".mcap", ".db3")
IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
CAMERA_INFO_TYPE = "sensor_msgs/msg/CameraInfo"


def is_bag(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix in SUFFIXES
    metadata = path / "metadata.yaml"
    return metadata.is_file() and b"rosbag2_bagfile_information" in metadata.read_bytes()


def read_bag(path: Path, topic: str | None = None) -> Iterator[StampedImage | Frame]:
    """One topic's images, each with the latest calibration, or its frames. Times are the headers' stamps."""
    from gesture_spotting.io.messages import BODIES_TYPE, frame_of, seconds

    with _opened(path) as bag:
        topic = _choose_topic(bag, topic, (*IMAGE_TYPES, BODIES_TYPE))
        chosen = [c for c in bag.connections if c.topic in (topic, _camera_info_topic(bag, topic))]
        remaining = sum(connection.msgcount for connection in chosen)
        lens, previous, decode_image = None, None, ImageDecoder()
        for connection, received, data in bag.messages(chosen):
            remaining -= 1
            message: Any = bag.deserialize(data, connection.msgtype)
            if connection.msgtype == CAMERA_INFO_TYPE:
                lens = Intrinsics.from_camera_info(message, connection.topic)
            elif connection.msgtype == BODIES_TYPE:
                yield frame_of(message)
            else:
                stamp = seconds(message.header.stamp)
                is_unstamped = stamp == previous == 0
                yield StampedImage(received / 1e9 if is_unstamped else stamp, partial(decode_image, message), lens)
                previous = stamp
        if remaining > 0:
            raise GestureSpottingError(f"{remaining} messages that its index lists are missing; reindex the bag")


def bag_duration(path: Path) -> float:
    with _opened(path) as bag:
        return bag.duration / 1e9


@contextmanager
def _opened(path: Path) -> Iterator[AnyReader]:
    from rosbags.highlevel import AnyReader

    try:
        with AnyReader([path], default_typestore=_known_types()) as bag:
            yield bag
    except GestureSpottingError as error:
        raise GestureSpottingError(f"{path}: {error}") from error
    except Exception as error:  # damage surfaces from SQLite, zstd, lz4, YAML and struct, each in its own class
        cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise GestureSpottingError(f"{path}: the bag is damaged or cut short ({cause})") from error


@cache
def _known_types() -> Typestore:
    """For bags that carry no type definitions, as those before ROS 2 Iron do not."""
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    from gesture_spotting.io.messages import BODIES_DEFINITIONS

    store = get_typestore(Stores.ROS2_HUMBLE)
    for name, definition in BODIES_DEFINITIONS.items():
        store.register(get_types_from_msg(definition, name))
    return store


def _choose_topic(bag: AnyReader, wanted: str | None, types: tuple[str, ...]) -> str:
    usable = sorted({c.topic for c in bag.connections if c.msgtype in types and c.msgcount})
    if not usable:
        raise GestureSpottingError("the bag holds no images and no bodies")
    if wanted:
        choices = [topic for topic in usable if topic.strip("/") == wanted.strip("/")]
    else:
        # A depth image is no use, and a camera's compressed topic repeats its raw one.
        choices = [topic for topic in usable if not re.search(r"(^|[/_])(depth|compressedDepth)([/_]|$)", topic)]
        choices = [topic for topic in choices if topic not in {f"{raw}/compressed" for raw in choices}] or usable
    if len(choices) != 1:
        problem = f"{wanted} holds no images or bodies" if wanted else "several topics would do"
        raise GestureSpottingError(f"{problem}; choose with --topic from {', '.join(usable)}")
    return choices[0]


def _camera_info_topic(bag: AnyReader, topic: str) -> str | None:
    """The calibration that image_transport pairs with an image topic: its sibling."""
    namespace, slash, _ = topic.removesuffix("/compressed").rpartition("/")
    sibling = f"{namespace}{slash}camera_info"
    return next((c.topic for c in bag.connections if (c.topic, c.msgtype) == (sibling, CAMERA_INFO_TYPE)), None)
