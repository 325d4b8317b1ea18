"""Publishes a video, bag or pose recording, for machines without `ros2 bag` and for runs that must lose no frame."""

import threading
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

from gesture_spotting_msgs.msg import Bodies
from rclpy.duration import Duration
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from gesture_spotting.body import Frame
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import LEVEL_FROM_OPTICAL
from gesture_spotting.io.imaging.stamped import StampedImage
from gesture_spotting.io.sources import read_source
from gesture_spotting.nodes.common.convert import bodies_message, quaternion, stamp
from gesture_spotting.nodes.common.images import camera_info_message, image_message
from gesture_spotting.nodes.common.parameters import Option, declare
from gesture_spotting.nodes.common.topics import NEWEST, OPTICAL_FRAME, STREAM
from gesture_spotting.nodes.common.transforms import transform_message, transform_message_type

DISCOVERY_TIME = 1.0  # seconds for publishers to match the subscribers that the graph shows
LOSSLESS_DISCOVERY_TIME = 5.0  # longer than the 3 s after which Fast DDS repeats a discovery message that was lost
TIMEOUT = 60.0  # seconds that lossless play waits for the nodes


class Player(Node):
    """Plays in a thread of its own, and ends the process with its source."""

    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "source": Option("", "A video or bag, played to `image`, or a pose recording or bag of poses, to `bodies`."),
        "topic": Option("", "Which of a bag's topics, if it has several."),
        "depth_topic": Option("", "A bag's aligned depth images, played to `depth`."),
        "fixed_frame": Option("", "A frame of the bag's transforms. The camera's pose in it is played to /tf."),
        "speed": Option(1.0, "Times real time. 0 is as fast as possible."),
        "lossless": Option(False, "Wait for the nodes before the first frame, and after each."),
        "loop": Option(False, "Start again at the end, which sends time backwards."),
        "clock": Option(False, "Publish the source's time on /clock."),
        "frame_id": Option(OPTICAL_FRAME, "The frame that the headers name."),
    }

    def __init__(self, **options: Any) -> None:
        super().__init__("player", **options)
        self._values = declare(self, self.OPTIONS, read_only=True)
        if not self._values["source"] or not self._values["speed"] >= 0:
            raise GestureSpottingError("give a source, and a speed of 0 or more: player --ros-args -p source:=FILE")
        self._outputs: dict[str, Any] = {}
        self._extras: tuple[object, ...] = (None, False, False)
        self._level = quaternion(LEVEL_FROM_OPTICAL)
        self._header = Header()
        self._done, self._stopping = threading.Event(), threading.Event()
        self._thread = ThreadPoolExecutor(1)
        if self._values["clock"]:
            self._outputs["clock"] = self.create_publisher(Clock, "/clock", NEWEST)
        if self._values["lossless"]:
            self.create_subscription(Header, "frame_done", self._on_frame_done, STREAM)

    def autostart(self) -> None:
        def finish() -> None:
            playing.result()
            raise SystemExit(0)

        executor = self.executor
        playing = self._thread.submit(self._play_all)
        playing.add_done_callback(lambda _: self._stopping.is_set() or executor.create_task(finish))

    def destroy_node(self) -> None:
        self._stopping.set()
        self._done.set()
        self._thread.shutdown()
        super().destroy_node()

    def _on_frame_done(self, header: Header) -> None:
        if header == self._header:
            self._done.set()

    def _play_all(self) -> None:
        source = Path(self._values["source"]).expanduser()
        choices = {name: self._values[name] or None for name in ("topic", "depth_topic", "fixed_frame")}
        while self._play(read_source(source, **choices)) and self._values["loop"]:
            pass
        for output in self._outputs.values():
            output.wait_for_all_acked(Duration(seconds=1))

    def _play(self, items: Iterable[StampedImage | Frame]) -> bool:
        """False if there was nothing to play, or the node is stopping."""
        speed, previous, due = self._values["speed"], None, 0.0
        for item in items:
            if not self._outputs.keys() & {"image", "bodies"}:
                self._connect(isinstance(item, StampedImage))
            step = 0.0 if previous is None or not speed else max(item.time - previous, 0.0) / speed
            previous, due = item.time, max(due + step, time.monotonic())
            if self._stopping.wait(due - time.monotonic()):
                return False
            self._publish(item)
        return previous is not None

    def _connect(self, images: bool) -> None:
        kinds = {"image": Image, "camera_info": CameraInfo} if images else {"bodies": Bodies}
        if images and self._values["depth_topic"]:
            kinds["depth"] = Image
        if images and self._values["fixed_frame"]:
            kinds["/tf"] = transform_message_type()
        self._outputs |= {topic: self.create_publisher(kind, topic, STREAM) for topic, kind in kinds.items()}
        deadline = time.monotonic() + TIMEOUT
        while self._values["lossless"] and (unheard := self._without_node(images)) and not self._stopping.wait(0.05):
            if time.monotonic() > deadline:
                raise GestureSpottingError(f"lossless play needs the nodes, but none is active on {unheard[0]}")
        self._stopping.wait(LOSSLESS_DISCOVERY_TIME if self._values["lossless"] else DISCOVERY_TIME)

    def _without_node(self, images: bool) -> list[str]:
        """The topics to which no stage of the pipeline listens yet. A stage subscribes only while it is active."""
        chain = map(self.resolve_topic_name, ("image", "bodies", "features", "gestures")[not images :])

        def is_staged(source: str, result: str) -> bool:
            listeners = {info.node_name for info in self.get_subscriptions_info_by_topic(source)}
            return any(info.node_name in listeners for info in self.get_publishers_info_by_topic(result))

        return [source for source, result in pairwise(chain) if not is_staged(source, result)]

    def _publish(self, item: StampedImage | Frame) -> None:
        self._header = header = Header(stamp=stamp(item.time), frame_id=self._values["frame_id"])
        if self._values["clock"]:
            self._outputs["clock"].publish(Clock(clock=header.stamp))
        if isinstance(item, Frame):
            self._outputs["bodies"].publish(bodies_message(header, self._level, item))
        else:
            try:
                message = image_message(header, item.image())
                self._publish_extras(header, item)
            except GestureSpottingError as error:
                self.get_logger().warning(f"dropped an image: {error}", throttle_duration_sec=10.0)
                return
            self._outputs["image"].publish(message)
        if self._values["lossless"]:
            if not (self._stopping.is_set() or self._done.wait(TIMEOUT)):
                raise GestureSpottingError(f"the nodes never finished the frame at {item.time:.2f} s: see /diagnostics")
            self._done.clear()

    def _publish_extras(self, header: Header, item: StampedImage) -> None:
        """What the camera node must have before the image."""
        if item.lens:
            self._outputs["camera_info"].publish(camera_info_message(header, item.lens))
        if item.camera:
            pose = transform_message(header.stamp, item.camera.fixed_frame, header.frame_id, item.camera.matrix)
            self._outputs["/tf"].publish(pose)
        if item.depth:
            self._outputs["depth"].publish(image_message(header, item.depth()))
        extras = (item.lens, bool(item.camera), bool(item.depth))
        if extras != self._extras and self._values["lossless"]:
            self._stopping.wait(0.2)  # the node does not wait for what it has not had before
        self._extras = extras
