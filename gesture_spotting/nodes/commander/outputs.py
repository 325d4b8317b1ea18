"""The two ways to move a robot: goals for Nav2, and velocities for a base."""

import math
import time
from typing import Protocol

from action_msgs.srv import CancelGoal
from geometry_msgs.msg import Point, PoseStamped, Quaternion, Twist, TwistStamped, Vector3
from geometry_msgs.msg import Pose as PoseMessage
from rclpy.duration import Duration
from std_msgs.msg import Header

from gesture_spotting.behaviour.driving import Pose, Velocity
from gesture_spotting.nodes.common.managed import ManagedNode

_CANCEL_PERIOD = 0.25  # seconds


class Output(Protocol):
    def go_to(self, goal: Pose) -> None:
        """Called once for each new goal."""

    def update(self, velocity: Velocity | None, *, is_held: bool) -> None:
        """Called many times a second."""

    def warning(self) -> str:
        """Why the robot would not obey, if that is known."""


class Nav2Goals:
    """Publishes `goal_pose`, from which Nav2's bt_navigator makes a goal of its `navigate_to_pose` action."""

    def __init__(self, node: ManagedNode) -> None:
        self._node = node
        self._goals = node.advertise(PoseStamped, "goal_pose")
        self._canceller = node.create_client(CancelGoal, f"{node.values['action']}/_action/cancel_goal")
        node.while_active.callback(node.destroy_client, self._canceller)
        self._cancelled = -math.inf
        self._request = None

    def go_to(self, goal: Pose) -> None:
        header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._node.values["fixed_frame"])
        turn = Quaternion(z=math.sin(goal.heading / 2), w=math.cos(goal.heading / 2))
        pose = PoseMessage(position=Point(x=goal.x, y=goal.y), orientation=turn)
        self._goals.publish(PoseStamped(header=header, pose=pose))

    def update(self, velocity: Velocity | None, *, is_held: bool) -> None:
        # Again and again, because a goal may still be on its way, or come from another node.
        now = time.monotonic()
        if is_held and now - self._cancelled >= _CANCEL_PERIOD and self._canceller.service_is_ready():
            if self._request and not self._request.done():
                self._canceller.remove_pending_request(self._request)
            self._cancelled = now
            self._request = self._canceller.call_async(CancelGoal.Request())  # no id and no stamp means all goals

    def warning(self) -> str:
        if not self._canceller.service_is_ready():
            action = self._node.values["action"]
            return f"nothing serves the action {action}: start Nav2, or set `output` to twist or twist_stamped"
        return "" if self._goals.get_subscription_count() else f"nothing subscribes to {self._goals.topic_name}"


class Velocities:
    """Publishes `cmd_vel` while driving or held, and then one zero, so that a multiplexer can pass on to others."""

    def __init__(self, node: ManagedNode) -> None:
        self._node, self._is_stamped = node, node.values["output"] == "twist_stamped"
        self._publisher = node.advertise(TwistStamped if self._is_stamped else Twist, "cmd_vel")
        self._is_commanding = False
        node.while_active.callback(self._publisher.wait_for_all_acked, Duration(seconds=1))
        node.while_active.callback(self.update, None, is_held=False)

    def go_to(self, goal: Pose) -> None:
        pass

    def update(self, velocity: Velocity | None, *, is_held: bool) -> None:
        if velocity is not None or self._is_commanding:
            forward, turn = velocity or Velocity()
            twist = Twist(linear=Vector3(x=forward), angular=Vector3(z=turn))
            header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._node.values["base_frame"])
            self._publisher.publish(TwistStamped(header=header, twist=twist) if self._is_stamped else twist)
        self._is_commanding = velocity is not None

    def warning(self) -> str:
        if self._publisher.get_subscription_count():
            return ""
        kind, other = ("TwistStamped", "twist") if self._is_stamped else ("Twist", "twist_stamped")
        return f"nothing takes {kind} on {self._publisher.topic_name}: remap it, or set `output` to {other}"
