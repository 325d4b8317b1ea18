"""What the commands that read or write a model share."""

from __future__ import annotations

import logging
import os
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gesture_spotting.cli.options import source_argument
from gesture_spotting.cli.terminal import printable
from gesture_spotting.errors import GestureSpottingError

if TYPE_CHECKING:
    from gesture_spotting.spotting import Model
    from gesture_spotting.training import Lesson

ModelFile = Annotated[Path | None, typer.Option("--model", help="A model file, in place of the shipped model.")]
NewModel = Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write (.npz).")]
Data = Annotated[list[Path], source_argument("Labelled sources, or folders of clips.", "PATH...")]
MinConfidence = Annotated[float, typer.Option(help="Report only gestures at least this likely to be right.")]
Disable = Annotated[list[str] | None, typer.Option(metavar="NAME", help="A gesture not to report; may be repeated.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed and data give the same model.")]


def load_model(path: Path | None) -> Model:
    from gesture_spotting.spotting import Model

    return Model.load(path) if path else Model.default()


def check_output(path: Path, *suffixes: str) -> None:
    """Refuse before the work begins. The suffix also keeps an output from landing on a recording or on labels."""
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise GestureSpottingError(f"{path}: the output must be a file whose name ends in {' or '.join(suffixes)}")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise GestureSpottingError(f"{path}: cannot write in {folder}")


def check_new_model(path: Path, old: Path | None = None) -> None:
    check_output(path, ".npz")
    if path.exists() and old and old.exists() and path.samefile(old):
        raise GestureSpottingError(f"{path}: that is the model being read; write the new one under another name")
    if path.exists() and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as existing:
            if "manifest.npy" not in existing.namelist():
                raise GestureSpottingError(f"{path}: holds something other than a model; choose another name")


def save_lesson(lesson: Lesson, path: Path) -> None:
    """Write its model, and say what was learned."""
    lesson.model.save(path)
    for warning in lesson.warnings:
        logging.getLogger(__name__).warning(warning)
    learned = ", ".join(f"{name} from {count} examples" for name, count in lesson.counts.items())
    for line in (f"Learned {learned}. Wrote {path}", *(f"{note}." for note in lesson.notes)):
        print(printable(line))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.cells import cell_len

    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(text + " " * (w - cell_len(text)) for text, w in zip(row, widths, strict=True)).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}" if value == value else "-"
    return printable(str(value))
