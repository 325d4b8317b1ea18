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
from gesture_spotting.model import ignored
from gesture_spotting.model.model import EVIDENCE, GestureModel, Group, Model
from gesture_spotting.model.scoring import ModelScorer
from gesture_spotting.spotting.endpoint import Candidate, Endpointer
from gesture_spotting.spotting.events import NOWHERE, Activity, Gesture, Reason, Vector
from gesture_spotting.spotting.pointing import Observation, is_pointing, pointing_ray
from gesture_spotting.spotting.rivals import LONGEST_DEFERRAL, Span, are_rivals, is_one_motion, takes_precedence
from gesture_spotting.spotting.settings import SpotterSettings

LONGEST_LOSS = 3.0  # seconds for which a gesture stays held while the person, or their arm, is hidden
_RECOVERY = 10  # ticks that the networks need to recognise an arm again
_OBSERVED = 15  # ticks whose bearings are kept


class _GroupDecoder:
    """One group's running state, and the last performance that it recognised."""

    def __init__(self, group: Group) -> None:
        self.endpointer = Endpointer(group)
        self.recognised: Gesture | None = None  # with a reason in `rejected` for as long as it is withheld
        self.arm = 0  # that made it
        self.counts_from = self.counted = 0  # the tick from which that arm counts again, and the last at which it did
        self.deferred: float | None = None  # since when it has waited for another group's verdict

    def gesture(self, candidate: Candidate) -> GestureModel:
        return self.endpointer.group.gestures[candidate.gesture]


