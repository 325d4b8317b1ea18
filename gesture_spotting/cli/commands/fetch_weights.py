"""`fetch-weights`: the one step that needs a network."""

from pathlib import Path
from typing import Annotated

import typer

from gesture_spotting.cli.options import HELP
from gesture_spotting.cli.terminal import printable
from gesture_spotting.pose.networks import weights as networks


def fetch_weights(weights: Annotated[Path | None, typer.Option(help=HELP["weights"])] = None) -> None:
    """Download and check the pose networks, unless they are there already, and print their folder."""
    print(printable(str(networks.fetch_weights(weights))))
