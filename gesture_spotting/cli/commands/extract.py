"""`extract`: estimate poses once, so that later commands need not."""

import hashlib
import itertools
import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gesture_spotting.cli.options import source_argument, with_source_options
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.addresses import is_camera

logger = logging.getLogger(__name__)


@with_source_options
def extract(
    source: Annotated[Path, source_argument("A video, a bag, a folder of them, or a camera's number or URL.")],
    target: Annotated[
        Path, typer.Option("--output", "-o", metavar="TARGET", help="A folder, or NAME.csv[.gz] for one source.")
    ],
    reader: SourceReader,
) -> None:
    """Write the poses in a source as a pose recording, and copy its labels.

    A folder is mirrored: a/b.mp4 becomes TARGET/a/b.csv.gz. Run an interrupted command again to resume it.
    """
    targets = _plan(source, target)
    if len(targets) == 1:
        _extract(reader, targets, *targets)
        return
    # The marker says when a run with these settings began. What has been written since then is done.
    run = repr((source.resolve(), replace(reader, jobs=0))).encode()
    marker = target / f".unfinished-{hashlib.sha256(run).hexdigest()[:12]}"
    target.mkdir(parents=True, exist_ok=True)
    if not marker.exists():
        for other in target.glob(".unfinished-*"):
            other.unlink()
        marker.touch()
    for draft in target.rglob(f".{'[0-9a-f]' * 8}.*.csv.gz"):  # what a killed run was in the middle of
        draft.unlink()
    remaining = [path for path, output in targets.items() if not _is_newer(output, marker, path)]
    if len(remaining) < len(targets):
        logger.info("Resuming: %d of %d sources are done", len(targets) - len(remaining), len(targets))
    for _ in reader.each(remaining, partial(_extract, reader, targets)):
        pass
    marker.unlink()


def _plan(source: Path, target: Path) -> dict[Path, Path]:
    """The file to write for each source."""
    from gesture_spotting.io.labels import source_name
    from gesture_spotting.io.sources import find_sources

    sources = find_sources([source])
    is_folder, names_file = source.is_dir() and sources != [source], target.name.endswith((".csv", ".csv.gz"))
    if is_folder and (names_file or target.resolve() == source.resolve()):
        raise GestureSpottingError(f"{source} is a folder, so -o must name another folder")
    if is_folder and target.resolve().is_relative_to(source.resolve()):
        sources = [path for path in sources if not path.resolve().is_relative_to(target.resolve())]
    inputs = {path.resolve() for path in sources}
    planned: dict[Path, Path] = {}
    for path in sources:
        folder = target / path.parent.relative_to(source) if is_folder else target
        output = target if names_file else folder / f"{source_name(path)}.csv.gz"
        if output.resolve() in inputs:
            raise GestureSpottingError(f"{output} is an input, and would be overwritten; choose another -o")
        if output.name.lower().endswith((".labels.csv", ".labels.csv.gz")):
            raise GestureSpottingError(f"{output} is named like a labels file; choose another -o")
        if planned.setdefault(output, path) != path:
            raise GestureSpottingError(f"{planned[output]} and {path} would both become {output}; rename one")
    return {path: output for output, path in planned.items()}


def _is_newer(output: Path, *others: Path) -> bool:
    return output.exists() and all(output.stat().st_mtime_ns > other.stat().st_mtime_ns for other in others)


def _extract(reader: SourceReader, targets: dict[Path, Path], source: Path) -> None:
    from gesture_spotting.io.recordings import write_recording

    frames = reader.poses(source)
    first = list(itertools.islice(frames, 1))  # so that a source which cannot be opened leaves no labels behind
    # Labels come first, as a recording found without them would be taken for a clip.
    if not is_camera(source):
        _copy_labels(source, targets[source], reader)
    write_recording(targets[source], itertools.chain(first, frames))


def _copy_labels(source: Path, output: Path, reader: SourceReader) -> None:
    from gesture_spotting.io.dataset import labels_of
    from gesture_spotting.io.labels import find_labels, labels_path, read_labels, write_labels

    labels = labels_of(source, reader.settings)
    if labels is None:
        return
    output.parent.mkdir(parents=True, exist_ok=True)
    if (existing := find_labels(output)) is None:
        write_labels(labels_path(output), labels)
    elif read_labels(existing) != labels:
        logger.warning("kept %s, which differs from the labels of %s; delete it to copy them again", existing, source)
