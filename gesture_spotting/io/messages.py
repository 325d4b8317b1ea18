"""`Bodies` messages as frames. Both rclpy's messages and those that rosbags reads will do."""

from functools import lru_cache
from typing import Any

import numpy as np

from gesture_spotting.body import INDEX, JOINTS, Body, Floats, Frame
from gesture_spotting.errors import GestureSpottingError

BODIES_TYPE = "gesture_spotting_msgs/msg/Bodies"

# For bags that carry no type definitions.
BODIES_DEFINITIONS = {
    "gesture_spotting_msgs/msg/Body": "int32 person\nfloat64[] joints\nfloat64[] visibility\nfloat32[] pixels",
    BODIES_TYPE: "std_msgs/Header header\ngeometry_msgs/Quaternion level\nstring[] joint_names\nBody[] bodies",
}

_ABSURD = 1e6  # metres or pixels


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def level_of(message: Any) -> Floats:
    """The (3, 3) rotation from the frame in a message's header to level axes."""
    return _rotation(message.level.x, message.level.y, message.level.z, message.level.w)


@lru_cache(maxsize=4)
def _rotation(x: float, y: float, z: float, w: float) -> Floats:
    # SciPy's Rotation would add 27 MB to each node.
    if not abs((norm := x * x + y * y + z * z + w * w) - 1) < 0.02:
        raise GestureSpottingError(f"`level` must be a unit quaternion, not {x, y, z, w}")
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.asarray(np.eye(3) + 2 * (w * cross + cross @ cross) / norm)


def frame_of(message: Any) -> Frame:
    """A `Bodies` message in level axes. Joints with unknown names are passed over, and absent ones are unseen."""
    names, level = message.joint_names, level_of(message)
    sent = [row for row, name in enumerate(names) if name in INDEX]
    ours = [INDEX[names[row]] for row in sent]

    def table(body: Any, field: str, width: int) -> Floats:
        values = np.asarray(getattr(body, field), dtype=float)
        if len(values) != width * len(names):
            raise GestureSpottingError(
                f"person {body.person} has {len(values)} values in `{field}`, where {len(names)} joint names need "
                f"{width * len(names)}"
            )
        rows = np.full((len(JOINTS), width), np.nan)
        rows[ours] = values.reshape(-1, width)[sent]
        rows[~(np.abs(rows) < _ABSURD).all(axis=1)] = np.nan
        return rows

    def body_of(body: Any) -> Body:
        joints = table(body, "joints", 3) @ level.T
        visibility = np.nan_to_num(table(body, "visibility", 1)[:, 0])
        visibility[np.isnan(joints[:, 0])] = 0
        return Body(int(body.person), joints, visibility, table(body, "pixels", 2) if len(body.pixels) else None)

    return Frame(seconds(message.header.stamp), tuple(map(body_of, message.bodies)))
