"""BlazePose's landmark network: one person's pose inside a crop."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gesture_spotting.pose import weights
from gesture_spotting.pose.camera import Image
from gesture_spotting.pose.crops import Crop
from gesture_spotting.pose.detector import body_crop
from gesture_spotting.pose.runtime import Network
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.pose.sighting import LANDMARK_COUNT, Sighting


@dataclass(frozen=True, eq=False)
class Fit:
    sighting: Sighting
    presence: float  # the probability that the crop held a person
    crop: Crop  # the square that would have framed the person best


class Landmarker:
    def __init__(self, settings: PoseSettings) -> None:
        self._network = Network(weights.LANDMARKS, settings, outputs=(0, 1, 4))  # not the mask or the heat map

    def fit(self, image: Image, crop: Crop) -> Fit:
        size = self._network.size
        landmarks, presence, world = self._network(crop.cut(image, size))
        landmarks = landmarks.reshape(-1, 5)
        pixels = crop.to_image(landmarks[:, :2], size)
        visibility = 0.5 + 0.5 * np.tanh(landmarks[:LANDMARK_COUNT, 3] / 2)
        sighting = Sighting(pixels[:LANDMARK_COUNT], crop.turn_back(world.reshape(-1, 3)[:LANDMARK_COUNT]), visibility)
        return Fit(sighting, float(presence[0]), body_crop(pixels[LANDMARK_COUNT], pixels[LANDMARK_COUNT + 1]))
