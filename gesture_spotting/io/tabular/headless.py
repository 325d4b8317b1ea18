"""Labels with no header, as Audacity and ELAN export them. The values have to show what the columns are."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from gesture_spotting.body import Floats
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.tabular.tables import DELIMITERS, MAX_TITLE_LINES, Line, Row, Table, is_number, split

_ROUNDING = 0.002  # seconds by which ELAN's times may disagree

logger = logging.getLogger(__name__)


def headless_table(path: Path, lines: list[Line]) -> Table:
    """The table under any title, with its columns named start, end or duration, label and perhaps tier."""
    # Audacity puts a label's frequencies on a line of their own.
    lines = [(number, text) for number, text in lines if not text.startswith("\\")]
    for delimiter in DELIMITERS:
        rows = [split(text, delimiter) for _, text in lines[:MAX_TITLE_LINES]]
        if not (model := next((cells for cells in rows if len(_times(cells)) >= 2), None)):
            continue
        body = lines[next(index for index, cells in enumerate(rows) if any(map(is_number, cells))) :]
        table = Table(path, delimiter, ["time"] * len(model), iter(body))
        if _times(model) == range(2) and not any(model[3:]):
            return replace(table, columns=["start", "end", "label"])
        return replace(table, columns=_elan_columns(table, table.rows(body), _times(model)))
    raise GestureSpottingError(f"{path}: no header with start, end and label, and no Audacity or ELAN export")


def _times(cells: list[str]) -> range:
    """The last run of numbers that begins in the first three cells, and leaves a cell for the label."""
    numeric = [is_number(cell) for cell in cells[:-1]]
    starts = [i for i in range(min(len(numeric), 3)) if numeric[i] and not (i and numeric[i - 1])]
    start = starts[-1] if starts else len(numeric)
    return range(start, [*numeric, False].index(False, start))


def _elan_columns(table: Table, rows: list[Row], numbers: range) -> list[str]:
    """ELAN writes tier, participant, begin, end, duration and annotation, each time in every format chosen.

    The user may leave out any but the last, and the tier and the participant may be numbers.
    """
    columns = [""] * len(table.columns)
    columns[numbers.stop] = "label"
    for first in range(numbers.start, min(numbers.stop - 1, 3)):
        times = range(first, numbers.stop)
        formats = [(":" in rows[0].cells[i], all(row.cells[i].isdecimal() for row in rows)) for i in times]
        count = len(set(formats))
        if formats in (formats[:count] * 2, formats[:count] * 3):
            unit, scale = ("_ms", 1e-3) if formats[0][1] else ("", 1.0)
            own = [row for row in rows if not first or row.cells[0] == rows[0].cells[0]]
            if second := _second_time(table.path, table.numbers(own, times[::count]) * scale):
                columns[0], columns[first], columns[first + count] = "tier", f"start{unit}", f"{second}{unit}"
                return columns
        if first and len({row.cells[first] for row in rows if row.cells[0] == rows[0].cells[0]}) > 1:
            break  # a tier has one participant, so this column is a time
    raise table.error(rows[0].line, "cannot tell which numbers are the times; export begin, end and duration")


def _second_time(path: Path, times: Floats) -> str | None:
    """What the second of (rows, 2 or 3) seconds is. The annotations of one tier never overlap."""
    begins, seconds, *durations = times[np.argsort(times[:, 0])].T
    if durations:
        return "end" if np.allclose(begins + durations[0], seconds, rtol=0, atol=_ROUNDING) else None
    can_be_end = not (seconds < begins).any()
    can_be_duration = not ((begins + seconds)[:-1] > begins[1:] + _ROUNDING).any()
    if can_be_end and can_be_duration and begins.any():
        logger.warning("%s: its second times could be durations, and are read as ends; export both to be sure", path)
    return "end" if can_be_end else "duration" if can_be_duration else None
