"""Pose recordings: `NAME.csv` or `NAME.csv.gz`, one row a frame and person.

The readers take MediaPipe landmark tables too, which may need the video's `frame_rate` and `aspect_ratio`.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from gesture_spotting.body import JOINTS, Body, CameraPose, Floats, Frame, Label, Track
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.geometry.transforms import quaternion_of, rigid
from gesture_spotting.io.addresses import is_camera
from gesture_spotting.io.labels import folded, gesture_name
from gesture_spotting.io.tabular.pose_table import (
    CAMERA_COLUMNS,
    HEADER,
    JOINT_COLUMNS,
    LARGEST,
    LATEST,
    PoseRows,
    open_pose_table,
)
from gesture_spotting.io.tabular.tables import spreadsheet_text, writing
from gesture_spotting.pose.settings import MAX_PEOPLE

SUFFIXES = (".csv", ".csv.gz", ".tsv", ".tsv.gz")

_NO_GESTURE = {"", "-", "nan", "none", "null", "idle", "neutral", "background", "no_gesture", "no gesture"}


def is_recording(path: Path) -> bool:
    """Whether the file is named like a pose recording."""
    name = path.name.lower()
    return name.endswith(SUFFIXES) and ".labels." not in name and not is_camera(path)


def read_frames(
    path: Path | str, *, frame_rate: float | None = None, aspect_ratio: float | None = None
) -> Iterator[Frame]:
    """A recording's frames in file order, those with nobody in them included, in constant memory."""
    frame: Frame | None = None
    bodies: dict[int, Body] = {}
    with open_pose_table(Path(path), frame_rate, aspect_ratio) as poses:
        for rows, _ in poses.blocks():
            matrices, has_camera = _matrices(rows.cameras), ~np.isnan(rows.cameras[:, 0])
            listed = zip(rows.times.tolist(), rows.people.tolist(), rows.occupied.tolist(), strict=True)
            for row, (time, person, occupied) in enumerate(listed):
                if frame and (time != frame.time or (occupied and person in bodies)):
                    yield Frame(frame.time, tuple(bodies.values()), frame.camera)
                    bodies = {}
                frame = Frame(time, (), CameraPose(matrices[row], rows.fixed_frames[row]) if has_camera[row] else None)
                if occupied:
                    has_moved = bool(rows.has_moved[row])
                    bodies[person] = Body(person, rows.joints[row], rows.visibility[row], has_moved=has_moved)
                    if len(bodies) > MAX_PEOPLE:
                        raise poses.table.error(rows.lines[row], f"more than {MAX_PEOPLE} people at one time")
    if frame:
        yield Frame(frame.time, tuple(bodies.values()), frame.camera)


def read_recording(
    path: Path | str, *, frame_rate: float | None = None, aspect_ratio: float | None = None
) -> list[Track]:
    """Each person's track, in order of first appearance."""
    return read_tracks_and_times(Path(path), frame_rate, aspect_ratio)[0]


def read_tracks_and_times(
    path: Path, frame_rate: float | None, aspect_ratio: float | None
) -> tuple[list[Track], Floats]:
    """The tracks, and the time of every row, whether or not anybody is in it."""
    with open_pose_table(path, frame_rate, aspect_ratio) as poses:
        blocks = [rows for rows, _ in poses.blocks()]
    if not blocks:
        return [], np.zeros(0)
    whole = PoseRows._make(map(np.concatenate, zip(*blocks, strict=True)))
    blocks.clear()
    return _tracks(whole), whole.times


def read_in_parts(
    path: Path | str, *, frame_rate: float | None = None, aspect_ratio: float | None = None
) -> Iterator[list[Track]]:
    """The tracks of each few thousand rows in turn, so that memory does not grow with the recording's length."""
    with open_pose_table(Path(path), frame_rate, aspect_ratio) as poses:
        for rows, _ in poses.blocks():
            yield _tracks(rows)


