"""How many subscribers each stage has found. Only a publisher knows, and what it sends before then is lost."""

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node

from gesture_spotting.nodes.common.topics import STREAM


class Audience:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._found: dict[str, str] = {}
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, STREAM)

    def is_complete(self, topic: str) -> bool:
        """Whether the stage that publishes this topic has found every subscriber that this node knows of."""
        name = self._node.resolve_topic_name(topic)
        known = self._node.count_subscribers(name)
        return bool(self._node.count_publishers(name)) and int(self._found.get(name, -1)) >= known

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            values = {pair.key: pair.value for pair in status.values}
            if "output" in values and "subscribers" in values:
                self._found[values["output"]] = values["subscribers"]
