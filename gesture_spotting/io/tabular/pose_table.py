"""What the columns of a pose recording or landmark table mean, and its rows as checked arrays."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gesture_spotting.body import CORE_JOINTS, HIPS, JOINTS, SHOULDERS, Bools, Floats, Ints
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.tabular import landmarks, units
from gesture_spotting.io.tabular.tables import Line, Table, find_table, numbered_lines, plain_text

FIELDS = ("x", "y", "z", "visibility")
JOINT_COLUMNS = [f"{joint}_{field}" for joint in JOINTS for field in FIELDS]
CAMERA_COLUMNS = [f"camera_{field}" for field in ("x", "y", "z", "qx", "qy", "qz", "qw")]
HEADER = ["time", "person", *JOINT_COLUMNS, "has_moved", *CAMERA_COLUMNS, "fixed_frame"]  # as we write it
LARGEST = 1e6  # of a joint's coordinate
LATEST = 1e19  # of a time, which may be in nanoseconds

_TIMES = {f"{name}{suffix}": suffix for name in ("time", "timestamp", "t") for suffix in units.TIME_UNITS}
_FRAMES = ("frame", "frame_number", "frame_index", "frame_idx", "frame_id", "frame_no")
_PEOPLE = ("person", "person_id", "track_id")
_LABELS = ("label", "ground_truth", "gesture", "class", "action", "activity")
_BLOCK_LINES = 4096

logger = logging.getLogger(__name__)


class PoseRows(NamedTuple):
    lines: Ints  # (N,) in the file
    times: Floats  # (N,) seconds
    people: Ints  # (N,)
    joints: Floats  # (N, joints, 3) metres
    visibility: Floats  # (N, joints)
    occupied: Bools  # (N,) whether any joint is given
    has_moved: Bools  # (N,)
    cameras: Floats  # (N, 7) the camera's position and quaternion; NaN where it is not given
    fixed_frames: NDArray[np.object_]  # (N,) names

    def where(self, kept: Bools) -> "PoseRows":
        return self if kept.all() else PoseRows._make(array[kept] for array in self)


class PoseTable:
    """Reads block by block. Units are judged once, by the first block that shows them."""

    def __init__(self, table: Table, frame_rate: float | None, aspect_ratio: float | None) -> None:
        renamed = landmarks.joint_columns(table.columns)
        self.table = table = replace(table, columns=renamed or table.columns)
        self.label_column, self._frame_column = table.find(*_LABELS), table.find("fixed_frame")
        self._holds_landmarks, self._aspect_ratio = renamed is not None, aspect_ratio
        # What we wrote is in seconds and metres with z up, however oddly the person lay or the clock ran.
        self._is_ours = table.columns in (HEADER, HEADER[: HEADER.index("has_moved")])
        self._to_metres: Callable[[Floats], Floats] | None = np.asarray if self._is_ours else None
        self._rows_read = 0

        clock = table.find(*_TIMES, "seconds")
        if clock is not None:
            suffix = "_s" if self._is_ours else _TIMES.get(table.columns[clock], "_s")
            self._time_unit = units.TIME_UNITS[suffix] if suffix else None
        elif frame_rate:
            clock, self._time_unit = table.find(*_FRAMES), 1 / frame_rate
        else:
            raise GestureSpottingError(f"{table.path}: there is no time column; give the video's --frame-rate")
        self._counts_rows = clock is None
        # Other programs' tables may have a camera_x of another meaning, but no camera_qw beside it.
        extras = ["has_moved", *(CAMERA_COLUMNS if "camera_qw" in table.columns else [])]
        found = [clock, table.find(*_PEOPLE), *map(table.find, JOINT_COLUMNS + extras)]
        self._slots = [slot for slot, column in enumerate(found) if column is not None]
        self._columns = [column for column in found if column is not None]

    def blocks(self) -> Iterator[tuple[PoseRows, Sequence[Line]]]:
        """Each block's rows, and the text that they came from."""
        self._check_columns()
        for block in batched(self.table.body, _BLOCK_LINES):
            lines, given = self.table.numeric_block(block, self._columns)
            values = np.full((len(lines), HEADER.index("fixed_frame")), np.nan)
            values[:, self._slots] = given
            if self._counts_rows:
                values[:, 0] = self._rows_read + np.arange(len(lines))
            self._rows_read += len(lines)
            names = {} if self._frame_column is None else self.table.texts(block, self._frame_column)
            yield self._rows(lines, values, [names.get(line, "") for line in lines.tolist()]), block

    def _check_columns(self) -> None:
        columns, path = self.table.columns, self.table.path
        for joint in JOINTS:
            lacking = [f"{joint}_{axis}" for axis in "xyz" if f"{joint}_{axis}" not in columns]
            if 0 < len(lacking) < 3:
                raise GestureSpottingError(f"{path}: there is no column {lacking[0]}; a joint needs x, y and z")
        if absent := [joint for joint in CORE_JOINTS if f"{joint}_x" not in columns]:
            logger.warning("%s: no columns for %s; taken as not seen", path, ", ".join(absent))

    def _rows(self, lines: Ints, values: Floats, fixed_frames: list[str]) -> PoseRows:
        times, people, motion = values[:, 0], np.nan_to_num(values[:, 1]), HEADER.index("has_moved")
        points = values[:, 2:motion].reshape(len(lines), len(JOINTS), len(FIELDS))
        has_moved, cameras = values[:, motion] != 0, values[:, motion + 1 :]
        turns = np.linalg.norm(cameras[:, 3:].clip(-2, 2), axis=1)
        is_pose = (np.abs(turns - 1) < 0.005) & ~np.isnan(cameras).any(axis=1)
        sizes = np.maximum(np.maximum(np.abs(points[..., 0]), np.abs(points[..., 1])), np.abs(points[..., 2]))
        seen = sizes > 0  # many trackers write zeros for what they did not find
        occupied, timed = seen.any(axis=1), ~np.isnan(times)
        faults = {
            "the time is empty": occupied & ~timed,
            "the time is out of range": np.abs(times) > LATEST,
            "person must be a whole number of 32 bits": (people % 1 != 0) | (np.abs(people) > 2**31),
            "the camera needs a position and a unit quaternion": ~(is_pose | np.isnan(cameras).all(axis=1)),
            "a position is out of range": (sizes > LARGEST).any(axis=1),
            "a visibility is not between 0 and 1": (np.abs(points[..., 3] - 0.5) > 0.501).any(axis=1),
        }
        for cause, faulty in faults.items():
            if faulty.any():
                raise self.table.error(lines[faulty.argmax()], cause)
        joints = np.where(seen[..., None], points[..., :3], np.nan)
        visibility = np.where(seen, np.fmin(np.abs(points[..., 3]), 1.0), 0.0)
        own = occupied & (people == people[occupied.argmax()]) if occupied.any() else timed
        seconds = self._in_seconds(times, own, lines)
        names = np.array([name and plain_text(name) for name in fixed_frames], object)
        metres = self._in_metres(joints, seen)
        rows = PoseRows(lines, seconds, people.astype(int), metres, visibility, occupied, has_moved, cameras, names)
        return rows.where(timed)

    def _in_seconds(self, times: Floats, own: Bools, lines: Ints) -> Floats:
        backwards = np.diff(times[own]) < 0
        if backwards.sum() > max(len(backwards) / 4, 1):
            error = self.table.error(lines[own][backwards.argmax() + 1], "the rows are out of order; sort them by time")
            if not self._is_ours:
                raise error
            logger.warning("%s", error)
        self._time_unit = self._time_unit or units.time_unit(self.table.path, times[own])
        return times * self._time_unit

    def _in_metres(self, joints: Floats, seen: Bools) -> Floats:
        path = self.table.path
        if self._to_metres is None:
            if self._holds_landmarks and seen.any():
                whole = seen[:, SHOULDERS + HIPS].all(axis=1)
                if not whole.any():
                    raise GestureSpottingError(f"{path}: the landmarks lack shoulders or hips, which give their scale")
                self._to_metres = landmarks.conversion(path, joints[whole], self._aspect_ratio)
            elif (measurable := seen[:, SHOULDERS].all(axis=1)).any():
                unit = units.length_unit(path, joints[measurable])
                units.check_upright(path, joints[measurable] * unit)
                self._to_metres = lambda positions: positions * unit
        return self._to_metres(joints) if self._to_metres else joints


@contextmanager
def open_pose_table(path: Path, frame_rate: float | None, aspect_ratio: float | None) -> Iterator[PoseTable]:
    with numbered_lines(path) as lines:
        table = find_table(path, lines, lambda names: "left_shoulder_x" in (landmarks.joint_columns(names) or names))
        if table is None:
            raise GestureSpottingError(
                f"{path}: not a pose recording: no header names joints, as in left_shoulder_x, or 33 landmarks"
            )
        yield PoseTable(table, frame_rate, aspect_ratio)
