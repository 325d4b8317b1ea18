"""Joints, axes and poses.

Positions are metres in the frame of a level camera (REP-103): x away from it, y to its left, z up.
Left and right are the person's own. A joint that was not located is NaN.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]

SIDES = ("left", "right")
ARM = ("shoulder", "elbow", "wrist")
LEG = ("hip", "knee", "ankle")
HAND = ("thumb", "index", "pinky")
FINGERS = ("thumb_tip", "index_base", "index_tip", "middle_tip", "pinky_base", "pinky_tip")


def _both(parts: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{side}_{part}" for side in SIDES for part in parts)


# Every source has the core joints. The pose network adds a rough hand, the hand network the fingers.
CORE_JOINTS = ("head", *_both(ARM), *_both(LEG))
JOINTS = (*CORE_JOINTS, *_both(HAND), *_both(FINGERS))
INDEX = {name: index for index, name in enumerate(JOINTS)}


def pair(part: str) -> list[int]:
    """Indices of the left and the right joint of this name."""
    return [INDEX[name] for name in _both([part])]


SHOULDERS, ELBOWS, WRISTS, HIPS, KNEES, ANKLES = map(pair, (*ARM, *LEG))
OPPOSITE = np.array([INDEX["head"], *(sum(pair(name.split("_", 1)[1])) - INDEX[name] for name in JOINTS[1:])])
BONES = (
    tuple(SHOULDERS),
    tuple(HIPS),
    *zip(SHOULDERS + ELBOWS + SHOULDERS + HIPS + KNEES, ELBOWS + WRISTS + HIPS + KNEES + ANKLES, strict=True),
)

# Pose networks invent joints outside the picture, and only their visibility tells.
MIN_VISIBILITY = 0.2


@dataclass(frozen=True, eq=False)
class Body:
    """One person at one time."""

    person: int
    joints: Floats  # (len(JOINTS), 3)
    visibility: Floats  # (len(JOINTS),) in [0, 1]
    pixels: Floats | None = None  # (len(JOINTS), 2) in the image, if there was one
    has_moved: bool = True  # by itself, since it was first seen; a poster or a mannequin has not


@dataclass(frozen=True, eq=False)
class CameraPose:
    """Where the level camera is in a frame that stands still, and whose z is up."""

    matrix: Floats  # (4, 4), takes points of the level frame into that one
    fixed_frame: str = ""  # its name in tf; empty if the pose was estimated from the images, and so drifts


@dataclass(frozen=True, eq=False)
class Frame:
    """Everybody in view at one time, in seconds on the source's clock."""

    time: float
    bodies: tuple[Body, ...] = ()
    camera: CameraPose | None = None  # None is a camera taken to stand still


@dataclass(frozen=True, eq=False)
class Track:
    """One person through time."""

    person: int
    times: Floats  # (T,)
    joints: Floats  # (T, len(JOINTS), 3)
    visibility: Floats  # (T, len(JOINTS))
    cameras: Floats | None = None  # (T, 4, 4), each a CameraPose's matrix; None if the camera stands still
    fixed_frame: str = ""  # of all of those
    has_moved: Bools | None = None  # (T,), as in Body; None is true throughout

    def __len__(self) -> int:
        return len(self.times)

    def between(self, start: float, end: float) -> Track:
        """The frames from one time to another, in seconds."""
        return self.rows((self.times >= start) & (self.times <= end))

    def rows(self, kept: Bools | Ints | slice) -> Track:
        """Some of the frames."""
        arrays = {name: values[kept] for name, values in vars(self).items() if isinstance(values, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]

    def camera(self, row: int) -> CameraPose | None:
        return None if self.cameras is None else CameraPose(self.cameras[row], self.fixed_frame)

    def frames(self) -> Iterator[Frame]:
        for row, time in enumerate(self.times.tolist()):
            has_moved = self.has_moved is None or bool(self.has_moved[row])
            body = Body(self.person, self.joints[row], self.visibility[row], has_moved=has_moved)
            yield Frame(time, (body,), self.camera(row))


@dataclass(frozen=True)
class Label:
    """A gesture's place in a recording. `start == end` is the moment at which to report it."""

    start: float
    end: float
    name: str
    person: int | None = None


@dataclass(frozen=True, eq=False)
class Recording:
    """One person's motion and the gestures in it. All other time is motion to ignore."""

    source: str
    track: Track
    labels: tuple[Label, ...] = ()
    is_clip: bool = False  # its one label spans the file, idle time and repeats included

    @classmethod
    def clip(cls, source: str, track: Track, name: str) -> Recording:
        return cls(source, track, (Label(float(track.times.min()), float(track.times.max()), name),), is_clip=True)


def tracks_of(frames: Iterable[Frame]) -> list[Track]:
    """Each person's track, in order of first appearance."""
    seen: dict[int, list[tuple[float, CameraPose | None, Body]]] = {}
    for frame in frames:
        for body in frame.bodies:
            seen.setdefault(body.person, []).append((frame.time, frame.camera, body))
    return [_track(person, rows) for person, rows in seen.items()]


def _track(person: int, rows: list[tuple[float, CameraPose | None, Body]]) -> Track:
    times, cameras, bodies = zip(*rows, strict=True)
    names = {camera.fixed_frame if camera else "" for camera in cameras}
    has_moved = np.array([body.has_moved for body in bodies])
    return Track(
        person,
        np.array(times),
        np.array([body.joints for body in bodies]),
        np.array([body.visibility for body in bodies]),
        np.array([camera.matrix if camera else np.eye(4) for camera in cameras]) if any(cameras) else None,
        names.pop() if len(names) == 1 else "",
        None if has_moved.all() else has_moved,
    )
