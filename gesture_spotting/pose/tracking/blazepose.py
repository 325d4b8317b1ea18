"""The default back end: BlazePose on OpenVINO, spending the networks only where the image has something new."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gesture_spotting.pose.landmarks import Landmarks
from gesture_spotting.pose.networks.crops import Crop
from gesture_spotting.pose.networks.detector import Detector
from gesture_spotting.pose.networks.landmarker import Fit, Landmarker
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.pose.tracking.admission import Admission
from gesture_spotting.pose.tracking.keyframe import Keyframe
from gesture_spotting.pose.tracking.motion import Motion
from gesture_spotting.pose.tracking.roll import RollCheck
from gesture_spotting.pose.view import View

LONGEST_SEARCH = 2.5  # seconds for which somebody who was lost is sought where they were heading
RECOVERY_RADIUS = 0.6  # metres from that place, within which a newcomer ends the search


@dataclass(eq=False)
class _Track:
    fit: Fit
    motion: Motion  # of the crop's centre
    keyframe: Keyframe
    sought: float = -math.inf  # when it was last looked for, once lost

    def crop_at(self, time: float, horizon: float = 0.3) -> Crop:
        return replace(self.fit.crop, centre=self.motion.predict(time, horizon))

    def is_near(self, time: float, fit: Fit) -> bool:
        return bool(np.linalg.norm(self.crop_at(time).centre - fit.crop.centre) < RECOVERY_RADIUS * fit.pose.scale)


class BlazePose:
    """Each person's landmarks frame the next crop, so the detector is needed only for newcomers."""

    def __init__(self, settings: PoseSettings) -> None:
        self._max_people = settings.max_people
        self._detector = Detector(settings)
        self._landmarker = Landmarker(settings)
        self._roll = RollCheck(self._detector, self._landmarker)
        self._tracks: list[_Track] = []
        self._lost: list[_Track] = []
        self._admission: Admission | None = None

    @property
    def quarters(self) -> int | None:
        return self._roll.quarters

    def estimate(self, view: View) -> list[Landmarks]:
        self._lost = [track for track in self._lost if view.time - track.motion.time < LONGEST_SEARCH]
        previous, self._tracks = self._tracks, []
        for track in previous:
            self._follow(track, view)
        if len(self._tracks) < self._max_people:
            self._admit(view)
        self._roll.update(view, [track.fit for track in self._tracks])
        return self._poses

    @property
    def _poses(self) -> list[Landmarks]:
        return [track.fit.pose for track in self._tracks]

    def _follow(self, track: _Track, view: View) -> None:
        carried = track.keyframe.carry(view)
        fit = carried or self._landmarker.fit(view.image, track.crop_at(view.time, 0.15))
        if fit.is_distinct_person(self._poses):
            motion = track.motion.corrected(view.time, fit.crop.centre, 0.5)
            self._tracks.append(_Track(fit, motion, track.keyframe if carried else Keyframe(view, fit)))
        else:
            self._lost.append(track)

    def _admit(self, view: View) -> None:
        time = view.time
        if self._admission is None or self._admission.lens != view.lens:
            self._admission = Admission(self._detector, self._landmarker, view.lens, self._max_people)
        # The longer somebody has been gone, the more seldom they are sought.
        sought = [track for track in self._lost if time - track.sought > min((time - track.motion.time) / 3, 0.3)]
        for track in sought:
            track.sought = time
        for fit in self._admission.find(view, self._poses, [track.crop_at(time) for track in sought]):
            self._tracks.append(_Track(fit, Motion(time, fit.crop.centre), Keyframe(view, fit)))
            self._lost = [track for track in self._lost if not track.is_near(time, fit)]
