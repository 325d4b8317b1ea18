"""`gesture-spotting`: its commands, and how each ends."""

import logging
import signal
import sys
from collections.abc import Sequence

import typer

from gesture_spotting.cli.commands.demo import demo
from gesture_spotting.cli.commands.discover import discover, train_discovered
from gesture_spotting.cli.commands.doctor import doctor
from gesture_spotting.cli.commands.evaluate import evaluate
from gesture_spotting.cli.commands.extract import extract
from gesture_spotting.cli.commands.fetch_weights import fetch_weights
from gesture_spotting.cli.commands.inspect import inspect
from gesture_spotting.cli.commands.learning.forget import forget
from gesture_spotting.cli.commands.learning.ignore import ignore
from gesture_spotting.cli.commands.learning.teach import teach
from gesture_spotting.cli.commands.learning.train import train
from gesture_spotting.cli.commands.learning.train_shipped import train_shipped
from gesture_spotting.cli.commands.review import review
from gesture_spotting.cli.commands.spot import spot
from gesture_spotting.cli.terminal import describe, log_to_terminal
from gesture_spotting.errors import GestureSpottingError

app = typer.Typer(
    help="Spot whole-body gestures in cameras, videos, bags and pose recordings.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(demo)
app.command()(spot)
app.command()(extract)
app.command()(train)
app.command()(evaluate)
app.command()(review)
app.command()(teach)
app.command()(ignore)
app.command()(forget)
app.command()(inspect)
app.command()(discover)
app.command()(train_discovered)
app.command()(train_shipped)
app.command()(fetch_weights)
app.command()(doctor)


def main(arguments: Sequence[str] | None = None) -> None:
    log_to_terminal()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinds, which removes drafts
    try:
        app(arguments, prog_name="gesture-spotting")
    except (GestureSpottingError, OSError) as error:
        logging.getLogger(__name__).error(describe(error))
        sys.exit(1)
