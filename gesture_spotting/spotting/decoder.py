"""The spotter node's work: each person's codewords in, gestures out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.features import RATE, Features
from gesture_spotting.features.bearing import Bearing
from gesture_spotting.features.resampling import is_continuous
from gesture_spotting.model.model import GestureModel, Model
from gesture_spotting.spotting.endpoint import Candidate, Endpointer

type Vector = tuple[float, float, float]


@dataclass(frozen=True, kw_only=True)
class SpotterSettings:
    min_confidence: float = 0.5
    disabled: frozenset[str] = frozenset()  # names of gestures not to report
    max_range: float = 10.0  # metres beyond which commands are not reported
    max_facing: float = math.radians(120)  # nor from a person turned further than this from the camera

    def __post_init__(self) -> None:
        object.__setattr__(self, "disabled", frozenset(self.disabled))
        if not 0 <= self.min_confidence <= 1:
            raise GestureSpottingError(f"min_confidence must be between 0 and 1, not {self.min_confidence}")
        if not (self.max_range > 0 and self.max_facing > 0):
            raise GestureSpottingError("max_range and max_facing must be above zero")

    def check_against(self, model: Model) -> None:
        if unknown := self.disabled - set(model.gestures):
            raise GestureSpottingError(f"cannot disable {min(unknown)!r}: the model knows {', '.join(model.gestures)}")

    def allow(self, gesture: GestureModel, where: Bearing) -> bool:
        elsewhere = math.hypot(*where.position) > self.max_range or abs(where.facing) > self.max_facing
        return gesture.name not in self.disabled and not (gesture.is_command and elsewhere)


@dataclass(frozen=True)
class Gesture:
    """Times are seconds on the source's clock; vectors are in the frame of a level camera, NaN if unknown."""

    person: int
    label: str
    start: float
    end: float
    time: float  # of the newest frame seen when this was decided
    confidence: float
    position: Vector
    direction: Vector  # from shoulder to wrist of the higher arm


@dataclass(frozen=True)
class Activity:
    """A gesture that a person is in the middle of, or has been reported and is still held."""

    person: int
    label: str
    start: float
    reported: bool
    confidence: float


class PersonDecoder:
    """Every group's decoder, for one person's unbroken run of ticks."""

    def __init__(self, model: Model, person: int, time: float) -> None:
        self.person, self.time = person, time
        self._groups = [(group.scorer.start(), Endpointer(group)) for group in model.groups]
        self._ticks = 0
        self._origin = time

    def push(
        self, times: Floats, angles: Floats, codewords: Floats, min_confidence: float
    ) -> list[tuple[int, GestureModel, Candidate]]:
        """Each decision, in order, with the row at which it fell."""
        self._origin, self._ticks = float(times[0]) - self._ticks / RATE, self._ticks + len(times)
        decisions = [
            (row, endpointer.group.gestures[candidate.gesture], candidate)
            for score, endpointer in self._groups
            for row, candidate in endpointer.push(score(angles, codewords), angles, min_confidence)
        ]
        return sorted(decisions, key=lambda decision: decision[0])

    def event(self, gesture: GestureModel, candidate: Candidate, time: float, where: Bearing) -> Gesture:
        start, end = (min(self._seconds(tick), time) for tick in (candidate.start, candidate.end))
        arm = where.arms[np.nan_to_num(where.arms[:, 2], nan=-2).argmax()]
        position, direction = (tuple(vector.tolist()) for vector in (where.position, arm))
        return Gesture(self.person, gesture.name, start, end, time, round(candidate.confidence, 3), position, direction)

    def activities(self) -> Iterator[tuple[GestureModel, Activity]]:
        for _, endpointer in self._groups:
            if current := endpointer.in_progress():
                candidate, reported = current
                gesture, start = endpointer.group.gestures[candidate.gesture], self._seconds(candidate.start)
                yield gesture, Activity(self.person, gesture.name, start, reported, round(candidate.confidence, 3))

    def _seconds(self, tick: int) -> float:
        return round(self._origin + tick / RATE, 4)


class GestureDecoder:
    """Keeps a decoder for each person in view, and starts afresh when time runs backwards."""

    def __init__(self, model: Model, settings: SpotterSettings | None = None) -> None:
        self.model = model
        self.settings = settings or SpotterSettings()
        self.settings.check_against(model)
        self._people: dict[int, tuple[PersonDecoder, Bearing]] = {}

    def update(self, features: Features) -> list[Gesture]:
        if features.fingerprint != self.model.codebook.fingerprint:
            raise GestureSpottingError(
                f"these codewords come from codebook {features.fingerprint}, but the model's is "
                f"{self.model.codebook.fingerprint}; give the feature and spotter nodes the same model"
            )
        time, events = features.time, []
        if math.isfinite(time):
            self._people = {p: known for p, known in self._people.items() if is_continuous(time - known[0].time)}
        for seen in features.people:
            known = self._people.get(seen.person)
            decoder = known[0] if known else PersonDecoder(self.model, seen.person, time)
            where = Bearing(seen.position, seen.arms, seen.facing)
            decoder.time, self._people[seen.person] = time, (decoder, where)
            if len(seen.times):
                decisions = decoder.push(seen.times, seen.angles, seen.codewords, self.settings.min_confidence)
                events += [decoder.event(g, c, time, where) for _, g, c in decisions if self.settings.allow(g, where)]
        return events

    def activities(self) -> list[Activity]:
        return [
            activity
            for decoder, where in self._people.values()
            for gesture, activity in decoder.activities()
            if self.settings.allow(gesture, where)
        ]
