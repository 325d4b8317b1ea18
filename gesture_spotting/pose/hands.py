"""The fingers of a lifted hand, from MediaPipe's hand network."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gesture_spotting.body import MIN_VISIBILITY, Floats
from gesture_spotting.pose import weights
from gesture_spotting.pose.camera import Image
from gesture_spotting.pose.crops import Crop
from gesture_spotting.pose.runtime import Network
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.pose.sighting import PARTS, Sighting

FINGER_LANDMARKS = {
    "thumb_tip": 4,
    "index_base": 5,
    "index_tip": 8,
    "middle_tip": 12,
    "pinky_base": 17,
    "pinky_tip": 20,
}
# The crops' sides in metres. The body's scale is far steadier than the apparent size of a hand ten pixels wide.
SURROUNDINGS = 0.42
FRAMING = 0.28
MIN_SCALE = 50  # pixels a metre, below which a hand is a blur


@dataclass(frozen=True, eq=False)
class Hand:
    pixels: Floats  # (21, 2)
    offsets: Floats  # (21, 3) metres from the wrist: x right, y down, z away
    presence: float


class HandReader:
    def __init__(self, settings: PoseSettings) -> None:
        self._framer = Network(weights.HAND_CROP, settings, outputs=(0,))
        self._network = Network(weights.HAND, settings, outputs=(0, 1, 3))

    def read(self, image: Image, sighting: Sighting, side: int) -> Hand | None:
        """One hand (0 is the left), or None if it hangs down or cannot be made out."""
        in_view = sighting.visibility[PARTS["wrist"][side]] >= MIN_VISIBILITY
        if not (in_view and sighting.scale >= MIN_SCALE and sighting.is_lifted(side)):
            return None
        crop, size = self._frame(image, sighting, side), self._network.size
        landmarks, presence, world = self._network(crop.cut(image, size))
        if presence[0] < MIN_VISIBILITY:
            return None
        world = crop.turn_back(world.reshape(-1, 3))
        return Hand(crop.to_image(landmarks.reshape(-1, 3)[:, :2], size), world - world[0], float(presence[0]))

    def _frame(self, image: Image, sighting: Sighting, side: int) -> Crop:
        wrist, index, pinky = (sighting.pixels[PARTS[part][side]] for part in ("wrist", "index", "pinky"))
        knuckles, size = (2 * index + pinky) / 3, self._framer.size
        rough = Crop.toward(knuckles, knuckles - wrist, SURROUNDINGS * sighting.scale)
        palm, forearm = rough.to_image(self._framer(rough.cut(image, size))[0].reshape(2, 2), size)
        side_length = np.clip(1.7 * np.linalg.norm(palm - forearm) / sighting.scale, FRAMING, SURROUNDINGS)
        return Crop.toward(palm, palm - forearm, float(side_length) * sighting.scale)
