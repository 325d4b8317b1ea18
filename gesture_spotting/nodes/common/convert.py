"""The library's values as messages, and back. Messages hold vectors in their header's frame."""

import math
from array import array
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Quaternion, Vector3
from gesture_spotting_msgs import msg
from numpy.typing import ArrayLike
from sensor_msgs.msg import CameraInfo
from sensor_msgs.msg import Image as ImageMessage
from std_msgs.msg import Header

from gesture_spotting.body import JOINTS, Floats, Frame
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.features import Codebook, Features, PersonFeatures
from gesture_spotting.geometry.camera import Image, Intrinsics
from gesture_spotting.io.messages import level_of, seconds
from gesture_spotting.spotting import Activity, Gesture


def stamp(time: float) -> Time:
    """A time in seconds, to the nearest nanosecond."""
    if not abs(time) < 2**31 - 1:
        raise GestureSpottingError(f"a stamp cannot hold {time} seconds")
    whole = math.floor(time)
    carry, nanosec = divmod(round((time - whole) * 1e9), 10**9)
    return Time(sec=whole + carry, nanosec=nanosec)


def quaternion(rotation: Floats) -> Quaternion:
    """The quaternion of a (3, 3) rotation matrix."""
    half_turn = cv2.Rodrigues(rotation)[0].ravel() / 2
    angle = np.linalg.norm(half_turn)
    x, y, z, w = np.append(half_turn * np.sinc(angle / np.pi), np.cos(angle)).round(12).tolist()
    return Quaternion(x=x, y=y, z=z, w=w)


def xyz(kind: type[Point | Vector3], vector: Floats) -> Point | Vector3:
    x, y, z = vector.tolist()
    return kind(x=x, y=y, z=z)


def image_message(header: Header, image: Image) -> ImageMessage:
    height, width, _ = image.shape
    return ImageMessage(
        header=header, height=height, width=width, encoding="bgr8", step=width * 3, data=_flat("B", image)
    )


def camera_info_message(header: Header, lens: Intrinsics) -> CameraInfo:
    k = np.array([lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1], dtype=float)
    return CameraInfo(header=header, width=lens.width, height=lens.height, k=k)


def bodies_message(header: Header, level: Quaternion, frame: Frame) -> msg.Bodies:
    """`level` turns vectors of the header's frame into the level axes that `frame` uses."""
    message = msg.Bodies(header=header, level=level, joint_names=JOINTS)
    rotation = level_of(message)
    message.bodies = [
        msg.Body(
            person=body.person,
            joints=_flat("d", body.joints @ rotation),
            visibility=_flat("d", body.visibility),
            pixels=_flat("f", () if body.pixels is None else body.pixels),
        )
        for body in frame.bodies
    ]
    return message


def features_message(source: msg.Bodies, features: Features) -> msg.Features:
    rotation = level_of(source)
    people = [
        msg.PersonFeatures(
            person=seen.person,
            times=_flat("d", seen.times),
            angle_count=seen.angles.shape[1],
            angles=_flat("f", seen.angles),
            codeword_count=seen.codewords.shape[1],
            codewords=_flat("f", seen.codewords),
            position=xyz(Point, seen.position @ rotation),
            arms=[xyz(Vector3, arm) for arm in seen.arms @ rotation],
            facing=float(seen.facing),
        )
        for seen in features.people
    ]
    return msg.Features(header=source.header, level=source.level, codebook=features.fingerprint, people=people)


def features_of(message: msg.Features, codebook: Codebook) -> Features:
    """Features that claim to come from this codebook are checked against it."""
    rotation = level_of(message)

    def person_of(seen: msg.PersonFeatures) -> PersonFeatures:
        times = np.array(seen.times)
        counts = (seen.angle_count, seen.codeword_count)
        is_whole = (len(seen.angles), len(seen.codewords)) == tuple(len(times) * count for count in counts)
        fits = not len(times) or message.codebook != codebook.fingerprint or counts == _counts_of(codebook)
        if not (is_whole and fits and np.isfinite(times).all()):
            raise GestureSpottingError(f"person {seen.person}'s features do not fit their times or their codebook")
        angles = np.array(seen.angles).reshape(len(times), seen.angle_count)
        codewords = np.array(seen.codewords).reshape(len(times), seen.codeword_count)
        vectors = np.array([(v.x, v.y, v.z) for v in (seen.position, *seen.arms)]) @ rotation.T
        return PersonFeatures(seen.person, times, angles, codewords, vectors[0], vectors[1:], seen.facing)

    return Features(seconds(message.header.stamp), message.codebook, tuple(map(person_of, message.people)))


def gesture_message(source: msg.Features, gesture: Gesture) -> msg.Gesture:
    position, direction = np.array([gesture.position, gesture.direction]) @ level_of(source)
    return msg.Gesture(
        header=source.header,
        person=gesture.person,
        label=gesture.label,
        start=stamp(gesture.start),
        end=stamp(gesture.end),
        confidence=float(gesture.confidence),
        position=xyz(Point, position),
        direction=xyz(Vector3, direction),
    )


def activities_message(header: Header, activities: Iterable[Activity]) -> msg.Activities:
    items = [
        msg.Activity(
            person=a.person,
            label=a.label,
            start=stamp(a.start),
            reported=bool(a.reported),
            confidence=float(a.confidence),
        )
        for a in activities
    ]
    return msg.Activities(header=header, activities=items)


@lru_cache(maxsize=1)
def _counts_of(codebook: Codebook) -> tuple[int, int]:
    return codebook.describe(np.full((1, len(JOINTS), 3), np.nan, np.float32)).shape[1], len(codebook)


def _flat(typecode: str, values: ArrayLike) -> array[Any]:
    """rclpy takes an `array` as it is, but checks any other sequence item by item."""
    return array(typecode, np.asarray(values, dtype=typecode).tobytes())
