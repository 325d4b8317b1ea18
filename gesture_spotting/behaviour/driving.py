"""Where to stand, and how to get there on a robot that has no planner.

Everything is in the plane of a fixed frame: metres, and radians anticlockwise from its x axis.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

type Point = tuple[float, float]

POSITION_TOLERANCE = 0.1  # metres
HEADING_TOLERANCE = 0.1  # radians
_TURN_GAIN = 2.0  # per second
_APPROACH_GAIN = 1.5  # per second
_DRIVING_CONE = math.radians(40)  # further off course than this, the robot turns on the spot


class Pose(NamedTuple):
    x: float
    y: float
    heading: float

    @property
    def point(self) -> Point:
        return self.x, self.y


class Velocity(NamedTuple):
    forward: float = 0.0  # metres a second
    turn: float = 0.0  # radians a second


@dataclass(frozen=True)
class Goal:
    pose: Pose
    person: Point  # where the operator stood when they gave it


def bearing(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])


def goal_near(person: Point, toward: Point, distance: float) -> Goal:
    """Stand `distance` from the person in the direction of `toward`, and face them, so as to see the next command."""
    outward = bearing(person, toward)
    x, y = person[0] + distance * math.cos(outward), person[1] + distance * math.sin(outward)
    return Goal(Pose(x, y, math.remainder(outward + math.pi, math.tau)), person)


class Driver:
    """Steers a differential base to one goal. The only obstacle that it knows is the person, whom it goes round."""

    def __init__(self, goal: Goal, *, clearance: float, limits: Velocity) -> None:
        self._goal, self._clearance, self._limits = goal, clearance, limits
        self._is_in_place = False  # it stays so, or turning on the spot could start the approach again

    def steer(self, robot: Pose) -> Velocity | None:
        """The velocity for a robot at this pose, or None once it has arrived."""
        distance = math.dist(robot.point, self._goal.pose.point)
        self._is_in_place |= distance < POSITION_TOLERANCE
        course = self._goal.pose.heading if self._is_in_place else self._course(robot.point, distance)
        error = math.remainder(course - robot.heading, math.tau)
        turn = math.copysign(min(_TURN_GAIN * abs(error), self._limits.turn), error)
        if self._is_in_place:
            return Velocity(0.0, turn) if abs(error) > HEADING_TOLERANCE else None
        speed = min(_APPROACH_GAIN * distance, self._limits.forward)
        return Velocity(speed * max(1 - abs(error) / _DRIVING_CONE, 0.0), turn)

    def _course(self, robot: Point, distance: float) -> float:
        """Straight to the goal, or along the tangent to a circle round the person if that lies in the way."""
        direct, to_person = bearing(robot, self._goal.pose.point), bearing(robot, self._goal.person)
        apart = max(math.dist(robot, self._goal.person), self._clearance)
        half_angle, offset = math.asin(self._clearance / apart), math.remainder(direct - to_person, math.tau)
        is_blocked = abs(offset) < half_angle and distance > apart * math.cos(half_angle)
        return to_person + math.copysign(half_angle, offset) if is_blocked else direct
