"""Who is obeyed, where the robot is to go, and when it must stand still."""

import math
from collections.abc import Collection
from dataclasses import dataclass, fields
from enum import StrEnum

from gesture_spotting.behaviour.driving import Driver, Goal, Point, Pose, Velocity, goal_near
from gesture_spotting.errors import GestureSpottingError

SHORTEST_HOLD = 1.0  # seconds that a stop lasts after it was last seen
MAX_POINTING_DISTANCE = 5.0  # metres from the person; an arm that points further gives a direction, not a place
_POINTING = ("point_down", "point_left", "point_right")  # a place far to one side is reported as one of the last two
_CLEARANCE = 0.75  # of the polite distance, when passing the operator


@dataclass(frozen=True, kw_only=True)
class CommanderSettings:
    polite_distance: float = 1.2  # metres; no goal is nearer to the operator
    max_goal_distance: float = 10.0  # metres from the robot
    absence_timeout: float = 30.0  # seconds out of view after which the operator loses control
    heartbeat_timeout: float = 1.0  # seconds without a frame after which the robot is held
    max_speed: float = 0.3  # metres a second
    max_turn_rate: float = 0.6  # radians a second
    drive_timeout: float = 60.0  # seconds after which `velocity` gives up a goal

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self)):
            if not 0 < getattr(self, name) < math.inf:
                raise GestureSpottingError(f"{name} must be above zero, not {getattr(self, name)}")


@dataclass(frozen=True)
class Command:
    """A gesture, with its points (x, y) in metres in the fixed frame, or None where they are unknown."""

    person: int
    label: str
    place: Point | None = None  # the person's
    target: Point | None = None  # where they point


class Hold(StrEnum):
    """Why the robot must stand still."""

    STOP = "somebody signals stop"
    NO_HEARTBEAT = "perception has gone quiet"


class Commander:
    """`raise_hand` takes control and `wave` hands it back. The operator sets a goal by `come` or pointing.

    Anybody's `stop` drops the goal and holds the robot, and so does a lost heartbeat. It does not move on by itself
    afterwards. `now` is in seconds on any clock; a jump of it, either way, counts as a lost heartbeat.
    """

    def __init__(self, settings: CommanderSettings | None = None) -> None:
        self.settings = settings or CommanderSettings()
        self.operator: int | None = None
        self.outcome = ""  # what came of the latest gesture, in words
        self._driver: Driver | None = None
        self._heartbeat: float | None = None
        self._operator_seen = self._stop_seen = self._goal_set = -math.inf

    def on_heartbeat(self, now: float, people: Collection[int], held: Collection[str]) -> None:
        """Take one frame: the ids of everybody in view, and the reported gestures that are still held."""
        self.update(now)
        self._heartbeat = now
        if self.operator in people:
            self._operator_seen = now
        if "stop" in held:
            self._stop(now)

    def on_gesture(self, now: float, command: Command, robot: Pose | None) -> Goal | None:
        """Take one event, and return the goal that it sets, if any. `robot` is None if its pose is unknown."""
        hold, goal = self.update(now), None
        if command.label == "stop":
            self._stop(now)
            outcome = "holding"
        elif command.label == "raise_hand" and self.operator in (None, command.person):
            self.operator, self._operator_seen, outcome = command.person, now, "they have control"
        elif command.label not in ("raise_hand", "wave", "come", *_POINTING):
            return None
        elif command.person != self.operator:
            outcome = "ignored, since they do not have control"
        elif command.label == "wave":
            self.operator, outcome = None, "they have handed control back"
        elif hold or self._heartbeat is None:
            outcome = f"ignored, since {hold or Hold.NO_HEARTBEAT}"
        else:
            goal, outcome = self._set_goal(now, command, robot)
        self.outcome = f"{command.label} from person {command.person}: {outcome}"
        return goal

    def update(self, now: float) -> Hold | None:
        """Let time pass, and say why the robot must stand still, if it must."""
        if now - self._operator_seen > self.settings.absence_timeout:
            self.operator = None
        if self._heartbeat is not None and abs(now - self._heartbeat) > self.settings.heartbeat_timeout:
            self.operator = self._driver = None  # a tracker that restarts may give the id to somebody else
            return Hold.NO_HEARTBEAT
        return Hold.STOP if 0 <= now - self._stop_seen < SHORTEST_HOLD else None

    def velocity(self, now: float, robot: Pose | None) -> Velocity | None:
        """For a robot with no planner: the velocity toward the goal, zero while held, and None with nothing to do.

        The goal is given up if the robot's pose is unknown.
        """
        if self.update(now):
            return Velocity()
        can_drive = now - self._goal_set < self.settings.drive_timeout
        velocity = self._driver.steer(robot) if self._driver and robot and can_drive else None
        if velocity is None:
            self._driver = None
        return velocity

    def _stop(self, now: float) -> None:
        self._stop_seen, self._driver = now, None

    def _set_goal(self, now: float, command: Command, robot: Pose | None) -> tuple[Goal | None, str]:
        settings, person = self.settings, command.place
        if robot is None or person is None:
            return None, f"ignored, since the position of {'the person' if robot else 'the robot'} is unknown"
        if command.label == "come":
            goal = goal_near(person, robot.point, min(settings.polite_distance, math.dist(person, robot.point)))
        elif command.target and math.dist(person, command.target) <= MAX_POINTING_DISTANCE:
            goal = goal_near(person, command.target, max(settings.polite_distance, math.dist(person, command.target)))
        else:
            return None, "ignored, since their arm does not point at the floor near them"
        if (distance := math.dist(robot.point, goal.pose.point)) > settings.max_goal_distance:
            return None, f"ignored, since the goal is {distance:.1f} m away"
        limits = Velocity(settings.max_speed, settings.max_turn_rate)
        self._driver = Driver(goal, clearance=_CLEARANCE * settings.polite_distance, limits=limits)
        self._goal_set = now
        return goal, f"going to ({goal.pose.x:.2f}, {goal.pose.y:.2f})"
