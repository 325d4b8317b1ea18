"""Real 640x480 scenes, to be played at 30 Hz."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.imaging.video import read_video, writing_video

SHARED = Path(os.environ.get("GESTURE_SPOTTING_DATA", Path(__file__).parents[3] / "shared"))
IRI = SHARED / "data" / "iri"
RATE = 30.0
LENGTH = 600  # images


def images_of(videos: Iterable[Path]) -> Iterator[Image]:
    return (shot.image() for video in videos for shot in read_video(video))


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
