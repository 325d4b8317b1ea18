"""`discover` and `train-discovered`: from unlabelled motion to a model."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gesture_spotting.cli.models import NewModel, Seed, check_new_model
from gesture_spotting.cli.options import Sources, with_source_options
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.cli.terminal import printable, progress
from gesture_spotting.errors import GestureSpottingError

if TYPE_CHECKING:
    from gesture_spotting.body import Track

logger = logging.getLogger(__name__)


@with_source_options
def discover(
    sources: Sources,
    folder: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="A new or empty folder.")],
    reader: SourceReader,
    seed: Seed = 0,
) -> None:
    """Find the gestures that recur in unlabelled motion.

    FOLDER gets each source's poses and NAME.labels.csv, report.html to look at, and names.yaml to fill in.
    """
    from gesture_spotting import discovery
    from gesture_spotting.discovery.folder import write_folder
    from gesture_spotting.discovery.report import summary
    from gesture_spotting.io.group_names import NAMES, REPORT

    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise GestureSpottingError(f"{folder} is not empty, and labels or names in it could be lost; choose another -o")
    targets = _plan(sources, folder)
    recordings: dict[Path, list[Track]] = {}
    failure = None
    try:
        for source, tracks in reader.each(list(targets), reader.tracks):
            recordings[targets[source]] = tracks
    except GestureSpottingError as error:
        if not recordings:
            raise
        failure = error
    found = discovery.discover([track for tracks in recordings.values() for track in tracks], seed=seed)
    write_folder(folder, found, recordings)
    print(summary(found))
    for gesture in found.gestures:
        print(f"{gesture.name:12}{len(gesture.performances):5} times")
    if found.gestures:
        logger.info(
            "See them in %s. Name them with `review` or in %s, then run train-discovered",
            folder / REPORT,
            folder / NAMES,
        )
    if failure:
        raise failure


def train_discovered(
    folder: Annotated[Path, typer.Argument(help="The folder that `discover` wrote, with names.yaml filled in.")],
    output: NewModel,
    seed: Seed = 0,
) -> None:
    """Train a model on the discovered gestures that you have named, with all other motion as background."""
    from gesture_spotting.discovery.folder import TRAINING, named_recordings
    from gesture_spotting.training import train

    check_new_model(output)
    recordings = named_recordings(folder)
    with progress("training", 1) as show:
        model = train(recordings, seed=seed, progress=show, settings=TRAINING).model
    model.save(output)
    print(printable(f"{output} spots {', '.join(model.gestures)}"))


def _plan(paths: list[Path], folder: Path) -> dict[Path, Path]:
    """The recording to write for each source. Folders are mirrored."""
    from gesture_spotting.io.labels import folded, source_name
    from gesture_spotting.io.sources import find_sources

    targets: dict[Path, Path] = {}
    owners: dict[str, Path] = {}
    for path in paths:
        for source in find_sources([path]):
            mirror = folder
            if path in source.parents:
                mirror = folder / (source_name(path) if len(paths) > 1 else "") / source.parent.relative_to(path)
            target = mirror / f"{source_name(source)}.csv.gz"
            if (owner := owners.setdefault(folded(str(target)), source)) != source:
                raise GestureSpottingError(f"{owner} and {source} would both become {target}; give their folders")
            targets.setdefault(source, target)
    return targets
