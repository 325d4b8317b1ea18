"""`spot --annotate`: a source's images with skeletons and gestures drawn on them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gesture_spotting.body import Frame
from gesture_spotting.cli.reader import SourceReader
from gesture_spotting.drawing.overlay import draw
from gesture_spotting.errors import GestureSpottingError
from gesture_spotting.io.imaging.stamped import StampedImage
from gesture_spotting.io.imaging.video import is_video, video_timing, writing_video
from gesture_spotting.io.sources import estimate_poses
from gesture_spotting.spotting import Gesture, Spotter

CAPTION_TIME = 1.0  # seconds for which a gesture's name stays after it has ended


def annotate(reader: SourceReader, source: Path, target: Path, spotter: Spotter) -> Iterator[Gesture]:
    """Yield the source's gestures, and write the video once they have all been taken."""
    if target.resolve() == source.resolve():
        raise GestureSpottingError(f"{target} is the input, and would be overwritten; choose another name")
    frame, captions = Frame(0.0), dict[int, tuple[str, float]]()

    def drawn_afterwards(items: Iterator[StampedImage | Frame]) -> Iterator[StampedImage]:
        for item in items:
            if isinstance(item, Frame):
                raise GestureSpottingError(f"{source} holds poses and no images, so there is nothing to draw on")
            yield item
            shown = {person: name for person, (name, time) in captions.items() if 0 <= item.time - time < CAPTION_TIME}
            image = None
            with suppress(GestureSpottingError):  # `estimate_poses` reports unreadable images
                image = item.image()
            if image is not None:
                add(item.time, draw(image, frame, shown))

    rate = video_timing(source, reader.settings.frame_rate)[0] if is_video(source) else 30.0
    with writing_video(target, min(rate, 60.0)) as add:
        for frame in estimate_poses(drawn_afterwards(reader.items(source)), reader.settings, name=str(source)):
            gestures = spotter.update(frame)
            held = [activity for activity in spotter.activities() if activity.reported]
            captions |= {activity.person: (activity.label, frame.time) for activity in held}
            captions |= {gesture.person: (gesture.label, frame.time) for gesture in gestures}
            yield from gestures
