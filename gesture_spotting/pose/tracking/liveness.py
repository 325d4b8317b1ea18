"""Telling a person from a poster or a mannequin: however still they stand, their parts move against one another."""

from collections.abc import Sequence

import cv2
import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.landmarks import NOSE, PARTS, TORSO, Landmarks
from gesture_spotting.pose.tracking.patch import Patch
from gesture_spotting.pose.view import View, corners, flow

RESOLUTION = 150  # pixels a metre, at most
MIN_DEFORMATION = 0.6  # pixels
MIN_POINTS = 3  # that must stray from the rigid motion of the others
PARALLAX = 0.5  # how much of a solid figure's shift against the background can pass for deformation
MAX_SHIFT = 0.15  # metres by which a figure may move in the image before its patch is cut again
LONGEST_COMPARISON = 2.0  # seconds

_LIMBS = np.array([PARTS[part] for part in ("index", "wrist", "elbow", "shoulder", "hip", "knee", "ankle")]).T


class Liveness:
    """Fits a flat, rigid motion to the corners on a figure. A picture leaves nothing over, however the camera moves."""

    def __init__(self) -> None:
        self.has_moved = False
        self._patch: Patch | None = None
        self._deformed = 0

    def forget_image(self) -> None:
        self._patch = None

    def update(self, view: View, pose: Landmarks, others: Sequence[Landmarks]) -> None:
        """`others` are the people who may pass in front."""
        if self.has_moved:
            return
        if self._patch and view.time - self._patch.time < LONGEST_COMPARISON:
            deformation = self._deformation(self._patch, view, others)
            if deformation is not None:
                self._deformed = self._deformed + 1 if deformation > MIN_DEFORMATION else 0
                self.has_moved = self._deformed >= 2
                return
        self._patch, self._warp = Patch(view, pose, min(pose.scale, RESOLUTION)), view.warp
        self._points = corners(self._patch.grey, _silhouette(self._patch, pose), 80, 4)
        self._strays = np.zeros_like(self._points)

    def _deformation(self, patch: Patch, view: View, others: Sequence[Landmarks]) -> float | None:
        """Pixels by which a few points have strayed since the patch was cut, or None if too few can be followed."""
        if len(self._points) < 12:
            return None
        grey = patch.cut(view)
        moved, _ = flow(patch.grey, grey, self._points)
        back, errors = flow(grey, patch.grey, moved)
        followed = (np.hypot(*(back - self._points).T) < 0.3) & (errors < 20)
        for other in others:
            followed &= ~other.contains(patch.to_image(moved), 0.2)
        before, after = self._points[followed], moved[followed]
        if len(before) < max(12, len(self._points) / 2):
            return None
        homography, _ = cv2.findHomography(before, after, cv2.RANSAC, 0.5, maxIters=30)
        if homography is None or np.median(np.hypot(*(after - before).T)) > MAX_SHIFT * patch.resolution:
            return None
        # Flow can jump to a look-alike nearby. With the rigid motion undone, it has no need to look far.
        aligned = cv2.warpPerspective(grey, homography, grey.shape[::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        steps = flow(_detail(patch.grey), _detail(np.asarray(aligned)), before, levels=0)[0] - before
        self._strays[followed] += (steps - self._strays[followed]) / 2  # noise changes direction, a limb does not
        strays = np.hypot(*self._strays[followed].T)
        background = patch.from_image(_warped(patch.to_image(before), view.warp @ np.linalg.inv(self._warp)))
        parallax = 0.0 if view.warp is self._warp else np.median(np.hypot(*(background - after).T))
        return float(np.sort(strays)[-MIN_POINTS] - PARALLAX * parallax)


def _detail(grey: Image) -> Image:
    """Each pixel against its surroundings, which a change of light leaves alone."""
    return np.asarray(cv2.divide(cv2.add(grey, 24), cv2.add(cv2.blur(grey, (9, 9)), 24), scale=100))


def _warped(points: Floats, homography: Floats) -> Floats:
    return np.asarray(cv2.perspectiveTransform(points[None], homography)[0])


def _silhouette(patch: Patch, pose: Landmarks) -> Image:
    mask = np.zeros_like(patch.grey)
    points = np.clip(patch.from_image(pose.pixels), -1e4, 1e4).astype(np.int32)
    cv2.fillConvexPoly(mask, cv2.convexHull(points[[NOSE, *TORSO]]), (255,))
    cv2.polylines(mask, [*points[_LIMBS], points[[NOSE, NOSE]]], False, (255,), int(0.16 * patch.resolution) + 1)
    return mask
