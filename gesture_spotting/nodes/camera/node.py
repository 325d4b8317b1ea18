"""The camera node: images in, tracked 3-D bodies out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, ClassVar, override

import numpy as np
from gesture_spotting_msgs.msg import Bodies
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Header

from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import Image, Intrinsics, OpticalPose
from gesture_spotting.geometry.transforms import TransformError
from gesture_spotting.io.addresses import redacted
from gesture_spotting.io.imaging.images import ImageDecoder, decode_depth
from gesture_spotting.io.messages import seconds
from gesture_spotting.io.settings import CaptureSettings
from gesture_spotting.nodes.camera.annotated_image import AnnotatedImage
from gesture_spotting.nodes.camera.depth import DepthInput
from gesture_spotting.nodes.camera.device import Device
from gesture_spotting.nodes.camera.image_topic import ImageTopic
from gesture_spotting.nodes.camera.worker import LatestOnlyWorker
from gesture_spotting.nodes.common.convert import bodies_message, quaternion
from gesture_spotting.nodes.common.managed import AUTOSTART
from gesture_spotting.nodes.common.parameters import Option, Values, options_of
from gesture_spotting.nodes.common.stage import Stage
from gesture_spotting.nodes.common.topics import OPTICAL_FRAME
from gesture_spotting.nodes.common.transforms import TransformListener
from gesture_spotting.pose import PoseSettings, PoseTracker

_POSE = options_of(
    PoseSettings(),
    max_people="How many people are tracked at once.",
    rate="Images processed a second, at most.",
    hands="Locate the fingers of a lifted hand, which tells some commands apart.",
    field_of_view="Degrees across the image's longer side, assumed when there is no camera_info.",
    mirrored="The camera flips left and right, as some webcams do.",
    roll="Degrees that the camera is turned clockwise, seen from behind it.",
    pitch="Degrees that the camera looks down.",
    backend="What runs the networks: openvino, or mediapipe if that extra is installed.",
    threads="Threads for the networks.",
)
_CAPTURE = options_of(
    CaptureSettings(),
    width="Pixels to ask of `device`; 0 takes its default.",
    height="Pixels to ask of `device`; 0 takes its default.",
    fps="Images a second to ask of `device`; 0 takes its default.",
)


@dataclass(frozen=True)
class PendingImage:
    """An image that is decoded only if it is used."""

    header: Header
    image: Callable[[], Image]


class CameraNode(Stage):
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "autostart": AUTOSTART,
        "device": Option(
            "", "A camera to open, such as 0, /dev/video2 or rtsp://... Empty listens to `image`.", redact=redacted
        ),
        **_CAPTURE,
        "frame_id": Option(OPTICAL_FRAME, "The optical frame of `device`."),
        "fixed_frame": Option("", "A frame that stands still, such as odom. The camera's pose then comes from tf."),
        **_POSE,
        "inference_device": Option(PoseSettings().device, "The OpenVINO device, such as CPU, GPU or NPU."),
        "weights": Option("", "A folder that `gesture-spotting fetch-weights` filled. Empty is its cache."),
    }

    def __init__(self, **options: Any) -> None:
        super().__init__("camera_node", Bodies, "bodies", **options)
        self._annotated = AnnotatedImage(self)

    @override
    def apply_parameters(self, values: Values) -> None:
        weights = Path(values["weights"]).expanduser() if values["weights"] else None
        pose = {name: values[name] for name in _POSE}
        self._settings = PoseSettings(**pose, device=values["inference_device"], weights=weights)
        self._capture = CaptureSettings(**{name: values[name] for name in _CAPTURE})

    @override
    def load(self) -> None:
        self._tracker = PoseTracker(self._settings, ids_from_stamps=True)

    @override
    def start(self) -> None:
        self._lens: Intrinsics | None = None
        self._faults: dict[str, str] = {}  # of the optional inputs, since the last status
        self._without_transform = self._with_depth = 0
        self._transforms = TransformListener(self) if self.values["fixed_frame"] else None
        self._depth = DepthInput(self)
        self._worker = LatestOnlyWorker(self.process_or_drop)
        self.while_active.callback(self._worker.close)
        self._annotated.start()
        self.subscribe(CameraInfo, "camera_info", self._on_camera_info, qos_profile_sensor_data)
        self._decode = ImageDecoder()
        self._input: Device | ImageTopic = (
            Device(self, self._capture, self._on_image)
            if self.values["device"]
            else ImageTopic(self, "image", "compressed", self._on_message, self.health.lost)
        )

    @override
    def process(self, message: PendingImage) -> None:
        header, image, tracker = message.header, cache(message.image), self._tracker
        time, misstamped = seconds(header.stamp), tracker.stamps.dropped
        camera = self._camera_pose(header) if tracker.wants(time) else None
        depth = partial(self._depth_at, time) if self._depth.topic.is_published else None
        if frame := tracker.update(time, image, self._lens, depth=depth, camera=camera):
            self.output.publish(bodies_message(header, quaternion(tracker.mount.to_optical(np.eye(3))), frame))
            self.published(header, len(frame.bodies))
            self._annotated.show(header, image, frame)
            return
        if tracker.stamps.dropped > misstamped:
            self.health.misstamped()
        self.done_with(header)

    @override
    def explain_silence(self) -> str:
        return self._input.explain_silence()

    @override
    def warning(self) -> str:
        faults, self._faults = self._faults, {}
        if (roll := self._tracker.suggested_roll) is not None:
            faults["roll"] = f"people are seen on their side or upside down: set `roll` to {roll:g}"
        return "; ".join(faults.copy().values())

    @override
    def details(self) -> dict[str, object]:
        lines = {
            "lens": "camera_info" if self._lens else "assumed field of view",
            "frames with depth": self._with_depth,
            **({"frames without a transform": self._without_transform} if self._transforms else {}),
        }
        return super().details() | lines

    def _camera_pose(self, header: Header) -> OpticalPose | None:
        if not self._transforms:
            return None
        fixed = self.values["fixed_frame"]
        try:
            return OpticalPose(self._transforms.wait_for(fixed, header.frame_id, seconds(header.stamp)), fixed)
        except TransformError as error:
            self._without_transform += 1
            self._faults["transform"] = f"going on without the camera's pose: {error}"
            return None

    def _depth_at(self, time: float) -> Any:
        try:
            if (message := self._depth.nearest(time)) is None:
                raise GestureSpottingError(f"{self._depth.topic.name} has no image with the colour image's stamp")
            depth = decode_depth(message)
        except GestureSpottingError as error:
            self._faults["depth"] = f"going on without depth: {error}"
            return None
        self._with_depth += 1
        return depth

    def _on_message(self, message: Any) -> None:
        self._on_image(message.header, partial(self._decode, message))

    def _on_image(self, header: Header, image: Callable[[], Image]) -> None:
        self.health.received(seconds(header.stamp))
        if overtaken := self._worker.offer(PendingImage(header, image)):
            self.health.overtaken()
            self.done_with(overtaken.header)

    def _on_camera_info(self, info: CameraInfo) -> None:
        topic = self._input.name if isinstance(self._input, ImageTopic) else ""
        self._lens = Intrinsics.from_camera_info(info, topic)
