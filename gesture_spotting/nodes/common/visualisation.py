"""What the nodes see, for people to look at. Nothing is drawn, or listened to, while nobody subscribes."""

import numpy as np
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Vector3
from gesture_spotting_msgs.msg import Activities, Bodies, Gesture
from rclpy.subscription import Subscription
from sensor_msgs.msg import Image as ImageMessage
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from gesture_spotting.body import BONES, MIN_VISIBILITY, Frame
from gesture_spotting.drawing.overlay import draw
from gesture_spotting.geometry.camera import Image
from gesture_spotting.io.messages import level_of, seconds
from gesture_spotting.nodes.common.convert import image_message, xyz
from gesture_spotting.nodes.common.stage import Stage
from gesture_spotting.nodes.common.topics import NEWEST, STREAM

CAPTION_SECONDS = 1.5


class View:
    """A topic that shows people with their gestures as captions."""

    def __init__(self, node: Stage, kind: type, topic: str) -> None:
        self._node = node
        self._publisher = node.create_publisher(kind, topic, NEWEST)
        self._subscriptions: list[Subscription] = []
        self._captions: dict[int, tuple[str, float]] = {}

    def start(self) -> None:
        self._node.every(1.0, lambda: self._listen(self._publisher.get_subscription_count() > 0))
        self._node.while_active.callback(self._listen, False)

    @property
    def is_watched(self) -> bool:
        return bool(self._subscriptions)

    def captions_at(self, time: float) -> dict[int, str]:
        return {person: label for person, (label, seen) in self._captions.items() if abs(time - seen) < CAPTION_SECONDS}

    def _listen(self, wanted: bool) -> None:
        if wanted and not self._subscriptions:
            self._subscriptions = [
                self._node.create_subscription(Gesture, "gestures", lambda m: self._note(m.header, [m]), STREAM),
                self._node.create_subscription(Activities, "activities", self._on_activities, NEWEST),
            ]
        while self._subscriptions and not wanted:
            self._node.destroy_subscription(self._subscriptions.pop())

    def _on_activities(self, message: Activities) -> None:
        self._note(message.header, [activity for activity in message.activities if activity.reported])

    def _note(self, header: Header, gestures: list[Gesture]) -> None:
        time = seconds(header.stamp)
        # A new dictionary each time, because the camera node draws in another thread.
        current = {person: self._captions[person] for person in self.captions_at(time)}
        self._captions = current | {gesture.person: (gesture.label, time) for gesture in gestures}


class AnnotatedImage(View):
    def __init__(self, node: Stage) -> None:
        super().__init__(node, ImageMessage, "annotated_image")

    def show(self, header: Header, image: Image, frame: Frame) -> None:
        if self.is_watched:
            self._publisher.publish(image_message(header, draw(image, frame, self.captions_at(frame.time))))


class Markers(View):
    def __init__(self, node: Stage) -> None:
        super().__init__(node, MarkerArray, "markers")

    def show(self, source: Bodies, frame: Frame) -> None:
        if not self.is_watched:
            return
        rotation, captions = level_of(source), self.captions_at(frame.time)
        markers = [Marker(header=source.header, action=Marker.DELETEALL)]
        for body in frame.bodies:
            seen = body.visibility >= MIN_VISIBILITY
            if not (ends := [joint for bone in BONES if seen[list(bone)].all() for joint in bone]):
                continue
            skeleton = _marker(source.header, "skeletons", body.person, Marker.LINE_LIST, Vector3(x=0.03))
            skeleton.points = [xyz(Point, joint) for joint in body.joints[ends] @ rotation]
            caption = _marker(source.header, "captions", body.person, Marker.TEXT_VIEW_FACING, Vector3(z=0.2))
            caption.text = f"{body.person} {captions.get(body.person, '')}".strip()
            above = np.append(body.joints[seen, :2].mean(axis=0), body.joints[seen, 2].max() + 0.3)
            caption.pose.position = xyz(Point, above @ rotation)
            markers += [skeleton, caption]
        self._publisher.publish(MarkerArray(markers=markers))


def _marker(header: Header, group: str, person: int, kind: int, scale: Vector3) -> Marker:
    colour = ColorRGBA(r=0.3, g=0.85, b=1.0, a=1.0)
    return Marker(header=header, ns=group, id=person, type=kind, scale=scale, color=colour, lifetime=Duration(sec=1))
