"""Labels files: `NAME.labels.csv` beside a recording, video or bag."""

from __future__ import annotations

import csv
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from gesture_spotting.body import Label
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.tables import find_table, numbered_lines, writing


def source_name(source: Path) -> str:
    """The NAME of `NAME.mp4`, `NAME.csv.gz` or a bag's folder."""
    if source.is_dir():
        return source.absolute().name
    return Path(source.stem).stem if source.suffix.lower() == ".gz" else source.stem


def labels_path(source: Path | str) -> Path:
    """Where a source's labels are, or would be."""
    source = Path(source)
    return source.parent / f"{source_name(source)}.labels.csv"


def read_labels(path: Path | str) -> list[Label]:
    path = Path(path)
    with numbered_lines(path) as lines:
        table = find_table(path, lines, lambda columns: {"start", "end", "label"} <= set(columns))
        if table is None:
            raise GestureSpottingError(f"{path}: no header with start, end and label")
        rows = table.rows(list(table.body))
    numeric = [table.columns.index(name) for name in ("start", "end", "person") if name in table.columns]
    name = table.columns.index("label")
    return [
        Label(start, end, row.cells[name], int(person[0]) if person and not np.isnan(person[0]) else None)
        for row, (start, end, *person) in zip(rows, table.numbers(rows, numeric).tolist(), strict=True)
    ]


def write_labels(path: Path | str, labels: Iterable[Label]) -> None:
    labels = list(labels)
    header = ["start", "end", "label", *(["person"] if any(label.person is not None for label in labels) else [])]
    with writing(Path(path), header) as file:
        rows = ([f"{label.start:.3f}", f"{label.end:.3f}", label.name, label.person] for label in labels)
        csv.writer(file, lineterminator="\n").writerows(row[: len(header)] for row in rows)
