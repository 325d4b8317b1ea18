"""Pose recordings: `NAME.csv` or `NAME.csv.gz`, one row a frame and person."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gesture_spotting.body import INDEX, JOINTS, Body, Floats, Frame, Ints, Track
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.tables import Table, find_table, numbered_lines, writing

SUFFIXES = (".csv", ".csv.gz", ".tsv", ".tsv.gz")


@dataclass(frozen=True, eq=False)
class _Rows:
    lines: Ints
    times: Floats
    people: Ints
    joints: Floats
    visibility: Floats


def is_recording(path: Path) -> bool:
    """Whether the file is named like a pose recording."""
    name = path.name.lower()
    return name.endswith(SUFFIXES) and ".labels." not in name


def read_frames(path: Path | str) -> Iterator[Frame]:
    """A recording's frames in file order, those with nobody in them included, in constant memory."""
    now: float | None = None
    bodies: dict[int, Body] = {}
    for rows in _read_rows(Path(path)):
        occupied = rows.visibility.any(axis=1).tolist()
        for time, person, seen, joints, visibility in zip(
            rows.times.tolist(), rows.people.tolist(), occupied, rows.joints, rows.visibility, strict=True
        ):
            if now is not None and (time != now or person in bodies):
                yield Frame(now, tuple(bodies.values()))
                bodies = {}
            now = time
            if seen:
                bodies[person] = Body(person, joints, visibility)
    if now is not None:
        yield Frame(now, tuple(bodies.values()))


def read_recording(path: Path | str) -> list[Track]:
    """Each person's track, in order of first appearance."""
    parts: dict[int, list[tuple[Floats, Floats, Floats]]] = {}
    for rows in _read_rows(Path(path)):
        seen = rows.visibility.any(axis=1)
        for person in dict.fromkeys(rows.people[seen].tolist()):
            own = seen & (rows.people == person)
            parts.setdefault(person, []).append((rows.times[own], rows.joints[own], rows.visibility[own]))
    return [Track(person, *map(np.concatenate, zip(*own, strict=True))) for person, own in parts.items()]


def write_recording(path: Path | str, frames: Iterable[Frame]) -> None:
    """Write frames to a tenth of a millimetre. The file appears only once it is whole."""
    header = [f"{joint}_{field}" for joint in JOINTS for field in ("x", "y", "z", "visibility")]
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


def _read_rows(path: Path) -> Iterator[_Rows]:
    with numbered_lines(path) as lines:
        table = find_table(path, lines, lambda columns: "time" in columns and "left_shoulder_x" in columns)
        if table is None:
            raise GestureSpottingError(f"{path}: no header with time and left_shoulder_x; not a pose recording")
        yield from _rows_of(table)


def _rows_of(table: Table) -> Iterator[_Rows]:
    fields = ("x", "y", "z", "visibility")
    slots = {f"{joint}_{field}": 2 + 4 * INDEX[joint] + i for joint in JOINTS for i, field in enumerate(fields)}
    slots |= {"time": 0, "person": 1}
    present = [name for name in slots if name in table.columns]
    for block in table.blocks():
        lines, values = table.numeric_block(block, [table.columns.index(name) for name in present])
        full = np.full((len(lines), len(slots)), np.nan)
        full[:, [slots[name] for name in present]] = values
        points = full[:, 2:].reshape(len(lines), len(JOINTS), 4)
        joints = points[..., :3].copy()
        unseen = np.isnan(joints[..., 0] + joints[..., 1] + joints[..., 2])
        joints[unseen] = np.nan
        visibility = np.where(unseen, 0.0, np.fmin(points[..., 3], 1.0))
        yield _Rows(lines, full[:, 0].copy(), np.nan_to_num(full[:, 1]).astype(int), joints, visibility)
