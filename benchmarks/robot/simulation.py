"""A differential base with a pan-tilt head, run in step with the real nodes on simulated time."""

import itertools
import math
import os
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import rclpy
from geometry_msgs.msg import Twist
from gesture_spotting_msgs.msg import Bodies, Gesture
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.serialization import serialize_message
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from benchmarks.robot.people import RATE
from benchmarks.robot.rendering import render
from gesture_spotting.behaviour.driving import Pose, Velocity, bearing
from gesture_spotting.body import Body, CameraPose, Floats, Frame
from gesture_spotting.geometry.camera import LEVEL_FROM_OPTICAL, Intrinsics, rotation
from gesture_spotting.nodes.camera.node import CameraNode
from gesture_spotting.nodes.commander.node import CommanderNode
from gesture_spotting.nodes.common.convert import bodies_message, quaternion, stamp
from gesture_spotting.nodes.common.images import camera_info_message, image_message
from gesture_spotting.nodes.common.topics import LATCHED, STREAM
from gesture_spotting.nodes.common.transforms import transform_message
from gesture_spotting.nodes.feature.node import FeatureNode
from gesture_spotting.nodes.spotter.node import SpotterNode

# Joints with noise, straight to `bodies`; or rendered images through the camera node, with or without depth.
type Sensor = Literal["joints", "colour", "depth"]

LENS = Intrinsics.assumed(640, 480, 75.0)
HEAD_HEIGHT = 1.1  # metres
JOINT_NOISE = np.array([0.01, 0.005, 0.005])  # metres along the level axes, as the performer has by default
START = 1000.0  # seconds
_TRANSFORM_LEAD = 0.02  # seconds; transforms are sampled between images, so they have to be interpolated
_RUNS = itertools.count()


