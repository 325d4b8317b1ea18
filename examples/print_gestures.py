"""The start of a behaviour of your own: `python examples/print_gestures.py`. It needs only gesture_spotting_msgs."""

import math
from contextlib import suppress

import rclpy
from gesture_spotting_msgs.msg import Gesture
from rclpy.executors import ExternalShutdownException


def on_gesture(gesture: Gesture) -> None:
    line = f"person {gesture.person}: {gesture.label} ({gesture.confidence:.2f})"
    if not math.isnan((target := gesture.target.point).x):
        line += f", at ({target.x:.2f}, {target.y:.2f}, {target.z:.2f}) in {gesture.target.header.frame_id}"
    print(line, flush=True)


def main() -> None:
    rclpy.init()
    node = rclpy.create_node("print_gestures")
    node.create_subscription(Gesture, "gestures", on_gesture, 10)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)


if __name__ == "__main__":
    main()
