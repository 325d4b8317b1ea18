"""`teach`: add a gesture to a model from about three examples."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from gesture_spotting.cli.models import ModelFile, NewModel, Seed, check_new_model, load_model, save_lesson
from gesture_spotting.cli.options import Sources, with_source_options
from gesture_spotting.cli.reader import SourceReader

if TYPE_CHECKING:
    from gesture_spotting.body import Frame, Recording, Track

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
    """Add a gesture, from clips, a recording of it repeated with pauses, labelled recordings, or a camera."""
    from gesture_spotting import training
    from gesture_spotting.io.addresses import is_camera
    from gesture_spotting.io.dataset import load_recordings, most_prominent
    from gesture_spotting.io.labels import gesture_name

    check_new_model(output, model)
    old, name = load_model(model), gesture_name(name, "the gesture's name")
    shown: Sequence[Track | Recording]
    if len(sources) == 1 and is_camera(sources[0]):
        shown = [most_prominent(tracks) for tracks in prompted_clips(reader.poses(sources[0])) if tracks]
    else:
        shown = load_recordings(sources, reader.settings, poses=reader.poses, each=reader.each, clip_name=name)
    save_lesson(training.teach(old, name, shown, seed), output)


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
