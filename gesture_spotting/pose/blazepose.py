"""The default back end: BlazePose on OpenVINO, spending the networks only where the image has something new."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.pose.camera import Image, Intrinsics
from gesture_spotting.pose.crops import Crop
from gesture_spotting.pose.detector import Detection, Detector
from gesture_spotting.pose.landmarks import Fit, Landmarker
from gesture_spotting.pose.search import Search, changes, thumbnail
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.pose.sighting import FRAMEWORK, NOSE, PARTS, Sighting

PRESENCE_TO_KEEP = 0.5
PRESENCE_TO_ADMIT = 0.9
SURE_LOGIT = 2.5
CONFIRMING_LOGIT = 1.3
LONGEST_REUSE = 0.3  # seconds for which the pose of a person who has not moved is not estimated again
LONGEST_CHASE = 0.3  # seconds for which somebody who was lost is sought in the same place
SAME_PERSON = 0.15  # metres between the torsos and noses of two sightings of one person


@dataclass(frozen=True, eq=False)
class _Followed:
    fit: Fit
    time: float
    velocity: Floats  # pixels a second
    looks: Image

    @classmethod
    def start(cls, fit: Fit, time: float, image: Image) -> _Followed:
        return cls(fit, time, np.zeros(2), _looks(image, fit.sighting))

    def crop_at(self, time: float) -> Crop:
        crop = self.fit.crop
        return replace(crop, centre=crop.centre + self.velocity * min(time - self.time, 0.15))

    def is_unchanged(self, time: float, image: Image) -> bool:
        sighting = self.fit.sighting
        if time - self.time > LONGEST_REUSE or sighting.is_lifted(0) or sighting.is_lifted(1):
            return False
        return not changes(self.looks, _looks(image, sighting)).any()


class BlazePose:
    def __init__(self, settings: PoseSettings) -> None:
        self._max_people = settings.max_people
        self._detector = Detector(settings)
        self._landmarker = Landmarker(settings)
        self.reset()

    def reset(self) -> None:
        self._followed: list[_Followed] = []
        self._lost: list[_Followed] = []
        self._search: Search | None = None

    def look(self, time: float, image: Image, lens: Intrinsics) -> list[Sighting]:
        self._lost = [person for person in self._lost if time - person.time < LONGEST_CHASE]
        previous, self._followed = self._followed, []
        for person in previous:
            self._follow(person, time, image)
        if len(self._followed) < self._max_people:
            if self._search is None or self._search.lens != lens:
                self._search = Search(lens)
            self._find_newcomers(time, image, self._search)
        return self._sightings

    @property
    def _sightings(self) -> list[Sighting]:
        return [person.fit.sighting for person in self._followed]

    def _follow(self, person: _Followed, time: float, image: Image) -> None:
        if person.is_unchanged(time, image):
            self._followed.append(person)
            return
        fit = self._landmarker.fit(image, person.crop_at(time))
        if not self._is_another_person(fit, image, PRESENCE_TO_KEEP):
            self._lost.append(person)
            return
        velocity = (fit.crop.centre - person.fit.crop.centre) / (time - person.time)
        self._followed.append(_Followed(fit, time, (velocity + person.velocity) / 2, _looks(image, fit.sighting)))

    def _find_newcomers(self, time: float, image: Image, search: Search) -> None:
        tiles = search.due(time, image, self._sightings)
        for person in self._lost:
            fit = self._settle(image, replace(person.crop_at(time), angle=0.0))
            if fit and self._is_credible(fit, image, search):
                self._admit(fit, time, image)
        tiles += [replace(person.crop_at(time), angle=0.0) for person in self._lost]
        detections = [detection for tile in tiles for detection in self._detector.detect(image, tile)]
        plausible = [found for found in detections if found.logit > 0 or search.is_moving(*found.box)]
        tried: list[Detection] = []
        for detection in sorted(plausible, key=lambda found: -found.logit):
            faces = [sighting.pixels[NOSE] for sighting in self._sightings] + [other.face for other in tried]
            if len(tried) < 2 * self._max_people and not any(map(detection.shows, faces)):
                tried.append(detection)
                self._consider(detection, time, image, search)

    def _consider(self, detection: Detection, time: float, image: Image, search: Search) -> None:
        fit = self._settle(image, detection.body)
        if fit is None or not detection.shows(fit.sighting.pixels[NOSE]):
            return
        if detection.logit >= SURE_LOGIT or self._is_credible(fit, image, search):
            self._admit(fit, time, image)
        elif not self._followed:
            self._lost = [_Followed.start(fit, time, image)]  # watched for a moment, in case they move

    def _settle(self, image: Image, crop: Crop) -> Fit | None:
        """Somebody new, if there is room for them and the landmark network is sure once it has framed them itself."""
        if len(self._followed) == self._max_people:
            return None
        for min_presence in (PRESENCE_TO_KEEP, PRESENCE_TO_ADMIT):
            fit = self._landmarker.fit(image, crop)
            if not self._is_another_person(fit, image, min_presence):
                return None
            crop = fit.crop
        return None if any(_is_part_of(fit.sighting, known) for known in self._sightings) else fit

    def _admit(self, fit: Fit, time: float, image: Image) -> None:
        self._followed.append(_Followed.start(fit, time, image))
        self._lost = [person for person in self._lost if _gap(person.fit.sighting, fit.sighting) > 4 * SAME_PERSON]

    def _is_credible(self, fit: Fit, image: Image, search: Search) -> bool:
        """Both networks can take furniture, or half of somebody else, for a person.

        So a doubtful one must stand clear, and either move or bear a closer look: framing them well raises a
        person's score with the detector, and lowers a chair's.
        """
        if any(_overlaps(fit.sighting, known) for known in self._sightings):
            return False
        if search.is_moving(*fit.sighting.box(0)):
            return True
        detections = self._detector.detect(image, replace(fit.crop, angle=0.0))
        return any(found.logit >= CONFIRMING_LOGIT and found.shows(fit.sighting.pixels[NOSE]) for found in detections)

    def _is_another_person(self, fit: Fit, image: Image, min_presence: float) -> bool:
        shoulders = fit.sighting.pixels[PARTS["shoulder"]]
        in_view = ((shoulders >= 0) & (shoulders < image.shape[1::-1])).all(axis=1).any()
        is_new = all(_gap(fit.sighting, known) > SAME_PERSON for known in self._sightings)
        return bool(fit.presence >= min_presence and in_view and is_new)


def _gap(one: Sighting, other: Sighting) -> float:
    """Metres between two sightings, as they appear in the image, whichever way each is thought to face."""
    gaps = [np.linalg.norm(one.centre - other.centre), np.linalg.norm(one.pixels[NOSE] - other.pixels[NOSE])]
    return float(np.mean(gaps) / max(one.scale, other.scale))


def _is_part_of(newcomer: Sighting, known: Sighting) -> bool:
    """A figure centred on somebody else is a print on their shirt, their hand, or themselves upside down."""
    outline = cv2.convexHull(known.pixels[FRAMEWORK].astype(np.float32))
    return cv2.pointPolygonTest(outline, newcomer.centre.tolist(), measureDist=True) > -0.05 * known.scale


def _overlaps(newcomer: Sighting, known: Sighting) -> bool:
    rows, columns = known.box(0.1)
    x, y = newcomer.pixels[FRAMEWORK].T
    return bool(np.mean((rows.start < y) & (y < rows.stop) & (columns.start < x) & (x < columns.stop)) > 0.4)


def _looks(image: Image, sighting: Sighting) -> Image:
    return thumbnail(image[sighting.box(0.1)], 32, 64)
