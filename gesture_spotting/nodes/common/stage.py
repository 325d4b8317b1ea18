"""What the three nodes of the pipeline share: counting frames, and surviving a bad one."""

from collections.abc import Mapping
from typing import Any, override

from rclpy.lifecycle import LifecycleState, TransitionCallbackReturn
from std_msgs.msg import Header

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.messages import seconds
from gesture_spotting.nodes.common.health import Health, Status
from gesture_spotting.nodes.common.managed import ManagedNode
from gesture_spotting.nodes.common.topics import STREAM


class Stage(ManagedNode):
    """One step of the pipeline, which publishes messages of type `kind` on `topic`."""

    def __init__(self, name: str, kind: type, topic: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.health = Health()
        self.output = self.create_publisher(kind, topic, STREAM)
        self._people = 0
        self._frame_done = self.create_publisher(Header, "frame_done", STREAM)

    def process(self, message: Any) -> None:
        """Do this stage's work on one frame."""
        raise NotImplementedError

    def explain_silence(self) -> str:
        """The likely cause, should no frames be arriving."""
        raise NotImplementedError

    def warning(self) -> str:
        """What is amiss although frames flow, if anything."""
        return ""

    def details(self) -> dict[str, object]:
        """This stage's own lines in /diagnostics."""
        return {"people": self._people, "subscribers": self.output.get_subscription_count()}

    @override
    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.health = Health()
        return super().on_activate(state)

    @override
    def status(self) -> tuple[Status, Mapping[str, object]]:
        summary, lines = self.health.report(self.explain_silence, self.warning())
        return summary, lines | self.details()

    def receive(self, message: Any) -> None:
        self.health.received(seconds(message.header.stamp))
        self.process_or_drop(message)

    def process_or_drop(self, message: Any) -> None:
        try:
            self.process(message)
        except GestureSpottingError as error:
            self.refuse(error)
            self.done_with(message.header)

    def refuse(self, error: GestureSpottingError) -> None:
        """Count a frame that cannot be used."""
        self.health.refused(str(error))
        self.get_logger().warning(f"dropped a frame: {error}", throttle_duration_sec=10.0)

    def published(self, header: Header, people: int) -> None:
        """Count a frame whose result has been sent."""
        self._people = people
        self.health.published(self.now() - seconds(header.stamp))

    def done_with(self, header: Header) -> None:
        """Tell a lossless player, if there is one, that this frame goes no further."""
        if self._frame_done.get_subscription_count():
            self._frame_done.publish(header)
