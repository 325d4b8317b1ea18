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
MAX_TURN = 0.07  # radians between the crop that a pose came from and the one that it asks for
SHRINKING = 0.4  # the most that a crop may shrink, as a share of its side a second
LYING_TURNS = (0.0, math.pi / 3, -math.pi / 3, 0.0, math.pi)  # radians


@dataclass(eq=False)
class _Track:
    fit: Fit
    motion: Motion  # of the crop's centre
    keyframe: Keyframe | None
    sought: float = -math.inf  # when it was last looked for, once lost
    searches: int = 0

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
        crop = track.crop_at(view.time, 0.15)
        carried = track.keyframe.carry(view) if track.keyframe else None
        fit = carried or self._landmarker.fit(view.image, crop)
        # A crop that shrank at once when an arm is missed would cut that arm off, and so go on missing it.
        side = max(fit.crop.side, track.fit.crop.side * math.exp((track.motion.time - view.time) * SHRINKING))
        fit = replace(fit, crop=replace(fit.crop, side=side))
        if fit.is_distinct_person(self._poses):
            motion = track.motion.corrected(view.time, fit.crop.centre, 0.5)
            # The network sees only part of a lean that its crop does not share, so it must look again.
            is_framed = abs(math.remainder(fit.crop.angle - crop.angle, math.tau)) < MAX_TURN
            keyframe = track.keyframe if carried else Keyframe(view, fit) if is_framed else None
            self._tracks.append(_Track(fit, motion, keyframe))
        else:
            self._lost.append(track)

    def _admit(self, view: View) -> None:
        time = view.time
        if self._admission is None or self._admission.lens != view.lens:
            self._admission = Admission(self._detector, self._landmarker, view.lens, self._max_people)
        # The longer somebody has been gone, the more seldom they are sought.
        sought = [track for track in self._lost if time - track.sought > min((time - track.motion.time) / 3, 0.3)]
        for track in sought:
            track.sought, track.searches = time, track.searches + 1
            if not track.fit.pose.is_upright() and (fit := self._find_lying(track, view)):
                self._begin(view, fit)
        for fit in self._admission.find(
            view, self._poses, [each.crop_at(time) for each in sought if each in self._lost]
        ):
            self._begin(view, fit)

    def _find_lying(self, track: _Track, view: View) -> Fit | None:
        """The detector misses people on the floor, and they may lie any way round: each search tries another."""
        crop = track.crop_at(view.time, 0.1)
        crop = replace(crop, angle=crop.angle + LYING_TURNS[track.searches % len(LYING_TURNS)])
        if len(self._tracks) < self._max_people and (fit := self._landmarker.fit(view.image, crop)).presence > 0.2:
            fit = self._landmarker.fit(view.image, fit.crop)
            if fit.is_distinct_person(self._poses, 0.8) and track.is_near(view.time, fit):
                return fit
        return None

    def _begin(self, view: View, fit: Fit) -> None:
        self._tracks.append(_Track(fit, Motion(view.time, fit.crop.centre), Keyframe(view, fit)))
        self._lost = [track for track in self._lost if not track.is_near(view.time, fit)]
