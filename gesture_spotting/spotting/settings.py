"""Which of the gestures that are recognised get reported."""

import math
from dataclasses import dataclass

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.features.bearing import Bearing
from gesture_spotting.model.model import GestureModel, Model
from gesture_spotting.spotting.events import Reason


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
        """Raise GestureSpottingError if a disabled gesture is not the model's."""
        if unknown := self.disabled - set(model.gestures):
            raise GestureSpottingError(f"cannot disable {min(unknown)!r}: the model knows {', '.join(model.gestures)}")

    def reason_against(self, gesture: GestureModel, where: Bearing) -> Reason | None:
        """Why this gesture is not to be reported from this person now, if it is not."""
        if gesture.name in self.disabled:
            return Reason.DISABLED
        if not gesture.is_command:
            return None
        if math.hypot(*where.position) > self.max_range:
            return Reason.RANGE
        if abs(where.facing) > self.max_facing:
            return Reason.FACING
        return None if where.has_moved else Reason.MOTIONLESS
