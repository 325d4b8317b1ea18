"""The robot's transforms, from /tf and /tf_static."""

import threading
import time
from contextlib import suppress
from functools import partial
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Transform, TransformStamped, Vector3
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosbags.serde import SerdeError
from std_msgs.msg import Header

from gesture_spotting.body import Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.transforms import MAX_WAIT, TransformBuffer, TransformPending
from gesture_spotting.nodes.common.convert import quaternion, xyz
from gesture_spotting.nodes.common.managed import ManagedNode

# Best effort hears publishers of either reliability.
MOVING = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
STATIC = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def transform_message_type() -> type:
    """`tf2_msgs/TFMessage`, which only a node that uses transforms needs."""
    try:
        from tf2_msgs.msg import TFMessage
    except ImportError as error:
        raise GestureSpottingError("`fixed_frame` needs tf2_msgs: install ros-$ROS_DISTRO-tf2-msgs") from error
    return TFMessage  # type: ignore[no-any-return]


def transform_message(stamp: Time, parent: str, child: str, matrix: Floats) -> Any:
    """A `TFMessage` of one (4, 4) transform, parent-from-child."""
    transform = Transform(translation=xyz(Vector3, matrix[:3, 3]), rotation=quaternion(matrix[:3, :3]))
    stamped = TransformStamped(header=Header(stamp=stamp, frame_id=parent), child_frame_id=child, transform=transform)
    return transform_message_type()(transforms=[stamped])


class TransformListener:
    """Listens for as long as the node is active. Any thread may look a transform up."""

    def __init__(self, node: ManagedNode) -> None:
        from rosbags.typesys import Stores, get_typestore

        self._buffer, self._changed, kind = TransformBuffer(), threading.Condition(), transform_message_type()
        self._types = get_typestore(Stores.ROS2_JAZZY)  # reads a robot's many joints three times as fast as rclpy
        node.subscribe(kind, "/tf_static", partial(self._add, static=True), STATIC, raw=True)
        node.subscribe(kind, "/tf", partial(self._add, static=False), MOVING, raw=True)

    def lookup(self, target: str, source: str, stamp: float, *, max_age: float = 0.0) -> Floats:
        """As `TransformBuffer.lookup`."""
        with self._changed:
            return self._buffer.lookup(target, source, stamp, max_age=max_age)

    def wait_for(self, target: str, source: str, stamp: float) -> Floats:
        """The same, but it waits for a sample that is about to come, so the executor's thread must not call it."""
        deadline = time.monotonic() + MAX_WAIT
        with self._changed:
            while True:
                try:
                    return self._buffer.lookup(target, source, stamp)
                except TransformPending:
                    if not self._changed.wait(deadline - time.monotonic()):
                        raise

    def _add(self, data: bytes, *, static: bool) -> None:
        with self._changed, suppress(SerdeError):  # a lookup then names the transform that is missing
            self._buffer.add_message(self._types.deserialize_cdr(data, "tf2_msgs/msg/TFMessage"), static=static)
            self._changed.notify_all()
