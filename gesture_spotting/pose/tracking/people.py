"""Who is who: an id for each person that lasts through crossings and short occlusions."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.networks.hands import Hands
from gesture_spotting.pose.sighting import PARTS, TORSO, Sighting
from gesture_spotting.pose.tracking.swaps import LONGEST_SWAP, unswapped

LONGEST_ABSENCE = 2.0  # seconds for which a hidden person keeps their id
SETTLING = 0.4  # seconds over which a person's scale, velocity and colours are averaged
MAX_MISMATCH = 3.0

_ALONG, _ACROSS = (steps.ravel() for steps in np.mgrid[0.15:0.85:5j, 0.2:0.8:5j])
_PATCH = np.column_stack(
    [(1 - _ALONG) * (1 - _ACROSS), (1 - _ALONG) * _ACROSS, _ALONG * (1 - _ACROSS), _ALONG * _ACROSS]
)


class Person:
    """The latest sighting of somebody, and steadier estimates of what jitters in single ones."""

    def __init__(self, number: int, time: float, sighting: Sighting, colours: Floats) -> None:
        self.number = number
        self.time = time
        self.sighting = sighting
        self.scale = sighting.scale
        self.hands: Hands = [None, None]
        self._colours = colours
        self._velocity = np.zeros(2)
        self._count = 1
        self._last_unrepaired = time

    def mismatch(self, time: float, sighting: Sighting, colours: Floats) -> float:
        """How unlike this person a sighting is, in place, size and clothes; each adds about 1 when surprising."""
        absence = time - self.time
        expected = self.sighting.centre + self._velocity * min(absence, 1.0)
        place = np.linalg.norm(sighting.centre - expected) / self.scale / (0.3 + 0.5 * absence)
        # When the robot swerves or the video skips, somebody with the very same looks turns up a step or two away.
        jolt = 1.5 + math.dist(sighting.centre, self.sighting.centre) / self.scale / 1.5
        size = abs(math.log(sighting.scale / self.scale)) / 0.5
        clothes = np.linalg.norm(colours - self._colours, axis=1).mean() / 50
        return float(min(place, jolt) + size + min(clothes, 1.5 + 3 * absence))

    def see(self, time: float, sighting: Sighting, colours: Floats) -> None:
        elapsed = time - self.time
        repaired = unswapped(sighting, self.sighting) if time - self._last_unrepaired <= LONGEST_SWAP else sighting
        if repaired is sighting:
            self._last_unrepaired = time
        self._count += 1
        share = max(1 - math.exp(-elapsed / SETTLING), 1 / self._count)
        self._velocity += share * ((sighting.centre - self.sighting.centre) / elapsed - self._velocity)
        self._colours = self._colours + share * (colours - self._colours)
        self.scale *= (sighting.scale / self.scale) ** share
        self.time, self.sighting = time, repaired


class People:
    """Ids count up from 0 and are never used twice."""

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._known: list[Person] = []

    def reset(self) -> None:
        self._known = []

    def update(self, time: float, image: Image, sightings: Sequence[Sighting]) -> list[Person]:
        """The people in these sightings, in order of id."""
        self._known = [person for person in self._known if time - person.time <= LONGEST_ABSENCE]
        seen = [(sighting, _colours(image, sighting)) for sighting in sightings]
        mismatches = np.array([[person.mismatch(time, *each) for person in self._known] for each in seen])
        matches = _match(mismatches.reshape(len(seen), len(self._known)))
        for index, each in enumerate(seen):
            if index in matches:
                self._known[matches[index]].see(time, *each)
            else:
                self._known.append(Person(next(self._numbers), time, *each))
        return [person for person in self._known if person.time == time]


def _match(mismatches: Floats) -> dict[int, int]:
    """The column for each row that has a plausible one."""
    plausible = mismatches < MAX_MISMATCH
    rows, columns = np.nonzero(plausible)
    if len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
        from scipy.optimize import linear_sum_assignment  # a third of a second to import, and seldom needed

        rows, columns = linear_sum_assignment(np.minimum(mismatches, MAX_MISMATCH))
    return {int(row): int(column) for row, column in zip(rows, columns, strict=True) if plausible[row, column]}


def _colours(image: Image, sighting: Sighting) -> Floats:
    """The (2, 3) median colours of the torso and of the thighs."""
    points = _PATCH @ sighting.pixels[[TORSO, PARTS["hip"] + PARTS["knee"]]]
    x, y = np.clip(points, 0, np.subtract(image.shape[1::-1], 1)).astype(int).transpose(2, 0, 1)
    return np.asarray(np.sort(image[y, x], axis=1)[:, len(_PATCH) // 2], dtype=float)
