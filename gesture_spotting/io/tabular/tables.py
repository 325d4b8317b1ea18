"""Tables of text as spreadsheets save them: any common delimiter, decimal commas, titles, empty rows."""

import csv
import gzip
import itertools
import math
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np

from gesture_spotting.atomic import replacing
from gesture_spotting.body import Floats, Ints
from gesture_spotting.errors import GestureSpottingError

MAX_LINE_LENGTH = 100_000
MAX_TITLE_LINES = 50
DELIMITERS = "\t;,|"
FORMULA_STARTS = ("=", "+", "-", "@")

_MISSING = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-"}
_CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):([0-5]\d(?:[.,]\d+)?)")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([ ',.\u2019])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

type Line = tuple[int, str]  # its number and text


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """A table whose header has been read. Its body can be read once."""

    path: Path
    delimiter: str
    columns: list[str]  # as `column_name` gives them
    body: Iterator[Line]

    def error(self, line: int, cause: str) -> GestureSpottingError:
        return GestureSpottingError(f"{self.path}, line {line}: {cause}")

    def find(self, *names: str) -> int | None:
        """The column that has the first of these names to be present."""
        for name in names:
            if self.columns.count(name) > 1:
                raise GestureSpottingError(f"{self.path}: two columns are named {name}; remove one")
            if name in self.columns:
                return self.columns.index(name)
        return None

    def rows(self, lines: Sequence[Line], *, at_least: int = 0) -> list[Row]:
        """The rows that are not empty or comments, with one trimmed cell for each column.

        A row of more than two values must have `at_least` so many cells, or one of them may have been lost.
        """
        rows, width = [], len(self.columns)
        for line, text in lines:
            cells = split(text, self.delimiter)
            if not any(cells) or (cells[0].startswith("#") and not any(cells[1:])):
                continue
            if any(cells[width:]) or (len(cells) < at_least and any(cells[2:])):
                raise self.error(
                    line, f"{len(cells)} cells under {width} columns; is it cut short, or a comma unquoted?"
                )
            rows.append(Row(line, (cells + [""] * width)[:width]))
        return rows

    def texts(self, lines: Sequence[Line], column: int) -> dict[int, str]:
        """One column's cells by line number."""
        mark = self.delimiter
        rows = ((line, split(text, mark) if '"' in text else text.split(mark)) for line, text in lines)
        return {line: "".join(cells[column : column + 1]).strip() for line, cells in rows}

    def numbers(self, rows: Sequence[Row], columns: Sequence[int]) -> Floats:
        """These cells as (rows, columns) numbers. An empty one is NaN, and 1:02.5 is 62.5."""
        cells = [_ungrouped(row.cells[column]) for row in rows for column in columns]
        doubtful_marks = _doubtful_marks(cells, self.delimiter)
        values = np.empty(len(cells))
        for index, cell in enumerate(cells):
            try:
                values[index] = _number(cell, doubtful_marks)
            except ValueError as error:
                row, column = rows[index // len(columns)], columns[index % len(columns)]
                raise self.error(row.line, f"{self.columns[column]} is {cell[:40]!r}, {error}") from None
        return values.reshape(len(rows), len(columns))

    def numeric_block(self, lines: Sequence[Line], columns: Sequence[int]) -> tuple[Ints, Floats]:
        """Line numbers and `numbers` of a block. One that is plainly written goes straight to NumPy."""
        mark, gaps = self.delimiter, len(self.columns) - 1
        text = "".join(line for _, line in lines)
        if '"' not in text and all(line.count(mark) == gaps and line[0] != mark for _, line in lines):
            if mark == ";" and "." not in text:
                text = text.replace(",", ".")
            text = text.replace(mark * 2, f"{mark}nan{mark}").replace(mark * 2, f"{mark}nan{mark}")
            with suppress(ValueError):
                plain = text.replace(f"{mark}\n", f"{mark}nan\n").split("\n")
                values = np.loadtxt(plain, delimiter=mark, usecols=columns, comments=None, ndmin=2)
                if not np.isinf(values).any():
                    return np.array([number for number, _ in lines]), values
        rows = self.rows(lines, at_least=max(columns) + 1)
        return np.array([row.line for row in rows], dtype=int), self.numbers(rows, columns)


def split(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def column_name(cell: str) -> str:
    """`Left Wrist X` and `leftWristX` both become `left_wrist_x`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|[XYZ]$)", " ", cell).casefold()))


def is_number(cell: str) -> bool:
    with suppress(ValueError):
        return not math.isnan(_number(_ungrouped(cell), ""))
    return False


def spreadsheet_text(text: str) -> str:
    """The cell that a spreadsheet shows as this text, and does not run as a formula."""
    return f"'{text}" if text.lstrip("'").lstrip().startswith(FORMULA_STARTS) else text


def plain_text(cell: str) -> str:
    """The inverse of `spreadsheet_text`."""
    return cell[1:] if spreadsheet_text(cell[1:]) == cell else cell


@contextmanager
def numbered_lines(path: Path) -> Iterator[Iterator[Line]]:
    """A text file's lines, gzipped or not, with every failure to read them as our own error."""

    def numbered(file: TextIO) -> Iterator[Line]:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), ""), start=1):
            if len(line) == MAX_LINE_LENGTH:
                raise GestureSpottingError(f"{path}, line {number}: longer than {MAX_LINE_LENGTH} characters")
            yield number, line

    try:
        with _opener(path)(path, "rt", encoding="utf-8-sig") as file:
            yield numbered(file)
    except UnicodeDecodeError as error:
        raise GestureSpottingError(f"{path}: not UTF-8 text; save it as CSV UTF-8") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise GestureSpottingError(f"{path}: truncated or damaged ({error})") from error
    except OSError as error:
        raise GestureSpottingError(f"{path}: {error.strerror}") from error


