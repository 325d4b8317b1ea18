"""Telling a wrong stamp from a clock that has really jumped."""

import math
from collections.abc import Iterable
from enum import Enum, auto

LONGEST_STEP = 5.0  # seconds forward, beyond which a stamp is doubted
LONGEST_STEP_BACK = 0.5  # seconds; frames no later than this are only out of order


class Step(Enum):
    NEXT = auto()  # time goes on
    DROP = auto()  # the stamp repeats, or cannot be trusted yet
    JUMP = auto()  # time goes on from a new value, as at the start or when a bag loops


class StampFilter:
    """Judges each stamp of one stream. One that is out of line is a jump only once the next goes on from it."""

    def __init__(self) -> None:
        self.latest = math.nan  # the newest stamp that was accepted, in seconds
        self.dropped = 0
        self._outlier = math.nan

    def check(self, time: float) -> Step:
        """Judge the next stamp, in seconds."""
        step = self._judge(time)
        if step is Step.DROP:
            self.dropped += 1
            self._outlier = math.nan if self._is_late(time) else time
        else:
            self.latest, self._outlier = time, math.nan
        return step

    def select(self, times: Iterable[float]) -> list[int]:
        """Judge many stamps, and return the indices of the good ones, including the first after each jump."""
        good: list[int] = []
        for index, time in enumerate(times):
            is_confirmed = index > 0 and time > self._outlier
            step = self.check(time)
            if step is Step.JUMP and is_confirmed:
                good.append(index - 1)
                self.dropped -= 1
            if step is not Step.DROP:
                good.append(index)
        return good

    def _judge(self, time: float) -> Step:
        if not math.isfinite(time) or self._is_late(time):
            return Step.DROP
        if 0 < time - self.latest <= LONGEST_STEP:
            return Step.NEXT
        goes_on = 0 < time - self._outlier <= LONGEST_STEP or self.latest < self._outlier < time
        return Step.JUMP if goes_on or math.isnan(self.latest) else Step.DROP

    def _is_late(self, time: float) -> bool:
        return 0 <= self.latest - time <= LONGEST_STEP_BACK
