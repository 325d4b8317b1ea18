"""The default back end: BlazePose on OpenVINO, spending the networks only where the image has something new."""

from dataclasses import dataclass, replace

import numpy as np

from gesture_spotting.geometry.camera import Image, Intrinsics
from gesture_spotting.pose.change import LONGEST_REUSE, changes, thumbnail
from gesture_spotting.pose.landmarks import Landmarks
from gesture_spotting.pose.networks.crops import Crop
from gesture_spotting.pose.networks.detector import Detector
from gesture_spotting.pose.networks.landmarker import Fit, Landmarker
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.pose.tracking.admission import Admission
from gesture_spotting.pose.tracking.motion import Motion

LONGEST_SEARCH = 0.55  # seconds for which somebody who was lost is sought where they were heading
RECOVERY_RADIUS = 0.6  # metres from that place, within which a newcomer ends the search


@dataclass(frozen=True, eq=False)
class _Track:
    fit: Fit
    motion: Motion  # of the crop's centre
    thumbnail: Image

    def crop_at(self, time: float, horizon: float = np.inf) -> Crop:
        return replace(self.fit.crop, centre=self.motion.predict(time, horizon))

    def is_near(self, time: float, fit: Fit) -> bool:
        return bool(np.linalg.norm(self.crop_at(time).centre - fit.crop.centre) < RECOVERY_RADIUS * fit.pose.scale)


class BlazePose:
    """Each person's landmarks frame the next crop, so the detector is needed only for newcomers."""

    def __init__(self, settings: PoseSettings) -> None:
        self._max_people = settings.max_people
        self._detector = Detector(settings)
        self._landmarker = Landmarker(settings)
        self._tracks: list[_Track] = []
        self._lost: list[_Track] = []
        self._admission: Admission | None = None

    def estimate(self, time: float, image: Image, lens: Intrinsics) -> list[Landmarks]:
        self._lost = [person for person in self._lost if time - person.motion.time < LONGEST_SEARCH]
        previous, self._tracks = self._tracks, []
        for person in previous:
            self._follow(person, time, image)
        if len(self._tracks) < self._max_people:
            self._admit(time, image, lens)
        return self._poses

    @property
    def _poses(self) -> list[Landmarks]:
        return [person.fit.pose for person in self._tracks]

    def _follow(self, person: _Track, time: float, image: Image) -> None:
        is_recent = time - person.motion.time <= LONGEST_REUSE
        if is_recent and not changes(person.thumbnail, _thumbnail(image, person.fit)).any():
            self._tracks.append(person)
        elif (fit := self._landmarker.fit(image, person.crop_at(time, 0.15))).is_distinct_person(self._poses):
            self._tracks.append(
                _Track(fit, person.motion.corrected(time, fit.crop.centre, 0.5), _thumbnail(image, fit))
            )
        else:
            self._lost.append(person)

    def _admit(self, time: float, image: Image, lens: Intrinsics) -> None:
        if self._admission is None or self._admission.lens != lens:
            self._admission = Admission(self._detector, self._landmarker, lens, self._max_people)
        for fit in self._admission.find(time, image, self._poses, [person.crop_at(time) for person in self._lost]):
            self._tracks.append(_Track(fit, Motion(time, fit.crop.centre), _thumbnail(image, fit)))
            self._lost = [person for person in self._lost if not person.is_near(time, fit)]


def _thumbnail(image: Image, fit: Fit) -> Image:
    return thumbnail(image[fit.pose.box(0.1)], 32, 64)
