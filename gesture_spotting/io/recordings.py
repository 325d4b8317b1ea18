"""Pose recordings: `NAME.csv` or `NAME.csv.gz`, one row a frame and person.

The readers take MediaPipe landmark tables too, which may need the video's `frame_rate` and `aspect_ratio`.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from gesture_spotting.body import JOINTS, Body, Floats, Frame, Label, Track
from gesture_spotting.io.addresses import is_camera
from gesture_spotting.io.labels import folded, gesture_name
from gesture_spotting.io.tabular.pose_table import FIELDS, open_pose_table
from gesture_spotting.io.tabular.tables import writing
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
    now: float | None = None
    bodies: dict[int, Body] = {}
    with open_pose_table(Path(path), frame_rate, aspect_ratio) as poses:
        for rows, _ in poses.blocks():
            listed = zip(rows.times.tolist(), rows.people.tolist(), rows.occupied.tolist(), strict=True)
            for row, (time, person, occupied) in enumerate(listed):
                if now is not None and (time != now or (occupied and person in bodies)):
                    yield Frame(now, tuple(bodies.values()))
                    bodies = {}
                now = time
                if occupied:
                    bodies[person] = Body(person, rows.joints[row], rows.visibility[row])
                    if len(bodies) > MAX_PEOPLE:
                        raise poses.table.error(rows.lines[row], f"more than {MAX_PEOPLE} people at one time")
    if now is not None:
        yield Frame(now, tuple(bodies.values()))


def read_recording(
    path: Path | str, *, frame_rate: float | None = None, aspect_ratio: float | None = None
) -> list[Track]:
    """Each person's track, in order of first appearance."""
    return read_tracks_and_times(Path(path), frame_rate, aspect_ratio)[0]


def read_tracks_and_times(
    path: Path, frame_rate: float | None, aspect_ratio: float | None
) -> tuple[list[Track], Floats]:
    """The tracks, and the time of every row, whether or not anybody is in it."""
    parts: dict[int, list[tuple[Floats, Floats, Floats]]] = {}
    times: list[Floats] = [np.zeros(0)]
    with open_pose_table(path, frame_rate, aspect_ratio) as poses:
        for rows, _ in poses.blocks():
            times.append(rows.times)
            for person in dict.fromkeys(rows.people[rows.occupied].tolist()):
                own = rows.occupied & (rows.people == person)
                parts.setdefault(person, []).append((rows.times[own], rows.joints[own], rows.visibility[own]))
    tracks = [Track(person, *map(np.concatenate, zip(*own, strict=True))) for person, own in parts.items()]
    return tracks, np.concatenate(times)


def read_label_column(
    path: Path | str, *, frame_rate: float | None = None, aspect_ratio: float | None = None
) -> list[Label] | None:
    """One label for each run of rows that name the same gesture, or None if there is no such column."""
    marks: dict[int, list[tuple[float, str]]] = {}
    with open_pose_table(Path(path), frame_rate, aspect_ratio) as poses:
        if poses.label_column is None:
            return None
        for rows, block in poses.blocks():
            cells = {line: own[poses.label_column] for line, own in poses.table.rows(block)}
            for row in np.flatnonzero(rows.occupied):
                cell = cells.get(line := rows.lines[row], "")
                name = "" if folded(cell).strip("_") in _NO_GESTURE else gesture_name(cell, f"{path}, line {line}")
                marks.setdefault(int(rows.people[row]), []).append((float(rows.times[row]), name))
    labels = []
    for person, own in marks.items():
        for name, run in groupby(own, key=lambda mark: mark[1]):
            times = [time for time, _ in run]
            labels.append(Label(min(times), max(times), name, person if len(marks) > 1 else None))
    return sorted((label for label in labels if label.name), key=lambda label: label.start)


def write_recording(path: Path | str, frames: Iterable[Frame]) -> None:
    """Write frames to a tenth of a millimetre. The file appears only once it is whole."""
    header = [f"{joint}_{field}" for joint in JOINTS for field in FIELDS]
    cells = ",%.4f,%.4f,%.4f,%.3f" * len(JOINTS)
    with writing(Path(path), ["time", "person", *header]) as file:
        for frame in frames:
            if not frame.bodies:
                file.write(f"{float(frame.time)!r},{',' * len(header)}\n")
            for body in frame.bodies:
                values = np.column_stack([body.joints, body.visibility])
                values[~np.isfinite(values).all(axis=1)] = np.nan
                text = (cells % tuple(values.ravel().tolist())).replace("nan", "")
                file.write(f"{float(frame.time)!r},{body.person}{text}\n")
