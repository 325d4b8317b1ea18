"""A second opinion on a candidate: whether it looks like any example of its gesture.

The state network tells taught gestures apart, but can be as sure about one that it never saw.
"""

import math
from dataclasses import dataclass

import numpy as np

from gesture_spotting.body import Floats, Ints
from gesture_spotting.features.arc_length import waypoints

SHARES = np.array([0.4, 0.6, 0.8, 0.999])
NEIGHBOURS = 3


@dataclass(frozen=True, eq=False)
class Templates:
    columns: Ints  # the angles that matter to this gesture
    trajectories: Floats  # (N, len(SHARES) * len(columns)), one row an example
    spacing: float  # the distance to be expected of a new example

    def distance(self, trajectory: Floats) -> float:
        """Root-mean-square difference from the nearest examples, over the angles that both have."""
        squares = (self.trajectories - trajectory) ** 2
        ones = np.ones(len(trajectory), np.float32)  # a product with this sums several times faster than `sum`
        distances = np.sqrt(np.fmax(squares, 0) @ ones / np.maximum((squares >= 0) @ ones, 1))
        return float(np.sort(distances)[:NEIGHBOURS].mean())

    def log_distance(self, angles: Floats) -> float:
        """For a movement's angles (T, D): 0 at the expected distance, and less when nearer."""
        return math.log(max(self.distance(waypoints(angles[:, self.columns], SHARES)) / self.spacing, 0.5))
