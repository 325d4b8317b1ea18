"""One person's pose in one image: BlazePose's 33 landmarks."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from gesture_spotting.body import Bools, Floats
from gesture_spotting.pose.view import View

LANDMARK_COUNT = 33
NOSE = 0
EARS = [7, 8]
# Each part's left and right landmark.
PARTS = {
    name: [left, left + 1]
    for name, left in zip(
        ("shoulder", "elbow", "wrist", "pinky", "index", "thumb", "hip", "knee", "ankle", "heel", "toe"),
        range(11, LANDMARK_COUNT, 2),
        strict=True,
    )
}
TORSO = PARTS["shoulder"] + PARTS["hip"]
STABLE = [NOSE, *TORSO, *PARTS["knee"], *PARTS["ankle"]]  # the landmarks that gestures disturb least


@dataclass(frozen=True, eq=False)
class Landmarks:
    pixels: Floats  # (33, 2)
    world: Floats  # (33, 3) metres from the hip centre: x right, y down, z away
    visibility: Floats  # (33,)

    @cached_property
    def centre(self) -> Floats:
        """The middle of the torso, in pixels."""
        return np.asarray(self.pixels[TORSO].mean(axis=0))

    @cached_property
    def scale(self) -> float:
        """Pixels a metre at the person's distance."""
        weights = self.visibility[STABLE] + 1e-3

        def spread(points: Floats) -> float:
            offsets = points - weights @ points / weights.sum()
            return float(np.sqrt(weights @ (offsets**2).sum(axis=1))) + 1e-6

        return spread(self.pixels[STABLE]) / spread(self.world[STABLE, :2])

    def box(self, margin: float) -> tuple[slice, slice]:
        """The rows and columns that hold the person, with a margin in metres."""
        margin *= self.scale
        columns, rows = (slice(max(int(low - margin), 0), max(int(high + margin), 0) + 1) for low, high in self._bounds)
        return rows, columns

    @cached_property
    def _bounds(self) -> list[tuple[float, float]]:
        return [(min(values), max(values)) for values in self.pixels.T.tolist()]

    def contains(self, pixels: Floats, margin: float = 0.1) -> Bools:
        """Which of these pixels (n, 2) lie in the person's box."""
        rows, columns = self.box(margin)
        return np.asarray(((pixels > [columns.start, rows.start]) & (pixels < [columns.stop, rows.stop])).all(axis=1))

    def is_upright(self) -> bool:
        """Whether the trunk is within 45 degrees of the image's vertical."""
        trunk = (self.world[PARTS["hip"]] - self.world[PARTS["shoulder"]]).sum(axis=0)
        return bool(trunk[1] > 0.7 * math.hypot(*trunk))

    def is_lifted(self, side: int) -> bool:
        """Whether this hand (0 is the left) is held up or out, rather than hanging."""
        shoulder, elbow, wrist = (self.world[PARTS[part][side]] for part in ("shoulder", "elbow", "wrist"))
        forearm, arm = wrist - elbow, wrist - shoulder
        return bool(forearm[1] < 0.5 * math.hypot(*forearm) or arm[1] < 0.7 * math.hypot(*arm))


def samples_between(upper: list[int], lower: list[int], along: Floats, across: Floats) -> Floats:
    """Weights (n, 33) that mix landmarks into a grid, `along` from one pair to the other, and `across` each."""
    weights = np.zeros((len(along) * len(across), LANDMARK_COUNT))
    weights[:, upper + lower] = np.kron(np.c_[1 - along, along], np.c_[1 - across, across])
    return weights


class Backend(Protocol):
    @property
    def quarters(self) -> int | None:
        """The clockwise quarter turns by which people appear turned, if nobody has been seen upright."""

    def estimate(self, view: View) -> list[Landmarks]:
        """Everybody in an image, in any order."""
