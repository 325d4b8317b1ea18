"""The feature node: bodies in, angles and codewords out."""

from collections.abc import Mapping
from typing import Any, ClassVar

from gesture_spotting_msgs.msg import Bodies, Features

from gesture_spotting.features import FeatureExtractor
from gesture_spotting.io.messages import frame_of
from gesture_spotting.nodes.common.convert import features_message
from gesture_spotting.nodes.common.parameters import Option
from gesture_spotting.nodes.common.shared_model import MODEL, SharedModel
from gesture_spotting.nodes.common.stage import AUTOSTART, Stage
from gesture_spotting.nodes.common.visualisation import Markers


class FeatureNode(Stage):
    OPTIONS: ClassVar[Mapping[str, Option]] = {"autostart": AUTOSTART, "model": MODEL}

    def __init__(self, **options: Any) -> None:
        super().__init__("feature_node", Features, "features", **options)
        self._markers = Markers(self)
        self._shared = SharedModel(self)

    def load(self) -> None:
        self._shared.load()

    def start(self) -> None:
        self._extractor = FeatureExtractor(self._shared.model.codebook)
        self._shared.follow(any_origin=True)
        self._markers.start()
        self.subscribe(Bodies, "bodies", self.receive)

    def process(self, message: Bodies) -> None:
        if (codebook := self._shared.model.codebook).fingerprint != self._extractor.codebook.fingerprint:
            self._extractor = FeatureExtractor(codebook)
        frame = frame_of(message)
        self.output.publish(features_message(message, self._extractor.update(frame)))
        self.published(message.header, len(frame.bodies))
        self._markers.show(message, frame)

    def explain_silence(self) -> str:
        return self.silence_on("bodies", "the camera node")

    def details(self) -> dict[str, object]:
        return super().details() | self._shared.details()
