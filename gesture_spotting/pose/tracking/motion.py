"""The constant-velocity model that predicts where a person is in the image."""

from typing import NamedTuple, Self

import numpy as np

from gesture_spotting.body import Floats


class Motion(NamedTuple):
    time: float
    position: Floats  # (2,) pixels
    velocity: Floats = np.zeros(2)  # pixels a second

    def predict(self, time: float, horizon: float = np.inf) -> Floats:
        """The position at a later time, extrapolated for at most `horizon` seconds."""
        return self.position + self.velocity * min(time - self.time, horizon)

    def corrected(self, time: float, position: Floats, gain: float) -> Self:
        """After a measurement, whose velocity has the weight `gain`, from 0 to 1."""
        measured = (position - self.position) / (time - self.time)
        return type(self)(time, position, (1 - gain) * self.velocity + gain * measured)
