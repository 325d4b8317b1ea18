"""Rigid transforms over time, as on `/tf` and `/tf_static`, with no ROS.

A quaternion is (x, y, z, w). A matrix named `a_from_b` takes points of frame b into frame a. SciPy's rotations are
not used, because importing them would add 27 MB to each node.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.stamps import LONGEST_STEP_BACK

HISTORY = 10.0  # seconds for which samples are kept
MAX_WAIT = 0.2  # seconds by which a transform may follow the image that needs it
_ROUNDING = 1e-6  # seconds; a float holds today's stamps to a quarter of this

type Sample = tuple[Sequence[float], Sequence[float]]  # a translation in metres, and a quaternion


class TransformError(GestureSpottingError):
    """A transform is not known at the time asked for."""


class TransformPending(TransformError):  # noqa: N818
    """Only the next sample is lacking, and it is due within MAX_WAIT seconds."""


def rotation_matrix(quaternion: Sequence[float]) -> Floats:
    """The (3, 3) matrix of a unit quaternion."""
    x, y, z, w = quaternion
    if not _is_unit(quaternion):
        raise GestureSpottingError(f"a rotation must be a unit quaternion, not {x, y, z, w}")
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.asarray(np.eye(3) + 2 * (w * cross + cross @ cross) / (x * x + y * y + z * z + w * w))


def quaternion_of(rotation: Floats) -> list[float]:
    """The unit quaternion of a (3, 3) rotation matrix."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation.tolist()
    # Each row is a multiple of the quaternion. The one with the largest diagonal entry is the most exact.
    rows = [
        [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
        [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
        [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
        [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
    ]
    best = rows[max(range(4), key=lambda index: rows[index][index])]
    length = math.copysign(math.hypot(*best), best[3])
    return [value / length for value in best]


def rigid(translation: Sequence[float], quaternion: Sequence[float]) -> Floats:
    """The (4, 4) matrix that turns a point by the quaternion, and then shifts it by so many metres."""
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation_matrix(quaternion), translation
    return matrix


@dataclass
class _Link:
    """A frame's pose in its parent through time."""

    parent: str
    is_static: bool
    times: list[float] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)

    def add(self, time: float, sample: Sample) -> None:
        index = bisect_left(self.times, time)
        place = slice(index, index + (self.times[index : index + 1] == [time]))
        self.times[place], self.samples[place] = [time], [sample]
        expired = bisect_left(self.times, self.times[-1] - HISTORY)
        del self.times[:expired], self.samples[:expired]

    def at(self, time: float) -> Floats:
        """The (4, 4) pose. Outside the samples' times it is that of the nearest one."""
        after = bisect_left(self.times, time)
        if not 0 < after < len(self.times):
            return rigid(*self.samples[-1 if after else 0])
        share = (time - self.times[after - 1]) / (self.times[after] - self.times[after - 1])
        (start, first), (end, second) = self.samples[after - 1 : after + 1]
        shift = [a + share * (b - a) for a, b in zip(start, end, strict=True)]
        return rigid(shift, _slerp(first, second, share))


class TransformBuffer:
    """A tree of frames, each with its last HISTORY seconds of poses. It is not thread-safe."""

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def add(
        self, parent: str, child: str, time: float | None, translation: Sequence[float], quaternion: Sequence[float]
    ) -> None:
        """Note the child's pose in its parent at `time` seconds, or for good if that is None.

        Like tf2, this passes over a pose that is not finite or whose quaternion is no rotation.
        """
        parent, child, is_static, time = parent.lstrip("/"), child.lstrip("/"), time is None, time or 0.0
        if not (_is_unit(quaternion) and math.isfinite(sum(translation) + time) and parent != child):
            return
        link = self._links.get(child)
        is_same = link and (link.parent, link.is_static) == (parent, is_static)
        if not (link and is_same and time >= link.times[-1] - LONGEST_STEP_BACK):  # as when a bag loops
            link = self._links[child] = _Link(parent, is_static)
        link.add(time, (translation, quaternion))

    def add_message(self, message: Any, *, static: bool) -> None:
        """Note every transform of a `tf2_msgs/TFMessage`, from rclpy or from rosbags."""
        for item in message.transforms:
            shift, turn, stamp = item.transform.translation, item.transform.rotation, item.header.stamp
            time = None if static else stamp.sec + stamp.nanosec / 1e9
            pose = (shift.x, shift.y, shift.z), (turn.x, turn.y, turn.z, turn.w)
            self.add(item.header.frame_id, item.child_frame_id, time, *pose)

    def lookup(self, target: str, source: str, time: float, *, max_age: float = 0.0) -> Floats:
        """The (4, 4) matrix target-from-source at `time` seconds, interpolated between samples.

        A link's newest sample serves for `max_age` seconds more. Raises TransformError with the cause.
        """
        up, down = self._ancestry(source.lstrip("/")), self._ancestry(target.lstrip("/"))
        common = next((frame for frame in up if frame in down), None)
        if common is None:
            raise TransformError(f"no transform from {source!r} to {target!r}: {self._why_apart(up, down)}")
        common_from_source = self._chain(up[: up.index(common)], time, max_age)
        common_from_target = self._chain(down[: down.index(common)], time, max_age)
        return np.asarray(np.linalg.solve(common_from_target, common_from_source))

    def _ancestry(self, frame: str) -> list[str]:
        frames = [frame]
        while (link := self._links.get(frames[-1])) and link.parent not in frames:
            frames.append(link.parent)
        return frames

    def _chain(self, children: list[str], time: float, max_age: float) -> Floats:
        matrix = np.eye(4)
        for child in children:
            link = self._links[child]
            name, age = f"the transform from {child!r} to {link.parent!r}", time - link.times[-1]
            if not link.is_static and age > max_age + _ROUNDING:
                raise (TransformPending if age <= MAX_WAIT else TransformError)(f"{name} is {age:.2f} s late")
            if not link.is_static and time < link.times[0] - _ROUNDING:
                raise TransformError(f"{name} starts {link.times[0] - time:.2f} s after the time asked for")
            matrix = link.at(time) @ matrix
        return matrix

    def _why_apart(self, *ancestries: list[str]) -> str:
        known = self._links.keys() | {link.parent for link in self._links.values()}
        if not known:
            return "nothing has come on /tf or /tf_static"
        if unknown := [frames[0] for frames in ancestries if frames[0] not in known]:
            return f"no transform names {unknown[0]!r}"
        return f"their trees, whose roots are {' and '.join(repr(frames[-1]) for frames in ancestries)}, are not joined"


def _is_unit(quaternion: Sequence[float]) -> bool:
    return abs(math.hypot(*quaternion) - 1) < 0.01


def _slerp(first: Sequence[float], second: Sequence[float], share: float) -> list[float]:
    """The turn that lies this share of the shorter way from one quaternion to the other."""
    cosine = math.sumprod(first, second) / (math.hypot(*first) * math.hypot(*second))
    angle = max(math.acos(min(abs(cosine), 1.0)), 1e-6)
    weights = math.sin((1 - share) * angle), math.copysign(math.sin(share * angle), cosine)
    return [math.sumprod(weights, pair) / math.sin(angle) for pair in zip(first, second, strict=True)]
