"""A camera or a network stream that the node opens itself."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from std_msgs.msg import Header

from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.settings import CaptureSettings
from gesture_spotting.nodes.common.convert import stamp
from gesture_spotting.nodes.common.managed import ManagedNode


class Device:
    """Read for as long as the node is active, and waited for while it is unplugged."""

    def __init__(
        self, node: ManagedNode, capture: CaptureSettings, on_image: Callable[[Header, Callable[[], Image]], None]
    ) -> None:
        from gesture_spotting.io.imaging.camera import Camera  # with FFmpeg, which is 14 MB that a topic does not need

        self._camera = camera = Camera(node.values["device"], capture, clock=node.now, wait=True)

        def read() -> None:
            mode = ""
            for item in camera:
                if camera.mode not in ("", mode):
                    node.get_logger().info(f"{camera.name} gives {(mode := camera.mode)}")
                on_image(Header(stamp=stamp(item.time), frame_id=node.values["frame_id"]), item.image)

        reading = node.while_active.enter_context(ThreadPoolExecutor(1)).submit(read)
        node.while_active.callback(camera.close)
        node.every(1.0, lambda: reading.done() and reading.result())

    def explain_silence(self) -> str:
        return f"the camera {self._camera.name} gives no images: {self._camera.fault}"
