"""Two-level Viterbi, end points, and the streaming spotter."""

from gesture_spotting.model.model import Model
from gesture_spotting.spotting.decoder import GestureDecoder
from gesture_spotting.spotting.events import Activity, Gesture, Reason
from gesture_spotting.spotting.recordings import RecordingSpotter, confidence_traces, spot_tracks
from gesture_spotting.spotting.settings import SpotterSettings
from gesture_spotting.spotting.spotter import Spotter

__all__ = [
    "Activity",
    "Gesture",
    "GestureDecoder",
    "Model",
    "Reason",
    "RecordingSpotter",
    "Spotter",
    "SpotterSettings",
    "confidence_traces",
    "spot_tracks",
]
