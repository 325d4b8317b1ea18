"""Labels beside a recording, video or bag: `NAME.labels.csv`, an Audacity label track, or ELAN's tab-delimited text."""

import csv
import itertools
import math
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from gesture_spotting.body import Label
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.tabular import tables
from gesture_spotting.io.tabular.headless import headless_table
from gesture_spotting.io.tabular.tables import Row, Table
from gesture_spotting.io.tabular.units import TIME_UNITS

SUFFIXES = (".labels.csv", ".labels.tsv", ".labels.txt")
MAX_NAME_LENGTH = 100
MAX_LINES = 200_000

_UNITS = TIME_UNITS | {"_ss_msec": 1.0, "_hh_mm_ss_ms": 1.0}  # with ELAN's


def _time_columns(*names: str) -> dict[str, float]:
    return {f"{name}{time}{end}": unit for name in names for time in ("", "_time") for end, unit in _UNITS.items()}


_STARTS, _ENDS = _time_columns("start", "begin", "onset"), _time_columns("end", "stop", "offset")
_DURATIONS = _time_columns("duration")
_NAMES = ("label", "gesture", "annotation", "name", "action", "class")


def source_name(source: Path) -> str:
    """The NAME of `NAME.mp4`, `NAME.csv.gz` or a bag's folder."""
    if source.is_dir():
        return source.resolve().name if source.name in ("", "..") else source.name
    return Path(source.stem).stem if source.suffix.lower() == ".gz" else source.stem


def labels_path(source: Path | str) -> Path:
    """Where a source's labels are written."""
    source = Path(source)
    return (source.resolve() if source.name in ("", "..") else source).parent / f"{source_name(source)}{SUFFIXES[0]}"


def labels_files(folder: Path) -> dict[str, list[Path]]:
    """A folder's labels files by the `folded` NAME of their source. A plain `NAME.txt` counts if it holds labels."""
    files: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        suffix = next((suffix for suffix in (*SUFFIXES, ".txt") if path.name.lower().endswith(suffix)), None)
        if suffix and not path.name.startswith(".") and (suffix != ".txt" or _is_tabbed_times(path)):
            files.setdefault(folded(path.name[: -len(suffix)]), []).append(path)
    return files


def find_labels(source: Path | str, files: dict[str, list[Path]] | None = None) -> Path | None:
    """A source's labels file, in any of its forms and any letter case. `files` saves listing its folder again."""
    source, usual = Path(source), labels_path(source)
    files = labels_files(usual.parent) if files is None else files
    found = [path for name in {source_name(source), source.name} for path in files.get(folded(name), [])]
    if len(found) > 1:
        raise GestureSpottingError(f"{source}: both {' and '.join(sorted(p.name for p in found))} label it; keep one")
    return found[0] if found else None


def folded(name: str) -> str:
    """Equal for names that differ only in case, or in how their letters are encoded."""
    return unicodedata.normalize("NFKC", name).casefold()


def gesture_name(text: str, where: str) -> str:
    """A name that is safe to print. `where` begins the error's message."""
    name = unicodedata.normalize("NFC", " ".join(tables.plain_text(text).split()))
    if not name:
        raise GestureSpottingError(f"{where}: the label is empty")
    if len(name) > MAX_NAME_LENGTH:
        raise GestureSpottingError(f"{where}: the label is longer than {MAX_NAME_LENGTH} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") or "\u202a" <= letter <= "\u202e" for letter in name):
        raise GestureSpottingError(f"{where}: the label {name!r} holds a control character")
    return name


def read_labels(path: Path | str) -> list[Label]:
    """The labels in order of time."""
    return sorted(read_labels_and_lines(Path(path)), key=lambda label: (label.start, label.end))


def read_labels_and_lines(path: Path) -> dict[Label, int]:
    """Each label and the line on which it stands. One that is written twice counts once."""
    with tables.numbered_lines(path) as numbered:
        lines = list(itertools.islice(numbered, MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise GestureSpottingError(f"{path}: more than {MAX_LINES} lines of labels")
    table = tables.find_table(path, iter(lines), _is_header) or headless_table(path, lines)
    rows = table.rows(list(table.body))
    _check_one_tier(table, rows)
    start, end, person = (table.find(*names) for names in (_STARTS, _ENDS | _DURATIONS, ["person"]))
    columns = [column for column in (start, end, person) if column is not None]
    start_name, end_name = (table.columns[column] for column in columns[:2])
    name_column = _name_column(table)
    labels: dict[Label, int] = {}
    for row, (first, last, *whose) in zip(rows, table.numbers(rows, columns).tolist(), strict=True):
        first *= _STARTS[start_name]
        last = last * _ENDS[end_name] if end_name in _ENDS else first + last * _DURATIONS[end_name]
        number = whose[0] if whose and not math.isnan(whose[0]) else None
        if not math.isfinite(first + last):
            raise table.error(row.line, "a label needs both a start and an end; for a moment, make them equal")
        if last < first:
            raise table.error(row.line, f"the label ends at {last:g} s, before its start at {first:g} s")
        if number is not None and number % 1:
            raise table.error(row.line, "person must be a whole number")
        name = gesture_name(row.cells[name_column], f"{path}, line {row.line}")
        labels.setdefault(Label(first, last, name, None if number is None else int(number)), row.line)
    return labels


def write_labels(path: Path | str, labels: Iterable[Label]) -> None:
    labels = list(labels)
    header = ["start", "end", "label", *(["person"] if any(label.person is not None for label in labels) else [])]
    with tables.writing(Path(path), header) as file:
        rows = ([round(x.start, 6), round(x.end, 6), tables.spreadsheet_text(x.name), x.person] for x in labels)
        csv.writer(file, lineterminator="\n").writerows(row[: len(header)] for row in rows)


def _is_header(columns: list[str]) -> bool:
    return bool(_STARTS.keys() & columns and (_ENDS | _DURATIONS).keys() & columns)


def _name_column(table: Table) -> int:
    """The column of labels. ELAN names it after its tier."""
    if (named := table.find(*_NAMES)) is not None:
        return named
    known = ("begin_time", "end_time", "duration", *_STARTS, *_ENDS, "person", "tier", "participant", "file")
    others = [column for column, name in enumerate(table.columns) if name and not name.startswith(known)]
    if len(others) != 1:
        raise GestureSpottingError(f"{table.path}: cannot tell which column holds the gestures; name it label")
    return others[0]


def _check_one_tier(table: Table, rows: list[Row]) -> None:
    if (tier := table.find("tier")) is not None:
        for row in rows:
            if folded(row.cells[tier]) != folded(rows[0].cells[tier]):
                raise table.error(
                    row.line, f"a second tier, {row.cells[tier][:40]!r}; export only that of the gestures"
                )


def _is_tabbed_times(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8", errors="ignore") as file:
        lines = file.read(4096).replace("\0", "").splitlines()
    return any(sum(map(tables.is_number, line.split("\t"))) >= 2 for line in lines)
