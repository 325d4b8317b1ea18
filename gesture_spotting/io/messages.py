"""`Bodies` messages as frames. Both rclpy's messages and those that rosbags reads will do."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from gesture_spotting.body import INDEX, JOINTS, Body, CameraPose, Floats, Frame, Ints
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.transforms import rigid, rotation_matrix

BODIES_TYPE = "gesture_spotting_msgs/msg/Bodies"

# For bags that carry no type definitions. Those come from before ROS 2 Iron, and so have none of the later fields.
BODIES_DEFINITIONS = {
    "gesture_spotting_msgs/msg/Body": "int32 person\nfloat64[] joints\nfloat64[] visibility\nfloat32[] pixels",
    BODIES_TYPE: "std_msgs/Header header\ngeometry_msgs/Quaternion level\nstring[] joint_names\nBody[] bodies",
}

_ABSURD = 1e6  # metres or pixels
_ABSURD_TRAVEL = 1e9  # metres; a fixed frame may be UTM's


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def level_of(message: Any) -> Floats:
    """The (3, 3) rotation from the frame in a message's header to level axes."""
    return rotation_matrix(_xyzw(message.level))


def camera_of(message: Any) -> CameraPose | None:
    """The camera's pose in a `Bodies` or `Features` message. Those recorded by version 0.1 have no such field."""
    for camera in getattr(message, "camera", ()):
        shift = (camera.pose.position.x, camera.pose.position.y, camera.pose.position.z)
        if not math.hypot(*shift) < _ABSURD_TRAVEL:
            raise GestureSpottingError(f"the camera's position must be finite, not {shift}")
        return CameraPose(rigid(shift, _xyzw(camera.pose.orientation)), camera.fixed_frame)
    return None


def frame_of(message: Any) -> Frame:
    """A `Bodies` message in level axes. Joints with unknown names are passed over, and absent ones are unseen."""
    names, level = message.joint_names, level_of(message)
    motionless, (sent, ours) = getattr(message, "motionless", ()), _rows(tuple(names))

    def table(body: Any, field: str, width: int) -> Floats:
        values = np.asarray(getattr(body, field), dtype=float)
        if len(values) != width * len(names):
            raise GestureSpottingError(
                f"person {body.person} has {len(values)} values in `{field}`, where {len(names)} joint names need "
                f"{width * len(names)}"
            )
        rows = np.full((len(JOINTS), width), np.nan)
        rows[ours] = values.reshape(-1, width).take(sent, axis=0)
        rows[~(np.abs(rows) < _ABSURD).all(axis=1)] = np.nan
        return rows

    def body_of(body: Any) -> Body:
        joints, visibility = table(body, "joints", 3) @ level.T, table(body, "visibility", 1)[:, 0]
        visibility[np.isnan(joints[:, 0] + visibility)] = 0
        pixels = table(body, "pixels", 2) if len(body.pixels) else None
        return Body(int(body.person), joints, visibility, pixels, has_moved=body.person not in motionless)

    return Frame(seconds(message.header.stamp), tuple(map(body_of, message.bodies)), camera_of(message))


@lru_cache(maxsize=4)
def _rows(names: tuple[str, ...]) -> tuple[Ints, Ints]:
    """Where the joints that we know stand among these names, and among ours."""
    sent = [row for row, name in enumerate(names) if name in INDEX]
    return np.array(sent, int), np.array([INDEX[names[row]] for row in sent], int)


def _xyzw(quaternion: Any) -> tuple[float, float, float, float]:
    return quaternion.x, quaternion.y, quaternion.z, quaternion.w
