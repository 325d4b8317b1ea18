"""What every source of images yields."""

from collections.abc import Callable
from dataclasses import dataclass

from gesture_spotting.geometry.camera import Image, Intrinsics


@dataclass(frozen=True, eq=False)
class StampedImage:
    """An image that is converted only if somebody asks for its pixels."""

    time: float  # seconds on the source's clock
    image: Callable[[], Image]  # gives (height, width, 3) BGR bytes
    lens: Intrinsics | None = None
