"""The model that the feature and spotter nodes run, and how they keep to the same one.

The spotter node decides, and the feature node follows. Each latches what it runs, so that a spotter node that
restarts with the same `model` gets back what it had been taught. The file itself travels, as the nodes need not share
a disk.
"""

import hashlib
import tempfile
from array import array
from pathlib import Path

from gesture_spotting_msgs.msg import ModelChange
from rclpy.qos import DurabilityPolicy, QoSProfile

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.model.model import SHIPPED_MODEL
from gesture_spotting.nodes.common.managed import ManagedNode
from gesture_spotting.nodes.common.parameters import Option
from gesture_spotting.nodes.common.topics import LATCHED
from gesture_spotting.spotting import Model

MODEL = Option("", "Path of a model file; empty is the shipped model. The feature node follows the spotter node's.")
# A node hears its own announcement too, which must not push the other's out of the queue.
_BOTH_NODES = QoSProfile(depth=4, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class SharedModel:
    """One node's end of the agreement. `model` is the one to run."""

    def __init__(self, node: ManagedNode, *, is_spotter: bool) -> None:
        self._node, self._is_spotter = node, is_spotter

    @property
    def name(self) -> str:
        return str(self._current.name)

    def load(self) -> None:
        """Start from the `model` parameter."""
        path = Path(self._node.values["model"] or SHIPPED_MODEL).expanduser()
        self.model, data = Model.load(path), array("B", path.read_bytes())
        self._current = ModelChange(origin=hashlib.sha256(data).hexdigest(), name=path.name, data=data)

    def start(self) -> None:
        """Keep in step with the other node for as long as this one is active."""
        self._publisher = self._node.advertise(ModelChange, "model_change", LATCHED)
        self._node.subscribe(ModelChange, "model_change", self._on_change, _BOTH_NODES)
        self._announce()

    def change_to(self, path: Path) -> None:
        model, data, before = Model.load(path), array("B", path.read_bytes()), self._current
        self._adopt(ModelChange(revision=before.revision + 1, origin=before.origin, name=path.name, data=data), model)

    def details(self) -> dict[str, object]:
        return {"model": self.name, "codebook": self.model.codebook.fingerprint}

    def _on_change(self, change: ModelChange) -> None:
        if change.from_spotter == self._is_spotter:
            return
        is_related = change.origin == self._current.origin
        if change.revision > self._current.revision if is_related else change.from_spotter:
            try:
                self._adopt(change, _model_in(change))
            except GestureSpottingError as error:
                self._node.get_logger().error(f"keeping {self.name}: {error}")

    def _adopt(self, change: ModelChange, model: Model) -> None:
        self.model, self._current = model, change
        self._announce()
        self._node.get_logger().info(f"now running {change.name}")

    def _announce(self) -> None:
        self._current.from_spotter = self._is_spotter
        if self._is_spotter or self._current.revision:
            self._publisher.publish(self._current)


def _model_in(change: ModelChange) -> Model:
    with tempfile.NamedTemporaryFile(suffix=".npz", buffering=0) as file:
        file.write(change.data)
        return Model.load(file.name)
