"""Finding people who are not being followed, without inventing any.

Both networks can be sure that a chair, or half of somebody else, is a person. So a newcomer whom the detector
doubts must stand clear of the others, and either move or be confirmed by the detector in a tighter crop.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from gesture_spotting.geometry.camera import Image, Intrinsics
from gesture_spotting.pose.landmarks import NOSE, STABLE, TORSO, Landmarks
from gesture_spotting.pose.networks.crops import Crop
from gesture_spotting.pose.networks.detector import Detection, Detector
from gesture_spotting.pose.networks.landmarker import Fit, Landmarker
from gesture_spotting.pose.tracking.search import RANGE, TileSearch
from gesture_spotting.pose.view import View

PRESENCES = (0.5, 0.9)  # needed in the first crop, and in the one that the landmark network then chooses itself
SURE_LOGIT = 2.5
CONFIRMING_LOGIT = 1.3
CLOSE_UP = 2.0  # metres within which a head and shoulders fill the view, and the detector is seldom sure


class Admission:
    def __init__(self, detector: Detector, landmarker: Landmarker, lens: Intrinsics, max_people: int) -> None:
        self.lens = lens
        self._detector, self._landmarker, self._max_people = detector, landmarker, max_people
        self._search = TileSearch(lens)
        self._tentative: deque[Fit] = deque(maxlen=max_people)  # doubtful and still, so watched in case they move
        self._known: list[Landmarks] = []

    def find(self, view: View, known: Sequence[Landmarks], lost: Sequence[Crop]) -> list[Fit]:
        """Whoever is in the tiles that are due, or in the crops where people were lost, and is not known."""
        self._known, image = list(known), view.image
        tiles = self._search.due(view, known)
        moving = [fit for fit in self._tentative if self._search.is_moving(*fit.pose.box(0))]
        for fit in moving:
            self._tentative.remove(fit)
        lost = [replace(crop, angle=0.0) for crop in lost]
        found = [self._consider(image, crop, None) for crop in lost + [fit.crop for fit in moving]]
        tiles += [crop for crop, fit in zip(lost, found, strict=False) if fit is None]

        detections = [detection for tile in tiles for detection in self._detector.detect(image, tile)]
        tried: list[Detection] = []
        for detection in sorted(detections, key=lambda detection: -detection.logit):
            faces = [pose.pixels[NOSE] for pose in self._known] + [other.face for other in tried]
            is_new = len(tried) < 2 * self._max_people and not any(map(detection.shows, faces))
            if is_new and self._is_plausible(detection):
                tried.append(detection)
                found.append(self._consider(image, detection.body, detection))
        return [fit for fit in found if fit]

    def _is_plausible(self, detection: Detection) -> bool:
        if detection.logit >= SURE_LOGIT:
            return True
        stands_clear = not any(known.contains(detection.face[None]).any() for known in self._known)
        return stands_clear and (detection.logit > 0 or self._search.is_moving(*detection.box))

    def _consider(self, image: Image, crop: Crop, detection: Detection | None) -> Fit | None:
        if len(self._known) == self._max_people:
            return None
        for min_presence in PRESENCES:
            fit = self._landmarker.fit(image, crop)
            if not fit.is_distinct_person(self._known, min_presence):
                return None
            crop = fit.crop
        if any(_is_part_of(fit.pose, known) for known in self._known):
            return None
        if detection and not detection.shows(fit.pose.pixels[NOSE]):
            return None
        logit = detection.logit if detection else 0.0
        if logit < SURE_LOGIT and not self._is_credible(image, fit, logit):
            return None
        self._known.append(fit.pose)
        return fit

    def _is_credible(self, image: Image, fit: Fit, logit: float) -> bool:
        if any(_overlap(fit.pose, known) for known in self._known):
            return False
        if logit > 0 and fit.presence > 0.98 and self.lens.fy / fit.pose.scale < CLOSE_UP:
            return True
        in_view = self._is_in_view(fit.pose)
        if in_view and self._search.is_moving(*fit.pose.box(0)):
            return True
        if self._is_confirmed(image, fit, logit):
            return True
        if in_view and fit.is_distinct_person([other.pose for other in self._tentative], 0):
            self._tentative.append(fit)
        return False

    def _is_confirmed(self, image: Image, fit: Fit, logit: float) -> bool:
        """Framing them well raises a person's score with the detector, and lowers a chair's."""
        framed = self._detector.detect(image, replace(fit.crop, angle=0.0))
        sure = [detection for detection in framed if detection.logit >= CONFIRMING_LOGIT]
        # The detector overlooks all but one of the people in its view. If it chose a neighbour, the first look stands.
        return any(logit >= CONFIRMING_LOGIT or detection.shows(fit.pose.pixels[NOSE]) for detection in sure)

    def _is_in_view(self, pose: Landmarks) -> bool:
        """Shadows and feet move too, and pass for tiny people or for people at the image's edge."""
        torso = pose.pixels[[NOSE, *TORSO]]
        is_inside = ((torso >= 0) & (torso < [self.lens.width, self.lens.height])).all()
        return bool(is_inside and self.lens.fy / pose.scale < RANGE)


def _is_part_of(newcomer: Landmarks, known: Landmarks) -> bool:
    """A figure centred on somebody else is a print on their shirt, their hand, or themselves upside down."""
    outline = cv2.convexHull(known.pixels[STABLE].astype(np.float32))
    return cv2.pointPolygonTest(outline, newcomer.centre.tolist(), measureDist=True) > -0.05 * known.scale


def _overlap(one: Landmarks, other: Landmarks) -> bool:
    return bool(max(one.contains(other.pixels[STABLE]).mean(), other.contains(one.pixels[STABLE]).mean()) > 0.4)
