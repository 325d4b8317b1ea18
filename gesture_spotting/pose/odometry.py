"""The camera's own movement: as the robot reports it, or else from the background and from people who walk."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from gesture_spotting.body import ANKLES, HIPS, KNEES, Body, CameraPose, Floats
from gesture_spotting.geometry.camera import Image, OpticalPose, rotation
from gesture_spotting.pose.landmarks import Landmarks
from gesture_spotting.pose.view import View, changes, corners, flow

MIN_POINTS = 8
MIN_SHIFT = 0.1  # thumbnail pixels, below which the background is taken to stand still
LEVELLING = 10.0  # seconds over which an estimated roll and pitch fade, so that their errors cannot add up
STEP = 0.25  # metres toward or away from the camera between two samples of a walker's height
MAX_SLOPE = 0.6  # a rise that is steeper than this is a stair or a jump


class BackgroundFlow:
    """Follows corners outside people from image to image."""

    def __init__(self) -> None:
        self._warp: Floats = np.eye(3)
        self._reference: Image | None = None
        self._points: Floats = np.zeros((0, 2))
        self._enough = math.inf  # fewer points than this are replaced by new ones

    def update(self, view: View, people: Sequence[Landmarks]) -> Floats | None:
        """Set `view.warp`, and return the camera's turn (3, 3) since the last image in level axes, if it has turned."""
        grey, turn = view.thumbnail, None
        if self._reference is None:
            self._reference = grey
        elif np.count_nonzero(changes(self._reference, grey)) > 0.01 * grey.size:
            zoom = view.lens.width / grey.shape[1]
            if len(self._points) < self._enough:
                self._points = corners(self._reference, _background(grey, people, zoom), 48, 10)
                self._enough = max(0.7 * len(self._points), MIN_POINTS)
            turn = self._follow(view, self._reference, zoom) if len(self._points) >= MIN_POINTS else None
            self._reference = grey
        view.warp = self._warp
        return turn

    def _follow(self, view: View, reference: Image, zoom: float) -> Floats | None:
        moved, errors = flow(reference, view.thumbnail, self._points)
        before, after = self._points[errors < 20], moved[errors < 20]
        self._points = after
        if len(after) < MIN_POINTS or np.median(np.hypot(*(after - before).T)) < MIN_SHIFT:
            return None
        similarity, agreement = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=0.7, maxIters=50)
        agrees = agreement.ravel() > 0
        self._points = after[agrees]
        if len(self._points) < max(MIN_POINTS, len(after) / 3):
            return None
        self._warp = np.vstack([similarity * [1, 1, zoom], [0, 0, 1]]) @ self._warp
        rays = view.mount.from_upright(view.rays(zoom * np.vstack([before[agrees], after[agrees]])))
        earlier, later = np.split(rays / np.linalg.norm(rays, axis=1, keepdims=True), 2)
        return _nearest_rotation(earlier.T @ later)


class FloorSlope:
    """A camera that looks down sees a walker rise as they walk away. The slope of their path is its pitch."""

    def __init__(self) -> None:
        self._person: int | None = None
        self._sample: Floats = np.zeros(3)  # the distance, and the heights of the hips and of the lower foot
        self._moments: Floats = np.zeros(2)  # sums of run times run, and of run times rise

    @property
    def pitch(self) -> float:
        """Radians, positive when looking down. Zero weighs as much as one step."""
        return math.atan2(self._moments[1], self._moments[0] + STEP**2)

    def is_due(self, person: int, distance: float) -> bool:
        """Whether this person has gone far enough since the last sample. The noise in a distance grows with it."""
        return person != self._person or abs(distance - self._sample[0]) > max(STEP, 0.08 * distance)

    def update(self, body: Body, unturn: Floats) -> None:
        """`unturn` (3, 3) takes the camera's own nodding out of the body's joints."""
        joints = body.joints @ unturn.T
        distance, _, hips = (joints[HIPS[0]] + joints[HIPS[1]]).tolist()
        sample = np.array([distance / 2, hips / 2, joints[ANKLES, 2].min()])
        run, *rises = (sample - self._sample).tolist()
        rise = sorted([0.0, *rises])[1]  # the floor lifts hips and feet alike; standing up lifts only the hips
        person = body.person if _is_on_their_feet(body) else None
        if person is not None and person == self._person and abs(rise) < MAX_SLOPE * abs(run):
            self._moments = 0.9 * self._moments + run * np.array([run, rise])
        self._person, self._sample = person, sample


