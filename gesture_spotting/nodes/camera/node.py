"""The camera node: images in, tracked 3-D bodies out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from gesture_spotting_msgs.msg import Bodies
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Header

from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.messages import seconds
from gesture_spotting.nodes.camera.device import Device
from gesture_spotting.nodes.camera.image_topic import ImageTopic
from gesture_spotting.nodes.camera.worker import LatestOnlyWorker
from gesture_spotting.nodes.common.convert import bodies_message, quaternion
from gesture_spotting.nodes.common.parameters import Option, Values
from gesture_spotting.nodes.common.stage import AUTOSTART, Stage
from gesture_spotting.nodes.common.topics import OPTICAL_FRAME
from gesture_spotting.nodes.common.visualisation import AnnotatedImage
from gesture_spotting.pose import Intrinsics, PoseSettings, PoseTracker

_POSE = {
    name: Option(getattr(PoseSettings(), name), description)
    for name, description in {
        "max_people": "How many people are tracked at once.",
        "rate": "Images processed a second, at most.",
        "hands": "Locate the fingers of a lifted hand, which tells some commands apart.",
        "field_of_view": "Degrees across the image's longer side, assumed when there is no camera_info.",
        "mirrored": "The camera flips left and right, as some webcams do.",
        "roll": "Degrees that the camera is turned clockwise, seen from behind it.",
        "pitch": "Degrees that the camera looks down.",
        "backend": "What runs the networks: openvino, or mediapipe if that extra is installed.",
        "threads": "Threads for the networks.",
    }.items()
}


@dataclass(frozen=True)
class PendingImage:
    """An image that is decoded only if it is used."""

    header: Header
    image: Callable[[], Image]


class CameraNode(Stage):
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "autostart": AUTOSTART,
        "device": Option("", "A camera to open, such as 0 or /dev/video2. Empty listens to the `image` topic."),
        "frame_id": Option(OPTICAL_FRAME, "The optical frame of `device`."),
        **_POSE,
        "inference_device": Option(PoseSettings().device, "The OpenVINO device, such as CPU, GPU or NPU."),
        "weights": Option("", "A folder that `gesture-spotting fetch-weights` filled. Empty is its cache."),
    }

    def __init__(self, **options: Any) -> None:
        super().__init__("camera_node", Bodies, "bodies", **options)
        self._annotated = AnnotatedImage(self)

    def apply_parameters(self, values: Values) -> None:
        weights = Path(values["weights"]).expanduser() if values["weights"] else None
        pose = {name: values[name] for name in _POSE}
        self._settings = PoseSettings(**pose, device=values["inference_device"], weights=weights)

    def load(self) -> None:
        self._tracker = PoseTracker(self._settings)
        self._level = quaternion(self._settings.mount.to_optical(np.eye(3)))

    def start(self) -> None:
        self._lens: Intrinsics | None = None
        self._worker = LatestOnlyWorker(self.process_or_drop)
        self.while_active.callback(self._worker.close)
        self._annotated.start()
        self.subscribe(CameraInfo, "camera_info", self._on_camera_info, qos_profile_sensor_data)
        self._input = Device(self, self._on_image) if self.values["device"] else ImageTopic(self, self._on_image)

    def process(self, message: PendingImage) -> None:
        time = seconds(message.header.stamp)
        if self._tracker.wants(time) and (frame := self._tracker.update(time, image := message.image(), self._lens)):
            self.output.publish(bodies_message(message.header, self._level, frame))
            self.published(message.header, len(frame.bodies))
            self._annotated.show(message.header, image, frame)
        else:
            self.done_with(message.header)

    def explain_silence(self) -> str:
        return self._input.explain_silence()

    def details(self) -> dict[str, object]:
        return super().details() | {"lens": "camera_info" if self._lens else "assumed field of view"}

    def _on_image(self, header: Header, image: Callable[[], Image]) -> None:
        self.health.received(seconds(header.stamp))
        if overtaken := self._worker.offer(PendingImage(header, image)):
            self.health.overtaken()
            self.done_with(overtaken.header)

    def _on_camera_info(self, info: CameraInfo) -> None:
        self._lens = Intrinsics.from_camera_info(info.width, info.height, info.k)
