"""What tells one person from another: the colours of their clothes, hair and skin, kept in memory only."""

from typing import NamedTuple, Self

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.landmarks import EARS, PARTS, Landmarks, samples_between

# Each region lies between a pair of joints and the next pair, over this share of the way.
REGIONS = (
    ("ear", "shoulder", -0.6, -0.3),
    ("shoulder", "hip", 0.0, 0.15),
    ("shoulder", "hip", 0.2, 0.5),
    ("shoulder", "hip", 0.55, 0.85),
    ("hip", "knee", 0.15, 0.7),
    ("knee", "ankle", 0.2, 0.7),
    ("shoulder", "elbow", 0.15, 0.45),
    ("elbow", "wrist", 0.1, 0.6),
)
SAMPLES = 30
BLACK_LEVEL = 25.0  # added before taking logarithms, so that noise in black cloth stays small
HUE_WEIGHT = 4.0  # against brightness, which changes from place to place in a room
EXPOSURE = 0.3  # the most that a camera's exposure may add to all of a person's colours at once
SAME_CLOTHES = 0.55
UNKNOWN = 1.0  # the distance when too little is in view to tell


def _samples(upper: str, lower: str, start: float, end: float) -> Floats:
    """A grid on the head or the torso, or a line down each of two limbs."""
    across = np.linspace(0.15, 0.85, 6) if lower in ("shoulder", "hip") else np.array([0.0, 1.0])
    pairs = PARTS | {"ear": EARS}
    return samples_between(pairs[upper], pairs[lower], np.linspace(start, end, SAMPLES // len(across)), across)


_WEIGHTS = np.array([_samples(*region) for region in REGIONS])
_VISIBILITY = _WEIGHTS.mean(axis=1).clip(0, 1)


class Appearance(NamedTuple):
    colours: Floats  # (len(REGIONS), 3) logarithms of blue, green and red, so that light only adds to them
    seen: Floats  # (len(REGIONS),) seconds' worth of images behind each colour; 0 if it is unknown

    @classmethod
    def of(cls, image: Image, pose: Landmarks) -> Self:
        """The interquartile mean colour of each region that is in view."""
        points = _WEIGHTS @ pose.pixels
        inside = np.clip(points, 0, (image.shape[1] - 1, image.shape[0] - 1))
        x, y = inside.astype(int).transpose(2, 0, 1)
        in_view = ((points != inside).sum(axis=(1, 2)) < SAMPLES / 5) & (_VISIBILITY @ pose.visibility > 0.6)
        middle = np.sort(image[y, x], axis=1)[:, SAMPLES // 4 : -(SAMPLES // 4)]
        return cls(np.log(middle + BLACK_LEVEL).mean(axis=1), in_view / 15)

    def distance(self, other: Self, *, strict: bool = False) -> float:
        """Under 1 for the same clothes. If `strict`, the fewer regions both show, the more closely those must agree."""
        difference = (self.colours - other.colours)[self.seen * other.seen > 0]
        if len(difference) < 3:
            return UNKNOWN
        brightness = difference.sum(axis=1, keepdims=True) / 3
        hue = difference - brightness
        brightness -= min(max(np.sort(brightness, axis=0)[len(brightness) // 2, 0], -EXPOSURE), EXPOSURE)
        total = np.sqrt(brightness[:, 0] ** 2 + HUE_WEIGHT**2 * (hue * hue).sum(axis=1)).sum()
        return float(total / (len(difference) - 2 * strict) / SAME_CLOTHES)

    def blended(self, newer: Self, weight: float = 1.0) -> Self:
        """The running mean, over the last few seconds in which each region was seen."""
        seen = self.seen + weight * newer.seen
        share = weight * newer.seen / (seen + 1e-9)
        return type(self)(self.colours + share[:, None] * (newer.colours - self.colours), np.minimum(seen, 3.0))