class Odometry:
    """Gives each frame its camera pose."""

    def __init__(self) -> None:
        self._floor: FloorSlope | None = FloorSlope()  # None once the robot has told which way is up
        self._turn: Floats = np.eye(3)
        self._position: Floats = np.zeros(3)
        self._pitch = 0.0
        self._time = -math.inf

    @property
    def last(self) -> CameraPose:
        """The newest pose, as an estimate."""
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self._turn @ rotation(1, self._pitch), self._position
        return CameraPose(matrix)

    def report(self, camera: OpticalPose) -> CameraPose:
        """Take the pose that the robot gives. Estimates go on from it, should it fail."""
        pose = camera.level()
        self._turn, self._position, self._pitch, self._floor = pose.matrix[:3, :3], pose.matrix[:3, 3], 0.0, None
        return pose

    def estimate(self, time: float, turn: Floats | None, bodies: Sequence[Body]) -> CameraPose:
        """Go on by the background's `turn`. Images do not tell how far the camera travels."""
        elapsed, self._time = min(time - self._time, 1.0), time
        if turn is not None:
            pitch = rotation(1, self._pitch)
            self._turn = self._turn @ pitch @ turn @ pitch.T
        if self._turn[2, 2] < 1 - 1e-5:
            self._turn = _nearest_rotation(self._turn + elapsed / LEVELLING * self._heading())
        if self._floor and len(bodies) == 1:
            self._follow_floor(self._floor, bodies[0], elapsed)
        return self.last

    def _follow_floor(self, floor: FloorSlope, body: Body, elapsed: float) -> None:
        """The pitch changes about the walker, so that they do not seem to move. Anybody else would."""
        hips, before = (body.joints[HIPS[0]] + body.joints[HIPS[1]]) / 2, self._pitch
        if floor.is_due(body.person, hips[0]):
            pitch = rotation(1, before)
            floor.update(body, pitch.T @ self._heading().T @ self._turn @ pitch)
        if abs(floor.pitch - before) > 1e-3:
            self._pitch += (floor.pitch - before) * (1 - math.exp(-elapsed / 0.25))
            self._position = self._position + self._turn @ (rotation(1, before) - rotation(1, self._pitch)) @ hips

    def _heading(self) -> Floats:
        """The turn without its roll and pitch."""
        return rotation(2, math.atan2(self._turn[1, 0], self._turn[0, 0]))


def _is_on_their_feet(body: Body) -> bool:
    if body.visibility[KNEES].max() < 0.5:
        return False
    hips, knees, ankles = (body.joints[joints] for joints in (HIPS, KNEES, ANKLES))
    legs = np.linalg.norm(hips - knees, axis=1) + np.linalg.norm(knees - ankles, axis=1)
    return bool(((hips - ankles)[:, 2] > 0.85 * legs).any())


def _background(grey: Image, people: Sequence[Landmarks], zoom: float) -> Image:
    mask = np.full_like(grey, 255)
    for pose in people:
        outline = cv2.convexHull(np.clip(pose.pixels / zoom, -1e4, 1e4).astype(np.int32))
        cv2.fillConvexPoly(mask, outline, (0,))
        cv2.polylines(mask, [outline], True, (0,), int(min(0.3 * pose.scale / zoom, 100)) + 6)
    return mask


def _nearest_rotation(matrix: Floats) -> Floats:
    left, _, right = np.linalg.svd(matrix)
    return np.asarray(left * [1, 1, np.linalg.det(left @ right)] @ right)
