"""The spotter node: codewords in, gestures out."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, override

from gesture_spotting_msgs.msg import Activities, Features, Gesture, Rejection
from std_msgs.msg import String

from gesture_spotting.nodes.common.convert import activities_message, features_of, gesture_message, rejection_message
from gesture_spotting.nodes.common.managed import AUTOSTART
from gesture_spotting.nodes.common.parameters import Option, Values
from gesture_spotting.nodes.common.shared_model import MODEL, SharedModel
from gesture_spotting.nodes.common.stage import Stage
from gesture_spotting.nodes.common.topics import STREAM
from gesture_spotting.nodes.spotter.model_services import MODEL_FOLDER, ModelServices
from gesture_spotting.spotting import GestureDecoder, SpotterSettings

_DEFAULT = SpotterSettings()


class SpotterNode(Stage):
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "autostart": AUTOSTART,
        "model": MODEL,
        "model_folder": MODEL_FOLDER,
        "min_confidence": Option(_DEFAULT.min_confidence, "Less likely events are not sent. From 0 to 1.", live=True),
        "disabled": Option([], "Names of gestures not to report.", live=True),
        "max_range": Option(_DEFAULT.max_range, "Metres beyond which commands are ignored.", live=True),
        "max_facing": Option(
            round(math.degrees(_DEFAULT.max_facing), 6),
            "Commands are ignored from a person turned more degrees than this from the camera.",
            live=True,
        ),
    }

    def __init__(self, **options: Any) -> None:
        super().__init__("spotter_node", Gesture, "gestures", **options)
        self._labels = self.create_publisher(String, "gesture_label", STREAM)
        self._activities = self.create_publisher(Activities, "activities", STREAM)
        self._rejections = self.create_publisher(Rejection, "rejections", STREAM)
        self._settings = _DEFAULT
        self._shared = SharedModel(self, is_spotter=True)
        self._model_services = ModelServices(self, self._shared)

    @override
    def apply_parameters(self, values: Values) -> None:
        settings = SpotterSettings(
            min_confidence=values["min_confidence"],
            disabled=frozenset(values["disabled"]),
            max_range=values["max_range"],
            max_facing=math.radians(values["max_facing"]),
        )
        if self.configured:
            newly_disabled = settings.disabled - self._settings.disabled
            replace(settings, disabled=newly_disabled).check_against(self._shared.model)
        self._settings = settings

    @override
    def load(self) -> None:
        self._shared.load()
        self._settings.check_against(self._shared.model)

    @override
    def start(self) -> None:
        self._decoder = GestureDecoder(self._shared.model)
        self._shared.start()
        self._model_services.start()
        self.subscribe(Features, "features", self.receive)

    @override
    def process(self, message: Features) -> None:
        decoder = self._decoder_for(message.codebook)
        for gesture in decoder.update(features_of(message, decoder.model.codebook)):
            self.output.publish(gesture_message(message, gesture))
            self._labels.publish(String(data=gesture.label))
            self._model_services.note(gesture)
        for candidate in decoder.rejections():
            self._rejections.publish(rejection_message(message, candidate))
        self._activities.publish(activities_message(message, decoder.activities()))
        self.published(message.header, len(message.people))
        self.done_with(message.header)

    @override
    def explain_silence(self) -> str:
        return self.silence_on("features", "the feature node")

    @override
    def details(self) -> dict[str, object]:
        enabled = [name for name in self._shared.model.gestures if name not in self._settings.disabled]
        return super().details() | self._shared.details() | {"gestures": ", ".join(enabled)}

    def _decoder_for(self, codebook: str) -> GestureDecoder:
        """After a change of model, the old one serves until the feature node has changed too."""
        model = self._shared.model
        if self._decoder.model is not model and codebook == model.codebook.fingerprint:
            self._decoder = GestureDecoder(model)
        self._decoder.settings = self._settings
        return self._decoder
