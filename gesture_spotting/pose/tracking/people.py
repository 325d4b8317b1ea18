"""Who is who: an id for each person that lasts through crossings and short occlusions."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.geometry.camera import Image
from gesture_spotting.pose.landmarks import PARTS, TORSO, Landmarks
from gesture_spotting.pose.networks.hands import Hands
from gesture_spotting.pose.tracking.motion import Motion
from gesture_spotting.pose.tracking.swaps import LONGEST_SWAP, unswapped

LONGEST_ABSENCE = 2.0  # seconds for which a hidden person keeps their id
TIME_CONSTANT = 0.4  # seconds over which a person's scale, velocity and colours are averaged
MAX_COST = 3.0

_ALONG, _ACROSS = (steps.ravel() for steps in np.mgrid[0.15:0.85:5j, 0.2:0.8:5j])
_PATCH = np.column_stack(
    [(1 - _ALONG) * (1 - _ACROSS), (1 - _ALONG) * _ACROSS, _ALONG * (1 - _ACROSS), _ALONG * _ACROSS]
)


class Person:
    """The latest pose of somebody, and steadier estimates of what jitters in single ones."""

    def __init__(self, number: int, time: float, pose: Landmarks, colours: Floats) -> None:
        self.id, self.pose, self.scale = number, pose, pose.scale
        self.motion = Motion(time, pose.centre)
        self.hands: Hands = [None, None]
        self._colours = colours
        self._count = 1
        self._last_unrepaired = time

    def cost(self, time: float, pose: Landmarks, colours: Floats) -> float:
        """How unlike this person a pose is, in place, size and clothes; each adds about 1 when surprising."""
        absence = time - self.motion.time
        place = np.linalg.norm(pose.centre - self.motion.predict(time, 1.0)) / self.scale / (0.3 + 0.5 * absence)
        # When the robot swerves or the video skips, somebody with the very same looks turns up a step or two away.
        jolt = 1.5 + math.dist(pose.centre, self.pose.centre) / self.scale / 1.5
        size = abs(math.log(pose.scale / self.scale)) / 0.5
        clothes = np.linalg.norm(colours - self._colours, axis=1).mean() / 50
        return float(min(place, jolt) + size + min(clothes, 1.5 + 3 * absence))

    def update(self, time: float, pose: Landmarks, colours: Floats) -> None:
        repaired = unswapped(pose, self.pose) if time - self._last_unrepaired <= LONGEST_SWAP else pose
        if repaired is pose:
            self._last_unrepaired = time
        self._count += 1
        share = max(1 - math.exp((self.motion.time - time) / TIME_CONSTANT), 1 / self._count)
        self.pose, self.motion = repaired, self.motion.corrected(time, pose.centre, share)
        self._colours = self._colours + share * (colours - self._colours)
        self.scale *= (pose.scale / self.scale) ** share


class People:
    """Matches poses to the people seen lately. A newcomer takes the next of `ids`."""

    def __init__(self, ids: Iterator[int]) -> None:
        self._ids = ids
        self._known: list[Person] = []

    def update(self, time: float, image: Image, poses: Sequence[Landmarks]) -> list[Person]:
        """The people in these poses, in order of id."""
        self._known = [person for person in self._known if time - person.motion.time <= LONGEST_ABSENCE]
        seen = [(pose, _colours(image, pose)) for pose in poses]
        costs = np.array([[person.cost(time, *each) for person in self._known] for each in seen])
        matches = _match(costs.reshape(len(seen), len(self._known)))
        for index, each in enumerate(seen):
            if index in matches:
                self._known[matches[index]].update(time, *each)
            else:
                self._known.append(Person(next(self._ids), time, *each))
        return [person for person in self._known if person.motion.time == time]


def _match(costs: Floats) -> dict[int, int]:
    """The column for each row that has a plausible one."""
    plausible = costs < MAX_COST
    rows, columns = np.nonzero(plausible)
    if len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
        from scipy.optimize import linear_sum_assignment  # a third of a second to import, and seldom needed

        rows, columns = linear_sum_assignment(np.minimum(costs, MAX_COST))
    return {int(row): int(column) for row, column in zip(rows, columns, strict=True) if plausible[row, column]}


def _colours(image: Image, pose: Landmarks) -> Floats:
    """The (2, 3) median colours of the torso and of the thighs."""
    points = _PATCH @ pose.pixels[[TORSO, PARTS["hip"] + PARTS["knee"]]]
    x, y = np.clip(points, 0, np.subtract(image.shape[1::-1], 1)).astype(int).transpose(2, 0, 1)
    return np.asarray(np.sort(image[y, x], axis=1)[:, len(_PATCH) // 2], dtype=float)
