"""Noticing a camera that is upside down or on its side, in whose images the detector finds nobody."""

import math
from collections.abc import Sequence
from dataclasses import replace

from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.networks.crops import Crop
from gesture_spotting.pose.networks.detector import Detector
from gesture_spotting.pose.networks.landmarker import Fit, Landmarker
from gesture_spotting.pose.tracking.search import tiles_for
from gesture_spotting.pose.view import View, changes

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60.0  # seconds between sweeps, which grow rarer
TILES_A_SECOND = 30
MIN_LOGIT = 1.8  # of the detector, once the person is framed well
PROOF = 0.3  # seconds for which somebody must be followed upright, to end the check


class RollCheck:
    """Searches turned tiles until somebody is seen upright."""

    def __init__(self, detector: Detector, landmarker: Landmarker) -> None:
        self.quarters: int | None = None  # clockwise turns by which people appear turned, once that is known
        self._detector, self._landmarker = detector, landmarker
        self._tiles: list[Crop] = []
        self._swept: Image | None = None
        self._pause, self._due, self._time, self._upright = FIRST_PAUSE, math.nan, math.inf, 0.0

    def update(self, view: View, followed: Sequence[Fit]) -> None:
        if self._upright >= PROOF:
            return
        elapsed, self._time = min(max(view.time - self._time, 0.0), 0.2), view.time
        if math.isnan(self._due):
            self._due = view.time + self._pause
        if any(_quarters(fit) == 0 and fit.presence > 0.98 for fit in followed):
            self._upright += elapsed
            self.quarters = None if self._upright >= PROOF else self.quarters
        elif self.quarters is None:
            self._plan(view)
            for _ in range(min(math.ceil(elapsed * TILES_A_SECOND), len(self._tiles))):
                self.quarters = self.quarters or self._search(view.image, self._tiles.pop(0))

    def _plan(self, view: View) -> None:
        if self._tiles or view.time < self._due:
            return
        if self._swept is None or changes(self._swept, view.thumbnail).mean() > 0.003:
            turns = (math.pi, math.pi / 2, -math.pi / 2)
            self._tiles = [replace(tile, angle=angle) for tile in tiles_for(view.lens) for angle in turns]
            self._swept, self._pause = view.thumbnail, min(4 * self._pause, LONGEST_PAUSE)
            self._due = view.time + self._pause

    def _search(self, image: Image, tile: Crop) -> int | None:
        for detection in self._detector.detect(image, tile)[:1]:
            if detection.logit > 0 and (fit := self._landmarker.fit(image, detection.body)).presence > 0.9:
                fit = self._landmarker.fit(image, fit.crop)
                if fit.presence > 0.9 and any(
                    each.logit > MIN_LOGIT for each in self._detector.detect(image, fit.crop)
                ):
                    return _quarters(fit) or None
        return None


def _quarters(fit: Fit) -> int:
    return round(fit.crop.angle / (math.pi / 2)) % 4