class PersonDecoder:
    """After a gap or a jump in time everything starts afresh, but for a gesture that was being held."""

    def __init__(self, model: Model, person: int) -> None:
        self.person = person
        self._scorer = ModelScorer(model.groups)
        # A group whose gestures are all forgotten is only scored, for what lessons built on it.
        self._groups = {index: _GroupDecoder(group) for index, group in enumerate(model.groups) if group.gestures}
        self._idle = [index for index in range(len(model.groups)) if index not in self._groups]
        self._ignores = any(gesture.ignored for group in model.groups for gesture in group.gestures)
        self._descriptors: deque[Floats] = deque(maxlen=ignored.LONGEST)
        self._observations: deque[Callable[[], Observation]] = deque(maxlen=_OBSERVED)
        self._time = math.nan  # of the newest tick

    @property
    def is_holding(self) -> bool:
        return any(group.endpointer.held for group in self._groups.values())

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
            self._restart()
        is_known = np.isfinite(codewords).all(axis=1) & ~np.isinf(angles).any(axis=1)
        if not is_known.all():
            angles, codewords = np.where(is_known[:, None], angles, np.nan), np.where(is_known[:, None], codewords, 0)
        scores = self._scorer(angles, codewords)
        for index, group in self._groups.items():
            group.endpointer.extend(scores[index], angles)
        descriptors = ignored.descriptors(angles, self._scorer.embedding()) if self._ignores else angles[:0]
        events: list[Gesture] = []
        for row, (self._time, known) in enumerate(zip(times.tolist(), is_known.tolist(), strict=True)):
            self._observations.append(partial(observe, row))
            self._descriptors.extend(descriptors[row : row + 1])
            for group in self._groups.values():
                if group.deferred is not None and (event := self._settle(group, settings)):
                    events.append(event)
                if event := self._step(group, settings, is_known=known):
                    events.append(event)
        return events

    def activities(self, settings: SpotterSettings) -> Iterator[Activity]:
        """What the person is holding or in the middle of, leaving out what would not be reported."""
        found = filter(None, (self._activity(group, settings) for group in self._groups.values()))
        yield from {each.label: each for each in sorted(found, key=lambda each: each.reported)}.values()

    def _activity(self, group: _GroupDecoder, settings: SpotterSettings) -> Activity | None:
        if group.endpointer.held and (event := group.recognised):
            if not event.rejected and event.label not in settings.disabled:
                return Activity(self.person, event.label, event.start, True, event.confidence)
        elif self._observations and (candidate := group.endpointer.leading()):
            gesture, start = group.gesture(candidate), self._seconds(group, candidate.start)
            if not settings.reason_against(gesture, self._observations[-1]().bearing):
                return Activity(self.person, gesture.name, start, False, round(candidate.confidence, 3))
        return None

    def _restart(self) -> None:
        self._observations.clear()
        self._descriptors.clear()
        over = [index for index, group in self._groups.items() if not group.endpointer.held]
        self._groups |= {index: _GroupDecoder(self._groups[index].endpointer.group) for index in over}
        for index in over + self._idle:
            self._scorer.restart(index)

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
            group.arm, group.counted = _higher_arm(self._observations[-1]().bearing.arms), endpointer.now
            return self._recognise(group, candidate, self._reason_against(group, candidate, settings), settings)
        # What was withheld is reported once nothing speaks against it, if the person is still making it.
        held, is_waiting = endpointer.held, group.deferred is not None
        is_withheld = held and held.end == endpointer.now and group.recognised and group.recognised.rejected
        if held and is_withheld and is_known and not is_waiting and not self._reason_against(group, held, settings):
            return self._recognise(group, held, None, settings)
        return None

    def _recognise(
        self, group: _GroupDecoder, candidate: Candidate, reason: Reason | None, settings: SpotterSettings
    ) -> Gesture | None:
        """The event, unless it must first wait for another group."""
        must_wait = not reason and self._has_rival(group, candidate, settings)
        group.deferred = self._time if must_wait else None
        group.recognised = self._event(group, candidate, Reason.OTHER_COMMAND if must_wait else reason)
        return None if must_wait else group.recognised

    def _settle(self, group: _GroupDecoder, settings: SpotterSettings) -> Gesture | None:
        """The event that was waiting, once another group has claimed its motion, let go of it, or taken too long."""
        candidate, event = group.endpointer.reported, group.recognised
        assert candidate and event and group.deferred is not None
        is_claimed = self._is_claimed(group, candidate)
        is_patient = 0 <= self._time - group.deferred < LONGEST_DEFERRAL
        if not is_claimed and is_patient and self._has_rival(group, candidate, settings):
            return None
        reason = Reason.OTHER_COMMAND if is_claimed else None
        group.deferred, group.recognised = None, replace(event, time=self._observations[-1]().time, rejected=reason)
        return group.recognised

    def _reason_in_view(self, group: _GroupDecoder, candidate: Candidate) -> Reason | None:
        lost = [np.isnan(observe().bearing.wrists).any() for observe in self._observations]
        is_hidden = group.gesture(candidate).is_command and sum(lost) > len(lost) / 3
        return Reason.ARM_OUT_OF_VIEW if is_hidden else candidate.rejected

    def _reason_against(self, group: _GroupDecoder, candidate: Candidate, settings: SpotterSettings) -> Reason | None:
        gesture = group.gesture(candidate)
        if reason := settings.reason_against(gesture, self._observations[-1]().bearing):
            return reason
        if self._is_claimed(group, candidate):
            return Reason.OTHER_COMMAND
        if not gesture.ignored:
            return None
        ticks = list(self._descriptors)[candidate.start - group.endpointer.now - 1 :]
        return Reason.IGNORED if ignored.is_ignored(gesture.ignored, ignored.summary(ticks)) else None

    def _is_claimed(self, group: _GroupDecoder, candidate: Candidate) -> bool:
        """Whether another group has reported a rival gesture from the same motion."""
        return any(
            are_rivals(other.gesture(last), group.gesture(candidate))
            and is_one_motion(self._span(other, last), self._span(group, candidate))
            for other in self._groups.values()
            if other is not group and other.recognised and not other.recognised.rejected
            if (last := other.endpointer.reported)
        )

    def _has_rival(self, group: _GroupDecoder, candidate: Candidate, settings: SpotterSettings) -> bool:
        """Whether another group is in the middle of finding, in the same motion, a gesture that takes precedence."""
        return any(
            rival.evidence[EVIDENCE.index("later support")] > 0
            and other.gesture(rival).name not in settings.disabled
            and takes_precedence(other.gesture(rival), other.endpointer.group, group.gesture(candidate))
            and is_one_motion(self._span(other, rival), self._span(group, candidate))
            for other in self._groups.values()
            if other is not group and not other.endpointer.held
            if (rival := other.endpointer.leading())
        )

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

    def _span(self, group: _GroupDecoder, candidate: Candidate) -> Span:
        return self._seconds(group, candidate.start), self._seconds(group, candidate.end)

    def _seconds(self, group: _GroupDecoder, tick: int) -> float:
        return round(self._time - (group.endpointer.now - tick) / RATE, 4)


def _higher_arm(arms: Floats) -> int:
    return int(np.nan_to_num(arms[:, 2], nan=-2).argmax())


def _vector(values: Floats) -> Vector:
    x, y, z = values.tolist()
    return (x, y, z) if math.isfinite(x + y + z) else NOWHERE
