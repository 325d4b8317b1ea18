"""BlazePose's landmark network: one person's pose inside a crop."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.landmarks import LANDMARK_COUNT, NOSE, PARTS, Landmarks
from gesture_spotting.pose.networks import weights
from gesture_spotting.pose.networks.crops import Crop
from gesture_spotting.pose.networks.detector import body_crop
from gesture_spotting.pose.networks.runtime import InferenceSession
from gesture_spotting.pose.settings import PoseSettings

SAME_PERSON = 0.15  # metres


@dataclass(frozen=True, eq=False)
class Fit:
    pose: Landmarks
    presence: float  # the probability that the crop held a person
    crop: Crop  # the square that would have framed the person best
    in_view: bool  # at least one shoulder is inside the image

    def is_distinct_person(self, known: Iterable[Landmarks], min_presence: float = 0.5) -> bool:
        """Whether this is a person, and none of the `known` ones."""
        is_person = self.presence >= min_presence and self.in_view
        return is_person and all(_gap(self.pose, other) > SAME_PERSON for other in known)


class Landmarker:
    def __init__(self, settings: PoseSettings) -> None:
        self._session = InferenceSession(weights.LANDMARKS, settings, outputs=(0, 1, 4))  # not the mask or the heat map

    def fit(self, image: Image, crop: Crop) -> Fit:
        """The pose of whoever is in that square of a BGR image."""
        size = self._session.size
        landmarks, presence, world = self._session(crop.cut(image, size))
        landmarks = landmarks.reshape(-1, 5)
        pixels = crop.to_image(landmarks[:, :2], size)
        visibility = 0.5 + 0.5 * np.tanh(landmarks[:LANDMARK_COUNT, 3] / 2)
        pose = Landmarks(pixels[:LANDMARK_COUNT], crop.turn_back(world.reshape(-1, 3)[:LANDMARK_COUNT]), visibility)
        in_view = any(0 <= x < image.shape[1] and 0 <= y < image.shape[0] for x, y in pixels[PARTS["shoulder"]])
        return Fit(pose, float(presence[0]), body_crop(pixels[LANDMARK_COUNT], pixels[LANDMARK_COUNT + 1]), in_view)


def _gap(one: Landmarks, other: Landmarks) -> float:
    """Metres between two poses as they appear in the image, whichever way each is thought to face."""
    pixels = math.dist(one.centre, other.centre) + math.dist(one.pixels[NOSE], other.pixels[NOSE])
    return pixels / 2 / max(one.scale, other.scale)
