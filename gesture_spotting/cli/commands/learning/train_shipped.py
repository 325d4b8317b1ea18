"""`train-shipped`: rebuild the shipped model."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gesture_spotting.cli.models import NewModel, Seed, check_new_model
from gesture_spotting.cli.options import with_source_options
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.cli.terminal import printable, progress


@with_source_options
def train_shipped(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A folder for each set that the model card names.")],
    output: NewModel,
    reader: SourceReader,
    without: Annotated[
        list[str] | None, typer.Option(metavar="SET[/PERSON]", help="Leave this out; may be repeated.")
    ] = None,
    permissive: Annotated[bool, typer.Option("--permissive", help="Only the permissively licensed sources.")] = False,
    seed: Seed = 0,
) -> None:
    """Rebuild the shipped model from the public recordings and the synthetic performer."""
    from gesture_spotting.io.dataset import load_recordings
    from gesture_spotting.training.shipped.build import build_shipped

    check_new_model(output)
    load = partial(load_recordings, settings=reader.settings, poses=reader.poses, each=reader.each)
    with progress("training", 1) as show:
        model = build_shipped(data, load, left_out=without or (), permissive=permissive, seed=seed, progress=show)
    model.save(output)
    print(printable(f"Learned from {model.notes['people']}. Wrote {output}"))
