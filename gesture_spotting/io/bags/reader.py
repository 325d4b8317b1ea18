"""Choosing a bag's topics, and joining each image with its calibration, its depth and the camera's pose."""

import logging
import re
from collections import Counter, deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from gesture_spotting.body import Frame
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Intrinsics, OpticalPose
from gesture_spotting.geometry.transforms import MAX_WAIT, TransformBuffer, TransformError
from gesture_spotting.io.bags.bag import Bag, Entry, open_bag
from gesture_spotting.io.imaging.images import ImageDecoder, decode_depth
from gesture_spotting.io.imaging.stamped import DEPTH_TOLERANCE, StampedImage
from gesture_spotting.io.messages import BODIES_TYPE, frame_of, seconds

IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
CAMERA_INFO_TYPE = "sensor_msgs/msg/CameraInfo"
TRANSFORM_TYPES = ("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")

_MOST_HELD = 32  # images, and as many depth images, however their times of arrival bunch

logger = logging.getLogger(__name__)


def read_bag(
    path: Path, topic: str | None = None, *, depth_topic: str | None = None, fixed_frame: str | None = None
) -> Iterator[StampedImage | Frame]:
    """One topic's images or frames, on the clock of the headers' stamps.

    `topic` is needed only if several would do. `depth_topic` holds depth that is aligned with the images. With
    `fixed_frame`, each image has the camera's pose in that frame, from the bag's transforms.
    """
    with open_bag(path) as bag:
        topic = _choose_topic(bag, topic, depth_topic)
        if topic in bag.topics(BODIES_TYPE):
            yield from (frame_of(entry.message) for entry in bag.read([topic], BODIES_TYPE))
            return
        joiner = _Joiner(topic, depth_topic and _depth_topic(bag, depth_topic), fixed_frame)
        topics = [topic, joiner.depth_topic or "", _camera_info_topic(topic)]
        topics += _transform_topics(bag, topic) if fixed_frame else []
        yield from joiner.images(bag.read(topics, *IMAGE_TYPES, CAMERA_INFO_TYPE, *TRANSFORM_TYPES))
        for lack, count in joiner.lacks.items():
            logger.warning("%s: %d images had no %s: %s", path, count, lack, joiner.causes[lack])


def bag_duration(path: Path) -> float:
    """Seconds from the first message to the last."""
    with open_bag(path) as bag:
        return bag.duration


class _Joiner:
    """Holds each image back for as long as its depth and its transforms may follow it, as the camera node does."""

    def __init__(self, topic: str, depth_topic: str | None, fixed_frame: str | None) -> None:
        self.depth_topic = depth_topic
        self.lacks, self.causes = Counter[str](), dict[str, str]()
        self._topic, self._fixed_frame = topic, fixed_frame
        self._decode, self._transforms = ImageDecoder(), TransformBuffer()
        self._depths: deque[Any] = deque(maxlen=_MOST_HELD)
        self._previous_stamp: float | None = None

    def images(self, entries: Iterator[Entry]) -> Iterator[StampedImage]:
        wait = MAX_WAIT if self.depth_topic or self._fixed_frame else 0.0
        held, lens = deque[tuple[Entry, Intrinsics | None]](), None
        for entry in entries:
            while held and (entry.arrival > held[0][0].arrival + wait or len(held) >= _MOST_HELD):
                yield self._joined(*held.popleft())
            if entry.kind == CAMERA_INFO_TYPE:
                lens = Intrinsics.from_camera_info(entry.message, self._topic)
            elif entry.kind in TRANSFORM_TYPES:
                self._transforms.add_message(entry.message, static=entry.topic.endswith("static"))
            elif entry.topic == self._topic:
                held.append((entry, lens))
            else:
                if not self._depths:
                    decode_depth(entry.message)  # the wrong topic is an error at once, and no loss of each person
                self._depths.append(entry.message)
        yield from (self._joined(*each) for each in held)

    def _joined(self, entry: Entry, lens: Intrinsics | None) -> StampedImage:
        header = entry.message.header
        stamp = seconds(header.stamp)
        time = entry.arrival if stamp == self._previous_stamp == 0 else stamp  # a driver may stamp nothing
        self._previous_stamp = stamp
        depth = self._depth_at(stamp)
        image, camera = partial(self._decode, entry.message), self._camera_at(time, header.frame_id)
        return StampedImage(time, image, lens, depth and partial(decode_depth, depth), camera)

    def _depth_at(self, stamp: float) -> Any:
        if not self.depth_topic:
            return None
        offsets = [abs(seconds(depth.header.stamp) - stamp) for depth in self._depths]
        if offsets and min(offsets) <= DEPTH_TOLERANCE:
            return self._depths[offsets.index(min(offsets))]
        self._note("depth", f"nothing on {self.depth_topic} is stamped within {DEPTH_TOLERANCE} s of them")
        return None

    def _camera_at(self, time: float, frame_id: str) -> OpticalPose | None:
        if not self._fixed_frame:
            return None
        try:
            return OpticalPose(self._transforms.lookup(self._fixed_frame, frame_id, time), self._fixed_frame)
        except TransformError as error:
            self._note("camera pose", str(error))
            return None

    def _note(self, lack: str, cause: str) -> None:
        self.lacks[lack] += 1
        self.causes[lack] = cause


def _choose_topic(bag: Bag, wanted: str | None, depth_topic: str | None) -> str:
    usable = [topic for topic in bag.topics(*IMAGE_TYPES, BODIES_TYPE) if not _is_named(topic, depth_topic)]
    if not usable:
        raise GestureSpottingError("the bag holds no ROS images and no bodies")
    if wanted:
        choices = [topic for topic in usable if _is_named(topic, wanted)]
    else:
        # A depth image is no use, and a camera's compressed topic repeats its raw one.
        choices = [topic for topic in usable if not re.search(r"(^|[/_])(depth|compressedDepth)([/_]|$)", topic)]
        choices = [topic for topic in choices if topic not in {f"{raw}/compressed" for raw in choices}] or usable
    if len(choices) != 1:
        problem = f"{wanted} holds no images or bodies" if wanted else "several topics would do"
        raise GestureSpottingError(f"{problem}; choose with --topic from {', '.join(usable)}")
    return choices[0]


def _depth_topic(bag: Bag, wanted: str) -> str:
    topics = bag.topics(*IMAGE_TYPES)
    if found := next((topic for topic in topics if _is_named(topic, wanted)), None):
        return found
    raise GestureSpottingError(f"{wanted} holds no images; choose with --depth-topic from {', '.join(topics)}")


def _camera_info_topic(topic: str) -> str:
    """The calibration that image_transport pairs with an image topic: its sibling."""
    namespace, slash, _ = topic.removesuffix("/compressed").rpartition("/")
    return f"{namespace}{slash}camera_info"


def _transform_topics(bag: Bag, image_topic: str) -> list[str]:
    """/tf and /tf_static, and those of a robot in whose namespace the camera is."""
    found = (re.fullmatch(r"/?(.*/|)tf(_static)?", topic) for topic in bag.topics(*TRANSFORM_TYPES))
    return [match[0] for match in found if match and image_topic.lstrip("/").startswith(match[1])]


def _is_named(topic: str, name: str | None) -> bool:
    return name is not None and topic.strip("/") == name.strip("/")
