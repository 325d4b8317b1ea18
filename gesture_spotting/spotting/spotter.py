"""Poses in, gestures out."""

from gesture_spotting.body import Frame
from gesture_spotting.features import FeatureExtractor
from gesture_spotting.model.model import Model
from gesture_spotting.spotting.decoder import GestureDecoder
from gesture_spotting.spotting.events import Activity, Gesture
from gesture_spotting.spotting.settings import SpotterSettings


class Spotter:
    """The feature node and the spotter node in a row."""

    def __init__(self, model: Model, settings: SpotterSettings | None = None) -> None:
        self.extractor = FeatureExtractor(model.codebook)
        self.decoder = GestureDecoder(model, settings)

    def update(self, frame: Frame) -> list[Gesture]:
        """Take the next frame, and return the gestures decided by it."""
        return self.decoder.update(self.extractor.update(frame))

    def rejections(self) -> list[Gesture]:
        """The candidates that the last frame turned down, each with its reason in `rejected`."""
        return self.decoder.rejections()

    def activities(self) -> list[Activity]:
        """What each person is in the middle of, or still holding."""
        return self.decoder.activities()
