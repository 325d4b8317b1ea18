"""Whole-body gesture spotting for mobile robots."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gesture_spotting.body import Body, Frame
    from gesture_spotting.errors import GestureSpottingError
    from gesture_spotting.io.sources import read_poses
    from gesture_spotting.spotting import Gesture, Model, Spotter, SpotterSettings

__all__ = ["Body", "Frame", "Gesture", "GestureSpottingError", "Model", "Spotter", "SpotterSettings", "read_poses"]

_HOMES = {"Body": "body", "Frame": "body", "GestureSpottingError": "errors", "read_poses": "io.sources"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` does not wait for NumPy.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'spotting')}"), name)
