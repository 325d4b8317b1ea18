"""MediaPipe's 33 pose landmarks, as people save them in tables."""

import math
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from gesture_spotting.body import HIPS, JOINTS, SHOULDERS, SIDES, Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.camera import LEVEL_FROM_OPTICAL
from gesture_spotting.pose.landmarks import LANDMARK_COUNT, NOSE, PARTS
from gesture_spotting.pose.settings import PoseSettings

_TRUNK = 0.49  # metres from hips to shoulders, which gives image landmarks their scale
_DEPTH = 0.3  # image landmarks overstate depth; this fits them to the same network's world landmarks
_ASSUMED_DISTANCE = 3.0  # metres, for world landmarks, which do not say where the person is

_JOINT_OF = {NOSE: "head"} | {
    number: f"{side}_{part}" for part, numbers in PARTS.items() for side, number in zip(SIDES, numbers, strict=True)
}
_FIELDS = {"x": "x", "y": "y", "z": "z"} | dict.fromkeys(("v", "vis", "visibility", "confidence"), "visibility")
_FILLERS = {"pose", "landmark", "landmarks", "lm", "point", "keypoint", "kp", "joint", "world"}


def joint_columns(columns: list[str]) -> list[str] | None:
    """The header with its landmarks renamed as a pose recording's joints, or None if it holds no landmarks."""
    columns = _with_fields(columns)
    only_world = any("world" in name for name in columns)
    parsed = [_parse(name) if "world" in name or not only_world else None for name in columns]
    points = {point for point, _ in filter(None, parsed)}
    numbers = sorted(int(point) for point in points if point.isdecimal() and len(point) < 5)
    if numbers in (list(range(LANDMARK_COUNT)), list(range(1, LANDMARK_COUNT + 1))):
        joints = {str(number + numbers[0]): joint for number, joint in _JOINT_OF.items()}
    elif "nose" in points and "head" not in points:
        joints = {joint: joint for joint in JOINTS} | {"nose": "head"}
    else:
        return None
    return [
        f"{joints.get(found[0], found[0])}_{found[1]}" if found else f"image_{name}" if _parse(name) else name
        for name, found in zip(columns, parsed, strict=True)
    ]


def conversion(path: Path, points: Floats, aspect_ratio: float | None) -> Callable[[Floats], Floats]:
    """What turns this table's (N, joints, 3) into metres in the level frame, judged by some rows with a person."""
    hips = points[:, HIPS].mean(axis=1)
    if np.nanmedian(np.abs(hips[:, :2])) < 0.02:
        return lambda world: (world + np.array([0, 0, _ASSUMED_DISTANCE])) @ LEVEL_FROM_OPTICAL.T
    if np.nanmedian(np.abs(points[..., :2])) > 5:
        raise GestureSpottingError(f"{path}: the landmarks are in pixels; save MediaPipe's own values, from 0 to 1")
    if aspect_ratio is None:
        raise GestureSpottingError(f"{path}: image landmarks need the video's shape; give --aspect-ratio, as in 16:9")
    stretch = np.array([aspect_ratio, 1, aspect_ratio * _DEPTH])
    trunks = np.linalg.norm((points[:, SHOULDERS].mean(axis=1) - hips) * stretch, axis=1)
    image_height = _TRUNK / max(float(np.nanmedian(trunks)), 1e-3)  # in metres at the person's distance
    distance = image_height * max(aspect_ratio, 1) / 2 / math.tan(math.radians(PoseSettings().field_of_view) / 2)
    scale, offset = stretch * image_height, np.array([0, 0, distance])
    return lambda image: ((image - np.array([0.5, 0.5, 0])) * scale + offset) @ LEVEL_FROM_OPTICAL.T


def _with_fields(columns: list[str]) -> list[str]:
    """Names for the bare numbers that pandas gives a flat row of x, y, z and perhaps visibility for each landmark."""
    numbered = [name for name in columns if name.isdecimal()]
    for fields in ("xyz", "xyzv"):
        names = [f"{field}{number}" for number in range(LANDMARK_COUNT) for field in fields]
        if numbered == [str(index) for index in range(len(names))]:
            return [names[int(name)] if name.isdecimal() else name for name in columns]
    return columns


def _parse(name: str) -> tuple[str, str] | None:
    """`x12`, `landmark_12_x` and `pose_nose_x` as a landmark and a field."""
    words = [word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\d_]+", name) if word not in _FILLERS]
    if len(words) > 1 and words[-1] in _FIELDS:
        return "_".join(words[:-1]), _FIELDS[words[-1]]
    if len(words) > 1 and words[0] in _FIELDS:
        return "_".join(words[1:]), _FIELDS[words[0]]
    return None
