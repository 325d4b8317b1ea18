"""Images to tracked 3-D bodies."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gesture_spotting.pose.settings import PoseSettings

if TYPE_CHECKING:
    from gesture_spotting.geometry.camera import Intrinsics, Mount
    from gesture_spotting.pose.tracker import PoseTracker

__all__ = ["Intrinsics", "Mount", "PoseSettings", "PoseTracker"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` can show the settings without waiting for OpenCV.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("..pose.tracker" if name == "PoseTracker" else "..geometry.camera", __name__), name)
