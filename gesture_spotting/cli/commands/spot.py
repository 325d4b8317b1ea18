"""`spot`: the gestures in sources."""

from __future__ import annotations

import csv
import json
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gesture_spotting.cli.models import Disable, MinConfidence, ModelFile, load_model
from gesture_spotting.cli.options import Sources, with_source_options
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.cli.terminal import printable
from gesture_spotting.errors import GestureSpottingError

if TYPE_CHECKING:
    from gesture_spotting.spotting import Gesture, Model, SpotterSettings

_COLUMNS = ("person", "label", "start", "end", "time", "confidence")


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"


@with_source_options
def spot(
    sources: Sources,
    reader: SourceReader,
    model: ModelFile = None,
    form: Annotated[Format, typer.Option("--format", help="How to print the events.")] = Format.table,
    min_confidence: MinConfidence = 0.5,
    disable: Disable = None,
    max_range: Annotated[float, typer.Option(help="Metres beyond which commands are not reported.")] = 10.0,
    annotate: Annotated[Path | None, typer.Option(help="Also write the video with what was seen drawn on it.")] = None,
) -> None:
    """Print the gestures in cameras, videos, bags and pose recordings."""
    from gesture_spotting.io.sources import find_sources
    from gesture_spotting.spotting import SpotterSettings

    loaded, found = load_model(model), find_sources(sources)
    settings = SpotterSettings(min_confidence=min_confidence, disabled=frozenset(disable or ()), max_range=max_range)
    settings.check_against(loaded)
    if annotate and len(found) != 1:
        raise GestureSpottingError(f"--annotate takes one source, not {len(found)}")
    show = {Format.table: _table, Format.jsonl: _jsonl, Format.csv: _csv}[form]()
    if len(found) == 1:
        for event in _events(found[0], reader, loaded, settings, annotate):
            show(found[0], event)
            sys.stdout.flush()
        return
    for source, events in reader.each(found, partial(_all_events, reader=reader, model=loaded, settings=settings)):
        for event in events:
            show(source, event)


def _events(
    source: Path, reader: SourceReader, model: Model, settings: SpotterSettings, video: Path | None = None
) -> Iterator[Gesture]:
    from gesture_spotting.io.recordings import is_recording
    from gesture_spotting.spotting import Spotter, spot_tracks

    spotter = Spotter(model, settings)
    if video:
        from gesture_spotting.cli.annotate import annotate

        yield from annotate(reader, source, video, spotter)
    elif is_recording(source):
        yield from spot_tracks(model, reader.tracks(source), settings)
    else:
        for frame in reader.poses(source):
            yield from spotter.update(frame)


def _all_events(source: Path, *, reader: SourceReader, model: Model, settings: SpotterSettings) -> list[Gesture]:
    return list(_events(source, reader, model, settings))


def _table() -> Callable[[Path, Gesture], None]:
    print(f"{'time':>9} {'start':>9} {'end':>9}  person  confidence  {'gesture':22}source")
    return lambda source, e: print(
        f"{e.time:9.2f} {e.start:9.2f} {e.end:9.2f}  {e.person:6}  {e.confidence:10.2f}  "
        f"{printable(e.label):21} {printable(str(source))}"
    )


def _jsonl() -> Callable[[Path, Gesture], None]:
    def show(source: Path, event: Gesture) -> None:
        vectors = {"position": event.position, "direction": event.direction}
        known = {key: [round(x, 3) for x in v] if all(map(math.isfinite, v)) else None for key, v in vectors.items()}
        print(json.dumps({"source": str(source), **asdict(event), **known}))

    return show


def _csv() -> Callable[[Path, Gesture], None]:
    from gesture_spotting.io.tabular.tables import spreadsheet_text

    writer = csv.DictWriter(sys.stdout, ["source", *_COLUMNS], extrasaction="ignore", lineterminator="\n")
    writer.writeheader()

    def show(source: Path, event: Gesture) -> None:
        texts = {"source": str(source), "label": event.label}
        writer.writerow(asdict(event) | {key: spreadsheet_text(printable(text)) for key, text in texts.items()})

    return show
