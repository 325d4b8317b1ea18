"""`review`: a page on which to check a source's events and save labels."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from gesture_spotting.cli.models import Disable, MinConfidence, ModelFile, check_output, load_model
from gesture_spotting.cli.options import source_argument, with_source_options
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.addresses import is_camera

logger = logging.getLogger(__name__)


@with_source_options
def review(
    source: Annotated[Path, source_argument("A video, a bag or a pose recording, perhaps one of `discover`'s.")],
    page: Annotated[Path, typer.Option("--output", "-o", metavar="PAGE.html", help="The page to write.")],
    reader: SourceReader,
    model: ModelFile = None,
    min_confidence: MinConfidence = 0.5,
    disable: Disable = None,
    max_range: Annotated[float, typer.Option(help="Metres beyond which commands are not reported.")] = 10.0,
) -> None:
    """Write a page on which to play a source, correct its events and save them as labels."""
    from gesture_spotting.io.dataset import placed_labels
    from gesture_spotting.io.group_names import groups_of
    from gesture_spotting.io.sources import find_sources
    from gesture_spotting.review.footage import read_footage
    from gesture_spotting.review.page import write_page
    from gesture_spotting.spotting import SpotterSettings

    check_output(page, ".html", ".htm")
    source, *others = find_sources([source])
    if others:
        raise GestureSpottingError(f"a page shows one source, not {len(others) + 1}; give one, such as {source}")
    if is_camera(source):
        raise GestureSpottingError("a camera leaves no file to label; record a video or a bag, and review that")
    settings = SpotterSettings(min_confidence=min_confidence, disabled=frozenset(disable or ()), max_range=max_range)
    groups = groups_of(source)
    loaded = load_model(model) if model or not groups else None
    if loaded:
        settings.check_against(loaded)
    footage = read_footage(source, reader.items(source), reader.settings)
    write_page(page, footage, placed_labels(source, footage.times, reader.settings) or [], loaded, settings, groups)
    logger.info("Open %s in a browser (%.1f MB)", page, page.stat().st_size / 1e6)
