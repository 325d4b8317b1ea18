"""The model and its file, two-level Viterbi, and the streaming spotter."""

from gesture_spotting.model.model import Model
from gesture_spotting.spotting.decoder import Activity, Gesture, GestureDecoder, SpotterSettings
from gesture_spotting.spotting.spotter import Spotter, spot_tracks

__all__ = ["Activity", "Gesture", "GestureDecoder", "Model", "Spotter", "SpotterSettings", "spot_tracks"]
