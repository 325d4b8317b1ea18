"""Pairing each colour image with a depth image."""

import math
import threading
from collections import deque

from sensor_msgs.msg import CompressedImage, Image

from gesture_spotting.geometry.transforms import MAX_WAIT
from gesture_spotting.io.imaging.stamped import DEPTH_TOLERANCE
from gesture_spotting.io.messages import seconds
from gesture_spotting.nodes.camera.image_topic import ImageTopic
from gesture_spotting.nodes.common.managed import ManagedNode

_SAME_INSTANT = 0.015  # seconds; at a camera's usual rates, no later image can be nearer than this


class DepthInput:
    """Keeps the last few messages of `depth`, if anything publishes it."""

    def __init__(self, node: ManagedNode) -> None:
        self._recent: deque[tuple[float, Image | CompressedImage]] = deque(maxlen=8)
        self._arrived = threading.Condition()
        self.topic = ImageTopic(node, "depth", "compressedDepth", self._on_message)

    def nearest(self, time: float) -> Image | CompressedImage | None:
        """The message for an image of `time` seconds. It waits for one that is due, so call it from a worker thread."""

        def is_due() -> bool:
            return _SAME_INSTANT < time - (self._recent[-1][0] if self._recent else math.inf) <= MAX_WAIT

        with self._arrived:
            self._arrived.wait_for(lambda: not is_due(), MAX_WAIT)
            stamp, message = min(self._recent, key=lambda item: abs(item[0] - time), default=(math.inf, None))
        return message if abs(stamp - time) <= DEPTH_TOLERANCE else None

    def _on_message(self, message: Image | CompressedImage) -> None:
        with self._arrived:
            self._recent.append((seconds(message.header.stamp), message))
            self._arrived.notify_all()
