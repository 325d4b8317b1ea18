"""BlazePose's detector: finds faces, and guesses the body that goes with each."""

from dataclasses import dataclass

import cv2
import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.networks import weights
from gesture_spotting.pose.networks.crops import Crop
from gesture_spotting.pose.networks.runtime import InferenceSession
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.pose.view import is_grey

GRIDS = ((28, 2), (14, 2), (7, 6))  # cells a side, anchors a cell
MIN_LOGIT = -1.5  # people seen from the side or from behind score this low
GREY_HANDICAP = 0.9  # by which a person scores lower without colour


@dataclass(frozen=True, eq=False)
class Detection:
    face: Floats  # its centre, in pixels
    face_size: float
    body: Crop
    logit: float

    @property
    def box(self) -> tuple[slice, slice]:
        """The rows and columns around the face."""
        left, top = np.maximum(self.face - self.face_size, 0)
        right, bottom = np.maximum(self.face + self.face_size, 0)
        return slice(top, bottom), slice(left, right)

    def shows(self, nose: Floats) -> bool:
        return bool(np.linalg.norm(nose - self.face) < 0.75 * self.face_size)


def body_crop(hips: Floats, above_head: Floats) -> Crop:
    """The square that the landmark network was trained on."""
    return Crop.toward(hips, above_head - hips, 2.5 * float(np.linalg.norm(above_head - hips)))


class Detector:
    def __init__(self, settings: PoseSettings) -> None:
        self._session = InferenceSession(weights.DETECTOR, settings, outputs=(0, 1), black_level=-1.0)
        cells = [(np.mgrid[:side, :side][::-1].reshape(2, -1).T + 0.5) / side for side, _ in GRIDS]
        self._anchors = self._session.size * np.vstack(
            [np.repeat(centres, count, axis=0) for centres, (_, count) in zip(cells, GRIDS, strict=True)]
        )

    def detect(self, image: Image, tile: Crop) -> list[Detection]:
        """The people in one square of the image, surest first."""
        size = self._session.size
        boxes, logits = self._session(tile.cut(image, size, border=cv2.BORDER_CONSTANT))
        logits = logits + GREY_HANDICAP * is_grey(image)
        likely = np.flatnonzero(logits > MIN_LOGIT)
        likely = likely[np.argsort(-logits[likely])]
        boxes, logits = boxes.reshape(-1, 6, 2)[likely], logits[likely]
        points = tile.to_image(boxes[:, [0, 2, 3]] + self._anchors[likely, None], size)
        sizes = boxes[:, 1].mean(axis=1) * tile.side / size
        detections = []
        while len(points):
            same = np.linalg.norm(points[:, 0] - points[0, 0], axis=1) <= abs(sizes[0]) / 2
            face, hips, above_head = points[same].mean(axis=0)
            detections.append(Detection(face, float(sizes[same].mean()), body_crop(hips, above_head), logits[0]))
            points, sizes, logits = points[~same], sizes[~same], logits[~same]
        return detections
