"""Tables of text as spreadsheets save them: any common delimiter, decimal commas, titles, empty rows."""

from __future__ import annotations

import csv
import gzip
import io
import itertools
import math
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from gesture_spotting.atomic import replacing
from gesture_spotting.body import Floats, Ints
from gesture_spotting.errors import GestureSpottingError

MAX_LINE_LENGTH = 100_000
MAX_TITLE_LINES = 50
DELIMITERS = ",;\t|"

_BLOCK_LINES = 4096
_MISSING = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-"}
_CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):([0-5]\d(?:[.,]\d+)?)")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:([ ',.\u00a0\u202f\u2019])\d{3})(?:\1\d{3})*(?!\1)(?:[.,]\d+)?")
_DECIMAL_OR_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """A table whose header has been read. Its body can be read once."""

    path: Path
    delimiter: str
    columns: list[str]  # as `column_name` gives them
    body: Iterator[tuple[int, str]]  # line numbers and lines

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

    def rows(self, lines: Sequence[tuple[int, str]]) -> list[Row]:
        """The rows that are not empty, with one trimmed cell for each column."""
        reader = csv.reader((text for _, text in lines), delimiter=self.delimiter, skipinitialspace=True, strict=True)
        rows, width = [], len(self.columns)
        try:
            for raw in reader:
                line, cells = lines[reader.line_num - 1][0], [cell.strip() for cell in raw]
                if not any(cells) or (cells[0].startswith("#") and not any(cells[1:])):
                    continue
                if any(cells[width:]):
                    raise self.error(line, f"{len(cells)} cells under {width} columns; quote cells that hold a comma")
                rows.append(Row(line, (cells + [""] * width)[:width]))
        except csv.Error as error:
            raise self.error(lines[reader.line_num - 1][0], f"bad quoting ({error})") from error
        return rows

    def blocks(self) -> Iterator[list[tuple[int, str]]]:
        while block := list(itertools.islice(self.body, _BLOCK_LINES)):
            yield block

    def numbers(self, rows: Sequence[Row], columns: Sequence[int]) -> Floats:
        """These cells as (rows, columns) numbers. An empty one is NaN, and 1:02.5 is 62.5."""
        text = "".join(row.cells[column] for row in rows for column in columns)
        mixed_marks = "," in text and "." in text
        values = np.empty((len(rows), len(columns)))
        for (i, row), (j, column) in itertools.product(enumerate(rows), enumerate(columns)):
            cell, name = row.cells[column], self.columns[column]
            if mixed_marks and _DECIMAL_OR_GROUPED.fullmatch(cell):
                raise self.error(row.line, f"{name} {cell!r} is ambiguous; use one decimal mark and no digit grouping")
            try:
                values[i, j] = _number(cell)
            except ValueError:
                raise self.error(row.line, f"{name} is {cell[:40]!r}, which is not a number") from None
        return values

    def numeric_block(self, lines: Sequence[tuple[int, str]], columns: Sequence[int]) -> tuple[Ints, Floats]:
        """Line numbers and `numbers` of a block, some thirty times faster where it is plain."""
        mark, gaps = self.delimiter, len(self.columns) - 1
        text = "".join(line for _, line in lines)
        if '"' not in text and all(line.count(mark) == gaps and line[0] != mark for _, line in lines):
            if mark != "," and "." not in text:
                text = text.replace(",", ".")
            text = text.replace(mark * 2, f"{mark}nan{mark}").replace(mark * 2, f"{mark}nan{mark}")
            with suppress(ValueError):
                plain = text.replace(f"{mark}\n", f"{mark}nan\n").split("\n")
                values = np.loadtxt(plain, delimiter=mark, usecols=columns, comments=None, ndmin=2)
                if not np.isinf(values).any():
                    return np.array([number for number, _ in lines]), values
        rows = self.rows(lines)
        return np.array([row.line for row in rows], dtype=int), self.numbers(rows, columns)


def column_name(cell: str) -> str:
    """`Left Wrist X` and `leftWristX` both become `left_wrist_x`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", cell).casefold()))


@contextmanager
def numbered_lines(path: Path) -> Iterator[Iterator[tuple[int, str]]]:
    """A text file's lines, gzipped or not, with every failure to read them as our own error."""

    def numbered(file: TextIO) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), ""), start=1):
            if len(line) == MAX_LINE_LENGTH:
                raise GestureSpottingError(f"{path}, line {number}: longer than {MAX_LINE_LENGTH} characters")
            yield number, line

    try:
        with _open(path, "r", "utf-8-sig") as file:
            yield numbered(file)
    except UnicodeDecodeError as error:
        raise GestureSpottingError(f"{path}: not UTF-8 text; save it as CSV UTF-8") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise GestureSpottingError(f"{path}: truncated or damaged ({error})") from error
    except OSError as error:
        raise GestureSpottingError(f"{path}: {error.strerror}") from error


def find_table(path: Path, lines: Iterator[tuple[int, str]], is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first line that, split by some delimiter, is a header."""
    for _, line in itertools.islice(lines, MAX_TITLE_LINES):
        for delimiter in DELIMITERS:
            columns = [column_name(cell) for cell in line.split(delimiter)]
            if is_header(columns):
                return Table(path, delimiter, columns, lines)
    return None


@contextmanager
def writing(path: Path, header: Iterable[str]) -> Iterator[TextIO]:
    """A CSV file, gzipped if so named, that appears only once it is whole."""
    with replacing(path) as draft, _open(draft, "w", "utf-8") as file:
        file.write(",".join(header) + "\n")
        yield file


def _open(path: Path, mode: str, encoding: str) -> TextIO:
    if path.suffix.lower() == ".gz":
        return io.TextIOWrapper(gzip.GzipFile(path, mode, compresslevel=4), encoding)
    return io.TextIOWrapper(path.open(f"{mode}b"), encoding)


def _number(cell: str) -> float:
    if cell.casefold() in _MISSING:
        return math.nan
    if clock := _CLOCK.fullmatch(cell):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    cell = cell.replace("\u2212", "-")
    if not _DECIMAL_OR_GROUPED.fullmatch(cell) and (grouped := _GROUPED.fullmatch(cell)):
        cell = cell.replace(grouped[1], "")
    value = float(cell.replace(",", "."))
    if not math.isfinite(value):
        raise ValueError(cell)
    return value
