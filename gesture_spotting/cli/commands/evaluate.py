"""`evaluate`: how well a model does on labelled recordings."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gesture_spotting.cli.commands.learning.train import Method, MethodOption
from gesture_spotting.cli.models import Data, MinConfidence, ModelFile, Seed, check_output, load_model, print_table
from gesture_spotting.cli.options import with_source_options
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.cli.terminal import progress
from gesture_spotting.errors import GestureSpottingError

if TYPE_CHECKING:
    from gesture_spotting.body import Recording

logger = logging.getLogger(__name__)

_LEAVE_OUT = (
    "Train without each person in turn and test on them. Each PATH, or each folder in a lone PATH, is a person."
)


@with_source_options
def evaluate(
    paths: Data,
    reader: SourceReader,
    model: ModelFile = None,
    min_confidence: MinConfidence = 0.5,
    report: Annotated[Path | None, typer.Option(help="Also write one self-contained HTML page.")] = None,
    leave_one_out: Annotated[bool, typer.Option("--leave-one-out", help=_LEAVE_OUT)] = False,
    method: MethodOption = Method.default,
    seed: Seed = 0,
) -> None:
    """Score a model on labelled recordings, or in folders of clips."""
    from gesture_spotting import evaluation
    from gesture_spotting.evaluation.matching import COLUMNS
    from gesture_spotting.io.dataset import load_recordings
    from gesture_spotting.spotting import SpotterSettings

    settings = SpotterSettings(min_confidence=min_confidence)
    if report:
        check_output(report, ".html", ".htm")
    if leave_one_out and model:
        raise GestureSpottingError("--leave-one-out trains its own models, so it takes no --model")
    loaded = None if leave_one_out else load_model(model)
    recordings = load_recordings(paths, reader.settings, poses=reader.poses, each=reader.each)
    if loaded:
        if unknown := {label.name for recording in recordings for label in recording.labels} - set(loaded.gestures):
            logger.warning("the model does not know %s; they count as missed", ", ".join(sorted(unknown)))
        result = evaluation.evaluate(loaded, recordings, settings)
    else:
        from gesture_spotting.training.trainer import leave_each_out

        with progress("training without each person", 1) as show:
            result = leave_each_out(_by_person(paths, recordings), method.value, seed, settings, show)
    rows = [(name, *result.figures(name)) for name in result.gestures]
    print_table(("gesture", *COLUMNS), [*rows, ("(total)", *result.figures())])
    if report:
        from gesture_spotting.evaluation.report import write_report

        write_report(report, result)


def _by_person(paths: Sequence[Path], recordings: Sequence[Recording]) -> dict[str, list[Recording]]:
    people: dict[str, list[Recording]] = {}
    for recording in recordings:
        source = Path(recording.source)
        home = next(path for path in paths if source.is_relative_to(path))
        person = home.joinpath(*source.relative_to(home).parts[:1]) if len(paths) == 1 else home
        people.setdefault(str(person), []).append(recording)
    return people
