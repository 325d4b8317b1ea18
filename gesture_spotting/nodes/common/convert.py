"""The library's values as messages, and back. Messages hold vectors in their header's frame."""

import math
from array import array
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, PointStamped, Pose, Quaternion, Vector3
from gesture_spotting_msgs import msg
from numpy.typing import ArrayLike
from rclpy.serialization import deserialize_message
from std_msgs.msg import Header

from gesture_spotting.body import JOINTS, CameraPose, Floats, Frame
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.features import Codebook, Features, PersonFeatures
from gesture_spotting.features.bearing import Bearing
from gesture_spotting.geometry.transforms import quaternion_of
from gesture_spotting.io.messages import camera_of, level_of, seconds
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
    x, y, z, w = quaternion_of(rotation)
    return Quaternion(x=x, y=y, z=z, w=w)


def xyz(kind: type[Point | Vector3], vector: Floats) -> Point | Vector3:
    x, y, z = vector.tolist()
    return kind(x=x, y=y, z=z)


def flat(typecode: str, values: ArrayLike) -> array[Any]:
    """rclpy takes an `array` as it is, but checks any other sequence item by item."""
    return array(typecode, np.asarray(values, dtype=typecode).tobytes())


def read_bodies(data: bytes) -> msg.Bodies:
    """A serialised `Bodies` message. One that version 0.1 recorded lacks the last fields, which zeros make empty."""
    try:
        return deserialize_message(data + bytes(16), msg.Bodies)
    except RuntimeError as error:
        raise GestureSpottingError("a message on `bodies` has other fields: build its sender again") from error


def bodies_message(header: Header, level: Quaternion, frame: Frame) -> msg.Bodies:
    """`level` turns vectors of the header's frame into the level axes that `frame` uses."""
    motionless = [body.person for body in frame.bodies if not body.has_moved]
    message = msg.Bodies(header=header, level=level, joint_names=JOINTS, motionless=motionless)
    message.camera = [_camera_message(frame.camera)] if frame.camera else []
    rotation = level_of(message)
    message.bodies = [
        msg.Body(
            person=body.person,
            joints=flat("d", body.joints @ rotation),
            visibility=flat("d", body.visibility),
            pixels=flat("f", () if body.pixels is None else body.pixels),
        )
        for body in frame.bodies
    ]
    return message


def features_message(source: msg.Bodies, features: Features) -> msg.Features:
    rotation = level_of(source)
    people = [_person_message(seen, rotation) for seen in features.people]
    return msg.Features(
        header=source.header, level=source.level, codebook=features.fingerprint, people=people, camera=source.camera
    )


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
        vectors = np.array([(v.x, v.y, v.z) for v in (seen.position, *seen.shoulders, *seen.wrists)]) @ rotation.T
        bearing = Bearing(vectors[0], seen.facing, vectors[1:3], vectors[3:], seen.floor, seen.has_moved)
        return PersonFeatures(seen.person, times, angles, codewords, bearing)

    people = tuple(map(person_of, message.people))
    return Features(seconds(message.header.stamp), message.codebook, people, camera_of(message))


def gesture_message(source: msg.Features, gesture: Gesture) -> msg.Gesture:
    """An event that the frame `source` decided."""
    level = level_of(source)
    position, direction, origin = np.array([gesture.position, gesture.direction, gesture.origin]) @ level
    places = np.array([gesture.target, gesture.position])
    if (camera := camera_of(source)) and camera.fixed_frame:
        header = Header(stamp=source.header.stamp, frame_id=camera.fixed_frame)
        target, place = places @ camera.matrix[:3, :3].T + camera.matrix[:3, 3]
    else:
        header, (target, place) = source.header, places @ level
    return msg.Gesture(
        **_event_fields(source, gesture),
        position=xyz(Point, position),
        direction=xyz(Vector3, direction),
        origin=xyz(Point, origin),
        distance=math.dist(gesture.origin, gesture.target),
        target=PointStamped(header=header, point=xyz(Point, target)),
        place=PointStamped(header=header, point=xyz(Point, place)),
    )


def rejection_message(source: msg.Features, candidate: Gesture) -> msg.Rejection:
    return msg.Rejection(**_event_fields(source, candidate), rejected=str(candidate.rejected))


def activities_message(source: msg.Features, activities: Iterable[Activity]) -> msg.Activities:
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
    return msg.Activities(header=source.header, activities=items, people=[seen.person for seen in source.people])


def _person_message(seen: PersonFeatures, rotation: Floats) -> msg.PersonFeatures:
    bearing = seen.bearing
    vectors = np.concatenate([bearing.position[None], bearing.shoulders, bearing.wrists, bearing.arms]) @ rotation
    points = [xyz(Point, vector) for vector in vectors[:5]]
    return msg.PersonFeatures(
        person=seen.person,
        times=flat("d", seen.times),
        angle_count=seen.angles.shape[1],
        angles=flat("f", seen.angles),
        codeword_count=seen.codewords.shape[1],
        codewords=flat("f", seen.codewords),
        position=points[0],
        arms=[xyz(Vector3, arm) for arm in vectors[5:]],
        facing=float(bearing.facing),
        shoulders=points[1:3],
        wrists=points[3:],
        floor=float(bearing.floor),
        has_moved=bool(bearing.has_moved),
    )


def _event_fields(source: msg.Features, gesture: Gesture) -> dict[str, object]:
    return {
        "header": source.header,
        "person": gesture.person,
        "label": gesture.label,
        "start": stamp(gesture.start),
        "end": stamp(gesture.end),
        "confidence": float(gesture.confidence),
    }


def _camera_message(camera: CameraPose) -> msg.CameraPose:
    pose = Pose(position=xyz(Point, camera.matrix[:3, 3]), orientation=quaternion(camera.matrix[:3, :3]))
    return msg.CameraPose(fixed_frame=camera.fixed_frame, pose=pose)


@lru_cache(maxsize=1)
def _counts_of(codebook: Codebook) -> tuple[int, int]:
    return codebook.describe(np.full((1, len(JOINTS), 3), np.nan, np.float32)).shape[1], len(codebook)
