"""The feature node: bodies in, angles and codewords out."""

from collections.abc import Mapping
from typing import Any, ClassVar, override

from gesture_spotting_msgs.msg import Bodies, Features

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.features import FeatureExtractor
from gesture_spotting.io.messages import frame_of
from gesture_spotting.nodes.common.convert import features_message, read_bodies
from gesture_spotting.nodes.common.managed import AUTOSTART
from gesture_spotting.nodes.common.parameters import Option
from gesture_spotting.nodes.common.shared_model import MODEL, SharedModel
from gesture_spotting.nodes.common.stage import Stage
from gesture_spotting.nodes.feature.markers import Markers


class FeatureNode(Stage):
    OPTIONS: ClassVar[Mapping[str, Option]] = {"autostart": AUTOSTART, "model": MODEL}

    def __init__(self, **options: Any) -> None:
        super().__init__("feature_node", Features, "features", **options)
        self._markers = Markers(self)
        self._shared = SharedModel(self, is_spotter=False)

    @override
    def load(self) -> None:
        self._shared.load()

    @override
    def start(self) -> None:
        self._extractor = FeatureExtractor(self._shared.model.codebook)
        self._shared.start()
        self._markers.start()
        self.subscribe(Bodies, "bodies", self._on_bodies, raw=True)

    @override
    def process(self, message: Bodies) -> None:
        if (codebook := self._shared.model.codebook).fingerprint != self._extractor.codebook.fingerprint:
            self._extractor = FeatureExtractor(codebook)
        frame, misstamped = frame_of(message), self._extractor.stamps.dropped
        features = self._extractor.update(frame)
        if self._extractor.stamps.dropped > misstamped:
            self.health.misstamped()
            self.done_with(message.header)
            return
        self.output.publish(features_message(message, features))
        self.published(message.header, len(frame.bodies))
        self._markers.show(message, frame)

    @override
    def explain_silence(self) -> str:
        return self.silence_on("bodies", "the camera node")

    @override
    def details(self) -> dict[str, object]:
        return super().details() | self._shared.details()

    def _on_bodies(self, data: bytes) -> None:
        try:
            self.receive(read_bodies(data))
        except GestureSpottingError as error:
            self.refuse(error)
