"""One person's pose in one image: BlazePose's 33 landmarks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.geometry.camera import Image, Intrinsics

LANDMARK_COUNT = 33
NOSE = 0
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

    def covers(self, points: Floats) -> float:
        """The share of these pixels (n, 2) that lie in the person's box."""
        rows, columns = self.box(0.1)
        return float(((points > [columns.start, rows.start]) & (points < [columns.stop, rows.stop])).all(axis=1).mean())

    def is_lifted(self, side: int) -> bool:
        """Whether this hand (0 is the left) is held up or out, rather than hanging."""
        shoulder, elbow, wrist = (self.world[PARTS[part][side]] for part in ("shoulder", "elbow", "wrist"))
        forearm, arm = wrist - elbow, wrist - shoulder
        return bool(forearm[1] < 0.5 * np.linalg.norm(forearm) or arm[1] < 0.7 * np.linalg.norm(arm))


class Backend(Protocol):
    def estimate(self, time: float, image: Image, lens: Intrinsics) -> list[Landmarks]:
        """Everybody in an upright image, in any order. Times only increase."""
