"""A subscription that suits whatever camera driver is there."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription, SubscriptionEventCallbacks
from sensor_msgs.msg import CompressedImage, Image

from gesture_spotting.nodes.common.managed import ManagedNode

_KINDS = {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage}
_FALL_BACK_AFTER = 1.0  # seconds of silence on the topic itself


class _Publisher(NamedTuple):
    topic: str
    kind: type
    reliability: ReliabilityPolicy


class ImageTopic:
    """Follows the publisher of `topic` in type and reliability, and that of `topic/suffix` while the first is silent.

    No fixed choice would do. A reliable subscriber hears nothing from a best-effort camera, and a best-effort one
    loses large images that a reliable camera would have sent again. In its MJPEG mode, usb_cam advertises both topics
    but sends only on the compressed one.
    """

    def __init__(
        self,
        node: ManagedNode,
        topic: str,
        suffix: str,
        on_message: Callable[[Image | CompressedImage], None],
        on_lost: Callable[[int], None] = lambda _: None,
    ) -> None:
        self._node, self._on_message, self._on_lost = node, on_message, on_lost
        self.name: str = node.resolve_topic_name(topic)
        self._compressed = f"{self.name}/{suffix}"
        self._subscriptions: dict[_Publisher, Subscription] = {}
        self._last_heard = 0.0
        node.every(0.25, self._follow)
        node.while_active.callback(self._subscribe_to, [])

    @property
    def is_published(self) -> bool:
        return bool(self._subscriptions)

    def explain_silence(self) -> str:
        if self._subscriptions:
            topics = " or ".join(publisher.topic for publisher in self._subscriptions)
            return f"nothing arrives on {topics}: the camera has stopped, or its images are lost on the way"
        others = [name for name, types in self._node.get_topic_names_and_types() if _KINDS.keys() & set(types)]
        others = [name for name in others if self._node.count_publishers(name) and "annotated_image" not in name]
        advice = f"remap `image` to one of {', '.join(others)}" if others else "start the camera, or set `device`"
        return f"nothing publishes images on {self.name}: {advice}"

    def _find_publisher(self, topic: str) -> list[_Publisher]:
        publishers = [p for p in self._node.get_publishers_info_by_topic(topic) if p.topic_type in _KINDS]
        reliable = all(p.qos_profile.reliability == ReliabilityPolicy.RELIABLE for p in publishers)
        reliability = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        return [_Publisher(topic, _KINDS[publisher.topic_type], reliability) for publisher in publishers[:1]]

    def _follow(self) -> None:
        found = self._find_publisher(self.name)
        if found and found[0] not in self._subscriptions:
            self._last_heard = time.monotonic()
        if not found or time.monotonic() - self._last_heard > _FALL_BACK_AFTER:
            found += self._find_publisher(self._compressed)
        self._subscribe_to(found)

    def _subscribe_to(self, publishers: list[_Publisher]) -> None:
        for gone in self._subscriptions.keys() - publishers:
            self._node.destroy_subscription(self._subscriptions.pop(gone))
        for new in (publisher for publisher in publishers if publisher not in self._subscriptions):
            self._subscriptions[new] = self._node.create_subscription(
                new.kind,
                new.topic,
                partial(self._receive, new.topic),
                QoSProfile(depth=2, reliability=new.reliability),
                event_callbacks=SubscriptionEventCallbacks(message_lost=lambda e: self._on_lost(e.total_count_change)),
            )

    def _receive(self, topic: str, message: Image | CompressedImage) -> None:
        if topic == self.name:
            self._last_heard = time.monotonic()
        self._on_message(message)
