"""Drive a robot by gestures: `python examples/follow_gestures.py`.

Whoever raises a hand is obeyed: `come` drives up to them, and pointing drives a metre that way. Anybody may say
`stop`. The camera is taken to look straight ahead. Moves are timed and see no obstacles, so on a real robot send
`cmd_vel` through a collision monitor.
"""

import math
import signal
import time

import rclpy
from geometry_msgs.msg import Twist, Vector3
from gesture_spotting_msgs.msg import Activities, Gesture
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

SPEED, TURN_RATE = 0.3, 0.6  # m/s, rad/s
PERSONAL_SPACE = 1.2  # m
QUIET_AFTER = 0.5  # s without input, after which the robot stops
ATTENTION_SPAN = 30.0  # s without a gesture from the operator, after which somebody else may take over


class Pilot:
    """Decides the velocity. Times are seconds on any steady clock."""

    def __init__(self) -> None:
        self._operator: int | None = None
        self._heard = self._addressed = -math.inf
        self._stop_is_held = False
        self._halt()

    def on_activities(self, message: Activities, now: float) -> None:
        self._stop_if_quiet(now)
        self._heard = now
        self._stop_is_held = any(activity.label == "stop" and activity.reported for activity in message.activities)
        if self._stop_is_held:
            self._halt()

    def on_gesture(self, gesture: Gesture, now: float) -> None:
        self._stop_if_quiet(now)
        if now - self._addressed > ATTENTION_SPAN:
            self._operator = None
        if gesture.label == "raise_hand" and self._operator is None:
            self._operator = gesture.person
        if gesture.label == "stop":
            self._halt()
        elif gesture.person == self._operator and not self._stop_is_held:
            self._addressed = now
            if gesture.label == "come":
                self._go(gesture.position, math.hypot(gesture.position.x, gesture.position.z) - PERSONAL_SPACE, now)
            elif gesture.label in ("point_left", "point_right"):
                self._go(gesture.direction, 1.0, now)

    def velocity(self, now: float) -> Twist:
        self._stop_if_quiet(now)
        if now < self._turn_until:
            return Twist(angular=Vector3(z=self._turn_rate))
        return Twist(linear=Vector3(x=SPEED if now < self._drive_until else 0.0))

    def _go(self, toward: Vector3, distance: float, now: float) -> None:
        angle = math.atan2(-toward.x, toward.z)  # the optical frame is x right, z forward
        if math.isfinite(angle + distance):
            self._turn_rate = math.copysign(TURN_RATE, angle)
            self._turn_until = now + abs(angle) / TURN_RATE
            self._drive_until = self._turn_until + distance / SPEED

    def _halt(self) -> None:
        self._turn_until = self._drive_until = -math.inf

    def _stop_if_quiet(self, now: float) -> None:
        if now - self._heard > QUIET_AFTER:
            self._operator = None  # a restarted camera node gives out the same ids again
            self._halt()


def main() -> None:
    # Without rclpy's signal handlers, the last command can still be sent.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    for number in (signal.SIGINT, signal.SIGTERM):  # a shell's background job starts with SIGINT ignored
        signal.signal(number, signal.default_int_handler)
    node, pilot = Node("follow_gestures"), Pilot()
    commands = node.create_publisher(Twist, "cmd_vel", 1)
    node.create_subscription(Gesture, "gestures", lambda m: pilot.on_gesture(m, time.monotonic()), 10)
    node.create_subscription(Activities, "activities", lambda m: pilot.on_activities(m, time.monotonic()), 1)
    node.create_timer(0.05, lambda: commands.publish(pilot.velocity(time.monotonic())))
    try:
        rclpy.spin(node)
    except KeyboardInterrupt:
        pass
    finally:
        commands.publish(Twist())


if __name__ == "__main__":
    main()
