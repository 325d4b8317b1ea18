"""Real 640x480 scenes, to be played at 30 Hz."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.imaging.video import read_video, writing_video

SHARED = Path(os.environ.get("GESTURE_SPOTTING_DATA", Path(__file__).parents[3] / "shared"))
IRI = SHARED / "data" / "iri"
RATE = 30.0
LENGTH = 600  # images


def images_of(videos: Iterable[Path]) -> Iterator[Image]:
    return (stamped.image() for video in videos for stamped in read_video(video))


def one_person(subject: str = "s02", distance: str = "4m") -> Iterator[Image]:
    """Somebody's gestures end to end."""
    return itertools.islice(images_of(sorted((IRI / subject).glob(f"[a-z]*/*_{distance}_*.mp4"))), LENGTH)


def people(count: int) -> Iterator[Image]:
    """The middles of several videos, side by side."""
    half = 640 // min(count, 4) // 2
    for images in zip(*(one_person(subject, "6m") for subject in ("s01", "s02", "s04", "s05")[:count]), strict=False):
        yield cv2.resize(np.hstack([image[:, 325 - half : 325 + half] for image in images]), (640, 480))


def nobody(*, panning: bool) -> Iterator[Image]:
    """An empty room, from a camera that stands still or turns to and fro."""
    room = list(itertools.islice(images_of([SHARED / "samples" / "video" / "enter_and_leave.mp4"]), 50))
    for index, image in zip(range(LENGTH), itertools.cycle(room)):
        left = round(100 + 100 * np.sin(index / RATE)) if panning else 100
        yield cv2.resize(image[:, left : left + 568], (640, 480))


def write_video(path: Path, images: Iterable[Image]) -> Path:
    with writing_video(path, RATE) as add:
        for index, image in enumerate(images):
            add(index / RATE, image)
    return path


def write_bag(path: Path, images: Iterable[Image]) -> Path:
    """A robot's bag: JPEG images, a depth image of a wall for each, and the camera's transform three times as often."""
    store = get_typestore(Stores.ROS2_JAZZY)
    new = {name.rpartition("/")[2]: kind for name, kind in store.types.items() if "/msg/" in name}
    wall = np.full(480 * 640, 4000, "<u2").view(np.uint8)
    pose = new["Transform"](new["Vector3"](0, 0, 1.2), new["Quaternion"](-0.5, 0.5, -0.5, 0.5))
    with Writer(path, version=8, storage_plugin=StoragePlugin.MCAP) as writer:
        connections = {}

        def header(time: float, frame: str) -> object:
            return new["Header"](new["Time"](*divmod(round(time * 1e9), 10**9)), frame)

        def add(topic: str, time: float, message: object) -> None:
            kind = message.__msgtype__
            connections[topic] = connections.get(topic) or writer.add_connection(topic, kind, typestore=store)
            writer.write(connections[topic], round(time * 1e9), store.serialize_cdr(message, kind))

        for index, image in enumerate(images):
            time = 100 + index / RATE
            jpeg = cv2.imencode(".jpg", image)[1].ravel()
            add("/image/compressed", time, new["CompressedImage"](header(time, "camera"), "jpeg", jpeg))
            add("/depth", time, new["Image"](header(time, "camera"), 480, 640, "16UC1", 0, 1280, wall))
            for moment in time + np.arange(3) / 3 / RATE:
                add("/tf", moment, new["TFMessage"]([new["TransformStamped"](header(moment, "odom"), "camera", pose)]))
    return path
