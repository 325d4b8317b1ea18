"""What can be set about reading a camera."""

from dataclasses import dataclass

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.pose.settings import MAX_IMAGE_SIDE


@dataclass(frozen=True, kw_only=True)
class CaptureSettings:
    """The mode to ask of a camera device. Where a value is 0, the device keeps its own."""

    width: int = 0  # pixels
    height: int = 0
    fps: float = 0.0  # images a second

    def __post_init__(self) -> None:
        for name, highest in (("width", MAX_IMAGE_SIDE), ("height", MAX_IMAGE_SIDE), ("fps", 1000)):
            if not 0 <= getattr(self, name) <= highest:
                raise GestureSpottingError(f"{name} must be from 0 to {highest}, not {getattr(self, name)}")
        if bool(self.width) != bool(self.height):
            raise GestureSpottingError("give both width and height, or neither")
