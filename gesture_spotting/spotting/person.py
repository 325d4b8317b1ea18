"""One person's ticks through every group of a model, and the events that follow."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.features import RATE
from gesture_spotting.features.resampling import is_continuous
from gesture_spotting.model.model import GestureModel, Group, Model
from gesture_spotting.spotting.endpoint import Candidate, Endpointer
from gesture_spotting.spotting.events import NOWHERE, Activity, Gesture, Reason, Vector
from gesture_spotting.spotting.pointing import Observation, is_pointing, pointing_ray
from gesture_spotting.spotting.settings import SpotterSettings

LONGEST_LOSS = 3.0  # seconds for which a gesture stays held while the person, or their arm, is hidden
_RECOVERY = 10  # ticks that the networks need to recognise an arm again
_OBSERVED = 15  # ticks whose bearings are kept


class _GroupDecoder:
    """One group's running state, and the last performance that it recognised."""

    def __init__(self, group: Group) -> None:
        self.score, self.endpointer = group.scorer.start(), Endpointer(group)
        self.recognised: Gesture | None = None  # with a reason in `rejected` for as long as it is withheld
        self.arm = 0  # that made it
        self.counts_from = self.counted = 0  # the tick from which that arm counts again, and the last at which it did

    def gesture(self, candidate: Candidate) -> GestureModel:
        return self.endpointer.group.gestures[candidate.gesture]


class PersonDecoder:
    """After a gap or a jump in time everything starts afresh, but for a gesture that was being held."""

    def __init__(self, model: Model, person: int) -> None:
        self.person = person
        self._groups = [_GroupDecoder(group) for group in model.groups]
        self._observations: deque[Callable[[], Observation]] = deque(maxlen=_OBSERVED)
        self._time = math.nan  # of the newest tick

    @property
    def is_holding(self) -> bool:
        return any(group.endpointer.held for group in self._groups)

    def push(
        self,
        times: Floats,
        angles: Floats,
        codewords: Floats,
        observe: Callable[[int], Observation],
        settings: SpotterSettings,
    ) -> list[Gesture]:
        """Take n unbroken ticks, and return the events and rejected candidates that they decide.

        `observe` gives the frame that completed the tick in a row. It is called only when something depends on it.
        """
        if not is_continuous(float(times[0]) - self._time):
            self._observations.clear()
            self._groups = [g if g.endpointer.held else _GroupDecoder(g.endpointer.group) for g in self._groups]
        is_known = np.isfinite(codewords).all(axis=1) & ~np.isinf(angles).any(axis=1)
        if not is_known.all():
            angles, codewords = np.where(is_known[:, None], angles, np.nan), np.where(is_known[:, None], codewords, 0)
        for group in self._groups:
            group.endpointer.extend(group.score(angles, codewords), angles)
        events: list[Gesture] = []
        for row, (self._time, known) in enumerate(zip(times.tolist(), is_known.tolist(), strict=True)):
            self._observations.append(partial(observe, row))
            for group in self._groups:
                if event := self._step(group, settings, is_known=known):
                    events.append(event)
        return events

    def activities(self, settings: SpotterSettings) -> Iterator[Activity]:
        """What the person is holding or in the middle of, leaving out what would not be reported."""
        for group in self._groups:
            if group.endpointer.held and (event := group.recognised):
                if not event.rejected and event.label not in settings.disabled:
                    yield Activity(self.person, event.label, event.start, True, event.confidence)
            elif self._observations and (candidate := group.endpointer.leading()):
                gesture, start = group.gesture(candidate), self._seconds(group, candidate.start)
                if not settings.reason_against(gesture, self._observations[-1]().bearing):
                    yield Activity(self.person, gesture.name, start, False, round(candidate.confidence, 3))

    def _step(self, group: _GroupDecoder, settings: SpotterSettings, *, is_known: bool) -> Gesture | None:
        endpointer = group.endpointer
        if (held := endpointer.held) and group.gesture(held).is_command:
            tick = endpointer.now + 1
            if math.isnan(self._observations[-1]().bearing.wrists[group.arm, 0]):
                group.counts_from = tick + _RECOVERY
            group.counted = tick if tick >= group.counts_from else group.counted
            is_known = is_known and not 0 < tick - group.counted <= LONGEST_LOSS * RATE + _RECOVERY
        candidate = endpointer.step(settings.min_confidence, is_known=is_known)
        if candidate and candidate.rejected:
            return self._event(group, candidate, self._reason_in_view(group, candidate))
        if candidate:
            group.recognised = self._event(group, candidate, self._reason_against(group, candidate, settings))
            group.arm, group.counted = _higher_arm(self._observations[-1]().bearing.arms), endpointer.now
            return group.recognised
        # What was withheld is reported once nothing speaks against it, if the person is still making it.
        held = endpointer.held
        is_withheld = held and held.end == endpointer.now and group.recognised and group.recognised.rejected
        if held and is_withheld and is_known and not self._reason_against(group, held, settings):
            group.recognised = self._event(group, held, None)
            return group.recognised
        return None

    def _reason_in_view(self, group: _GroupDecoder, candidate: Candidate) -> Reason | None:
        lost = [np.isnan(observe().bearing.wrists).any() for observe in self._observations]
        is_hidden = group.gesture(candidate).is_command and sum(lost) > len(lost) / 3
        return Reason.ARM_OUT_OF_VIEW if is_hidden else candidate.rejected

    def _reason_against(self, group: _GroupDecoder, candidate: Candidate, settings: SpotterSettings) -> Reason | None:
        gesture = group.gesture(candidate)
        if reason := settings.reason_against(gesture, self._observations[-1]().bearing):
            return reason
        start, others = self._seconds(group, candidate.start), (each for each in self._groups if each is not group)
        is_outdone = gesture.is_command and any(self._outdoes(other, candidate, start, settings) for other in others)
        return Reason.OTHER_COMMAND if is_outdone else None

    def _outdoes(self, other: _GroupDecoder, candidate: Candidate, start: float, settings: SpotterSettings) -> bool:
        """One motion of the arms is one command, also where a model has commands in several groups."""
        last, event = other.endpointer.reported, other.recognised
        if last and event and not event.rejected and other.gesture(last).is_command and event.time > start:
            return True
        rival = None if other.endpointer.held else other.endpointer.leading()
        if not rival or not other.gesture(rival).is_command or other.gesture(rival).name in settings.disabled:
            return False
        return rival.confidence > candidate.confidence

    def _event(self, group: _GroupDecoder, candidate: Candidate, rejected: Reason | None) -> Gesture:
        name, (time, bearing, _) = group.gesture(candidate).name, self._observations[-1]()
        start, end = (min(self._seconds(group, tick), time) for tick in (candidate.start, candidate.end))
        position, direction = _vector(bearing.position), _vector(bearing.arms[_higher_arm(bearing.arms)])
        confidence = round(candidate.confidence, 3)
        event = Gesture(self.person, name, start, end, time, confidence, position, direction, rejected=rejected)
        if is_pointing(name) and (ray := pointing_ray([observe() for observe in self._observations])):
            return replace(
                event, origin=_vector(ray.origin), direction=_vector(ray.direction), target=_vector(ray.target)
            )
        return event

    def _seconds(self, group: _GroupDecoder, tick: int) -> float:
        return round(self._time - (group.endpointer.now - tick) / RATE, 4)


def _higher_arm(arms: Floats) -> int:
    return int(np.nan_to_num(arms[:, 2], nan=-2).argmax())


def _vector(values: Floats) -> Vector:
    x, y, z = values.tolist()
    return (x, y, z) if math.isfinite(x + y + z) else NOWHERE
