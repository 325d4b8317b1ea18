"""The fingers of a lifted hand, from MediaPipe's hand network."""

import math
from dataclasses import dataclass

import numpy as np

from gesture_spotting.body import MIN_VISIBILITY, Floats
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.change import LONGEST_REUSE, changes, thumbnail
from gesture_spotting.pose.landmarks import PARTS, Landmarks
from gesture_spotting.pose.networks import weights
from gesture_spotting.pose.networks.crops import Crop
from gesture_spotting.pose.networks.runtime import InferenceSession
from gesture_spotting.pose.settings import PoseSettings

FINGER_LANDMARKS = {
    "thumb_tip": 4,
    "index_base": 5,
    "index_tip": 8,
    "middle_tip": 12,
    "pinky_base": 17,
    "pinky_tip": 20,
}
CROP_SIDE = 0.3  # metres across the crop; the body's scale is far steadier than the size of a hand ten pixels wide
MIN_SCALE = 70  # pixels a metre, below which a hand is a blur
LONGEST_WAIT = 0.15  # seconds for which a hand's shape stands while the other hand is read


@dataclass(frozen=True, eq=False)
class Hand:
    time: float
    crop: Crop
    thumbnail: Image
    pixels: Floats  # (21, 2)
    offsets: Floats  # (21, 3) metres from the wrist: x right, y down, z away
    presence: float  # the probability that the crop held a hand


type Hands = list[Hand | None]  # left, right


class HandLandmarker:
    def __init__(self, settings: PoseSettings) -> None:
        self._session = InferenceSession(weights.HAND, settings, outputs=(0, 1, 3))

    def update(self, time: float, image: Image, pose: Landmarks, previous: Hands) -> Hands:
        """Both hands, each None if it hangs down or is out of view. Two that move take turns on the network."""
        lifted = [side for side in (0, 1) if _is_readable(pose, side)]
        hands = [hand if side in lifted else None for side, hand in enumerate(previous)]
        ages = [time - hand.time if hand else math.inf for hand in hands]
        is_busy = False
        for side in sorted(lifted, key=lambda side: -ages[side]):
            hand = hands[side]
            can_wait = is_busy and ages[side] < LONGEST_WAIT
            if hand is None or not (can_wait or (ages[side] <= LONGEST_REUSE and _is_unchanged(hand, image))):
                hands[side], is_busy = self._estimate(time, image, _hand_crop(pose, side, hand)), True
        return hands

    def _estimate(self, time: float, image: Image, crop: Crop) -> Hand:
        size = self._session.size
        landmarks, presence, world = self._session(crop.cut(image, size))
        pixels, world = crop.to_image(landmarks.reshape(-1, 3)[:, :2], size), crop.turn_back(world.reshape(-1, 3))
        return Hand(time, crop, _thumbnail(image, crop), pixels, world - world[0], float(presence[0]))


def _is_readable(pose: Landmarks, side: int) -> bool:
    in_view = pose.visibility[PARTS["wrist"][side]] >= MIN_VISIBILITY
    return bool(in_view and pose.scale >= MIN_SCALE and pose.is_lifted(side))


def _hand_crop(pose: Landmarks, side: int, previous: Hand | None) -> Crop:
    """The square around a hand. One that has not gone far is framed better by its own last landmarks."""
    wrist, index, pinky = (pose.pixels[PARTS[part][side]] for part in ("wrist", "index", "pinky"))
    centre, size = (2 * index + pinky) / 3, CROP_SIDE * pose.scale
    if previous and previous.presence > 0.4:
        knuckles = previous.pixels[[5, 9, 13]].mean(axis=0)
        if np.linalg.norm(knuckles - centre) < size / 3:
            # Held out toward a near camera, a hand looks much larger than the body's scale says.
            size = float(np.clip(1.7 * np.ptp(previous.pixels, axis=0).max(), size, 1.5 * size))
            return Crop.toward((centre + knuckles) / 2, knuckles - previous.pixels[0], size)
    return Crop.toward(centre, centre - wrist, size)


def _is_unchanged(hand: Hand, image: Image) -> bool:
    return not changes(hand.thumbnail, _thumbnail(image, hand.crop)).any()


def _thumbnail(image: Image, crop: Crop) -> Image:
    return thumbnail(crop.cut(image, 32), 16, 16)
