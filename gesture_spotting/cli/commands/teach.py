"""`teach`: add a gesture to a model from about three examples."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from gesture_spotting.cli.models import ModelFile, NewModel, Seed, check_new_model, load_model
from gesture_spotting.cli.options import Sources, with_source_options
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.cli.terminal import printable

if TYPE_CHECKING:
    from gesture_spotting.body import Frame, Track

COUNTDOWN, PERFORMANCE, REPEATS = 3, 4, 3  # seconds, seconds, times

logger = logging.getLogger(__name__)


@with_source_options
def teach(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call the new gesture.")],
    sources: Sources,
    output: NewModel,
    reader: SourceReader,
    model: ModelFile = None,
    seed: Seed = 0,
) -> None:
    """Add a gesture, from clips, from one recording of it repeated with pauses, or from a camera."""
    from gesture_spotting import training
    from gesture_spotting.io.addresses import is_camera
    from gesture_spotting.io.dataset import most_prominent
    from gesture_spotting.io.sources import find_sources

    check_new_model(output, model)
    old, found = load_model(model), find_sources(sources)
    if len(found) == 1 and is_camera(found[0]):
        clips = [(found[0], tracks) for tracks in prompted_clips(reader.poses(found[0]))]
    else:
        clips = list(reader.each(found, reader.tracks))
    for source in (source for source, tracks in clips if not tracks):
        logger.warning("%s: nobody is in it; skipped", source)
    lesson = training.teach(old, name, [most_prominent(tracks) for _, tracks in clips if tracks], seed)
    lesson.model.save(output)
    for warning in lesson.warnings:
        logger.warning(warning)
    print(printable(f"Learned {name} from {lesson.examples} examples. Wrote {output}"))


def prompted_clips(frames: Iterator[Frame]) -> Iterator[list[Track]]:
    """Count down and record, three times over, by the camera's clock. The count waits for somebody to be in view."""
    from gesture_spotting.body import tracks_of

    logger.info("Stand in view with your arms down.")
    for repeat in range(1, REPEATS + 1):
        first = next((frame for frame in frames if frame.bodies), None)
        if first is None:
            return
        clip, said = [], None
        for frame in frames:
            left = first.time + COUNTDOWN - frame.time
            if (count := max(math.ceil(left), 0)) != said:
                logger.info(f"{count}..." if (said := count) else f"Now make the gesture ({repeat} of {REPEATS}).")
            if left < 0.5:
                clip.append(frame)
            if left < -PERFORMANCE:
                break
        logger.info("Rest.")
        yield tracks_of(clip)
