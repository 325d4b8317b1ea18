"""What every source of images yields."""

from collections.abc import Callable
from dataclasses import dataclass

from gesture_spotting.geometry.camera import Image, Intrinsics


@dataclass(frozen=True, eq=False)
class Shot:
    """An image that is decoded only if somebody calls `image()`, which they must do before taking the next shot."""

    time: float
    image: Callable[[], Image]
    lens: Intrinsics | None = None
