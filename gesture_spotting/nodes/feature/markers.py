"""Skeletons, captions and pointing rays for RViz."""

import math
from collections.abc import Iterator
from typing import override

import numpy as np
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Vector3
from gesture_spotting_msgs.msg import Bodies, Gesture
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from gesture_spotting.body import BONES, MIN_VISIBILITY, Body, Frame
from gesture_spotting.io.messages import level_of, seconds
from gesture_spotting.nodes.common.convert import xyz
from gesture_spotting.nodes.common.managed import ManagedNode
from gesture_spotting.nodes.common.view import View

RAY_SECONDS = 5.0
MISSING_RAY_LENGTH = 2.0  # metres drawn of a ray that does not meet the floor
BLUE, ORANGE = ColorRGBA(r=0.3, g=0.85, b=1.0, a=1.0), ColorRGBA(r=0.9, g=0.6, b=0.0, a=1.0)


class Markers(View):
    def __init__(self, node: ManagedNode) -> None:
        super().__init__(node, MarkerArray, "markers")
        self._pointing: dict[int, Gesture] = {}  # each person's latest

    @override
    def on_gesture(self, gesture: Gesture) -> None:
        if math.isfinite(gesture.origin.x):
            self._pointing[gesture.person] = gesture

    def show(self, source: Bodies, frame: Frame) -> None:
        if not self._overlay:
            return
        captions, markers = self._overlay.captions(frame.time), [Marker(header=source.header, action=Marker.DELETEALL)]
        for body in frame.bodies:
            markers += _person_markers(source, body, f"{body.person} {captions.get(body.person, '')}".strip())
        for person, gesture in list(self._pointing.items()):
            if abs(frame.time - seconds(gesture.header.stamp)) < RAY_SECONDS:
                markers += _ray_markers(gesture)
            else:
                del self._pointing[person]
        self._publisher.publish(MarkerArray(markers=markers))


def _person_markers(source: Bodies, body: Body, text: str) -> list[Marker]:
    rotation, seen = level_of(source), body.visibility >= MIN_VISIBILITY
    if not (ends := [joint for bone in BONES if seen[list(bone)].all() for joint in bone]):
        return []
    skeleton = _marker(source.header, "skeletons", body.person, Marker.LINE_LIST, Vector3(x=0.03), BLUE)
    skeleton.points = [xyz(Point, joint) for joint in body.joints[ends] @ rotation]
    caption = _marker(source.header, "captions", body.person, Marker.TEXT_VIEW_FACING, Vector3(z=0.2), BLUE)
    above = np.append(body.joints[seen, :2].mean(axis=0), body.joints[seen, 2].max() + 0.3)
    caption.text, caption.pose.position = text, xyz(Point, above @ rotation)
    return [skeleton, caption]


def _ray_markers(gesture: Gesture) -> Iterator[Marker]:
    """They keep the event's stamp, so that RViz leaves them in place as the robot drives off."""
    has_target = math.isfinite(gesture.distance)
    start, direction = (np.array([v.x, v.y, v.z]) for v in (gesture.origin, gesture.direction))
    ray = _marker(gesture.header, "rays", gesture.person, Marker.ARROW, Vector3(x=0.02, y=0.06, z=0.12), ORANGE)
    ray.points = [
        gesture.origin,
        xyz(Point, start + direction * (gesture.distance if has_target else MISSING_RAY_LENGTH)),
    ]
    yield ray
    if has_target:
        size = Vector3(x=0.2, y=0.2, z=0.2)
        target = _marker(gesture.target.header, "targets", gesture.person, Marker.SPHERE, size, ORANGE)
        target.pose.position = gesture.target.point
        yield target


def _marker(header: Header, group: str, person: int, kind: int, scale: Vector3, colour: ColorRGBA) -> Marker:
    return Marker(header=header, ns=group, id=person, type=kind, scale=scale, color=colour, lifetime=Duration(sec=1))
