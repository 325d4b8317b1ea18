"""A topic that shows people what the nodes see. Nothing is drawn, or listened to, while nobody subscribes."""

from typing import TYPE_CHECKING

from gesture_spotting_msgs.msg import Activities, Gesture, Rejection
from rclpy.subscription import Subscription

from gesture_spotting.io.messages import seconds
from gesture_spotting.nodes.common.managed import ManagedNode
from gesture_spotting.nodes.common.topics import NEWEST, STREAM

if TYPE_CHECKING:
    from gesture_spotting.drawing.overlay import Overlay


class View:
    """Publishes messages of type `kind` on `topic`, with what the spotter node says as captions."""

    def __init__(self, node: ManagedNode, kind: type, topic: str) -> None:
        self._node = node
        self._publisher = node.create_publisher(kind, topic, NEWEST)
        self._subscriptions: list[Subscription] = []
        self._overlay: Overlay | None = None  # there is one while somebody watches

    def start(self) -> None:
        self._node.every(1.0, lambda: self._listen(self._publisher.get_subscription_count() > 0))
        self._node.while_active.callback(self._listen, False)

    def on_gesture(self, gesture: Gesture) -> None:
        """Called for each event while somebody watches."""

    def _listen(self, wanted: bool) -> None:
        if not wanted:
            self._overlay = None
            while self._subscriptions:
                self._node.destroy_subscription(self._subscriptions.pop())
        elif not self._overlay:
            self._subscribe()

    def _subscribe(self) -> None:
        from gesture_spotting.drawing.overlay import Overlay  # with OpenCV, which the feature node does not else need

        def on_gesture(message: Gesture) -> None:
            overlay.update(seconds(message.header.stamp), gestures=[message])
            self.on_gesture(message)

        def on_activities(message: Activities) -> None:
            overlay.update(seconds(message.header.stamp), activities=message.activities)

        def on_rejection(message: Rejection) -> None:
            overlay.update(seconds(message.header.stamp), rejections=[message])

        self._overlay = overlay = Overlay()
        self._subscriptions = [
            self._node.create_subscription(Gesture, "gestures", on_gesture, STREAM),
            self._node.create_subscription(Activities, "activities", on_activities, NEWEST),
            self._node.create_subscription(Rejection, "rejections", on_rejection, STREAM),
        ]
