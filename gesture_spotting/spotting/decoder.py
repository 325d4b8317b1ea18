"""The spotter node's work: each person's codewords in, gestures out."""

import math

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.features import Features, PersonFeatures
from gesture_spotting.features.resampling import is_continuous
from gesture_spotting.model.model import Model
from gesture_spotting.spotting.events import Activity, Gesture
from gesture_spotting.spotting.person import LONGEST_LOSS, PersonDecoder
from gesture_spotting.spotting.pointing import Observation
from gesture_spotting.spotting.settings import SpotterSettings

_REMEMBERED = 16  # people who went out of view in the middle of holding a gesture


class GestureDecoder:
    """Keeps a decoder for each person in view."""

    def __init__(self, model: Model, settings: SpotterSettings | None = None) -> None:
        self.model = model
        self.settings = settings or SpotterSettings()
        self.settings.check_against(model)
        self._people: dict[int, tuple[PersonDecoder, float]] = {}  # and when each was last seen, in that order
        self._rejections: list[Gesture] = []
        self._time = math.nan

    def update(self, features: Features) -> list[Gesture]:
        """Take one frame's features, and return the gestures decided by it."""
        if features.fingerprint != self.model.codebook.fingerprint:
            raise GestureSpottingError(
                f"these codewords come from codebook {features.fingerprint}, but the model's is "
                f"{self.model.codebook.fingerprint}; give the feature and spotter nodes the same model"
            )
        self._time = features.time
        events = [event for seen in features.people for event in self._decode(seen, features)]
        self._forget_the_absent()
        self._rejections = [event for event in events if event.rejected]
        return [event for event in events if not event.rejected]

    def rejections(self) -> list[Gesture]:
        """The candidates that the last update turned down, each with its reason in `rejected`."""
        return self._rejections

    def activities(self) -> list[Activity]:
        """What each person is in the middle of, or still holding. A hold lasts through a short loss from view."""
        return [
            activity
            for decoder, seen in self._people.values()
            if abs(self._time - seen) <= LONGEST_LOSS
            for activity in decoder.activities(self.settings)
        ]

    def _decode(self, seen: PersonFeatures, features: Features) -> list[Gesture]:
        known = self._people.pop(seen.person, None)
        decoder = known[0] if known else PersonDecoder(self.model, seen.person)
        self._people[seen.person] = decoder, features.time
        if not len(seen.times):
            return []
        observation = Observation(features.time, seen.bearing, features.camera)
        return decoder.push(seen.times, seen.angles, seen.codewords, lambda _: observation, self.settings)

    def _forget_the_absent(self) -> None:
        absent = [person for person, (_, seen) in self._people.items() if not is_continuous(self._time - seen)]
        holding = [person for person in absent if self._people[person][0].is_holding]
        for person in set(absent) - set(holding[-_REMEMBERED:]):
            del self._people[person]