class Simulation:
    """The base obeys `cmd_vel`, or else `velocity`. Its head looks at `attention`, and sweeps and nods about it."""

    def __init__(self, sensor: Sensor, robot: Pose, *, commander: bool = False, bag: Path | None = None) -> None:
        self.robot, self.velocity, self.attention, self.time = robot, Velocity(), (0.0, 0.0), START
        self.gestures: list[Gesture] = []
        self.path = [robot]
        self._sensor, self._rng, self._cleanup = sensor, np.random.default_rng(0), ExitStack()
        self._finished: list[Header] = []
        self._executor = SingleThreadedExecutor()
        self._cleanup.callback(self._executor.shutdown)
        self._bag = bag and self._cleanup.enter_context(Writer(bag, version=9, storage_plugin=StoragePlugin.MCAP))
        self._connections: dict[str, Any] = {}
        self._start_nodes(commander)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def step(self, people: Sequence[Floats]) -> None:
        """Move on by one frame, in which people have these joints (J, 3), and wait until the nodes are done with it."""
        self.robot, self.time = self._robot_after(1 / RATE), self.time + 1 / RATE
        self.path.append(self.robot)
        self._publish_transforms()
        header = Header(stamp=stamp(self.time), frame_id="lens")
        self._outputs["clock"].publish(Clock(clock=header.stamp))
        fixed_from_optical = np.linalg.multi_dot([*self._links(0.0), _pose(LEVEL_FROM_OPTICAL)])
        if self._sensor == "joints":
            self._publish("bodies", self._bodies(header, people, fixed_from_optical))
        else:
            image, depth = render(people, fixed_from_optical, LENS)
            self._publish("camera_info", camera_info_message(header, LENS))
            if self._sensor == "depth":
                millimetres = np.nan_to_num(depth * 1000, posinf=0).astype(np.uint16)
                self._publish("depth", image_message(header, millimetres))
            self._publish("image", image_message(header, image))
        self._spin_until(lambda: self._finished[-1:] == [header])

    def play(self, *people: Floats) -> list[Gesture]:
        """Step through the people's joints (T, J, 3), for as long as the first's last, and return the new events."""
        before = len(self.gestures)
        for frame in range(len(people[0])):
            self.step([joints[min(frame, len(joints) - 1)] for joints in people])
        return self.gestures[before:]

    def _start_nodes(self, commander: bool) -> None:
        remappings = [word for name in ("tf", "tf_static", "clock") for word in ("-r", f"/{name}:={name}")]
        place = {"namespace": f"/simulation_{os.getpid()}_{next(_RUNS)}", "cli_args": ["--ros-args", *remappings]}
        values = {"use_sim_time": True, "fixed_frame": "odom", "output": "twist"}
        overrides = [Parameter(name, value=value) for name, value in values.items()]
        kinds = [SpotterNode, FeatureNode, *[CameraNode] * (self._sensor != "joints"), *[CommanderNode] * commander]
        self.node = node = rclpy.create_node("simulation", **place)
        stages = [kind(parameter_overrides=overrides, **place) for kind in kinds]
        for each in (node, *stages):
            self._executor.add_node(each)
            self._cleanup.callback(each.destroy_node)
        for stage in stages:
            stage.autostart()
        node.create_subscription(Header, "frame_done", self._finished.append, STREAM)
        node.create_subscription(Gesture, "gestures", self.gestures.append, STREAM)
        node.create_subscription(Twist, "cmd_vel", self._on_velocity, STREAM)
        colour = {"image": Image, "camera_info": CameraInfo}
        inputs = {"joints": {"bodies": Bodies}, "colour": colour, "depth": colour | {"depth": Image}}[self._sensor]
        topics = inputs | {"clock": Clock, "tf": TFMessage, "tf_static": TFMessage}
        self._outputs = {
            topic: node.create_publisher(kind, topic, LATCHED if topic == "tf_static" else STREAM)
            for topic, kind in topics.items()
        }
        self._spin_until(lambda: all(self._outputs[topic].get_subscription_count() for topic in inputs))
        self._publish("tf_static", transform_message(stamp(START), "head", "lens", _pose(LEVEL_FROM_OPTICAL)))
        self._publish_transforms()
        settled = time.monotonic() + 0.5
        self._spin_until(lambda: time.monotonic() > settled)

    def _on_velocity(self, twist: Twist) -> None:
        self.velocity = Velocity(twist.linear.x, twist.angular.z)

    def _robot_after(self, seconds: float) -> Pose:
        (x, y, heading), (travel, turn) = self.robot, np.multiply(self.velocity, seconds).tolist()
        return Pose(
            x + travel * math.cos(heading + turn / 2), y + travel * math.sin(heading + turn / 2), heading + turn
        )

    def _links(self, ahead: float) -> tuple[Floats, Floats]:
        """The (4, 4) transforms odom-from-base and base-from-head, so many seconds from now."""
        robot, phase = self._robot_after(ahead), self.time + ahead - START
        pan = bearing(robot.point, self.attention) - robot.heading + math.radians(10) * math.sin(1.1 * phase)
        tilt = math.radians(5) * math.sin(1.7 * phase)
        base = _pose(rotation(2, robot.heading), (robot.x, robot.y, 0))
        return base, _pose(rotation(2, pan) @ rotation(1, tilt), (0, 0, HEAD_HEIGHT))

    def _publish_transforms(self) -> None:
        moment, (base, head) = stamp(self.time + _TRANSFORM_LEAD), self._links(_TRANSFORM_LEAD)
        message = transform_message(moment, "odom", "base_link", base)
        message.transforms += transform_message(moment, "base_link", "head", head).transforms
        self._publish("tf", message)

    def _bodies(self, header: Header, people: Sequence[Floats], fixed_from_optical: Floats) -> Bodies:
        forward, eye = fixed_from_optical[:3, 2], fixed_from_optical[:3, 3]
        turn, bodies = rotation(2, math.atan2(forward[1], forward[0])), []
        for person, joints in enumerate(people):
            seen = (joints - eye) @ turn + self._rng.normal(size=joints.shape) * JOINT_NOISE
            bodies.append(Body(person, seen, np.isfinite(seen[:, 0]).astype(float)))
        frame = Frame(self.time, tuple(bodies), CameraPose(_pose(turn, eye), "odom"))
        return bodies_message(header, quaternion(turn.T @ fixed_from_optical[:3, :3]), frame)

    def _publish(self, topic: str, message: Any) -> None:
        self._outputs[topic].publish(message)
        if self._bag:
            if topic not in self._connections:
                kind = f"{type(message).__module__.partition('.')[0]}/msg/{type(message).__name__}"
                types = get_typestore(Stores.ROS2_JAZZY)
                self._connections[topic] = self._bag.add_connection(f"/{topic}", kind, typestore=types)
            self._bag.write(self._connections[topic], round(self.time * 1e9), serialize_message(message))

    def _spin_until(self, condition: Any) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError("the nodes do not answer")
            self._executor.spin_once(timeout_sec=0.05)


def _pose(turn: Floats, shift: Sequence[float] = (0, 0, 0)) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = turn, shift
    return matrix
