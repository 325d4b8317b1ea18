"""The fingers of a lifted hand, from MediaPipe's hand network."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from gesture_spotting.body import MIN_VISIBILITY, Floats
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.landmarks import PARTS, Landmarks
from gesture_spotting.pose.networks import weights
from gesture_spotting.pose.networks.crops import Crop
from gesture_spotting.pose.networks.runtime import InferenceSession
from gesture_spotting.pose.settings import PoseSettings
from gesture_spotting.pose.view import View, changes, thumbnail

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
SHORTEST_REUSE = 0.1  # seconds for which a hand's shape stands even if it changes
LONGEST_REUSE = 0.5  # seconds for which it stands if it does not; half that if no hand was made out


@dataclass(frozen=True, eq=False)
class Hand:
    time: float
    side: int  # 0 is the left
    wrist: Floats  # (2,) the pixel of the body's wrist at that time
    crop: Crop
    thumbnail: Image
    pixels: Floats  # (21, 2)
    offsets: Floats  # (21, 3) metres from the wrist: x right, y down, z away
    presence: float  # the probability that the crop held a hand

    def pixels_in(self, pose: Landmarks) -> Floats:
        """The landmarks (21, 2), moved along with the wrist of a later pose."""
        return np.asarray(self.pixels + pose.pixels[PARTS["wrist"][self.side]] - self.wrist)

    def is_current(self, view: View) -> bool:
        age = view.time - self.time
        if age < SHORTEST_REUSE:
            return True
        is_recent = age <= LONGEST_REUSE * (1 if self.presence >= MIN_VISIBILITY else 0.5)
        return is_recent and int(changes(self.thumbnail, _thumbnail(view, self.crop)).sum()) <= 2


type Hands = list[Hand | None]  # left, right


class HandLandmarker:
    def __init__(self, settings: PoseSettings) -> None:
        self._session = InferenceSession(weights.HAND, settings, outputs=(0, 1, 3))

    def update(self, view: View, pose: Landmarks, previous: Hands) -> Hands:
        """Both hands, each None if it hangs down or is out of view. Two that move take turns on the network."""
        lifted = [side for side in (0, 1) if _is_readable(pose, side)]
        hands = [hand if side in lifted else None for side, hand in enumerate(previous)]
        new = [side for side in lifted if hands[side] is None]
        stale = (hand.side for hand in sorted(filter(None, hands), key=lambda h: h.time) if not hand.is_current(view))
        for side in new or list(islice(stale, 1)):
            hands[side] = self._estimate(view, pose, side, _hand_crop(pose, side, hands[side]))
        return hands

    def _estimate(self, view: View, pose: Landmarks, side: int, crop: Crop) -> Hand:
        size, wrist = self._session.size, pose.pixels[PARTS["wrist"][side]]
        landmarks, presence, world = self._session(crop.cut(view.image, size))
        pixels, world = crop.to_image(landmarks.reshape(-1, 3)[:, :2], size), crop.turn_back(world.reshape(-1, 3))
        return Hand(view.time, side, wrist, crop, _thumbnail(view, crop), pixels, world - world[0], float(presence[0]))


def _is_readable(pose: Landmarks, side: int) -> bool:
    in_view = pose.visibility[PARTS["wrist"][side]] >= MIN_VISIBILITY
    return bool(in_view and pose.scale >= MIN_SCALE and pose.is_lifted(side))


def _hand_crop(pose: Landmarks, side: int, previous: Hand | None) -> Crop:
    """The square around a hand. One that has not gone far is framed better by its own last landmarks."""
    wrist, index, pinky = (pose.pixels[PARTS[part][side]] for part in ("wrist", "index", "pinky"))
    centre, size = (2 * index + pinky) / 3, CROP_SIDE * pose.scale
    if previous and previous.presence > 0.4:
        pixels = previous.pixels_in(pose)
        knuckles = pixels[[5, 9, 13]].mean(axis=0)
        if np.linalg.norm(knuckles - centre) < size / 3:
            # Held out toward a near camera, a hand looks much larger than the body's scale says.
            size = float(np.clip(1.7 * np.ptp(pixels, axis=0).max(), size, 1.5 * size))
            return Crop.toward((centre + knuckles) / 2, knuckles - pixels[0], size)
    return Crop.toward(centre, centre - wrist, size)


def _thumbnail(view: View, crop: Crop) -> Image:
    return thumbnail(crop.cut(view.image, 32), 16, 16)
