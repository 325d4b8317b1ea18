"""Where and when to look for newcomers.

The detector misses anybody under a third of its view's height, so it is shown tiles as well as the whole image.
Each costs as much as tracking a person, so a tile is searched only once its content has changed.
"""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from gesture_spotting.body import Bools
from gesture_spotting.geometry.camera import Image, Intrinsics
from gesture_spotting.pose.change import changes, thumbnail
from gesture_spotting.pose.landmarks import Landmarks
from gesture_spotting.pose.networks.crops import Crop

RANGE = 8.0  # metres out to which tiles are made small enough
SWEEP = 0.75  # seconds in which every changed tile is searched
EMPTY_SWEEP = 0.15  # seconds between searches of a changed tile while nobody is in view
REFRESH = 10.0  # seconds between searches of a tile that stays the same
THUMBNAIL = 80  # pixels along the longer side


def tiles_for(lens: Intrinsics) -> list[Crop]:
    """The whole image, then overlapping squares down to those in which a person at `RANGE` fills a third."""
    size = np.array([lens.width, lens.height])
    finest = max(min(5 * lens.fy / RANGE, 0.65 * size.min()), size.max() / 6, 160)
    levels = math.ceil(math.log(size.max() / finest, 2.5))
    tiles = [Crop(size / 2, float(size.max()))]
    for side in np.geomspace(size.max(), finest, max(levels, 0) + 1)[1:]:
        counts = np.ceil(np.maximum(size - side, 0) / (0.8 * side)).astype(int) + 1
        columns, rows = (
            np.linspace(side / 2, length - side / 2, count) if count > 1 else [length / 2]
            for length, count in zip(size, counts, strict=True)
        )
        tiles += [Crop(np.array([x, y]), float(side)) for y in rows for x in columns]
    return tiles


class TileSearch:
    """Hands out all tiles for the first image, and from then on at most one sweep's worth each `SWEEP` seconds."""

    def __init__(self, lens: Intrinsics) -> None:
        self._tiles = tiles_for(lens)
        self._shrink = THUMBNAIL / max(lens.width, lens.height)
        self._size = math.ceil(lens.width * self._shrink), math.ceil(lens.height * self._shrink)
        self._areas = [
            self._shrunk(*(slice(max(at - tile.side / 2, 0), at + tile.side / 2) for at in tile.centre[::-1]))
            for tile in self._tiles
        ]
        self._searched = [-math.inf] * len(self._tiles)
        self._thumbnails: dict[int, Image] = {}
        self._unsettled: set[int] = set()
        self._recent: deque[Image] = deque(maxlen=5)
        self._motion = np.zeros((1, 1), bool)
        self._time = -math.inf
        self._credit = 0.0

    def is_moving(self, rows: slice, columns: slice) -> bool:
        """Whether something moves there, while the camera does not, in the image last given to `due`."""
        return bool(self._motion.mean() < 0.1 and self._motion[self._shrunk(rows, columns)].any())

    def due(self, time: float, image: Image, known: Sequence[Landmarks]) -> list[Crop]:
        """The tiles to search in this image. Change inside the `known` people does not count."""
        small = thumbnail(image, *self._size)
        unexplained = np.ones(small.shape, bool)
        for pose in known:
            unexplained[self._shrunk(*pose.box(0.15))] = False
        self._recent.append(small)
        self._motion = changes(self._recent[0], small) & unexplained
        earned = min((time - self._time) / SWEEP, 1.0) * len(self._tiles)
        self._time, self._credit = time, min(self._credit, 1.0) + earned
        chosen = []
        for index in sorted(range(len(self._tiles)), key=self._searched.__getitem__):
            waited = time - self._searched[index]
            if self._credit < 1 or waited < (SWEEP if known else EMPTY_SWEEP):
                break
            changed = self._has_changed(index, small, unexplained)
            if changed or index in self._unsettled or waited > REFRESH:
                # The detector may miss somebody who has just come to a stop, so a change earns a second look.
                (self._unsettled.add if changed else self._unsettled.discard)(index)
                self._searched[index], self._thumbnails[index] = time, small
                self._credit -= 1
                chosen.append(self._tiles[index])
        return chosen

    def _has_changed(self, index: int, small: Image, unexplained: Bools) -> bool:
        if index not in self._thumbnails:
            return True
        area = self._areas[index]
        return int(np.count_nonzero(changes(self._thumbnails[index][area], small[area]) & unexplained[area])) >= 4

    def _shrunk(self, *spans: slice) -> tuple[slice, ...]:
        return tuple(slice(int(span.start * self._shrink), math.ceil(span.stop * self._shrink)) for span in spans)
