"""What every source of images yields."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from gesture_spotting.geometry.camera import Image, Intrinsics, OpticalPose

DEPTH_TOLERANCE = 0.05  # seconds by which the stamps of an image and its depth may differ


@dataclass(frozen=True, eq=False)
class StampedImage:
    """An image that is converted only if somebody asks for its pixels."""

    time: float  # seconds on the source's clock
    image: Callable[[], Image]  # gives (height, width, 3) BGR bytes
    lens: Intrinsics | None = None
    depth: Callable[[], NDArray[Any]] | None = None  # gives the same view in uint16 millimetres or float32 metres
    camera: OpticalPose | None = None  # where the camera was, by the source's transforms
