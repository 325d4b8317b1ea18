"""The commander node: gestures in, goals or velocities out."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, override

from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import PointStamped
from gesture_spotting_msgs.msg import Activities, Gesture
from std_msgs.msg import Int32

from gesture_spotting.behaviour.commander import Command, Commander, CommanderSettings, Hold
from gesture_spotting.behaviour.driving import Point, Pose
from gesture_spotting.body import Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.transforms import TransformError
from gesture_spotting.io.messages import seconds
from gesture_spotting.nodes.commander.outputs import Nav2Goals, Output, Velocities
from gesture_spotting.nodes.common.health import Status
from gesture_spotting.nodes.common.managed import AUTOSTART, ManagedNode
from gesture_spotting.nodes.common.parameters import Option, Values, options_of
from gesture_spotting.nodes.common.topics import LATCHED
from gesture_spotting.nodes.common.transforms import TransformListener
from gesture_spotting.stamps import StampFilter, Step

NOBODY = -1
CONTROL_PERIOD = 0.05  # seconds
MAX_TRANSFORM_AGE = 0.5  # seconds

_OUTPUTS: dict[str, Callable[[ManagedNode], Output]] = {
    "nav2": Nav2Goals,
    "twist": Velocities,
    "twist_stamped": Velocities,
}
_SETTINGS = options_of(
    CommanderSettings(),
    polite_distance="No goal is nearer to the operator than this many metres.",
    max_goal_distance="A goal more metres than this from the robot is refused.",
    absence_timeout="Seconds out of view after which the operator loses control.",
    heartbeat_timeout="Seconds without `activities` after which the robot is held.",
    max_speed="Metres a second on `cmd_vel`.",
    max_turn_rate="Radians a second on `cmd_vel`.",
    drive_timeout="Seconds after which a drive on `cmd_vel` is given up.",
)


class CommanderNode(ManagedNode):
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "autostart": AUTOSTART,
        "output": Option("nav2", "nav2 publishes `goal_pose`; twist and twist_stamped publish `cmd_vel`."),
        "action": Option("navigate_to_pose", "Nav2's action, whose goals a stop cancels."),
        "fixed_frame": Option("odom", "The frame of the goals, which stands still and whose z is up."),
        "base_frame": Option("base_link", "The robot's frame, whose x is forward."),
        **_SETTINGS,
    }

    def __init__(self, **options: Any) -> None:
        super().__init__("commander_node", **options)

    @override
    def apply_parameters(self, values: Values) -> None:
        if values["output"] not in _OUTPUTS:
            raise GestureSpottingError(f"output must be one of {', '.join(_OUTPUTS)}, not {values['output']!r}")
        self._settings = CommanderSettings(**{name: values[name] for name in _SETTINGS})

    @override
    def start(self) -> None:
        self._commander, self._stamps = Commander(self._settings), StampFilter()
        self._transforms = TransformListener(self)
        self._output = _OUTPUTS[self.values["output"]](self)
        self._operators = self.advertise(Int32, "operator", LATCHED)
        self._announced: int | None = None
        self._fault = ""
        self.subscribe(Activities, "activities", self._on_activities)
        self.subscribe(Gesture, "gestures", self._on_gesture)
        self.every(CONTROL_PERIOD, self._control)

    @override
    def status(self) -> tuple[Status, Mapping[str, object]]:
        hold, operator = self._commander.update(self.now()), self._commander.operator
        lines = {"operator": "nobody" if operator is None else operator, "last gesture": self._commander.outcome}
        if (is_starting := math.isnan(self._stamps.latest)) or hold is Hold.NO_HEARTBEAT:
            return Status(DiagnosticStatus.ERROR, self.silence_on("activities", "the spotter node"), is_starting), lines
        if warning := self._fault or self._output.warning():
            return Status(DiagnosticStatus.WARN, warning), lines
        return Status(DiagnosticStatus.OK, f"held: {hold}" if hold else "running"), lines

    def _on_activities(self, message: Activities) -> None:
        if self._stamps.check(seconds(message.header.stamp)) is not Step.DROP:  # a frozen camera is no heartbeat
            held = [activity.label for activity in message.activities if activity.reported]
            self._commander.on_heartbeat(self.now(), message.people, held)

    def _on_gesture(self, gesture: Gesture) -> None:
        command = Command(gesture.person, gesture.label, self._point(gesture.place), self._point(gesture.target))
        before = self._commander.outcome
        if goal := self._commander.on_gesture(self.now(), command, self._robot()):
            self._output.go_to(goal.pose)
        self._control()
        if self._commander.outcome != before:
            self.get_logger().info(self._commander.outcome)

    def _control(self) -> None:
        now = self.now()
        is_held = self._commander.update(now) is not None
        self._output.update(self._commander.velocity(now, self._robot()), is_held=is_held)
        operator = NOBODY if self._commander.operator is None else self._commander.operator
        if operator != self._announced:
            self._announced = operator
            self._operators.publish(Int32(data=operator))

    def _robot(self) -> Pose | None:
        try:
            matrix, self._fault = self._fixed_from(self.values["base_frame"], self.now()), ""
        except TransformError as error:
            self._fault = str(error)
            return None
        return Pose(float(matrix[0, 3]), float(matrix[1, 3]), math.atan2(matrix[1, 0], matrix[0, 0]))

    def _point(self, message: PointStamped) -> Point | None:
        point = message.point
        if not math.isfinite(point.x + point.y + point.z):
            return None
        try:
            matrix = self._fixed_from(message.header.frame_id, seconds(message.header.stamp))
        except TransformError as error:
            self.get_logger().warning(str(error), throttle_duration_sec=10.0)
            return None
        x, y = (matrix[:2] @ (point.x, point.y, point.z, 1.0)).tolist()
        return x, y

    def _fixed_from(self, frame: str, stamp: float) -> Floats:
        return self._transforms.lookup(self.values["fixed_frame"], frame, stamp, max_age=MAX_TRANSFORM_AGE)