def find_table(path: Path, lines: Iterator[Line], is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first line that, split by some delimiter, is a header."""
    for _, line in itertools.islice(lines, MAX_TITLE_LINES):
        for delimiter in DELIMITERS:
            columns = [column_name(cell) for cell in split(line, delimiter)]
            if is_header(columns):
                return Table(path, delimiter, columns, lines)
    return None


@contextmanager
def writing(path: Path, header: Iterable[str]) -> Iterator[TextIO]:
    """A CSV file, gzipped if so named, that appears only once it is whole."""
    with replacing(path) as draft, _opener(path)(draft, "wt", encoding="utf-8") as file:
        file.write(",".join(header) + "\n")
        yield file


def _opener(path: Path) -> Callable[..., Any]:
    return partial(gzip.open, compresslevel=4) if path.suffix.lower() == ".gz" else open


def _ungrouped(cell: str) -> str:
    """A number in ASCII, without the marks between its thousands where they can be nothing else."""
    cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    grouped = _GROUPED.fullmatch(cell)
    return cell.replace(grouped[1], "") if grouped and not _MAYBE_THOUSANDS.fullmatch(cell) else cell


def _doubtful_marks(cells: Sequence[str], delimiter: str) -> str:
    """The marks that, before exactly three digits, might group thousands in this table."""
    text = "".join(cells)
    if "," not in text or "." in text:
        return ".," if "," in text else ""
    is_decimal = delimiter == ";" or any("," in cell and not _MAYBE_THOUSANDS.fullmatch(cell) for cell in cells)
    return "" if is_decimal else ","


def _number(cell: str, doubtful_marks: str) -> float:
    if cell.casefold() in _MISSING:
        return math.nan
    if clock := _CLOCK.fullmatch(cell):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    if _MAYBE_THOUSANDS.fullmatch(cell) and cell[-4] in doubtful_marks:
        raise ValueError("which is ambiguous; use one decimal mark throughout, and no digit grouping")
    with suppress(ValueError):
        if "_" not in cell and math.isfinite(value := float(cell.replace(",", "."))):
            return value
    raise ValueError("which is not a number")
