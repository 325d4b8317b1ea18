"""The model that the feature and spotter nodes run, and how they change it together.

Each node latches the newest change that it knows of, so either one can restart and learn it from the other.
The file itself travels, as the nodes need not share a disk.
"""

import hashlib
import tempfile
from array import array
from pathlib import Path

from gesture_spotting_msgs.msg import ModelChange

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.model.model import SHIPPED_MODEL
from gesture_spotting.nodes.common.parameters import Option
from gesture_spotting.nodes.common.stage import Stage
from gesture_spotting.nodes.common.topics import LATCHED
from gesture_spotting.spotting import Model

MODEL = Option("", "Path of a model file, the same for the feature and spotter nodes. Empty is the shipped model.")


class SharedModel:
    def __init__(self, node: Stage) -> None:
        self._node = node

    def load(self) -> None:
        """Start from the `model` parameter."""
        path = Path(self._node.values["model"] or SHIPPED_MODEL).expanduser()
        self.model, self.name = Model.load(path), path.name
        self._origin = hashlib.sha256(path.read_bytes()).hexdigest()
        self._revision = 0
        self._change: ModelChange | None = None

    def follow(self, *, any_origin: bool) -> None:
        """Share changes while the node is active. A spotter started with another model does not want old ones."""
        node = self._node
        self._any_origin = any_origin
        self._publisher = node.create_publisher(ModelChange, "model_change", LATCHED)
        node.while_active.callback(node.destroy_publisher, self._publisher)
        node.subscribe(ModelChange, "model_change", self._on_change, LATCHED)
        if self._change:
            self._publisher.publish(self._change)

    def change_to(self, path: Path) -> None:
        model, data = Model.load(path), array("B", path.read_bytes())
        self._adopt(ModelChange(revision=self._revision + 1, origin=self._origin, name=path.name, data=data), model)

    def details(self) -> dict[str, object]:
        return {"model": self.name, "codebook": self.model.codebook.fingerprint}

    def _on_change(self, change: ModelChange) -> None:
        is_new, self._revision = change.revision > self._revision, max(change.revision, self._revision)
        if is_new and (self._any_origin or change.origin == self._origin):
            try:
                self._adopt(change, _model_in(change))
            except GestureSpottingError as error:
                self._node.get_logger().error(f"keeping {self.name}: {error}")

    def _adopt(self, change: ModelChange, model: Model) -> None:
        self.model, self.name, self._change, self._revision = model, change.name, change, change.revision
        self._publisher.publish(change)
        self._node.get_logger().info(f"now running {change.name}")


def _model_in(change: ModelChange) -> Model:
    with tempfile.NamedTemporaryFile(suffix=".npz", buffering=0) as file:
        file.write(change.data)
        return Model.load(file.name)
