"""What can be set about pose estimation, and its limits."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gesture_spotting.errors import GestureSpottingError

if TYPE_CHECKING:
    from gesture_spotting.geometry.camera import Mount

BACKENDS = ("openvino", "mediapipe")
MAX_PEOPLE = 32
MAX_IMAGE_SIDE = 8192


@dataclass(frozen=True, kw_only=True)
class PoseSettings:
    """How images become poses. The defaults suit a level webcam."""

    max_people: int = 4
    rate: float = 15.0  # images processed a second
    hands: bool = True  # locate the fingers of a lifted hand
    field_of_view: float = 60.0  # degrees across the image's longer side, assumed when there is no calibration
    mirrored: bool = False
    roll: float = 0.0  # degrees, clockwise as seen from behind the camera
    pitch: float = 0.0  # degrees, positive when the camera looks down
    backend: str = "openvino"
    device: str = "CPU"  # an OpenVINO device
    threads: int = 1
    weights: Path | None = None  # a folder that `fetch-weights` filled; by default the cache
    frame_rate: float | None = None  # for a landmark table that has no times
    aspect_ratio: float | None = None  # width over height, for a table of image landmarks

    def __post_init__(self) -> None:
        limits = {
            "max_people": (1, MAX_PEOPLE),
            "rate": (1, 240),
            "field_of_view": (5, 170),
            "roll": (-360, 360),
            "pitch": (-90, 90),
            "threads": (1, 256),
        }
        for name, (low, high) in limits.items():
            if not low <= getattr(self, name) <= high:
                raise GestureSpottingError(f"{name} must be from {low} to {high}, not {getattr(self, name)}")
        for name in ("frame_rate", "aspect_ratio"):
            if (value := getattr(self, name)) is not None and not 0 < value < 1e4:
                raise GestureSpottingError(f"{name} must be a positive number, not {value}")
        if self.backend not in BACKENDS:
            raise GestureSpottingError(f"backend must be {' or '.join(BACKENDS)}, not {self.backend!r}")

    @property
    def mount(self) -> Mount:
        from gesture_spotting.geometry.camera import Mount

        return Mount(mirrored=self.mirrored, roll=self.roll, pitch=self.pitch)


def check_image_size(width: int, height: int) -> None:
    if not (0 < width <= MAX_IMAGE_SIDE and 0 < height <= MAX_IMAGE_SIDE):
        raise GestureSpottingError(f"the image is {width}x{height}; each side must be 1 to {MAX_IMAGE_SIDE} pixels")
