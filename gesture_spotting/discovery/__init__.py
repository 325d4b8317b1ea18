"""Gestures from unlabelled motion, after Walter, Psarrou and Gong (BMVC 2001)."""

from gesture_spotting.discovery.discovery import Discovery, discover

__all__ = ["Discovery", "discover"]
