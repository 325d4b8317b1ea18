"""What the spotter reports."""

import math
from dataclasses import dataclass
from enum import StrEnum

type Vector = tuple[float, float, float]

NOWHERE = (math.nan, math.nan, math.nan)


class Reason(StrEnum):
    """Why a candidate was not reported."""

    CONFIDENCE = "confidence"  # under min_confidence
    BRIEF = "too brief"  # it was neither held nor repeated for long enough
    ARM_OUT_OF_VIEW = "arm out of view"
    RANGE = "range"
    FACING = "facing"
    DISABLED = "disabled"
    MOTIONLESS = "motionless"  # the figure has never moved by itself, as a poster does not
    OTHER_COMMAND = "other command"  # explains the same motion better
    IGNORED = "ignored"  # it is more like a motion that the model was told to ignore


@dataclass(frozen=True)
class Gesture:
    """Times are seconds on the source's clock; vectors are metres in the frame of a level camera, NaN if unknown."""

    person: int
    label: str
    start: float
    end: float
    time: float  # of the newest frame seen when this was decided
    confidence: float
    position: Vector
    direction: Vector  # from shoulder to wrist: of the arm that pointed, over its hold, or else of the higher arm
    origin: Vector = NOWHERE  # of a pointing gesture's ray, which is the shoulder
    target: Vector = NOWHERE  # where that ray meets the floor
    rejected: Reason | None = None  # set only in a candidate that was not reported


@dataclass(frozen=True)
class Activity:
    """A gesture that a person is in the middle of, or has been reported and is still held."""

    person: int
    label: str
    start: float
    reported: bool
    confidence: float
