"""`forget`: take a gesture out of a model."""

from typing import Annotated

import typer

from gesture_spotting.cli.models import ModelFile, NewModel, check_new_model, load_model
from gesture_spotting.cli.terminal import printable


def forget(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The gesture to remove.")],
    output: NewModel,
    model: ModelFile = None,
) -> None:
    """Remove a gesture from a model."""
    from gesture_spotting import training

    check_new_model(output, model)
    training.forget(load_model(model), name).save(output)
    print(printable(f"Forgot {name}. Wrote {output}"))
