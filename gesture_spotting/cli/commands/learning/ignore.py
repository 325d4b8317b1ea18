"""`ignore`: make a motion stop setting off gestures."""

import logging
from typing import Annotated

import typer

from gesture_spotting.cli.models import ModelFile, NewModel, Seed, check_new_model, load_model
from gesture_spotting.cli.options import Sources, with_source_options
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.cli.terminal import printable

Only = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Correct only this gesture; may be repeated.")]

logger = logging.getLogger(__name__)


@with_source_options
def ignore(
    sources: Sources, output: NewModel, reader: SourceReader, model: ModelFile = None, only: Only = None, seed: Seed = 0
) -> None:
    """Make the motion in these sources stop setting off gestures. Labelled gestures in them are kept."""
    from gesture_spotting import training
    from gesture_spotting.io.dataset import BACKGROUND, load_recordings

    check_new_model(output, model)
    old = load_model(model)
    recordings = load_recordings(sources, reader.settings, poses=reader.poses, each=reader.each, clip_name=BACKGROUND)
    correction = training.ignore(old, recordings, seed, only=only or ())
    correction.model.save(output)
    for warning in correction.warnings:
        logger.warning(warning)
    print(printable(". ".join([*correction.notes, f"Wrote {output}"])))
