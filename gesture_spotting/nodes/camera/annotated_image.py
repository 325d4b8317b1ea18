"""The camera's image with skeletons, captions and the clock drawn on it."""

from collections.abc import Callable

from sensor_msgs.msg import Image as ImageMessage
from std_msgs.msg import Header

from gesture_spotting.body import Frame
from gesture_spotting.geometry.camera import Image
from gesture_spotting.nodes.common.images import image_message
from gesture_spotting.nodes.common.managed import ManagedNode
from gesture_spotting.nodes.common.view import View


class AnnotatedImage(View):
    def __init__(self, node: ManagedNode) -> None:
        super().__init__(node, ImageMessage, "annotated_image")

    def show(self, header: Header, image: Callable[[], Image], frame: Frame) -> None:
        if overlay := self._overlay:
            self._publisher.publish(image_message(header, overlay.draw(image(), frame)))
