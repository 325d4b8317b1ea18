"""A camera that the node opens itself."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from std_msgs.msg import Header

from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.imaging.camera import Camera
from gesture_spotting.nodes.common.convert import stamp
from gesture_spotting.nodes.common.stage import Stage


class Device:
    """Read for as long as the node is active, and waited for while it is unplugged."""

    def __init__(self, node: Stage, callback: Callable[[Header, Callable[[], Image]], None]) -> None:
        self._camera = Camera(node.values["device"], clock=lambda: node.get_clock().now().nanoseconds / 1e9, wait=True)

        def read() -> None:
            for shot in self._camera:
                callback(Header(stamp=stamp(shot.time), frame_id=node.values["frame_id"]), shot.image)

        reading = node.while_active.enter_context(ThreadPoolExecutor(1)).submit(read)
        node.while_active.callback(self._camera.close)
        node.every(1.0, lambda: reading.done() and reading.result())

    def explain_silence(self) -> str:
        return f"the camera {self._camera.name} gives no images: {self._camera.fault}"
