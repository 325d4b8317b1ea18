"""Poses in, gestures out."""

from collections.abc import Iterable, Iterator

from gesture_spotting.body import Frame, Track
from gesture_spotting.features import FeatureExtractor
from gesture_spotting.features.bearing import bearing
from gesture_spotting.features.extractor import FeatureStream
from gesture_spotting.features.resampling import unbroken_runs
from gesture_spotting.model.model import Model
from gesture_spotting.spotting.decoder import Activity, Gesture, GestureDecoder, PersonDecoder, SpotterSettings

_BATCH = 4096  # frames


class Spotter:
    """The feature node and the spotter node in a row."""

    def __init__(self, model: Model, settings: SpotterSettings | None = None) -> None:
        self.extractor = FeatureExtractor(model.codebook)
        self.decoder = GestureDecoder(model, settings)

    def update(self, frame: Frame) -> list[Gesture]:
        """Take the next frame, and return the gestures decided by it."""
        return self.decoder.update(self.extractor.update(frame))

    def activities(self) -> list[Activity]:
        """What each person is in the middle of, or still holding."""
        return self.decoder.activities()


def spot_tracks(model: Model, tracks: Iterable[Track], settings: SpotterSettings | None = None) -> list[Gesture]:
    """The events that a Spotter gives frame by frame, found several times faster in a whole recording."""
    settings = settings or SpotterSettings()
    settings.check_against(model)
    events = [event for track in tracks for event in _spot_track(model, track, settings)]
    return sorted(events, key=lambda event: event.time)


def _spot_track(model: Model, track: Track, settings: SpotterSettings) -> Iterator[Gesture]:
    for times, joints in unbroken_runs(track):
        stream = FeatureStream(model.codebook, float(times[0]), joints[0])
        decoder = PersonDecoder(model, track.person, float(times[0]))
        for first in range(0, len(times), _BATCH):
            ticks, angles, codewords, frames = stream.push(
                times[first : first + _BATCH], joints[first : first + _BATCH]
            )
            if not len(ticks):
                continue
            for row, gesture, candidate in decoder.push(ticks, angles, codewords, settings.min_confidence):
                frame = first + frames[row]
                if settings.allow(gesture, where := bearing(joints[frame])):
                    yield decoder.event(gesture, candidate, float(times[frame]), where)
