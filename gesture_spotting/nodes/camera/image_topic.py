"""A subscription that suits whatever camera driver is there."""

from collections.abc import Callable
from typing import NamedTuple

from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription, SubscriptionEventCallbacks
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from gesture_spotting.geometry.camera import Image as Pixels
from gesture_spotting.io.imaging.images import ImageDecoder
from gesture_spotting.nodes.common.stage import Stage

_KINDS = {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage}


class _Publisher(NamedTuple):
    topic: str
    kind: type
    reliability: ReliabilityPolicy


class ImageTopic:
    """Follows the publisher of `image`, or else of `image/compressed`, in type and reliability.

    No fixed choice would do: a reliable subscriber hears nothing from a best-effort camera, and a best-effort one
    loses large images that a reliable camera would have sent again.
    """

    def __init__(self, node: Stage, callback: Callable[[Header, Callable[[], Pixels]], None]) -> None:
        self._node, self._callback = node, callback
        self._decode = ImageDecoder()
        self._topic = node.resolve_topic_name("image")
        self._followed: _Publisher | None = None
        self._subscription: Subscription | None = None
        node.every(0.25, self._follow)
        node.while_active.callback(self._unsubscribe)

    def explain_silence(self) -> str:
        if found := self._find_publisher():
            return f"nothing arrives on {found.topic}: the camera has stopped, or its images are lost on the way"
        others = [name for name, types in self._node.get_topic_names_and_types() if _KINDS.keys() & set(types)]
        others = [name for name in others if self._node.count_publishers(name) and "annotated_image" not in name]
        advice = f"remap `image` to one of {', '.join(others)}" if others else "start the camera, or set `device`"
        return f"nothing publishes images on {self._topic}: {advice}"

    def _find_publisher(self) -> _Publisher | None:
        for topic in (self._topic, f"{self._topic}/compressed"):
            if publishers := [p for p in self._node.get_publishers_info_by_topic(topic) if p.topic_type in _KINDS]:
                reliable = all(p.qos_profile.reliability == ReliabilityPolicy.RELIABLE for p in publishers)
                reliability = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
                return _Publisher(topic, _KINDS[publishers[0].topic_type], reliability)
        return None

    def _follow(self) -> None:
        if (found := self._find_publisher()) and found != self._followed:
            self._unsubscribe()
            qos = QoSProfile(depth=2, reliability=found.reliability)
            events = SubscriptionEventCallbacks(message_lost=lambda e: self._node.health.lost(e.total_count_change))
            self._followed = found
            self._subscription = self._node.create_subscription(
                found.kind, found.topic, self._on_message, qos, event_callbacks=events
            )

    def _on_message(self, message: Image | CompressedImage) -> None:
        self._callback(message.header, lambda: self._decode(message))

    def _unsubscribe(self) -> None:
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
