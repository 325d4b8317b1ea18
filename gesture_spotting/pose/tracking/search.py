"""Where and when to look for newcomers.

The detector misses anybody under a third of its view's height, so it is shown tiles as well as the whole image.
Each costs as much as tracking a person, so a tile is searched only once its content has changed.
"""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from gesture_spotting.body import Bools, Floats
from gesture_spotting.geometry.camera import Image, Intrinsics
from gesture_spotting.pose.landmarks import Landmarks
from gesture_spotting.pose.networks.crops import Crop
from gesture_spotting.pose.view import View, changes

RANGE = 8.0  # metres out to which tiles are made small enough
SWEEP = 0.75  # seconds in which every changed tile is searched
EMPTY_SWEEP = 0.15  # seconds between searches of a changed tile while nobody is in view
REFRESH = 30.0  # seconds between searches of a tile that stays the same
PATIENCE = 0.25  # the share of a tile that has come into view, times the seconds that it may wait for a search
WINDOW = 0.35  # seconds over which movement is measured
THUMBNAIL = 80  # pixels along the longer side
MIN_CHANGE = 4  # of those pixels

_NEIGHBOURS = np.ones((3, 3), np.uint8)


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


class _Glance(NamedTuple):
    time: float
    grey: Image
    warp: Floats
    background: Bools  # where nobody was known to be


class TileSearch:
    """Hands out all tiles for the first image, and from then on at most one sweep's worth each `SWEEP` seconds."""

    def __init__(self, lens: Intrinsics) -> None:
        self._tiles = tiles_for(lens)
        self._shrink = THUMBNAIL / max(lens.width, lens.height)
        self._size = math.ceil(lens.width * self._shrink), math.ceil(lens.height * self._shrink)
        self._areas = np.zeros((len(self._tiles), *self._size[::-1]), np.float32)
        for area, tile in zip(self._areas, self._tiles, strict=True):
            spans = (slice(max(at - tile.side / 2, 0), at + tile.side / 2) for at in tile.centre[::-1])
            area[self._shrunk(*spans)] = 1
        self._searched = np.full(len(self._tiles), -math.inf)
        self._changed = np.ones(len(self._tiles), bool)
        self._revealed = np.zeros(len(self._tiles))  # the share of each that the camera's turning has brought into view
        self._recent: deque[_Glance] = deque()
        self._motion = np.zeros((1, 1), bool)
        self._time = -math.inf
        self._credit = 0.0

    def is_moving(self, rows: slice, columns: slice) -> bool:
        """Whether something moves there, while the rest of the scene does not, in the image last given to `due`."""
        return bool(self._motion.mean() < 0.1 and self._motion[self._shrunk(rows, columns)].any())

    def due(self, view: View, known: Sequence[Landmarks]) -> list[Crop]:
        """The tiles to search in this image. Change inside the `known` people does not count."""
        self._watch(view, known)
        earned = min((view.time - self._time) / SWEEP, 1.0) * len(self._tiles)
        self._time, self._credit = view.time, min(self._credit, 1.0) + earned
        waited = np.minimum(view.time - self._searched, 2 * REFRESH)
        changed = self._changed & (waited >= (SWEEP if known else EMPTY_SWEEP))
        wanted = np.flatnonzero(changed | (self._revealed * waited > PATIENCE) | (waited > REFRESH))
        chosen = sorted(wanted, key=self._searched.__getitem__)[: int(self._credit)]
        for index in chosen:
            # The detector may miss somebody who is still, so the first search is repeated.
            self._changed[index] = self._searched[index] == -math.inf
            self._searched[index], self._revealed[index] = view.time, 0.0
        self._credit -= len(chosen)
        return [self._tiles[index] for index in chosen]

    def _watch(self, view: View, known: Sequence[Landmarks]) -> None:
        """Note what has moved in the last `WINDOW` seconds, apart from the camera and the known people."""
        grey = np.asarray(cv2.resize(view.thumbnail, self._size, interpolation=cv2.INTER_AREA), np.uint8)
        now = _Glance(view.time, grey, view.warp, np.ones(grey.shape, bool))
        for pose in known:
            now.background[self._shrunk(*pose.box(0.2))] = False
        self._recent.append(now)
        while len(self._recent) > 2 and view.time - self._recent[0].time > WINDOW:
            self._recent.popleft()
        then, areas = self._recent[0], self._areas.reshape(len(self._tiles), -1)
        if then.warp is now.warp:
            self._motion = changes(then.grey, grey) & then.background & now.background
        else:
            zoom = np.diag([self._shrink, self._shrink, 1])
            shift = (zoom @ now.warp @ np.linalg.inv(zoom @ then.warp))[:2]
            # A warp is never exact, so a pixel may take any level that was next to it.
            bounds = cv2.merge([cv2.erode(then.grey, _NEIGHBOURS), cv2.dilate(then.grey, _NEIGHBOURS)])
            low, high = cv2.split(cv2.warpAffine(bounds, shift, self._size, borderMode=cv2.BORDER_REPLICATE))
            overlap = cv2.warpAffine(np.ones(grey.shape, np.float32), shift, self._size)
            self._motion = changes(np.clip(grey, low, high), grey) & (overlap > 0.99) & then.background & now.background
            share = (view.time - self._time) / (view.time - then.time)
            self._revealed += share * (1 - areas @ overlap.ravel() / areas.sum(axis=1))
        if np.count_nonzero(self._motion) >= MIN_CHANGE:
            self._changed |= areas @ self._motion.ravel().astype(np.float32) >= MIN_CHANGE

    def _shrunk(self, *spans: slice) -> tuple[slice, ...]:
        return tuple(slice(int(span.start * self._shrink), math.ceil(span.stop * self._shrink)) for span in spans)