def read_label_column(
    path: Path | str, *, frame_rate: float | None = None, aspect_ratio: float | None = None
) -> list[Label] | None:
    """One label for each run of rows that name the same gesture, or None if there is no such column."""
    marks: dict[int, list[tuple[float, str]]] = {}
    with open_pose_table(Path(path), frame_rate, aspect_ratio) as poses:
        if poses.label_column is None:
            return None
        for rows, block in poses.blocks():
            cells = poses.table.texts(block, poses.label_column)
            for row in np.flatnonzero(rows.occupied):
                cell = cells[line := rows.lines[row]]
                name = "" if folded(cell).strip("_") in _NO_GESTURE else gesture_name(cell, f"{path}, line {line}")
                marks.setdefault(int(rows.people[row]), []).append((float(rows.times[row]), name))
    labels = []
    for person, own in marks.items():
        for name, run in groupby(own, key=lambda mark: mark[1]):
            times = [time for time, _ in run]
            labels.append(Label(min(times), max(times), name, person if len(marks) > 1 else None))
    return sorted((label for label in labels if label.name), key=lambda label: label.start)


def write_recording(path: Path | str, frames: Iterable[Frame]) -> None:
    """Write frames to a tenth of a millimetre. The file appears only once it is whole, and can always be read.

    A frame whose time is no number is left out, and a joint whose position is none counts as not seen.
    """
    nobody = "," * (len(JOINT_COLUMNS) + 1)
    with writing(Path(path), HEADER) as file:
        for frame in (frame for frame in frames if abs(frame.time) <= LATEST):
            if len(frame.bodies) > MAX_PEOPLE:
                raise GestureSpottingError(f"{path}: more than {MAX_PEOPLE} people at {frame.time:.2f} s")
            camera = _camera_cells(frame.camera)
            for cells in [_body_cells(body) for body in frame.bodies] or [nobody]:
                file.write(f"{float(frame.time)!r},{cells},{camera}\n")


def _body_cells(body: Body) -> str:
    values = np.column_stack([body.joints, body.visibility.clip(0, 1)])
    values[~(np.abs(values) <= LARGEST).all(axis=1)] = np.nan
    joints = (",%.4f,%.4f,%.4f,%.3f" * len(JOINTS) % tuple(values.ravel().tolist())).replace("nan", "")
    return f"{body.person}{joints},{body.has_moved:d}"


def _camera_cells(camera: CameraPose | None) -> str:
    if camera is None or not np.isfinite(camera.matrix).all():
        return "," * len(CAMERA_COLUMNS)
    position = [f"{value:.4f}" for value in camera.matrix[:3, 3]]
    turn = [f"{value:.6f}" for value in quaternion_of(camera.matrix[:3, :3])]
    name = spreadsheet_text(" ".join(camera.fixed_frame.split()))
    quoted = '"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name
    return ",".join([*position, *turn, quoted])


def _tracks(rows: PoseRows) -> list[Track]:
    tracks = []
    for person in dict.fromkeys(rows.people[rows.occupied].tolist()):
        own = rows.where(rows.occupied & (rows.people == person))
        cameras = None if np.isnan(own.cameras).all() else _matrices(own.cameras)
        fixed_frame = own.fixed_frames[0] if len(set(own.fixed_frames)) == 1 else ""
        has_moved = None if own.has_moved.all() else own.has_moved
        tracks.append(Track(person, own.times, own.joints, own.visibility, cameras, fixed_frame, has_moved))
    return tracks


def _matrices(cameras: Floats) -> Floats:
    """(N, 7) positions and quaternions as (N, 4, 4). A row of NaN is a camera that stands at the origin."""
    poses = np.where(np.isnan(cameras), [0, 0, 0, 0, 0, 0, 1], cameras)
    is_new = (np.diff(poses, axis=0, prepend=np.nan) != 0).any(axis=1)  # most cameras stand still
    distinct = np.reshape([rigid(pose[:3], pose[3:]) for pose in poses[is_new].tolist()], (-1, 4, 4))
    return np.asarray(distinct[np.cumsum(is_new) - 1])
