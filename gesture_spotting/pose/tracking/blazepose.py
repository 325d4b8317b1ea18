"""The default back end: BlazePose on OpenVINO, spending the networks only where the image has something new."""

from dataclasses import dataclass, field, replace

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.geometry.camera import Image, Intrinsics
from gesture_spotting.pose.change import LONGEST_REUSE, changes, thumbnail
from gesture_spotting.pose.networks.crops import Crop
from gesture_spotting.pose.networks.detector import Detector
from gesture_spotting.pose.networks.landmarks import Fit, Landmarker
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.pose.sighting import Sighting
from gesture_spotting.pose.tracking.newcomers import Newcomers

MIN_PRESENCE = 0.5
LONGEST_CHASE = 0.55  # seconds for which somebody who was lost is sought where they were heading
FOUND_AGAIN = 0.6  # metres from that place, within which a newcomer ends the chase


@dataclass(frozen=True, eq=False)
class _Followed:
    fit: Fit
    time: float
    looks: Image
    velocity: Floats = field(default_factory=lambda: np.zeros(2))  # pixels a second

    def crop_at(self, time: float) -> Crop:
        return replace(self.fit.crop, centre=self.fit.crop.centre + self.velocity * (time - self.time))

    def is_unchanged(self, time: float, image: Image) -> bool:
        return time - self.time <= LONGEST_REUSE and not changes(self.looks, _looks(image, self.fit)).any()

    def is_near(self, time: float, fit: Fit) -> bool:
        return bool(np.linalg.norm(self.crop_at(time).centre - fit.crop.centre) < FOUND_AGAIN * fit.sighting.scale)


class BlazePose:
    """Each person's landmarks frame the next crop, so the detector is needed only for newcomers."""

    def __init__(self, settings: PoseSettings) -> None:
        self._max_people = settings.max_people
        self._detector = Detector(settings)
        self._landmarker = Landmarker(settings)
        self.reset()

    def reset(self) -> None:
        self._followed: list[_Followed] = []
        self._lost: list[_Followed] = []
        self._newcomers: Newcomers | None = None

    def look(self, time: float, image: Image, lens: Intrinsics) -> list[Sighting]:
        self._lost = [person for person in self._lost if time - person.time < LONGEST_CHASE]
        previous, self._followed = self._followed, []
        for person in previous:
            self._follow(person, time, image)
        if len(self._followed) < self._max_people:
            self._welcome(time, image, lens)
        return self._sightings

    @property
    def _sightings(self) -> list[Sighting]:
        return [person.fit.sighting for person in self._followed]

    def _follow(self, person: _Followed, time: float, image: Image) -> None:
        if person.is_unchanged(time, image):
            self._followed.append(person)
            return
        fit = self._landmarker.fit(image, person.crop_at(min(time, person.time + 0.15)))
        if not fit.shows_another(self._sightings, MIN_PRESENCE):
            self._lost.append(person)
            return
        velocity = (fit.crop.centre - person.fit.crop.centre) / (time - person.time)
        self._followed.append(_Followed(fit, time, _looks(image, fit), (velocity + person.velocity) / 2))

    def _welcome(self, time: float, image: Image, lens: Intrinsics) -> None:
        if self._newcomers is None or self._newcomers.lens != lens:
            self._newcomers = Newcomers(self._detector, self._landmarker, lens, self._max_people)
        for fit in self._newcomers.find(time, image, self._sightings, [person.crop_at(time) for person in self._lost]):
            self._followed.append(_Followed(fit, time, _looks(image, fit)))
            self._lost = [person for person in self._lost if not person.is_near(time, fit)]


def _looks(image: Image, fit: Fit) -> Image:
    return thumbnail(image[fit.sighting.box(0.1)], 32, 64)
