"""Runs the nodes as processes on loopback, and listens as a behaviour node would."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack

import rclpy
from gesture_spotting_msgs.msg import Gesture
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.messages import seconds
from gesture_spotting.nodes.common.topics import STREAM
from gesture_spotting.nodes.dds import isolate
from gesture_spotting.nodes.processes import running


def listen_to_nodes(executables: Mapping[str, Mapping[str, object]]) -> Iterator[tuple[float, int, str, float]]:
    """Start these executables with their parameters. Yield each event's time, person, label and confidence.

    It ends when the player does, if there is one.
    """
    isolate()
    namespace = f"/demo_{os.getpid()}"
    with ExitStack() as stack:
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        stack.callback(rclpy.shutdown)
        node = rclpy.create_node("listener", namespace=namespace)
        stack.callback(node.destroy_node)
        heard: list[Gesture] = []
        node.create_subscription(Gesture, "gestures", heard.append, STREAM)
        processes = {name: stack.enter_context(running(name, namespace, p)) for name, p in executables.items()}
        ended: dict[str, int] = {}
        while True:
            _spin_for(node, 0.2)
            while heard:
                gesture = heard.pop(0)
                yield seconds(gesture.header.stamp), gesture.person, gesture.label, gesture.confidence
            if ended:
                break
            ended = {name: code for name, process in processes.items() if (code := process.poll()) is not None}
    if failed := [name for name, code in ended.items() if code]:
        raise GestureSpottingError(f"{failed[0]} stopped, for the reason above")


def _spin_for(node: Node, duration: float) -> None:
    end = time.monotonic() + duration
    while (left := end - time.monotonic()) > 0:
        rclpy.spin_once(node, timeout_sec=left)
