"""`spot`: the gestures in sources."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gesture_spotting.cli.events import Event, Format, start_printing
from gesture_spotting.cli.models import Disable, MinConfidence, ModelFile, load_model
from gesture_spotting.cli.options import Sources, with_source_options
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.errors import GestureSpottingError

if TYPE_CHECKING:
    from gesture_spotting.spotting import Model, SpotterSettings


@with_source_options
def spot(
    sources: Sources,
    reader: SourceReader,
    model: ModelFile = None,
    form: Annotated[Format, typer.Option("--format", help="How to print the events.")] = Format.table,
    min_confidence: MinConfidence = 0.5,
    disable: Disable = None,
    max_range: Annotated[float, typer.Option(help="Metres beyond which commands are not reported.")] = 10.0,
    explain: Annotated[bool, typer.Option("--explain", help="Also list what was not reported, and why.")] = False,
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
    job, show = _Job(reader, loaded, settings, explain, annotate), start_printing(form, with_reasons=explain)
    # One source's events are printed as they come, since it may be a camera.
    for source, events in [(found[0], job.events(found[0]))] if len(found) == 1 else reader.each(found, job.all_events):
        for event in events:
            show(source, event)
            sys.stdout.flush()


@dataclass(frozen=True)
class _Job:
    """All that a worker process needs to spot in a source."""

    reader: SourceReader
    model: Model
    settings: SpotterSettings
    explain: bool
    video: Path | None

    def all_events(self, source: Path) -> list[Event]:
        return list(self.events(source))

    def events(self, source: Path) -> Iterator[Event]:
        from gesture_spotting.io.recordings import is_recording

        return self._in_batches(source) if is_recording(source) and not self.video else self._frame_by_frame(source)

    def _frame_by_frame(self, source: Path) -> Iterator[Event]:
        from gesture_spotting.cli.annotate import annotate
        from gesture_spotting.io.sources import warn_of_bad_stamps
        from gesture_spotting.spotting import Spotter

        spotter = Spotter(self.model, self.settings)
        if self.video:
            decisions = annotate(self.reader, source, self.video, spotter)
        else:
            decisions = ((frame, spotter.update(frame)) for frame in self.reader.poses(source))
        for frame, gestures in decisions:
            for gesture in gestures + spotter.rejections() if self.explain else gestures:
                yield Event(gesture, frame.camera)
        warn_of_bad_stamps(str(source), spotter.extractor.stamps.dropped)

    def _in_batches(self, source: Path) -> Iterator[Event]:
        from gesture_spotting.io.recordings import read_in_parts
        from gesture_spotting.io.sources import warn_of_bad_stamps
        from gesture_spotting.spotting import RecordingSpotter

        spotter, settings = RecordingSpotter(self.model, self.settings, explain=self.explain), self.reader.settings
        for tracks in read_in_parts(source, frame_rate=settings.frame_rate, aspect_ratio=settings.aspect_ratio):
            people = {track.person: track for track in tracks}
            for gesture in spotter.update(tracks):
                track = people[gesture.person]
                yield Event(gesture, track.camera(int((track.times == gesture.time).argmax())))
        warn_of_bad_stamps(str(source), spotter.dropped)
