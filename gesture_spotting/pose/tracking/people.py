"""Who is who: an id for each person that lasts through crossings, occlusions and a walk out of view."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.pose.depth import DepthCorrection
from gesture_spotting.pose.landmarks import PARTS, Landmarks
from gesture_spotting.pose.networks.hands import Hands
from gesture_spotting.pose.tracking.appearance import Appearance
from gesture_spotting.pose.tracking.liveness import Liveness
from gesture_spotting.pose.tracking.motion import Motion
from gesture_spotting.pose.tracking.swaps import LONGEST_SWAP, unswapped
from gesture_spotting.pose.view import View

LONGEST_ABSENCE = 3.0  # seconds for which a hidden person is expected where they were
MEMORY = 120.0  # seconds for which somebody who has left is remembered
MAX_REMEMBERED = 64
PROBATION = 3.0  # seconds in which a newcomer may yet be recognised
TIME_CONSTANT = 0.4  # seconds over which a person's scale and velocity are averaged
MAX_COST = 3.0
CHANGED = 1.2  # a distance in appearance beyond which a track may have passed to somebody else


class Person:
    """The latest pose of somebody, and steadier estimates of what jitters in single ones."""

    def __init__(self, number: int, time: float, pose: Landmarks, appearance: Appearance) -> None:
        self.id, self.pose, self.scale, self.appearance, self.arrived = number, pose, pose.scale, appearance, time
        self.motion = Motion(time, pose.centre)
        self.hands: Hands = [None, None]
        self.liveness = Liveness()
        self.size: float | None = None  # over that of the average adult whom the network assumes, if depth has told
        self.correction = DepthCorrection()
        self.change = 0.0  # the distance of their latest appearance from their usual one
        self._unobstructed = pose  # the last pose with nobody passing in front
        self._count = 1
        self._last_unrepaired = time

    def cost(self, time: float, pose: Landmarks, appearance: Appearance) -> float:
        """How unlike this person a pose is, in place, size and clothes; each adds about 1 when surprising."""
        absence = time - self.motion.time
        if absence > LONGEST_ABSENCE:
            return MAX_COST
        offset = min(math.dist(pose.centre, at) for at in (self.pose.centre, self.motion.predict(time, 1.0)))
        place = offset / self.scale / (0.3 + 0.5 * absence)
        # When the robot swerves or the video skips, somebody with the very same looks turns up a step or two away.
        jolt = 1.5 + math.dist(pose.centre, self.pose.centre) / self.scale / 1.5
        size = abs(math.log(pose.scale / self.scale)) / 0.5
        clothes = self.appearance.distance(appearance) * (1.3 + absence)
        return min(place, jolt) + size + min(clothes, 1.5 + 3 * absence)

    def update(self, time: float, pose: Landmarks, appearance: Appearance) -> None:
        repaired = unswapped(pose, self.pose) if time - self._last_unrepaired <= LONGEST_SWAP else pose
        if repaired is pose:
            self._last_unrepaired = time
        self._count += 1
        share = max(1 - math.exp((self.motion.time - time) / TIME_CONSTANT), 1 / self._count)
        self.pose, self.motion = repaired, self.motion.corrected(time, pose.centre, share)
        self.scale *= (pose.scale / self.scale) ** share
        self.change = self.appearance.distance(appearance)
        self.appearance = self.appearance.blended(appearance, 0.1 if self.change > CHANGED else 1.0)

    def is_obscured(self, others: Sequence["Person"]) -> bool:
        """Whether a lifted arm has dropped just as somebody passes in front. The network then mixes up their limbs."""
        if not any(other.is_passing(self) for other in others):
            self._unobstructed = self.pose
            return False
        drops = (self.pose.world - self._unobstructed.world)[PARTS["wrist"], 1]
        return any(self._unobstructed.is_lifted(side) and drops[side] > 0.2 for side in (0, 1))

    def is_passing(self, behind: "Person") -> bool:
        gap = abs(self.pose.centre[0] - behind.pose.centre[0]) / self.scale
        speed = abs(self.motion.velocity[0] - behind.motion.velocity[0]) / self.scale
        return bool(self.scale > 0.95 * behind.scale and gap < 0.9 and speed > 0.3)

    def difference(self, other: "Person") -> float:
        """Under 1 if both may be one person: the same clothes and, where depth has measured it, the same size."""
        size = abs(math.log(self.size / other.size)) / 0.15 if self.size and other.size else 0.0
        return max(self.appearance.distance(other.appearance, strict=True), size)


class People:
    """Matches poses to the people seen lately. A newcomer takes the next of `ids`."""

    def __init__(self, ids: Iterator[int]) -> None:
        self._ids = ids
        self._known: list[Person] = []

    def update(self, view: View, poses: Sequence[Landmarks]) -> list[Person]:
        """The people in these poses, in order of id, but for those who are obscured."""
        time = view.time
        self._forget(time)
        seen = [(pose, Appearance.of(view.image, pose)) for pose in poses]
        costs = np.array([[person.cost(time, *each) for person in self._known] for each in seen])
        matches = _match(costs.reshape(len(seen), len(self._known)))
        for index, each in enumerate(seen):
            if index in matches:
                self._known[matches[index]].update(time, *each)
            else:
                self._known.append(Person(next(self._ids), time, *each))
        present = [person for person in self._known if person.motion.time == time]
        shown = []
        for person in present:
            others = [other for other in present if other is not person]
            self._recognise(person, time)
            person.liveness.update(view, person.pose, [other.pose for other in others])
            if not person.is_obscured(others):
                shown.append(person)
        return sorted(shown, key=lambda person: person.id)

    def forget_images(self) -> None:
        """The next image cannot be compared with earlier ones."""
        for person in self._known:
            person.hands = [None, None]
            person.liveness.forget_image()

    def _forget(self, time: float) -> None:
        """Somebody who was only glimpsed is forgotten soon."""
        kept = [
            person
            for person in self._known
            if time - person.motion.time <= (MEMORY if person.motion.time - person.arrived > 0.5 else LONGEST_ABSENCE)
        ]
        self._known = sorted(kept, key=lambda person: -person.motion.time)[:MAX_REMEMBERED]

    def _recognise(self, newcomer: Person, time: float) -> None:
        """Give a newcomer the id of the one earlier person whom they plainly are."""
        age = time - newcomer.arrived
        # A change of id in the middle of a gesture would report it twice.
        if age > PROBATION or (age > 0.4 and (newcomer.pose.is_lifted(0) or newcomer.pose.is_lifted(1))):
            return
        candidates = [
            (person.difference(newcomer), person)
            for person in self._known
            if person.arrived < newcomer.arrived and (person.motion.time < newcomer.arrived or person.change > CHANGED)
        ]
        candidates.sort(key=lambda candidate: candidate[0])
        if not candidates or candidates[0][0] >= 1 or any(each < 1.5 * candidates[0][0] for each, _ in candidates[1:]):
            return
        person = candidates[0][1]
        newcomer.id, newcomer.arrived, newcomer.appearance = person.id, person.arrived, person.appearance
        if person.motion.time == time:  # their track has followed a passer-by
            person.id, person.arrived = next(self._ids), time
            person.appearance = person.appearance._replace(seen=0 * person.appearance.seen)
        else:
            self._known.remove(person)


def _match(costs: Floats) -> dict[int, int]:
    """The column for each row that has a plausible one."""
    plausible = costs < MAX_COST
    rows, columns = np.nonzero(plausible)
    if len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
        from scipy.optimize import linear_sum_assignment  # a third of a second to import, and seldom needed

        rows, columns = linear_sum_assignment(np.minimum(costs, MAX_COST))
    return {int(row): int(column) for row, column in zip(rows, columns, strict=True) if plausible[row, column]}
